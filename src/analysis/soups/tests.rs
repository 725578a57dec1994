//! Holds the fast path to the slow one, soup by soup.

use super::fast::{FastEnding, FastPath};
use super::findings::{Findings, ObjectCounts};
use super::slow::SlowPath;
use super::worker::SoupWorker;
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
    let (mut worker, mut slow) =
        (SoupWorker::new(&rule, max, &control).unwrap(), SlowPath::new(&rule));
    let soups: Vec<Vec<Cell>> = soups.collect();
    let (numbers, soup) = (0..soups.len() as u64, |number: u64| Ok(soups[number as usize].clone()));
    let endings =
        FastPath::new(&rule, &control).unwrap().settle(numbers.clone(), soup, &control).unwrap();
    let (mut found, mut contenders) = (Findings::default(), Vec::new());
    worker.run(numbers, soup, &mut found, &mut contenders, &control).unwrap();
    let mut expected = ObjectCounts::default();
    for ((number, soup), ending) in (0..).zip(&soups).zip(&endings) {
        let place = format!("soup {number} in {rule} by {max}");
        let contender = contenders.binary_search_by_key(&number, |it| it.number).ok();
        let ash = slow.settle(soup, max, &control).unwrap();
        assert_eq!(contender.is_some(), ash.is_some(), "{place}");
        let (Some(contender), Some(ash)) = (contender.map(|at| &contenders[at]), ash) else {
            continue;
        };
        let objects = ash.parts().flat_map(|part| slow.separator.objects(part, &control).unwrap());
        let mut apgcodes: Vec<&String> = objects.map(|object| &object.apgcode).collect();
        apgcodes.iter().for_each(|apgcode| expected.count(apgcode, number));
        if let FastEnding::Settled(fast) = ending {
            let mut named: Vec<&String> = fast.parts.iter().flat_map(|it| &it.apgcodes).collect();
            apgcodes.sort();
            named.sort();
            assert_eq!(named, apgcodes, "{place}");
        }
        if number % 8 == 0 {
            let lifespan = u64::try_from(&slow.lifespan(soup, &ash, &control).unwrap()).unwrap();
            // A soup that only equals the record must not be passed over.
            let traced = worker.lifespan(soup, contender, lifespan, &control).unwrap();
            assert_eq!(traced, Some(lifespan), "{place}");
            assert!(lifespan <= contender.settled_by, "{place}");
        }
    }
    assert_eq!(found.objects, expected, "{rule} by {max}");
    let settled = endings.iter().filter(|ending| matches!(ending, FastEnding::Settled(_)));
    settled.count() as f64 / soups.len() as f64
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
            fast.settle(0..1, |_| Ok(soup.clone()), &control).unwrap();
            let (time, cells) = fast.advance(&soup, 2000, &control).unwrap();
            let stepper = ListStepper::new(&rule, &Int::ZERO);
            assert_eq!(cells, advanced(&soup, &stepper, time, &control).unwrap());
            most_lifted = most_lifted.max(fast.lifted_count());
        }
        assert!(most_lifted >= 4, "{rule}");
    }
}
