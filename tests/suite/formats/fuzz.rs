//! Seeded mutation fuzzing of the pattern, rule and number parsers. None may panic, and whatever
//! one accepts must survive being written and read again.
//!
//! `LIFELEAP_FUZZ_CASES=1000000 cargo test fuzz` runs it for longer.

use std::{env, fs};

use lifeleap::{Error, Format, Int, Rule, Universe};
use png::{BitDepth, ColorType};
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::Config;

use super::containers::{image, zip};
use super::{GLIDER, data, written};
use crate::oracle;

/// Pieces that mean something to one of the parsers, parted by `|`.
const TOKENS: &str = "\n|\r| |$|!|#|>|=|,|:|*|+|-|/|_|^|(|)|.|0|1|9|e|y|z|pA|é|\u{feff}|\u{a0}|\
    4294967296|9223372036854775807|99999999999999999999|16384|```|~~~|[code]|[/code]|x = 1|\
    rule = |History|:T5,0|:K4*+1,4|:S3|MAP|#CXRLE Pos=|Gen=|#P |#R |#G |#L |#BOARD 5x5|#COLOURS v1 |\
    #Life 1.05|#Life 1.06|[M2]|#MCell|#Rule|#GOLLY |@|;| (|y = |#ff0000|@RULE |@TABLE|@TREE|@COLORS|\
    var a=|{|}|permute|256|..|,N|yO";

pub fn config() -> Config {
    oracle::seeded(env::var("LIFELEAP_FUZZ_CASES").map_or(2000, |cases| cases.parse().unwrap()))
}

/// One of the seeds, with a few stretches deleted, replaced, repeated or taken from another seed.
fn mutated(seeds: Vec<Vec<u8>>) -> impl Strategy<Value = Vec<u8>> {
    let stretch =
        (select(seeds.clone()), any::<Index>(), 1..20_usize).prop_map(|(seed, at, length)| {
            seed[at.index(seed.len() + 1)..].iter().copied().take(length).collect()
        });
    let piece = prop_oneof![
        Just(Vec::new()),
        any::<u8>().prop_map(|byte| vec![byte]),
        select(TOKENS.split('|').map(Vec::from).collect::<Vec<Vec<u8>>>()),
        stretch,
    ];
    let edits = prop::collection::vec((any::<Index>(), 0..3_usize, piece), 1..5);
    (select(seeds), edits).prop_map(|(mut bytes, edits)| {
        for (at, removed, piece) in edits {
            let start = at.index(bytes.len() + 1);
            bytes.splice(start..bytes.len().min(start + removed), piece);
        }
        bytes
    })
}

fn mutated_text(seeds: &[&str]) -> impl Strategy<Value = String> + use<> {
    let seeds = seeds.iter().map(|seed| Vec::from(*seed)).collect();
    mutated(seeds).prop_map(|bytes| String::from_utf8_lossy(&bytes).into_owned())
}

const WITH_RULE_FILES: [&str; 2] = [
    "x = 2, y = 1, rule = T\nAB!\n@RULE T\n@TABLE\nn_states:3\nneighborhood:vonNeumann\n\
     symmetries:rotate4\n010002\nvar a={1,2}\na,a,0,0,0,a\n@COLORS\n1 2 3 4\n@NAMES\n1 one\n",
    "x = 1, y = 1, rule = T\nA!\n@RULE T\n@TREE\nnum_states=2\nnum_neighbors=4\nnum_nodes=5\n\
     1 0 1\n2 0 0\n3 1 1\n4 2 2\n5 3 3\n",
];

fn pattern_files() -> Vec<Vec<u8>> {
    let entries =
        ["inputs", "saved", "cases"].into_iter().flat_map(|name| fs::read_dir(data(name)).unwrap());
    let mut files: Vec<Vec<u8>> =
        entries.map(|entry| fs::read(entry.unwrap().path()).unwrap()).collect();
    files.sort();
    files.push(zip(&[("a.rle", GLIDER.as_bytes())]));
    files.push(image(ColorType::Grayscale, BitDepth::Eight, &[0, 255, 7, 0]));
    files.push("[M2]\n#R LifeHistory\n1 0 1 2 3\n2 1 0 1 1\n3 2 2 0 2\n4 3 0 0 3\n".into());
    files.extend(WITH_RULE_FILES.map(Vec::from));
    files
}

fn is_safe_to_print(error: &Error) -> bool {
    !error.to_string().contains(|found: char| found.is_control() && found != '\n')
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn patterns(contents in mutated(pattern_files())) {
        match Universe::read(contents) {
            Ok(universe) => {
                // Only an RLE has room for a rule file.
                let has_file = universe.rule().to_string().parse::<Rule>().is_err();
                let format = if has_file { Format::Rle } else { Format::Macrocell };
                let again = Universe::read(written(&universe, format))?;
                prop_assert!(again.pattern().same_cells(universe.pattern())?);
                prop_assert_eq!(again.rule(), universe.rule());
                prop_assert_eq!(again.generation(), universe.generation());
                prop_assert_eq!(again.description(), universe.description());
            }
            Err(error) => prop_assert!(is_safe_to_print(&error), "{error:?}"),
        }
    }

    #[test]
    fn rules(text in mutated_text(&[
        "B3/S23", "23/3:T10-2,8", "b2-a3cq/s12History", "B13/S012V:K6*+1,4", "B2/S34H:C3", "W110",
        "MAPAAD//w==", "MAPFgFoF2gXgH5oF4B+gH4A6A:P0,9", "Day & Night", "R2,C2,S4-7,B5", "/2/3",
        "R5,C0,M1,S34..58,B34..45,NM:T9", "g4r2b3t5s2t4", "R1,C3,S2,B4,NW121202121,012", "g4b2s345h",
    ])) {
        match text.parse::<Rule>() {
            Ok(rule) => prop_assert_eq!(rule.to_string().parse::<Rule>()?, rule),
            Err(error) => prop_assert!(is_safe_to_print(&error), "{error:?}"),
        }
    }

    #[test]
    fn numbers(text in mutated_text(&["1_000", "1,000", "1.5e6", "-2^70", "3*2^20", "(2^40-1)*3"])) {
        match text.parse::<Int>() {
            Ok(number) => prop_assert_eq!(number.to_string().parse::<Int>()?, number),
            Err(error) => prop_assert!(is_safe_to_print(&error), "{error:?}"),
        }
    }
}
