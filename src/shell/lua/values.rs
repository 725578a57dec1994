//! Values on their way between Lua and operations.

use std::io::{self, Write};

use mlua::{FromLua, IntoLua, Lua, LuaString, Table, Value};

use super::host;
use super::integer::Integer;
use super::types::mismatch;
use crate::error::Error;
use crate::geometry::{self, Rect};
use crate::operations::{self, List, Record};
use crate::shell::buffer::Buffer;
use crate::universe::Universe;

/// The least that Lua takes to hold a record, such as a cell, in a list.
const BYTES_PER_RECORD: u64 = 120;

const UNWRITABLE_HINT: &str = "docs/lua.md says what JSON and CSV can hold";

/// Cells with their rule and generation. `pattern` gives it its methods.
#[derive(Clone)]
pub(super) struct Pattern(pub(super) Universe);

impl Pattern {
    /// `None` for anything but a pattern.
    pub(super) fn of(value: &Value) -> Option<Self> {
        value.as_userdata()?.borrow_scoped(Self::clone).ok()
    }
}

impl FromLua for Pattern {
    fn from_lua(value: Value, _: &Lua) -> mlua::Result<Self> {
        let hint = "life.load gives one; call its methods with a colon, as in p:advance(1)";
        Self::of(&value).ok_or_else(|| mismatch("a pattern", &value, hint).into())
    }
}

impl IntoLua for Pattern {
    fn into_lua(self, lua: &Lua) -> mlua::Result<Value> {
        lua.create_any_userdata(self).map(Value::UserData)
    }
}

/// A result as its JSON would read, but with integers as integers.
pub(super) fn to_lua(lua: &Lua, value: &operations::Value) -> mlua::Result<Value> {
    use operations::Value::*;
    match value {
        Null => Ok(Value::Nil),
        Bool(value) => Ok(Value::Boolean(*value)),
        Int(number) => Integer::from(number.clone()).into_lua(lua),
        Count(count) => Integer::from(geometry::Int::from(*count)).into_lua(lua),
        Number(number) => Ok(Value::Number(*number)),
        Text(text) => text.as_str().into_lua(lua),
        Region(region) => record_to_lua(lua, &region.into()),
        List(list) => list_to_lua(lua, list),
        Record(record) => record_to_lua(lua, record),
        Universe(universe) => Pattern(universe.clone()).into_lua(lua),
        Contents(contents) => {
            string_of(lua, |output| contents.write_to(output).map_err(io::Error::other))
                .map(Value::String)
        }
    }
}

pub(super) fn record_to_lua(lua: &Lua, record: &Record) -> mlua::Result<Value> {
    let table = lua.create_table_with_capacity(0, record.iter().count())?;
    record.iter().try_for_each(|(name, value)| table.raw_set(name, to_lua(lua, value)?))?;
    Ok(Value::Table(table))
}

fn list_to_lua(lua: &Lua, list: &List) -> mlua::Result<Value> {
    let mut items = list.iter().peekable();
    let holds_records = matches!(items.peek(), Some(operations::Value::Record(_)));
    if holds_records && list.len() > host::memory_limit(lua) / BYTES_PER_RECORD {
        let problem = format!("a table of {} entries does not fit in memory", list.len());
        return Err(Error::limit(problem, "ask for a region at a time").into());
    }
    let table = lua.create_table()?;
    for item in items {
        host::poll(lua)?;
        table.raw_push(to_lua(lua, &item)?)?;
    }
    Ok(Value::Table(table))
}

/// A member of a table that is written either with names, `{x = 1, y = 2}`, or without, `{1, 2}`.
pub(super) fn member<T: FromLua>(table: &Table, name: &str, position: usize) -> mlua::Result<T> {
    table.get(name).and_then(|named: Value| match named {
        Value::Nil => table.get(position),
        _ => table.get(name),
    })
}

/// `{x, y, width, height}`, with or without the names.
pub(super) fn region_of(table: &Table) -> mlua::Result<Rect> {
    let side = |name, position| member(table, name, position).map(|n: Integer| n.value);
    let region = Rect::new(side("x", 1)?, side("y", 2)?, side("width", 3)?, side("height", 4)?);
    if region.is_empty() {
        let hint = "write {x, y, width, height}, with a width and height of at least 1";
        return Err(Error::invalid("the region holds no cell", hint).into());
    }
    Ok(region)
}

/// A Lua string of what `write` writes.
pub(super) fn string_of(
    lua: &Lua,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> mlua::Result<LuaString> {
    host::poll(lua)?;
    let mut buffer = Buffer::new(host::context(lua).control())?;
    write(&mut buffer).map_err(|error| {
        let unwritable = |error: io::Error| Error::invalid(error.to_string(), UNWRITABLE_HINT);
        host::raise(lua, error.downcast().unwrap_or_else(unwritable))
    })?;
    // The text is held twice while Lua copies it.
    host::limit_heap(lua)?;
    let text = lua.create_string(buffer.bytes());
    drop(buffer);
    host::limit_heap(lua).and(text)
}
