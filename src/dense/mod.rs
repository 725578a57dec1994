//! The dense layer.
