//! Speed, period, lifespan, census and growth, against published values and the naive stepper.

mod cases;
mod cycles;
mod giants;
mod growing;
mod mixtures;
mod settling;
mod soups;

use lifeleap::query::{Analysis, IdentifyOptions, Settlement, Tally};
use lifeleap::{Rule, Universe};

use crate::oracle::{self, Cells};

const GLIDER: &str = "bo$2bo$3o!";
const R_PENTOMINO: &str = "b2o$2o$bo!";
const GOSPER_GUN: &str = "24bo$22bobo$12b2o6b2o12b2o$11bo3bo4b2o12b2o$2o8bo5bo3b2o$2o8bo3bob2o4bobo$10bo5bo7bo$11bo3bo$12b2o!";

fn life(rle: &str) -> Universe {
    Universe::load(rle).unwrap()
}

fn cells(rle: &str) -> Cells {
    oracle::cells_of(life(rle).pattern())
}

fn moved(cells: &Cells, dx: i64, dy: i64) -> Cells {
    cells.iter().map(|(x, y)| (x + dx, y + dy)).collect()
}

fn universe(cells: &Cells, rule: &str) -> Universe {
    Universe::new(oracle::pattern_of(cells), rule.parse::<Rule>().unwrap()).unwrap()
}

fn identify(universe: &Universe) -> Analysis {
    universe.identify(&IdentifyOptions::default()).unwrap()
}

fn identify_within(universe: &Universe, max: i64) -> Analysis {
    let mut options = IdentifyOptions::default();
    options.max = Some(max.into());
    universe.identify(&options).unwrap()
}

fn settle(universe: &Universe) -> Settlement {
    universe.settle(None).unwrap()
}

/// A glider that shuttles between two pentadecathlons. Its period is 60 + 120 `stretch`.
fn relay(stretch: i64) -> Universe {
    let pentadecathlon = cells("2bo4bo$2ob4ob2o$2bo4bo!");
    let near = cells("2bo4bo$2ob4ob2o$2bo4bo$16bo$17b2o$16b2o!");
    universe(&(&near | &moved(&pentadecathlon, 25 + 15 * stretch, 4 + 15 * stretch)), "Life")
}

/// `xs4_33 8, xq4_153 6`.
fn listed(census: &[Tally]) -> String {
    let each = census.iter().map(|tally| format!("{} {}", tally.apgcode, tally.count));
    each.collect::<Vec<_>>().join(", ")
}
