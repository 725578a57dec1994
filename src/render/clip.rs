//! Which generations an animation shows, and where its camera stands for each.

use std::time::Duration;

use crate::error::{Error, Result};
use crate::event::Progress;
use crate::geometry::{Int, Point, Rect};
use crate::phrase::{Term, phrase};
use crate::universe::Universe;

/// The most frames in an animation.
const MAX_FRAMES: usize = 10_000;

/// The length of a clip of something that does not loop.
const USUAL_FRAMES: usize = 120;

/// The longest period, and the largest population, for which a loop is looked for.
const MAX_LOOP_PERIOD: u32 = 512;
const MAX_LOOP_POPULATION: i64 = 10_000;

/// Browsers slow a shorter delay down to a tenth of a second, and a GIF cannot state a longer one.
const DELAYS: [Duration; 2] = [Duration::from_millis(20), Duration::from_secs(655)];

/// A short loop is slowed to last about a second, with delays in this range.
const USUAL_DELAYS: [Duration; 2] = [Duration::from_millis(50), Duration::from_millis(250)];

/// What the user has said about an animation. The rest is chosen to suit the pattern.
pub(crate) struct Timing {
    pub(crate) frames: Option<usize>,
    /// Generations from one frame to the next.
    pub(crate) step: Option<Int>,
    pub(crate) delay: Option<Duration>,
}

pub(super) struct Clip<'a> {
    start: &'a Universe,
    frames: usize,
    step: Int,
    pub(super) delay: Duration,
    /// The camera moves this far in this many generations.
    travel: (Point, Int),
}

impl<'a> Clip<'a> {
    /// A seamless loop if there is a short one. The camera follows a ship, unless `region` pins it.
    pub(super) fn new(start: &'a Universe, region: Option<&Rect>, timing: &Timing) -> Result<Self> {
        timing.check()?;
        let step = timing.step.clone().unwrap_or(Int::ONE);
        let travel = (Point::default(), Int::ONE);
        let mut clip = Self { start, frames: USUAL_FRAMES, step, delay: Duration::ZERO, travel };
        if let Some(region) = region {
            if timing.frames.is_none() {
                clip.frames = clip.frames_until_repeat(region)?;
            }
        } else if let Some((displacement, period)) = cycle(start)? {
            let frames = period.div_mod_floor(&period.gcd(&clip.step));
            clip.frames = frames.and_then(|(frames, _)| frames.to()).unwrap_or(USUAL_FRAMES);
            clip.travel = (displacement, period);
        }
        clip.frames = timing.frames.unwrap_or(clip.frames);
        let [briskest, slowest] = USUAL_DELAYS;
        let usual = (Duration::from_secs(1) / clip.frames as u32).clamp(briskest, slowest);
        clip.delay = timing.delay.unwrap_or(usual);
        Ok(clip)
    }

    /// Visits each frame with how far the camera has moved, in cells cut into `parts`. Frames are
    /// worked out anew each time, since they may not all fit in memory.
    pub(super) fn play(
        &self,
        parts: usize,
        mut visit: impl FnMut(&Universe, Point) -> Result<()>,
    ) -> Result<()> {
        let mut universe = self.start.clone();
        let control = self.start.pattern().control();
        let (displacement, period) = &self.travel;
        for frame in 0..self.frames {
            control.check()?;
            let elapsed = &self.step * frame;
            universe.goto(self.start.generation() + &elapsed)?;
            let share = |cells: &Int| {
                (cells * parts * &elapsed).div_mod_floor(period).unwrap_or_default().0
            };
            visit(&universe, displacement.map(share))?;
            control.report(|| Progress {
                generation: Some(universe.generation().clone()),
                fraction: Some(frame as f64 / self.frames as f64),
                ..Progress::default()
            });
        }
        Ok(())
    }

    /// All that the moving camera must take in, as seen from where it starts.
    pub(super) fn bounds(&self) -> Result<Option<Rect>> {
        let mut hull: Option<Rect> = None;
        self.play(1, |universe, moved| {
            let bounds = universe.pattern().shift(-moved.x, -moved.y).bounds();
            hull = hull.take().into_iter().chain(bounds).reduce(|all, more| all.hull(&more));
            Ok(())
        })?;
        Ok(hull)
    }

    /// The shortest loop that shows the same in `region` as the whole clip would: a gun's corner
    /// repeats, although the gun does not.
    fn frames_until_repeat(&self, region: &Rect) -> Result<usize> {
        let mut seen = Vec::new();
        self.play(1, |universe, _| {
            seen.push(universe.pattern().with_colour(false).crop(region)?);
            Ok(())
        })?;
        'periods: for period in 1..=self.frames / 2 {
            for (earlier, later) in seen.iter().zip(&seen[period..]) {
                if !earlier.same_cells(later)? {
                    continue 'periods;
                }
            }
            return Ok(period);
        }
        Ok(self.frames)
    }
}

/// How far a small pattern moves in how many generations, if it soon comes back. A board stays
/// still, so a ship on one loops only once it has been all the way round.
fn cycle(universe: &Universe) -> Result<Option<(Point, Int)>> {
    if universe.pattern().population() > MAX_LOOP_POPULATION {
        return Ok(None);
    }
    let Some((period, displacement)) = universe.short_cycle(MAX_LOOP_PERIOD)? else {
        return Ok(None);
    };
    if universe.rule().grid().is_none() {
        return Ok(Some((displacement, period.into())));
    }
    let mut later = universe.clone();
    for generations in (period..=MAX_LOOP_PERIOD).step_by(period as usize) {
        later.step(period)?;
        if later.pattern().same_cells(universe.pattern())? {
            return Ok(Some((Point::default(), generations.into())));
        }
    }
    Ok(None)
}

impl Timing {
    fn check(&self) -> Result<()> {
        let [least, most] = DELAYS;
        if self.frames.is_some_and(|frames| frames > MAX_FRAMES) {
            let problem =
                phrase![Term::Option("frames"), format!(" is past the limit of {MAX_FRAMES}")];
            Err(Error::limit(
                problem,
                phrase!["cover the same time in fewer frames with ", Term::Option("step")],
            ))
        } else if self.delay.is_some_and(|delay| delay < least || delay > most) {
            let [least, most] = DELAYS.map(|delay| delay.as_secs_f64());
            let problem = phrase![
                "a GIF's ",
                Term::Option("delay"),
                format!(" goes from {least} to {most} seconds")
            ];
            Err(Error::invalid(
                problem,
                phrase!["to go faster, skip generations with ", Term::Option("step")],
            ))
        } else {
            Ok(())
        }
    }
}
