//! The algebra and `find` against a set of cells, near the origin and beyond 2^64.

use std::collections::{BTreeMap, BTreeSet};

use lifeleap::query::FindOptions;
use lifeleap::{Colour, Int, PasteMode, Pattern, Point, Rect, Rule, Symmetry, Universe};
use proptest::collection::{btree_set, vec};
use proptest::prelude::*;
use proptest::sample::select;

use crate::oracle::{self, Cells, cells_of, pattern_of};

fn some_cells() -> impl Strategy<Value = Cells> {
    (btree_set((0i64..90, 0i64..70), 0..900), -100i64..50, -100i64..50)
        .prop_map(|(cells, dx, dy)| moved(&cells, dx, dy))
}

fn far_point() -> impl Strategy<Value = Point> {
    let coordinate =
        || (any::<i32>(), 0u32..100, -70..70).prop_map(|(a, bits, b)| (Int::from(a) << bits) + b);
    (coordinate(), coordinate()).prop_map(Point::from)
}

fn moved(cells: &Cells, dx: i64, dy: i64) -> Cells {
    cells.iter().map(|(x, y)| (x + dx, y + dy)).collect()
}

fn turned(cells: &Cells, symmetry: Symmetry) -> Cells {
    let image = |&(x, y): &(i64, i64)| match symmetry {
        Symmetry::Identity => (x, y),
        Symmetry::Rot90 => (-y, x),
        Symmetry::Rot180 => (-x, -y),
        Symmetry::Rot270 => (y, -x),
        Symmetry::FlipX => (-x, y),
        Symmetry::FlipY => (x, -y),
        Symmetry::Transpose => (y, x),
        Symmetry::AntiTranspose => (-y, -x),
    };
    cells.iter().map(image).collect()
}

/// Left, top, right and bottom, inclusive.
fn edges(cells: &Cells) -> Option<[i64; 4]> {
    let rows = || cells.iter().map(|cell| cell.1);
    Some([cells.first()?.0, rows().min()?, cells.last()?.0, rows().max()?])
}

fn within(cells: &Cells, [left, top, right, bottom]: [i64; 4]) -> Cells {
    cells
        .iter()
        .copied()
        .filter(|(x, y)| (left..=right).contains(x) && (top..=bottom).contains(y))
        .collect()
}

fn at_origin(cells: &Cells) -> Cells {
    let [left, top, ..] = edges(cells).unwrap();
    moved(cells, -left, -top)
}

/// The same cells, in a tree whose squares lie differently.
fn misaligned(cells: &Cells, by: i64) -> Pattern {
    pattern_of(&moved(cells, by, -3 * by)).shift(-by, 3 * by)
}

fn colours_of(pattern: &Pattern) -> BTreeMap<(i64, i64), Colour> {
    cells_of(pattern).into_iter().map(|cell| (cell, pattern.colour(cell).unwrap())).collect()
}

proptest! {
    #![proptest_config(oracle::seeded(48))]

    #[test]
    fn queries_match_the_set(cells in some_cells(), by in 0i64..99) {
        let pattern = misaligned(&cells, by);
        prop_assert_eq!(pattern.population(), Int::from(cells.len()));
        let bounds = edges(&cells).map(|[x, y, right, bottom]| Rect::new(x, y, right - x + 1, bottom - y + 1));
        prop_assert_eq!(pattern.bounds(), bounds);
        let mut by_rows: Vec<_> = cells.iter().copied().collect();
        by_rows.sort_by_key(|(x, y)| (*y, *x));
        prop_assert!(pattern.cells().eq(by_rows.into_iter().map(Point::from)));
        for x in -120..150 {
            prop_assert_eq!(pattern.state((x, x / 2)).is_alive(), cells.contains(&(x, x / 2)));
        }
        prop_assert!(pattern.same_cells(&pattern_of(&cells))?);
        if let Some(cell) = cells.iter().nth(cells.len() / 2) {
            prop_assert!(!pattern.same_cells(&pattern.with_state(*cell, lifeleap::State::DEAD)?)?);
        }
    }

    #[test]
    fn operations_match_the_sets(a in some_cells(), b in some_cells(), by in 0i64..99, far in far_point()) {
        let there = |pattern: Pattern| pattern.shift(&far.x, &far.y);
        let back = |pattern: Pattern| cells_of(&pattern.shift(-&far.x, -&far.y));
        let (left, right) = (there(pattern_of(&a)), there(misaligned(&b, by)));
        prop_assert_eq!(back(left.union(&right)?), &a | &b);
        prop_assert_eq!(back(left.intersection(&right)?), &a & &b);
        prop_assert_eq!(back(left.difference(&right)?), &a - &b);
        prop_assert_eq!(back(left.symmetric_difference(&right)?), &a ^ &b);
        let covered = edges(&b).map(|edges| within(&a, edges)).unwrap_or_default();
        prop_assert_eq!(back(left.paste(&right, PasteMode::Copy)?), &(&a - &covered) | &b);
        prop_assert_eq!(back(left.paste(&right, PasteMode::And)?), &a - &(&covered - &b));
    }

    #[test]
    fn a_region_is_exact_inside_a_vast_tree(
        cells in some_cells(),
        (x, y, width, height) in (-120i64..60, -120i64..60, 1i64..150, 1i64..150),
        far in far_point(),
    ) {
        let beacon = Point::new(far.x.abs() + 1000, far.y);
        let pattern = pattern_of(&cells).union(&Pattern::from_cells([&beacon])?)?;
        let (region, inside) = (Rect::new(x, y, width, height), within(&cells, [x, y, x + width - 1, y + height - 1]));
        prop_assert_eq!(&cells_of(&pattern.crop(&region)?), &inside);
        let outside = (&cells - &inside).into_iter().map(Point::from).chain([beacon]);
        prop_assert!(pattern.erase(&region)?.same_cells(&Pattern::from_cells(outside)?)?);
    }

    #[test]
    fn transforming_and_stepping_commute(
        cells in some_cells(),
        symmetry in select(&Symmetry::ALL[..]),
        far in far_point(),
        generations in 0u32..300,
    ) {
        prop_assert_eq!(cells_of(&pattern_of(&cells).transform(symmetry)?), turned(&cells, symmetry));
        let both = pattern_of(&cells).union(&pattern_of(&cells).shift(&far.x, &far.y))?;
        let run = |pattern: Pattern| Universe::new(pattern, Rule::life())?.advanced(generations);
        let stepped_first = run(both.clone())?.pattern().transform(symmetry)?;
        prop_assert!(stepped_first.same_cells(run(both.transform(symmetry)?)?.pattern())?);
    }

    #[test]
    fn edits_keep_colours(a in some_cells(), b in some_cells(), colours in any::<[[u8; 3]; 2]>()) {
        let [below, above] = colours.map(|[red, green, blue]| Colour::new(red, green, blue));
        let pattern = pattern_of(&a).painted(below).union(&misaligned(&b, 7).painted(above))?;
        let edited = pattern.shift(3, 4).transform(Symmetry::Rot90)?.crop(&Rect::new(-50, -50, 100, 100))?;
        let edit = |cells: &Cells| within(&turned(&moved(cells, 3, 4), Symmetry::Rot90), [-50, -50, 49, 49]);
        let painted = |cells: Cells, colour: Colour| cells.into_iter().map(move |cell| (cell, colour));
        let expected: BTreeMap<_, _> = painted(edit(&a), below).chain(painted(edit(&b), above)).collect();
        prop_assert_eq!(colours_of(&edited), expected);
    }

    #[test]
    fn find_lists_exactly_the_isolated_copies(
        copies in vec((0usize..32, -60i64..60, -60i64..60), 0..60),
        gap in prop_oneof![Just(None), (6i64..70).prop_map(Some)],
        far in far_point(),
    ) {
        // One glider, or two with a gap that may span several parts of the matcher.
        let glider: Cells = [(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)].into();
        let needle = gap.map_or(glider.clone(), |gap| &glider | &moved(&glider, gap, gap / 3));
        let phase = |phase: u64| (0..phase).fold(needle.clone(), |cells, _| oracle::step(&cells, oracle::life));
        let shapes: Vec<Cells> = (0..32).map(|at| at_origin(&turned(&phase(at / 8), Symmetry::ALL[at as usize % 8]))).collect();
        let haystack: Cells = copies.iter().flat_map(|(shape, x, y)| moved(&shapes[*shape], *x, *y)).collect();

        let mut expected: BTreeSet<Cells> = BTreeSet::new();
        for shape in &shapes {
            let first = shape.first().unwrap();
            for copy in haystack.iter().map(|(x, y)| moved(shape, x - first.0, y - first.1)) {
                let mut around = copy.iter().flat_map(|(x, y)| (0..9).map(move |at| (x + at % 3 - 1, y + at / 3 - 1)));
                if around.all(|cell| haystack.contains(&cell) == copy.contains(&cell)) {
                    expected.insert(copy.clone());
                }
            }
        }

        let universe = Universe::new(pattern_of(&haystack).shift(&far.x, &far.y), Rule::life())?;
        let found = universe.find(&pattern_of(&needle), &FindOptions::default())?;
        let copy_of = |found: &lifeleap::query::Match| {
            let Point { x, y } = &found.position - &far;
            let shape = at_origin(&turned(&phase(found.phase), found.transform));
            moved(&shape, (&x).try_into().unwrap(), (&y).try_into().unwrap())
        };
        prop_assert_eq!(found.total, Int::from(expected.len()));
        prop_assert_eq!(found.matches.iter().map(copy_of).collect::<BTreeSet<_>>(), expected);
    }
}
