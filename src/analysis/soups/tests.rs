//! Holds the fast path to the slow one, soup by soup.

use super::fast::{Ending, FastPath};
use super::findings::{Counts, Findings};
use super::slow::SlowPath;
use super::worker::Worker;
use super::{DEFAULT_SOUP_GENERATIONS, SoupSymmetry};
use crate::analysis::cells::{Cell, ListStepper, Listing, advanced};
use crate::control::Control;
use crate::geometry::Int;
use crate::rule::Rule;
use crate::universe::Universe;

/// Multiplies the numbers of soups, for a longer comparison.
fn scale() -> u64 {
    std::env::var("LIFELEAP_SOUP_SCALE").map_or(1, |scale| scale.parse().unwrap())
}

fn soups(symmetry: &str, count: u64) -> impl Iterator<Item = Vec<Cell>> {
    let symmetry = SoupSymmetry::named(symmetry).unwrap();
    (0..count * scale()).map(move |number| symmetry.cells(&format!("test{number}")))
}

fn cells_of(rle: &str) -> Vec<Cell> {
    Listing::of(&Universe::load(rle).unwrap(), u64::MAX).unwrap().unwrap().cells
}

/// Compares the census of every soup, and the lifespan of every eighth. Gives the share of the
/// soups that the fast path settled.
fn compare(rule: &str, max: u64, soups: impl Iterator<Item = Vec<Cell>>) -> f64 {
    let (rule, control): (Rule, _) = (rule.parse().unwrap(), Control::default());
    let (mut worker, mut slow) = (Worker::new(&rule, max, &control).unwrap(), SlowPath::new(&rule));
    let mut fast = FastPath::new(&rule, &control).unwrap();
    let (mut count, mut settled) = (0, 0);
    for (number, soup) in (0..).zip(soups) {
        let (mut found, mut expected) = (Findings::default(), Counts::default());
        let settled_by = worker.run(&soup, number, &mut found, &control).unwrap();
        let ash = slow.settle(&soup, max, &control).unwrap();
        for part in ash.iter().flat_map(|ash| ash.parts()) {
            for object in slow.separator.objects(part, &control).unwrap() {
                expected.count(&object.apgcode, number);
            }
        }
        let place = format!("soup {number} in {rule} by {max}");
        assert_eq!((found.objects, settled_by.is_some()), (expected, ash.is_some()), "{place}");
        if let Some((settled_by, ash)) = settled_by.zip(ash).filter(|_| number % 8 == 0) {
            let lifespan = worker.lifespan(&soup, settled_by, &control).unwrap().unwrap();
            assert_eq!(
                Int::from(lifespan),
                slow.lifespan(&soup, &ash, &control).unwrap(),
                "{place}"
            );
            assert!(lifespan <= settled_by, "{place}");
        }
        count += 1;
        settled += u32::from(matches!(fast.settle(&soup, &control).unwrap(), Ending::Settled(_)));
    }
    f64::from(settled) / f64::from(count)
}

#[test]
fn the_paths_agree_in_many_rules() {
    // The last two have a background that flips, and hexagons.
    for rule in ["B3/S23", "B3/S2-i34q", "B3678/S34678", "B012346/S01", "B2/S34H"] {
        let share = compare(rule, DEFAULT_SOUP_GENERATIONS, soups("C1", 200));
        assert!(share > 0.97, "the fast path settled {share} of the soups in {rule}");
    }
}

#[test]
fn the_paths_agree_on_symmetric_soups() {
    for symmetry in ["C2_1", "C4_4", "D2_+1", "D2_x", "D4_+2", "D4_x1", "D8_1", "1x256", "iC1"] {
        let share = compare("B3/S23", DEFAULT_SOUP_GENERATIONS, soups(symmetry, 60));
        assert!(share > 0.9, "the fast path settled {share} of the soups of {symmetry}");
    }
    compare("B3/S2-i34q", DEFAULT_SOUP_GENERATIONS, soups("D2_+2", 60));
}

#[test]
fn the_paths_agree_on_what_has_settled_by_a_low_limit() {
    for max in [0, 100, 700, 3000] {
        compare("B3/S23", max, soups("D2_+1", 40));
        compare("B3/S2-i34q", max, soups("C1", 60));
    }
}

/// The glider is lifted long before it arrives, and must be put back in time, if only to graze.
#[test]
fn a_lifted_ship_meets_what_lies_in_its_way() {
    let glider = cells_of("bo$2bo$3o!");
    let targets = ["2o$2o!", "3o!", "2o$obo$o!", "bo$o$3o!", "b2o$2o$bo!", "bo2bo$o$o3bo$4o!"];
    let collisions = targets.into_iter().flat_map(|rle| {
        let (glider, target) = (glider.clone(), cells_of(rle));
        // Each target starts so that the glider crosses its path about when it is there.
        let start = match rle {
            "bo$o$3o!" => Cell::new(400, 8),
            "bo2bo$o$o3bo$4o!" => Cell::new(600, 200),
            _ => Cell::new(200, 200),
        };
        (-12..12).map(move |lane| {
            let moved = target.iter().map(|cell| *cell + start + Cell::new(lane, 0));
            let mut cells: Vec<Cell> = glider.iter().copied().chain(moved).collect();
            cells.sort_unstable();
            cells
        })
    });
    let share = compare("B3/S23", DEFAULT_SOUP_GENERATIONS, collisions);
    assert_eq!(share, 1.0);
}

#[test]
fn the_field_and_the_lifted_ships_are_the_soup() {
    for (rule, symmetry) in [("B3/S23", "D4_+1"), ("B3/S2-i34q", "C2_4")] {
        let (rule, control): (Rule, _) = (rule.parse().unwrap(), Control::default());
        let mut fast = FastPath::new(&rule, &control).unwrap();
        let mut most_lifted = 0;
        for soup in soups(symmetry, 60) {
            fast.settle(&soup, &control).unwrap();
            let (time, cells) = fast.advance(&soup, 2000, &control).unwrap();
            let stepper = ListStepper::new(&rule, &Int::ZERO);
            assert_eq!(cells, advanced(&soup, &stepper, time, &control).unwrap());
            most_lifted = most_lifted.max(fast.lifted_count());
        }
        assert!(most_lifted >= 4, "{rule}");
    }
}
