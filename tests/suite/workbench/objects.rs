//! Listing objects, and running them backward.

use serde_json::Value;

use crate::golly;
use crate::program::{failure, json, output};

fn objects(commands: &str) -> Vec<Value> {
    json(&format!("{commands}; objects"))["objects"].as_array().unwrap().clone()
}

fn names(commands: &str) -> Vec<String> {
    objects(commands).iter().map(|object| object["name"].as_str().unwrap().to_owned()).collect()
}

fn course(commands: &str) -> (String, i128, i128) {
    let [ship] = &objects(commands)[..] else { panic!("{commands}") };
    let [heading, lane, timing] =
        ["heading", "lane", "timing"].map(|it| ship[it].as_str().unwrap());
    (heading.to_owned(), lane.parse().unwrap(), timing.parse().unwrap())
}

#[test]
fn objects_are_found_beside_what_is_active_and_at_any_distance() {
    let mixed = "paste r-pentomino 0 0; paste '2ob2o$2ob2o!' 9 0; paste pulsar 2^80 -2^90";
    assert_eq!(names(mixed), ["pulsar", "block", "block"]);
    assert_eq!(json(&format!("{mixed}; objects"))["rest"], "5");
    assert_eq!(objects(mixed)[0]["x"], (1i128 << 80).to_string());
    assert_eq!(objects("load r-pentomino; goto 2^40").len(), 25);
    assert!(failure("objects gosper-gun --at 2^40").contains("--region"));
}

#[test]
fn an_object_in_several_pieces_is_one_in_every_phase() {
    for name in ["pentadecathlon", "queen-bee-shuttle", "pulsar", "sidecar", "schick-engine"] {
        let expected = json(&format!("identify {name}"))["apgcode"].clone();
        for phase in 0..15 {
            let found = objects(&format!("load {name}; step {phase}"));
            assert!(
                found.len() == 1 && found[0]["apgcode"] == expected,
                "{name} {phase}: {found:?}"
            );
        }
    }
}

#[test]
fn a_course_does_not_change_in_flight() {
    for ship in ["glider", "lwss", "weekender", "sir-robin", "bomber"] {
        for turn in ["identity", "rot90", "flip-x", "anti-transpose"] {
            let start = format!("load {ship}; transform {turn}; shift 17 -5");
            let first = course(&start);
            for time in ["1", "2", "3", "2^70+1"] {
                assert_eq!(course(&format!("{start}; step {time}")), first, "{start} {time}");
            }
        }
    }
}

#[test]
fn lane_and_timing_are_as_the_manual_defines_them() {
    let marked = "load obo$b2o$bo!; shift -1 -1";
    assert_eq!(course(marked), ("SE".into(), 0, 0));
    assert_eq!(course(&format!("{marked}; shift 7 2")), ("SE".into(), 5, -8));
    assert_eq!(course(&format!("{marked}; transform rot270; shift 7 2")), ("NE".into(), 9, 8));
    assert_eq!(course(&format!("{marked}; rewind 13")), ("SE".into(), 0, 13));
    let (heading, lane, timing) = course("load lwss");
    assert_eq!(course("load lwss; shift 6 3"), (heading, lane + 3, timing + 12));
}

#[test]
fn rewinding_and_stepping_restore_ships_and_oscillators() {
    let start = "paste pulsar 0 0; paste lwss -40 30; paste glider 40 -30; paste block 0 -20";
    for time in ["0", "7", "10^30+1"] {
        let commands = format!("{start}; store a; rewind {time}; step {time}; diff @a");
        assert_eq!(output(&commands), "no differences", "{time}");
    }
    assert_eq!(
        output("load glider; paint red; rewind 4; cells").lines().next(),
        Some("0 -1 #ff0000")
    );
    assert_eq!(
        output("paste glider 0 0; paste acorn 20 0; rewind 8 --region 0,0,3,3; bbox"),
        "-2 -2 29 5"
    );
}

#[test]
fn rewinding_names_what_would_have_met() {
    let parted = "paste glider 10^9 10^9; paste glider -10^9 -10^9 --transform rot180";
    let said = failure(&format!("{parted}; rewind 10^10"));
    for part in
        ["glider at (1000000000, 1000000000) heading SE", "(-1000000000, -1000000000) heading NW"]
    {
        assert!(said.contains(part), "{said}");
    }
    let most = said.split("rewind by ").nth(1).unwrap().split(' ').next().unwrap();
    assert_eq!(
        output(&format!("{parted}; store a; rewind {most}; step {most}; diff @a")),
        "no differences"
    );
    assert!(failure(&format!("{parted}; rewind {most}+1")).contains("would have met"));
    assert!(
        failure("paste block 0 0; paste glider 20 20; rewind 999")
            .contains("met the block at (0, 0)")
    );
    assert!(failure("load glider; board 20x20; rewind 999").contains("board's edge"));
    assert!(failure("load acorn; rewind 1").contains("is unknown"));
    assert!(failure("load glider; rewind -1").contains("0 or more"));
}

#[test]
fn gollys_synthesis_of_the_harbor_is_34_gliders_that_rewind() {
    let Some(folder) = golly::collection() else { return };
    let load = format!("load '{}'", folder.join("Life/Syntheses/make-harbor.rle").display());
    let found = objects(&load);
    assert!(found.len() == 34 && found.iter().all(|object| object["name"] == "glider"));
    let count = |heading: &str| found.iter().filter(|object| object["heading"] == heading).count();
    assert_eq!(["NE", "NW", "SE", "SW"].map(count), [10, 5, 11, 8]);
    assert_eq!(
        output(&format!("{load}; store a; rewind 1001; step 1001; diff @a")),
        "no differences"
    );
}
