//! The built-in patterns, and what a PATTERN argument stands for.

mod entry;
mod files;

use std::path::Path;

pub(crate) use entry::Entry;

use crate::error::{Error, Result};
use crate::formats::{self, Loaded, ReadOptions};
use crate::geometry::{Int, Symmetry};
use crate::phrase::{Phrase, Term, nearest_all, phrase, plain, quoted};
use crate::rule::Rule;
use crate::universe::{Context, Universe};

/// How many names a near miss is offered.
const MAX_SUGGESTIONS: usize = 3;

impl Universe {
    /// Reads a file, a built-in pattern by its name, RLE text, an apgcode or a board code. An
    /// existing file wins, and text that names no rule is in Life.
    ///
    /// ```
    /// use lifeleap::Universe;
    ///
    /// let (named, typed) = (Universe::load("glider")?, Universe::load("bo$2bo$3o!")?);
    /// assert!(named.pattern().same_cells(typed.pattern())?);
    /// # Ok::<(), lifeleap::Error>(())
    /// ```
    pub fn load(source: &str) -> Result<Self> {
        Ok(open(source, &ReadOptions::default())?.universe)
    }
}

/// Every built-in pattern, kind by kind.
pub(crate) fn entries() -> impl Iterator<Item = Entry> {
    files::ENTRIES.iter().copied()
}

/// Reads whatever [`Universe::load`] does.
pub(crate) fn open(source: &str, options: &ReadOptions) -> Result<Loaded> {
    let path = Path::new(source);
    if formats::names_a_file(path) && !path.is_dir() {
        return formats::read_file(path, options);
    }
    let wanted = plain(source);
    if let Some(entry) = entries().find(|entry| entry.names().any(|name| plain(name) == wanted)) {
        return entry.open(options);
    }
    if ["http://", "https://", "ftp://", "www."].iter().any(|start| source.starts_with(start)) {
        let problem = format!("{} is a web address, and lifeleap fetches nothing", quoted(source));
        return Err(Error::invalid(problem, "download it first, or copy the pattern and paste it"));
    }
    if formats::looks_like_pattern(source) && !path.is_dir() {
        return formats::read(source.as_bytes(), "typed pattern", options);
    }
    if source.contains(std::path::is_separator) || path.is_dir() {
        return formats::read_file(path, options);
    }
    let problem = format!("{} is neither a file nor a built-in pattern", quoted(source));
    let stem = path.file_stem().and_then(|stem| stem.to_str()).unwrap_or(source);
    Err(Error::invalid(problem, suggestion(stem)))
}

/// A built-in pattern, even if a file has its name.
pub(crate) fn built_in(name: &str, context: &Context) -> Result<Universe> {
    let entry = entries().find(|entry| entry.name() == name).expect("the name is built in");
    Ok(entry.open(&ReadOptions { context: context.clone(), ..ReadOptions::default() })?.universe)
}

/// The common name of a still life, oscillator or spaceship.
///
/// An apgcode holds no rule, so in another rule than its own a built-in lends its name only if it
/// goes through the same phases there.
pub(crate) fn name_of(apgcode: &str, rule: &Rule) -> Option<&'static str> {
    let entry = entries().find(|entry| entry.apgcode() == Some(apgcode))?;
    (apgcode.starts_with("xs") || runs_alike(entry, rule).ok()?).then(|| entry.title())
}

/// The name of a gun or puffer whose core has this period. Its `yl` code is shared by all that grow
/// alike, so this compares cells: with each phase of the first period, and with the same generation.
pub(crate) fn name_of_emitter(universe: &Universe, period: usize) -> Result<Option<&'static str>> {
    let (sought, period) = (universe.pattern(), Int::from(period));
    let options = ReadOptions { context: sought.context().clone(), ..ReadOptions::default() };
    let is_candidate = |entry: &Entry| {
        entry.number("gain").is_some()
            && entry.number("period").as_ref() == Some(&period)
            && entry.rule() == *universe.rule()
    };
    for entry in entries().filter(is_candidate) {
        let mut own = entry.open(&options)?.universe;
        let first_period = (0..).map(Int::from).take_while(|phase| *phase < period);
        for generation in first_period.chain([universe.generation().max(&period).clone()]) {
            own.goto(generation)?;
            if own.pattern().population() != sought.population() {
                continue;
            }
            for symmetry in Symmetry::ALL {
                if own.pattern().transform(symmetry)?.displacement_to(sought)?.is_some() {
                    return Ok(Some(entry.title()));
                }
            }
        }
    }
    Ok(None)
}

fn runs_alike(entry: Entry, rule: &Rule) -> Result<bool> {
    if entry.rule() == *rule {
        return Ok(true);
    }
    let mut own = entry.open(&ReadOptions::default())?.universe;
    let mut other = Universe::new(own.pattern().clone(), rule.clone())?;
    let period = entry.number("period").unwrap_or_default();
    while *own.generation() < period {
        own.step(1)?;
        other.step(1)?;
        if !own.pattern().same_cells(other.pattern())? {
            return Ok(false);
        }
    }
    Ok(true)
}

/// A hint that names the patterns which `word` is a slip for, or a part of.
pub(crate) fn suggestion(word: &str) -> Phrase {
    let known = entries().flat_map(|entry| entry.names().map(move |name| (name, entry.name())));
    let mut names = nearest_all(word, known);
    names.dedup();
    let names: Vec<String> = names.into_iter().take(MAX_SUGGESTIONS).map(quoted).collect();
    match names[..] {
        [] => phrase![Term::Operation("patterns"), " lists the built-in ones"],
        _ => format!("did you mean {}?", names.join(" or ")).into(),
    }
}
