//! Tests: editing.
