//! Turns a Lua error into one of ours, with the script's file and line.

use mlua::Lua;

use super::host;
use crate::error::Error;
use crate::shell::wording::{HINT_MARK, Vocabulary};

/// The name of the chunk in `guards.lua`, which errors leave out.
pub(super) const GUARDS: &str = "life";

/// What Lua puts between an error's message and the calls that led to it.
const TRACEBACK_MARK: &str = "\nstack traceback:";

/// How many callers an error names.
const MAX_CALLERS: usize = 8;

const MANUAL_HINT: &str = "docs/lua.md describes `life` and what patterns can do";

/// What Lua says of a script for Golly, which starts by asking for one of these.
const GOLLY_MARKS: [&str; 3] = ["(global 'golly')", "module 'gplus", "module 'oplus"];

const GOLLY_HINT: &str =
    "Golly's scripts do not run here; docs/from-golly.md shows what to write instead";

/// `script` stands in for the place where Lua gives none.
pub(super) fn explain(lua: &Lua, error: &mlua::Error, script: &str) -> Error {
    let (message, hint, traceback) = take_apart(lua, error);
    let mut places = places(traceback).map(|place| in_full(place, script));
    let innermost = places.next();
    let mut problem = match split_place(&message) {
        Some((place, rest)) if !is_in_guards(place) => {
            format!("{}: {rest}", in_full(place, script))
        }
        placed => {
            let rest = placed.map_or(&*message, |(_, rest)| rest);
            format!("{}: {rest}", innermost.as_deref().unwrap_or(script))
        }
    };
    let mut callers: Vec<_> = places.filter(|place| !problem.starts_with(place)).collect();
    callers.dedup();
    for caller in callers.iter().take(MAX_CALLERS) {
        problem += &format!("\n  called from {caller}");
    }
    Error::invalid(problem, hint)
}

/// The message, the hint and the traceback.
fn take_apart<'a>(lua: &Lua, error: &'a mlua::Error) -> (String, String, &'a str) {
    use mlua::Error::*;
    let plain = |message: &str, traceback| (message.to_owned(), MANUAL_HINT.to_owned(), traceback);
    match error {
        CallbackError { traceback, cause } => {
            let (message, hint, inner) = take_apart(lua, cause);
            (message, hint, if places(inner).next().is_some() { inner } else { traceback })
        }
        BadArgument { to, cause, .. } => {
            let (message, hint, _) = take_apart(lua, cause);
            let function = to.as_deref().and_then(|name| name.rsplit('.').next());
            (function.map_or(String::new(), |name| format!("{name}: ")) + &message, hint, "")
        }
        FromLuaConversionError { from, to, .. } => {
            let wanted = if to.ends_with("String") { "text" } else { &to.to_lowercase() };
            plain(&format!("expected {wanted}, got {from}"), "")
        }
        RuntimeError(text) => {
            let (message, traceback) = text.rsplit_once(TRACEBACK_MARK).unwrap_or((text, ""));
            // An error of `life` that a script caught and raised again still has its hint.
            match message.rsplit_once(HINT_MARK) {
                Some((message, hint)) => (message.to_owned(), hint.to_owned(), traceback),
                None if GOLLY_MARKS.iter().any(|mark| message.contains(mark)) => {
                    (message.to_owned(), GOLLY_HINT.to_owned(), traceback)
                }
                None => plain(message, traceback),
            }
        }
        SyntaxError { message, .. } => (message.clone(), "scripts are Lua 5.4".to_owned(), ""),
        MemoryError(_) => {
            let (problem, hint) = Vocabulary::Lua.parts(&host::out_of_memory(lua));
            (problem, hint, "")
        }
        _ => match error.downcast_ref().map(|error| Vocabulary::Lua.parts(error)) {
            Some((problem, hint)) => (problem, hint, ""),
            None => plain(&error.to_string(), ""),
        },
    }
}

/// Each `file:line` of a traceback, innermost first.
fn places(traceback: &str) -> impl Iterator<Item = &str> {
    let places = traceback.lines().filter_map(|line| Some(split_place(line.trim())?.0));
    places.filter(|place| !is_in_guards(place))
}

/// Splits `file:line: rest`.
fn split_place(text: &str) -> Option<(&str, &str)> {
    let (place, rest) = text.split_once(": ")?;
    let (_, line) = place.rsplit_once(':')?;
    line.parse::<u32>().ok().map(|_| (place, rest))
}

fn is_in_guards(place: &str) -> bool {
    place.rsplit_once(':').is_some_and(|(file, _)| file == GUARDS)
}

/// Lua shortens a long path to `...` and its end.
fn in_full(place: &str, script: &str) -> String {
    match place.strip_prefix("...").and_then(|place| place.rsplit_once(':')) {
        Some((end, line)) if script.ends_with(end) => format!("{script}:{line}"),
        _ => place.to_owned(),
    }
}
