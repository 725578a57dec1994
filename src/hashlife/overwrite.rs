//! Replaces some leaves of a tree, sharing the rest.
