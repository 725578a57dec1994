//! Tests: lua.
