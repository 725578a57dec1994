//! What becomes of a line that is typed at the bottom of the screen.

use crossterm::event::{KeyCode, KeyEvent, KeyModifiers};

use super::clipboard::PieceSource;
use super::jobs::ViewerJob;
use super::prompt::{Prompt, Question};
use super::state::{Message, Parting, Tool, Viewer};
use crate::error::{Error, Result};
use crate::geometry::Point;
use crate::phrase::quoted;
use crate::rule::{Rule, State};
use crate::shell::home::expand_home;

impl Viewer {
    pub(super) fn ask(&mut self, question: Question) {
        self.prompt = Some(Prompt::new(question));
    }

    pub(super) fn type_at(&mut self, mut prompt: Prompt, key: KeyEvent) {
        let line = prompt.line().trim().to_owned();
        match (key.code, key.modifiers == KeyModifiers::CONTROL) {
            (KeyCode::Esc, _) | (KeyCode::Char('c'), true) => return,
            (KeyCode::Enter | KeyCode::Backspace, _) if line.is_empty() => return,
            (KeyCode::Enter, _) | (KeyCode::Char('j'), true) => {
                self.message = Message::default();
                return self.answer(prompt.question, line).unwrap_or_else(|it| self.complain(&it));
            }
            (KeyCode::Tab, _) if prompt.question == Question::Command => {
                prompt.insert(&self.region_flag())
            }
            _ => prompt.edit(key, &self.history),
        }
        self.prompt = Some(prompt);
    }

    fn answer(&mut self, question: Question, line: String) -> Result<()> {
        match question {
            Question::PenColour => self.pen.colour = line.parse()?,
            Question::PenState => match state_named(&line, self.snapshot.universe.rule())? {
                State::DEAD => self.tool = Tool::Erase,
                state => (self.pen.state, self.tool) = (state, Tool::Draw),
            },
            Question::Paste => self.lift(PieceSource::Named(line)),
            Question::Centre => match coordinates(&line) {
                Some(cell) => self.centre_on(&cell),
                None => self.locate(line, 0),
            },
            Question::File if expand_home(&line).exists() => {
                self.prompt.insert(Prompt::new(Question::FileToReplace)).insert(&line);
            }
            Question::File | Question::FileToReplace => {
                self.parting = Some(Parting::Saving);
                self.worker.submit(ViewerJob::Command(shell_words::join(["save", "--", &line])));
            }
            Question::Command if line == "q" => self.leave(),
            Question::Command => {
                self.history.retain(|earlier| *earlier != line);
                self.history.push(line.clone());
                self.worker.submit(ViewerJob::Command(line));
            }
        }
        Ok(())
    }

    fn locate(&mut self, name: String, number: usize) {
        // A key that is typed ahead must not act on the old selection.
        (self.selection, self.anchor) = (None, None);
        self.stop_and_submit(ViewerJob::Locate(name.clone(), number));
        self.sought = Some((name, number));
    }

    pub(super) fn next_copy(&mut self) {
        match self.sought.take() {
            Some((name, number)) => self.locate(name, number + 1),
            None => self.say("/ centres on an object, and then tab on its next copy"),
        }
    }
}

/// `3 -4`, or `(3, -4)` as the viewer shows it.
fn coordinates(line: &str) -> Option<Point> {
    let inner = line.strip_prefix('(').and_then(|rest| rest.strip_suffix(')')).unwrap_or(line);
    // Between spaces, a comma may group digits.
    let (x, y) = inner.split_once(' ').or_else(|| inner.split_once(','))?;
    Some(Point { x: x.trim_end_matches(',').parse().ok()?, y: y.trim().parse().ok()? })
}

fn state_named(text: &str, rule: &Rule) -> Result<State> {
    let is_named = |state: &State| {
        text.parse() == Ok(state.number())
            || rule.state_name(*state).is_some_and(|name| name.eq_ignore_ascii_case(text))
    };
    (0..=u8::MAX).take(rule.states()).map(State::new).find(is_named).ok_or_else(|| {
        let hint = format!("type a number from 0 to {}", rule.states() - 1);
        Error::invalid(format!("{} is not a state of {rule}", quoted(text)), hint)
    })
}
