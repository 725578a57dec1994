//! Circuits, against their published figures.

use serde_json::{Value, json};

use crate::program::{failure, json, output};

#[test]
fn every_built_in_circuit_has_the_repeat_time_that_it_claims() {
    let entries = json("patterns")["patterns"].as_array().unwrap().clone();
    let circuits: Vec<&Value> = entries.iter().filter(|it| !it["repeat_time"].is_null()).collect();
    assert!(circuits.len() >= 20);
    for entry in circuits {
        let name = entry["name"].as_str().unwrap();
        let found = json(&format!("circuit {name}"));
        assert_eq!(found["repeat_time"], entry["repeat_time"], "{name}: {found}");
        // A conduit is named after its delay.
        if entry["kind"] == "conduit" {
            assert_eq!(found["delay"], name.trim_start_matches(char::is_alphabetic), "{name}");
        }
    }
}

#[test]
fn a_syringe_makes_a_herschel_and_can_be_overclocked() {
    let found = json("circuit syringe");
    assert_eq!(found["overclock"], json!(["74", "75"]));
    assert_eq!(found["outputs"].as_array().unwrap().len(), 1);
    assert_eq!(found["outputs"][0]["name"], "Herschel");
}

#[test]
fn an_output_is_where_the_circuit_says_at_any_distance_and_orientation() {
    let start = "load snark; transform flip-x; shift 2^70 -5; goto 3";
    let out = json(&format!("{start}; circuit"))["outputs"][0].clone();
    let seen = json(&format!("{start}; step 1000; objects"))["objects"].clone();
    let glider = seen.as_array().unwrap().iter().find(|it| it["name"] == "glider").unwrap();
    for field in ["heading", "lane", "timing"] {
        assert_eq!(out[field], glider[field]);
    }
    let [x, y, delay] = ["x", "y", "delay"].map(|field| out[field].as_str().unwrap());
    let there =
        format!("{start}; step {delay}; find glider --embedded --count --region {x},{y},3,3");
    assert_eq!(output(&there), "1");
}

#[test]
fn conduits_in_a_row_count_as_one() {
    let second = "load f117; replace herschel b!; store next; load f117; paste @next 40 -6";
    assert_eq!(json(&format!("{second}; circuit"))["delay"], "234");
}

#[test]
fn a_converter_may_put_out_several_ships_and_an_eater_none() {
    let outputs = json("circuit nw31")["outputs"].clone();
    assert_eq!([0, 1, 2].map(|at| outputs[at]["heading"].clone()), ["SW", "SE", "NW"]);
    let eaten = json("paste eater-1 0 0; paste glider -7 -8; circuit");
    assert_eq!((&eaten["outputs"], &eaten["delay"]), (&json!([]), &Value::Null));
}

#[test]
fn a_circuit_that_is_destroyed_or_has_no_input_is_told_so() {
    for (commands, cause) in [
        ("load snark; shift 1 0 --region 2,20,3,3; circuit", "is destroyed"),
        ("load snark; erase --region 2,20,3,3; circuit", "has no input"),
        ("load snark; shift 0 30 --region 2,20,3,3; circuit", "no spaceship hits it"),
        ("circuit snark --input herschel", "has no input"),
        ("circuit glider", "no circuit"),
        ("load f116; paste herschel 99 99; circuit", "more than once"),
        ("load snark; paste r-pentomino 99 99; circuit", "neither still nor"),
        ("load snark; board 99x99; circuit", "on a board"),
    ] {
        let said = failure(commands);
        assert!(said.contains(cause), "{commands}: {said}");
    }
}
