//! `lifeleap._native`: the part of the Python package that needs Rust.
//!
//! It uses only the crate's public API, and has no code for any one operation. `calls` gives Python
//! the declarations and runs them by name, `values` translates arguments and results, and `running`
//! does the work without the GIL, in a memory that `workspace` picks.

mod arrays;
mod calls;
mod errors;
mod running;
mod universe;
mod values;
mod workspace;

use pyo3::prelude::*;

#[pymodule]
mod _native {
    use std::ffi::OsString;

    use lifeleap::Symmetry;
    use pyo3::prelude::*;

    #[pymodule_export]
    use crate::arrays::{Array, from_array, from_cells, to_array};
    #[pymodule_export]
    use crate::calls::{Operation, Parameter, RuleIterator, canonical_rule, operations};
    #[pymodule_export]
    use crate::running::after_fork;
    #[pymodule_export]
    use crate::universe::Universe;
    #[pymodule_export]
    use crate::workspace::configure;

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    #[pyfunction]
    fn transforms() -> [String; 8] {
        Symmetry::ALL.map(|symmetry| symmetry.to_string())
    }

    #[pyfunction]
    fn run_program(py: Python<'_>, arguments: Vec<OsString>) -> u8 {
        py.detach(|| lifeleap::run_command_line(arguments))
    }
}
