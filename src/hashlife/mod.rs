//! The hashlife layer.
