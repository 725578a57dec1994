//! Writes Lua values as JSON and CSV.

use std::io;

use mlua::{Lua, LuaString, Table, Value};
use serde::ser::{Error as _, Serialize, Serializer};

use super::integer::{Integer, MAX_EXACT_FLOAT};
use super::values::{string_of, type_of};

/// How deeply tables may nest. A table that holds itself gets here too.
const MAX_DEPTH: usize = 100;

/// One line of JSON. Keys are sorted, so that the text repeats.
pub(super) fn json(lua: &Lua, value: &Value) -> mlua::Result<LuaString> {
    let whole = Json { value: value.clone(), depth: 0 };
    string_of(lua, |output| Ok(serde_json::to_writer(output, &whole)?))
}

struct Json {
    value: Value,
    depth: usize,
}

impl Serialize for Json {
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
            other => serializer.serialize_str(&text(other).map_err(S::Error::custom)?),
        }
    }
}

impl Json {
    /// A table whose keys are 1 to n is a list; any other is an object.
    fn serialize_table<S: Serializer>(
        &self,
        table: &Table,
        serializer: S,
    ) -> Result<S::Ok, S::Error> {
        let inner = |value| Self { value, depth: self.depth + 1 };
        let keys = || table.pairs::<Value, Value>().flatten().map(|(key, _)| key);
        let items = || table.sequence_values::<Value>().flatten();
        if keys().count() == items().count() {
            return serializer.collect_seq(items().map(inner));
        }
        // Lua can lend only so many values at once, so the keys are kept as text.
        let mut names = Vec::new();
        for key in keys() {
            if !key.is_string() && !key.is_integer() {
                return Err(S::Error::custom(format!("a {} cannot be a key", type_of(&key))));
            }
            names.push((key.as_integer(), text(&key).map_err(S::Error::custom)?));
        }
        names.sort();
        serializer.collect_map(names.iter().map(|(index, name)| {
            let value = index.map_or_else(|| table.raw_get(&**name), |index| table.raw_get(index));
            (name, inner(value.unwrap_or_default()))
        }))
    }
}

/// Rows that are lists; or, given the names of the columns, a header and rows with those keys.
pub(super) fn csv(
    lua: &Lua,
    (rows, columns): (Table, Option<Vec<String>>),
) -> mlua::Result<LuaString> {
    let fields = |row: &Value| -> Result<Vec<String>, String> {
        let row = row.as_table().ok_or_else(|| format!("a {} is not a row", type_of(row)))?;
        let field = |value: mlua::Result<Value>| text(&value.unwrap_or_default());
        match &columns {
            Some(columns) => columns.iter().map(|name| field(row.raw_get(&**name))).collect(),
            None if row.raw_len() == 0 && !row.is_empty() => {
                Err("rows with keys need a list of the columns as a second argument".to_owned())
            }
            None => (1..=row.raw_len()).map(|index| field(row.raw_get(index))).collect(),
        }
    };
    string_of(lua, |output| {
        let mut writer = csv::WriterBuilder::new().flexible(true).from_writer(output);
        columns.iter().try_for_each(|columns| writer.write_record(columns))?;
        for row in rows.sequence_values().flatten() {
            writer.write_record(fields(&row).map_err(io::Error::other)?)?;
        }
        writer.flush()
    })
}

/// A plain value as text, or what is wrong with it.
fn text(value: &Value) -> Result<String, String> {
    match value {
        Value::Nil => Ok(String::new()),
        Value::Boolean(_) | Value::Integer(_) | Value::Number(_) | Value::String(_) => {
            value.to_string().map_err(|_| "the text is not UTF-8".to_owned())
        }
        _ => match Integer::of_big(value) {
            Some(big) => Ok(big.value.to_string()),
            None => Err(format!("a {} cannot be written", type_of(value))),
        },
    }
}
