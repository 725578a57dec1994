//! The ways in and out: arguments, pipes, signals and exit codes.

use serde_json::json;

use crate::program::{Folder, run};

#[test]
fn a_one_shot_takes_a_generation_and_a_rule() {
    assert_eq!(run(&["pop", "r-pentomino", "--at", "1103"]).output(), "116");
    assert_eq!(run(&["pop", "--rule", "B1/S", "--at", "1", "o!"]).output(), "8");
    assert_eq!(run(&["pop", "3o!", "--region", "-2^70,0,2^70+2,1"]).output(), "2");
    assert_eq!(run(&["find", "block", "2o$2o!"]).output(), "0 0 identity 0");
}

#[test]
fn a_bad_pattern_does_not_stop_the_rest() {
    let outcome = run(&["pop", "glider", "no-such-thing", "lwss"]);
    assert_eq!(outcome.stdout, "5\n9\n");
    assert!(outcome.failure().contains("no-such-thing"));

    let outcome = run(&["pop", "--json", "glider", "no-such-thing", "lwss"]);
    let [first, bad, last] = &outcome.objects()[..] else { panic!("{outcome:?}") };
    assert_eq!(first, &json!({"input": "glider", "population": "5"}));
    assert_eq!(bad.as_object().unwrap().keys().collect::<Vec<_>>(), ["input", "error"]);
    assert_eq!(last["population"], "9");
    assert_eq!(outcome.code, Some(1));
}

#[test]
fn json_has_strings_for_big_numbers_and_null_for_what_does_not_apply() {
    let commands = "bbox; set -2^70 3; bbox; pop; rule";
    let bounds = json!({"x": (-1i128 << 70).to_string(), "y": "3", "width": "1", "height": "1"});
    let expected = [
        json!({"bounds": null}),
        json!({"bounds": bounds}),
        json!({"population": "1"}),
        json!({"rule": "B3/S23"}),
    ];
    assert_eq!(run(&["--json", "-c", commands]).objects(), expected);
    assert_eq!(run(&["-c", "pop --json; pop"]).output(), "{\"population\":\"0\"}\n0");
}

#[test]
fn convert_goes_from_standard_input_to_standard_output() {
    let folder = Folder::new();
    let arguments = ["convert", "-", "-", "--at", "40", "--region", "10,12,3,1"];
    let rle = folder.pipe(&arguments, ".O.\n..O\nOOO\n").output();
    assert!(rle.contains("Pos=10,12") && rle.contains("Gen=40") && rle.ends_with("3o!"), "{rle}");
    folder.run(&["convert", "acorn", "acorn.mc", "--rule", "HighLife"]).output();
    assert!(folder.read("acorn.mc").starts_with("[M2]"));
    assert_eq!(folder.output("load acorn.mc; rule; pop"), "B36/S23\n7");
}

#[test]
fn a_command_name_wins_over_a_file_and_a_file_over_a_built_in_name() {
    let folder = Folder::new();
    folder.write("pop", "4o!");
    folder.write("glider", "2o!");
    assert_eq!(folder.run(&["pop", "pop", "glider"]).output(), "4\n2");
    assert_eq!(folder.pipe(&["./pop"], "pop").output(), "4");
    assert_eq!(folder.run(&["r-pentomino", "--at", "1103", "-c", "pop"]).output(), "116");
}

#[test]
fn wrong_usage_has_an_exit_code_of_its_own() {
    for (arguments, complaint) in [
        (&["--bogus"][..], "unexpected `--bogus`"),
        (&["pop"], "needs a PATTERN"),
        (&["pop", "glider", "--at", "soon"], "not a whole number"),
        (&["idnetify", "glider"], "did you mean `identify`?"),
        (&["convert", "glider"], "missing OUT"),
        (&["--memory", "lots", "-c", "pop"], "not a size"),
        (&["--memory", "500", "-c", "pop"], "500M"),
        (&["--threads", "0", "-c", "pop"], "--threads"),
        (&["-c"], "value is required"),
    ] {
        let outcome = run(arguments);
        assert_eq!((outcome.code, outcome.stdout.as_str()), (Some(2), ""), "{arguments:?}");
        assert!(outcome.stderr.contains(complaint), "{outcome:?}");
    }
}

#[test]
fn global_flags_go_before_or_after_the_command() {
    let flags = ["--json", "--memory", "1.5G", "--threads", "1", "--quiet"];
    let before = run(&[&flags[..], &["pop", "glider"]].concat()).output();
    assert_eq!(before, r#"{"input":"glider","population":"5"}"#);
    assert_eq!(run(&[&["pop", "glider"], &flags[..]].concat()).output(), before);
}

#[test]
fn a_lone_change_is_pointed_out_as_useless() {
    assert!(run(&["load", "glider"]).stderr.contains("-c"));
    assert_eq!(run(&["convert", "glider", "glider.rle"]).stderr, "");
}

#[test]
fn the_program_describes_itself() {
    assert_eq!(run(&["--version"]).output(), format!("lifeleap {}", env!("CARGO_PKG_VERSION")));
    assert!(run(&["--help"]).output().contains("--memory"));
    assert_eq!(run(&["goto", "--help"]).output(), run(&["help", "goto"]).output());
    assert!(run(&["manual"]).output().contains(".SS goto"));
    for shell in ["bash", "zsh", "fish"] {
        assert!(run(&["completions", shell]).output().contains("identify"), "{shell}");
    }
}

#[cfg(unix)]
mod unix {
    use std::io::{BufRead, BufReader, Write};
    use std::process::{Child, Stdio};

    use crate::program::{Folder, Outcome, PROGRAM, interrupt, shell_status, with_default_signals};

    /// Starts the program, and waits for its first line of output.
    fn started(arguments: &[&str], input: &str) -> Child {
        let mut command = with_default_signals(PROGRAM);
        command.args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = command.spawn().unwrap();
        child.stdin.as_mut().unwrap().write_all(input.as_bytes()).unwrap();
        let first_line = BufReader::new(child.stdout.as_mut().unwrap()).lines().next();
        assert!(first_line.is_some(), "{arguments:?}");
        child
    }

    #[test]
    fn a_closed_pipe_ends_the_program_quietly() {
        let large = "load gosper-gun; goto 10^6";
        for last in ["cells", "cells --json", "save -"] {
            let mut child = started(&["-c", &format!("pop; {large}; {last}")], "");
            drop(child.stdout.take());
            let output = child.wait_with_output().unwrap();
            assert_eq!((output.status.code(), &output.stderr[..]), (Some(0), &[][..]), "{last}");
        }
    }

    #[test]
    fn ctrl_c_stops_a_jump_or_a_listing_with_code_130() {
        for endless in ["rule B34/S34; paste pulsar 2 3; goto 2^40", "goto 5*10^9; cells"] {
            let child = started(&["-c", &format!("load gosper-gun; pop; {endless}")], "");
            interrupt(&child);
            assert_eq!(
                shell_status(child.wait_with_output().unwrap().status),
                Some(130),
                "{endless}"
            );
        }
    }

    #[test]
    fn a_piped_command_is_answered_at_once_and_ctrl_c_ends_the_wait_for_the_next() {
        let mut child = started(&[], "pop\n");
        let _still_open = child.stdin.take();
        interrupt(&child);
        assert_eq!(shell_status(child.wait().unwrap()), Some(130));
    }

    #[cfg(target_os = "linux")]
    #[test]
    fn a_file_whose_name_is_not_utf_8_goes_wherever_a_file_does() {
        use std::ffi::OsStr;
        use std::os::unix::ffi::OsStrExt;

        let folder = Folder::new();
        folder.write(
            "count.lua",
            "print(life.load(arg[1]):population(), life.load(life.files('.')[1]):population())",
        );
        folder.write("count.leap", "pop $1");
        let run = |words: &[&str]| {
            let word = |word: &&str| {
                OsStr::from_bytes(if *word == "@" { b"caf\xe9.rle" } else { word.as_bytes() })
                    .to_owned()
            };
            Outcome::of(
                crate::program::lifeleap().current_dir(folder.root()).args(words.iter().map(word)),
            )
        };
        run(&["convert", "acorn", "@"]).output();
        assert_eq!(run(&["pop", "@", "glider"]).output(), "7\n5");
        assert_eq!(run(&["@", "-c", "pop"]).output(), "7");
        assert_eq!(run(&["find", "@", "acorn", "--count"]).output(), "1");
        assert_eq!(run(&["--json", "pop", "@"]).objects()[0]["input"], "caf\u{fffd}.rle");
        assert_eq!(run(&["run", "count.lua", "@"]).output(), "7\t7");
        assert!(run(&["run", "count.leap", "@"]).failure().contains("not UTF-8"));
    }

    #[test]
    fn a_file_size_limit_is_a_clean_error_that_leaves_the_old_file() {
        let folder = Folder::new();
        folder.write("gun.rle", "old");
        let script = r#"ulimit -f 1; exec "$0" convert gosper-gun gun.rle --at 100000"#;
        let mut command = assert_cmd::Command::new("sh");
        let outcome = Outcome::of(command.args(["-c", script, PROGRAM]).current_dir(folder.root()));
        assert!(outcome.failure().contains("gun.rle: File too large"), "{outcome:?}");
        assert_eq!(folder.read("gun.rle"), "old");
        assert_eq!(folder.root().read_dir().unwrap().count(), 1);
    }
}
