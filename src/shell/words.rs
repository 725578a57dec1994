//! Splits text into commands and words, with the quoting of a Unix shell.

use std::iter::Peekable;
use std::str::CharIndices;

use crate::error::{Error, Result};

/// The command whose argument is code, and so keeps its quotes and spaces.
const VERBATIM_COMMAND: &str = "lua";

#[derive(Default)]
pub(super) struct Word {
    /// Without its quotes.
    pub(super) text: String,
    /// Where it starts in what was split, in bytes.
    pub(super) start: usize,
    /// Where `text` has a `$` that neither `\` nor single quotes protect.
    dollars: Vec<usize>,
    /// The start of a comment after it, if that may have been meant as a word, as `#f00` is.
    pub(super) comment: Option<String>,
}

#[derive(Default)]
pub(super) struct Split {
    /// The last is the one that the text ends in. Any may be empty.
    pub(super) commands: Vec<Vec<Word>>,
    /// The quote or backslash that the text ends inside.
    pub(super) unclosed: Option<char>,
    /// Whether the text ends in the last word, and not after it.
    pub(super) ends_in_word: bool,
}

type Characters<'a> = Peekable<CharIndices<'a>>;

pub(super) fn split(text: &str) -> Split {
    let mut split = Split::default();
    let mut words: Vec<Word> = Vec::new();
    let mut characters = text.char_indices().peekable();
    while let Some(&(start, next)) = characters.peek() {
        split.ends_in_word = false;
        if next == ';' || next == '\n' {
            characters.next();
            split.commands.push(std::mem::take(&mut words));
        } else if next.is_whitespace() {
            characters.next();
        } else if text[start..].starts_with("\\\n") {
            characters.nth(1);
        } else if next == '#' && (words.is_empty() || !starts_with_colour(&text[start..])) {
            if let Some(last) = words.last_mut() {
                last.comment = Some(first_word(&text[start..]).to_owned()).filter(|it| it != "#");
            }
            while characters.next_if(|(_, next)| *next != '\n').is_some() {}
        } else {
            let is_code = matches!(&words[..], [first] if first.text == VERBATIM_COMMAND);
            let mut word = Word { start, ..Word::default() };
            split.unclosed = word.read(&mut characters, is_code && !"'\"-".contains(next));
            split.ends_in_word = true;
            words.push(word);
        }
    }
    split.commands.push(words);
    split
}

fn first_word(text: &str) -> &str {
    text.split([' ', ';', '\n']).next().unwrap_or_default()
}

/// A shell would take `#ff8800` for a comment, which nobody means.
fn starts_with_colour(text: &str) -> bool {
    let word = first_word(&text[1..]);
    word.len() == 6 && word.bytes().all(|byte| byte.is_ascii_hexdigit())
}

impl Word {
    /// Reads to the end of the word, or of the command if `verbatim`. Gives what was left open.
    fn read(&mut self, characters: &mut Characters, verbatim: bool) -> Option<char> {
        let mut quote = None;
        let ends = |next: char| next == ';' || next == '\n' || (next.is_whitespace() && !verbatim);
        while let Some((_, next)) = characters.next_if(|(_, next)| quote.is_some() || !ends(*next))
        {
            match next {
                '\'' if quote.is_none() && !verbatim && self.is_at_possessive(characters) => {
                    self.text.push(next);
                }
                '\'' | '"' if quote.is_none_or(|open| open == next) => {
                    quote = quote.xor(Some(next));
                    self.text.extend(verbatim.then_some(next));
                }
                '\\' if verbatim || quote != Some('\'') => match characters.next() {
                    None => return quote.or(Some(next)),
                    Some((_, '\n')) => {}
                    Some((_, escaped)) => {
                        let stays = verbatim || (quote.is_some() && !"\"\\$`".contains(escaped));
                        self.text.extend(stays.then_some(next).into_iter().chain([escaped]));
                    }
                },
                '$' if !verbatim && quote != Some('\'') => {
                    self.dollars.push(self.text.len());
                    self.text.push(next);
                }
                _ => self.text.push(next),
            }
        }
        quote
    }

    /// Whether the `'` that was just read is that of a name such as `Conway's Life`.
    fn is_at_possessive(&self, characters: &Characters) -> bool {
        let mut following = characters.clone().map(|(_, next)| next);
        self.text.ends_with(char::is_alphabetic)
            && [following.next(), following.next()] == [Some('s'), Some(' ')]
    }

    /// The word with a script's arguments in place of `$1`, `${1}` and `${1:-default}`.
    /// In RLE text, where `$2` ends a row and starts a count, only the braced forms are replaced.
    pub(super) fn expand(&self, arguments: &[String]) -> Result<String> {
        let is_rle = self.text.ends_with('!') || is_rle_body(&self.text);
        let mut expanded = String::new();
        let mut copied = 0;
        for &dollar in &self.dollars {
            let rest = &self.text[dollar + 1..];
            let (reference, length) = match rest.strip_prefix('{').and_then(|r| r.split_once('}')) {
                Some((inside, _)) => (inside, inside.len() + 2),
                None if is_rle => continue,
                None => (rest.get(..1).unwrap_or_default(), 1),
            };
            let (number, default) =
                reference.split_once(":-").map_or((reference, None), |(n, d)| (n, Some(d)));
            let (Ok(number @ 1..), true) = (number.parse::<usize>(), dollar >= copied) else {
                continue;
            };
            let value = arguments.get(number - 1).map(String::as_str).or(default);
            expanded += &self.text[copied..dollar];
            expanded += value.ok_or_else(|| {
                let hint =
                    format!("give it after the script's name, or write ${{{number}:-DEFAULT}}");
                Error::invalid(format!("the script needs an argument for ${number}"), hint)
            })?;
            copied = dollar + 1 + length;
        }
        Ok(expanded + &self.text[copied..])
    }
}

/// Whether the text is cells in RLE, and nothing else.
pub(super) fn is_rle_body(text: &str) -> bool {
    text.contains('o') && text.chars().all(|c| c.is_ascii_digit() || "bo$!".contains(c))
}
