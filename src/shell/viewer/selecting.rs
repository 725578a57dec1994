//! The selection, the piece that floats until it is placed, and the keys for both.

use std::sync::Arc;

use crossterm::event::KeyCode;

use super::clipboard::{PieceSource, Pose, Preview, middle};
use super::jobs::ViewerJob;
use super::state::Viewer;
use crate::analysis::Course;
use crate::geometry::{Int, Point, Rect, Symmetry, brief};
use crate::universe::PasteMode;

/// With Shift, an arrow moves a floating piece by so many cells, or characters if those are larger.
const LONG_MOVE: i64 = 8;

/// The status line has room for no more.
const MOST_OUTPUTS: usize = 3;

pub(super) struct Floating {
    pub(super) pose: Pose,
    /// The cell that it is held by.
    pub(super) at: Point,
    pub(super) mode: PasteMode,
    /// The latest that the worker has made, which may be a pose behind.
    pub(super) preview: Option<Arc<Preview>>,
}

impl Floating {
    pub(super) fn bounds(&self) -> Option<Rect> {
        let Rect { x, y, width, height } = self.preview.as_ref()?.bounds.as_ref()?;
        Some(Rect::new(x + &self.at.x, y + &self.at.y, width, height))
    }

    /// `SE lane 6 (not 4) timing -103 → SW lane 64`, if it has just one spaceship: that ship's course,
    /// and those of the ships that it becomes. Each lane is compared with the nearest in the universe.
    pub(super) fn courses(&self, generation: &Int) -> Option<String> {
        let Preview { traffic, lanes, .. } = &**self.preview.as_ref()?;
        let [input] = &traffic.present[..] else { return None };
        let describe = |Course { heading, lane, .. }: &Course| {
            let alike = lanes.iter().filter(|other| other.heading == *heading);
            let verdict = match alike.min_by_key(|other| (&other.lane - lane).abs()) {
                Some(other) if other.lane == *lane => " ✓".to_owned(),
                Some(other) => format!(" (not {})", brief(&other.lane)),
                None => String::new(),
            };
            format!("{heading} lane {}{verdict}", brief(lane))
        };
        let input = input.course(&self.at, generation)?;
        let outputs = traffic.later.iter().filter_map(|ship| ship.course(&self.at, generation));
        let outputs: Vec<String> = outputs.take(MOST_OUTPUTS).map(|it| describe(&it)).collect();
        let arrow = if outputs.is_empty() { "" } else { " → " };
        Some(format!(
            "{} timing {}{arrow}{}",
            describe(&input),
            brief(&input.timing),
            outputs.join(", ")
        ))
    }
}

/// The symmetry that does `first` and then `second`.
fn composed(first: Symmetry, second: Symmetry) -> Symmetry {
    let probe = Point::new(1, 2);
    let image = second.apply(&first.apply(&probe));
    Symmetry::ALL.into_iter().find(|it| it.apply(&probe) == image).unwrap_or_default()
}

impl Viewer {
    /// The selection as a command takes it, after a space.
    pub(super) fn region_flag(&self) -> String {
        let flag =
            |Rect { x, y, width, height }: &Rect| format!(" --region {x},{y},{width},{height}");
        self.selection.as_ref().map(flag).unwrap_or_default()
    }

    pub(super) fn select_all(&mut self) {
        (self.selection, self.anchor) = (self.snapshot.bounds.clone(), None);
    }

    pub(super) fn act_on_selection(&mut self, job: fn(Rect) -> ViewerJob) {
        let Some(region) = self.selection.clone() else {
            return self.say("nothing is selected: s and a drag selects, a selects all");
        };
        let job = job(region.clone());
        if matches!(job, ViewerJob::Copy(_) | ViewerJob::Cut(_)) {
            self.copied_from = Some(middle(&region));
        }
        self.anchor = None;
        self.stop_and_submit(job);
    }

    /// A copy starts where it came from, if that is in sight, so that it can be moved a little.
    pub(super) fn lift(&mut self, source: PieceSource) {
        if !matches!(source, PieceSource::Clipboard) {
            self.copied_from = None;
        }
        let home = self.copied_from.clone().filter(|cell| self.camera.visible().contains(cell));
        let pointed = self.camera.cell_at(self.pointer.unwrap_or(self.camera.middle()));
        let at = home.or(self.cursor.clone()).unwrap_or(pointed);
        self.floating =
            Some(Floating { pose: Pose::default(), at, mode: PasteMode::Or, preview: None });
        (self.selection, self.anchor, self.drag) = (None, None, None);
        self.worker.submit(ViewerJob::Lift(source));
    }

    pub(super) fn place(&mut self) {
        if let Some(Floating { pose, at, mode, .. }) = self.floating.take() {
            self.worker.submit(ViewerJob::Place(pose, at, mode));
        }
    }

    /// Whether a piece floats, and the key is one for that.
    pub(super) fn floating_key(&mut self, key: KeyCode) -> bool {
        let Some(Floating { pose, mode, .. }) = &mut self.floating else { return false };
        let before = *pose;
        let mut turn = |turn| pose.transform = composed(before.transform, turn);
        match key {
            KeyCode::Char('>') => turn(Symmetry::Rot90),
            KeyCode::Char('<') => turn(Symmetry::Rot270),
            KeyCode::Char('x') => turn(Symmetry::FlipX),
            KeyCode::Char('y') => turn(Symmetry::FlipY),
            KeyCode::Char('n' | '.') => pose.phase += 1,
            KeyCode::Char('b' | ',') => pose.phase -= 1,
            KeyCode::Char('m') => {
                *mode = match mode {
                    PasteMode::Or => PasteMode::Xor,
                    PasteMode::Xor => PasteMode::Copy,
                    _ => PasteMode::Or,
                }
            }
            KeyCode::Enter => {
                self.place();
                return true;
            }
            KeyCode::Esc => {
                self.floating = None;
                return true;
            }
            _ => return false,
        }
        if *pose != before {
            self.worker.submit(ViewerJob::Pose(*pose));
        }
        true
    }

    /// Whether a piece floats, which has then moved.
    pub(super) fn move_floating(&mut self, across: i64, down: i64, is_long: bool) -> bool {
        let Some(Floating { at, .. }) = &mut self.floating else { return false };
        let stride = if is_long { self.camera.stride() * LONG_MOVE } else { 1.into() };
        *at = &*at + &Point::new(&stride * across, &stride * down);
        if !self.camera.visible().contains(at) {
            self.camera.centre_on(at);
        }
        true
    }

    /// A piece that is larger than the view is shown whole at first.
    pub(super) fn show_preview(&mut self, preview: Arc<Preview>) {
        let Some(floating) = &mut self.floating else { return };
        let is_first = floating.preview.replace(preview).is_none();
        let visible = self.camera.visible();
        let is_larger = |it: &Rect| it.width > visible.width || it.height > visible.height;
        if let Some(bounds) = floating.bounds().filter(|bounds| is_first && is_larger(bounds)) {
            self.camera.fit(&bounds, self.camera.scale());
        }
    }

    /// After a pose has failed, the piece is as it is shown, or gone if it never was.
    pub(super) fn restore_floating(&mut self) {
        self.floating = self.floating.take().and_then(|floating| {
            Some(Floating { pose: floating.preview.as_ref()?.pose, ..floating })
        });
    }

    /// Brings a cell to the middle of the screen, with the cursor and any floating piece.
    pub(super) fn centre_on(&mut self, cell: &Point) {
        self.is_following = false;
        self.camera.centre_on(cell);
        self.cursor.iter_mut().for_each(|cursor| cursor.clone_from(cell));
        self.floating.iter_mut().for_each(|floating| floating.at.clone_from(cell));
    }
}
