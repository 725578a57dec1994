//! Rules with more than two states, or a longer range.

mod analyses;
mod families;
mod files;
pub mod naive;
mod notations;
mod rule_files;

use lifeleap::{Pattern, Rule, State, Universe};

use naive::{Cells, to_rle};

fn cells_of(pattern: &Pattern) -> Cells {
    let cell = |(at, state): (lifeleap::Point, State)| {
        (((&at.x).try_into().unwrap(), (&at.y).try_into().unwrap()), state.number())
    };
    pattern.cells_with_states().map(cell).collect()
}

/// Made by edits, so that no reader has a part in it.
fn pattern_of(cells: &Cells) -> Pattern {
    let mut states: Vec<u8> = cells.values().copied().collect();
    states.sort_unstable();
    states.dedup();
    states.into_iter().fold(Pattern::default(), |all, state| {
        let alike = cells.iter().filter(|(_, own)| **own == state).map(|(cell, _)| *cell);
        let alike = Pattern::from_cells(alike).unwrap().map_states(|_| State::new(state)).unwrap();
        all.union(&alike).unwrap()
    })
}

#[track_caller]
fn rule(text: &str) -> Rule {
    text.parse::<Rule>().and_then(|rule| rule.with_states()).unwrap()
}

/// With a rule file after the cells, as in a forum post.
fn read_with_file(cells: &Cells, name: &str, file: &str) -> lifeleap::Result<Universe> {
    Universe::read(format!("{}\n{file}", to_rle(cells, name)))
}

/// Holds a universe to a naive step, for single steps and for one jump.
#[track_caller]
fn assert_follows(start: &Universe, generations: u64, step: impl Fn(&Cells) -> Cells) {
    let (mut cells, mut stepped) = (cells_of(start.pattern()), start.clone());
    for generation in 1..=generations {
        cells = step(&cells);
        stepped.step(1).unwrap();
        assert!(cells_of(stepped.pattern()) == cells, "{} at {generation}", start.rule());
    }
    let jumped = start.advanced(generations).unwrap();
    assert!(cells_of(jumped.pattern()) == cells, "{} in one jump", start.rule());
}
