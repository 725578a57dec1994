//! Errors and warnings, in Python's classes and Python's words.

use std::io::ErrorKind;

use lifeleap::operations::{ALL, Role};
use lifeleap::{Error, Phrase, Term};
use pyo3::exceptions::PyKeyboardInterrupt;
use pyo3::prelude::*;

const MODULE: &str = "lifeleap._errors";

pub trait OrRaise<T> {
    fn or_raise(self, py: Python<'_>) -> PyResult<T>;
}

impl<T> OrRaise<T> for lifeleap::Result<T> {
    fn or_raise(self, py: Python<'_>) -> PyResult<T> {
        self.map_err(|error| exception_for(py, &error).unwrap_or_else(|failure| failure))
    }
}

fn exception_for(py: Python<'_>, error: &Error) -> PyResult<PyErr> {
    let class = match error {
        Error::Interrupted => return Ok(PyKeyboardInterrupt::new_err(())),
        Error::Syntax { .. } => "ParseError",
        Error::Limit { .. } => "LimitError",
        Error::OutOfMemory { .. } => "OutOfMemoryError",
        Error::Io { source, .. } if source.kind() == ErrorKind::NotFound => "MissingFileError",
        Error::Io { .. } => "FileError",
        _ => "InvalidError",
    };
    let [problem, hint] = [error.problem(), error.hint().unwrap_or_default()].map(|it| worded(&it));
    let exception = exception(py, class, &problem, &hint);
    let value = exception.value(py);
    match error {
        Error::Syntax { file, line, column, .. } => {
            value.setattr("file", file)?;
            value.setattr("line", line)?;
            value.setattr("column", column)?;
        }
        Error::Io { source, .. } => value.setattr("errno", source.raw_os_error())?,
        _ => {}
    }
    Ok(exception)
}

/// One of the package's own exceptions, by the name of its class.
pub fn exception(py: Python<'_>, class: &str, problem: &str, hint: &str) -> PyErr {
    let made = py.import(MODULE).and_then(|module| module.call_method1(class, (problem, hint)));
    made.map_or_else(|failure| failure, PyErr::from_value)
}

pub fn warn(py: Python<'_>, message: &Phrase) -> PyResult<()> {
    py.import(MODULE)?.call_method1("warn", (worded(message),)).map(drop)
}

pub fn worded(phrase: &Phrase) -> String {
    let is_function = |name| ALL.iter().any(|it| it.name == name && it.role == Role::Standalone);
    phrase.worded(|term| match term {
        Term::Option(name) => format!("`{}=`", python_name(name)),
        Term::Operation(name) if is_function(name) => format!("`lifeleap.{name}()`"),
        Term::Operation(name) => format!("`{}()`", python_name(name)),
        Term::MemoryLimit => "`lifeleap.configure(memory=)`".to_owned(),
        Term::RuleFolders => "`lifeleap.configure(rule_folders=)`".to_owned(),
        Term::ColourOff => "`with_colour(False)`".to_owned(),
        Term::InfinitePlane => "`with_board(\"infinite\")`".to_owned(),
        other => other.to_string(),
    })
}

/// The names that a keyword or a property has taken.
const RENAMED: [(&str, &str); 2] = [("from", "from_"), ("population", "count")];

/// What Python calls an operation or a parameter.
pub fn python_name(name: &'static str) -> &'static str {
    RENAMED.iter().find(|(own, _)| *own == name).map_or(name, |(_, renamed)| renamed)
}
