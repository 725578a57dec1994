//! Says what a pattern is: its kind, period and speed.

use std::fmt;

use super::ash::{Tally, common_name, quotient};
use super::cycle::Cycle;
use super::emitter::Emitter;
use super::equivalence::Equivalence;
use super::explore::{Fate, Limit, explore};
use super::statistics::Statistics;
use super::work::DEFAULT_WORK;
use crate::catalogue;
use crate::error::{Error, Result};
use crate::geometry::{Int, Point};
use crate::universe::Universe;

/// The mod of a period up to this is found with a step or two, even if its phases are not surveyed.
const MAX_UNSURVEYED_MOD_PERIOD: i64 = 1 << 12;

/// What a pattern is, or becomes.
///
/// ```
/// use lifeleap::{Universe, query::Kind};
///
/// let kind = Universe::load("2o$2o!")?.identify(&Default::default())?.kind;
/// assert_eq!((kind, kind.to_string().as_str()), (Kind::StillLife, "still-life"));
/// # Ok::<(), lifeleap::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Kind {
    /// No live cells.
    Empty,
    /// Period 1, and no movement.
    StillLife,
    /// A longer period, and no movement.
    Oscillator,
    /// Comes back moved.
    Spaceship,
    /// A periodic core that stays, and emits for ever.
    Gun,
    /// A periodic core that moves, and emits for ever. A rake is one.
    Puffer,
    /// None of these, or not found to be.
    #[default]
    Unknown,
}

impl fmt::Display for Kind {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(match self {
            Self::Empty => "empty",
            Self::StillLife => "still-life",
            Self::Oscillator => "oscillator",
            Self::Spaceship => "spaceship",
            Self::Gun => "gun",
            Self::Puffer => "puffer",
            Self::Unknown => "unknown",
        })
    }
}

/// How far [`Universe::identify`] looks, and how much it measures.
///
/// ```
/// let mut options = lifeleap::query::IdentifyOptions::default();
/// options.max = Some(100.into());
/// let analysis = lifeleap::Universe::load("b2o$2o$bo!")?.identify(&options)?;
/// assert_eq!(analysis.searched_to, Some(100.into()));
/// # Ok::<(), lifeleap::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct IdentifyOptions {
    /// How many generations to look ahead. By default, as many as a fixed amount of work allows.
    pub max: Option<Int>,
    /// A period to check in place of a search. The answer has the least period, which divides it.
    pub period: Option<Int>,
    /// Whether to look at every phase, for the statistics, mod and apgcode. By default, if that is cheap.
    pub statistics: Option<bool>,
}

/// What [`Universe::identify`] found. A field is `None` if it does not apply, or was not measured.
///
/// ```
/// let analysis = lifeleap::Universe::load("bo$2bo$3o!")?.identify(&Default::default())?;
/// assert_eq!(analysis.speed().unwrap(), "c/4 diagonal");
/// assert_eq!(analysis.apgcode.unwrap(), "xq4_153");
/// # Ok::<(), lifeleap::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Analysis {
    /// What the pattern is, or becomes.
    pub kind: Kind,
    /// The least period; for a gun or puffer, that of its core.
    pub period: Option<Int>,
    /// How far it moves in a period.
    pub displacement: Option<Point>,
    /// How many generations pass before the cycle starts.
    pub starts_at: Option<Int>,
    /// The mod: the first generation that is the pattern again, perhaps turned or mirrored.
    pub modulus: Option<Int>,
    /// The apgcode: `xs`, `xp` or `xq`, `ov_` for a giant, or `yl` for linear growth.
    pub apgcode: Option<String>,
    /// The common name, if it is a built-in pattern.
    pub name: Option<&'static str>,
    /// Measurements over every phase.
    pub statistics: Option<Statistics>,
    /// The cells that a gun or puffer adds in a period, on average over the phases of its output.
    pub gain: Option<f64>,
    /// The objects that it emits in a period: none, if the trail is one piece with the core.
    pub emits: Option<Vec<Tally>>,
    /// Whether it settles into parts that move apart, and so has no period.
    pub moves_apart: bool,
    /// If nothing was proved, the generation that the search reached.
    pub searched_to: Option<Int>,
    /// Whether the answer is proved, and not an estimate.
    pub proved: bool,
}

impl Analysis {
    /// Whether it is a puffer that emits only spaceships.
    pub fn is_rake(&self) -> bool {
        let emits = self.emits.as_deref().unwrap_or_default();
        self.kind == Kind::Puffer
            && !emits.is_empty()
            && emits.iter().all(|tally| !tally.headings.is_empty())
    }

    /// The speed in lowest terms, such as `c/4 diagonal`, `2c/7 orthogonal` or `(2,1)c/6 oblique`.
    pub fn speed(&self) -> Option<String> {
        let Point { x, y } = self.displacement.as_ref()?.map(Int::abs);
        let period = self.period.as_ref()?;
        let common = period.gcd(&x).gcd(&y);
        let [major, minor, period] =
            [(&x).max(&y), (&x).min(&y), period].map(|term| quotient(term, &common));
        let unless_one =
            |text: String, number: &Int| if *number == 1 { String::new() } else { text };
        let (times, over) =
            (unless_one(major.to_string(), &major), unless_one(format!("/{period}"), &period));
        match () {
            () if major.is_zero() => None,
            () if minor.is_zero() => Some(format!("{times}c{over} orthogonal")),
            () if minor == major => Some(format!("{times}c{over} diagonal")),
            () => Some(format!("({major},{minor})c{over} oblique")),
        }
    }
}

impl Universe {
    /// Finds the kind, period and speed of the pattern, or of what it becomes.
    pub fn identify(&self, options: &IdentifyOptions) -> Result<Analysis> {
        let limit = Limit::new(options.max.clone())?;
        let fate = match &options.period {
            Some(claimed) => self.check_period(claimed)?,
            None => explore(self, &limit)?,
        };
        let cycle = match fate {
            Fate::Cycle(cycle) => cycle,
            Fate::Ash(ash, checkpoints) => match ash.common_displacement() {
                Some(displacement) => Cycle::of_ash(&ash, displacement, &checkpoints)?,
                None => {
                    return Ok(Analysis { moves_apart: true, proved: true, ..Analysis::default() });
                }
            },
            Fate::Growth(emitter) => return self.describe_emitter(emitter),
            Fate::Unknown(reached) => {
                return Ok(Analysis { searched_to: Some(reached), ..Analysis::default() });
            }
        };
        let starts_at = cycle.first.generation() - self.generation();
        // A search can see a little past its limit, but the answer should not hang on how far.
        if let Some(max) = options
            .max
            .as_ref()
            .filter(|max| options.period.is_none() && &starts_at + &cycle.period > **max)
        {
            return Ok(Analysis {
                searched_to: Some(self.generation() + max),
                ..Analysis::default()
            });
        }
        Ok(Analysis { starts_at: Some(starts_at), ..describe_cycle(cycle, options.statistics)? })
    }

    /// The period and displacement, if the pattern as it stands recurs within `max_period` steps.
    pub(crate) fn short_cycle(&self, max_period: u32) -> Result<Option<(u32, Point)>> {
        let (start, equivalence) = (self.without_colour()?, Equivalence::new(self.rule()));
        let (key, mut later) = (equivalence.key(&start), start.clone());
        for period in 1..=max_period {
            later.step(1)?;
            if equivalence.key(&later) == key
                && let Some(moved) = equivalence.recurrence(&start, &later)?
            {
                return Ok(Some((period, moved)));
            }
        }
        Ok(None)
    }

    fn check_period(&self, claimed: &Int) -> Result<Fate> {
        if *claimed < 1 {
            return Err(Error::invalid(format!("{claimed} cannot be a period"), "give 1 or more"));
        }
        let divides_claim = |period: &Int| period.gcd(claimed) == *period;
        let start = self.without_colour()?;
        // A brief look finds guns and puffers, which never recur as a whole, and cycles that are
        // too long to run. It also spares running something else for a huge claim.
        let glance = Limit { generations: None, work: DEFAULT_WORK / 32 };
        let equivalence = Equivalence::new(self.rule());
        let cycle = match explore(&start, &glance)? {
            Fate::Growth(emitter) => {
                if emitter.core.as_ref().is_some_and(|core| divides_claim(&core.period.into())) {
                    return Ok(Fate::Growth(emitter));
                }
                None
            }
            Fate::Ash(ash, checkpoints) => ash
                .common_displacement()
                .map(|moved| Cycle::of_ash(&ash, moved, &checkpoints))
                .transpose()?,
            Fate::Cycle(cycle) => Some(cycle),
            Fate::Unknown(_) => (equivalence.recurrence(&start, &start.advanced(claimed)?)?)
                .map(|moved| Cycle::reached_by(&[start], claimed.clone(), moved, &equivalence))
                .transpose()?,
        };
        let holds = |cycle: &Cycle| {
            cycle.first.generation() == self.generation() && divides_claim(&cycle.period)
        };
        cycle.filter(holds).map(Fate::Cycle).ok_or_else(|| {
            let problem = format!("the pattern does not repeat after {claimed} generations");
            Error::invalid(problem, "leave out the period, and let it be searched for")
        })
    }

    fn describe_emitter(&self, emitter: Emitter) -> Result<Analysis> {
        let mut analysis = Analysis {
            apgcode: Some(emitter.apgcode),
            searched_to: (!emitter.is_proved).then_some(emitter.generation),
            proved: emitter.is_proved,
            ..Analysis::default()
        };
        if let Some(core) = emitter.core {
            let displacement = core.displacement.to_point();
            analysis.kind = if displacement == Point::default() { Kind::Gun } else { Kind::Puffer };
            analysis.period = Some(core.period.into());
            analysis.displacement = Some(displacement);
            analysis.gain = Some(core.gain);
            analysis.emits = Some(core.emits);
            analysis.name = catalogue::name_of_emitter(self, core.period)?;
        }
        Ok(analysis)
    }
}

fn describe_cycle(cycle: Cycle, wants_statistics: Option<bool>) -> Result<Analysis> {
    let survey = match wants_statistics {
        Some(true) => Some(cycle.survey()?),
        None if cycle.is_cheap_to_survey() => match cycle.survey() {
            // What nobody asked for must not spoil the answer.
            Err(Error::Limit { .. } | Error::OutOfMemory { .. }) => None,
            survey => Some(survey?),
        },
        _ => None,
    };
    let (statistics, apgcode) = match survey {
        Some((statistics, apgcode)) => (Some(statistics), apgcode),
        None => (None, cycle.oversized_apgcode()),
    };
    let is_short = cycle.period <= MAX_UNSURVEYED_MOD_PERIOD;
    let wants_mod = match cycle.first.rule().grid() {
        None => statistics.is_some() || is_short,
        Some(_) => statistics.is_some() && is_short,
    };
    Ok(Analysis {
        kind: match () {
            () if cycle.first.pattern().is_empty() => Kind::Empty,
            () if cycle.moves() => Kind::Spaceship,
            () if cycle.period == 1 => Kind::StillLife,
            () => Kind::Oscillator,
        },
        modulus: wants_statistics.unwrap_or(wants_mod).then(|| modulus(&cycle)).transpose()?,
        name: apgcode.as_ref().and_then(|apgcode| common_name(apgcode, cycle.first.rule())),
        apgcode,
        statistics,
        period: Some(cycle.period),
        displacement: Some(cycle.displacement),
        proved: true,
        ..Analysis::default()
    })
}

/// The first generation that is an image of the cycle's first, under a symmetry of the rule.
fn modulus(cycle: &Cycle) -> Result<Int> {
    let Cycle { first, period, .. } = cycle;
    let equivalence = Equivalence::new(first.rule());
    // On the infinite plane, an image that is repeated twice or four times is the pattern itself.
    let parts = [4, 2].into_iter().filter_map(|parts| period.div_mod_floor(&parts.into()));
    let times: Box<dyn Iterator<Item = Int>> = match first.rule().grid() {
        None => Box::new(parts.filter(|(_, rest)| rest.is_zero()).map(|(time, _)| time)),
        Some(_) => Box::new((1u64..).map(Int::from).take_while(|time| time < period)),
    };
    let mut later = first.clone();
    for time in times.filter(|time| !(first.rule().alternates() && time.is_odd())) {
        later.goto(first.generation() + &time)?;
        if later.pattern().population() != first.pattern().population() {
            continue;
        }
        let (before, after) =
            (equivalence.gathered(first.pattern())?, equivalence.gathered(later.pattern())?);
        for symmetry in first.rule().symmetries() {
            if equivalence.have_same_shape(&before.transform(symmetry)?, &after)? {
                return Ok(time);
            }
        }
    }
    Ok(period.clone())
}
