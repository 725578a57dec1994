//! Salvos that pass, graze and collide, in layers and on the naive stepper.

use std::sync::Arc;
use std::sync::atomic::{AtomicI64, Ordering::Relaxed};

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::jumps::{Solver, run};
use super::{Cells, cells_of, naive, noise, transitions, tree_of};
use crate::geometry::Int;
use crate::hashlife::cubes::Streams;
use crate::hashlife::jump::Jump;

/// A ship, and how far it goes in a period.
#[derive(Clone, Copy, Debug)]
struct Ship {
    rule: &'static str,
    rows: &'static [&'static str],
    moves: (i64, i64),
    period: u64,
}

const GLIDER: Ship =
    Ship { rule: "B3/S23", rows: &[".o.", "..o", "ooo"], moves: (1, 1), period: 4 };

const SHIPS: [Ship; 5] = [
    GLIDER,
    Ship { rule: "B3/S2-i34q", rows: &[".o.", "o..", "ooo"], moves: (-1, 1), period: 4 },
    Ship { rule: "B3/S23", rows: &["o..o.", "....o", "o...o", ".oooo"], moves: (2, 0), period: 4 },
    Ship {
        rule: "B36/S23",
        rows: &["o.o.", "...o", "...o", "o..o", ".ooo"],
        moves: (0, 2),
        period: 4,
    },
    Ship { rule: "B2/S", rows: &["o.", ".o", ".o", "o."], moves: (1, 0), period: 1 },
];

impl Ship {
    /// A pattern that lies across the skew is reflected first.
    fn layers(self) -> Solver {
        let (dx, dy) = self.moves;
        Solver::Layers(Streams::opposed(dx.abs() as i32, dy as i32, self.period as u32))
    }

    /// So many cells short of the origin and so far to the side, some generations on. With a `way`
    /// of -1, it comes from the other side.
    fn placed(self, way: i64, (back, aside): (i64, i64), age: u64) -> Cells {
        let cells = (0..).zip(self.rows).flat_map(|(y, row)| {
            (0..).zip(row.chars()).filter(|(_, cell)| *cell == 'o').map(move |(x, _)| (x, y))
        });
        let (dx, dy) = (self.moves.0.signum(), self.moves.1.signum());
        let (across, down) = if dy == 0 { (0, aside) } else { (aside, 0) };
        let place = |(x, y)| (way * (x - back * dx) + across, way * (y - back * dy) + down);
        naive(&cells.collect(), transitions(self.rule), 0..age).into_iter().map(place).collect()
    }

    /// An irregular stream.
    fn stream(self, way: i64, aside: i64, count: usize, seed: usize) -> Cells {
        let ship = |at: usize| {
            let chance = noise(seed << 20 | at);
            let back = 70 + 45 * at as i64 + i64::from(chance % 24);
            self.placed(way, (back, aside), u64::from(chance >> 8) % self.period)
        };
        (0..count).flat_map(ship).collect()
    }

    /// Two streams that have yet to meet, with their lanes `gap` apart.
    fn salvos(self, gap: i64, count: usize, seed: usize) -> Cells {
        &self.stream(1, 0, count, seed) | &self.stream(-1, gap, count, seed + 1)
    }

    /// When the first ships of two streams are well past each other.
    fn generations_to_pass(self) -> u64 {
        110 * self.period / self.moves.0.abs().max(self.moves.1.abs()) as u64
    }
}

proptest! {
    #![proptest_config(Config { cases: 60, rng_seed: RngSeed::Fixed(1970), failure_persistence: None, ..Config::default() })]

    #[test]
    fn salvos_in_layers_run_as_the_naive_stepper_runs_them(
        ship in proptest::sample::select(&SHIPS[..]),
        gap in prop_oneof![-14i64..14, -90i64..90],
        (seed, first_step) in (0usize..1000, 1u64..70),
    ) {
        let (start, rule) = (ship.salvos(gap, 3, seed), transitions(ship.rule));
        let (mut tree, control) = tree_of(&start, None, 1);
        let end = first_step + ship.generations_to_pass().next_multiple_of(128);
        for span in [(0, first_step), (first_step, end)] {
            run(&mut tree, rule, span, ship.layers(), &control).1?;
        }
        prop_assert_eq!(cells_of(&tree), naive(&start, rule, 0..end));
    }
}

#[test]
fn two_ships_pass_only_where_they_do_not_graze() {
    for ship in SHIPS {
        let (rule, end) = (transitions(ship.rule), ship.generations_to_pass().next_multiple_of(32));
        let (mut passed, mut met) = (0, 0);
        for (gap, age) in (-14..14).flat_map(|gap| (0..4).map(move |age| (gap, age))) {
            let back = 80 + i64::from(noise((gap + 14) as usize * 4 + age as usize) % 16);
            let pair = [ship.placed(1, (80, 0), 0), ship.placed(-1, (back, gap), age)];
            let (mut tree, control) = tree_of(&(&pair[0] | &pair[1]), None, 1);
            let expected = in_batches(&cells_of(&tree), ship, end);
            let (jump, outcome) = run(&mut tree, rule, (0, end), ship.layers(), &control);
            assert!(outcome.is_ok() && cells_of(&tree) == expected, "{ship:?} {gap} {age}");
            let apart = pair.map(|alone| naive(&alone, rule, 0..end));
            let have_met = cells_of(&tree) != &apart[0] | &apart[1];
            met += usize::from(have_met);
            passed += usize::from(jump.cubes_passed > 0 && !have_met);
        }
        assert!(passed > 10 && met > 10, "{ship:?}: {passed} passed, {met} met");
    }
}

/// Long enough for all of both streams to pass.
const LONG: u64 = 1 << 17;

fn in_batches(start: &Cells, ship: Ship, length: u64) -> Cells {
    let (mut tree, control) = tree_of(start, None, 1);
    run(&mut tree, transitions(ship.rule), (0, length), Solver::Batches, &control).1.unwrap();
    cells_of(&tree)
}

#[test]
fn streams_are_found_in_any_rule_and_save_most_of_the_work() {
    for ship in [SHIPS[1], SHIPS[2], SHIPS[4]] {
        let start = ship.salvos(50, 600, 1);
        let [plain, chosen] = [u64::MAX, 8192].map(|survey_interval| {
            let (mut tree, control) = tree_of(&start, None, 1);
            let mut jump = Jump::new(transitions(ship.rule), &Int::ZERO, &LONG.into(), &control);
            jump.choice.forced_turn = Some(u64::MAX);
            jump.choice.survey_interval = survey_interval;
            jump.run(&mut tree).unwrap();
            (jump.cubes_solved, cells_of(&tree))
        });
        assert!(chosen.0 * 2 < plain.0, "{ship:?}: {} against {}", chosen.0, plain.0);
        assert!(chosen.1 == plain.1 && chosen.1.len() >= start.len() * 3 / 4);
    }
}

#[test]
fn layers_are_dropped_where_nothing_passes() {
    let (start, rule) = (GLIDER.salvos(3, 40, 2), transitions(GLIDER.rule));
    let (mut tree, control) = tree_of(&start, None, 1);
    let mut jump = Jump::new(rule, &Int::ZERO, &4096.into(), &control);
    jump.choice.forced_streams = Some(Streams::opposed(1, 0, 2));
    (jump.choice.next_look, jump.choice.forced_turn) = (0, Some(u64::MAX));
    (jump.choice.survey_interval, jump.choice.layered_trial) = (1, 2000);
    jump.run(&mut tree).unwrap();
    assert_eq!(jump.choice.survey_interval, 8000, "it is raised when layers are dropped");
    assert_eq!(cells_of(&tree), in_batches(&start, GLIDER, 4096));
}

#[test]
fn collections_and_interruptions_leave_layers_exact() {
    let streams = [(1, 0), (-1, 40)].map(|(way, aside)| (way, GLIDER.stream(way, aside, 1200, 3)));
    let (rule, end) = (transitions(GLIDER.rule), 4 * LONG + 76);
    let (mut tree, control) = tree_of(&(&streams[0].1 | &streams[1].1), Some(8 << 20), 1);
    let (mut now, mut stops, mut collections, mut passes) = (0, 0, 0, 0);
    while now < end {
        let allowance = Arc::new(AtomicI64::new(10_000 << stops.min(8)));
        let metered = control.with_allowance(allowance);
        let (jump, outcome) = run(&mut tree, rule, (now, end), GLIDER.layers(), &metered);
        assert_eq!(jump.tally.blocks.load(Relaxed), 0, "the cubes did it all");
        now += jump.done.to::<u64>().unwrap();
        stops += u32::from(outcome.is_err());
        (collections, passes) = (collections + jump.collections, passes + jump.cubes_passed);
    }
    assert!(stops > 1 && collections > 1 && passes > 1, "{stops} {collections} {passes}");
    let flown = streams.iter().flat_map(|(way, cells)| {
        let distance = way * end as i64 / 4;
        cells.iter().map(move |(x, y)| (x + distance, y + distance))
    });
    assert!(cells_of(&tree) == flown.collect());
}
