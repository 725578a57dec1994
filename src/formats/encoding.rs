//! From bytes in any usual encoding to UTF-8 with LF line ends and plain spaces.
//!
//! Clean input is checked but not copied.

use std::borrow::Cow;

use super::MAX_FILE_BYTES;
use super::container::{Contents, too_large};
use crate::control::Control;
use crate::error::Result;

pub(super) fn decode<'a>(contents: Contents<'a>, control: &Control) -> Result<Cow<'a, str>> {
    let Contents { bytes, name } = contents;
    let tidy = |characters: &mut dyn Iterator<Item = char>| tidy(characters, &name, control);
    // Without a mark, UTF-16 shows by the zero half of its first two characters.
    let unit_of: Option<fn([u8; 2]) -> u16> = match *bytes {
        [0xff, 0xfe, ..] | [1..=255, 0, 1..=255, 0, ..] => Some(u16::from_le_bytes),
        [0xfe, 0xff, ..] | [0, 1..=255, 0, 1..=255, ..] => Some(u16::from_be_bytes),
        _ => None,
    };
    if let Some(unit_of) = unit_of {
        let characters = char::decode_utf16(bytes.as_chunks().0.iter().copied().map(unit_of));
        return tidy(&mut characters.map(|found| found.unwrap_or(char::REPLACEMENT_CHARACTER)));
    }
    let utf8 = match bytes {
        Cow::Borrowed(bytes) => str::from_utf8(bytes).map(Cow::from).or(Err(Cow::from(bytes))),
        Cow::Owned(bytes) => {
            String::from_utf8(bytes).map(Cow::from).map_err(|e| e.into_bytes().into())
        }
    };
    match utf8 {
        Ok(text) if is_tidy(&text) => Ok(text),
        Ok(text) => tidy(&mut text.chars()),
        Err(latin1) => {
            let unmarked = latin1.strip_prefix(b"\xef\xbb\xbf").unwrap_or(&latin1);
            tidy(&mut unmarked.iter().map(|byte| char::from(*byte)))
        }
    }
}

/// What stands for a character in the decoded text.
fn plain(found: char) -> Option<char> {
    match found {
        '\r' => Some('\n'),
        '\u{200b}' | '\u{feff}' => None,
        _ if !found.is_ascii() && found.is_whitespace() => Some(' '),
        _ => Some(found),
    }
}

/// A CR before LF may stay, since lines are trimmed anyway.
fn is_tidy(text: &str) -> bool {
    let is_kept = |found: char| found == '\r' || plain(found) == Some(found);
    text.match_indices('\r').all(|(at, _)| text.as_bytes().get(at + 1) == Some(&b'\n'))
        && (text.is_ascii()
            || text.lines().all(|line| line.is_ascii() || line.chars().all(is_kept)))
}

fn tidy<'a>(
    characters: &mut dyn Iterator<Item = char>,
    name: &str,
    control: &Control,
) -> Result<Cow<'a, str>> {
    let mut text = String::new();
    let mut previous = ' ';
    for found in characters {
        control.check()?;
        if text.capacity() - text.len() < found.len_utf8() {
            text.try_reserve_exact(text.len() / 4 + 1024).map_err(|_| control.out_of_memory())?;
        }
        if (previous, found) != ('\r', '\n') {
            text.extend(plain(found));
        }
        if text.len() > MAX_FILE_BYTES {
            return Err(too_large(name));
        }
        previous = found;
    }
    Ok(text.into())
}
