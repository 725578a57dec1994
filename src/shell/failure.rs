//! Rewords errors: where in a script they happened, and what was probably meant.

use std::error::Error as _;

use clap::error::{ContextKind, ErrorKind};

use super::output::is_closed_pipe;
use crate::error::Error;
use crate::phrase::{Phrase, Term};

/// A phrase in the words of the command line.
pub(crate) fn worded(phrase: &Phrase) -> String {
    phrase.worded(|term| match term {
        Term::Option(name) => format!("--{}", name.replace('_', "-")),
        Term::Operation(name) => format!("`{name}`"),
        Term::MemoryLimit => "--memory".to_owned(),
        Term::ColourOff => "`colour off`".to_owned(),
        Term::InfinitePlane => "`board infinite`".to_owned(),
    })
}

/// An error's problem and its hint.
pub(crate) fn parts(error: &Error) -> (String, String) {
    (worded(&error.problem()), worded(&error.hint().unwrap_or_default()))
}

/// An error as it is shown.
pub(crate) fn message(error: &Error) -> String {
    match parts(error) {
        (problem, _) if error.hint().is_none() => problem,
        (problem, hint) => format!("{problem}\n  hint: {hint}"),
    }
}

/// Puts a place, such as `check.leap:3`, before the problem.
pub(super) fn located(error: Error, place: &str) -> Error {
    let (problem, hint) = parts(&error);
    if ends_everything(&error) || problem.starts_with(&format!("{place}:")) {
        return error;
    }
    Error::invalid(format!("{place}: {problem}"), hint)
}

/// Whether the error is no fault of the command, so that nothing after it should be tried.
pub(super) fn ends_everything(error: &Error) -> bool {
    matches!(error, Error::Interrupted) || is_closed_pipe(error)
}

/// Typed text in backticks, cut short if it is long.
pub(super) fn quoted(text: &str) -> String {
    format!("`{}`", shortened(text, 60))
}

pub(super) fn shortened(text: &str, max_characters: usize) -> String {
    match text.char_indices().nth(max_characters) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}

/// A hint that names the nearest of `known`, if it is a slip of the finger away or starts so.
pub(super) fn did_you_mean<'a>(
    typed: &str,
    known: impl Iterator<Item = &'a str>,
) -> Option<String> {
    let typed = shortened(typed, 60).to_lowercase();
    let distance = |name: &str| match typed.len() >= 3 && name.starts_with(&typed) {
        true => 1,
        false => strsim::damerau_levenshtein(&typed, name),
    };
    let shared_start = |name: &str| name.chars().zip(typed.chars()).filter(|(a, b)| a == b).count();
    let nearest = known.min_by_key(|name| (distance(name), usize::MAX - shared_start(name)))?;
    (distance(nearest) <= (typed.len() / 3).max(1)).then(|| format!("did you mean `{nearest}`?"))
}

/// A parser's complaint as a problem and a hint. `general_hint` serves if there is no better.
pub(super) fn from_clap(error: &clap::Error, general_hint: String) -> Error {
    if let Some((problem, hint)) = error.source().and_then(|s| s.downcast_ref()).map(parts) {
        return Error::invalid(problem, hint);
    }
    let rendered = error.render().to_string();
    let first_paragraph = rendered.split("\n\n").next().unwrap_or_default();
    let context = |kind| error.get(kind).map(ToString::to_string).filter(|text| !text.is_empty());
    let problem = match (error.kind(), context(ContextKind::InvalidArg)) {
        (ErrorKind::MissingRequiredArgument, Some(missing)) => {
            format!("missing {}", missing.replace(['<', '>'], "").trim_end_matches('.'))
        }
        (ErrorKind::UnknownArgument, Some(extra)) => format!("unexpected {}", quoted(&extra)),
        _ => {
            let words = first_paragraph.trim_start_matches("error:").split_whitespace();
            shortened(&words.collect::<Vec<_>>().join(" ").replace('\'', "`"), 300)
        }
    };
    let suggestion = context(ContextKind::SuggestedArg).or(context(ContextKind::SuggestedValue));
    let hint = suggestion.map_or(general_hint, |meant| format!("did you mean `{meant}`?"));
    Error::invalid(problem, hint)
}
