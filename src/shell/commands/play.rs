//! `play`: an animation in place, which leaves its last frame among the terminal's other output.

use std::ffi::OsString;
use std::io::{self, IsTerminal};
use std::thread;
use std::time::{Duration, Instant};

use crossterm::terminal::{Clear, ClearType, DisableLineWrap, EnableLineWrap};
use crossterm::{cursor, queue};

use crate::error::{Error, Result};
use crate::geometry::{Int, Point, Rect, brief, cell_count};
use crate::operations::{Argument, OptionField, positive, within};
use crate::render::{Camera, Glyphs, Size, subject, text};
use crate::rule::Rule;
use crate::shell::reply::Reply;
use crate::shell::screen::{colour_depth, room};
use crate::shell::session::Shell;
use crate::universe::Pattern;

/// How often a pause between frames looks for Ctrl-C.
const POLL_INTERVAL: Duration = Duration::from_millis(20);

/// Advance the pattern as an animation in the terminal, until Ctrl-C
#[derive(clap::Args)]
pub(super) struct Play {
    /// Load this first. A number here is N
    pattern: Option<OsString>,
    /// Stop after this many generations
    #[arg(value_name = "N", value_parser = generations)]
    generations: Option<Int>,
    /// How long each frame is shown
    #[arg(long, value_name = "SECONDS", default_value = "0.1", value_parser = seconds)]
    delay: Duration,
    /// Generations from one frame to the next
    #[arg(long, value_name = "N", default_value = "1", value_parser = generations)]
    step: Int,
    /// Only this rectangle, such as -50,-50,100,100
    #[arg(long, value_name = "X,Y,W,H")]
    region: Option<Rect>,
}

fn generations(text: &str) -> Result<Int> {
    let count: Int = text.parse()?;
    positive(&count).map(|()| count)
}

fn seconds(text: &str) -> Result<Duration> {
    Duration::read(&Argument::Text(text.to_owned()))
}

impl Play {
    pub(super) fn run(&self, shell: &mut Shell) -> Result<Reply> {
        if shell.is_capturing() {
            let hint = "in the viewer, the space bar runs the pattern; in Lua, use `advance`";
            return Err(Error::invalid("`play` needs the terminal to itself", hint));
        }
        let (source, count) = match (self.pattern.as_deref(), self.generations.clone()) {
            (Some(word), None)
                if let Some(word) = word.to_str()
                    && looks_like_number(word) =>
            {
                (None, Some(generations(word)?))
            }
            given => given,
        };
        if let Some(source) = source {
            shell.load(shell.open(&source.into(), None)?)?;
        }
        let last = count.map(|count| shell.universe().generation() + count);

        #[cfg(unix)]
        let _output = crate::shell::modes::UndisturbedOutput::start(shell.control());
        let mut animation = Playback { region: self.region.clone(), camera: None, lines_shown: 0 };
        for frame in 0u64.. {
            let started = Instant::now();
            animation.show(shell)?;
            let mut universe = shell.universe().clone();
            if last.as_ref() == Some(universe.generation()) {
                break;
            }
            let next = universe.generation() + &self.step;
            shell.console().start_clock();
            universe.goto(last.as_ref().map_or(&next, |last| last.min(&next)))?;
            while let Some(left) = self.delay.checked_sub(started.elapsed()) {
                shell.control().check()?;
                thread::sleep(left.min(POLL_INTERVAL));
            }
            // Only a frame that is shown counts, so Ctrl-C leaves the universe as on the screen.
            shell.control().check()?;
            if frame == 0 { shell.set_universe(universe) } else { shell.amend_universe(universe) }
        }
        Ok(Reply::new())
    }
}

/// RLE text and board codes can start with a digit too, but they hold other letters.
fn looks_like_number(word: &str) -> bool {
    let has_letters = word.contains(|found: char| found.is_alphabetic() && found != 'e');
    word.contains(|found: char| found.is_ascii_digit()) && !has_letters
}

struct Playback {
    region: Option<Rect>,
    camera: Option<Camera>,
    /// How many lines the frame before took.
    lines_shown: usize,
}

impl Playback {
    fn show(&mut self, shell: &Shell) -> Result<()> {
        let lines = self.frame(shell)?;
        let lines_before = std::mem::replace(&mut self.lines_shown, lines.len());
        shell.print(|output| {
            if !io::stdout().is_terminal() {
                return lines.iter().try_for_each(|line| writeln!(output, "{line}"));
            }
            // One write, so that a signal cannot leave half a frame. Without line wrap, a line that
            // is as wide as the screen, or wider after a resize, still counts as one.
            let mut frame = Vec::new();
            queue!(frame, cursor::Hide, DisableLineWrap)?;
            if lines_before > 0 {
                queue!(frame, cursor::MoveUp(lines_before as u16))?;
            }
            for line in &lines {
                queue!(frame, cursor::MoveToColumn(0), Clear(ClearType::UntilNewLine))?;
                frame.extend(line.bytes().chain([b'\n']));
            }
            queue!(frame, Clear(ClearType::FromCursorDown), EnableLineWrap, cursor::Show)?;
            output.write_all(&frame)
        })
    }

    /// The picture and its caption.
    fn frame(&mut self, shell: &Shell) -> Result<Vec<String>> {
        let (universe, room, depth) = (shell.universe(), room(false), colour_depth(false));
        let (pattern, rule) = (within(universe.pattern(), self.region.as_ref())?, universe.rule());
        let camera = self.aim(&pattern, rule, room);
        let frame = text::draw(&pattern, rule, &camera, text::theme_for(&pattern, &camera, depth))?;
        let mut lines: Vec<String> = depth.lines(&frame).collect();
        let mut caption = format!(
            "generation {}, {}",
            brief(universe.generation()),
            cell_count(&pattern.population())
        );
        caption.extend(camera.scale_note().map(|note| format!("; {note}")));
        lines.push(caption);
        self.camera = Some(camera);
        Ok(lines)
    }

    /// A region or a board stays put. Anything else is fitted anew whenever it leaves the picture.
    fn aim(&mut self, pattern: &Pattern, rule: &Rule, room: Size) -> Camera {
        let (region, glyphs) = (self.region.clone(), Glyphs::for_pattern(pattern));
        let subject = region.clone().or_else(|| subject(pattern.bounds(), rule));
        let board = rule.grid().map(|grid| Point::new(grid.width(), grid.height()));
        let is_fixed = |subject: &&Rect| {
            region.is_some() || board == Some(Point::new(&subject.width, &subject.height))
        };
        if let Some(subject) = subject.as_ref().filter(is_fixed) {
            return Camera::squarely_around(rule, subject, room)
                .unwrap_or_else(|| Camera::around(rule, subject, room, glyphs));
        }
        let kept = self.camera.take().filter(|camera| camera.size() == room);
        let is_new = kept.is_none();
        let mut camera = kept.unwrap_or_else(|| Camera::new(room, glyphs));
        if let Some(subject) =
            subject.filter(|subject| is_new || !camera.visible().encloses(subject))
        {
            camera.fit(&subject, Camera::SQUARES);
        }
        camera
    }
}
