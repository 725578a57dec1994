//! What is written: its exact text, that it reads back, and that Golly agrees.

use std::fs;

use lifeleap::{Colour, Description, Error, Format, Int, Pattern, Rule, Universe};
use proptest::prelude::*;

use super::{data, glider_at, read, written};
use crate::golly;
use crate::oracle::{self, Cells, cells_of, pattern_of};
use crate::program::Folder;
use crate::rules::any_rule;

const GENERAL_FORMATS: [Format; 4] =
    [Format::Rle, Format::Macrocell, Format::Plaintext, Format::Life106];

fn life(cells: &Cells) -> Universe {
    Universe::new(pattern_of(cells), Rule::life()).unwrap()
}

fn described(name: &str, author: &str, comments: &[&str]) -> Description {
    let mut description = Description::default();
    description.name = Some(name.into());
    description.author = Some(author.into());
    description.comments = comments.iter().map(|comment| comment.to_string()).collect();
    description
}

/// Clumps and stray cells on both sides of the axes.
fn scattered() -> impl Strategy<Value = Cells> {
    let clump = (any::<u64>(), 0..45_i64, -150..150_i64, -150..150_i64);
    prop::collection::vec(clump, 0..4).prop_map(|clumps| {
        let placed = |(seed, side, x, y)| {
            oracle::soup(seed, side).into_iter().map(move |(i, j)| (x + i, y + j))
        };
        clumps.into_iter().flat_map(placed).collect()
    })
}

fn any_size() -> impl Strategy<Value = Int> {
    (any::<i32>(), prop_oneof![Just(0), 0..400_u32], -40..40)
        .prop_map(|(a, b, c)| (Int::from(a) << b) + c)
}

/// Every version of every format that has been released must stay readable.
#[test]
fn the_saved_samples_read_back_and_are_what_is_written_today() {
    let glider = pattern_of(&glider_at(-5, 4));
    let red_row = pattern_of(&Cells::from([(-5, 6), (-4, 6), (-3, 6)]));
    let red_row = red_row.painted(Colour::new(255, 0, 0));
    let coloured = glider.difference(&red_row).unwrap().with_colour(true).union(&red_row).unwrap();
    for (file, format, pattern, rule) in [
        ("glider.rle", Format::Rle, &glider, "B36/S23"),
        ("glider-colours-v1.rle", Format::Rle, &coloured, "B36/S23"),
        ("glider.mc", Format::Macrocell, &glider, "B36/S23"),
        ("glider.cells", Format::Plaintext, &glider, "B3/S23"),
        ("glider.lif", Format::Life106, &glider, "B3/S23"),
        ("glider.code", Format::BoardCode, &glider, "B36/S23:T20,15"),
    ] {
        let saved = fs::read_to_string(data("saved").join(file)).unwrap();
        let universe = Universe::new(pattern.clone(), rule.parse().unwrap()).unwrap();
        let description = described("Glider", "Richard K. Guy", &["A sample."]);
        let universe = universe.with_generation(100).with_description(description);
        assert_eq!(written(&universe, format), saved, "{file}");

        let loaded = read(saved);
        let (x, y) = if format == Format::Plaintext { (0, 0) } else { (-5, 4) };
        assert_eq!(cells_of(loaded.pattern()), glider_at(x, y), "{file}");
        assert_eq!(loaded.rule(), universe.rule(), "{file}");
        assert_eq!(loaded.pattern().colour((-5, 6)), pattern.colour((-5, 6)), "{file}");
    }
}

proptest! {
    #![proptest_config(oracle::seeded(60))]

    #[test]
    fn rle_and_macrocell_keep_everything(
        cells in scattered(),
        (x, y, gap, generation) in (any_size(), any_size(), any_size(), any_size()),
        rule in any_rule(),
    ) {
        let pattern = pattern_of(&cells).shift(x, y);
        let pattern = pattern.union(&pattern.shift(&gap, -&gap))?;
        let universe = Universe::new(pattern, rule.parse()?)?.with_generation(generation);
        for format in [Format::Rle, Format::Macrocell] {
            let loaded = read(written(&universe, format));
            prop_assert!(loaded.pattern().cells().eq(universe.pattern().cells()));
            prop_assert_eq!(loaded.generation(), universe.generation());
            prop_assert_eq!(loaded.rule(), universe.rule());
        }
        let rle = written(&universe, Format::Rle);
        prop_assert!(rle.lines().skip(2).all(|line| line.len() <= 70));
    }

    #[test]
    fn the_simpler_formats_keep_the_cells(cells in scattered()) {
        let back = |universe: &Universe, format| super::cells(written(universe, format));
        prop_assert_eq!(&back(&life(&cells), Format::Life106), &cells);
        prop_assert_eq!(back(&life(&cells), Format::Plaintext), golly::at_origin(&cells));
        let board = Universe::new(pattern_of(&cells), "Life:P20,15".parse()?)?;
        for format in [Format::BoardCode, Format::Rle, Format::Macrocell] {
            prop_assert_eq!(back(&board, format), cells_of(board.pattern()));
        }
    }

    #[test]
    fn rle_keeps_colours(layers in prop::collection::vec((scattered(), any::<[u8; 3]>()), 0..4)) {
        let mut pattern = Pattern::default().with_colour(true);
        for (cells, [red, green, blue]) in layers {
            pattern = pattern.union(&pattern_of(&cells).painted(Colour::new(red, green, blue)))?;
        }
        let loaded = read(written(&Universe::new(pattern.clone(), Rule::life())?, Format::Rle));
        let listed = |pattern: &Pattern| -> Vec<_> {
            pattern.cells().map(|cell| (pattern.colour(&cell), cell)).collect()
        };
        prop_assert!(loaded.pattern().is_coloured());
        prop_assert_eq!(listed(loaded.pattern()), listed(&pattern));
    }
}

#[test]
fn a_description_survives_and_never_becomes_a_header() {
    let lookalikes = [
        "x = 1, y = 1, rule = B2/S",
        "XRLE Pos=9,9 Gen=9",
        "OLOURS v1 5*ff0000",
        "#R B2/S",
        "Name: another",
        "",
        "  [code]3o![/code]",
        "```",
        "> Déjà vu!",
    ];
    let harmless = described("Name", "Some One", &lookalikes);
    let hostile =
        described("a\n#R B2/S\n#r /2", "b\r#G 5\u{85}OOO", &["\x1b[2J\nx = 1, y = 1\no!"]);
    for format in GENERAL_FORMATS {
        let save = |description: &Description| {
            let text =
                written(&life(&glider_at(0, 0)).with_description(description.clone()), format);
            assert!(!text.contains(|found: char| found.is_control() && found != '\n'), "{text}");
            let loaded = read(&text);
            assert_eq!(cells_of(loaded.pattern()), glider_at(0, 0), "{text}");
            assert!(*loaded.rule() == Rule::life() && *loaded.generation() == 0, "{text}");
            loaded.description().clone()
        };
        assert_eq!(save(&harmless), harmless, "{format}");
        assert_eq!(save(&hostile).name.as_deref(), Some("a #R B2/S #r /2"), "{format}");
    }
}

#[test]
fn bgolly_reads_what_is_written_and_agrees() {
    if !golly::is_installed() {
        return;
    }
    proptest!(oracle::seeded(8), |(mut cells in scattered())| {
        cells.extend(glider_at(-200, -170));
        let description = described("Soup", "Nobody", &[&"3o$".repeat(9000)]);
        let universe = life(&cells).with_generation(7).with_description(description);
        let later = cells_of(universe.advanced(20)?.pattern());
        let coloured = Universe::new(universe.pattern().with_colour(true), Rule::life())?;
        prop_assert_eq!(&golly::cells(written(&universe, Format::Rle), 27), &later);
        prop_assert_eq!(&golly::cells(written(&universe, Format::Macrocell), 27), &later);
        prop_assert_eq!(&golly::cells(written(&universe, Format::Life106), 20), &later);
        prop_assert_eq!(&golly::cells(written(&coloured, Format::Rle), 20), &later);
        let picture = written(&universe, Format::Plaintext);
        prop_assert_eq!(golly::shape(picture, 20), golly::at_origin(&later));
    });
}

#[test]
fn too_many_cells_are_refused_before_anything_is_written() {
    let cell = Pattern::from_cells([(0, 0)]).unwrap();
    let square = Universe::new(cell, "B12345678/S012345678".parse().unwrap()).unwrap();
    let square = square.advanced(1 << 28).unwrap();
    for format in [Format::Rle, Format::Plaintext, Format::Life106] {
        let mut bytes = Vec::new();
        let error = square.write(format, &mut bytes).unwrap_err();
        assert!(matches!(error, Error::Limit { .. }) && bytes.is_empty());
        assert!(error.to_string().contains("`region`") && error.to_string().contains("macrocell"));
    }
    let loaded = read(written(&square, Format::Macrocell));
    assert!(loaded.pattern().same_cells(square.pattern()).unwrap());
    let refusal = square.write(Format::BoardCode, Vec::new()).unwrap_err();
    assert!(refusal.to_string().contains("board 20x15"));
}

#[test]
fn a_format_warns_of_what_it_cannot_hold() {
    let warning = |commands: &str| {
        let outcome = Folder::new().run(&["-c", &format!("load '3o!'; {commands}")]);
        outcome.output();
        outcome.stderr
    };
    assert_eq!(warning("rule B36/S23; colour on; save a.rle"), "");
    assert!(warning("colour on; save a.mc").contains("cannot hold colours"));
    assert!(warning("rule B36/S23; save a.cells").contains("cannot hold the rule B36/S23"));
    assert!(warning("rule B03/S23:T20,15; step; save a.code").contains("odd generation"));
    assert_eq!(warning("shift 2^31-4 0; save a.rle; shift 2^40 0; save a.mc"), "");
    for save in ["shift 2^31 0; save a.rle", "set 0 -2^31; save a.rle", "shift 0 2^31; save a.lif"]
    {
        assert!(warning(save).contains("Golly will misread"), "{save}");
    }
}
