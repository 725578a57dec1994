//! What a command answers: fields for JSON and Lua, and text for people.

use std::io::{self, Write};

use serde::{Serialize, Serializer};

use super::style::Style;
use crate::geometry::{Int, Point, Rect};
use crate::universe::Pattern;

/// Named values, in the order in which they are printed.
pub(crate) type Fields = Vec<(&'static str, Value)>;

/// A field of a reply.
#[derive(Clone)]
pub(crate) enum Value {
    Null,
    Bool(bool),
    /// A generation, population, coordinate, period or displacement: a decimal string in JSON.
    Int(Int),
    /// A count of things that were listed one by one: a number in JSON.
    Count(u64),
    Number(f64),
    Text(String),
    List(Vec<Value>),
    Object(Fields),
    /// The list that [`Value::cells_of`] gives, which may be too long to hold.
    Cells(Pattern),
}

impl Value {
    /// `{x, y}` for each live cell, row by row, with `colour` in colour mode.
    pub(crate) fn cells_of(pattern: &Pattern) -> Box<dyn Iterator<Item = Self> + '_> {
        let position = |Point { x, y }| vec![("x", x.into()), ("y", y.into())];
        if !pattern.is_coloured() {
            return Box::new(pattern.cells().map(move |cell| Self::Object(position(cell))));
        }
        Box::new(pattern.coloured_cells().map(move |(cell, colour)| {
            let mut fields = position(cell);
            fields.push(("colour", colour.to_string().into()));
            Self::Object(fields)
        }))
    }
}

macro_rules! values_from {
    ($($source:ty => $make:expr),* $(,)?) => {$(
        impl From<$source> for Value {
            fn from(source: $source) -> Self {
                $make(source)
            }
        }
    )*};
}
values_from! {
    bool => Self::Bool,
    Int => Self::Int,
    &Int => |number: &Int| Self::Int(number.clone()),
    u64 => Self::Count,
    usize => |count| Self::Count(count as u64),
    f64 => Self::Number,
    String => Self::Text,
    &str => |text: &str| Self::Text(text.to_owned()),
    Rect => |Rect { x, y, width, height }| Self::Object(vec![
        ("x", Self::Int(x)),
        ("y", Self::Int(y)),
        ("width", Self::Int(width)),
        ("height", Self::Int(height)),
    ]),
}

impl<T: Into<Value>> From<Option<T>> for Value {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Null, Into::into)
    }
}

impl<T: Into<Value>> FromIterator<T> for Value {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        Self::List(items.into_iter().map(Into::into).collect())
    }
}

impl Serialize for Value {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Null => serializer.serialize_none(),
            Self::Bool(value) => serializer.serialize_bool(*value),
            Self::Int(number) => serializer.collect_str(number),
            Self::Count(count) => serializer.serialize_u64(*count),
            Self::Number(number) => serializer.serialize_f64(*number),
            Self::Text(text) => serializer.serialize_str(text),
            Self::List(items) => serializer.collect_seq(items),
            Self::Object(fields) => serializer.collect_map(fields.iter().map(|(k, v)| (k, v))),
            Self::Cells(pattern) => serializer.collect_seq(Self::cells_of(pattern)),
        }
    }
}

type Writer = Box<dyn Fn(&mut dyn Write, Style) -> io::Result<()> + Send>;

/// A command's result. Its text is made only if someone reads it.
///
/// Under `--json` a reply prints its fields; one that has none prints its text all the same.
#[derive(Default)]
pub(crate) struct Reply {
    fields: Fields,
    writer: Option<Writer>,
    is_status: bool,
}

impl Reply {
    /// A reply that says nothing, until it is given fields or text.
    pub(crate) fn new() -> Self {
        Self::default()
    }

    /// Word that a change was made, which only someone at the prompt is shown.
    pub(crate) fn status(text: impl Fn(Style) -> String + Send + 'static) -> Self {
        Self { is_status: true, ..Self::new().text(text) }
    }

    pub(crate) fn field(mut self, name: &'static str, value: impl Into<Value>) -> Self {
        self.fields.push((name, value.into()));
        self
    }

    /// Gives the reply its text. The last line end may be left out.
    pub(crate) fn text(self, text: impl Fn(Style) -> String + Send + 'static) -> Self {
        self.stream(move |output, style| match text(style).trim_end_matches('\n') {
            "" => Ok(()),
            text => writeln!(output, "{text}"),
        })
    }

    /// Gives the reply output that is too long to hold, or is not text. Writes fail after Ctrl-C.
    /// An [`Error`](crate::Error) wrapped by `io::Error::other` reaches the user as itself.
    pub(crate) fn stream(
        self,
        writer: impl Fn(&mut dyn Write, Style) -> io::Result<()> + Send + 'static,
    ) -> Self {
        Self { writer: Some(Box::new(writer)), ..self }
    }

    /// Marks the reply as being about one of a one-shot's patterns.
    pub(super) fn with_input(mut self, input: &str) -> Self {
        if !self.fields.is_empty() {
            self.fields.insert(0, ("input", input.into()));
        }
        self
    }

    pub(crate) fn fields(&self) -> &Fields {
        &self.fields
    }

    pub(crate) fn is_status(&self) -> bool {
        self.is_status
    }

    pub(super) fn write_text(&self, output: &mut dyn Write, style: Style) -> io::Result<()> {
        self.writer.as_ref().map_or(Ok(()), |writer| writer(output, style))
    }

    pub(super) fn write_json(&self, output: &mut dyn Write) -> io::Result<()> {
        serde_json::to_writer(&mut *output, &Value::Object(self.fields.clone()))?;
        writeln!(output)
    }

    /// The text without its last line end, ending in `…` if it was cut short at `max_bytes`.
    pub(crate) fn to_text(&self, style: Style, max_bytes: usize) -> String {
        let mut buffer = io::Cursor::new(vec![0; max_bytes].into_boxed_slice());
        let ending = if self.write_text(&mut buffer, style).is_ok() { "" } else { "…" };
        let text = String::from_utf8_lossy(&buffer.get_ref()[..buffer.position() as usize]);
        format!("{}{ending}", text.trim_end_matches('\n'))
    }
}
