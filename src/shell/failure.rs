//! Rewords errors: where in a script they happened, and what the parser complained of.

use std::error::Error as _;

use clap::error::{ContextKind, ErrorKind};

use super::output::is_closed_pipe;
use crate::error::Error;
use crate::phrase::{phrase, quoted, shortened};

/// Puts a place, such as `check.leap:3`, before the problem, unless it is there already.
pub(super) fn located(error: Error, place: &str) -> Error {
    if ends_everything(&error) || error.problem().to_string().starts_with(&format!("{place}:")) {
        return error;
    }
    error.located(place)
}

/// Adds to a parser's complaint that a word, which starts with `#`, was taken for a comment.
pub(super) fn with_lost_word(error: &Error, word: &str) -> Error {
    let problem = phrase![error.problem(), format!("; {} was taken for a comment", quoted(word))];
    let hint =
        "write a colour with six digits, as in #ff0000, and put any other such word in quotes";
    Error::invalid(problem, hint)
}

/// Whether the error is no fault of the command, so that nothing after it should be tried.
pub(super) fn ends_everything(error: &Error) -> bool {
    matches!(error, Error::Interrupted) || is_closed_pipe(error)
}

/// A parser's complaint as a problem and a hint. `general_hint` serves if there is no better.
pub(super) fn from_clap(error: &clap::Error, general_hint: String) -> Error {
    if let Some(cause) = error.source().and_then(|source| source.downcast_ref::<Error>()) {
        return Error::invalid(cause.problem(), cause.hint().unwrap_or_default());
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
