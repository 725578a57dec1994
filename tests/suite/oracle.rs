//! A naive stepper over a set of cells. It shares no code with the product.

use std::collections::{BTreeSet, HashMap};

use proptest::test_runner::{Config, RngSeed};

pub type Cells = BTreeSet<(i64, i64)>;

/// Property tests draw the same cases on every run.
pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1970), failure_persistence: None, ..Config::default() }
}

/// One generation. `rule` takes NW N NE W centre E SW S SE as bits 8 down to 0.
pub fn step(live: &Cells, rule: impl Fn(usize) -> bool) -> Cells {
    let mut neighbourhoods: HashMap<(i64, i64), usize> = HashMap::new();
    for (x, y) in live {
        for place in 0..9 {
            let seen_from = (x - (place % 3 - 1), y - (place / 3 - 1));
            *neighbourhoods.entry(seen_from).or_default() |= 1 << (8 - place);
        }
    }
    neighbourhoods.into_iter().filter(|(_, seen)| rule(*seen)).map(|(cell, _)| cell).collect()
}

/// An outer-totalistic rule: bit n of a mask stands for n live neighbours.
pub fn totalistic(births: u16, survivals: u16) -> impl Fn(usize) -> bool + Copy {
    move |seen| {
        (if seen & 16 == 0 { births } else { survivals }) >> (seen & !16).count_ones() & 1 == 1
    }
}

pub fn totalistic_name(births: u16, survivals: u16) -> String {
    let digits = |mask: u16| -> String {
        (0..9).filter(|count| mask >> count & 1 == 1).map(|count| count.to_string()).collect()
    };
    format!("B{}/S{}", digits(births), digits(survivals))
}

pub fn life(seen: usize) -> bool {
    totalistic(1 << 3, 1 << 2 | 1 << 3)(seen)
}

/// A square with about half its cells alive.
pub fn soup(seed: u64, side: i64) -> Cells {
    let mut state = seed;
    let mut is_alive = || {
        state = state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        state >> 63 == 1
    };
    (0..side * side).filter(|_| is_alive()).map(|at| (at % side, at / side)).collect()
}

pub fn pattern_of(cells: &Cells) -> lifeleap::Pattern {
    lifeleap::Pattern::from_cells(cells.iter().copied()).unwrap()
}

pub fn cells_of(pattern: &lifeleap::Pattern) -> Cells {
    pattern
        .cells()
        .map(|cell| ((&cell.x).try_into().unwrap(), (&cell.y).try_into().unwrap()))
        .collect()
}
