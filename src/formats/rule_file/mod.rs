//! Golly's rule files: `NAME.rule`, and the older `NAME.table` and `NAME.tree`.

mod enclosed;
mod search;
mod sections;
mod table;
mod tree;

pub(super) use enclosed::{EnclosedRules, declares};
pub(crate) use search::find_rule;
pub(super) use search::{SearchPath, file_stem};
pub(super) use sections::{Text, declared_name};
