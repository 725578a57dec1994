//! Tells what a bracketed paste has made of the line: commands, a pattern, or a command with a pattern.

use std::borrow::Cow;

use crate::error::Result;
use crate::formats::{looks_like_pattern, names_a_file};
use crate::shell::grammar::{Grammar, unquoted_pattern};
use crate::shell::input::heads_pattern;
use crate::shell::words::{is_rle_body, split};

pub(super) enum Entered<'a> {
    Commands(Cow<'a, str>),
    /// In any format, perhaps amid prose.
    Pattern(&'a str),
}

pub(super) fn examine<'a>(grammar: &mut Grammar, text: &'a str) -> Result<Entered<'a>> {
    if let Some(commands) = with_rle_quoted(grammar, text) {
        return Ok(Entered::Commands(commands.into()));
    }
    if let Some(command) = command_before_pattern(grammar, text) {
        return Err(unquoted_pattern(command));
    }
    // People type `load ` and then paste.
    let is_typed = |rest: &str| {
        let mut ends = [rest.lines().next(), rest.lines().next_back()].into_iter().flatten();
        rest.starts_with(['\'', '"', '-']) || ends.any(|line| line.contains(';'))
    };
    let pasted = text.strip_prefix("load ").filter(|rest| !is_typed(rest)).unwrap_or(text);
    let is_pattern = pasted.trim().contains('\n')
        && !pasted.lines().any(|line| is_command(grammar, line))
        && looks_like_pattern(pasted);
    Ok(if is_pattern { Entered::Pattern(pasted) } else { Entered::Commands(text.into()) })
}

/// Makes one word of an RLE among a command's arguments. Its header and its `!` show where it lies.
fn with_rle_quoted(grammar: &mut Grammar, text: &str) -> Option<String> {
    let mut starts = text.lines().next()?.match_indices(' ').map(|(at, _)| at + 1);
    let (before, rest) = text.split_at(starts.find(|at| heads_pattern(&text[*at..]))?);
    let mut ends = rest.match_indices('!').map(|(at, _)| at + 1);
    let is_in_comment =
        |end: usize| rest[..end].lines().next_back().is_some_and(|it| it.starts_with('#'));
    let (rle, after) = rest.split_at(ends.find(|end| !is_in_comment(*end))?);

    let mut typed = split(before);
    let command = typed.commands.pop()?.into_iter().next()?.text;
    // `load` is better served by the whole paste, which may end in a rule file.
    let is_plain_load = command == "load" && !after.trim_start().starts_with(['-', ';']);
    if !takes_paste(grammar, &command)
        || is_plain_load
        || typed.unclosed.is_some()
        || before.contains('#')
        || rle.lines().any(|line| is_command(grammar, line))
    {
        return None;
    }
    // A paste often ends in a line end, which must not part the command from its last arguments.
    let mut later = after.lines().skip(1).filter(|line| !line.trim().is_empty());
    let after = match later.all(|line| is_command(grammar, line)) {
        true => after,
        false => Some(after.trim()).filter(|arguments| !arguments.contains('\n'))?,
    };
    Some(format!("{before}{} {after}", shell_words::quote(rle)))
}

/// The command, if it is followed by a pattern whose end cannot be told from further arguments.
fn command_before_pattern<'a>(grammar: &mut Grammar, text: &'a str) -> Option<&'a str> {
    let (command, rest) = text.trim().split_once(' ')?;
    let (without_last_line, _) = rest.rsplit_once('\n')?;
    let first = rest.lines().next()?.split_whitespace().next()?;
    let is_argument = first.starts_with(|c: char| c.is_lowercase() || "-@~'\"".contains(c))
        || first == "#"
        || names_a_file(first);
    let is_row = first.chars().all(|c| ".o".contains(c)) || is_rle_body(first);
    let starts_pattern = heads_pattern(rest) || is_row && !first.ends_with('!');
    let is_pasted = command != "load"
        && takes_paste(grammar, command)
        && (starts_pattern || !is_argument)
        && !rest.lines().skip(1).any(|line| is_command(grammar, line))
        && (looks_like_pattern(rest) || looks_like_pattern(without_last_line));
    is_pasted.then_some(command)
}

/// A word with a capital is more likely the start of a sentence.
fn takes_paste(grammar: &Grammar, command: &str) -> bool {
    command.starts_with(char::is_lowercase) && grammar.has_pattern_argument(command)
}

fn is_command(grammar: &mut Grammar, line: &str) -> bool {
    let words: Vec<_> = split(line).commands.remove(0).into_iter().map(|w| w.text).collect();
    words.split_first().is_some_and(|(first, rest)| {
        // Some commands take any words, and so would take `Speed is c/4` or `Load this:`.
        let is_sentence = first.starts_with(char::is_uppercase)
            && (rest.len() > 1 || line.trim_end().ends_with([':', ',', '.', '?']));
        !is_sentence && grammar.find(first).is_some() && grammar.parse(first, rest).is_ok()
    })
}
