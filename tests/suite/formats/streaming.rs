//! Files that are larger than the look ahead, or than the memory limit.

use lifeleap::{Colour, Format, Pattern, Rule, Universe};

use super::{GLIDER, assert_refused, cells, glider_at, gzip, read, written};
use crate::oracle::{self, Cells, cells_of, pattern_of};

/// More lines than the look ahead holds.
const MANY: usize = 30_000;

/// More bytes than one part of a line.
const LONG: usize = 200_000;

#[test]
fn a_long_line_reads_as_a_short_one_does() {
    let soup = oracle::soup(1, 700);
    let rle = written(&Universe::new(pattern_of(&soup), Rule::life()).unwrap(), Format::Rle);
    let (position, rest) = rle.split_once('\n').unwrap();
    let (header, body) = rest.split_once('\n').unwrap();
    let body = body.replace('\n', "");
    assert!(body.len() > LONG);
    for gap in [" ", "\n"] {
        assert_eq!(cells(format!("{position}\n{header}{gap}{body}")), soup);
    }

    let far = LONG as i64;
    for dead in [".", " "].map(|mark| mark.repeat(LONG)) {
        assert_eq!(
            cells(format!("O{dead}O\n{dead}O")),
            Cells::from([(0, 0), (far + 1, 0), (far, 1)])
        );
    }
    assert_eq!(
        cells(format!("xs2_1{}1", "y0".repeat(LONG))),
        Cells::from([(0, 0), (4 * far + 1, 0)])
    );
    assert_eq!(
        cells(format!("#MCell\n#L A{}A", ".".repeat(LONG))),
        Cells::from([(0, 0), (far + 1, 0)])
    );
    let comment = "é3o$".repeat(LONG);
    for text in [format!("#C {comment}\n{GLIDER}"), format!("! {comment}\n.O\n..O\nOOO")] {
        assert_eq!(cells(&text), glider_at(0, 0));
        assert_eq!(read(text).description().comments.concat(), comment);
    }
    assert_refused(format!("x = 1, y = 1\n{}?", "bo".repeat(LONG)), ":2:400001: unexpected '?'");
}

#[test]
fn the_format_is_found_after_any_number_of_comments() {
    let comments = "#C a remark\r\n".repeat(MANY);
    for pattern in [GLIDER, "bo$2bo$3o!", ".O\n..O\nOOO", "#P 0 0\n.*\n..*\n***", "xq4_456"] {
        let universe =
            read(format!("{comments}#R B36/S23\n{pattern}").replace(", rule = B3/S23", ""));
        assert_eq!(cells_of(universe.pattern()), glider_at(0, 0), "{pattern}");
        assert_eq!(universe.rule().to_string(), "B36/S23", "{pattern}");
        assert_eq!(universe.description().comments.len(), MANY);
    }
    assert_refused(format!("{comments}x = 1, y = 1\n?"), ":30002:1: unexpected '?'");
}

#[test]
fn what_comes_after_the_look_ahead_still_counts() {
    let rows = "o$\n".repeat(MANY);
    let late = read(format!("[code]\n{rows}#R B2/S\n#G 7\no[/code] 3o!"));
    assert_eq!((late.rule().to_string(), late.generation()), ("B2/S".into(), &7.into()));
    assert_eq!(late.pattern().population(), MANY as i64 + 1);
    assert!(cells(format!("{}O", "  O\n".repeat(MANY))).contains(&(2, 0)));
    assert_refused(format!("x = 1, y = 1\nD{rows}#R LifeHistory\no!"), "the cells before it");

    let mut damaged = gzip(format!("[code]{GLIDER}[/code]{rows}"));
    let checksum = damaged.len() - 8;
    damaged[checksum] ^= 1;
    assert_refused(damaged, "gzip data is cut short or damaged");
}

#[test]
fn more_colour_lines_than_the_look_ahead_holds_read_back() {
    let stripes = |start: i64, colour: Colour| {
        let cells = (0..600).flat_map(|y| (0..100).map(move |x| (2 * x + start, y)));
        Pattern::from_cells(cells).unwrap().painted(colour)
    };
    let pattern = stripes(0, Colour::new(1, 2, 3)).union(&stripes(1, Colour::WHITE)).unwrap();
    let saved = written(&Universe::new(pattern, Rule::life()).unwrap(), Format::Rle);
    assert!(saved.lines().count() > MANY / 2);
    assert!(written(&read(&saved), Format::Rle) == saved);
}

#[cfg(target_os = "linux")]
mod memory {
    use std::fs;

    use png::{BitDepth, ColorType};

    use super::super::containers::{blank_image, zip};
    use super::super::data;
    use super::*;
    use crate::program::Folder;

    /// Runs Lua within a memory limit, and gives its value or its error.
    #[track_caller]
    fn within(megabytes: u64, folder: &Folder, code: &str) -> String {
        let script = format!("print(select(2, pcall(function() {code} end)))");
        crate::memory::within(megabytes, folder, &["lua", &script]).output()
    }

    #[track_caller]
    fn load_within(megabytes: u64, contents: impl AsRef<[u8]>) -> String {
        let folder = Folder::new();
        folder.write("file", contents);
        within(megabytes, &folder, "return life.load('file'):population()")
    }

    /// 60 MB or so of a text, between two others, in a small file.
    fn padded(before: &str, padding: &str, after: &str) -> Vec<u8> {
        let megabyte = gzip(padding.repeat((1 << 20) / padding.len()));
        [gzip(before), megabyte.repeat(60), gzip(after)].concat()
    }

    #[test]
    fn white_space_takes_no_memory() {
        for (before, padding, after) in [
            (GLIDER, " ", ""),
            ("", " ", GLIDER),
            ("bo$2", " ", "bo$3o!"),
            ("bo$2", "\n", "bo$3o!"),
        ] {
            assert_eq!(load_within(4, padded(before, padding, after)), "5");
        }
        assert_eq!(load_within(4, zip(&[("a.rle.gz", &padded(GLIDER, " ", ""))])), "5");
    }

    #[test]
    fn what_must_be_held_is_refused_if_it_does_not_fit() {
        let comment = format!("#C {}\n", "long ".repeat(1000));
        let empty: Vec<String> = (0..40_000).map(|number| number.to_string()).collect();
        let entries: Vec<(&str, &[u8])> = empty.iter().map(|name| (&**name, &[][..])).collect();
        for contents in [
            padded("", &comment, GLIDER),
            padded("", "#COLOURS v1 ff0000 00ff00 ff0000 00ff00\n", GLIDER),
            padded("PK\x03\x04", "\0", ""),
            zip(&entries),
            blank_image(20_000_000, 1, ColorType::Grayscale, BitDepth::One),
        ] {
            assert!(load_within(8, contents).contains("memory limit"));
        }
    }

    #[test]
    fn an_image_is_read_row_by_row() {
        let image = blank_image(24_000, 24_000, ColorType::Grayscale, BitDepth::One);
        assert_eq!(load_within(4, image), "0");
    }

    #[test]
    fn a_row_of_millions_of_runs_is_written_as_it_is_found() {
        let folder = Folder::new();
        let tree = fs::read_to_string(data("cases/long-rows.mc")).unwrap();
        folder.write("row.mc", tree.lines().take(23).collect::<Vec<&str>>().join("\n"));
        let code = "local row = life.load('row.mc') row:save('row.rle') return row:population()";
        assert_eq!(within(4, &folder, code), (1 << 22).to_string());
        assert_eq!(
            within(4, &folder, "return life.load('row.rle'):population()"),
            (1 << 22).to_string()
        );
    }

    #[test]
    fn a_large_macrocell_file_loads_and_saves_in_a_few_times_its_size() {
        let folder = Folder::new();
        folder.output("soup --size 3000x3000 --seed 1; save soup.mc");
        assert!(folder.read("soup.mc").len() > 10_000_000);
        let code = "life.load('soup.mc'):save('again.mc') return 'saved'";
        assert_eq!(within(32, &folder, code), "saved");
        assert!(folder.read("again.mc") == folder.read("soup.mc"));
    }
}
