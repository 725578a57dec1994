//! The catalogue layer.
