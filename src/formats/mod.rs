//! The formats layer.
