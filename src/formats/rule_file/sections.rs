//! The sections of a rule file, and the two that describe its states: `@COLORS` and `@NAMES`.

use super::{table, tree};
use crate::colour::Colour;
use crate::control::{Control, Reservation};
use crate::error::{Result, format_bytes};
use crate::event::WarningKind;
use crate::formats::limits::MAX_RULE_FILE_BYTES;
use crate::formats::text::{Line, is_space, span, trim};
use crate::phrase::printable;
use crate::rule::{Automaton, Legend};

/// What a line takes in memory besides its text.
const BYTES_PER_LINE: u64 = 2 * size_of::<Line>() as u64;

const AUTOMATON_HEADINGS: [&str; 2] = ["@TABLE", "@TREE"];

/// The name on a line such as `@RULE WireWorld`.
pub(in crate::formats) fn declared_name(line: &Line) -> Option<&str> {
    line.start().strip_prefix("@RULE").filter(|rest| rest.starts_with(is_space)).map(trim)
}

/// The lines of a rule file.
pub(in crate::formats) struct Text {
    pub(in crate::formats) lines: Vec<Line>,
    _memory: Reservation,
}

impl Text {
    pub(in crate::formats) fn of(
        source: impl Iterator<Item = Result<Line>>,
        control: &Control,
    ) -> Result<Self> {
        let (mut lines, mut memory, mut bytes) = (Vec::new(), control.reserve(0)?, 0);
        for line in source {
            let line = line?;
            bytes += line.text.len() as u64 + 1;
            if bytes > MAX_RULE_FILE_BYTES {
                let limit = format_bytes(MAX_RULE_FILE_BYTES);
                return Err(line
                    .place
                    .past_limit(&format!("a rule file can take at most {limit}")));
            }
            memory.grow(BYTES_PER_LINE + line.text.len() as u64)?;
            lines.push(line);
        }
        Ok(Self { lines, _memory: memory })
    }

    /// Whether the two have the same table or tree, line by line.
    pub(in crate::formats) fn is_like(&self, other: &Self) -> bool {
        let [own, others] = [self, other].map(|text| {
            let lines = text.section(&AUTOMATON_HEADINGS).map_or(&[][..], |(_, lines)| lines);
            lines.iter().filter(|line| line.first_byte != b'#').map(|line| &line.text)
        });
        own.eq(others)
    }

    /// The text to save after a pattern, with `@RULE name` as its first line.
    pub(super) fn joined(&self, name: &str) -> String {
        // A later `@RULE` has to stay, since it ends a section.
        let first = self.lines.iter().position(|line| line.start().starts_with('@'));
        let own = first.filter(|at| declared_name(&self.lines[*at]).is_some());
        let body = self.lines.iter().enumerate().filter(|(at, _)| Some(*at) != own);
        body.fold(format!("@RULE {name}"), |text, (_, line)| {
            text + if line.is_continuation { "" } else { "\n" } + &line.text
        }) + "\n"
    }

    /// The first heading that is one of these, and the lines under it.
    fn section(&self, headings: &[&str]) -> Option<(&Line, &[Line])> {
        let start = self.lines.iter().position(|line| headings.contains(&line.start()))?;
        let rest = &self.lines[start + 1..];
        let length = rest.iter().take_while(|line| !line.start().starts_with('@')).count();
        Some((&self.lines[start], &rest[..length]))
    }

    /// From its `@TABLE` or `@TREE`, if it has one.
    pub(super) fn automaton(&self, control: &Control) -> Result<Option<Automaton>> {
        let read = |(heading, lines): (&Line, &[Line])| match &*heading.text {
            "@TABLE" => table::read(&heading.place, lines, control),
            _ => tree::read(&heading.place, lines),
        };
        self.section(&AUTOMATON_HEADINGS).map(read).transpose()
    }

    /// Says whether it has the section. As in Golly, a line that makes no sense is skipped.
    pub(super) fn read_colours(&self, legend: &mut Legend, control: &Control) -> bool {
        let Some((_, lines)) = self.section(&["@COLORS", "@COLOURS"]) else { return false };
        let mut faulty = None;
        for line in lines {
            let words = line.text.split(|found| is_space(found) || found == ',');
            let numbers = words.filter(|word| !word.is_empty()).map_while(|word| word.parse().ok());
            match numbers.collect::<Vec<u8>>()[..] {
                [r, g, b, red, green, blue, ..] => {
                    legend.paint_gradient(Colour::new(r, g, b), Colour::new(red, green, blue));
                }
                [state, red, green, blue, ..] if usize::from(state) < legend.colours.len() => {
                    legend.colours[usize::from(state)] = Colour::new(red, green, blue);
                }
                [_] | [_, _] | [_, _, _] => faulty = faulty.or(Some(&line.place)),
                _ => {}
            }
        }
        if let Some(place) = faulty {
            let advice = "write a state, and then its red, green and blue from 0 to 255";
            control.warn(WarningKind::Input, format!("{place}: this colour was skipped; {advice}"));
        }
        true
    }

    /// Says whether it has the section.
    pub(super) fn read_names(&self, legend: &mut Legend) -> bool {
        let Some((_, lines)) = self.section(&["@NAMES"]) else { return false };
        legend.names.extend(lines.iter().filter_map(|line| {
            let (state, name) = span(&line.text, |found| !is_space(found));
            Some((state.parse().ok()?, printable(trim(name)).into_owned()))
        }));
        true
    }
}
