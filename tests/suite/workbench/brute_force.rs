//! Holds `until`, `envelope`, `replace` and `find` to the naive stepper and to sets of cells.

use std::collections::BTreeSet;
use std::iter::successors;

use lifeleap::operations::{AdvanceUntil, Envelope, Find, Operation, Replace};
use lifeleap::{Rect, Universe};
use proptest::prelude::*;

use crate::oracle::{self, Cells, cells_of, pattern_of, seeded};

/// Births and survivals: Life, HighLife, and a rule with other objects.
const RULES: [(u16, u16); 3] = [(0b1000, 0b1100), (0b100_1000, 0b1100), (0b1000, 0b1010)];

/// A glider, a spaceship, a blinker, a block, a boat, and two that soon settle.
const PIECES: [&str; 7] = ["glider", "lwss", "blinker", "block", "boat", "3o$bo!", "pi-heptomino"];

const GENERATIONS: usize = 700;

type Area = (i64, i64, i64, i64);

fn piece(index: usize) -> Cells {
    cells_of(Universe::load(PIECES[index]).unwrap().pattern())
}

/// One of the eight orientations, in no particular order but with the identity first.
fn turned(cells: &Cells, turn: u8) -> Cells {
    let sign = |bit: u8| if turn & bit == 0 { 1 } else { -1 };
    let swap = |&(x, y): &(i64, i64)| if turn & 4 == 0 { (x, y) } else { (y, x) };
    cells.iter().map(swap).map(|(x, y)| (x * sign(1), y * sign(2))).collect()
}

fn moved(cells: &Cells, (dx, dy): (i64, i64)) -> Cells {
    cells.iter().map(|(x, y)| (x + dx, y + dy)).collect()
}

fn inside(cells: &Cells, area: Option<Area>) -> Cells {
    let holds = |(x, y): &(i64, i64)| {
        area.is_none_or(|(left, top, w, h)| {
            (left..left + w).contains(x) && (top..top + h).contains(y)
        })
    };
    cells.iter().copied().filter(holds).collect()
}

fn rect((x, y, width, height): Area) -> Rect {
    Rect::new(x, y, width, height)
}

fn history(start: &Cells, rule: usize) -> impl Iterator<Item = Cells> + use<> {
    let rule = oracle::totalistic(RULES[rule].0, RULES[rule].1);
    successors(Some(start.clone()), move |cells| Some(oracle::step(cells, rule)))
}

fn universe(cells: &Cells, rule: usize) -> Universe {
    let name = oracle::totalistic_name(RULES[rule].0, RULES[rule].1);
    Universe::new(pattern_of(cells), name.parse().unwrap()).unwrap()
}

/// Pieces near the diagonals, so that some meet late and some never.
fn scene(reach: i64) -> impl Strategy<Value = Cells> {
    let placed = (0..PIECES.len() + 3, 0..8u8, -reach..reach, -4..4i64, any::<bool>());
    prop::collection::vec(placed, 1..6).prop_map(|pieces| {
        let place = |(index, turn, along, off, is_rising): (usize, u8, i64, i64, bool)| {
            let cells = turned(&piece(if index < PIECES.len() { index } else { 0 }), turn);
            moved(&cells, (along + off, if is_rising { -along } else { along }))
        };
        pieces.into_iter().flat_map(place).collect()
    })
}

fn area() -> impl Strategy<Value = Area> {
    (-90..90i64, -9..9i64, 1..40i64, 1..40i64).prop_map(|(x, off, w, h)| (x, x + off, w, h))
}

/// Each place where all cells of `shape` live and, unless it is embedded, none beside them.
fn places(shape: &Cells, cells: &Cells, is_embedded: bool, area: Option<Area>) -> Vec<(i64, i64)> {
    let (first, searched) = (shape.first().unwrap(), inside(cells, area));
    let fits = |place: &(i64, i64)| {
        let copy = moved(shape, *place);
        let mut ring =
            copy.iter().flat_map(|(x, y)| (0..9).map(move |at| (x + at % 3 - 1, y + at / 3 - 1)));
        copy.is_subset(&searched)
            && (is_embedded || ring.all(|at| copy.contains(&at) || !cells.contains(&at)))
    };
    searched.iter().map(|(x, y)| (x - first.0, y - first.1)).filter(fits).collect()
}

/// The cells of every copy of a piece of period 1, 2 or 4, in Life.
fn copies(index: usize, cells: &Cells, is_embedded: bool, area: Option<Area>) -> BTreeSet<Cells> {
    let shapes = history(&piece(index), 0)
        .take(4)
        .flat_map(|phase| (0..8).map(move |it| turned(&phase, it)));
    let copies_of = |shape: Cells| {
        places(&shape, cells, is_embedded, area).into_iter().map(move |place| moved(&shape, place))
    };
    shapes.flat_map(copies_of).collect()
}

fn reached(mut until: AdvanceUntil, start: &Universe, max: usize) -> Option<usize> {
    until.max = Some(max.into());
    let later = until.run(start).unwrap().universe?;
    Some(later.generation().try_into().unwrap())
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn until_finds_the_first_generation_of_a_population(
        cells in scene(70),
        rule in 0..RULES.len(),
        margin in 0..12usize,
        region in prop::option::weighted(0.3, area()),
    ) {
        let counts: Vec<usize> =
            history(&cells, rule).take(GENERATIONS + 1).map(|it| inside(&it, region).len()).collect();
        // Bounds that the first generations keep to, so that the answer comes late.
        let (least, most) = (*counts[..80].iter().min().unwrap(), counts[..80].iter().max().unwrap() + margin);
        let (mut above, mut below) = (AdvanceUntil::new(), AdvanceUntil::new());
        (above.above, above.region) = (Some(most.into()), region.map(rect));
        (below.below, below.region) = (Some(least.into()), region.map(rect));
        let start = universe(&cells, rule);
        prop_assert_eq!(reached(above, &start, GENERATIONS), counts.iter().position(|it| *it > most));
        prop_assert_eq!(reached(below, &start, GENERATIONS), counts.iter().position(|it| *it < least));
    }

    #[test]
    fn until_finds_the_first_change(cells in scene(70), rule in 0..RULES.len(), region in area()) {
        let mut until = AdvanceUntil::new();
        until.changes = Some(rect(region));
        let differs = |later: Cells| inside(&later, Some(region)) != inside(&cells, Some(region));
        let expected = history(&cells, rule).take(GENERATIONS + 1).position(differs);
        prop_assert_eq!(reached(until, &universe(&cells, rule), GENERATIONS), expected);
    }

    #[test]
    fn until_finds_the_first_copy(cells in scene(40), region in prop::option::weighted(0.3, area())) {
        let mut until = AdvanceUntil::new();
        (until.finds, until.region) = (Some("block".into()), region.map(rect));
        let block = piece(3);
        let expected = history(&cells, 0).take(301).position(|it| !places(&block, &it, false, region).is_empty());
        prop_assert_eq!(reached(until, &universe(&cells, 0), 300), expected);
    }

    #[test]
    fn an_envelope_is_the_union_of_the_generations(
        cells in scene(70),
        rule in 0..RULES.len(),
        generations in 0..GENERATIONS,
    ) {
        let found = Envelope::new(generations).run(&universe(&cells, rule)).unwrap();
        let expected: Cells = history(&cells, rule).take(generations + 1).flatten().collect();
        prop_assert_eq!(cells_of(found.universe.pattern()), expected);
    }

    #[test]
    fn an_embedded_needle_is_found_wherever_its_cells_live(
        seed in any::<u64>(),
        index in 0..5usize,
        region in prop::option::of((-20..0i64, -20..0i64, 5..40i64, 5..40i64)),
    ) {
        let cells = moved(&oracle::soup(seed, 24), (-12, -12));
        let mut find = Find::new(PIECES[index]);
        (find.embedded, find.region) = (true, region.map(rect));
        let found = find.run(&universe(&cells, 0)).unwrap();
        let number = |at: &lifeleap::Int| i64::try_from(at).unwrap();
        let mut corners: Vec<(i64, i64)> =
            found.listed().unwrap().map(|it| (number(&it.position.x), number(&it.position.y))).collect();
        let corner = |copy: &Cells| (copy.first().unwrap().0, copy.iter().map(|it| it.1).min().unwrap());
        let mut expected: Vec<(i64, i64)> = copies(index, &cells, true, region).iter().map(corner).collect();
        corners.sort_unstable();
        expected.sort_unstable();
        prop_assert_eq!(corners, expected);
    }

    #[test]
    fn replace_swaps_each_copy_in_its_orientation_and_phase(
        cells in scene(40),
        age in 0..4usize,
        offset in (-5..5i64, -5..5i64),
        region in prop::option::weighted(0.3, area()),
    ) {
        let cells = history(&cells, 0).nth(age).unwrap();
        let (old, new) = (piece(0), moved(&piece(1), offset));
        let (mut kept, mut added) = (cells.clone(), Cells::new());
        // The later two phases of a glider are mirror images of the first two.
        for (old, new) in history(&old, 0).zip(history(&new, 0)).take(2) {
            for turn in 0..8 {
                for place in places(&turned(&old, turn), &cells, false, region) {
                    kept = &kept - &moved(&turned(&old, turn), place);
                    added.extend(moved(&turned(&new, turn), place));
                }
            }
        }
        let mut replace = Replace::new(universe(&old, 0), universe(&new, 0));
        replace.region = region.map(rect);
        prop_assert_eq!(cells_of(replace.run(&universe(&cells, 0)).unwrap().pattern()), &kept | &added);
    }
}

#[test]
fn until_predicts_the_populations_of_guns_and_puffers_exactly() {
    for name in ["gosper-gun", "space-rake", "block-laying-switch-engine"] {
        let start = Universe::load(name).unwrap();
        let mut state = start.clone();
        for count in (1500..1560).step_by(13) {
            while state.pattern().population() <= count {
                state.step(1).unwrap();
            }
            let mut until = AdvanceUntil::new();
            until.above = Some(count.into());
            assert_eq!(
                reached(until, &start, 1 << 20),
                state.generation().try_into().ok(),
                "{name}"
            );
        }
    }
}
