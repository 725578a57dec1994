//! Listing and searching the built-in patterns.

use super::declaration::operation;
use super::value::{Record, ToValue, Value};
use crate::analysis::Analysis;
use crate::catalogue::{self, Entry};
use crate::error::Result;
use crate::event::WarningKind;
use crate::geometry::{Int, Point};
use crate::phrase::{phrase, plain, quoted};
use crate::rule::Rule;
use crate::universe::Universe;

operation! {
    /// List the built-in patterns, or search them
    ///
    /// Wherever a PATTERN goes, its name may be written in any case, with or without spaces and
    /// hyphens.
    Standalone "patterns": Patterns -> Vec<BuiltIn>;
    optional {
        /// Part of a name, kind, period, speed, rule, discoverer, year or description
        #[parameter(positional = true)]
        word: Option<String>,
    }
}

impl Patterns {
    fn perform(&self, current: &Universe) -> Result<Vec<BuiltIn>> {
        let word = self.word.as_deref().unwrap_or_default();
        let wanted = plain(word);
        let found: Vec<BuiltIn> =
            catalogue::entries().map(BuiltIn::of).filter(|it| it.mentions(&wanted)).collect();
        if found.is_empty() {
            let problem = format!("no built-in pattern matches {}; ", quoted(word));
            let message = phrase![problem, catalogue::suggestion(word)];
            current.pattern().control().warn(WarningKind::NoMatch, message);
        }
        Ok(found)
    }
}

/// What is known of a built-in pattern. A field is `None` if it does not apply.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct BuiltIn {
    /// The name to load it by, such as `gosper-gun`.
    pub name: &'static str,
    /// The name that people write, such as `Gosper glider gun`.
    pub title: &'static str,
    /// Other names that it answers to.
    pub aliases: Vec<&'static str>,
    /// Such as `spaceship` or `gun`.
    pub kind: &'static str,
    /// Its rule, without any grid.
    pub rule: Rule,
    /// Who found it.
    pub discoverer: Option<&'static str>,
    /// When it was found.
    pub year: Option<u64>,
    /// A sentence about it.
    pub description: &'static str,
    /// Its period; for a gun or puffer, that of its core.
    pub period: Option<Int>,
    /// How far it moves in a period.
    pub displacement: Option<Point>,
    /// Such as `c/4 diagonal`.
    pub speed: Option<String>,
    /// Its apgcode.
    pub apgcode: Option<&'static str>,
    /// The mean number of cells that a period adds.
    pub gain: Option<Int>,
    /// The generation at which a methuselah settles.
    pub lifespan: Option<Int>,
    /// Its population then.
    pub final_population: Option<Int>,
    /// The least gap between two signals from which on a circuit takes them all.
    pub repeat_time: Option<Int>,
}

impl BuiltIn {
    fn of(entry: Entry) -> Self {
        let (discoverer, year) = entry.discovery();
        let (period, displacement) = (entry.number("period"), entry.displacement());
        let motion = Analysis { period, displacement, ..Analysis::default() };
        Self {
            name: entry.name(),
            title: entry.title(),
            aliases: entry.aliases().collect(),
            kind: entry.kind,
            rule: entry.rule(),
            discoverer,
            year,
            description: entry.summary(),
            speed: motion.speed(),
            displacement: motion.displacement.or(motion.period.as_ref().map(|_| Point::default())),
            period: motion.period,
            apgcode: entry.apgcode(),
            gain: entry.number("gain"),
            lifespan: entry.number("lifespan"),
            final_population: entry.number("final population"),
            repeat_time: entry.number("repeat time"),
        }
    }

    /// `spaceship, period 4, c/4 diagonal`
    pub(crate) fn behaviour(&self) -> String {
        let period =
            self.period.as_ref().filter(|period| **period != 1 || self.kind != "still-life");
        let parts = [
            Some(self.kind.replace('-', " ")),
            period.map(|period| format!("period {period}")),
            self.speed.clone(),
            self.lifespan.as_ref().map(|lifespan| format!("lifespan {lifespan}")),
            self.repeat_time.as_ref().map(|gap| format!("repeat time {gap}")),
            (self.rule != Rule::life()).then(|| format!("in {}", self.rule)),
        ];
        parts.into_iter().flatten().collect::<Vec<_>>().join(", ")
    }

    /// `wanted` is in the form that [`plain`] gives.
    fn mentions(&self, wanted: &str) -> bool {
        let derived = [
            self.behaviour(),
            format!("{}s", self.kind),
            self.rule.to_string(),
            self.period.as_ref().map_or(String::new(), |period| format!("p{period}")),
            self.year.map_or(String::new(), |year| year.to_string()),
        ];
        let texts = [self.name, self.title, self.description].into_iter();
        let texts =
            texts.chain(self.aliases.iter().copied()).chain(self.discoverer).chain(self.apgcode);
        // `period 3` is no part of `period 30`.
        let is_digit = |character: char| character.is_ascii_digit();
        let ends_well = |rest: &str| !(wanted.ends_with(is_digit) && rest.starts_with(is_digit));
        texts.map(plain).chain(derived.map(|text| plain(&text))).any(|text| {
            text.match_indices(wanted).any(|(at, _)| ends_well(&text[at + wanted.len()..]))
        })
    }
}

impl ToValue for BuiltIn {
    fn to_value(&self) -> Value {
        Record::new()
            .field("name", self.name)
            .field("title", self.title)
            .field("aliases", &self.aliases)
            .field("kind", self.kind)
            .field("rule", &self.rule)
            .field("discoverer", self.discoverer)
            .field("year", self.year)
            .field("description", self.description)
            .field("period", &self.period)
            .field("dx", self.displacement.as_ref().map(|moved| &moved.x))
            .field("dy", self.displacement.as_ref().map(|moved| &moved.y))
            .field("speed", &self.speed)
            .field("apgcode", self.apgcode)
            .field("gain", &self.gain)
            .field("lifespan", &self.lifespan)
            .field("final_population", &self.final_population)
            .field("repeat_time", &self.repeat_time)
            .into()
    }
}
