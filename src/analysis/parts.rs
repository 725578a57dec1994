//! Lists the independent parts of a pattern, and says what they amount to together.

use super::answer::{Analysis, Kind, Part};
use super::ash::{Census, Placed, Separator};
use super::census::census_of_cycle;
use super::describe::{describe_cycle, describe_emitter, parts_of_census};
use super::emitter::{Emitter, probation};
use super::explore::{Fate, explore};
use super::numbers::{common_motion, quotient};
use super::split::SplitPattern;
use super::trend::GrowthClass;
use super::work::Work;
use crate::error::Result;
use crate::geometry::{Int, Point, Rect};
use crate::universe::{Pattern, Universe};

/// Parts are checked for this many times their probation, if the work allows.
const CHECKS_PER_PROBATION: i64 = 16;

/// So many phases of a large part are looked at for a box that holds them all.
const SAMPLED_PHASES: u32 = 256;

/// A pattern as parts whose fates are all known.
pub(super) struct ExploredParts {
    split: SplitPattern,
    /// The fate of each active part.
    fates: Vec<Fate>,
}

/// Cells that come back moved by `displacement` after each `period`.
pub(super) struct Convoy {
    pub(super) cells: Pattern,
    pub(super) period: Int,
    pub(super) displacement: Point,
}

impl ExploredParts {
    /// The parts of a `state` of a pattern, which must keep apart for `needed` generations.
    /// `None` if it is all one, or a part is unknown.
    pub(super) fn of(state: &Universe, needed: &Int, work: &mut Work<'_>) -> Result<Option<Self>> {
        let wanted = probation(state).max(needed.clone()) * CHECKS_PER_PROBATION;
        let split = work
            .within(work.left() / 3 * 2, |work| SplitPattern::of(state, [needed, &wanted], work))?;
        // Periodic parts alone are ash, about which there are exact answers or none.
        let is_several = |split: &SplitPattern| split.active.len() + split.periodic.len() > 1;
        let split = split.filter(|split| !split.active.is_empty() && is_several(split));
        split.map_or(Ok(None), |split| Self::explore(split, work))
    }

    /// Finds the fate of each active part.
    pub(super) fn explore(split: SplitPattern, work: &mut Work<'_>) -> Result<Option<Self>> {
        let mut fates = Vec::new();
        for part in &split.active {
            match explore(part, work)? {
                Fate::Unknown => return Ok(None),
                fate => fates.push(fate),
            }
        }
        Ok(Some(Self { split, fates }))
    }

    /// Each part that grows, with what was found about it.
    pub(super) fn emitters(&self) -> impl Iterator<Item = (&Universe, &Emitter)> {
        self.split.active.iter().zip(&self.fates).filter_map(|(part, fate)| match fate {
            Fate::Growth(emitter) => Some((part, &**emitter)),
            _ => None,
        })
    }

    /// The list of parts, and the kind and period that they have together, if any.
    pub(super) fn describe(&self, work: &mut Work<'_>) -> Result<Analysis> {
        let SplitPattern { whole, checked_to, .. } = &self.split;
        let (rule, control) = (whole.rule(), work.control());
        let mut bystanders: Vec<&Placed> = self.split.periodic.iter().collect();
        let (mut parts, mut census) = (Vec::new(), Census::default());
        for (alone, fate) in self.split.active.iter().zip(&self.fates) {
            match fate {
                Fate::Growth(emitter) => {
                    let with_output = with_output(alone, emitter, &mut bystanders, work)?;
                    parts.push(Part::of(describe_emitter(&with_output, emitter)?));
                }
                Fate::Cycle(cycle) if cycle.first.pattern().is_empty() => {}
                Fate::Cycle(cycle) => match census_of_cycle(cycle, work)? {
                    Some(objects) => census.add_census(&objects, 1),
                    None => parts.push(Part::of(describe_cycle(cycle, Some(false))?)),
                },
                Fate::Ash(ash, _) => census.add_census(&ash.census(rule, control)?, 1),
                Fate::Unknown => {}
            }
        }
        let separator = Separator::new(rule, whole.generation());
        for placed in bystanders {
            census.add(separator.objects(&placed.part, control)?, 1);
        }
        parts.extend(parts_of_census(&census, rule));
        let mut analysis = match self.emitters().next() {
            Some(_) => self.describe_growth(),
            None => self.describe_motion(&census, work)?,
        };
        analysis.parts = Part::merged(parts);
        analysis.searched_to = (!analysis.proved).then(|| checked_to.clone());
        Ok(analysis)
    }

    /// Cores that move alike make one gun or puffer.
    fn describe_growth(&self) -> Analysis {
        let linear = Analysis { growth: Some(GrowthClass::Linear), ..Analysis::default() };
        let cores = self.emitters().map(|(_, emitter)| emitter.core.as_ref());
        let Some(cores) = cores.collect::<Option<Vec<_>>>() else { return linear };
        let motions = cores.iter().map(|core| (core.period.into(), core.displacement.to_point()));
        let Some((period, displacement)) = common_motion(motions) else { return linear };
        let Some(length) = period.to::<u32>().map(|length| length as usize) else { return linear };
        let output = cores.iter().try_fold(Census::default(), |mut sum, core| {
            let output = core.output.as_ref().filter(|output| !output.is_empty())?;
            sum.add_census(output, (length / core.period) as u64);
            Some(sum)
        });
        Analysis {
            kind: Kind::of_emitter(&displacement),
            gain: Some(self.emitters().map(|(_, emitter)| emitter.growth.gain_in(length)).sum()),
            emits: output.map(|output| output.tallies(self.split.whole.rule())),
            period: Some(period),
            displacement: Some(displacement),
            ..linear
        }
    }

    fn describe_motion(&self, census: &Census, work: &mut Work<'_>) -> Result<Analysis> {
        let bounded = Analysis { growth: Some(GrowthClass::Bounded), ..Analysis::default() };
        let of_objects = census.objects().map(|(object, _)| object.motion());
        let of_cycles = self.fates.iter().filter_map(|fate| match fate {
            Fate::Cycle(cycle) if !cycle.first.pattern().is_empty() => {
                Some((cycle.period.clone(), cycle.displacement.clone()))
            }
            _ => None,
        });
        Ok(match common_motion(of_objects.flatten().chain(of_cycles)) {
            Some((period, displacement)) => Analysis {
                kind: Kind::of_cycle(&period, &displacement),
                period: Some(period),
                displacement: Some(displacement),
                ..bounded
            },
            None => Analysis { moves_apart: true, proved: self.part_for_ever(work)?, ..bounded },
        })
    }

    /// Whether the parts of each velocity are periodic together, and clear of all others for good.
    fn part_for_ever(&self, work: &mut Work<'_>) -> Result<bool> {
        let whole = &self.split.whole;
        let mut convoys: Vec<Convoy> = Vec::new();
        for placed in &self.split.periodic {
            let (parts, orbit) = (std::slice::from_ref(placed), &placed.part.orbit);
            let cells = Placed::pattern_at(parts, &Int::ZERO, whole.pattern().context())?;
            let displacement = orbit.displacement.to_point();
            Convoy { cells, period: orbit.period().into(), displacement }.join(&mut convoys)?;
        }
        for (alone, fate) in self.split.active.iter().zip(&self.fates) {
            let Fate::Cycle(cycle) = fate else { return Ok(false) };
            let (period, displacement) = (cycle.period.clone(), cycle.displacement.clone());
            Convoy { cells: alone.pattern().clone(), period, displacement }.join(&mut convoys)?;
        }
        let mut boxes: Vec<(Rect, &Convoy)> = Vec::new();
        for convoy in &convoys {
            let Some(bounds) = convoy.moving_box(whole, work)? else { return Ok(false) };
            let own = (bounds, convoy);
            if !boxes.iter().all(|other| stays_before(&own, other) || stays_before(other, &own)) {
                return Ok(false);
            }
            boxes.push(own);
        }
        Ok(true)
    }
}

impl Convoy {
    fn join(self, convoys: &mut Vec<Self>) -> Result<()> {
        for other in convoys.iter_mut() {
            let motions = [&self, &*other].map(|of| (of.period.clone(), of.displacement.clone()));
            if let Some((period, displacement)) = common_motion(motions.into_iter()) {
                *other = Self { cells: other.cells.union(&self.cells)?, period, displacement };
                return Ok(());
            }
        }
        convoys.push(self);
        Ok(())
    }

    /// A box that holds the cells and their neighbours at every time if it moves with them.
    /// `None` if they do not come back after all, or the work runs out.
    fn moving_box(&self, whole: &Universe, work: &mut Work<'_>) -> Result<Option<Rect>> {
        let stride = Int::power_of_two(quotient(&self.period, &SAMPLED_PHASES.into()).bits());
        let (mut state, mut time) = (whole.with_cells(self.cells.clone())?, Int::ZERO);
        let Some(mut hull) = self.cells.bounds() else { return Ok(None) };
        while time < self.period {
            let step = stride.clone().min(&self.period - &time);
            let Some(later) = work.jump(&state, &step)? else { return Ok(None) };
            (state, time) = (later, time + step);
            let Point { x, y } =
                self.displacement.map(|moved| quotient(&(moved * &time), &self.period));
            let Some(bounds) = state.pattern().shift(-x, -y).bounds() else { return Ok(None) };
            hull = hull.hull(&bounds);
        }
        let Point { x, y } = &self.displacement;
        // Between samples, the cells gain on the box by two in a generation at most.
        Ok(state.pattern().same_cells(&self.cells.shift(x, y))?.then(|| hull.grown(stride * 2 + 2)))
    }
}

/// Whether one box is left of or above the other, and never gains on it.
fn stays_before((one, its): &(Rect, &Convoy), (other, others): &(Rect, &Convoy)) -> bool {
    let lead = &others.displacement.map(|moved| moved * &its.period)
        - &its.displacement.map(|moved| moved * &others.period);
    one.end().x <= other.x && lead.x >= 0 || one.end().y <= other.y && lead.y >= 0
}

/// An emitter together with what it has already emitted, which is taken from the `bystanders`.
///
/// Seen from the core, a stream stands still and only grows longer. So old output lies just where
/// later output will.
fn with_output(
    alone: &Universe,
    emitter: &Emitter,
    bystanders: &mut Vec<&Placed>,
    work: &mut Work<'_>,
) -> Result<Universe> {
    let Some(core) = &emitter.core else { return Ok(alone.clone()) };
    let (mut later, mut cells) = (alone.clone(), alone.pattern().clone());
    let mut jump =
        Int::from(core.period) << quotient(&probation(alone), &core.period.into()).bits();
    while !bystanders.is_empty()
        && let Some(next) = work.jump(&later, &jump)?
    {
        jump = next.generation() - alone.generation();
        let Point { x, y } =
            core.displacement.to_point().map(|moved| moved * quotient(&jump, &core.period.into()));
        let stream = next.pattern().shift(-x, -y);
        let is_output = |placed: &mut &Placed| {
            placed.cells_at(&Int::ZERO).all(|cell| stream.state(cell).is_alive())
        };
        let output: Vec<Placed> = bystanders.extract_if(.., is_output).cloned().collect();
        if output.is_empty() {
            break;
        }
        cells = cells.union(&Placed::pattern_at(&output, &Int::ZERO, cells.context())?)?;
        later = next;
    }
    alone.with_cells(cells)
}
