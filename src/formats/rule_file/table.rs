//! Reads a rule table: three settings, variables, and a transition on each other line.
//!
//! A variable that occurs once in a line is a set of states. One that occurs again is *bound*: it has
//! one value throughout, so the line stands for a transition for each of its values.

use ahash::AHashMap;

use crate::control::Control;
use crate::error::{Error, Result};
use crate::event::WarningKind;
use crate::formats::is_header_text;
use crate::formats::text::{FilePlace, Line, after, is_space, span, trim};
use crate::phrase::{did_you_mean, quoted};
use crate::rule::{Automaton, MAX_STATES, Ring, StateSet, Symmetries, Table};

/// With 256 states and eight neighbours, this many take 72 MB.
const MAX_TRANSITIONS: usize = 250_000;

const RINGS: [(&str, Ring); 4] = [
    ("vonNeumann", Ring::VonNeumann),
    ("Moore", Ring::Moore),
    ("hexagonal", Ring::Hexagonal),
    ("oneDimensional", Ring::OneDimensional),
];

fn symmetries_of(ring: Ring) -> Vec<(&'static str, Symmetries)> {
    let own: &[(&str, usize, bool)] = match ring {
        Ring::VonNeumann => &SQUARE[..3],
        Ring::Moore => &SQUARE,
        Ring::Hexagonal => &HEXAGONAL,
        Ring::OneDimensional => &[("reflect", 2, false)],
    };
    let turns = [("none", 1, false)].iter().chain(own);
    let turns = turns.map(|&(name, count, reflects)| (name, Symmetries::Turns { count, reflects }));
    turns.chain([("permute", Symmetries::Permute)]).collect()
}

/// A name, the number of turns, and whether they reflect.
const SQUARE: [(&str, usize, bool); 5] = [
    ("rotate4", 4, false),
    ("rotate4reflect", 4, true),
    ("reflect_horizontal", 1, true),
    ("rotate8", 8, false),
    ("rotate8reflect", 8, true),
];
const HEXAGONAL: [(&str, usize, bool); 4] = [
    ("rotate2", 2, false),
    ("rotate3", 3, false),
    ("rotate6", 6, false),
    ("rotate6reflect", 6, true),
];

const SETTINGS_HINT: &str =
    "start the table with n_states, neighborhood and symmetries, in that order";

/// An error about a missing setting points at `heading` if no line is to blame.
pub(super) fn read(heading: &FilePlace, lines: &[Line], control: &Control) -> Result<Automaton> {
    let mut reader = TableReader::default();
    for line in lines {
        control.check()?;
        if line.is_continuation && line.first_byte != b'#' {
            return Err(line.place.error("the line is too long for a table", "break it up"));
        }
        let text = trim(span(line.start(), |found| found != '#').0);
        if let Some(definition) = after(text, "var").filter(|rest| rest.starts_with(is_space)) {
            reader.read_variable(line, definition)?;
        } else if reader.is_stray(text) {
            let hint = "if it is no part of the rule, remove it, or put the rule between [code] and [/code]";
            return Err(line.place.error("this line is neither a setting nor a transition", hint));
        } else if let Some((key, value)) = text.split_once(':') {
            reader.read_setting(line, trim(key), trim(value))?;
        } else if !text.is_empty() {
            reader.read_transition(line, text)?;
        }
    }
    if let Some(place) = reader.first_surplus.take() {
        let message = format!(
            "{place}: the transition has too many entries; as in Golly, only the first count"
        );
        control.warn(WarningKind::Input, message);
    }
    reader.table(heading)?;
    Ok(Automaton::Table(reader.table.expect("it has just been made")))
}

#[derive(Default)]
struct TableReader<'a> {
    states: Option<usize>,
    ring: Option<Ring>,
    symmetries: Option<Symmetries>,
    /// Made at the first variable or transition.
    table: Option<Table>,
    /// Each with its values in the order of its definition, and no repeats.
    variables: AHashMap<&'a str, Vec<u8>>,
    /// The first transition that has entries past its new state.
    first_surplus: Option<FilePlace>,
}

impl<'a> TableReader<'a> {
    fn table(&mut self, place: &FilePlace) -> Result<&mut Table> {
        let missing =
            |key: &str| place.error(format!("the table has no `{key}:` yet"), SETTINGS_HINT);
        let states = self.states.ok_or_else(|| missing("n_states"))?;
        let ring = self.ring.ok_or_else(|| missing("neighborhood"))?;
        let symmetries = self.symmetries.ok_or_else(|| missing("symmetries"))?;
        Ok(self.table.get_or_insert_with(|| Table::new(states, ring, symmetries)))
    }

    /// Whether a line is what may follow a rule in a post: a pattern, or words.
    fn is_stray(&self, text: &str) -> bool {
        let (first, rest) = span(text, |found| found.is_alphabetic() || found == '\'');
        let is_words = rest.starts_with(is_space) && trim(rest).starts_with(char::is_alphabetic);
        (is_words || is_header_text(text)) && !self.variables.contains_key(first)
    }

    fn read_setting(&mut self, line: &Line, key: &str, value: &str) -> Result<()> {
        let before = (self.states, self.ring);
        match &*key.to_ascii_lowercase() {
            "n_states" => {
                let states = value.parse().ok().filter(|count| (2..=MAX_STATES).contains(count));
                let hint = format!("give a number from 2 to {MAX_STATES}");
                let bad = || line.error(value, "this is not a number of states", hint);
                self.states = Some(states.ok_or_else(bad)?);
            }
            "neighborhood" | "neighbourhood" => self.ring = Some(choose(line, value, &RINGS)?),
            "symmetries" => {
                let too_soon =
                    || line.error(key, "the neighborhood is not known yet", SETTINGS_HINT);
                let symmetries =
                    choose(line, value, &symmetries_of(self.ring.ok_or_else(too_soon)?))?;
                self.symmetries = Some(symmetries);
                self.table.iter_mut().for_each(|table| table.set_symmetries(symmetries));
            }
            _ => return Err(line.error(key, "this is no setting of a table", SETTINGS_HINT)),
        }
        let is_too_late = self.table.is_some() && self.states != before.0
            || self.symmetries.is_some() && self.ring != before.1;
        if is_too_late {
            return Err(line.error(
                key,
                "this changes the meaning of the lines before it",
                SETTINGS_HINT,
            ));
        }
        Ok(())
    }

    fn read_variable(&mut self, line: &Line, definition: &'a str) -> Result<()> {
        self.table(&line.place)?;
        let parts = definition.split(|found| is_space(found) || "={},".contains(found));
        let mut words = parts.filter(|word| !word.is_empty());
        let (name, mut values, mut is_listed) = (words.next(), Vec::new(), [false; MAX_STATES]);
        for word in words {
            let is_new = |state: &u8| !std::mem::replace(&mut is_listed[usize::from(*state)], true);
            values.extend(self.values(line, word)?.into_iter().filter(is_new));
        }
        let empty =
            || line.place.error("the variable has no states", "write it as `var a={0,1,2}`");
        self.variables.insert(name.filter(|_| !values.is_empty()).ok_or_else(empty)?, values);
        Ok(())
    }

    /// A variable hides the state that has its name.
    fn values(&self, line: &Line, word: &str) -> Result<Vec<u8>> {
        let states = self.states.unwrap_or(0);
        match (self.variables.get(word), word.parse::<usize>()) {
            (Some(values), _) => Ok(values.clone()),
            (None, Ok(state)) if state < states => Ok(vec![state as u8]),
            (None, Ok(state)) => {
                let hint = format!("the states are 0 to {}, as n_states is {states}", states - 1);
                Err(line.error(word, format!("there is no state {state}"), hint))
            }
            (None, Err(_)) => {
                let problem = format!("{} is neither a state nor a variable", quoted(word));
                Err(line.error(word, problem, "define it first, as in `var a={0,1,2}`"))
            }
        }
    }

    fn read_transition(&mut self, line: &Line, text: &str) -> Result<()> {
        let table = self.table(&line.place)?;
        let (inputs, room) =
            (table.ring().places().len() + 1, MAX_TRANSITIONS - table.transitions());
        let words = self.entries(line, text, inputs + 1)?;
        let values =
            words.iter().map(|word| self.values(line, word)).collect::<Result<Vec<_>>>()?;
        let first_of = |word: &&str| words.iter().position(|other| other == word);
        let firsts: Vec<usize> = words.iter().filter_map(first_of).collect();
        // Each bound variable by its first entry. The name that sorts first changes fastest.
        let mut bound: Vec<usize> =
            (0..=inputs).filter(|at| firsts[at + 1..].contains(at)).collect();
        bound.sort_by_key(|at| words[*at]);
        if firsts[inputs] == inputs && values[inputs].len() > 1 {
            let problem = "the new state is a variable that no input gives a value";
            return Err(line.error(
                words[inputs],
                problem,
                "use it among the inputs too, or give a state",
            ));
        }
        let count =
            bound.iter().fold(1, |count: usize, at| count.saturating_mul(values[*at].len()));
        if count > room {
            return Err(too_many(&line.place));
        }
        let sets: Vec<StateSet> = values.iter().map(|values| StateSet::of(values)).collect();
        let table = self.table(&line.place)?;
        for mut number in 0..count {
            let mut chosen = [None; 10];
            for at in &bound {
                chosen[*at] = Some(values[*at][number % values[*at].len()]);
                number /= values[*at].len();
            }
            let set =
                |at: usize| chosen[firsts[at]].map_or(sets[at], |state| StateSet::of(&[state]));
            table.push((0..inputs).map(set), chosen[firsts[inputs]].unwrap_or(values[inputs][0]));
        }
        Ok(())
    }

    /// The first `count` entries of a transition. Until a variable is defined, states of one digit
    /// need no separator.
    fn entries<'t>(&mut self, line: &Line, text: &'t str, count: usize) -> Result<Vec<&'t str>> {
        let is_separator = |found: char| is_space(found) || found == ',';
        let is_compact = self.states <= Some(10) && self.variables.is_empty();
        let mut words: Vec<&str> = match is_compact && !text.contains(is_separator) {
            true => text.split_inclusive(|_| true).collect(),
            false => text.split(is_separator).filter(|word| !word.is_empty()).collect(),
        };
        // Other words are a remark.
        let is_entry =
            |word: &&str| word.parse::<u8>().is_ok() || self.variables.contains_key(word);
        if words.get(count).is_some_and(is_entry) {
            self.first_surplus.get_or_insert_with(|| line.place.clone());
        }
        words.truncate(count);
        if let Some(set) = words.iter().find(|word| word.starts_with('{')) {
            let hint = "give the set a name first, as in `var a={0,1,2}`";
            return Err(line.error(set, "a set cannot stand in a transition", hint));
        }
        if words.len() < count {
            let problem = format!("the transition has {} entries, not {count}", words.len());
            return Err(line
                .place
                .error(problem, "give the cell, its neighbours and its new state"));
        }
        Ok(words)
    }
}

fn too_many(place: &FilePlace) -> Error {
    let problem =
        format!("the table expands to more than the limit of {MAX_TRANSITIONS} transitions");
    let hint = "a variable that occurs twice in a line takes each of its values in turn; where that \
                is not meant, use two variables";
    Error::limit(format!("{place}: {problem}"), hint)
}

fn choose<T: Copy>(line: &Line, value: &str, known: &[(&str, T)]) -> Result<T> {
    let names = || known.iter().map(|(name, _)| *name);
    known.iter().find(|(name, _)| name.eq_ignore_ascii_case(value)).map(|it| it.1).ok_or_else(
        || {
            let all = names().collect::<Vec<_>>().join(", ");
            let hint = did_you_mean(value, names()).unwrap_or_else(|| "choose one of those".into());
            line.error(value, format!("{} is not one of {all}", quoted(value)), hint)
        },
    )
}
