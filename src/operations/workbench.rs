//! Tools for building patterns, and the names of their results' fields.

use super::change::{changed_within, cropped, with_pattern};
use super::declaration::operation;
use super::source::Source;
use super::value::{Record, ToValue, Value};
use crate::analysis::{
    CircuitOptions, Condition, Course, Inventory, Object, Response, Signal, UntilEnding,
};
use crate::error::{Error, Result};
use crate::event::WarningKind;
use crate::geometry::{Int, Rect, Symmetry, brief};
use crate::phrase::{Term, phrase};
use crate::universe::{Needle, Pattern, Sought, Universe};

/// The longest that a circuit is waited for.
const MAX_CIRCUIT_GENERATIONS: u64 = 1 << 24;

/// Reads a pattern that is compared with the universe, or put into it, and so runs in its rule.
fn open(source: &Source, universe: &Universe) -> Result<Universe> {
    source.open(universe, Some(&universe.rule().with_grid(None)))
}

fn not_negative(generations: &Int) -> Result<()> {
    if generations.is_negative() {
        let problem = format!("{} is not a number of generations", brief(generations));
        return Err(Error::invalid(problem, "give 0 or more"));
    }
    Ok(())
}

operation! {
    /// List the still lifes, oscillators and spaceships, with their places
    ///
    /// An object counts if it is periodic when run alone, even if it is about to be hit. A spaceship's
    /// heading, lane and timing stay the same for as long as it flies.
    Query "objects": Objects -> Inventory;
    optional {
        /// Only this rectangle, such as -50,-50,100,100
        region: Option<Rect>,
    }
}

impl Objects {
    fn perform(&self, universe: &Universe) -> Result<Inventory> {
        cropped(universe, self.region.as_ref())?.inventory()
    }
}

impl ToValue for Inventory {
    fn to_value(&self) -> Value {
        Record::new().field("objects", &self.objects).field("rest", &self.rest).into()
    }
}

impl ToValue for Object {
    fn to_value(&self) -> Value {
        Record::new()
            .field("apgcode", &self.apgcode)
            .field("name", self.name)
            .field("kind", self.kind.to_string())
            .field("period", &self.period)
            .followed_by(place_fields(&self.bounds, self.course.as_ref()))
            .into()
    }
}

fn place_fields(bounds: &Rect, course: Option<&Course>) -> Record {
    Record::from(bounds)
        .field("heading", course.map(|course| course.heading))
        .field("lane", course.map(|course| &course.lane))
        .field("timing", course.map(|course| &course.timing))
}

operation! {
    /// Move every spaceship and oscillator back in time, as for a synthesis
    ///
    /// Advancing by as much gives the same cells again. If two objects would have met, the error names
    /// them. The generation keeps its number.
    Edit "rewind": Rewind -> Universe;
    required {
        /// By how many generations
        #[parameter(value_name = "N")]
        generations: Int,
    }
    optional {
        /// Only the objects in this rectangle
        region: Option<Rect>,
    }
}

impl Rewind {
    fn perform(&self, universe: &Universe) -> Result<Universe> {
        not_negative(&self.generations)?;
        changed_within(universe, self.region.as_ref(), |cells| {
            with_pattern(universe, cells.clone())?.rewound(&self.generations)
        })
    }
}

operation! {
    /// Run a signal through a reflector, conduit or converter: its outputs, delay and repeat time
    ///
    /// The pattern is the circuit with its input. The repeat time is the least gap between two signals
    /// from which on every gap works.
    Query "circuit": Circuit -> Response;
    optional {
        /// What goes in: any PATTERN [default: the spaceships, or else a Herschel]
        #[parameter(value_name = "NEEDLE")]
        input: Option<Source>,
        /// What comes out besides spaceships [default: an input that is no spaceship, or else a Herschel]
        #[parameter(value_name = "NEEDLE")]
        output: Option<Source>,
        /// Look for the input only in this rectangle
        region: Option<Rect>,
        /// Wait this many generations for it to recover [default: by its size]
        #[parameter(value_name = "GEN")]
        max: Option<u64> where within_circuit_limit,
    }
}

fn within_circuit_limit(generations: &u64) -> Result<()> {
    if *generations <= MAX_CIRCUIT_GENERATIONS {
        return Ok(());
    }
    let problem = phrase![Term::Option("max"), format!(" goes up to {MAX_CIRCUIT_GENERATIONS}")];
    Err(Error::limit(problem, "try one part of the circuit at a time"))
}

impl Circuit {
    fn perform(&self, universe: &Universe) -> Result<Response> {
        let needle =
            |source: &Option<Source>| source.as_ref().map(|it| open(it, universe)).transpose();
        let (input, output) = (needle(&self.input)?, needle(&self.output)?);
        universe.response(&CircuitOptions {
            input,
            output,
            region: self.region.clone(),
            max: self.max,
        })
    }
}

impl ToValue for Response {
    fn to_value(&self) -> Value {
        Record::new()
            .field("inputs", &self.inputs)
            .field("outputs", &self.outputs)
            .field("delay", self.outputs.first().map(|output| &output.delay))
            .field("period", &self.period)
            .field("repeat_time", &self.repeat_time)
            .field("overclock", &self.overclock)
            .into()
    }
}

impl ToValue for Signal {
    fn to_value(&self) -> Value {
        Record::new()
            .field("apgcode", &self.apgcode)
            .field("name", &self.name)
            .field("delay", &self.delay)
            .followed_by(place_fields(&self.bounds, self.course.as_ref()))
            .field("transform", self.transform.map(Symmetry::name))
            .into()
    }
}

operation! {
    /// Go to the first generation in which something happens
    ///
    /// The present generation counts. Generations are skipped only where it is proved that nothing can
    /// happen in them. If it does not happen, nothing changes.
    Edit "advance_until": AdvanceUntil -> Arrival;
    optional {
        /// The population is above N
        #[parameter(value_name = "N", conflicts = &["below", "changes", "finds"])]
        above: Option<Int>,
        /// The population is below N
        #[parameter(value_name = "N", conflicts = &["changes", "finds"])]
        below: Option<Int>,
        /// The cells in this rectangle differ from now
        #[parameter(conflicts = &["finds", "region"])]
        changes: Option<Rect>,
        /// There is an isolated copy of this PATTERN, in any orientation and phase
        #[parameter(value_name = "NEEDLE")]
        finds: Option<Source>,
        /// Count or search only this rectangle
        region: Option<Rect>,
        /// Look at most this many generations ahead
        #[parameter(value_name = "GEN")]
        max: Option<Int> where not_negative,
    }
}

/// What [`AdvanceUntil`] gives.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Arrival {
    /// The universe in the generation in which it happened, if it did.
    pub universe: Option<Universe>,
    /// The last generation of a search that gave up. If both are `None`, it is proved never to happen.
    pub searched_to: Option<Int>,
}

impl AdvanceUntil {
    fn perform(&self, universe: &Universe) -> Result<Arrival> {
        let region = self.changes.as_ref().or(self.region.as_ref());
        let ending =
            universe.first_meeting(&self.condition(universe)?, region, self.max.as_ref())?;
        Ok(match ending {
            UntilEnding::Met(generation) => {
                let later = universe.advanced(generation - universe.generation())?;
                Arrival { universe: Some(later), searched_to: None }
            }
            UntilEnding::Never => Arrival { universe: None, searched_to: None },
            UntilEnding::GaveUp(last) => Arrival { universe: None, searched_to: Some(last) },
        })
    }

    fn condition(&self, universe: &Universe) -> Result<Condition> {
        Ok(match self {
            Self { above: Some(count), .. } => Condition::Above(count.clone()),
            Self { below: Some(count), .. } => Condition::Below(count.clone()),
            Self { changes: Some(_), .. } => Condition::Changes,
            Self { finds: Some(needle), .. } => Condition::Finds(Needle::new(
                open(needle, universe)?.pattern(),
                universe,
                &Sought::default(),
            )?),
            _ => {
                let [above, below, changes, finds] =
                    ["above", "below", "changes", "finds"].map(Term::Option);
                let hint = phrase!["give ", above, ", ", below, ", ", changes, " or ", finds];
                return Err(Error::invalid("there is nothing to wait for", hint));
            }
        })
    }
}

impl ToValue for Arrival {
    fn to_value(&self) -> Value {
        Record::new()
            .field("generation", self.universe.as_ref().map(Universe::generation))
            .field("searched_to", &self.searched_to)
            .field("pattern", &self.universe)
            .into()
    }
}

operation! {
    /// Compare the cells with those of another pattern, each where it lies
    Query "diff": Diff -> Differences;
    required {
        /// What to compare with: any PATTERN
        #[parameter(value_name = "OTHER")]
        other: Source,
    }
}

/// What [`Diff`] gives.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Differences {
    /// How many cells differ, in being alive or in their state.
    pub differences: Int,
    /// How many are alive here, and dead in the other pattern.
    pub added: Int,
    /// How many are dead here, and alive in the other pattern.
    pub removed: Int,
    /// The bounding box of those that differ, if any do.
    pub bounds: Option<Rect>,
}

impl Diff {
    fn perform(&self, universe: &Universe) -> Result<Differences> {
        let other = open(&self.other, universe)?;
        let [own, other] = [universe, &other].map(|it| it.pattern().with_colour(false));
        let differing = own.cells_unlike(&other)?;
        Ok(Differences {
            differences: differing.population(),
            added: own.difference(&other)?.population(),
            removed: other.difference(&own)?.population(),
            bounds: differing.bounds(),
        })
    }
}

impl ToValue for Differences {
    fn to_value(&self) -> Value {
        Record::new()
            .field("differences", &self.differences)
            .field("added", &self.added)
            .field("removed", &self.removed)
            .field("bounds", &self.bounds)
            .into()
    }
}

operation! {
    /// Find the cells that are alive now, or at some time in the next N generations
    Query "envelope": Envelope -> Footprint;
    required {
        /// How many generations to look ahead
        #[parameter(value_name = "N")]
        generations: Int,
    }
}

/// What [`Envelope`] gives.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Footprint {
    /// The cells, in the rule and at the generation that were asked about.
    pub universe: Universe,
}

impl Envelope {
    fn perform(&self, universe: &Universe) -> Result<Footprint> {
        not_negative(&self.generations)?;
        let cells: Pattern = universe.envelope(&self.generations)?;
        let envelope = Universe::new(cells, universe.rule().clone())?;
        Ok(Footprint { universe: envelope.with_generation(universe.generation()) })
    }
}

impl ToValue for Footprint {
    fn to_value(&self) -> Value {
        let cells = self.universe.pattern();
        Record::new()
            .field("population", cells.population())
            .field("bounds", cells.bounds())
            .field("pattern", &self.universe)
            .into()
    }
}

operation! {
    /// Swap every isolated copy of one pattern for another, in its orientation and phase
    ///
    /// The two are aligned as they are written, so leading blanks in one move it against the other.
    Edit "replace": Replace -> Universe;
    required {
        /// What to look for: any PATTERN
        old: Source,
        /// What to put in its place: any PATTERN
        new: Source,
    }
    optional {
        /// Only the copies that lie wholly in this rectangle
        region: Option<Rect>,
        /// Only in this orientation, such as identity or rot90
        #[parameter(value_name = "T")]
        transform: Option<Symmetry>,
    }
}

impl Replace {
    fn perform(&self, universe: &Universe) -> Result<Universe> {
        let (old, new) = (open(&self.old, universe)?, open(&self.new, universe)?);
        let sought = Sought { transform: self.transform, ..Sought::default() };
        let (cells, count) =
            universe.replaced([old.pattern(), new.pattern()], &sought, self.region.as_ref())?;
        if count.is_zero() {
            let message = "nothing was replaced: there is no isolated copy";
            universe.pattern().control().warn(WarningKind::NoMatch, message);
            return Ok(universe.clone());
        }
        with_pattern(universe, cells)
    }
}
