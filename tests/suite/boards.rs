//! Tests: boards.
