//! Rules that people know by name, and the families of rules that are not run.

use std::sync::LazyLock;

use ahash::AHashMap;

use crate::phrase;

const NAMES: [(&str, &str); 54] = [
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
];

/// Every name that a rule can be given by.
pub(crate) fn rule_names() -> impl Iterator<Item = &'static str> {
    NAMES.into_iter().map(|(name, _)| name)
}

/// A name without what people spell in several ways. A hyphen that joins nothing is part of the
/// name, as in `Conway--`.
fn plain(name: &str) -> String {
    let words = name.trim_end_matches('-');
    phrase::plain(words).replace('&', "and") + &name[words.len()..]
}

/// The birth/survival notation, in lower case, of a named rule.
pub(super) fn definition(name: &str) -> Option<&'static str> {
    static BY_PLAIN_NAME: LazyLock<AHashMap<String, &str>> =
        LazyLock::new(|| NAMES.into_iter().map(|(name, rule)| (plain(name), rule)).collect());
    BY_PLAIN_NAME.get(&plain(name)).copied()
}

/// The family of a rule that is not run, from lower-case text with no spaces.
pub(super) fn unsupported_family(text: &str) -> Option<&'static str> {
    let is_digit = |found: char| found.is_ascii_digit();
    let after_number = |letter: char| {
        let rest = text.strip_prefix(letter).filter(|rest| rest.starts_with(is_digit))?;
        rest.trim_start_matches(is_digit).chars().next()
    };
    let numbers = text.split(',').map(|field| field.parse::<u32>().is_ok());
    let has_letters = |text: &str| {
        let is_letter = |byte: u8| matches!(byte, b'-' | b'm' | b'o' | b'p');
        text.as_bytes().windows(2).any(|pair| pair[0].is_ascii_digit() && is_letter(pair[1]))
    };
    if text.starts_with("3d") && text.contains('/') {
        Some("3D")
    } else if text.ends_with("investigator") {
        Some("Investigator")
    } else if after_number('r').is_some_and(|next| next == ',' || next.is_ascii_alphabetic())
        || numbers.eq([true; 5])
    {
        Some("Larger than Life")
    } else if text.split('/').nth(2).is_some_and(|states| states.contains(is_digit))
        || after_number('g') == Some('b')
    {
        Some("Generations")
    } else if text.strip_suffix('h').is_some_and(has_letters) {
        Some("hexagonal isotropic")
    } else {
        None
    }
}
