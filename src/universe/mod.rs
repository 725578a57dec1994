//! The universe layer.
