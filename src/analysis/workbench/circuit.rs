//! What a reflector, conduit or converter makes of a signal, and how soon it can take the next.
//!
//! The pattern is a circuit that is periodic alone, and an input: spaceships, or an active pattern
//! such as a Herschel. An active output would wreck the circuit, so it is taken away when it
//! appears, as the next conduit would do.

use std::slice;

use super::course::Course;
use super::objects::{Object, describe};
use super::passage::{Edit, Passage, Rig};
use super::placed::PlacedObject;
use super::survey::Survey;
use crate::analysis::numbers::quotient;
use crate::analysis::universes::report;
use crate::catalogue;
use crate::error::{Error, Result};
use crate::geometry::{Int, Rect, Symmetry, cell_count};
use crate::phrase::{Term, phrase};
use crate::universe::{Needle, Pattern, Sought, Universe};

/// The built-in pattern that is looked for where no active signal is named.
const USUAL_SIGNAL: &str = "herschel";

const MAX_PERIOD: u64 = 1 << 12;

/// Every gap is tried, up to the time that a signal takes, so a circuit's size needs a limit.
const MAX_SPAN: u64 = 1 << 12;

/// Sparks may reach this far beyond the cells of a circuit.
const MARGIN: i64 = 6;

/// A signal is given so many generations, and more for each cell of the circuit's width and height.
const LEAST_PATIENCE: u64 = 1 << 10;
const PATIENCE_PER_CELL: u64 = 16;

/// A ship that an active output throws off within this time is too early to be prevented.
const EARLY_SHIP_TIME: u64 = 48;

/// Pairs of outputs are tried among so many sightings.
const MAX_PAIRED_SIGHTINGS: usize = 12;

pub(crate) struct CircuitOptions {
    pub(crate) input: Option<Universe>,
    pub(crate) output: Option<Universe>,
    /// Where the input is.
    pub(crate) region: Option<Rect>,
    /// How long to wait for the circuit to recover.
    pub(crate) max: Option<u64>,
}

/// Something that goes into a circuit, or comes out.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Signal {
    /// In how many generations it is there.
    pub delay: Int,
    /// Its bounding box then.
    pub bounds: Rect,
    /// Its name, if it has one.
    pub name: Option<String>,
    /// The apgcode of a spaceship.
    pub apgcode: Option<String>,
    /// The course of a spaceship.
    pub course: Option<Course>,
    /// How an active pattern lies, compared with the needle that it was found by.
    pub transform: Option<Symmetry>,
}

/// What a circuit does with a signal.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Response {
    /// What goes in.
    pub inputs: Vec<Signal>,
    /// What comes out: active patterns, and then spaceships, each in order of time.
    pub outputs: Vec<Signal>,
    /// The period of the circuit alone. Every gap is a multiple of it.
    pub period: Int,
    /// The least gap between two signals from which on every gap works, if there is one.
    pub repeat_time: Option<Int>,
    /// The smaller gaps that work.
    pub overclock: Vec<Int>,
}

/// An active pattern that can be looked for.
struct Active {
    needle: Needle,
    name: Option<String>,
}

/// An active pattern that has been found.
#[derive(Clone)]
struct SignalSighting {
    signal: Signal,
    cells: Pattern,
}

/// An active output, with the edits that take it away and leave its early ships.
#[derive(Clone)]
struct ActiveOutput {
    signal: Signal,
    edits: Vec<Edit>,
}

struct CircuitTrial {
    rig: Rig,
    input: Edit,
    /// The time of the generation that was asked about. Ships start further back.
    lead: u64,
    patience: u64,
}

impl Universe {
    pub(crate) fn response(&self, options: &CircuitOptions) -> Result<Response> {
        if self.rule().grid().is_some() {
            let problem = "on a board, what a circuit puts out cannot leave";
            return Err(Error::invalid(problem, phrase!["try it after ", Term::InfinitePlane]));
        }
        let whole = self.bare()?;
        let (cells, inputs) = find_input(&whole, options)?;
        let idle = whole.with_cells(whole.pattern().difference(&cells)?)?;
        let period = period_of(&idle)?;
        let trial = CircuitTrial::new(&whole, idle, cells, period, options.max)?;
        let (passage, active) = match trial.rig.pass(vec![trial.input.clone()], trial.patience)? {
            Some(passage) => (passage, Vec::new()),
            None => trial.pass_with_active_output(&whole, options)?,
        };
        let ships = trial.output_ships(&passage, &active)?;
        let outputs = active.into_iter().map(|output| output.signal).chain(ships).collect();

        let (mut working, mut repeat_time) = (Vec::new(), None);
        let gaps = passage.duration.div_ceil(period);
        for done in 1..=gaps {
            report(&whole, Some(done as f64 / gaps as f64));
            let gap = Int::from(done * period);
            if trial.rig.passes_again(&passage, done * period)? {
                repeat_time.get_or_insert_with(|| gap.clone());
                working.push(gap);
            } else {
                repeat_time = None;
            }
        }
        working.retain(|gap| repeat_time.as_ref().is_none_or(|least| gap < least));
        Ok(Response { inputs, outputs, period: period.into(), repeat_time, overclock: working })
    }
}

/// The input's cells, and what they are.
fn find_input(whole: &Universe, options: &CircuitOptions) -> Result<(Pattern, Vec<Signal>)> {
    let (pattern, region) = (whole.pattern(), options.region.as_ref());
    if options.input.is_none() {
        let searched = region.map_or_else(|| Ok(pattern.clone()), |region| pattern.crop(region))?;
        let Survey { mut objects, .. } = Survey::of(&whole.with_cells(searched)?)?;
        objects.retain(PlacedObject::is_ship);
        if !objects.is_empty() {
            let ships = describe(&objects, whole)?;
            let cells = PlacedObject::pattern_at(&objects, &Int::ZERO, whole.context())?;
            return Ok((cells, ships.into_iter().map(Signal::of_ship).collect()));
        }
    }
    let mut found = Active::new(options.input.as_ref(), whole)?.sightings(pattern, region, 0)?;
    match (found.pop(), found.is_empty()) {
        (Some(SignalSighting { signal, cells }), true) => {
            let signals = match only_ships(&whole.with_cells(cells.clone())?)? {
                Some(ships) => {
                    (describe(&ships.objects, whole)?.into_iter()).map(Signal::of_ship).collect()
                }
                None => vec![signal],
            };
            Ok((cells, signals))
        }
        (Some(_), false) => Err(Error::invalid(
            "the input is there more than once",
            phrase!["say which with ", Term::Option("region"), ", or erase the others"],
        )),
        (None, _) if options.input.is_some() => Err(Error::invalid(
            "the circuit has no input: there is no isolated copy of that pattern",
            phrase!["add one with ", Term::Operation("paste")],
        )),
        (None, _) => Err(Error::invalid(
            "the circuit has no input: there is no spaceship, and no Herschel",
            phrase![
                "add one with ",
                Term::Operation("paste"),
                ", or name another with ",
                Term::Option("input")
            ],
        )),
    }
}

/// The survey of a pattern, if it is nothing but spaceships.
fn only_ships(universe: &Universe) -> Result<Option<Survey>> {
    let survey = Survey::of(universe)?;
    Ok((survey.rest.is_empty() && survey.objects.iter().all(PlacedObject::is_ship))
        .then_some(survey))
}

fn period_of(idle: &Universe) -> Result<u64> {
    if idle.pattern().is_empty() {
        let hint = phrase!["add one with ", Term::Operation("paste"), ", such as a snark"];
        return Err(Error::invalid("there is an input, but no circuit", hint));
    }
    let stride = 1 + u64::from(idle.rule().alternates());
    let (mut state, most) = (idle.clone(), idle.pattern().population() * 4 + 1024);
    for period in (stride..=MAX_PERIOD).step_by(stride as usize) {
        state.step(stride)?;
        if state.pattern().same_cells(idle.pattern())? {
            return Ok(period);
        }
        if state.pattern().population() > most {
            break;
        }
    }
    Err(Error::invalid(
        format!(
            "without its input, the circuit is neither still nor of a period up to {MAX_PERIOD}"
        ),
        phrase![
            "go to a generation before the signal arrives, or name it with ",
            Term::Option("input")
        ],
    ))
}

impl Signal {
    fn of_ship(Object { apgcode, name, bounds, course, .. }: Object) -> Self {
        let (name, apgcode) = (name.map(String::from), Some(apgcode));
        Self { delay: Int::ZERO, bounds, name, apgcode, course, transform: None }
    }
}

impl Active {
    /// The pattern that was named, or else the usual one.
    fn new(named: Option<&Universe>, whole: &Universe) -> Result<Self> {
        let signal = match named {
            Some(named) => named.bare()?.with_description(named.description().clone()),
            None => catalogue::built_in(USUAL_SIGNAL, whole.context())?,
        };
        let needle = Needle::new(signal.pattern(), whole, &Sought::default())?;
        Ok(Self { needle, name: signal.description().name.clone() })
    }

    fn sightings(
        &self,
        cells: &Pattern,
        region: Option<&Rect>,
        delay: u64,
    ) -> Result<Vec<SignalSighting>> {
        let copies = self.needle.copies_in(cells, region)?;
        let sightings = copies.iter().take(MAX_PAIRED_SIGHTINGS).filter_map(|copy| {
            let cells = self.needle.cells_of(&copy)?;
            let signal = Signal {
                delay: delay.into(),
                bounds: cells.bounds()?,
                name: self.name.clone(),
                apgcode: None,
                course: None,
                transform: Some(copy.transform),
            };
            Some(SignalSighting { signal, cells })
        });
        Ok(sightings.collect())
    }
}

impl CircuitTrial {
    fn new(
        whole: &Universe,
        idle: Universe,
        input: Pattern,
        period: u64,
        max: Option<u64>,
    ) -> Result<Self> {
        let bounds = whole.pattern().bounds().unwrap_or(Rect::new(0, 0, 1, 1));
        let span = (&bounds.width + &bounds.height).to().filter(|span| *span <= 2 * MAX_SPAN);
        let span: u64 = span.ok_or_else(|| {
            let problem = format!("a circuit with its input may be about {MAX_SPAN} cells across");
            Error::limit(
                problem,
                phrase!["try one part at a time, after ", Term::Operation("crop")],
            )
        })?;
        let (lead, input) = lead_in(whole, &idle, &input, period)?.unwrap_or((0, input));
        let area = input.bounds().map_or(bounds.clone(), |start| start.hull(&bounds)).grown(MARGIN);
        Ok(Self {
            rig: Rig { idle: idle.with_generation(whole.generation() - lead), area },
            input: Edit { time: 0, cells: input, is_added: true },
            lead,
            patience: max.unwrap_or(LEAST_PATIENCE + PATIENCE_PER_CELL * span).saturating_add(lead),
        })
    }

    /// A conduit may be several in a row, so the output is the last sighting that will do. If none
    /// will alone, the circuit may have two outputs.
    fn pass_with_active_output(
        &self,
        whole: &Universe,
        options: &CircuitOptions,
    ) -> Result<(Passage, Vec<ActiveOutput>)> {
        let ships =
            |named: &Universe| only_ships(&whole.with_cells(named.bare()?.pattern().clone())?);
        let named = match (&options.output, &options.input) {
            (None, Some(input)) if ships(input)?.is_none() => Some(input),
            (output, _) => output.as_ref(),
        };
        let active = Active::new(named, whole)?;
        let (mut state, mut idle) = (whole.clone(), self.rig.idle.advanced(self.lead)?);
        let (mut best, mut failed) = (None, Vec::new());
        let (mut delay, mut deadline) = (0, self.patience / 2);
        while delay < deadline {
            delay += 1;
            state.step(1)?;
            idle.step(1)?;
            report(&state, None);
            let signal = state
                .pattern()
                .crop(&self.rig.area.grown(2 * MARGIN))?
                .difference(idle.pattern())?;
            for sighting in active.sightings(&signal, None, delay)? {
                let output = ActiveOutput::new(sighting, self.lead + delay, &state)?;
                match self.pass_with(slice::from_ref(&output))? {
                    Some(passage) => {
                        best = Some((passage, vec![output]));
                        deadline = delay.saturating_add(self.patience / 4);
                    }
                    None if failed.len() < MAX_PAIRED_SIGHTINGS => failed.push(output),
                    None => {}
                }
            }
        }
        let pairs =
            (0..failed.len()).rev().flat_map(|last| (0..last).rev().map(move |it| [it, last]));
        for pair in pairs.map(|pair| pair.map(|at| failed[at].clone())) {
            if best.is_none() {
                best = self.pass_with(&pair)?.map(|passage| (passage, pair.into()));
            }
        }
        best.map_or_else(|| Err(self.wreck(whole)?), Ok)
    }

    fn pass_with(&self, outputs: &[ActiveOutput]) -> Result<Option<Passage>> {
        let edits = outputs.iter().flat_map(|output| &output.edits);
        self.rig.pass([&self.input].into_iter().chain(edits).cloned().collect(), self.patience)
    }

    /// The error for a circuit that does not recover.
    fn wreck(&self, whole: &Universe) -> Result<Error> {
        let time = self.patience - self.lead;
        let (state, idle) = (whole.advanced(time)?, self.rig.idle.advanced(self.patience)?);
        let lost = idle.pattern().difference(state.pattern())?.population();
        let problem = match lost.is_zero() {
            true => format!(
                "the circuit does not recover: {time} generations on, the signal has left debris or is still active"
            ),
            false => format!(
                "the circuit is destroyed: {time} generations on, it lacks {}",
                cell_count(&lost)
            ),
        };
        let [output, max] = ["output", "max"].map(Term::Option);
        let hint = phrase![
            "check the input's lane and timing; name an active output with ",
            output,
            "; or wait longer with ",
            max
        ];
        Ok(Error::invalid(problem, hint))
    }

    /// The ships of a passage, but for those that its active outputs throw off.
    fn output_ships(&self, passage: &Passage, active: &[ActiveOutput]) -> Result<Vec<Signal>> {
        let Passage { ships, leaving, duration, .. } = passage;
        let alone = self.rig.idle.with_cells(self.input.cells.clone())?.advanced(*duration)?;
        if self.lead > 0 && alone.pattern().same_cells(leaving.pattern())? {
            let hint = phrase![Term::Operation("objects"), " gives each ship's heading and lane"];
            return Err(Error::invalid("the circuit has no input: no spaceship hits it", hint));
        }
        let mut signals = Vec::new();
        let described = describe(&ships.objects, leaving)?;
        for (ship, object) in ships.objects.iter().zip(described) {
            let cells_at = |time: u64| passage.ships_at(slice::from_ref(ship), time);
            let mut is_thrown_off = false;
            for edit in active.iter().flat_map(|output| &output.edits) {
                is_thrown_off |= cells_at(edit.time)?.same_cells(&edit.cells)?;
            }
            if !is_thrown_off {
                let state_at = |time: u64| self.rig.run(&passage.edits, time);
                let time = first_present(self.lead..*duration, cells_at, state_at)?;
                let bounds = ship.bounds_at(&(Int::from(time) - *duration));
                signals.push(Signal {
                    delay: (time - self.lead).into(),
                    bounds,
                    ..Signal::of_ship(object)
                });
            }
        }
        signals.sort_by(|one, other| one.delay.cmp(&other.delay));
        Ok(signals)
    }
}

/// A ship that follows another has to come all the way, past what the first one stirs up. So ships
/// start as far back as the circuit is wide, if the way is clear. Gives that time, and their cells.
fn lead_in(
    whole: &Universe,
    idle: &Universe,
    input: &Pattern,
    period: u64,
) -> Result<Option<(u64, Pattern)>> {
    let ships = only_ships(&whole.with_cells(input.clone())?)?;
    let (Some(Survey { objects, .. }), Some(bounds)) = (ships, idle.pattern().bounds()) else {
        return Ok(None);
    };
    let crossing = |ship: &PlacedObject| {
        let moved = ship.displacement();
        quotient(
            &((&bounds.width).max(&bounds.height) * ship.period()),
            &moved.x.abs().max(moved.y.abs()),
        )
    };
    let longest: u64 = objects.iter().map(crossing).max().and_then(|time| time.to()).unwrap_or(0);
    let lead = longest.next_multiple_of(period);
    let start = PlacedObject::pattern_at(&objects, &-Int::from(lead), whole.context())?;
    let arrived = idle.with_cells(idle.pattern().union(&start)?)?.advanced(lead)?;
    Ok(arrived.pattern().same_cells(whole.pattern())?.then_some((lead, start)))
}

/// The first of these times, or else their end, from which on a ship's cells are all alive.
fn first_present(
    times: std::ops::Range<u64>,
    cells_at: impl Fn(u64) -> Result<Pattern>,
    state_at: impl Fn(u64) -> Result<Option<Universe>>,
) -> Result<u64> {
    for time in times.clone().rev() {
        let Some(state) = state_at(time)? else { return Ok(time + 1) };
        let cells = cells_at(time)?;
        if !state.pattern().intersection(&cells)?.same_cells(&cells)? {
            return Ok(time + 1);
        }
    }
    Ok(times.start)
}

impl ActiveOutput {
    /// For a sighting in `state`, at this time. A Herschel throws a glider back toward its conduit
    /// before the next one can do anything about it, and published repeat times allow for that.
    fn new(
        SignalSighting { signal, cells }: SignalSighting,
        time: u64,
        state: &Universe,
    ) -> Result<Self> {
        let alone = state.with_cells(cells.clone())?;
        let mut edits = vec![Edit { time, cells, is_added: false }];
        let later = Survey::of(&alone.advanced(EARLY_SHIP_TIME)?)?;
        for ship in later.objects.iter().filter(|object| object.is_ship()) {
            let cells_at = |age: u64| {
                let time = Int::from(age) - EARLY_SHIP_TIME;
                PlacedObject::pattern_at(slice::from_ref(ship), &time, state.context())
            };
            let age =
                first_present(1..EARLY_SHIP_TIME, cells_at, |age| alone.advanced(age).map(Some))?;
            edits.push(Edit { time: time + age, cells: cells_at(age)?, is_added: true });
        }
        Ok(Self { signal, edits })
    }
}
