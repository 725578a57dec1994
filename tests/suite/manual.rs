//! Holds the manual and the promised interface to the program.
//!
//! With `LIFELEAP_BLESS=1` the command reference and the snapshot are rewritten, and with
//! `TRYCMD=overwrite` the transcripts.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::program::{Folder, PROGRAM, run};

const REFERENCE_MARK: &str = "<!-- The rest is `lifeleap manual --markdown`. -->\n\n";

fn project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

fn files_in(folder: &str) -> impl Iterator<Item = PathBuf> {
    let paths = project(folder).read_dir().unwrap().map(|entry| entry.unwrap().path());
    paths.filter(|path| path.is_file())
}

#[track_caller]
fn check_or_bless(path: &str, expected: &str) {
    if std::env::var_os("LIFELEAP_BLESS").is_some() {
        fs::write(project(path), expected).unwrap();
    }
    let found = fs::read_to_string(project(path)).unwrap();
    let first = found.lines().zip(expected.lines()).find(|(found, expected)| found != expected);
    assert!(found == expected, "{path} differs at {first:?}; LIFELEAP_BLESS=1 rewrites it");
}

fn reference() -> String {
    run(&["manual", "--markdown"]).output() + "\n"
}

/// Each command's name and help page.
fn pages() -> Vec<(String, String)> {
    let page = |section: &str| {
        let (name, rest) = section.split_once('\n').unwrap();
        (name.to_owned(), rest.split("```").nth(1).unwrap().to_owned())
    };
    reference().split("#### ").skip(1).map(page).collect()
}

/// The example lines of every command's help.
pub fn examples() -> Vec<String> {
    let examples_of = |(name, page): (String, String)| {
        let (_, lines) =
            page.split_once("Examples:\n").unwrap_or_else(|| panic!("{name} has none"));
        lines.lines().map(|line| line.trim().to_owned()).collect::<Vec<_>>()
    };
    pages().into_iter().flat_map(examples_of).collect()
}

#[test]
fn the_command_reference_is_what_the_declarations_say() {
    let page = fs::read_to_string(project("docs/commands.md")).unwrap();
    let (guide, _) = page.split_once(REFERENCE_MARK).unwrap();
    check_or_bless("docs/commands.md", &format!("{guide}{REFERENCE_MARK}{}", reference()));
}

/// The usage line and the flags of a help page, without their descriptions.
fn signature(page: &str) -> String {
    let lines = page.lines().map(str::trim).filter_map(|line| match line.strip_prefix("Usage: ") {
        Some(usage) => usage.split("  ").next().map(|usage| format!("{usage}\n")),
        None => {
            let flag = line.split("  ").next()?;
            let is_flag = flag.split(", ").all(|name| name.starts_with('-'));
            let only_names = flag.split(' ').all(|word| word.starts_with(['-', '<', '[']));
            (is_flag && only_names).then(|| format!("  {flag}\n"))
        }
    });
    lines.collect()
}

/// A JSON value with its type in place of each number and string, and one item in each list.
fn shape(value: &Value) -> String {
    match value {
        Value::Null => "null".to_owned(),
        Value::Bool(_) => "bool".to_owned(),
        Value::Number(_) => "number".to_owned(),
        Value::String(_) => "string".to_owned(),
        Value::Array(items) => format!("[{}]", items.first().map(shape).unwrap_or_default()),
        Value::Object(fields) => {
            let fields = fields.iter().map(|(name, value)| format!("{name}: {}", shape(value)));
            format!("{{{}}}", fields.collect::<Vec<_>>().join(", "))
        }
    }
}

#[test]
fn the_commands_flags_and_json_fields_are_frozen() {
    let mut snapshot = signature(&run(&["--help"]).output());
    snapshot.extend(pages().iter().map(|(_, page)| signature(page)));
    for commands in [
        "rule",
        "pop glider",
        "bbox glider",
        "info glider",
        "cells glider",
        "set 0 0 --colour red; cells",
        "find glider glider",
        "speed glider",
        "identify glider",
        "identify gosper-gun",
        "settle r-pentomino",
        "growth glider",
        "objects glider",
        "circuit p8-bouncer",
        "load diehard; until --below 1",
        "diff block glider",
        "envelope 4 glider",
        "rules B3/S23 B36/S23",
        "patterns pulsar",
        "board 8x8 wrap; board",
        "colour",
        "search --seed a --range 0..2",
    ] {
        snapshot += &format!("\n{commands}\n  {}\n", shape(&Folder::new().json(commands)));
    }
    check_or_bless("tests/data/interface.txt", &snapshot);
}

/// Each page's transcripts run in order in a folder of their own. It starts with `examples/`, and
/// with each block of the page that is marked `file=NAME`.
#[test]
fn every_transcript_is_true() {
    let pages = files_in("docs").filter(|path| path.extension().is_some_and(|end| end == "md"));
    let pages: Vec<PathBuf> = pages.chain([project("README.md")]).collect();
    let folder = Folder::new();
    let copy_of = |page: &Path| folder.root().join(page.file_name().unwrap());
    let cases = trycmd::TestCases::new();
    cases.register_bin("lifeleap", Path::new(PROGRAM));
    for page in &pages {
        let text = fs::read_to_string(page).unwrap();
        prepare(&text, &copy_of(page).with_extension("in"));
        fs::write(copy_of(page), text).unwrap();
        cases.case(copy_of(page));
    }
    cases.run();
    if std::env::var_os("TRYCMD").is_some_and(|mode| mode == "overwrite") {
        for page in &pages {
            fs::copy(copy_of(page), page).unwrap();
        }
    }
}

fn prepare(page: &str, folder: &Path) {
    fs::create_dir_all(folder.join("examples")).unwrap();
    for example in files_in("examples") {
        fs::copy(&example, folder.join("examples").join(example.file_name().unwrap())).unwrap();
    }
    for block in page.split("\n```").skip(1).step_by(2) {
        let (mark, body) = block.split_once('\n').unwrap_or_default();
        if let Some((_, name)) = mark.split_once(" file=") {
            fs::write(folder.join(name), format!("{body}\n")).unwrap();
        }
        // A transcript of any other program would be skipped without a word.
        for command in body.lines().filter(|line| mark == "console" && line.starts_with("$ ")) {
            let mut words = command.split(' ').skip(1).skip_while(|word| word.contains('='));
            assert_eq!(words.next(), Some("lifeleap"), "{command}");
        }
    }
}
