//! Writes Lua values as JSON and CSV.

use std::borrow::Cow;
use std::io;

use mlua::{Lua, LuaString, Table, Value};
use serde::ser::{Error as _, Serialize, Serializer};

use super::host;
use super::integer::{Integer, MAX_EXACT_FLOAT};
use super::types::type_of;
use super::values::string_of;
use crate::control::Control;
use crate::error::Error;

/// How deeply tables may nest. A table that holds itself gets here too.
const MAX_DEPTH: usize = 100;

/// The most that the allocator adds to a string.
const BYTES_PER_ALLOCATION: u64 = 32;

/// One line of JSON. Keys are sorted, so that the text repeats.
pub(super) fn json(lua: &Lua, value: &Value) -> mlua::Result<LuaString> {
    let context = host::context(lua);
    let whole = LuaJson { value: value.clone(), depth: 0, control: context.control() };
    string_of(lua, |output| Ok(serde_json::to_writer(output, &whole)?))
}

struct LuaJson<'a> {
    value: Value,
    depth: usize,
    control: &'a Control,
}

impl Serialize for LuaJson<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match &self.value {
            Value::Nil => serializer.serialize_none(),
            Value::Boolean(value) => serializer.serialize_bool(*value),
            Value::Number(number) => serializer.serialize_f64(*number),
            // Most readers hold numbers as floats, and would round a larger one.
            Value::Integer(number) if (-MAX_EXACT_FLOAT..=MAX_EXACT_FLOAT).contains(number) => {
                serializer.serialize_i64(*number)
            }
            Value::Table(_) if self.depth == MAX_DEPTH => Err(S::Error::custom(format!(
                "a table holds itself, or nests more than {MAX_DEPTH} deep"
            ))),
            Value::Table(table) => self.serialize_table(table, serializer),
            other => {
                with_text(other, |text| serializer.serialize_str(text)).map_err(S::Error::custom)?
            }
        }
    }
}

impl LuaJson<'_> {
    /// A table whose keys are 1 to n is a list; any other is an object.
    fn serialize_table<S: Serializer>(
        &self,
        table: &Table,
        serializer: S,
    ) -> Result<S::Ok, S::Error> {
        let inner = |value| Self { value, depth: self.depth + 1, control: self.control };
        let keys = || table.pairs::<Value, Value>().flatten().map(|(key, _)| key);
        let items = || table.sequence_values::<Value>().flatten();
        if keys().count() == items().count() {
            return serializer.collect_seq(items().map(inner));
        }
        // Lua can lend only so many values at once, so the keys are kept as text.
        let mut names = Vec::new();
        let too_large = |error: Error| S::Error::custom(error.problem());
        let mut memory = self.control.reserve(0).map_err(too_large)?;
        for key in keys() {
            if !key.is_string() && !key.is_integer() {
                return Err(S::Error::custom(format!("a {} cannot be a key", type_of(&key))));
            }
            let copy = |name: &str| {
                memory.make_room(&mut names, 1)?;
                memory.grow(name.len() as u64 + BYTES_PER_ALLOCATION)?;
                names.push((key.as_integer(), name.to_owned()));
                Ok(())
            };
            with_text(&key, copy).map_err(S::Error::custom)?.map_err(too_large)?;
        }
        names.sort();
        serializer.collect_map(names.iter().map(|(index, name)| {
            let value = index.map_or_else(|| table.raw_get(&**name), |index| table.raw_get(index));
            (name, inner(value.unwrap_or_default()))
        }))
    }
}

/// Rows that are lists; or, given the names of the columns, a header and rows with those keys.
pub(super) fn csv(lua: &Lua, (rows, columns): (Table, Option<Table>)) -> mlua::Result<LuaString> {
    let unwritable = |problem: String| io::Error::other(problem);
    let names = || columns.iter().flat_map(|columns| columns.sequence_values::<Value>().flatten());
    string_of(lua, |output| {
        let mut writer = csv::WriterBuilder::new().flexible(true).from_writer(output);
        let mut write_row = |fields: &mut dyn Iterator<Item = Value>| {
            for field in fields {
                with_text(&field, |text| writer.write_field(&*inert(text, field.is_string())))
                    .map_err(unwritable)?
                    .map_err(cause)?;
            }
            writer.write_record(None::<&[u8]>).map_err(cause)
        };
        if columns.is_some() {
            write_row(&mut names())?;
        }
        for row in rows.sequence_values::<Value>().flatten() {
            let row = row
                .as_table()
                .ok_or_else(|| unwritable(format!("a {} is not a row", type_of(&row))))?;
            if columns.is_some() {
                // A column's name is a key as text, even if it was given as a number.
                let key = |name: Value| lua.coerce_string(name).ok().flatten();
                write_row(&mut names().map(|name| row.raw_get(key(name)).unwrap_or_default()))?;
            } else if row.raw_len() == 0 && !row.is_empty() {
                let problem = "rows with keys need a list of the columns as a second argument";
                return Err(unwritable(problem.to_owned()));
            } else {
                write_row(&mut (1..=row.raw_len()).map(|at| row.raw_get(at).unwrap_or_default()))?;
            }
        }
        writer.flush()
    })
}

/// A spreadsheet runs a text that starts as a formula does, unless an apostrophe comes first.
fn inert(text: &str, is_string: bool) -> Cow<'_, str> {
    let is_formula =
        text.trim_start().starts_with(['=', '+', '-', '@']) && text.parse::<f64>().is_err();
    if is_string && is_formula { format!("'{text}").into() } else { text.into() }
}

/// Keeps a failed write as it was, since it may wrap one of our own errors.
fn cause(error: csv::Error) -> io::Error {
    match error.into_kind() {
        csv::ErrorKind::Io(error) => error,
        other => io::Error::other(format!("{other:?}")),
    }
}

/// Lends a plain value as text, without copying a string. The error says what is wrong with it.
fn with_text<T>(value: &Value, read: impl FnOnce(&str) -> T) -> Result<T, String> {
    let not_text = |_| "the text is not UTF-8".to_owned();
    Ok(match value {
        Value::Nil => read(""),
        Value::String(text) => read(&text.to_str().map_err(not_text)?),
        Value::Boolean(_) | Value::Integer(_) | Value::Number(_) => {
            read(&value.to_string().map_err(not_text)?)
        }
        _ => match Integer::of_big(value) {
            Some(big) => read(&big.value.to_string()),
            None => return Err(format!("a {} cannot be written", type_of(value))),
        },
    })
}
