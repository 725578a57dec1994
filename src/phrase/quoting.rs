//! Puts a user's text into a message, where it must stay short and must not drive a terminal.

use std::borrow::Cow;

/// How much of a text a message repeats.
const EXCERPT_CHARACTERS: usize = 60;

/// An [`excerpt`] in backticks.
pub(crate) fn quoted(text: &str) -> String {
    format!("`{}`", excerpt(text))
}

/// The start of a text, with an escape such as `\n` for each character that would not show.
pub(crate) fn excerpt(text: &str) -> String {
    let mut shown = String::new();
    for found in shortened(text, EXCERPT_CHARACTERS).chars() {
        match found {
            '\'' | '"' | '\\' => shown.push(found),
            _ => shown.extend(found.escape_debug()),
        }
    }
    shown
}

/// The text, ending in `…` if it had to be cut.
pub(crate) fn shortened(text: &str, max_characters: usize) -> String {
    match text.char_indices().nth(max_characters) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}

/// The whole text on one line, without anything that a terminal would obey.
pub(crate) fn printable(text: &str) -> Cow<'_, str> {
    let is_unsafe = |found: char| {
        // Line separators, and the marks that reverse the direction of text.
        found.is_control() || matches!(found, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
    };
    if !text.contains(is_unsafe) {
        return text.into();
    }
    let kept = text.chars().filter(|found| found.is_whitespace() || !is_unsafe(*found));
    kept.map(|found| if is_unsafe(found) { ' ' } else { found }).collect()
}
