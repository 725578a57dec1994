//! Rules that people know by name.

use std::sync::LazyLock;

use ahash::AHashMap;

use super::automaton::{Automaton, Variant};
use super::definition::Rule;
use crate::phrase;

const NAMES: [(&str, &str); 68] = [
    ("Life", "b3/s23"),
    ("Conway", "b3/s23"),
    ("Conway's Life", "b3/s23"),
    ("Conway's Game of Life", "b3/s23"),
    ("2x2", "b36/s125"),
    ("3-4 Life", "b34/s34"),
    ("Amoeba", "b357/s1358"),
    ("Anneal", "b4678/s35678"),
    ("AntiLife", "b0123478/s01234678"),
    ("Assimilation", "b345/s4567"),
    ("Bacteria", "b34/s456"),
    ("Coagulations", "b378/s235678"),
    ("Conway++", "b3/s234c"),
    ("Conway--", "b3/s2-ei3"),
    ("Coral", "b3/s45678"),
    ("Day & Night", "b3678/s34678"),
    ("Diamoeba", "b35678/s5678"),
    ("DotLife", "b3/s023"),
    ("DryLife", "b37/s23"),
    ("EightLife", "b3/s238"),
    ("Flock", "b3/s12"),
    ("Fredkin", "b1357/s02468"),
    ("Gnarl", "b1/s1"),
    ("Grounded Life", "b35/s23"),
    ("HighFlock", "b36/s12"),
    ("HighLife", "b36/s23"),
    ("Holstein", "b35678/s4678"),
    ("HoneyLife", "b38/s238"),
    ("Iceballs", "b25678/s5678"),
    ("Just Friends", "b2-a/s12"),
    ("LeapLife", "b2n3/s23-q"),
    ("Life without Death", "b3/s012345678"),
    ("Live Free or Die", "b2/s0"),
    ("LongLife", "b345/s5"),
    ("LowDeath", "b368/s238"),
    ("LowLife", "b3/s13"),
    ("Maze", "b3/s12345"),
    ("Mazectric", "b3/s1234"),
    ("Morley", "b368/s245"),
    ("Move", "b368/s245"),
    ("Pedestrian Life", "b38/s23"),
    ("Persian Rug", "b234/s"),
    ("Pseudo Life", "b357/s238"),
    ("Replicator", "b1357/s1357"),
    ("Salad", "b2i34c/s2-i3"),
    ("Seeds", "b2/s"),
    ("Serviettes", "b234/s"),
    ("Snowflakes", "b2ci3ai4c8/s02ae3eijkq4iz5ar6i7e"),
    ("Stains", "b3678/s235678"),
    ("Star Trek", "b3/s0248"),
    ("tHighLife", "b36/s2-i34q"),
    ("tlife", "b3/s2-i34q"),
    ("Vote", "b5678/s45678"),
    ("Walled Cities", "b45678/s2345"),
    ("Bloomerang", "234/34678/24"),
    ("Bombers", "345/24/25"),
    ("Brian's Brain", "/2/3"),
    ("Fireworks", "2/13/21"),
    ("Frogs", "12/34/3"),
    ("Lava", "12345/45678/8"),
    ("Star Wars", "345/2/4"),
    ("Sticks", "3456/2/6"),
    ("Swirl", "23/34/8"),
    ("Transers", "345/26/5"),
    ("Worms", "3467/25/6"),
    ("Bosco's Rule", "r5,c0,m1,s34..58,b34..45,nm"),
    ("Waffle", "r7,c0,m1,s100..200,b75..170,nm"),
    ("StateInvestigator", "b3/s23investigator"),
];

/// Each with its name, and an older one.
const VON_NEUMANN: [(&str, &str, Variant); 3] = [
    ("JvN29", "JvN-29", Variant::JvN29),
    ("Nobili32", "JvN-32", Variant::Nobili32),
    ("Hutton32", "modJvN-32", Variant::Hutton32),
];

/// Rules that Golly keeps in files.
const TABLES: [(&str, Automaton); 2] =
    [("WireWorld", Automaton::WireWorld), ("Langtons-Ant", Automaton::LangtonsAnt)];

/// Every name that a rule can be given by.
pub(crate) fn rule_names() -> impl Iterator<Item = &'static str> {
    let others = TABLES.map(|(name, _)| name).into_iter().chain(VON_NEUMANN.map(|(name, ..)| name));
    NAMES.into_iter().map(|(name, _)| name).chain(others)
}

/// A name without what people spell in several ways. A hyphen that joins nothing is part of the
/// name, as in `Conway--`.
fn plain(name: &str) -> String {
    let words = name.trim_end_matches('-');
    phrase::plain(words).replace('&', "and") + &name[words.len()..]
}

/// The notation, in lower case, of a named rule.
pub(super) fn definition(name: &str) -> Option<&'static str> {
    static BY_PLAIN_NAME: LazyLock<AHashMap<String, &str>> =
        LazyLock::new(|| NAMES.into_iter().map(|(name, rule)| (plain(name), rule)).collect());
    BY_PLAIN_NAME.get(&plain(name)).copied()
}

/// Whether it is a name that Golly would take for that of a rule file, though it needs none here.
pub(crate) fn is_nickname(word: &str) -> bool {
    definition(word).is_some() && !word.eq_ignore_ascii_case("Life")
}

pub(super) fn von_neumann(text: &str) -> Option<Rule> {
    let is_meant = |name: &str| name.eq_ignore_ascii_case(text);
    let (name, _, variant) =
        VON_NEUMANN.into_iter().find(|(name, older, _)| is_meant(name) || is_meant(older))?;
    Some(Rule::of_automaton(name, Automaton::VonNeumann(variant)))
}

/// WireWorld or Langton's ant, which need no rule file.
pub(crate) fn built_in_table(word: &str) -> Option<Rule> {
    let (name, automaton) = TABLES.into_iter().find(|(name, _)| plain(name) == plain(word))?;
    Some(Rule::of_automaton(name, automaton))
}
