//! `play`: an animation in place, which leaves its last frame among the terminal's other output.

use std::io::{self, IsTerminal};
use std::thread;
use std::time::{Duration, Instant};

use ratatui::crossterm::{cursor, queue, terminal};

use super::show::{scale_note, theme_for};
use super::{colour_depth, room};
use crate::error::{Error, Result};
use crate::geometry::{Int, Rect};
use crate::render::{Camera, Glyphs, subject, text};
use crate::shell::commands::pictures::{positive, seconds};
use crate::shell::commands::{Region, files};
use crate::shell::failure::shortened;
use crate::shell::style::{brief, cell_count};
use crate::shell::{Reply, Shell, output};

/// How often a pause between frames looks for Ctrl-C.
const NAP: Duration = Duration::from_millis(20);

#[derive(clap::Args)]
pub(crate) struct Play {
    /// Stop after this many generations. Anything but a number is a PATTERN to load first
    #[arg(value_name = "N", num_args = 0..=2)]
    words: Vec<String>,
    /// How long each frame is shown
    #[arg(long, value_name = "SECONDS", default_value = "0.1", value_parser = seconds)]
    delay: Duration,
    /// Generations from one frame to the next
    #[arg(long, value_name = "N", default_value = "1", value_parser = positive)]
    step: Int,
    #[command(flatten)]
    region: Region,
}

impl Play {
    pub(super) fn run(self, shell: &mut Shell) -> Result<Reply> {
        if shell.is_capturing() {
            let hint = "in the viewer, the space bar runs the pattern; in Lua, use `advance`";
            return Err(Error::invalid("`play` needs the terminal to itself", hint));
        }
        let (source, generations) = match &self.words[..] {
            [source, generations] => (Some(source), Some(generations)),
            // RLE text and board codes can start with a digit too, but hold other letters.
            [word] if !word.contains(|found: char| found.is_alphabetic() && found != 'e') => {
                (None, Some(word))
            }
            words => (words.first(), None),
        };
        let generations = generations.map(|text| positive(text)).transpose()?;
        if let Some(source) = source {
            files::load(shell, shell.open(source)?)?;
        }
        let last = generations.map(|generations| shell.universe().generation() + generations);

        let mut stage = Stage { region: self.region.region, camera: None, lines_shown: 0 };
        for frame in 0u64.. {
            let started = Instant::now();
            stage.show(shell)?;
            let mut universe = shell.universe().clone();
            if last.as_ref() == Some(universe.generation()) {
                break;
            }
            let next = universe.generation() + &self.step;
            shell.console().start_clock();
            universe.goto(last.as_ref().map_or(&next, |last| last.min(&next)))?;
            while let Some(left) = self.delay.checked_sub(started.elapsed()) {
                shell.control().check()?;
                thread::sleep(left.min(NAP));
            }
            // Only a frame that is shown counts, so Ctrl-C leaves the universe as on the screen.
            shell.control().check()?;
            if frame == 0 { shell.set_universe(universe) } else { shell.amend_universe(universe) }
        }
        Ok(Reply::new())
    }
}

struct Stage {
    region: Option<Rect>,
    camera: Option<Camera>,
    /// How many lines the frame before took.
    lines_shown: usize,
}

impl Stage {
    fn show(&mut self, shell: &Shell) -> Result<()> {
        let lines = self.frame(shell)?;
        let lines_before = std::mem::replace(&mut self.lines_shown, lines.len());
        shell.console().clear_progress();
        output::print(shell.control(), |output| {
            if !io::stdout().is_terminal() {
                return lines.iter().try_for_each(|line| writeln!(output, "{line}"));
            }
            // One write, so that Ctrl-C cannot leave half a frame. Without line wrap, a line that is
            // as wide as the screen, or wider after a resize, still counts as one.
            let mut frame = Vec::new();
            queue!(frame, cursor::Hide, terminal::DisableLineWrap)?;
            if lines_before > 0 {
                queue!(frame, cursor::MoveUp(lines_before as u16))?;
            }
            for line in &lines {
                queue!(
                    frame,
                    cursor::MoveToColumn(0),
                    terminal::Clear(terminal::ClearType::UntilNewLine)
                )?;
                frame.extend(line.bytes().chain([b'\n']));
            }
            queue!(
                frame,
                terminal::Clear(terminal::ClearType::FromCursorDown),
                terminal::EnableLineWrap,
                cursor::Show
            )?;
            output.write_all(&frame)
        })
    }

    /// The picture and its caption. A board or a region stays put; anything else is followed.
    fn frame(&mut self, shell: &Shell) -> Result<Vec<String>> {
        let universe = shell.universe();
        let pattern = Region { region: self.region.clone() }.of(universe.pattern())?;
        let (rule, room, depth) = (universe.rule(), room(shell), colour_depth(shell));
        let glyphs = Glyphs::for_pattern(&pattern);
        let subject = self.region.clone().or_else(|| subject(pattern.bounds(), rule));
        let is_whole_board = |subject: &Rect| {
            rule.grid().is_some_and(|grid| {
                subject.width == Int::from(grid.width())
                    && subject.height == Int::from(grid.height())
            })
        };
        let camera = match (subject, self.camera.take().filter(|camera| camera.size() == room)) {
            (Some(subject), _) if self.region.is_some() || is_whole_board(&subject) => {
                Camera::around(&pattern, rule, &subject, room, glyphs)
            }
            (subject, camera) => {
                let mut camera = camera.unwrap_or_else(|| Camera::new(room, glyphs));
                subject.inspect(|subject| camera.follow(subject, 0));
                camera
            }
        };
        let mut lines =
            depth.lines(text::draw(&pattern, rule, &camera, theme_for(&pattern, &camera, depth))?);
        let count = format!(
            "generation {}, {}",
            brief(universe.generation()),
            cell_count(&pattern.population())
        );
        let caption =
            [Some(count), scale_note(&camera)].into_iter().flatten().collect::<Vec<_>>().join("; ");
        lines.push(shortened(&caption, room.width.into()));
        self.camera = Some(camera);
        Ok(lines)
    }
}
