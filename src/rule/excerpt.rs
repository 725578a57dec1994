//! Quotes a user's text in a message.

/// The most characters of a user's text that a message repeats.
const EXCERPT_CHARACTERS: usize = 100;

/// The start of a text, made safe and short enough to quote in a message.
pub(crate) fn excerpt(text: &str) -> String {
    let mut shown = String::new();
    for (index, found) in text.chars().enumerate() {
        match found {
            _ if index == EXCERPT_CHARACTERS => return shown + "...",
            '\'' | '"' | '\\' => shown.push(found),
            _ => shown.extend(found.escape_debug()),
        }
    }
    shown
}
