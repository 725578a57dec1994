//! Recognises guns, puffers and rakes.
//!
//! The populations suggest a period. The *core* is whatever is not periodic when run alone, and
//! finding its cells again in later generations confirms its period and displacement.

use ahash::AHashSet;
use md5::{Digest, Md5};

use super::ash::{Separator, Tally};
use super::cells::{Cell, Listing, Physics, advanced};
use super::populations::each_population;
use super::work::Work;
use crate::error::Result;
use crate::geometry::Int;
use crate::universe::Universe;

const MAX_EMITTER_CELLS: u64 = 1 << 19;

/// Populations are watched for as long as the pattern has run, within these bounds. A period must
/// fit four times, which makes 8,192 the longest.
const MIN_WINDOW: u64 = 1 << 8;
const MAX_WINDOW: u64 = 1 << 15;

/// The work allowed for that, for each generation that the pattern has run.
const WATCH_WORK_PER_GENERATION: u64 = 256;

/// The work allowed for finding the core, and again for the proof.
const CORE_WORK: u64 = 1 << 25;

/// Output of a longer period than this is taken for part of the core.
const HORIZON: usize = 48;

/// A core can show the same populations up to this many times a period, turned or mirrored.
const MAX_IMAGES: usize = 12;

/// Where a core cannot be told from its trail, it is the cells this near to one end.
const TIP_RADIUS: i64 = 16;

/// A pattern whose population grows linearly.
pub(super) struct Emitter {
    pub(super) apgcode: String,
    pub(super) core: Option<Core>,
    pub(super) is_proved: bool,
    /// The generation at which it was seen.
    pub(super) generation: Int,
}

pub(super) struct Core {
    pub(super) period: usize,
    pub(super) displacement: Cell,
    pub(super) gain: f64,
    pub(super) emits: Vec<Tally>,
}

/// Populations whose second difference over `period` is zero.
struct LinearGrowth {
    period: usize,
    gain_per_generation: f64,
    apgcode: String,
}

impl Emitter {
    /// The cells, if they are few enough and on the infinite plane.
    pub(super) fn listing(universe: &Universe) -> Result<Option<Listing>> {
        if universe.rule().grid().is_some() {
            return Ok(None);
        }
        Ok(Listing::of(universe, MAX_EMITTER_CELLS)?.filter(Listing::is_to_scale))
    }

    /// Looks at a universe that has these `cells`, and has run for `age` generations.
    pub(super) fn find(
        universe: &Universe,
        cells: &[Cell],
        age: u64,
        work: &mut Work<'_>,
    ) -> Result<Option<Self>> {
        let (rule, generation) = (universe.rule(), universe.generation());
        let physics = Physics::new(rule, generation);
        let mut populations = Vec::new();
        let age = age.max(MIN_WINDOW);
        work.within(WATCH_WORK_PER_GENERATION * age, |work| {
            let note = |population| populations.push(population as i64);
            each_population(cells, &physics, age.min(MAX_WINDOW), work, note)
        })?;
        let Some(growth) = LinearGrowth::of(&populations) else { return Ok(None) };
        let mut separator = Separator::new(rule, generation);
        let core = work
            .within(CORE_WORK, |work| find_core(universe, cells, &growth, &mut separator, work))?;
        let is_proved = match &core {
            Some(core) => work.within(CORE_WORK, |work| {
                separator.proves_core(cells, core.period, core.displacement, work)
            })?,
            None => false,
        };
        Ok(Some(Self { apgcode: growth.apgcode, core, is_proved, generation: generation.clone() }))
    }
}

impl LinearGrowth {
    fn of(populations: &[i64]) -> Option<Self> {
        let gains = |step: usize| {
            populations.iter().zip(&populations[step..]).map(|(then, now)| now - then)
        };
        let repeats = |step: usize, lag: usize| {
            gains(step).zip(gains(step).skip(lag)).all(|(then, now)| then == now)
        };
        let longest =
            (populations.len() as u64 >= MIN_WINDOW / 2).then_some(populations.len() / 4)?;
        let period = (1..=longest).find(|period| repeats(*period, *period))?;
        let gained: i64 = gains(period).take(period).sum();
        let beat = (1..=period).find(|lag| repeats(period, *lag)).filter(|_| gained > 0)?;
        let moment = |power: u32| {
            gains(beat).take(period).map(|gain| i128::from(gain).pow(power)).sum::<i128>()
        };
        let digest = Md5::digest(format!("{}#{}", moment(2), moment(3)));
        let hash: String = digest.iter().map(|byte| format!("{byte:02x}")).collect();
        let apgcode = format!("yl{period}_{beat}_{}_{hash}", moment(1));
        Some(Self {
            period,
            gain_per_generation: gained as f64 / (period * period) as f64,
            apgcode,
        })
    }
}

fn find_core(
    universe: &Universe,
    cells: &[Cell],
    growth: &LinearGrowth,
    separator: &mut Separator,
    work: &mut Work<'_>,
) -> Result<Option<Core>> {
    let physics = Physics::new(universe.rule(), universe.generation());
    let mut classify =
        |cells: &[Cell], work: &mut Work<'_>| match separator.group(cells, HORIZON, work)? {
            Some(groups) => separator.classify(groups, HORIZON, work).map(Some),
            None => Ok(None),
        };
    let Some((before, active)) = classify(cells, work)? else { return Ok(None) };
    let mut motion = recurrence(cells, &[active.concat()], false, growth.period, &physics, work)?;
    if let (None, [joined]) = (motion, &active[..]) {
        motion = recurrence(cells, &tips(joined), true, growth.period, &physics, work)?;
    }
    let Some((period, displacement)) = motion else { return Ok(None) };
    let later = advanced(cells, &physics, period as u64, work.control())?;
    let Some((after, _)) = classify(&later, work)? else { return Ok(None) };
    let emits = after.since(&before).tallies(universe.rule());
    // Rounding takes off what the division added to a whole number.
    let gain = (growth.gain_per_generation * period as f64 * 1e6).round() / 1e6;
    Ok(Some(Core { period, displacement, gain, emits }))
}

/// The cells around the top, bottom, left and right ends of a list.
fn tips(cells: &[Cell]) -> Vec<Vec<Cell>> {
    let by_column = |cell: &&Cell| cell.x();
    let ends = [
        cells.first(),
        cells.last(),
        cells.iter().min_by_key(by_column),
        cells.iter().max_by_key(by_column),
    ];
    let around = |end: &Cell| {
        cells.iter().copied().filter(|cell| reach(*cell - *end) <= TIP_RADIUS).collect()
    };
    ends.into_iter().flatten().map(around).collect()
}

fn reach(displacement: Cell) -> i64 {
    displacement.x().abs().max(displacement.y().abs())
}

/// The least period, and its displacement, with which one of the `pieces` of `cells` is there again
/// three times running.
fn recurrence(
    cells: &[Cell],
    pieces: &[Vec<Cell>],
    must_move: bool,
    population_period: usize,
    physics: &Physics,
    work: &mut Work<'_>,
) -> Result<Option<(usize, Cell)>> {
    let longest = MAX_IMAGES * population_period;
    let periods = (physics.beat..=longest)
        .step_by(physics.beat)
        .filter(|period| longest.is_multiple_of(*period));
    let (mut later, mut time) = (cells.to_vec(), 0);
    for period in periods {
        if !work.spend_on_cells(later.len() * (2 + (period - time) / 64))? {
            break;
        }
        later = advanced(&later, physics, (period - time) as u64, work.control())?;
        time = period;
        let live: AHashSet<Cell> = later.iter().copied().collect();
        for piece in pieces.iter().filter(|piece| !piece.is_empty()) {
            let moves = later
                .iter()
                .map(|cell| *cell - piece[0])
                .filter(|moved| reach(*moved) <= period as i64);
            let fits = |moved: &Cell| piece.iter().all(|cell| live.contains(&(*cell + *moved)));
            let Some(moved) = moves.filter(fits).min_by_key(|moved| reach(*moved)) else {
                continue;
            };
            if must_move && moved == Cell::default() {
                continue;
            }
            let mut onward = later.clone();
            let mut holds = true;
            for periods in 2..=3 {
                onward = advanced(&onward, physics, period as u64, work.control())?;
                holds &= piece
                    .iter()
                    .all(|cell| onward.binary_search(&(*cell + moved.times(periods))).is_ok());
            }
            if holds {
                return Ok(Some((period, moved)));
            }
        }
    }
    Ok(None)
}
