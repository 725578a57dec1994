//! What a front end passes for a parameter, and how it becomes a typed option.
//!
//! Every type reads the text that a user would type, so a front end that has only text needs no more.

use std::borrow::Cow;
use std::fmt::Display;
use std::ops::Range;
use std::path::PathBuf;
use std::time::Duration;

use super::source::Source;
use crate::colour::Colour;
use crate::error::{Error, Result};
use crate::geometry::{Int, Rect, Symmetry};
use crate::phrase::{did_you_mean, quoted};
use crate::rule::{Rule, State};

/// A value that a user gave. Text serves for a parameter of any [`ParameterKind`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Argument {
    /// On or off.
    Bool(bool),
    /// An integer.
    Int(Int),
    /// A number with a fraction.
    Number(f64),
    /// Text as it would be typed, such as `2^40` or `80x60`.
    Text(String),
    /// A file's name.
    Path(PathBuf),
    /// A rectangle.
    Region(Rect),
    /// A pattern, or the way to one.
    Pattern(Source),
    /// Several values, for a parameter that takes a list.
    List(Vec<Argument>),
}

/// What a parameter takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ParameterKind {
    /// On or off.
    Switch,
    /// An integer.
    Integer,
    /// A number that may have a fraction.
    Number,
    /// Text, such as a rule, a colour or a size.
    Text,
    /// One of these words.
    Choice(&'static [&'static str]),
    /// A file's name.
    Path,
    /// A list of files' names.
    Paths,
    /// A rectangle.
    Region,
    /// A pattern, or text that leads to one.
    Pattern,
}

impl Argument {
    /// As it would be typed. `wanted` names what the caller needs, for the error.
    fn text(&self, wanted: &str) -> Result<Cow<'_, str>> {
        let found = match self {
            Self::Text(text) => return Ok(text.into()),
            Self::Int(number) => return Ok(number.to_string().into()),
            Self::Number(number) => return Ok(number.to_string().into()),
            Self::Bool(_) => "true or false",
            Self::Path(_) => "a file's name",
            Self::Region(_) => "a region",
            Self::Pattern(_) => "a pattern",
            Self::List(_) => "a list",
        };
        Err(Error::invalid(format!("expected {wanted}, got {found}"), "check the arguments' order"))
    }
}

/// A type that can be read from an argument.
pub(crate) trait FromArgument: Sized {
    const KIND: ParameterKind;

    fn from_argument(argument: &Argument) -> Result<Self>;

    /// Whether the value counts as given. A switch that is off does not.
    fn is_given(&self) -> bool {
        true
    }
}

/// The type of a field in an operation's options: a [`FromArgument`], or an `Option` of one.
pub(crate) trait OptionField: Sized {
    type Value: FromArgument;

    fn read(argument: &Argument) -> Result<Self>;

    fn given(&self) -> Option<&Self::Value>;
}

impl<T: FromArgument> OptionField for T {
    type Value = T;

    fn read(argument: &Argument) -> Result<Self> {
        T::from_argument(argument)
    }

    fn given(&self) -> Option<&T> {
        self.is_given().then_some(self)
    }
}

impl<T: FromArgument> OptionField for Option<T> {
    type Value = T;

    fn read(argument: &Argument) -> Result<Self> {
        T::from_argument(argument).map(Some)
    }

    fn given(&self) -> Option<&T> {
        self.as_ref()
    }
}

/// Implements [`FromArgument`] by parsing text, or by taking the variant that holds the type itself.
macro_rules! from_argument {
    ($($Type:ty: $kind:ident, $wanted:literal, $parse:expr $(, or $Variant:ident)?;)*) => {$(
        impl FromArgument for $Type {
            const KIND: ParameterKind = ParameterKind::$kind;

            fn from_argument(argument: &Argument) -> Result<Self> {
                $(if let Argument::$Variant(value) = argument {
                    return Ok(value.clone());
                })?
                ($parse)(&*argument.text($wanted)?)
            }
        }
    )*};
}
from_argument! {
    Int: Integer, "an integer", str::parse, or Int;
    u64: Integer, "an integer", parse_u64;
    usize: Integer, "an integer", parse_count;
    f64: Number, "a number", parse_number;
    Duration: Number, "a time in seconds", parse_seconds;
    String: Text, "text", |text: &str| Ok(text.to_owned());
    Rule: Text, "a rule", Rule::parse_or_name;
    State: Integer, "a state", parse_state;
    Colour: Text, "a colour", str::parse;
    Symmetry: Text, "the name of a transform", str::parse;
    (u64, u64): Text, "a size", parse_size;
    Range<u64>: Text, "a range", parse_range;
    Rect: Region, "a region", str::parse, or Region;
    PathBuf: Path, "a file's name", |text: &str| Ok(text.into()), or Path;
    Source: Pattern, "a pattern", |text: &str| Ok(text.into()), or Pattern;
}

impl FromArgument for bool {
    const KIND: ParameterKind = ParameterKind::Switch;

    fn from_argument(argument: &Argument) -> Result<Self> {
        match argument {
            Argument::Bool(is_on) => Ok(*is_on),
            _ => choose(argument, &["on", "off"]).map(|index| index == 0),
        }
    }

    fn is_given(&self) -> bool {
        *self
    }
}

impl FromArgument for Vec<PathBuf> {
    const KIND: ParameterKind = ParameterKind::Paths;

    fn from_argument(argument: &Argument) -> Result<Self> {
        match argument {
            Argument::List(paths) => paths.iter().map(PathBuf::from_argument).collect(),
            one => Ok(vec![PathBuf::from_argument(one)?]),
        }
    }
}

/// Lets an enum be read by the names of its variants.
macro_rules! choices {
    ($Type:ty { $($name:literal => $Variant:ident),+ $(,)? }) => {
        impl $crate::operations::argument::FromArgument for $Type {
            const KIND: $crate::operations::argument::ParameterKind =
                $crate::operations::argument::ParameterKind::Choice(&[$($name),+]);

            fn from_argument(
                argument: &$crate::operations::argument::Argument,
            ) -> $crate::error::Result<Self> {
                let index = $crate::operations::argument::choose(argument, &[$($name),+])?;
                Ok([$(Self::$Variant),+][index])
            }
        }
    };
}
pub(super) use choices;

/// Which of the names the argument is, in any case.
pub(super) fn choose(argument: &Argument, names: &[&str]) -> Result<usize> {
    let all = names.join(", ");
    let text = argument.text(&format!("one of {all}"))?;
    names.iter().position(|name| name.eq_ignore_ascii_case(&text)).ok_or_else(|| {
        let hint = did_you_mean(&text, names.iter().copied());
        let problem = format!("{} is not one of {all}", quoted(&text));
        Error::invalid(problem, hint.unwrap_or_else(|| "choose one of those".to_owned()))
    })
}

fn parse_u64(text: &str) -> Result<u64> {
    text.parse::<Int>()?.to().ok_or_else(|| {
        Error::invalid(
            format!("{} is out of range", quoted(text)),
            "give a number from 0 to 2^64-1",
        )
    })
}

/// A count that is too large for the machine is past any limit, which is then reported by name.
fn parse_count(text: &str) -> Result<usize> {
    let count: Int = text.parse()?;
    if count.is_negative() {
        return Err(Error::invalid(format!("{} is negative", quoted(text)), "give a count"));
    }
    Ok(count.to().unwrap_or(usize::MAX))
}

fn parse_state(text: &str) -> Result<State> {
    text.parse::<Int>()?.to().map(State::new).ok_or_else(|| {
        Error::invalid(format!("{} is not a state", quoted(text)), "give a number from 0 to 255")
    })
}

fn parse_number(text: &str) -> Result<f64> {
    let (number, whole) = text.strip_suffix('%').map_or((text, 1.0), |number| (number, 100.0));
    number.parse::<f64>().map(|number| number / whole).map_err(|_| {
        Error::invalid(format!("{} is not a number", quoted(text)), "write it as 0.35 or 35%")
    })
}

fn parse_seconds(text: &str) -> Result<Duration> {
    text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok()).ok_or_else(
        || Error::invalid(format!("{} is not a time", quoted(text)), "give seconds, such as 0.1"),
    )
}

/// The two sides of `80x60`, or of `80` for a square.
pub(super) fn sides(size: &str) -> (&str, &str) {
    size.split_once(['x', 'X', '×']).unwrap_or((size, size))
}

fn parse_size(text: &str) -> Result<(u64, u64)> {
    let (width, height) = sides(text);
    let side = |side: &str| {
        let side = side.parse::<Int>().ok().filter(|side| !side.is_negative());
        side.ok_or_else(|| not_a_size(text))?.to().ok_or_else(|| {
            Error::limit(
                format!("{} is past the limit of any size", quoted(text)),
                "choose a smaller one",
            )
        })
    };
    Ok((side(width)?, side(height)?))
}

fn not_a_size(text: &str) -> Error {
    Error::invalid(format!("{} is not a size", quoted(text)), "write WIDTHxHEIGHT, such as 80x60")
}

/// `300` is short for `0..300`.
fn parse_range(text: &str) -> Result<Range<u64>> {
    match text.split_once("..") {
        Some((start, end)) => Ok(parse_u64(start)?..parse_u64(end)?),
        None => Ok(0..parse_u64(text).map_err(|_| not_a_range(text))?),
    }
}

fn not_a_range(text: &str) -> Error {
    let problem = format!("{} is not a range of soups", quoted(text));
    Error::invalid(problem, "write FIRST..END with FIRST below END, such as 0..100000")
}

pub(crate) fn positive<T: Default + Display + PartialOrd>(number: &T) -> Result<()> {
    if *number > T::default() {
        return Ok(());
    }
    Err(Error::invalid(format!("{} is too small", quoted(&number.to_string())), "give 1 or more"))
}

pub(super) fn positive_size(&(width, height): &(u64, u64)) -> Result<()> {
    if width.min(height) > 0 { Ok(()) } else { Err(not_a_size(&format!("{width}x{height}"))) }
}

pub(super) fn not_empty(range: &Range<u64>) -> Result<()> {
    if range.is_empty() { Err(not_a_range(&format!("{range:?}"))) } else { Ok(()) }
}
