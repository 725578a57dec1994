//! Rule notations: their canonical forms, their errors and their meaning.

use lifeleap::{Format, Rule, Universe};
use proptest::prelude::*;

use crate::golly;
use crate::oracle::{self, Cells, cells_of, pattern_of};

const LIFE_MAP: &str =
    "MAPARYXfhZofugWaH7oaIDogBZofuhogOiAaIDogIAAgAAWaH7oaIDogGiA6ICAAIAAaIDogIAAgACAAIAAAAAAAA";

const LETTERS: [&str; 9] =
    ["", "ce", "aceikn", "aceijknqry", "aceijknqrtwyz", "aceijknqry", "aceikn", "ce", ""];

fn universe(cells: &Cells, rule: &str) -> Universe {
    Universe::new(pattern_of(cells), rule.parse().expect(rule)).unwrap()
}

fn run(cells: &Cells, rule: &str, generations: u64) -> Cells {
    cells_of(universe(cells, rule).advanced(generations).unwrap().pattern())
}

#[test]
fn every_spelling_has_its_canonical_form() {
    let life = ["b3/s23", "S23/B3", "B33/S32", "B3/23", "b3s23", "s23b3", "B3_S23", " 23 / 3 "];
    let named = ["life", "Conway’s Life", "LifeHistory", "lifesuper", "B3/S23:T0,0", "B3/S23:"];
    let others = [
        ("/2", "B2/S"),
        ("B234", "B234/S"),
        ("S23", "B/S23"),
        ("b13/s012v", "B13/S012V"),
        ("b2/s34h", "B2/S34H"),
        ("w110", "W110"),
        ("day and night", "B3678/S34678"),
        ("34life", "B34/S34"),
        ("2x2", "B36/S125"),
        ("B36/S23History:t10", "B36/S23:T10,10"),
        ("B2nic/S", "B2cin/S"),
        ("B2cekin/S12", "B2-a/S12"),
        ("B4-qjrtwz/S", "B4aceikny/S"),
        ("B1-c/S", "B1e/S"),
        ("B2-aceikn3/S", "B3/S"),
        ("B2-3/S", "B23/S"),
        ("B22a/S", "B2/S"),
        ("mapAAD//x==", "MAPAAD//w"),
        ("MAPAsuper", "MAPAsupeg"),
        ("Life:T10-12,8", "B3/S23:T10-2,8"),
        ("Life:T10,8+8", "B3/S23:T10,8"),
        ("Life:t0,68", "B3/S23:T0,68"),
        ("Life:K10,20", "B3/S23:K10,20*"),
        ("Life:K10*-3,7", "B3/S23:K10*+1,7"),
        ("Life:K10,7*+1", "B3/S23:K10,7*"),
        ("Life:c5", "B3/S23:C5,5"),
        ("Life:S9,9", "B3/S23:S9"),
    ];
    let lives = life.into_iter().chain(named).map(|written| (written, "B3/S23"));
    for (written, canonical) in lives.chain(others) {
        assert_eq!(written.parse::<Rule>().expect(written).to_string(), canonical, "{written}");
    }
    assert_eq!("B3/S23".parse::<Rule>().unwrap(), Rule::life());
}

#[test]
fn every_name_in_common_use_is_its_rule() {
    let rows = include_str!("../data/cases/rule-names.tsv").lines().skip(1);
    for (name, rule) in rows.map(|row| row.split_once('\t').unwrap()) {
        for spelling in [name.to_owned(), name.to_uppercase().replace(' ', "-")] {
            assert_eq!(spelling.parse::<Rule>().expect(name).to_string(), rule);
        }
    }
}

#[test]
fn a_bad_rule_is_called_invalid_with_the_reason() {
    for (written, reason) in [
        ("", "empty"),
        ("B9/S23", "count 9"),
        ("B5/S2V", "4 neighbours"),
        ("B3/S2?", "'?'"),
        ("B3/B3", "two B"),
        ("23", "no B, S"),
        ("B2-a2-c/S", "ambiguous"),
        ("B3/S2a32-a", "ambiguous"),
        ("Conway-", "unknown rule"),
        ("B2z/S", "letter z is not valid after the count 2"),
        ("B0c/S", "no letters"),
        ("B2a/SV", "no letters"),
        ("W111", "even"),
        ("W256", "254"),
        ("MAPAAD", "not 3"),
        ("MAPAAD/?w", "'?'"),
        ("3D4,7/5,8", "3D"),
        ("Sand-Margolus-emulated", "unknown rule"),
        ("Lfie", "did you mean Life?"),
        ("Life:Q5", "P, T, K, C or S"),
        ("Life:T5,x", "'x'"),
        ("Life:T5+1,5+1", "one side"),
        ("Life:T0,5+1", "no shift"),
        ("Life:P5+1,5", "takes a shift"),
        ("Life:T5*,5", "Klein"),
        ("Life:K5*,5*", "one `*`"),
        ("Life:K6*,6+1", "side with the `*`"),
        ("Life:C0,5", "infinite"),
        ("Life:S5,6", "square"),
        ("Life:T99999999999999999999,1", "2^60"),
    ] {
        let message = written.parse::<Rule>().expect_err(written).to_string();
        assert!(message.starts_with(&format!("invalid rule `{written}`")), "{message}");
        assert!(message.contains(reason), "{message}");
    }
}

#[test]
fn rules_that_are_known_to_be_the_same_run_alike() {
    let soup = oracle::soup(1, 20);
    for (one, other) in [
        (LIFE_MAP, "B3/S23"),
        ("MAPFgFoF2gXgH5oF4B+gH4A6A", "B2/S34H"),
        ("B0123478/S01234678", "B3/S23"),
    ] {
        assert_eq!(run(&soup, one, 9), run(&soup, other, 9), "{one}");
    }
    assert_eq!(run(&soup, "MAPAAD//w", 3), soup.iter().map(|(x, y)| (*x, y + 3)).collect());
}

#[test]
fn one_cell_grows_as_published() {
    let cell = Cells::from([(0, 0)]);
    let triangle = cells_of(Universe::read("3bo$2b2o$b3o$2obo!").unwrap().pattern());
    assert_eq!(golly::at_origin(&run(&cell, "W110", 3)), triangle);
    assert_eq!([1, 2, 3, 4].map(|steps| run(&cell, "B03/S23", steps).len()), [9, 5, 13, 4]);
}

#[test]
fn each_arrangement_of_neighbours_has_exactly_one_letter() {
    let around = [(-1, -1), (0, -1), (1, -1), (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0)];
    let arrangement = |bits: i64| {
        let chosen = (0..8).filter(move |place| bits >> place & 1 == 1);
        chosen.map(move |place| (5 * bits + around[place].0, around[place].1))
    };
    let all: Cells = (1..255).flat_map(arrangement).collect();
    let mut births = [0; 255];
    for (count, letters) in LETTERS.iter().enumerate() {
        for letter in letters.chars() {
            let next = run(&all, &format!("B{count}{letter}/S"), 1);
            for bits in (1..255_i64).filter(|bits| next.contains(&(5 * bits, 0))) {
                assert_eq!(bits.count_ones() as usize, count);
                births[bits as usize] += 1;
            }
        }
    }
    assert_eq!(births[1..], [1; 254]);
}

/// A rule's text, and its table with NW N NE W centre E SW S SE as bits 8 down to 0.
type Meaning = (String, Vec<bool>);

fn table(is_alive_next: impl Fn(usize) -> bool) -> Vec<bool> {
    (0..512).map(is_alive_next).collect()
}

fn counting(ending: &'static str, cells: usize) -> impl Strategy<Value = Meaning> {
    let masks = 0..2_u16 << cells.count_ones();
    (masks.clone(), masks).prop_map(move |(births, survivals)| {
        let rule = oracle::totalistic(births, survivals);
        let name = oracle::totalistic_name(births, survivals) + ending;
        (name, table(|seen| rule(seen & (cells | 16))))
    })
}

fn map(cells: &'static [usize], ending: &'static str) -> impl Strategy<Value = Meaning> {
    const BASE64: &[u8] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    prop::collection::vec(any::<bool>(), 1 << cells.len()).prop_map(move |bits| {
        let value = |six: &[bool]| (0..six.len()).map(|at| usize::from(six[at]) << (5 - at)).sum();
        let data: String =
            bits.chunks(6).map(value).map(|at: usize| char::from(BASE64[at])).collect();
        let index =
            |seen: usize| cells.iter().fold(0, |index, cell| 2 * index + (seen >> cell & 1));
        (format!("MAP{data}{ending}"), table(|seen| bits[index(seen)]))
    })
}

fn wolfram() -> impl Strategy<Value = Meaning> {
    (0..128_usize).prop_map(|half| {
        (
            format!("W{}", 2 * half),
            table(|seen| seen & 16 != 0 || (2 * half) >> (seen >> 6) & 1 == 1),
        )
    })
}

fn tabled_rule() -> impl Strategy<Value = Meaning> {
    prop_oneof![
        counting("", 0b111_101_111),
        counting("V", 0b010_101_010),
        counting("H", 0b110_101_011),
        map(&[8, 7, 6, 5, 4, 3, 2, 1, 0], ""),
        map(&[1, 0, 5, 4, 3, 8, 7], ""),
        map(&[8, 7, 5, 4, 3, 1, 0], "History"),
        map(&[7, 5, 4, 3, 1], ""),
        wolfram(),
    ]
}

fn hensel() -> impl Strategy<Value = String> {
    let half = || {
        any::<[(bool, u16); 9]>().prop_map(|choices| {
            let term = |(count, (is_negated, chosen)): (usize, (bool, u16))| {
                let letters =
                    LETTERS[count].chars().zip(0..).filter(|(_, at)| chosen >> at & 1 == 1);
                let letters: String = letters.map(|(letter, _)| letter).collect();
                match (letters.is_empty(), is_negated) {
                    (true, true) => String::new(),
                    (false, true) => format!("{count}-{letters}"),
                    (_, false) => format!("{count}{letters}"),
                }
            };
            choices.into_iter().enumerate().map(term).collect::<String>()
        })
    };
    (half(), half()).prop_map(|(births, survivals)| format!("B{births}/S{survivals}"))
}

pub fn any_rule() -> impl Strategy<Value = String> {
    prop_oneof![3 => tabled_rule().prop_map(|(name, _)| name), 1 => hensel()]
}

proptest! {
    #![proptest_config(oracle::seeded(120))]

    #[test]
    fn every_family_equals_the_naive_stepper(
        (name, table) in tabled_rule(),
        seed: u64,
        generations in 0..20_u64,
    ) {
        let soup = oracle::soup(seed, 12);
        // The cells are those that differ from the background, which is followed here too.
        let (mut expected, mut background) = (soup.clone(), if table[0] && table[511] { 511 } else { 0 });
        for _ in 0..generations {
            expected = oracle::step(&expected, |seen| table[seen ^ background] != table[background]);
            background = if table[background] { 511 } else { 0 };
        }
        prop_assert_eq!(run(&soup, &name, generations), expected);
    }

    #[test]
    fn the_canonical_form_is_stable_and_means_the_same(name in any_rule(), seed: u64) {
        let canonical = name.parse::<Rule>()?.to_string();
        prop_assert_eq!(canonical.parse::<Rule>()?.to_string(), &*canonical);
        let soup = oracle::soup(seed, 40);
        prop_assert_eq!(run(&soup, &canonical, 2), run(&soup, &name, 2));
    }
}

#[test]
fn every_family_equals_bgolly_cell_for_cell() {
    if !golly::is_installed() {
        return;
    }
    proptest!(oracle::seeded(80), |(name in any_rule(), seed: u64, generations in 1..24_u64)| {
        let soup = oracle::soup(seed, 24);
        let mut file = Vec::new();
        universe(&soup, &name).write(Format::Rle, &mut file)?;
        let ours = golly::at_origin(&run(&soup, &name, generations));
        prop_assert_eq!(ours, golly::shape(file, generations));
    });
}
