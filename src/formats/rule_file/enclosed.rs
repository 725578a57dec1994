//! The rule files that a pattern's own text encloses, as a forum post does.

use super::search::file_stem;
use super::sections::{Text, declared_name};
use crate::control::Control;
use crate::error::Result;
use crate::formats::text::Line;

#[derive(Default)]
pub(in crate::formats) struct EnclosedRules {
    /// The name of a file that is seen to follow the cells, and its text once that is read.
    pub(in crate::formats) coming_name: Option<String>,
    pub(in crate::formats) after_cells: Option<Text>,
    /// Those before the pattern or in other code blocks, which need not be its own.
    pub(in crate::formats) elsewhere: Vec<Text>,
}

impl EnclosedRules {
    /// Keeps the files among these lines. Each runs from its `@RULE` to the next, or to the end.
    pub(in crate::formats) fn keep(&mut self, lines: &[Line], control: &Control) -> Result<()> {
        let files = lines.chunk_by(|_, next| declared_name(next).is_none());
        for file in files.filter(|file| declared_name(&file[0]).is_some()) {
            self.elsewhere.push(Text::of(file.iter().cloned().map(Ok), control)?);
        }
        Ok(())
    }

    /// Whether a file of this name has been read, or is seen to come.
    pub(in crate::formats) fn has(&self, name: &str) -> bool {
        self.coming_name.as_deref() == Some(name) || self.all_named(name).next().is_some()
    }

    /// The file of this name, of those that have been read. Two that differ are an error.
    pub(in crate::formats) fn named(&self, name: &str) -> Result<Option<&Text>> {
        let mut texts = self.all_named(name);
        let Some(first) = texts.next() else { return Ok(None) };
        let Some(other) = texts.find(|other| !other.is_like(first)) else { return Ok(Some(first)) };
        let line = first.lines[0].number();
        let problem = format!("this rule differs from the one of the same name at line {line}");
        Err(other.lines[0].place.error(problem, "remove the one that is not meant"))
    }

    fn all_named(&self, name: &str) -> impl Iterator<Item = &Text> {
        let texts = self.elsewhere.iter().chain(&self.after_cells);
        texts.filter(move |text| declares(&text.lines[0], name))
    }
}

/// Whether the line starts the file of this rule.
pub(in crate::formats) fn declares(line: &Line, rule_name: &str) -> bool {
    declared_name(line).is_some_and(|name| file_stem(name) == file_stem(rule_name))
}
