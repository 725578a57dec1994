//! The solvers against the textbook recursion and a naive stepper, and the store under stress.

mod jumps;
mod leaves;
mod sharing;
mod streams;

use super::oracle::{Cells, cells_of, naive, noise, soup, transitions, tree_of};
