//! Sparse tiles that sleep.
