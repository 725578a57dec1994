//! Hensel's letters, which name the arrangements of live neighbours up to rotation and reflection,
//! and Callahan's, which do so on hexagons.

use std::sync::LazyLock;

use super::base::{HEXAGONAL, MOORE};
use super::transition::Transition;
use crate::geometry::Symmetry;

/// For 1 to 4 neighbours, each letter with one of its arrangements: top, middle and bottom row.
/// The same letter of 7, 6 or 5 neighbours is the complement.
const EXAMPLES: [&[(char, usize)]; 4] = [
    &[('c', 0b100_000_000), ('e', 0b010_000_000)],
    &[
        ('a', 0b110_000_000),
        ('c', 0b101_000_000),
        ('e', 0b010_100_000),
        ('i', 0b010_000_010),
        ('k', 0b100_001_000),
        ('n', 0b100_000_001),
    ],
    &[
        ('a', 0b110_100_000),
        ('c', 0b101_000_100),
        ('e', 0b010_101_000),
        ('i', 0b111_000_000),
        ('j', 0b110_001_000),
        ('k', 0b100_001_010),
        ('n', 0b110_000_100),
        ('q', 0b110_000_001),
        ('r', 0b110_000_010),
        ('y', 0b101_000_010),
    ],
    &[
        ('a', 0b111_100_000),
        ('c', 0b101_000_101),
        ('e', 0b010_101_010),
        ('i', 0b110_000_110),
        ('j', 0b110_001_010),
        ('k', 0b110_001_100),
        ('n', 0b111_000_100),
        ('q', 0b110_100_001),
        ('r', 0b110_101_000),
        ('t', 0b111_000_010),
        ('w', 0b110_001_001),
        ('y', 0b110_000_101),
        ('z', 0b110_000_011),
    ],
];

/// The letters that may follow `count`, in alphabetical order, each with one of its arrangements.
pub(super) fn letters(count: usize) -> impl Iterator<Item = (char, usize)> {
    let (fewer, flipped) = if count > 4 { (8 - count, MOORE) } else { (count, 0) };
    let examples = fewer.checked_sub(1).map_or(&[][..], |index| EXAMPLES[index]);
    examples.iter().map(move |(letter, example)| (*letter, example ^ flipped))
}

/// The place of a neighbourhood's letter in [`letters`]; 0 for the counts that have none.
pub(super) fn letter_index(neighbourhood: usize) -> usize {
    static INDICES: LazyLock<[u8; 512]> = LazyLock::new(|| {
        let mut indices = [0; 512];
        for (index, (_, example)) in (1..8).flat_map(|count| letters(count).enumerate()) {
            for symmetry in Symmetry::ALL {
                indices[Transition::turn(example, symmetry)] = index as u8;
            }
        }
        indices
    });
    INDICES[neighbourhood & MOORE].into()
}

/// The letters that may follow `count` on hexagons: ortho, meta and para, as in chemistry.
pub(super) fn hexagonal_letters(count: usize) -> &'static [char] {
    if (2..=4).contains(&count) { &['o', 'm', 'p'] } else { &[] }
}

/// The place of a neighbourhood's letter in [`hexagonal_letters`]; 0 for the counts that have none.
pub(super) fn hexagonal_letter_index(neighbourhood: usize) -> usize {
    const RING: [usize; 6] = [7, 3, 0, 1, 5, 8];
    let count = (neighbourhood & HEXAGONAL).count_ones() as usize;
    // Four neighbours take the letter of the two gaps.
    let is_marked = |at: usize| (neighbourhood >> RING[at % 6] & 1 == 1) != (count == 4);
    let pairs = |apart: usize| (0..6).filter(|at| is_marked(*at) && is_marked(at + apart)).count();
    match count {
        2 | 4 => (1..3).take_while(|apart| pairs(*apart) == 0).count(),
        3 => 2 - pairs(1),
        _ => 0,
    }
}
