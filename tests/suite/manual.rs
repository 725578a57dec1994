//! Tests: manual.
