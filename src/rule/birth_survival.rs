//! Birth/survival notation: `B3/S23`, `23/3`, `B2/S34H`, `B2-a/S12`, `B2o/S2m34H`.

use std::iter::Peekable;
use std::str::Chars;

use super::base::{self, Base};
use super::definition::Rule;
use super::hensel;
use super::transition::Transition;

/// Which cells count as neighbours.
#[derive(Clone, Copy, PartialEq)]
struct NeighbourhoodSuffix {
    ending: &'static str,
    /// As bits of a neighbourhood's index.
    cells: usize,
}

const MOORE: NeighbourhoodSuffix = NeighbourhoodSuffix { ending: "", cells: base::MOORE };
const VON_NEUMANN: NeighbourhoodSuffix =
    NeighbourhoodSuffix { ending: "V", cells: base::VON_NEUMANN };
const HEXAGONAL: NeighbourhoodSuffix = NeighbourhoodSuffix { ending: "H", cells: base::HEXAGONAL };

/// For each count of neighbours, one bit for each Hensel letter that gives a live cell.
type Conditions = [u16; 9];

impl NeighbourhoodSuffix {
    fn letters(self, count: usize) -> Vec<char> {
        match self {
            MOORE => hensel::letters(count).map(|(letter, _)| letter).collect(),
            HEXAGONAL => hensel::hexagonal_letters(count).to_vec(),
            _ => Vec::new(),
        }
    }

    fn letter_index(self, seen: usize) -> usize {
        match self {
            MOORE => hensel::letter_index(seen),
            HEXAGONAL => hensel::hexagonal_letter_index(seen),
            _ => 0,
        }
    }

    /// Every letter of a count. Some counts have one arrangement, with no letter.
    fn all_letters(self, count: usize) -> u16 {
        (1 << self.letters(count).len().max(1)) - 1
    }

    fn spell(self, count: usize, letters: u16) -> String {
        let all = self.letters(count).into_iter().enumerate();
        all.filter(|(index, _)| letters >> index & 1 == 1).map(|(_, letter)| letter).collect()
    }
}

/// Whether lower-case text sets out to be in this notation, and is not some word.
pub(super) fn is_attempt(text: &str) -> bool {
    let rest = ["bs", "sb", "b", "s"].iter().find_map(|label| text.strip_prefix(label));
    let starts_well = |first: char| first.is_ascii_digit() || first == '/' || first == '_';
    rest == Some("") || rest.unwrap_or(text).starts_with(starts_well)
}

/// Reads lower-case text with no spaces. The error is the reason alone.
pub(super) fn parse(text: &str) -> Result<Base, String> {
    let (text, neighbourhood) = match (text.strip_suffix('v'), text.strip_suffix('h')) {
        (Some(rest), _) => (rest, VON_NEUMANN),
        (_, Some(rest)) => (rest, HEXAGONAL),
        _ => (text, MOORE),
    };
    let is_label = |found: &char| matches!(found, 'b' | 's');
    let mut rest = text.chars().peekable();
    let first_label = rest.next_if(is_label);
    let first = conditions(&mut rest, neighbourhood)?;
    let is_parted = rest.next_if(|found| matches!(found, '/' | '_')).is_some();
    let second_label = rest.next_if(is_label);
    let second = conditions(&mut rest, neighbourhood)?;
    if let Some(found) = rest.next() {
        return Err(format!("unexpected {found:?}"));
    }
    let (births, survivals) = match (first_label, second_label) {
        (None, None) if !is_parted => return Err("it has no B, S or `/`".into()),
        (Some('b'), Some('b')) => return Err("it has two B parts".into()),
        (Some('s'), Some('s')) => return Err("it has two S parts".into()),
        (Some('b'), _) | (_, Some('s')) => (first, second),
        _ => (second, first),
    };
    let table = Transition::from_fn(|seen| {
        let half = if seen & Transition::CENTRE == 0 { &births } else { &survivals };
        let neighbours = seen & neighbourhood.cells;
        half[neighbours.count_ones() as usize] >> neighbourhood.letter_index(neighbours) & 1 == 1
    });
    Ok(Base::new(name(&births, &survivals, neighbourhood), table, neighbourhood.cells))
}

/// Reads counts and their letters for as long as they last.
fn conditions(
    rest: &mut Peekable<Chars>,
    neighbourhood: NeighbourhoodSuffix,
) -> Result<Conditions, String> {
    let most = neighbourhood.cells.count_ones() as usize;
    let mut conditions = Conditions::default();
    // For each count that has appeared, whether it had a minus.
    let mut negations = [None; 9];
    while let Some(digit) = rest.next_if(char::is_ascii_digit) {
        let count = digit as usize - '0' as usize;
        if count > most {
            return Err(format!("the count {count} is too high, as a cell has {most} neighbours"));
        }
        let letters = neighbourhood.letters(count);
        let is_negated =
            (neighbourhood == MOORE || !letters.is_empty()) && rest.next_if_eq(&'-').is_some();
        if negations[count].replace(is_negated).is_some_and(|was_negated| was_negated || is_negated)
        {
            return Err(format!(
                "the count {count} is repeated with a minus, which is ambiguous: programs disagree \
                 on it, so give each count once"
            ));
        }
        let mut named = 0;
        while let Some(letter) = rest.next_if(|c| matches!(c, 'a' | 'c'..='r' | 't'..='z')) {
            let index = letters.iter().position(|known| *known == letter);
            named |= 1 << index.ok_or_else(|| bad_letter(letter, count, neighbourhood))?;
        }
        conditions[count] |=
            if is_negated || named == 0 { neighbourhood.all_letters(count) ^ named } else { named };
    }
    Ok(conditions)
}

fn bad_letter(letter: char, count: usize, neighbourhood: NeighbourhoodSuffix) -> String {
    let allowed = String::from_iter(neighbourhood.letters(count));
    let takes = if allowed.is_empty() { "no letters" } else { &allowed };
    format!("the letter {letter} is not valid after the count {count}, which takes {takes}")
}

impl Rule {
    /// Conway's Life, `B3/S23`, on the infinite plane.
    pub fn life() -> Self {
        Self::isotropic(|seen| {
            let neighbours = (seen & !Transition::CENTRE).count_ones();
            neighbours == 3 || neighbours == 2 && seen & Transition::CENTRE != 0
        })
    }

    /// The rule with this table, which must not change under [`Transition::turn`]. Its name has
    /// Hensel letters only where it is not totalistic.
    pub(crate) fn isotropic(is_alive_next: impl FnMut(usize) -> bool) -> Self {
        let table = Transition::from_fn(is_alive_next);
        let mut halves = [Conditions::default(); 2];
        for seen in (0..512).filter(|seen| table.is_alive_next(*seen)) {
            let half = &mut halves[usize::from(seen & Transition::CENTRE != 0)];
            half[(seen & MOORE.cells).count_ones() as usize] |= 1 << hensel::letter_index(seen);
        }
        Self::basic(Base::new(name(&halves[0], &halves[1], MOORE), table, MOORE.cells))
    }
}

impl Default for Rule {
    fn default() -> Self {
        Self::life()
    }
}

fn name(births: &Conditions, survivals: &Conditions, neighbourhood: NeighbourhoodSuffix) -> String {
    let half = |conditions: &Conditions| -> String {
        let term = |(count, &kept): (usize, &u16)| match neighbourhood.all_letters(count) ^ kept {
            _ if kept == 0 => String::new(),
            0 => count.to_string(),
            missing if missing.count_ones() + 1 < kept.count_ones() => {
                format!("{count}-{}", neighbourhood.spell(count, missing))
            }
            _ => format!("{count}{}", neighbourhood.spell(count, kept)),
        };
        conditions.iter().enumerate().map(term).collect()
    };
    format!("B{}/S{}{}", half(births), half(survivals), neighbourhood.ending)
}
