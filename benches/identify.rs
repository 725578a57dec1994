//! Runs `identify` on a folder of patterns.

fn main() {}
