//! The options of `identify`, and the answers of `identify`, `settle` and `growth`.

use std::cmp::Reverse;
use std::fmt;
use std::ops::RangeInclusive;

use super::ash::Tally;
use super::numbers::quotient;
use super::statistics::Statistics;
use super::trend::{GrowthClass, Sample, Trend};
use crate::geometry::{Int, Point};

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
    /// Grows quadratically, and not as chaos does. A spacefiller is one.
    Breeder,
    /// None of these, or not found to be.
    #[default]
    Unknown,
}

impl Kind {
    /// Of cells that come back.
    pub(super) fn of_cycle(period: &Int, displacement: &Point) -> Self {
        match () {
            () if *displacement != Point::default() => Self::Spaceship,
            () if *period == 1 => Self::StillLife,
            () => Self::Oscillator,
        }
    }

    pub(super) fn of_emitter(displacement: &Point) -> Self {
        if *displacement == Point::default() { Self::Gun } else { Self::Puffer }
    }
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
            Self::Breeder => "breeder",
            Self::Unknown => "unknown",
        })
    }
}

/// How far [`Universe::identify`](crate::Universe::identify) looks, and how much it measures.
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
    /// Whether to look at every phase, for the statistics, mod and apgcode. By default, if that is
    /// cheap. `false` also leaves out the parts of what has a period, and what is fired or made.
    pub statistics: Option<bool>,
}

/// What [`Universe::identify`](crate::Universe::identify) found. A field is `None` if it does not apply, or was not measured.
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
    /// `None` if no objects were found that add up to the gain.
    pub emits: Option<Vec<Tally>>,
    /// For an oscillator that is a gun with an eater, what the gun fires in the oscillator's period.
    pub fires: Option<Vec<Tally>>,
    /// For a breeder, the objects whose numbers grow quadratically, the commonest first.
    pub makes: Vec<Made>,
    /// The class of growth.
    pub growth: Option<GrowthClass>,
    /// More about the growth, where that can be told.
    pub trend: Option<Trend>,
    /// If it is, or becomes, several independent parts: guns and puffers, then the commonest first.
    pub parts: Vec<Part>,
    /// Whether it settles into parts that move apart, and so has no period.
    pub moves_apart: bool,
    /// If nothing was proved, the generation that the search reached.
    pub searched_to: Option<Int>,
    /// Whether the answer is proved, and not an estimate.
    pub proved: bool,
    /// Whether the period is that of a lap of the pattern's tape, which was timed but not run. Giving it as
    /// [`IdentifyOptions::period`] proves or refutes it.
    pub predicted: bool,
}

/// The independent parts of a pattern that are of one sort.
///
/// ```
/// let analysis = lifeleap::Universe::load("r-pentomino")?.identify(&Default::default())?;
/// let gliders = &analysis.parts[1];
/// assert_eq!((gliders.count, gliders.speed.as_deref()), (6, Some("c/4 diagonal")));
/// # Ok::<(), lifeleap::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Part {
    /// What each is.
    pub kind: Kind,
    /// The least period; for a gun or puffer, that of its core.
    pub period: Option<Int>,
    /// The speed, as [`Analysis::speed`] gives it.
    pub speed: Option<String>,
    /// The apgcode, unless there are too many phases to go through.
    pub apgcode: Option<String>,
    /// The common name, if it is a built-in pattern.
    pub name: Option<&'static str>,
    /// How many there are.
    pub count: u64,
    /// For guns and puffers, the cells that each adds in a period.
    pub gain: Option<f64>,
    /// For guns and puffers, the objects that each emits in a period, whichever way it faces.
    pub emits: Option<Vec<Tally>>,
}

impl Part {
    pub(super) fn of(analysis: Analysis) -> Self {
        let speed = analysis.speed();
        let Analysis { kind, period, apgcode, name, gain, mut emits, .. } = analysis;
        emits.iter_mut().flatten().for_each(|tally| tally.headings.clear());
        Self { kind, period, speed, apgcode, name, count: 1, gain, emits }
    }

    /// With like parts counted together, in the order of [`Analysis::parts`].
    pub(super) fn merged(mut parts: Vec<Self>) -> Vec<Self> {
        parts.sort_by_cached_key(|part| {
            (part.apgcode.clone(), part.period.clone(), part.speed.clone(), part.name)
        });
        parts.dedup_by(|part, kept| {
            let is_alike = Self { count: kept.count, ..part.clone() } == *kept;
            kept.count += if is_alike { part.count } else { 0 };
            is_alike
        });
        parts.sort_by_key(|part| (part.gain.is_none(), Reverse(part.count)));
        parts
    }
}

/// An object that a breeder makes.
///
/// ```
/// let analysis = lifeleap::Universe::load("breeder-1")?.identify(&Default::default())?;
/// assert_eq!(analysis.makes[0].name, Some("glider"));
/// # Ok::<(), lifeleap::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Made {
    /// Its apgcode.
    pub apgcode: String,
    /// Its common name, if it is a built-in pattern.
    pub name: Option<&'static str>,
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

/// What [`Universe::settle`](crate::Universe::settle) found. If the pattern was not shown to settle, only `searched_to` and
/// `grows` say anything.
///
/// ```
/// let r_pentomino = lifeleap::Universe::load("b2o$2o$bo!")?.settle(None)?;
/// assert_eq!(r_pentomino.lifespan, Some(1103.into()));
/// assert_eq!(r_pentomino.population, Some(116.into()));
/// # Ok::<(), lifeleap::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Settlement {
    /// How many generations pass until there are only still lifes, oscillators and spaceships that
    /// never meet.
    pub lifespan: Option<Int>,
    /// The population then, escaping spaceships included.
    pub population: Option<Int>,
    /// The least and the greatest population from then on, unless the period is too long.
    pub population_range: Option<RangeInclusive<Int>>,
    /// The greatest population ever, when first reached, unless the lifespan is too long.
    pub peak: Option<Sample>,
    /// The objects that are left, the commonest first.
    pub census: Vec<Tally>,
    /// Whether the objects were too large to tell apart or to count, so that `census` is empty.
    pub census_left_out: bool,
    /// Whether that is because the rule has no census: it is not a basic one, and has a grid or B0.
    pub(crate) rule_has_no_census: bool,
    /// Whether it was found to grow, as a gun, puffer or breeder does, and so never to settle.
    pub grows: bool,
    /// If nothing was proved, the generation that the search reached.
    pub searched_to: Option<Int>,
    /// Whether the answer is proved, and not an estimate.
    pub proved: bool,
}

/// What [`Universe::growth`](crate::Universe::growth) found.
///
/// ```
/// let growth = lifeleap::Universe::load("gosper-gun")?.growth(Some("2^40".parse()?))?;
/// assert_eq!(growth.samples.last().unwrap().population, 183_251_938_004);
/// # Ok::<(), lifeleap::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Growth {
    /// The class. If it is not proved and there are fewer than three samples, it is only a
    /// placeholder: nothing can be fitted to so few.
    pub class: GrowthClass,
    /// The power of time that best fits the last samples. It is always an estimate.
    pub exponent: Option<f64>,
    /// The population now, after each power of two generations, and at the maximum.
    pub samples: Vec<Sample>,
    /// Whether the class is proved, and not just fitted to the samples.
    pub proved: bool,
}
