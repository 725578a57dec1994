//! The solvers against the textbook recursion and a naive stepper, and the store under stress.

mod leaves;
