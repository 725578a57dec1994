//! The line that `:` opens. The REPL's editor needs the terminal to itself, so it cannot serve here.

use crossterm::event::{KeyCode, KeyEvent, KeyModifiers};

/// What the line is for.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Question {
    Command,
    PenColour,
    PenState,
    Paste,
    Centre,
    /// The file to save to before leaving.
    File,
    /// The same, once it is known to exist.
    FileToReplace,
}

pub(super) struct Prompt {
    pub(super) question: Question,
    /// The text on either side of the cursor.
    pub(super) before: String,
    pub(super) after: String,
    /// How many lines back in the history the text came from.
    recalled: usize,
}

impl Prompt {
    pub(super) fn new(question: Question) -> Self {
        Self { question, before: String::new(), after: String::new(), recalled: 0 }
    }

    pub(super) fn label(&self) -> &'static str {
        match self.question {
            Question::Command => ":",
            Question::PenColour => "pen colour: ",
            Question::PenState => "pen state, by number or name: ",
            Question::Paste => "paste a name, file or RLE: ",
            Question::Centre => "centre on X Y, or an object: ",
            Question::File => "save as: ",
            Question::FileToReplace => "it exists; Enter replaces it, Esc does not: ",
        }
    }

    pub(super) fn line(&self) -> String {
        format!("{}{}", self.before, self.after)
    }

    pub(super) fn insert(&mut self, text: &str) {
        self.before.extend(text.chars().map(|found| if found.is_control() { ' ' } else { found }));
    }

    pub(super) fn edit(&mut self, key: KeyEvent, history: &[String]) {
        let take_next = |after: &mut String| (!after.is_empty()).then(|| after.remove(0));
        match (key.code, key.modifiers == KeyModifiers::CONTROL) {
            (KeyCode::Char(typed), false) => self.before.push(typed),
            (KeyCode::Backspace, _) | (KeyCode::Char('h'), true) => _ = self.before.pop(),
            (KeyCode::Delete, _) => _ = take_next(&mut self.after),
            (KeyCode::Char('u'), true) => self.before.clear(),
            (KeyCode::Char('k'), true) => self.after.clear(),
            (KeyCode::Char('w'), true) => {
                self.before.truncate(self.before.trim_end().rfind(' ').map_or(0, |space| space + 1))
            }
            (KeyCode::Left, _) => self.after.insert_str(0, &String::from_iter(self.before.pop())),
            (KeyCode::Right, _) => self.before.extend(take_next(&mut self.after)),
            (KeyCode::Home, _) | (KeyCode::Char('a'), true) => {
                (self.before, self.after) = (String::new(), self.line())
            }
            (KeyCode::End, _) | (KeyCode::Char('e'), true) => {
                (self.before, self.after) = (self.line(), String::new())
            }
            (KeyCode::Up, _) => self.recall(history, self.recalled + 1),
            (KeyCode::Down, _) => self.recall(history, self.recalled.saturating_sub(1)),
            _ => {}
        }
    }

    fn recall(&mut self, history: &[String], lines_back: usize) {
        self.recalled = lines_back.min(history.len());
        self.before = history.get(history.len() - self.recalled).cloned().unwrap_or_default();
        self.after.clear();
    }
}
