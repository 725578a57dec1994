//! What a command answers: fields for JSON, and text for people.

use std::io::{self, Write};

use super::style::Style;
use crate::operations::{Contents, Record, ToValue, Value};

type WriteText = Box<dyn Fn(&mut dyn Write, Style) -> io::Result<()> + Send>;

/// A command's result. Its text is made only if someone reads it.
///
/// Under `--json` a reply prints its fields; one that has none prints its text all the same.
#[derive(Default)]
pub(super) struct Reply {
    fields: Option<Record>,
    write_text: Option<WriteText>,
    is_status: bool,
}

impl Reply {
    /// A reply that says nothing, until it is given fields or text.
    pub(super) fn new() -> Self {
        Self::default()
    }

    /// With a result's own fields, or if it is a single value, with that as the field `name`.
    pub(super) fn of(name: &'static str, result: &impl ToValue) -> Self {
        let fields = match result.to_value() {
            Value::Record(fields) => fields,
            single => Record::new().field(name, single),
        };
        Self { fields: Some(fields), ..Self::new() }
    }

    /// A status message about a change, which only someone at the prompt is shown.
    pub(super) fn status(text: impl Fn(Style) -> String + Send + 'static) -> Self {
        Self { is_status: true, ..Self::new().text(text) }
    }

    /// Gives the reply its text. The last line end may be left out.
    pub(super) fn text(self, text: impl Fn(Style) -> String + Send + 'static) -> Self {
        self.stream(move |output, style| match text(style).trim_end_matches('\n') {
            "" => Ok(()),
            text => writeln!(output, "{text}"),
        })
    }

    /// Gives the reply output that is too long to hold, or is not text. Writes fail after Ctrl-C.
    /// An [`Error`](crate::Error) wrapped by `io::Error::other` reaches the user as itself.
    pub(super) fn stream(
        self,
        write: impl Fn(&mut dyn Write, Style) -> io::Result<()> + Send + 'static,
    ) -> Self {
        Self { write_text: Some(Box::new(write)), ..self }
    }

    pub(super) fn contents(self, contents: Contents) -> Self {
        self.stream(move |output, _| contents.write_to(output).map_err(io::Error::other))
    }

    /// Leaves out a field that has no form in JSON.
    pub(super) fn without(self, name: &str) -> Self {
        let others = |fields: Record| {
            let kept = fields.iter().filter(|(own, _)| *own != name);
            kept.fold(Record::new(), |record, (own, value)| record.field(own, value))
        };
        Self { fields: self.fields.map(others), ..self }
    }

    /// Marks the reply as being about one of a one-shot's patterns.
    pub(super) fn with_input(self, input: &str) -> Self {
        let marked = |fields| Record::new().field("input", input).followed_by(fields);
        Self { fields: self.fields.map(marked), ..self }
    }

    pub(super) fn fields(&self) -> Option<&Record> {
        self.fields.as_ref()
    }

    pub(super) fn is_status(&self) -> bool {
        self.is_status
    }

    pub(super) fn write_text(&self, output: &mut dyn Write, style: Style) -> io::Result<()> {
        self.write_text.as_ref().map_or(Ok(()), |write| write(output, style))
    }

    /// The fields as a line of JSON, or the text if there are none.
    pub(super) fn write_json(&self, output: &mut dyn Write, style: Style) -> io::Result<()> {
        let Some(fields) = &self.fields else { return self.write_text(output, style) };
        fields.to_value().write_json(&mut *output).map_err(io::Error::other)?;
        writeln!(output)
    }

    /// The text without its last line end, ending in `…` if it was cut short at `max_bytes`.
    pub(super) fn to_text(&self, style: Style, max_bytes: usize) -> String {
        let mut buffer = io::Cursor::new(vec![0; max_bytes].into_boxed_slice());
        let ending = if self.write_text(&mut buffer, style).is_ok() { "" } else { "…" };
        let text = String::from_utf8_lossy(&buffer.get_ref()[..buffer.position() as usize]);
        format!("{}{ending}", text.trim_end_matches('\n'))
    }
}
