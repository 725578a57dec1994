//! What someone at the prompt is told after a change.

use super::reply::Reply;
use super::style::Style;
use crate::geometry::{Int, brief};
use crate::operations::Edges;
use crate::phrase::printable;
use crate::rule::{Grid, Topology};
use crate::universe::Universe;

/// `generation 100, population 36`
pub(super) fn summary(universe: &Universe) -> String {
    // Past this, the digits would fill the line; `info` gives them all.
    let is_long = |number: &Int| number.bits() > 64;
    let (generation, population) = (universe.generation(), &universe.pattern().population());
    format!(
        "generation {}, population {}",
        if is_long(generation) { brief(generation) } else { Style::Friendly.grouped(generation) },
        if is_long(population) { brief(population) } else { Style::Friendly.number(population) },
    )
}

/// `Glider: generation 0, population 5`
pub(super) fn introduce(universe: &Universe) -> String {
    match &universe.description().name {
        Some(name) => format!("{}: {}", printable(name), summary(universe)),
        None => summary(universe),
    }
}

/// The usual reply to a change.
pub(super) fn changed(universe: &Universe) -> Reply {
    let universe = universe.clone();
    Reply::status(move |_| summary(&universe))
}

/// The reply to a load, which may have changed the rule and the colour mode.
pub(super) fn loaded(old: &Universe, new: &Universe) -> Reply {
    let rule_changed = old.rule() != new.rule();
    let colour_changed = old.pattern().is_coloured() != new.pattern().is_coloured();
    let universe = new.clone();
    Reply::status(move |_| {
        let mut text = introduce(&universe);
        if rule_changed {
            text += &format!("\nthe rule is now {}", universe.rule());
        }
        if colour_changed {
            let is_on = universe.pattern().is_coloured();
            text += if is_on { "\ncolour mode is now on" } else { "\ncolour mode is now off" };
        }
        text
    })
}

pub(super) fn new_board(universe: &Universe) -> String {
    let rule = universe.rule();
    format!("the board is now {}: {rule}", board_in_words(rule.grid()))
}

/// The arguments of `board` that give this grid.
pub(super) fn board_in_words(grid: Option<&Grid>) -> String {
    let Some(grid) = grid else { return "infinite".to_owned() };
    let (edges, word) = match grid.topology() {
        Topology::Plane => (Edges::Edge, "edge"),
        _ => (Edges::Wrap, "wrap"),
    };
    match edges.grid(grid.width(), grid.height()) {
        Ok(plain) if plain == *grid => format!("{}x{} {word}", grid.width(), grid.height()),
        _ => format!(":{grid}"),
    }
}
