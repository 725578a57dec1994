//! Values on their way between Lua and the shell.

use std::io::{self, Write};

use mlua::{FromLua, IntoLua, Lua, LuaString, Table, Value};

use super::integer::Integer;
use super::{failure, host};
use crate::error::Error;
use crate::geometry::{Int, Rect};
use crate::shell::Value as Field;

/// The least that Lua takes to hold one cell as a table.
const BYTES_PER_CELL: u64 = 120;

/// A value's type as errors name it.
pub(super) fn type_of(value: &Value) -> String {
    let declared = value.as_userdata().and_then(|data| data.type_name().ok());
    declared.map_or_else(|| value.type_name().to_owned(), |name| name.to_string_lossy())
}

pub(super) fn mismatch(wanted: &str, found: &Value, hint: &str) -> mlua::Error {
    Error::invalid(format!("expected {wanted}, got {}", type_of(found)), hint).into()
}

/// A reply's field as its JSON would read, but with integers as integers.
impl IntoLua for Field {
    fn into_lua(self, lua: &Lua) -> mlua::Result<Value> {
        match self {
            Self::Null => Ok(Value::Nil),
            Self::Bool(value) => Ok(Value::Boolean(value)),
            Self::Int(number) => Integer::from(number).into_lua(lua),
            Self::Count(count) => Integer::from(Int::from(count)).into_lua(lua),
            Self::Number(number) => Ok(Value::Number(number)),
            Self::Text(text) => text.into_lua(lua),
            Self::List(items) => items.into_lua(lua),
            Self::Object(fields) => lua.create_table_from(fields).map(Value::Table),
            Self::Cells(pattern) => {
                let population = pattern.population();
                if &population * BYTES_PER_CELL > Int::from(host::memory_limit(lua)) {
                    let problem = format!("a table of {population} cells does not fit in memory");
                    return Err(Error::limit(problem, "ask for a region at a time").into());
                }
                let cells = lua.create_table()?;
                for cell in Self::cells_of(&pattern) {
                    host::check(lua)?;
                    cells.raw_push(cell)?;
                }
                Ok(Value::Table(cells))
            }
        }
    }
}

/// A member of a table that is written either with names, `{x = 1, y = 2}`, or without, `{1, 2}`.
pub(super) fn member<T: FromLua>(table: &Table, name: &str, position: usize) -> mlua::Result<T> {
    table.get(name).and_then(|named: Value| match named {
        Value::Nil => table.get(position),
        _ => table.get(name),
    })
}

/// `{x, y, width, height}`, with or without the names, or the text that `--region` takes.
impl FromLua for Rect {
    fn from_lua(value: Value, _: &Lua) -> mlua::Result<Self> {
        let hint = "write {x, y, width, height}, with a width and height of at least 1";
        match &value {
            Value::String(text) => Ok(text.to_string_lossy().parse()?),
            Value::Table(table) => {
                let side = |name, position| member(table, name, position).map(|n: Integer| n.value);
                let region =
                    Self::new(side("x", 1)?, side("y", 2)?, side("width", 3)?, side("height", 4)?);
                if region.is_empty() {
                    return Err(Error::invalid("the region holds no cell", hint).into());
                }
                Ok(region)
            }
            _ => Err(mismatch("a region", &value, hint)),
        }
    }
}

/// A Lua string of what `write` writes, which stops at Ctrl-C and at the memory limit.
pub(super) fn string_of(
    lua: &Lua,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> mlua::Result<LuaString> {
    let mut buffer = Buffer { lua, bytes: Vec::new(), is_full: false };
    let outcome = write(&mut buffer);
    host::check(lua)?;
    if buffer.is_full {
        return Err(failure::out_of_memory(lua).into());
    }
    outcome.map_err(|error| {
        let unwritable = |error: io::Error| Error::invalid(error.to_string(), UNWRITABLE_HINT);
        error.downcast().unwrap_or_else(unwritable)
    })?;
    lua.create_string(buffer.bytes)
}

const UNWRITABLE_HINT: &str = "docs/lua.md says what JSON and CSV can hold";

struct Buffer<'a> {
    lua: &'a Lua,
    bytes: Vec<u8>,
    is_full: bool,
}

impl Write for Buffer<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        // The text is held twice while Lua copies it.
        let needed = 2 * (self.bytes.len() + bytes.len()) as u64;
        self.is_full |= needed > host::memory_limit(self.lua);
        if self.is_full || host::check(self.lua).is_err() {
            return Err(io::ErrorKind::Other.into());
        }
        self.bytes.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
