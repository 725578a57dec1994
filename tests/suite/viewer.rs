//! Tests: viewer.
