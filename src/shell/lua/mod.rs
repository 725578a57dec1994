//! Lua scripting.

use std::path::Path;

use super::{Reply, Shell};
use crate::error::{Error, Result};

/// `run FILE.lua [ARG]...`
pub(super) fn run_file(_shell: &mut Shell, _path: &Path, _arguments: &[String]) -> Result<Reply> {
    Err(Error::invalid("this build has no Lua", "write a .leap script"))
}

/// `lua CODE`
pub(super) fn run_code(_shell: &mut Shell, _code: &str) -> Result<Reply> {
    Err(Error::invalid("this build has no Lua", "write a .leap script"))
}
