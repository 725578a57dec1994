//! Predicts the period of a ship or oscillator that is one lap of a *tape*: a stream of small
//! spaceships that reflectors send round a loop.
//!
//! A reflector changes a ship's lane and delays it, but keeps the gaps between ships. So a run of
//! gaps can be recognised on another lane, which times that reflection. A tape is at several
//! reflectors at once, so a short run times them all, and their delays add up to a lap.
//!
//! `lanes` sorts the ships of one generation, `laps` matches and chains them, and `prediction` runs
//! the pattern and proves what it can.

mod lanes;
mod laps;
mod prediction;

pub(super) use laps::Lap;
pub(super) use prediction::{Prediction, Tape};
