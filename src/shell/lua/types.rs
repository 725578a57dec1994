//! Names a Lua value's type in an error.

use mlua::Value;

use crate::error::Error;

impl From<Error> for mlua::Error {
    fn from(error: Error) -> Self {
        Self::external(error)
    }
}

pub(super) fn type_of(value: &Value) -> String {
    let declared = value.as_userdata().and_then(|data| data.type_name().ok());
    declared.map_or_else(|| value.type_name().to_owned(), |name| name.to_string_lossy())
}

pub(super) fn mismatch(wanted: &str, found: &Value, hint: &str) -> Error {
    Error::invalid(format!("expected {wanted}, got {}", type_of(found)), hint)
}
