//! Lua scripting, through the program.

mod examples;
mod integers;
mod library;
mod stopping;

use crate::program::{Folder, Outcome};

/// Runs the code as `script.lua` in an empty folder, after these global flags.
fn run_with(flags: &[&str], code: &str) -> Outcome {
    let folder = Folder::new();
    folder.write("script.lua", code);
    folder.run(&[flags, &["run", "script.lua"]].concat())
}

/// What a script prints, with a space for each tab. It must succeed.
#[track_caller]
fn printed(code: &str) -> String {
    run_with(&[], code).output().replace('\t', " ")
}

/// What a script that must fail complains of.
#[track_caller]
fn complaint(code: &str) -> String {
    run_with(&[], code).failure()
}

/// Checks what each expression prints, with `g` the glider.
#[track_caller]
fn assert_values(cases: &[(&str, &str)]) {
    let prints: String = cases.iter().map(|(code, _)| format!("print({code})\n")).collect();
    let lines = printed(&format!("local g = life.load('glider')\n{prints}"));
    assert_eq!(lines.lines().count(), cases.len(), "{lines}");
    for ((code, expected), found) in cases.iter().zip(lines.lines()) {
        assert_eq!(found, *expected, "{code}");
    }
}

/// Checks that each statement fails with these words, with `g` the glider.
#[track_caller]
fn assert_refused(cases: &[(&str, &str)]) {
    for (code, words) in cases {
        let message = complaint(&format!("local g = life.load('glider')\n{code}"));
        assert!(message.starts_with("error: script.lua:2: "), "{code}: {message}");
        assert!(message.contains(words), "{code}: {message}");
    }
}
