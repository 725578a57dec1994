//! How often each square occurs in a tree.
