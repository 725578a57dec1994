//! The state that commands work on.
//!
//! A command works on a copy of the universe and hands it in when it has succeeded. That is why a
//! failed command changes nothing, and how every change reaches the undo history.

use std::collections::BTreeMap;
use std::io;
use std::mem;
use std::sync::Arc;

use parking_lot::Mutex;

use super::console::Console;
use super::failure::did_you_mean;
use super::grammar::Grammar;
use super::output;
use super::reply::Reply;
use super::signals::Signals;
use super::style::{Style, cell_count};
use super::undo::History;
use crate::catalogue;
use crate::control::{Control, Options};
use crate::error::{Error, Result};
use crate::event::Event;
use crate::formats::{self, Loaded, ReadOptions};
use crate::geometry::Int;
use crate::rule::Rule;
use crate::universe::Context;
use crate::universe::{Pattern, Universe};

/// Everything that `undo` brings back.
#[derive(Clone)]
struct State {
    universe: Universe,
    /// The universe as the latest `load` or `new` left it.
    start: Universe,
    stored: Arc<BTreeMap<String, Universe>>,
}

/// A universe with its history, and the ways to the user.
pub(crate) struct Shell {
    state: State,
    history: Arc<Mutex<History<State>>>,
    context: Context,
    console: Console,
    /// Where replies go instead of standard output, during [`Shell::capture`].
    pub(super) captured: Option<Vec<Reply>>,
    pub(super) signals: Signals,
    pub(super) grammar: Grammar,
    pub(super) json: bool,
    /// Whether someone is typing at the prompt.
    pub(super) interactive: bool,
    /// How many commands are under way, each inside the one before.
    pub(super) depth: usize,
    /// Whether a script's commands are running.
    pub(super) in_script: bool,
    /// Set by `quit`: no further command runs.
    pub(super) quitting: bool,
}

impl Shell {
    pub(super) fn new(mut options: Options, console: Console, signals: Signals) -> Self {
        options.interrupt = signals.interrupt.clone();
        let history = Arc::new(Mutex::new(History::default()));
        // The history holds the context, which holds the observer.
        let (spare, listener) = (Arc::downgrade(&history), console.clone());
        let observer = move |event| match event {
            Event::Progress(progress) => listener.progress(&progress, ""),
            Event::Warning(warning) => listener.warn(super::failure::worded(&warning.message)),
            Event::MemoryPressure => {
                if let Some(history) = spare.upgrade() {
                    history.lock().give_way();
                }
            }
        };
        let context = Context::new(&options).with_observer(observer);
        let universe =
            Universe::new(Pattern::empty(&context), Rule::life()).expect("Life has no limits");
        Self {
            state: State { start: universe.clone(), universe, stored: Arc::default() },
            history,
            context,
            console,
            captured: None,
            signals,
            grammar: Grammar::default(),
            json: false,
            interactive: false,
            depth: 0,
            in_script: false,
            quitting: false,
        }
    }

    pub(crate) fn universe(&self) -> &Universe {
        &self.state.universe
    }

    pub(crate) fn context(&self) -> &Context {
        &self.context
    }

    pub(crate) fn control(&self) -> &Control {
        self.context.control()
    }

    pub(crate) fn console(&self) -> &Console {
        &self.console
    }

    pub(crate) fn warn(&self, message: impl AsRef<str>) {
        self.console.warn(message);
    }

    /// Whether replies go to a caller, such as the viewer or Lua, and not to the terminal.
    pub(crate) fn is_capturing(&self) -> bool {
        self.captured.is_some()
    }

    pub(crate) fn style(&self) -> Style {
        if self.interactive { Style::Friendly } else { Style::Plain }
    }

    fn commit(&mut self, state: State) {
        let replaced = mem::replace(&mut self.state, state);
        self.history.lock().record(replaced);
    }

    /// Replaces the universe, as one step for `undo`.
    pub(crate) fn set_universe(&mut self, universe: Universe) {
        self.commit(State { universe, ..self.state.clone() });
    }

    /// Replaces the universe as part of the latest step for `undo`, as the later cells of a stroke
    /// or the later frames of a run do.
    pub(crate) fn amend_universe(&mut self, universe: Universe) {
        self.state.universe = universe;
    }

    /// Replaces the universe, and makes this what `reset` goes back to.
    pub(crate) fn start_from(&mut self, universe: Universe) {
        self.commit(State { start: universe.clone(), universe, ..self.state.clone() });
    }

    /// Replaces the cells, with a warning if some lie outside a bounded grid.
    pub(crate) fn set_pattern(&mut self, pattern: Pattern) -> Result<()> {
        self.change(|universe| universe.set_pattern(pattern))
    }

    /// Replaces the rule, with a warning if cells lie outside its grid.
    pub(crate) fn set_rule(&mut self, rule: Rule) -> Result<()> {
        self.change(|universe| universe.set_rule(rule))
    }

    fn change(&mut self, change: impl FnOnce(&mut Universe) -> Result<Int>) -> Result<()> {
        let mut universe = self.universe().clone();
        let dropped = change(&mut universe)?;
        self.warn_of_dropped(&dropped);
        self.set_universe(universe);
        Ok(())
    }

    /// Whether there is a change to undo.
    pub(super) fn has_changed(&self) -> bool {
        !self.history.lock().is_empty()
    }

    pub(crate) fn reset(&mut self) {
        self.set_universe(self.state.start.clone());
    }

    pub(crate) fn undo(&mut self) -> Result<()> {
        self.history.lock().undo(&mut self.state)
    }

    pub(crate) fn redo(&mut self) -> Result<()> {
        self.history.lock().redo(&mut self.state)
    }

    /// Remembers the universe as `@name`.
    pub(super) fn remember(&mut self, name: &str) {
        let mut state = self.state.clone();
        Arc::make_mut(&mut state.stored).insert(name.to_owned(), self.universe().clone());
        self.commit(state);
    }

    /// Each name that was given to `store`, with its `@`.
    pub(super) fn stored_names(&self) -> Vec<String> {
        self.state.stored.keys().map(|name| format!("@{name}")).collect()
    }

    /// Runs commands on another universe than the shell's own, and leaves no trace of them.
    pub(super) fn looking_at<T>(&mut self, other: Universe, ask: impl FnOnce(&mut Self) -> T) -> T {
        let visit = State { universe: other, ..self.state.clone() };
        let own = (mem::replace(&mut self.state, visit), mem::take(&mut self.history));
        let answer = ask(self);
        (self.state, self.history) = own;
        answer
    }

    /// Reads any PATTERN, and tells the user of what was odd in it. Typed text that names no
    /// rule gets the current one, but a file gets Life.
    pub(crate) fn open(&self, source: &str) -> Result<Universe> {
        self.open_in(source, None)
    }

    /// As [`Shell::open`], but `rule`, if given, wins over the pattern's own.
    pub(crate) fn open_in(&self, source: &str, rule: Option<&Rule>) -> Result<Universe> {
        if let Some(name) = source.strip_prefix('@')
            && !formats::names_a_file(source)
        {
            return self.in_rule(self.recall(name)?, rule);
        }
        let options = self.read_options(rule);
        let loaded = self.waiting(|| match source {
            "-" => self.read_standard_input(&options),
            _ => catalogue::open(source, &options),
        });
        Ok(self.announce(loaded?))
    }

    /// Runs a read that may block for ever, and so cannot poll for Ctrl-C.
    pub(super) fn waiting<T>(&self, read: impl FnOnce() -> T) -> T {
        // Ending the process would lose a session at the prompt, or leave the viewer's screen up.
        let attended = self.interactive || self.is_capturing();
        if attended { read() } else { self.signals.exiting_on_interrupt(read) }
    }

    /// Reads a pattern that was pasted among the commands.
    pub(super) fn open_pasted(&self, text: &str) -> Result<Universe> {
        Ok(self.announce(formats::read(text.as_bytes(), "pasted text", &self.read_options(None))?))
    }

    fn read_options(&self, rule: Option<&Rule>) -> ReadOptions {
        ReadOptions {
            context: self.context.clone(),
            default_rule: self.universe().rule().clone(),
            rule: rule.cloned(),
            coloured: self.universe().pattern().is_coloured(),
        }
    }

    fn read_standard_input(&self, options: &ReadOptions) -> Result<Loaded> {
        if self.interactive {
            let problem = "`-` is standard input, which the prompt is reading";
            return Err(Error::invalid(problem, "paste the pattern at the prompt to load it"));
        }
        formats::read_stream(io::stdin().lock(), "standard input", options)
    }

    fn announce(&self, loaded: Loaded) -> Universe {
        loaded.notes.iter().for_each(|note| self.console.note(note));
        loaded.universe
    }

    fn recall(&self, name: &str) -> Result<Universe> {
        self.state.stored.get(name).cloned().ok_or_else(|| {
            let typed = format!("@{name}");
            let hint = did_you_mean(&typed, self.stored_names().iter().map(String::as_str));
            let hint = hint.unwrap_or_else(|| format!("`store {name}` remembers the pattern"));
            Error::invalid(format!("nothing is stored as `{typed}`"), hint)
        })
    }

    /// The universe under `rule`, if one is given.
    pub(super) fn in_rule(&self, mut universe: Universe, rule: Option<&Rule>) -> Result<Universe> {
        if let Some(rule) = rule {
            self.warn_of_dropped(&universe.set_rule(rule.clone())?);
        }
        Ok(universe)
    }

    pub(super) fn warn_of_dropped(&self, dropped: &Int) {
        if !dropped.is_zero() {
            self.warn(format!("dropped {} outside the board", cell_count(dropped)));
        }
    }

    /// Hands a reply to the user, or to whoever is capturing. A command's own reply goes this way
    /// when it returns; call this only for results that come before.
    pub(crate) fn emit(&mut self, reply: Reply) -> Result<()> {
        if let Some(captured) = &mut self.captured {
            captured.push(reply);
            return Ok(());
        }
        // A script's changes are silent, even if it was started from the prompt.
        if reply.is_status() && (self.in_script || !self.interactive) {
            return Ok(());
        }
        self.console.clear_progress();
        output::print(self.control(), |output| {
            if self.json && !reply.fields().is_empty() {
                reply.write_json(output)
            } else {
                reply.write_text(output, self.style())
            }
        })
    }
}
