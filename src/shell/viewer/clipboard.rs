//! What was copied and what floats, on the worker's side.
//!
//! The thread that reads keys only says how the piece is to lie. So keys that are typed ahead of a
//! slow copy or turn still mean what they would have.

use std::sync::Arc;

use crate::analysis::{Course, Traffic};
use crate::error::{Error, Result};
use crate::event::WarningKind;
use crate::formats::{self, Format, ReadOptions};
use crate::geometry::{Int, Point, Rect, Symmetry};
use crate::operations::{Source, announce, read_options, with_pattern};
use crate::shell::session::Shell;
use crate::universe::{PasteMode, Pattern, Universe};

/// Terminals drop a longer text for the clipboard, or choke on it.
const MAX_RLE_BYTES: usize = 1 << 19;

/// How a floating piece lies: advanced by `phase`, and then turned.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Pose {
    pub(super) transform: Symmetry,
    pub(super) phase: i64,
}

/// Where a piece comes from.
pub(super) enum PieceSource {
    Clipboard,
    /// Any PATTERN.
    Named(String),
    /// What the terminal pasted.
    Text(String),
}

/// A piece in a pose, held by the cell (0, 0).
pub(super) struct Preview {
    pub(super) pose: Pose,
    pub(super) cells: Pattern,
    pub(super) bounds: Option<Rect>,
    pub(super) traffic: Traffic,
    /// The courses of the spaceships that go into the universe and come out of it.
    pub(super) lanes: Arc<[Course]>,
}

#[derive(Default)]
pub(super) struct Clipboard {
    copied: Option<Universe>,
    floating: Option<Universe>,
    lanes: Arc<[Course]>,
}

/// The cell that a rectangle is held by.
pub(super) fn middle(Rect { x, y, width, height }: &Rect) -> Point {
    Point::new(x + (width >> 1), y + (height >> 1))
}

impl Clipboard {
    /// Gives the number of cells, and their RLE unless that is too long.
    pub(super) fn copy(
        &mut self,
        from: &Universe,
        region: &Rect,
    ) -> Result<(Int, Option<Vec<u8>>)> {
        let cells = from.pattern().crop(region)?;
        let Some(bounds) = cells.bounds() else {
            return Err(Error::invalid("the selection is empty", "select some cells"));
        };
        let held_by =
            |Point { x, y }| Universe::new(cells.shift(-x, -y), from.rule().with_grid(None));
        let mut room = std::io::Cursor::new(vec![0; MAX_RLE_BYTES].into_boxed_slice());
        let written = formats::write(&held_by(bounds.corner())?, Format::Rle, &mut room);
        from.pattern().control().check()?;
        self.copied = Some(held_by(middle(region))?.with_generation(from.generation()));
        let rle = written.is_ok().then(|| room.get_ref()[..room.position() as usize].to_vec());
        Ok((cells.population(), rle))
    }

    /// Makes a piece float. One from elsewhere then also takes the place of what was copied.
    pub(super) fn lift(&mut self, source: &PieceSource, shell: &Shell) -> Result<()> {
        self.floating = None;
        let keeps_marks = shell.universe().rule().without_marks().is_some();
        let opened = match source {
            PieceSource::Clipboard => None,
            PieceSource::Named(name) => {
                Some(shell.open_keeping(&name.as_str().into(), None, keeps_marks)?)
            }
            PieceSource::Text(text) => {
                let options = ReadOptions { keeps_marks, ..read_options(shell.universe(), None) };
                Some(announce(formats::read(text.as_bytes(), "pasted text", &options)?))
            }
        };
        if let Some(piece) = opened {
            let bounds = piece.pattern().bounds();
            let bounds =
                bounds.ok_or_else(|| Error::invalid("that has no cells", "paste another"))?;
            let Point { x, y } = middle(&bounds);
            let held = Universe::new(piece.pattern().shift(-x, -y), piece.rule().with_grid(None))?;
            self.copied = Some(held.with_generation(piece.generation()));
        }
        let piece = self.copied.clone().ok_or_else(|| {
            Error::invalid(
                "nothing has been copied",
                "`y` copies the selection; `V` pastes by name",
            )
        })?;
        let universe = shell.universe();
        let rule = universe.rule().with_grid(None);
        let is_foreign = *piece.rule() != rule.without_marks().unwrap_or_else(|| rule.clone());
        if is_foreign && *piece.rule() != rule && !universe.pattern().is_empty() {
            let message =
                format!("that pattern is for {}, but the rule stays {rule}", piece.rule());
            universe.pattern().control().warn(WarningKind::Input, message);
        }
        let Traffic { present, later } = universe.traffic().unwrap_or_default();
        let ships = present.iter().chain(&later);
        self.lanes = ships.filter_map(|ship| ship.course(&Point::default(), &Int::ZERO)).collect();
        self.floating = Some(match is_foreign && universe.pattern().is_empty() {
            true => piece,
            false => Source::from(piece).open(universe, Some(&rule))?,
        });
        Ok(())
    }

    /// Before phase 0, a piece is rewound.
    fn posed(&self, Pose { transform, phase }: Pose) -> Result<Option<Universe>> {
        let Some(piece) = &self.floating else { return Ok(None) };
        let cells = match phase {
            0.. => piece.advanced(phase)?.pattern().clone(),
            _ => piece.rewound(&-Int::from(phase))?,
        };
        with_pattern(piece, cells.transform(transform)?).map(Some)
    }

    pub(super) fn preview(&self, pose: Pose, onto: &Universe) -> Result<Option<Preview>> {
        let Some(piece) = self.posed(pose)? else { return Ok(None) };
        // The courses are an aid, and a piece floats without them.
        let (traffic, lanes) = (piece.traffic().unwrap_or_default(), self.lanes.clone());
        let cells = piece.pattern().with_colour(onto.pattern().is_coloured());
        Ok(Some(Preview { pose, bounds: cells.bounds(), cells, traffic, lanes }))
    }

    /// The universe with the floating piece put down. An empty one takes the piece's rule.
    pub(super) fn place(
        &self,
        onto: &Universe,
        pose: Pose,
        at: &Point,
        mode: PasteMode,
    ) -> Result<Option<Universe>> {
        let Some(piece) = self.posed(pose)? else { return Ok(None) };
        let mut universe = onto.clone();
        if universe.pattern().is_empty() {
            universe.set_rule(piece.rule().with_grid(onto.rule().grid().cloned()))?;
        }
        let cells = piece.pattern().shift(&at.x, &at.y).with_colour(onto.pattern().is_coloured());
        with_pattern(&universe, universe.pattern().paste(&cells, mode)?).map(Some)
    }
}
