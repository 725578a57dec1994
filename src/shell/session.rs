//! The state that commands work on.
//!
//! An operation gives a changed copy of the universe, which a command hands in only once it has
//! succeeded. That is why a failed command changes nothing, and how every change reaches the undo
//! history.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::io;
use std::mem;
use std::path::PathBuf;
use std::sync::Arc;

use clap::ArgMatches;
use parking_lot::Mutex;

use super::capture::{Capture, Keep};
use super::console::Console;
use super::grammar::Grammar;
use super::home::expand_home;
use super::output;
use super::reply::Reply;
use super::signals::Signals;
use super::status;
use super::style::Style;
use super::undo::History;
use crate::control::{Control, Options, Reservation};
use crate::error::{Error, Result};
use crate::event::Event;
use crate::formats;
use crate::operations::{
    Argument, Call, OptionField, ParameterKind, Role, Source, announce, read_options,
};
use crate::phrase::{did_you_mean, quoted};
use crate::rule::Rule;
use crate::universe::{Context, Edition, Pattern, Universe};

/// What a stored universe takes besides its name and its cells, with its share of the map.
const BYTES_PER_NAME: u64 = 1024;

/// Runs a command whose arguments have been parsed, and emits its replies.
pub(super) type Handler = Arc<dyn Fn(&mut Shell, &ArgMatches) -> Result<()> + Send + Sync>;

/// A universe that `store` has named.
struct Stored {
    universe: Universe,
    _memory: Reservation,
}

/// What a change replaced. Swapping it with the shell's state undoes the change, or redoes it.
enum UndoStep {
    Universe {
        universe: Box<Universe>,
        start: Box<Universe>,
    },
    /// A name, and what it stood for.
    Name(String, Option<Box<Stored>>),
}

/// A universe with its history, and the ways to the user.
pub(super) struct Shell {
    universe: Universe,
    /// The universe as the latest `load` or `new` left it.
    start: Universe,
    stored: BTreeMap<String, Stored>,
    history: Arc<Mutex<History<UndoStep>>>,
    context: Context,
    console: Console,
    /// Where replies go instead of standard output, during [`Shell::capturing`].
    capture: Option<Capture>,
    pub(super) signals: Signals,
    pub(super) grammar: Grammar,
    /// By the command's name.
    pub(super) handlers: BTreeMap<String, Handler>,
    pub(super) json: bool,
    /// Whether someone is typing at the prompt.
    pub(super) interactive: bool,
    /// Whether the program was started as `lifeleap serve`.
    pub(super) is_serving: bool,
    /// Whether commands of `-c` come after a viewer, and may save what it leaves.
    pub(super) outlives_viewer: bool,
    /// What `save` wrote last, if that was all of the universe.
    pub(super) saved: Option<Edition>,
    /// How many commands are under way, each inside the one before.
    pub(super) depth: usize,
    /// Whether a script's commands are running.
    pub(super) in_script: bool,
    /// Whether the latest command was interrupted at another generation than it started from.
    pub(super) stopped_on_the_way: bool,
    /// Set by `quit`: no further command runs.
    pub(super) quitting: bool,
}

impl Shell {
    pub(super) fn new(
        mut options: Options,
        rule_folders: Vec<PathBuf>,
        console: Console,
        signals: Signals,
        grammar: Grammar,
        handlers: BTreeMap<String, Handler>,
    ) -> Self {
        options.interrupt = signals.interrupt.clone();
        let history = Arc::new(Mutex::new(History::default()));
        // The history holds the context, which holds the observer, so this must not hold the history.
        let (weak_history, listener) = (Arc::downgrade(&history), console.clone());
        let context = Context::new(&options).with_rule_folders(rule_folders);
        let context = context.with_observer(move |event| match event {
            Event::Progress(progress) => listener.progress(&progress),
            Event::SoupsRun(count) => listener.count_soups(count),
            Event::Warning(warning) => listener.relay(&warning),
            Event::MemoryPressure => {
                if let Some(history) = weak_history.upgrade() {
                    history.lock().clear();
                }
            }
        });
        let universe =
            Universe::new(Pattern::empty(&context), Rule::life()).expect("Life has no limits");
        Self {
            start: universe.clone(),
            universe,
            stored: BTreeMap::new(),
            history,
            context,
            console,
            capture: None,
            signals,
            grammar,
            handlers,
            json: false,
            interactive: false,
            is_serving: false,
            outlives_viewer: false,
            saved: None,
            depth: 0,
            in_script: false,
            stopped_on_the_way: false,
            quitting: false,
        }
    }

    pub(super) fn universe(&self) -> &Universe {
        &self.universe
    }

    pub(super) fn context(&self) -> &Context {
        &self.context
    }

    pub(super) fn control(&self) -> &Control {
        self.context.control()
    }

    pub(super) fn console(&self) -> &Console {
        &self.console
    }

    fn commit(&mut self, mut step: UndoStep) {
        self.swap(&mut step);
        self.history.lock().record(step);
    }

    fn swap(&mut self, step: &mut UndoStep) {
        match step {
            UndoStep::Universe { universe, start } => {
                mem::swap(&mut self.universe, universe);
                mem::swap(&mut self.start, start);
            }
            UndoStep::Name(name, stored) => {
                let replaced = match stored.take() {
                    Some(stored) => self.stored.insert(name.clone(), *stored),
                    None => self.stored.remove(name),
                };
                *stored = replaced.map(Box::new);
            }
        }
    }

    /// Replaces the universe, as one step for `undo`.
    pub(super) fn set_universe(&mut self, universe: Universe) {
        self.commit(UndoStep::Universe {
            universe: universe.with_past_of(&self.universe).into(),
            start: self.start.clone().into(),
        });
    }

    /// Replaces the universe as part of the latest step for `undo`, as the later cells of a stroke
    /// or the later frames of a run do.
    pub(super) fn amend_universe(&mut self, universe: Universe) {
        self.universe = universe;
    }

    /// Replaces the universe with one that has been read, which is then what `reset` goes back to.
    /// Colour mode stays on if it is, unless the rule is not a basic one.
    pub(super) fn load(&mut self, mut universe: Universe) -> Result<Reply> {
        let can_have_colour = universe.rule().is_basic();
        if self.universe.pattern().is_coloured()
            && !universe.pattern().is_coloured()
            && can_have_colour
        {
            universe.set_pattern(universe.pattern().with_colour(true))?;
        }
        let reply = status::loaded(&self.universe, &universe);
        self.commit(UndoStep::Universe {
            start: universe.clone().into(),
            universe: universe.into(),
        });
        Ok(reply)
    }

    /// Loads a pattern that was pasted among the commands.
    pub(super) fn load_pasted(&mut self, text: &str) -> Result<()> {
        let options = read_options(&self.universe, None);
        let reply =
            self.load(announce(formats::read(text.as_bytes(), "pasted text", &options)?))?;
        self.emit(reply)
    }

    /// Whether there is a change to undo.
    pub(super) fn has_changed(&self) -> bool {
        !self.history.lock().is_empty()
    }

    /// Whether leaving a viewer would lose changes that no file has.
    pub(super) fn would_lose_edits(&self) -> bool {
        let mut kept = self.saved.iter();
        let is_kept = Edition::of(&self.start).is_of(&self.universe)
            || kept.any(|it| it.is_of(&self.universe));
        !is_kept && !self.interactive && !self.outlives_viewer
    }

    pub(super) fn reset(&mut self) {
        self.set_universe(self.start.clone());
    }

    pub(super) fn undo(&mut self) -> Result<()> {
        self.history.clone().lock().undo(|step| self.swap(step))
    }

    pub(super) fn redo(&mut self) -> Result<()> {
        self.history.clone().lock().redo(|step| self.swap(step))
    }

    /// Remembers a universe under a name, which it gives with its `@`.
    pub(super) fn remember(&mut self, name: &str, universe: Universe) -> Result<String> {
        let name = name.strip_prefix('@').unwrap_or(name);
        if name.is_empty() || !name.chars().all(|c| c.is_alphanumeric() || c == '-' || c == '_') {
            let problem = format!("{} cannot be a name", quoted(name));
            return Err(Error::invalid(problem, "use letters, digits, `-` and `_`"));
        }
        let _memory = self.control().reserve(BYTES_PER_NAME + 2 * name.len() as u64)?;
        self.commit(UndoStep::Name(name.to_owned(), Some(Box::new(Stored { universe, _memory }))));
        Ok(format!("@{name}"))
    }

    /// Each name that was given to `store`, with its `@`.
    pub(super) fn stored_names(&self) -> Vec<String> {
        self.stored.keys().map(|name| format!("@{name}")).collect()
    }

    /// Asks a query about another universe than the shell's own.
    pub(super) fn with_universe<T>(
        &mut self,
        other: Universe,
        ask: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let own = mem::replace(&mut self.universe, other);
        let answer = ask(self);
        self.universe = own;
        answer
    }

    /// Reads any PATTERN. To those that operations know, the shell adds `@NAME`, `-` and `~/`.
    /// `rule`, if given, wins over the pattern's own.
    pub(super) fn open(&self, source: &Source, rule: Option<&Rule>) -> Result<Universe> {
        self.open_keeping(source, rule, false)
    }

    /// As [`open`](Self::open), and History and Super keep their marks if asked.
    pub(super) fn open_keeping(
        &self,
        source: &Source,
        rule: Option<&Rule>,
        keeps_marks: bool,
    ) -> Result<Universe> {
        self.open_beside(&self.universe, source, rule, keeps_marks)
    }

    /// `current` gives the defaults for what the pattern does not say.
    fn open_beside(
        &self,
        current: &Universe,
        source: &Source,
        rule: Option<&Rule>,
        keeps_marks: bool,
    ) -> Result<Universe> {
        let open = |source: &Source| source.open_keeping(current, rule, keeps_marks);
        match source {
            Source::Text(text) if text == "-" => {
                self.standard_input("paste the pattern at the prompt to load it")?;
                self.waiting(|| open(&Source::StandardInput))
            }
            Source::Text(text) if text.starts_with('@') && !formats::names_a_file(text) => {
                open(&self.recall(text)?.into())
            }
            Source::Text(text) if text.starts_with('~') => {
                self.waiting(|| open(&expand_home(text).as_os_str().into()))
            }
            Source::File(path) => self.waiting(|| open(&Source::File(expand_home(path)))),
            _ => self.waiting(|| open(source)),
        }
    }

    /// The call with each of its patterns [opened](Self::open), ready to be run on `subject`.
    pub(super) fn open_patterns<'a>(
        &self,
        call: &'a Call,
        subject: &Universe,
    ) -> Result<Cow<'a, Call>> {
        let mut opened = Cow::Borrowed(call);
        for parameter in
            call.parameters().filter(|parameter| parameter.kind == ParameterKind::Pattern)
        {
            let Some(argument) = call.get(parameter.name) else { continue };
            // A pattern that is added to the subject, or sought in it, runs in the subject's rule.
            let rule = match call.declaration().role {
                Role::Standalone => call.get("rule").map(Rule::read).transpose()?,
                _ => Some(subject.rule().with_grid(None)),
            };
            let keeps_marks = call.get("states").map(bool::read).transpose()? == Some(true);
            let universe =
                self.open_beside(subject, &Source::read(argument)?, rule.as_ref(), keeps_marks)?;
            opened.to_mut().set(parameter.name, Argument::Pattern(universe.into()))?;
        }
        Ok(opened)
    }

    /// Standard input, unless commands come from it.
    pub(super) fn standard_input(&self, hint: &str) -> Result<io::Stdin> {
        if self.is_serving {
            let problem = "`-` is standard input, which `serve` is reading";
            return Err(Error::invalid(problem, "name a file, or give the RLE on the same line"));
        }
        if crossterm::terminal::is_raw_mode_enabled().unwrap_or(false) {
            let problem = "`-` is standard input, which the viewer is reading";
            return Err(Error::invalid(problem, "paste the pattern into the terminal"));
        }
        match self.interactive {
            true => Err(Error::invalid("`-` is standard input, which the prompt is reading", hint)),
            false => Ok(io::stdin()),
        }
    }

    /// Runs a read that may block for ever, and so cannot poll for Ctrl-C.
    pub(super) fn waiting<T>(&self, read: impl FnOnce() -> T) -> T {
        // Ending the process would lose a session at the prompt, or leave the viewer's screen up.
        let attended = self.interactive || self.is_capturing();
        if attended { read() } else { self.signals.exiting_on_interrupt(read) }
    }

    /// `typed` starts with `@`.
    fn recall(&self, typed: &str) -> Result<&Universe> {
        let name = &typed[1..];
        self.stored.get(name).map(|stored| &stored.universe).ok_or_else(|| {
            let hint = did_you_mean(typed, self.stored_names().iter().map(String::as_str));
            let remedy = || format!("{} remembers the pattern", quoted(&format!("store {name}")));
            Error::invalid(
                format!("nothing is stored as {}", quoted(typed)),
                hint.unwrap_or_else(remedy),
            )
        })
    }

    /// Whether replies go to a caller, such as the viewer or Lua, and not to the terminal.
    pub(super) fn is_capturing(&self) -> bool {
        self.capture.is_some()
    }

    /// Gives the replies that `run` emits, instead of printing them.
    pub(super) fn capturing(
        &mut self,
        keep: Keep,
        run: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<Capture> {
        let outer = self.capture.replace(Capture::new(keep));
        let outcome = run(self);
        let capture = mem::replace(&mut self.capture, outer).expect("it was set above");
        outcome.map(|()| capture)
    }

    /// Hands a reply to the user, or to whoever is capturing. A command's own reply goes this way
    /// when it returns; call this only for results that come before.
    pub(super) fn emit(&mut self, reply: Reply) -> Result<()> {
        if let Some(capture) = &mut self.capture {
            capture.add(reply);
            return Ok(());
        }
        // A script's changes are silent, even if it was started from the prompt.
        if reply.is_status() && (self.in_script || !self.interactive) {
            return Ok(());
        }
        let style = if self.interactive { Style::Friendly } else { Style::Plain };
        self.print(|output| match self.json {
            true => reply.write_json(output, style),
            false => reply.write_text(output, style),
        })
    }

    /// Writes to standard output, even if replies are being captured.
    pub(super) fn print(
        &self,
        write: impl FnOnce(&mut dyn io::Write) -> io::Result<()>,
    ) -> Result<()> {
        self.console.clear_progress();
        output::print(self.control(), write)
    }
}
