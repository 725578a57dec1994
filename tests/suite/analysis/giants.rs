//! Patterns that are too large to search: loops of gliders, and fleets.

use lifeleap::query::Kind;
use lifeleap::{Int, Pattern, Symmetry};
use proptest::prelude::*;
use proptest::sample::select;

use super::*;
use crate::program::Folder;

/// A still life that turns a glider by a right angle, and can do so every 43 generations.
const SNARK: &str = "6b2o3b2o$6b2o2bob3o$10bo4bo$6b4ob2o2bo$6bo2bobobob2o$9bobobobo$10b2obobo$14bo2$2o$bo7b2o$bobo5b2o$2b2o7$12b2o$12bo$13b3o$15bo!";

/// Four Snarks in a square, and gliders on the way to each.
struct Loop {
    cells: Cells,
    lap: i64,
}

impl Loop {
    /// A glider flies for `side` periods between two Snarks. Each is given by its side of the
    /// square, and by the generations that it has yet to fly there.
    fn new(side: i64, gliders: impl IntoIterator<Item = (usize, i64)>) -> Self {
        let (snark, input) = (cells(SNARK), moved(&cells("3o$2bo$bo!"), 3, 20));
        let step = |cells: &Cells| oracle::step(cells, oracle::life);
        let turned = |cells: &Cells| cells.iter().map(|&(x, y)| (-y, x)).collect::<Cells>();
        let corner = |cells: &Cells| *cells.iter().min().unwrap();
        let is_input_turned = |output: &Cells| {
            let ((x, y), (from_x, from_y)) = (corner(output), corner(&turned(&input)));
            (moved(&turned(&input), x - from_x, y - from_y) == *output)
                .then_some((x - from_x, y - from_y))
        };
        let states = std::iter::successors(Some(&snark | &input), |cells| Some(step(cells)));
        let (delay, (x, y)) = (0..200)
            .zip(states)
            .skip(150)
            .find_map(|(time, all)| Some((time, is_input_turned(&(&all - &snark))?)))
            .expect("the glider comes out turned");
        let phases: Vec<Cells> =
            std::iter::successors(Some(input.clone()), |cells| Some(step(cells))).take(4).collect();
        let mut sides = [(); 4].map(|()| snark.clone());
        for (at, time) in gliders {
            let periods = (-time).div_euclid(4);
            sides[at].extend(moved(&phases[(-time).rem_euclid(4) as usize], periods, -periods));
        }
        let onward = |cells: &Cells| moved(&turned(cells), x + side, y + side);
        let cells = sides.iter().rev().fold(Cells::new(), |later, own| own | &onward(&later));
        Self { cells, lap: 4 * (delay + 4 * side) }
    }
}

/// So many gliders on each of the first `sides`, at irregular gaps of 50 to 305 generations.
fn tape(seed: u64, sides: usize, count: usize) -> Vec<(usize, i64)> {
    let (mut random, mut time) = (seed, 0);
    let glider = |index: usize| {
        random =
            random.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        time = if index.is_multiple_of(count) { 0 } else { time } + 50 + (random >> 56) as i64;
        (index / count, time)
    };
    (0..sides * count).map(glider).collect()
}

fn speed(universe: &Universe, period: Option<i64>) -> lifeleap::Result<Analysis> {
    let mut options = IdentifyOptions::default();
    (options.period, options.statistics) = (period.map(Int::from), Some(false));
    universe.identify(&options)
}

#[test]
fn a_loop_takes_its_lap_on_the_naive_stepper() {
    let Loop { cells, lap } = Loop::new(100, tape(1, 4, 1).into_iter().take(3));
    let later = (0..lap).fold(cells.clone(), |cells, _| oracle::step(&cells, oracle::life));
    assert_eq!(later, cells);
}

proptest! {
    #![proptest_config(oracle::seeded(6))]

    // The search alone reaches a few million generations on these.
    #[test]
    fn a_glider_loop_is_proved_in_any_orientation_and_phase(
        seed: u64,
        side in 1i64 << 24..1 << 36,
        sides in 1usize..=4,
        count in select(&[12usize, 100][..]),
        symmetry in select(&Symmetry::ALL[..]),
        generation in prop_oneof![0i64..20_000, 0i64..1 << 38],
    ) {
        let Loop { cells, lap } = Loop::new(side, tape(seed, sides, count));
        let turned = oracle::pattern_of(&cells).transform(symmetry).unwrap().shift(Int::ONE << 70, 5);
        let start = Universe::new(turned, Rule::life()).unwrap().advanced(generation).unwrap();
        let found = speed(&start, None).unwrap();
        prop_assert_eq!((found.kind, found.period), (Kind::Oscillator, Some(lap.into())));
        prop_assert_eq!((found.proved, found.predicted, found.starts_at), (true, false, Some(0.into())));
    }
}

#[test]
fn a_tape_that_repeats_itself_has_a_part_of_the_lap_as_its_period() {
    let same =
        (0..4).flat_map(|side| tape(3, 1, 20).into_iter().map(move |(_, time)| (side, time)));
    let Loop { mut cells, lap } = Loop::new(
        1 << 30,
        same.chain([(0, 50_000), (2, 50_000)]).chain(
            tape(4, 1, 12).into_iter().flat_map(|(_, time)| [(0, 6000 + time), (2, 6000 + time)]),
        ),
    );
    cells.extend(moved(&super::cells("3o!"), 500, 0));
    assert_eq!(speed(&universe(&cells, "Life"), None).unwrap().period, Some((lap / 2).into()));
}

#[test]
fn a_long_tape_is_predicted_and_says_how_to_prove_it() {
    let Loop { cells, lap } = Loop::new(1 << 20, tape(5, 4, 10_000));
    let (whole, folder) = (universe(&cells, "Life"), Folder::new());
    whole.save(folder.root().join("loop.mc")).unwrap();
    assert_eq!(
        folder.output("speed loop.mc"),
        format!(
            "stationary (oscillator, predicted from its tape; period {lap}); \
             to prove it, run `speed --period {lap}` on this pattern"
        )
    );
    let found = folder.json("identify loop.mc");
    assert_eq!((&found["period"], &found["proved"]), (&lap.to_string().into(), &false.into()));
    assert_eq!(settle(&whole).lifespan, None);
}

#[test]
fn a_damaged_tape_is_never_proved() {
    // Far behind the gliders that are sampled, one follows another too closely for a Snark.
    let damage = [(1, 3_000_000), (1, 3_000_030)];
    let Loop { cells, lap } = Loop::new(1 << 20, tape(6, 4, 70).into_iter().chain(damage));
    let damaged = universe(&cells, "Life");
    assert!(!damaged.advanced(lap).unwrap().pattern().same_cells(damaged.pattern()).unwrap());
    let found = speed(&damaged, None).unwrap();
    assert!(found.period.is_none() && !found.predicted, "{found:?}");
    assert!(speed(&damaged, Some(lap)).unwrap_err().to_string().contains("does not repeat"));

    let Loop { cells, .. } = Loop::new(1 << 20, tape(6, 4, 10_000).into_iter().chain(damage));
    assert!(!speed(&universe(&cells, "Life"), None).unwrap().proved);
}

#[test]
fn gollys_demonoid_has_its_published_speed() {
    let Some(folder) = crate::golly::collection() else { return };
    let file = folder.join("HashLife/demonoid-c512-hashlife-friendly.mc.gz");
    let found = speed(&life(file.to_str().unwrap()), None).unwrap();
    assert_eq!((found.speed().unwrap().as_str(), found.proved), ("c/512 diagonal", true));
    assert_eq!(
        (found.period, found.displacement),
        (Some((1 << 21).into()), Some((4096, -4096).into()))
    );
}

/// A tall column of copies of these patterns, at irregular places.
fn column(rles: &[&str]) -> Pattern {
    let shapes: Vec<Cells> = rles.iter().map(|rle| cells(rle)).collect();
    let places = tape(7, 1, 4000).into_iter().zip(shapes.iter().cycle());
    oracle::pattern_of(&places.flat_map(|((_, y), shape)| moved(shape, y * y % 997, y)).collect())
}

#[test]
fn a_short_period_of_a_large_pattern_is_that_of_all_its_parts() {
    let ask =
        |pattern: Pattern| speed(&Universe::new(pattern, Rule::life()).unwrap(), None).unwrap();
    let beside = |name: &str| life(name).pattern().shift(3000, 123_456);
    let fleet = ask(column(&["lwss", "hwss"]));
    assert_eq!((fleet.speed().unwrap().as_str(), fleet.period), ("c/2 orthogonal", Some(4.into())));
    // No window is near the part with the longest period.
    let field = column(&["pulsar", "blinker", "beehive"]);
    assert_eq!(ask(field.union(&beside("tumbler")).unwrap()).period, Some(42.into()));
    assert_eq!(ask(field.union(&beside("2o$o!")).unwrap()).starts_at, Some(1.into()));
    assert!(ask(field.union(&beside("glider")).unwrap()).moves_apart);
}
