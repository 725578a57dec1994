//! Colour mode: inheritance, cycles, limits, and the commands `colour` and `paint`.

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use lifeleap::{Colour, Error, Int, Options, Pattern, Universe};
use proptest::prelude::*;

use crate::boards::naive::{Colours, PLANE, Surface};
use crate::oracle::{self, Cells, cells_of, pattern_of, soup};
use crate::program::{self, PROGRAM, failure, output};

const PALETTE: [[u8; 3]; 5] = [[255, 0, 0], [0, 255, 0], [0, 0, 255], [255; 3], [17, 254, 130]];

const ROW: &str = "set 0 0; set 1 0; set 2 0; set 3 0";
const GLIDER: &str = "set 1 0; set 2 1; set 0 2; set 1 2; set 2 2";

fn speckled(cells: &Cells) -> Colours {
    cells.iter().copied().zip(PALETTE.into_iter().cycle()).collect()
}

fn universe(colours: &Colours, rule: &str) -> Universe {
    let layers = PALETTE.map(|shade @ [red, green, blue]| {
        let cells = colours.iter().filter(|(_, colour)| **colour == shade).map(|(cell, _)| *cell);
        pattern_of(&cells.collect()).painted(Colour::new(red, green, blue))
    });
    let pattern = layers.into_iter().reduce(|all, layer| all.union(&layer).unwrap()).unwrap();
    Universe::new(pattern, rule.parse().unwrap()).unwrap()
}

fn colours_of(pattern: &Pattern) -> Colours {
    let channels = |Colour { red, green, blue }| [red, green, blue];
    cells_of(pattern)
        .into_iter()
        .map(|cell| (cell, channels(pattern.colour(cell).unwrap())))
        .collect()
}

fn run(colours: &Colours, rule: &str, generations: impl Into<Int>) -> Colours {
    colours_of(universe(colours, rule).advanced(generations).unwrap().pattern())
}

/// The colours that `cells` prints after these commands.
fn painted(commands: &str) -> Vec<String> {
    let cells = output(&format!("{commands}; cells"));
    cells.lines().map(|line| line.rsplit(' ').next().unwrap().to_owned()).collect()
}

proptest! {
    #![proptest_config(oracle::seeded(80))]

    #[test]
    fn colours_equal_the_naive_steppers(
        surface in prop_oneof![Just(PLANE), Surface::any(1..=70), Surface::any(200..=400)],
        births in prop_oneof![Just(4u16), 0u16..256],
        survivals in prop_oneof![Just(12u16), 0u16..512],
        seed: u64,
        generations in 0u32..14,
    ) {
        let start = speckled(&surface.over_corners(&soup(seed, 10), 5));
        let rule = oracle::totalistic(births << 1, survivals);
        let name = oracle::totalistic_name(births << 1, survivals) + &surface.suffix();
        let expected = (0..generations).fold(start.clone(), |live, _| surface.step(&live, rule));
        prop_assert_eq!(run(&start, &name, generations), expected);
    }
}

#[test]
fn red_green_and_blue_make_grey() {
    let parents = "set 0 0 --colour red; set 1 0 --colour green; set 0 1 --colour blue; step";
    assert_eq!(painted(parents), ["#ff0000", "#00ff00", "#0000ff", "#555555"]);
}

#[test]
fn colour_never_changes_which_cells_live() {
    for (seed, rule) in (0..).zip(["B3/S23", "B36/S23", "B3/S2-i34q", "B2/S34H", "B2-a/S12"]) {
        let plain = Universe::new(pattern_of(&soup(seed, 50)), rule.parse().unwrap()).unwrap();
        let coloured = universe(&speckled(&soup(seed, 50)), rule);
        let [plain, coloured] = [plain, coloured].map(|start| start.advanced(700).unwrap());
        assert!(coloured.pattern().same_cells(plain.pattern()).unwrap(), "{rule}");
    }
}

#[test]
fn escaping_gliders_take_no_room() {
    let start = speckled(&[(1, 0), (2, 0), (0, 1), (1, 1), (1, 2)].into());
    let mut options = Options::default();
    options.memory = Some(32 << 20);
    let r_pentomino = universe(&start, "B3/S23").with_options(&options).unwrap();
    assert_eq!(r_pentomino.advanced(20_000).unwrap().pattern().population(), 116);
}

#[test]
fn colours_run_at_any_distance_from_each_other() {
    let start = speckled(&soup(5, 20));
    let expected = (0..70).fold(start.clone(), |live, _| PLANE.step(&live, oracle::life));
    let (far, mut both) = ((Int::ONE << 200) + 3, universe(&start, "B3/S23"));
    both.set_pattern(both.pattern().union(&both.pattern().shift(&far, -&far)).unwrap()).unwrap();
    both.step(70).unwrap();
    let near_origin = lifeleap::Rect::new(-500, -500, 1000, 1000);
    for part in [both.pattern().clone(), both.pattern().shift(-&far, &far)] {
        assert_eq!(colours_of(&part.crop(&near_origin).unwrap()), expected);
    }
    assert_eq!(both.pattern().population(), 2 * expected.len() as i64);
}

#[test]
fn a_cycle_counts_only_once_the_colours_repeat_too() {
    // The cells repeat at once, but a blinker's ends take several generations to settle.
    let blinker: Colours =
        [((-1, 0), PALETTE[0]), ((0, 0), PALETTE[1]), ((1, 0), PALETTE[2])].into();
    let settled = (0..41).fold(blinker.clone(), |live, _| PLANE.step(&live, oracle::life));
    for rule in ["B3/S23", "B3/S23:T7,7"] {
        assert_eq!(run(&blinker, rule, (Int::from(1) << 40) + 1), settled, "{rule}");
    }
}

#[test]
fn threads_change_no_colour() {
    let start = universe(&speckled(&soup(1, 150)), "B3/S23:T400,1100");
    let [one, three] = [1, 3].map(|threads| {
        let mut options = Options::default();
        options.threads = Some(threads);
        let mut universe = start.clone().with_options(&options).unwrap();
        let below = universe.pattern().shift(0, 200).union(&universe.pattern().shift(-150, -90));
        universe.set_pattern(below.unwrap()).unwrap();
        colours_of(universe.advanced(20).unwrap().pattern())
    });
    assert!(one == three);
}

#[test]
fn a_pattern_that_outgrows_the_memory_stays_as_it_was() {
    let mut options = Options::default();
    options.memory = Some(16 << 20);
    let dots = (0..400).map(|n| (n % 20 * 200, n / 20 * 200)).collect();
    let mut universe = universe(&speckled(&dots), "B1/S").with_options(&options).unwrap();
    assert!(matches!(universe.step(100), Err(Error::OutOfMemory { .. })));
    assert_eq!(colours_of(universe.pattern()), speckled(&dots));
}

#[test]
fn colour_is_refused_where_it_cannot_work() {
    for commands in ["rule B03/S23; colour on", "colour on; rule B03/S23", "rule B0/S8; paint red"]
    {
        assert!(failure(commands).contains("without B0"), "{commands}");
    }
    for command in ["colour on", "paint red", "paint --random"] {
        let error = failure(&format!("rule B1357/S1357; set 0 0; goto 2^30-1; {command}"));
        assert!(error.contains("too large to colour"), "{error}");
    }
    let error = program::run(&["--memory", "100M", "-c", "board 5000; colour on"]).failure();
    assert!(error.contains("a coloured board of 5000x5000 does not fit"), "{error}");
}

#[test]
fn a_run_of_hours_says_so_at_its_start() {
    let commands = format!("{GLIDER}; colour on; goto 2^50");
    let mut child =
        Command::new(PROGRAM).args(["-c", &commands]).stderr(Stdio::piped()).spawn().unwrap();
    let warning = BufReader::new(child.stderr.take().unwrap()).lines().next();
    child.kill().unwrap();
    child.wait().unwrap();
    let warning = warning.unwrap().unwrap();
    assert!(warning.contains("years") && warning.contains("`colour off`"), "{warning}");
}

#[test]
fn colour_turns_on_and_off() {
    let commands =
        "set 0 0; colour; color on; colour; cells; paint red; colour off; cells; undo; cells";
    assert_eq!(output(commands), "off\non\n0 0 #ffffff\n0 0\n0 0 #ff0000");
}

#[test]
fn paint_keeps_to_its_region() {
    let colours =
        painted(&format!("{ROW}; paint red --region 1,0,2,1; paint white --region 2,0,1,1"));
    assert_eq!(colours, ["#ffffff", "#ff0000", "#ffffff", "#ffffff"]);
}

#[test]
fn a_gradient_runs_from_end_to_end() {
    let fade = ["#ff0000", "#aa0055", "#5500aa", "#0000ff"];
    assert_eq!(painted(&format!("{ROW}; shift -2^70 0; paint red --to blue")), fade);
    for direction in ["down", "diagonal"] {
        let paint = format!("paint red --to blue --direction {direction}");
        assert_eq!(painted(&format!("{ROW}; transform transpose; {paint}")), fade);
    }
    assert_eq!(painted(&format!("{ROW}; paint red --to blue --direction down")), ["#ff0000"; 4]);
    assert_eq!(painted(&format!("{ROW}; paint black --to white --region 0,0,256,1"))[3], "#030303");
}

#[test]
fn random_colours_follow_the_seed() {
    let random = |seed: &str| painted(&format!("{ROW}; paint --random --seed {seed}"));
    let colours = random("7");
    assert_eq!(colours, random("7"));
    assert_ne!(colours, random("8"));
    assert!(colours.windows(2).all(|pair| pair[0] != pair[1]), "{colours:?}");
}
