//! Mutates the examples in the help, and checks that every such line gets a proper answer.
//!
//! `LIFELEAP_FUZZ_CASES` raises the number of lines.
#![cfg(unix)]

use std::fs::File;
use std::process::Stdio;
use std::sync::mpsc;
use std::time::Duration;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::TestRunner;
use rustix::process::{Pid, Signal, kill_process};

use crate::manual::examples;
use crate::oracle::seeded;
use crate::program::{Folder, PATIENCE, PROGRAM};

/// A mutation can ask for years of honest work. After this long it is interrupted instead.
const FAIR_TURN: Duration = Duration::from_millis(300);

const FRAGMENTS: &[&str] = &[
    " ",
    ";",
    "\n",
    "'",
    "\"",
    "\\",
    "#",
    "$",
    "${",
    "$1",
    "!",
    "-",
    "--",
    "=",
    ",",
    ".",
    "@",
    "^",
    "*",
    "(",
    ":",
    "x",
    "0",
    "-1",
    "1e9",
    "2^31",
    "2^32",
    "2^63",
    "-2^63",
    "2^64",
    "2^16384",
    "nan",
    "é",
    "\u{1b}",
    "\u{0}",
    "\u{feff}",
    "\u{a0}",
    "x = ",
    " --json",
    " --help",
    " --region 0,0,1,1",
    " --at ",
    " glider",
    " o!",
    "; undo",
    "; colour on; ",
    "; board 9x7 wrap; ",
    "; rule B03/S23; ",
];

fn mutated(line: &str, edits: &[(u8, Index, &str)]) -> String {
    let mut line: Vec<char> = line.chars().collect();
    for (kind, place, fragment) in edits {
        let at = place.index(line.len() + 1);
        let word_start = line[..at].iter().rposition(|c| " ,".contains(*c)).map_or(0, |i| i + 1);
        let word_end = (at..line.len()).find(|i| " ,".contains(line[*i])).unwrap_or(line.len());
        let (replaced, text) = match kind {
            0 => (at..at, *fragment),
            1 => (at..line.len().min(at + 1), ""),
            2 => (word_end..word_end, *fragment),
            _ => (word_start..word_end, *fragment),
        };
        line.splice(replaced, text.chars());
    }
    line.into_iter().collect()
}

fn check(line: &str) -> Result<(), TestCaseError> {
    let folder = Folder::new();
    folder.write("case.leap", format!("load lwss\n{line}\ninfo\n"));
    let mut child = crate::program::with_default_signals(PROGRAM)
        .args(["--memory", "64M", "--threads", "1", "run", "case.leap", "3"])
        .current_dir(folder.root())
        .stdin(Stdio::null())
        .stdout(Stdio::null())
        .stderr(File::create(folder.path("errors"))?)
        .spawn()?;
    let process = Pid::from_child(&child);
    let (sender, exit) = mpsc::channel();
    std::thread::spawn(move || sender.send(child.wait()));
    let after = |signal| {
        let _ = kill_process(process, signal);
        exit.recv_timeout(PATIENCE / 4)
    };
    let status = exit.recv_timeout(FAIR_TURN).or_else(|_| after(Signal::INT));
    let status = status.or_else(|_| after(Signal::KILL))??;
    let errors = folder.read("errors");
    match (status.code(), std::os::unix::process::ExitStatusExt::signal(&status)) {
        // On a busy machine, the signal can come before its handler is there.
        (Some(0 | 130), _) | (None, Some(2)) => {}
        (Some(1), _) => prop_assert!(errors.contains("\n  hint: "), "{line:?}: {errors}"),
        _ => prop_assert!(false, "{line:?}: {status}: {errors}"),
    }
    prop_assert!(!errors.contains('\x1b'), "{line:?}: {errors:?}");
    Ok(())
}

#[test]
fn no_command_line_crashes_or_hangs_the_program() {
    let cases = std::env::var("LIFELEAP_FUZZ_CASES").map_or(150, |cases| cases.parse().unwrap());
    let edits = vec((0..5u8, any::<Index>(), select(FRAGMENTS)), 1..3);
    let lines = (select(examples()), edits).prop_map(|(line, edits)| mutated(&line, &edits));
    // A mutation must not make a path that leads out of the temporary folder.
    let is_confined = |line: &String| {
        let plain = line.replace(['\'', '"', '\\'], "");
        !plain.contains("../")
            && !plain.split([' ', '=', '\n', '\u{a0}']).any(|w| w.starts_with('/'))
    };
    let lines = lines.prop_filter("stays in its folder", is_confined);
    if let Err(failure) = TestRunner::new(seeded(cases)).run(&lines, |line| check(&line)) {
        panic!("{failure}");
    }
}
