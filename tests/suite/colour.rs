//! Tests: colour.
