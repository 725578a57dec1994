//! Files as they are found in public collections, each of a kind that is easy to misread.

use std::fs;

use serde_json::Value;

use super::data;
use crate::program::{Outcome, lifeleap};

#[test]
fn every_case_gives_what_its_table_says() {
    let table = fs::read_to_string(data("cases/expected.tsv")).unwrap();
    assert!(table.lines().count() > 20);
    for row in table.lines().skip(1) {
        let [arguments, expected, _] = row.split('\t').collect::<Vec<&str>>()[..] else {
            panic!("{row}")
        };
        let arguments = shell_words::split(arguments).unwrap();
        let outcome = Outcome::of(lifeleap().current_dir(data("cases")).args(arguments));
        match serde_json::from_str(expected) {
            Ok(Value::Object(fields)) => {
                let result = outcome.objects().pop().expect(row);
                fields.iter().for_each(|(key, value)| assert_eq!(&result[key], value, "{row}"));
            }
            _ if expected == "error" => assert!(outcome.failure().contains("hint: "), "{row}"),
            _ => assert_eq!(outcome.output(), expected, "{row}"),
        }
    }
}
