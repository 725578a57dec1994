//! Tests: golly.
