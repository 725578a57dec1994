//! Checks every instruction set that this CPU can run against a cell-by-cell stepper.

use super::cube::Face;
use super::simd::InstructionSet;
use super::{Core, CubeCells, Kernel, Leaf, STRIP_ROWS, Towards, Windows};
use crate::rule::Transition;

const MOORE: usize = 0b111_101_111;

/// Arbitrary but repeatable bits.
fn noise(seed: u64, index: usize) -> u64 {
    let mixed = (seed << 32 | index as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    let mixed = (mixed ^ mixed >> 32).wrapping_mul(0xd6e8_feb8_6659_fd93);
    mixed ^ mixed >> 32
}

/// Bit `n` of `births` and of `survivals` is for `n` live cells among `neighbours`.
fn totalistic(births: u64, survivals: u64, neighbours: usize) -> Transition {
    Transition::from_fn(|cells| {
        let counts = if cells & Transition::CENTRE == 0 { births & !1 } else { survivals };
        counts >> (cells & neighbours).count_ones() & 1 == 1
    })
}

/// The least of a neighbourhood's rotations and reflections.
fn isotropic_class(cells: usize) -> usize {
    let moved = |cells: usize, places: [usize; 9]| -> usize {
        (0..9).map(|bit| (cells >> bit & 1) << places[bit]).sum()
    };
    let turns = (0..4).scan(cells, |cells, _| {
        *cells = moved(*cells, [2, 5, 8, 1, 4, 7, 0, 3, 6]);
        Some((*cells).min(moved(*cells, [2, 1, 0, 5, 4, 3, 8, 7, 6])))
    });
    turns.min().unwrap()
}

/// Life, rules that are hardly rules, and random ones of every family.
fn rules() -> Vec<[Transition; 2]> {
    let life = totalistic(0b1000, 0b1100, MOORE);
    let mut steady = vec![life, Transition::from_fn(|_| false), Transition::from_fn(|n| n != 0)];
    steady.extend([0, 4, 7].map(|bit| Transition::from_fn(|cells| cells >> bit & 1 == 1)));
    for seed in 1..4 {
        for neighbours in [MOORE, 0b010_101_010, 0b110_101_011] {
            steady.push(totalistic(noise(seed, neighbours), noise(seed, 0), neighbours));
        }
        let chance =
            |cells: usize, odds: u64| cells != 0 && noise(seed, cells).is_multiple_of(odds);
        let near_life = |cells| life.is_alive_next(cells) != chance(isotropic_class(cells), 30);
        steady.push(Transition::from_fn(near_life));
        steady.push(Transition::from_fn(|cells| chance(isotropic_class(cells), 2)));
        steady.push(Transition::from_fn(|cells| chance(cells, 2)));
    }
    let alternating = [[steady[9], steady[12]], [life, steady[6]]];
    steady.iter().map(|rule| [*rule; 2]).chain(alternating).collect()
}

/// A rule on each instruction set: interpreting its draft, and then with a shortened circuit, which
/// is machine code where there can be any.
fn for_each_kernel(rule: [Transition; 2], mut check: impl FnMut(&Kernel)) {
    for instructions in InstructionSet::available() {
        let kernel = Kernel::new(rule, instructions);
        check(&kernel);
        if let Some(compiler) = &kernel.compiler {
            let is_x86 = instructions.name().starts_with("avx");
            assert_eq!(compiler.warm_up(), is_x86, "{}", instructions.name());
            check(&kernel);
        }
    }
}

/// Steps cells laid out row after row, in which each row's end touches the next row's start.
fn step_naively(cells: &[bool], width: usize, rule: &Transition) -> Vec<bool> {
    let next = |index: usize| {
        let places = (0..9).map(|n| (index + n / 3 * width + n % 3).wrapping_sub(width + 1));
        let states = places.map(|place| usize::from(cells.get(place) == Some(&true)));
        rule.is_alive_next(states.fold(0, |bits, state| bits << 1 | state))
    };
    (0..cells.len()).map(next).collect()
}

/// The leaves of a block, given each cell's state.
fn leaves_of(is_alive: impl Fn(usize, usize) -> bool) -> [Leaf; 4] {
    [(0, 0), (32, 0), (0, 32), (32, 32)].map(|(left, top)| leaf_at(left, top, &is_alive))
}

fn leaf_at(left: usize, top: usize, is_alive: impl Fn(usize, usize) -> bool) -> Leaf {
    Leaf(std::array::from_fn(|y| {
        (0..32).map(|x| u32::from(is_alive(left + x, top + y)) << x).sum()
    }))
}

fn check_block(rule: [Transition; 2], seed: u64, is_in_soup: impl Fn(usize, usize) -> bool) {
    let is_alive = |index| is_in_soup(index % 64, index / 64) && noise(seed, index) & 1 == 1;
    let mut cells: Vec<bool> = (0..64 * 64).map(is_alive).collect();
    let leaves = leaves_of(|x, y| cells[64 * y + x]);
    let starts_odd = seed % 2 == 1;
    let mut expected = Vec::new();
    for generation in 0..16 {
        cells = step_naively(&cells, 64, &rule[(generation + usize::from(starts_odd)) % 2]);
        expected.push(leaf_at(16, 16, |x, y| cells[64 * y + x]));
    }
    for_each_kernel(rule, |kernel| {
        for (generations, expected) in (1..).zip(&expected) {
            // The block takes each lane in turn, and then a place outside any whole group.
            let place = (generations as usize + seed as usize) % 9;
            let (mut centres, mut blocks) = ([Leaf([1; 32]); 9], [[&Leaf::EMPTY; 4]; 9]);
            blocks[place] = leaves.each_ref();
            kernel.advance(&blocks, starts_odd, generations, &mut centres);
            let case =
                format!("{}, seed {seed}, {generations} generations", kernel.instructions.name());
            assert_eq!(std::mem::take(&mut centres[place]), *expected, "{case}");
            assert_eq!(centres, [Leaf::EMPTY; 9], "{case}");
        }
    });
}

#[test]
fn blocks_advance_as_their_cells_do() {
    for (seed, rule) in (0..).zip(rules()) {
        check_block(rule, seed, |_, _| true);
    }
}

#[test]
fn blocks_that_settle_stop_in_the_right_phase() {
    let high_life = totalistic(0b100_1000, 0b1100, MOORE);
    for rule in [[high_life; 2], *rules().last().unwrap()] {
        for seed in 0..30 {
            let is_near = |at: usize, axis| at.abs_diff(10 + noise(seed, axis) as usize % 44) <= 1;
            check_block(rule, seed, |x, y| is_near(x, 1) && is_near(y, 2));
        }
    }
}

#[test]
fn a_cell_at_the_speed_of_light_is_not_taken_for_too_far_away() {
    // Each rule copies a diagonal neighbour. The cell ends in the nearest corner of the middle.
    for (neighbour, start, end) in [(8, 0, 16), (0, 63, 47)] {
        let rule = Transition::from_fn(|cells| cells >> neighbour & 1 == 1);
        let leaves = leaves_of(|x, y| (x, y) == (start, start));
        for_each_kernel([rule; 2], |kernel| {
            let mut centre = [Leaf::default()];
            kernel.advance(&[leaves.each_ref()], false, 16, &mut centre);
            assert_eq!(
                centre,
                [leaf_at(16, 16, |x, y| (x, y) == (end, end))],
                "{}",
                kernel.instructions.name()
            );
        });
    }
}

#[test]
fn bitmaps_step_as_their_cells_do() {
    for (seed, rule) in (0..).zip(rules()) {
        let (stride, is_odd) = (8 + seed as usize % 11, seed % 2 == 1);
        let (margin, words) = (stride + 1, 2 * STRIP_ROWS * stride);
        let source: Vec<u64> = (0..words + 2 * margin).map(|index| noise(seed, index)).collect();
        let bits = |word: u64| (0..64).map(move |bit| word >> bit & 1 == 1);
        let cells: Vec<bool> = source.iter().copied().flat_map(bits).collect();
        let expected = step_naively(&cells, 64 * stride, &rule[usize::from(is_odd)]);
        for_each_kernel(rule, |kernel| {
            let mut target = vec![0; words];
            kernel.step_bitmap(&source, stride, is_odd, &mut target);
            let stepped: Vec<bool> = target.into_iter().flat_map(bits).collect();
            let is_right = stepped == expected[64 * margin..64 * (margin + words)];
            assert!(is_right, "{}, rule {seed}", kernel.instructions.name());
        });
    }
}

/// The faces of the leaf at (`left`, `top`) to the west and to the north, from each generation's
/// cells in the sliding frame.
fn faces_at(left: usize, top: usize, history: &[impl Fn(usize, usize) -> bool]) -> [Face; 2] {
    let (mut west, mut north) = (Face::EMPTY, Face::EMPTY);
    for (time, is_alive) in history.iter().enumerate() {
        let beside = |y: usize| {
            let pair = u32::from(is_alive(left - 2, y)) | u32::from(is_alive(left - 1, y)) << 1;
            pair << (30 - time % 16 * 2)
        };
        (0..32).for_each(|y| west.0[time / 16 * 32 + y] |= beside(top + y));
        for row in 0..2 {
            north.0[2 * time + row] = leaf_at(left, top - 2, is_alive).0[row];
            north.0[64 + time / 16 * 2 + row] |= beside(top - 2 + row);
        }
    }
    [west, north]
}

fn check_cube(rule: [Transition; 2], seed: u64, is_in_soup: impl Fn(usize, usize) -> bool) {
    // Wide enough for all that can reach the leaf.
    const SIDE: usize = 100;
    const AT: usize = 67;
    let is_alive = |index| is_in_soup(index % SIDE, index / SIDE) && noise(seed, index) & 1 == 1;
    let mut generations: Vec<Vec<bool>> = vec![(0..SIDE * SIDE).map(is_alive).collect()];
    for time in 0..32 {
        generations.push(step_naively(&generations[time], SIDE, &rule[time % 2]));
    }
    let history: Vec<_> = (generations.iter().enumerate())
        .map(|(time, cells)| {
            move |x: usize, y: usize| cells.get((y - time) * SIDE + x - time) == Some(&true)
        })
        .collect();
    let cases = [1, 2, 15, 16, 17, 31, 32].map(|length| {
        let [east, _] = faces_at(AT + 32, AT, &history[..length]);
        let [_, south] = faces_at(AT, AT + 32, &history[..length]);
        (length, CubeCells { state: leaf_at(AT, AT, history[length]), columns: east, rows: south })
    });
    let (state, [west, north]) = (leaf_at(AT, AT, history[0]), faces_at(AT, AT, &history[..32]));
    let inputs = CubeCells { state, columns: west, rows: north };
    for_each_kernel(rule, |kernel| {
        for (length, expected) in &cases {
            let (mut result, mut traced) = (CubeCells::EMPTY, CubeCells::EMPTY);
            kernel.advance_cube(&inputs, *length as u32, &mut result);
            let name = kernel.instructions.name();
            assert_eq!(result, *expected, "{name}, seed {seed}, {length} generations");
            let mut trace = vec![Leaf::EMPTY; length + 1];
            kernel.trace_cube(&inputs, &mut trace, &mut traced);
            assert_eq!(traced, result);
            let states = history[..=*length].iter().map(|is_alive| leaf_at(AT, AT, is_alive));
            assert!(states.eq(trace), "{name}, seed {seed}, {length} generations");
        }
    });
    let mut listed: Vec<[i32; 3]> =
        west.cells_to_the_west().chain(north.cells_to_the_north()).collect();
    listed.sort_unstable();
    let square = (-2..32).flat_map(|x| (-2..32).map(move |y| (x, y)));
    let outside = square.filter(|(x, y)| *x.min(y) < 0);
    let places = outside.flat_map(|(x, y)| (0..32).map(move |time| [x, y, time]));
    let at = |offset: i32| AT.saturating_add_signed(offset as isize);
    assert!(places.filter(|[x, y, time]| history[*time as usize](at(*x), at(*y))).eq(listed));
}

#[test]
fn cubes_advance_as_their_cells_do() {
    for (seed, rule) in (0..).zip(rules()) {
        check_cube(rule, seed, |_, _| true);
    }
}

#[test]
fn cubes_notice_cells_that_come_late_or_only_at_the_corner() {
    // In the sliding frame, the first rule moves cells two steps a generation and the second one.
    for neighbour in [8, 4] {
        let rule = Transition::from_fn(|cells| cells >> neighbour & 1 == 1);
        for (seed, at) in (0..).zip([3, 5, 34, 35, 36, 48, 49, 50, 65, 90]) {
            check_cube([rule; 2], seed, |x, y| x.abs_diff(at) <= 1 && y.abs_diff(at) <= 1);
        }
    }
}

#[test]
fn windows_advance_as_their_cells_do_and_report_their_changes() {
    const SIDE: usize = Core::SIDE;
    for (seed, rule) in (0..).zip(rules()) {
        let (towards, first, own) = match seed / 2 % 2 {
            0 => (Towards::SouthEast, Core::MARGIN, 0),
            _ => (Towards::NorthWest, SIDE - Core::MARGIN, 3),
        };
        let core_at = |cells: &[bool], left: usize, top: usize| {
            let is_alive = |x: usize, y: usize| cells.get(y * 2 * SIDE + x) == Some(&true);
            Core::from_leaf(&leaf_at(left, top, is_alive))
        };
        let mut cells: Vec<bool> =
            (0..4 * SIDE * SIDE).map(|at| noise(seed, at) & 1 == 1).collect();
        // Three neighbours, and five tiles that share them.
        let quarter = |place: usize| core_at(&cells, place % 2 * SIDE, place / 2 * SIDE);
        let sources = [1, 2, 3, 0, 0, 0, 0, 0].map(|place| quarter(place ^ own));
        for generations in 1..=3 {
            cells = step_naively(&cells, 2 * SIDE, &rule[(seed + generations - 1) as usize % 2]);
            let expected = core_at(&cells, first, first);
            // The old cores differ from it in one cell, just inside or outside the shared bands.
            let (inside, outside) = if own == 0 { (SIDE - 6, SIDE - 7) } else { (5, 6) };
            let cells =
                [(outside, outside), (inside, outside), (outside, inside), (inside, inside)];
            let mut olds = [expected; 5];
            olds.iter_mut().zip(cells).for_each(|(old, (x, y))| old.flip(y, 1 << x));
            let readers = olds.map(|old| (old ^ expected).readers(towards));
            assert_eq!(readers, [0b0001, 0b0011, 0b0101, 0b1111, 0]);
            for_each_kernel(rule, |kernel| {
                let (mut targets, mut changes) = ([Core::EMPTY; 8], [0xff; 5]);
                targets[3..].copy_from_slice(&olds);
                let windows = Windows {
                    towards,
                    generations: generations as u32,
                    tiles: &[3, 4, 5, 6, 7],
                    neighbours: &[[0, 1, 2]; 8],
                    sources: &sources,
                    targets: &mut targets,
                    changes: &mut changes,
                };
                kernel.advance_windows(windows, seed % 2 == 1);
                let name = kernel.instructions.name();
                assert_eq!(targets[3..], [expected; 5], "{name}, rule {seed}");
                assert_eq!(changes, readers, "{name}, rule {seed}");
            });
        }
    }
}
