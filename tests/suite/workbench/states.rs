//! The workbench in rules with more states or a longer range.

use lifeleap::operations::{AdvanceUntil, Envelope, Operation};
use lifeleap::{Rect, Universe};

use crate::oracle::cells_of;
use crate::program::{failure, json, output};
use crate::states::naive::{Cells, Dice, Near, Space, rectangle, to_rle};

/// A ship of Brian's Brain that flies north at the speed of light.
const PHOTON: &str = "load '2A$2B!' --rule /2/3";

/// A signal on its way along a wire.
const WIRE: &str = "load 'BA40C!' --rule WireWorld";

const GENERATIONS: usize = 90;

type Law = fn(Near) -> u8;

fn ones(near: Near, reach: i64) -> usize {
    let square = rectangle(-reach, -reach, 2 * reach + 1, 2 * reach + 1);
    square.filter(|&(x, y)| (x, y) != (0, 0) && near(x, y) == 1).count()
}

/// Each with its number of states and its reach.
const RULES: [(&str, usize, i64, Law); 3] = [
    ("23/3/3", 3, 1, |near| match (near(0, 0), ones(near, 1)) {
        (0, 3) | (1, 2 | 3) => 1,
        (1, _) => 2,
        _ => 0,
    }),
    ("WireWorld", 4, 1, |near| match (near(0, 0), ones(near, 1)) {
        (3, 1 | 2) => 1,
        (state @ (1 | 2), _) => state + 1,
        (state, _) => state,
    }),
    ("R2,C0,M0,S6..9,B7..8,NM", 2, 2, |near| {
        u8::from(matches!((near(0, 0), ones(near, 2)), (0, 7..=8) | (1, 6..=9)))
    }),
];

#[test]
fn until_and_envelope_agree_with_a_naive_stepper() {
    let mut dice = Dice(18);
    for (rule, states, reach, law) in RULES.into_iter().cycle().take(18) {
        let mut history = vec![dice.soup(10, states)];
        for time in 0..GENERATIONS {
            history.push(Space::Infinite.step(&history[time], reach, |near, _| law(near)));
        }
        let start = Universe::load(to_rle(&history[0], rule).as_str()).unwrap();
        let reached = |mut until: AdvanceUntil| {
            until.max = Some(GENERATIONS.into());
            let later = until.run(&start).unwrap().universe;
            later.map(|it| usize::try_from(it.generation()).unwrap())
        };
        for (x, y) in [(-7, -1), (-1, -1), (3, 2), (9, 0)] {
            let inside = |cells: &Cells| -> Vec<Option<u8>> {
                rectangle(x, y, 2, 2).map(|at| cells.get(&at).copied()).collect()
            };
            let mut until = AdvanceUntil::new();
            until.changes = Some(Rect::new(x, y, 2, 2));
            let expected = history.iter().position(|cells| inside(cells) != inside(&history[0]));
            assert_eq!(reached(until), expected, "{rule} {x} {y}");
        }
        let (mut until, least) = (AdvanceUntil::new(), history[8].len());
        until.below = Some(least.into());
        assert_eq!(reached(until), history.iter().position(|cells| cells.len() < least), "{rule}");
        let envelope = Envelope::new(GENERATIONS).run(&start).unwrap().universe;
        let expected = history.iter().flat_map(|cells| cells.keys().copied()).collect();
        assert_eq!(cells_of(envelope.pattern()), expected, "{rule}");
    }
}

#[test]
fn a_change_of_state_alone_counts() {
    assert_eq!(output(&format!("{WIRE}; until --changes 40,0,1,1")), "39");
    assert_eq!(
        output(&format!("{WIRE}; store a; step; diff @a")),
        "3 cells differ in 0,0,3,1: 0 added, 0 removed, 3 in another state"
    );
}

#[test]
fn ships_with_states_are_listed_rewound_and_waited_for_at_any_distance() {
    let pair = format!("{PHOTON}; store p; paste @p 2^70 0 --transform rot90");
    let found = json(&format!("{pair}; objects"));
    assert_eq!([0, 1].map(|at| &found["objects"][at]["heading"]), ["N", "E"]);
    assert_eq!(found["objects"][0]["apgcode"], json(&format!("{PHOTON}; identify"))["apgcode"]);
    let restored = format!("{PHOTON}; store a; rewind 10^30; bbox; step 10^30; diff @a");
    assert_eq!(output(&restored), format!("0 {} 2 2\nno differences", 10i128.pow(30)));
    assert_eq!(output(&format!("{PHOTON}; until --changes 0,-10^9,1,1")), "1000000000");
    let parting = format!("{PHOTON}; store p; paste @p 0 50 --transform rot180");
    assert!(failure(&format!("{parting}; rewind 99")).contains("would have met"));
    assert_eq!(output(&format!("{parting}; until --above 8")), "never");
    assert_eq!(json(&format!("{parting}; envelope 10^9"))["population"], "4000000008");
}

#[test]
fn marks_are_ignored_and_stay() {
    let marked = "load snark; rule LifeHistory --states; set 9 30 --state 4";
    assert_eq!(json(&format!("{marked}; circuit"))["repeat_time"], "43");
    let objects = |start: &str| json(&format!("{start}; step 200; objects"))["objects"].clone();
    assert_eq!(objects(marked), objects("load snark"));
    assert_eq!(
        output(&format!("{marked}; rewind 400; pop --state 4; find glider --count")),
        "1\n1"
    );
    assert_eq!(output("load diehard; rule LifeHistory --states; until --below 1"), "130");
}

#[test]
fn what_cannot_be_done_in_a_rule_says_why() {
    assert!(failure("rules /2/3 /23/3").contains("needs a rule with two states"));
    assert!(failure(&format!("{WIRE}; circuit")).contains("has no input"));
    assert!(failure(&format!("{WIRE}; rewind 1")).contains("is unknown"));
}
