//! Command scripts: files, pipes, quoting, arguments and `expect`.

use crate::program::{Folder, Outcome, failure, output};

fn run_script(script: &str, arguments: &[&str]) -> Outcome {
    let folder = Folder::new();
    folder.write("test.leap", script);
    folder.run(&[&["run", "test.leap"], arguments].concat())
}

#[test]
fn a_script_stops_at_a_failure_and_names_the_line() {
    let script = "# a comment\nload glider; pop\n\nload 'bo$\n3o!'; lod\npop\n";
    let outcome = run_script(script, &[]);
    assert_eq!(outcome.stdout, "5\n");
    assert!(outcome.failure().starts_with("error: test.leap:5: `lod`"), "{outcome:?}");
    assert!(Folder::new().pipe(&[], script).failure().starts_with("error: line 5: `lod`"));
}

#[test]
fn quoting_is_a_shells() {
    let folder = Folder::new();
    folder
        .output(r#"save 'a; b.rle'; save "it's #1.rle"; save c\ \"d.rle # save e.rle; save f.rle"#);
    let mut names: Vec<_> =
        folder.root().read_dir().unwrap().map(|e| e.unwrap().file_name()).collect();
    names.sort();
    assert_eq!(names, ["a; b.rle", "c \"d.rle", "it's #1.rle"]);
    assert_eq!(output("set 1 \\\n  2;; cells;"), "1 2");
}

#[test]
fn a_script_from_windows_runs() {
    assert_eq!(run_script("\u{feff}load glider\r\npop\r\n", &[]).output(), "5");
}

/// The text in each encoding, with each kind of line end.
fn as_people_save(text: &str) -> Vec<Vec<u8>> {
    let encodings = |text: String| {
        let marked = format!("\u{feff}{text}");
        let utf16 = |bytes: fn(u16) -> [u8; 2]| marked.encode_utf16().flat_map(bytes).collect();
        [utf16(u16::to_le_bytes), utf16(u16::to_be_bytes), marked.into(), text.into()]
    };
    ["\n", "\r\n", "\r"].into_iter().flat_map(|end| encodings(text.replace('\n', end))).collect()
}

#[test]
fn a_script_runs_alike_in_any_encoding_and_with_any_line_ends() {
    let folder = Folder::new();
    for script in as_people_save("# café\n\nload glider\nstep \\\n4\nbbox\nlod") {
        folder.write("test.leap", &script);
        for (outcome, place) in
            [(folder.run(&["test.leap"]), "test.leap:7"), (folder.pipe(&[], script), "line 7")]
        {
            assert_eq!(outcome.stdout, "1 1 3 3\n");
            assert!(
                outcome.failure().starts_with(&format!("error: {place}: `lod`")),
                "{outcome:?}"
            );
        }
    }
    for script in
        as_people_save("#!/usr/bin/env lifeleap\n-- a remark\nprint('café')\nerror('x')\n")
    {
        folder.write("test.lua", script);
        let outcome = folder.run(&["test.lua"]);
        assert_eq!(outcome.stdout, "café\n");
        assert!(outcome.failure().starts_with("error: test.lua:4: x"), "{outcome:?}");
    }
}

#[test]
fn a_script_in_latin_1_runs_with_one_note() {
    let folder = Folder::new();
    folder.write("a.leap", b"# caf\xe9\n# th\xe9\npop glider\n");
    folder.write("a.lua", b"-- caf\xe9\nprint(5)\n");
    for name in ["a.leap", "a.lua"] {
        let outcome = folder.run(&[name]);
        assert_eq!(outcome.output(), "5");
        assert_eq!(
            outcome.stderr,
            format!("note: {name}: some letters were not UTF-8, and were replaced\n")
        );
    }
}

#[test]
fn arguments_replace_their_numbers() {
    let script = "load $1\ngoto 2^$2\nshift ${3:-7} \"${4:-0}\"\nbbox\n";
    assert_eq!(run_script(script, &["bo$2bo$3o!", "4"]).output(), "11 4 3 3");
    assert_eq!(run_script(script, &["bo$2bo$3o!", "4", "-2^2"]).output(), "0 4 3 3");
    let complaint = run_script(script, &["glider"]).failure();
    assert!(complaint.contains("test.leap:2: the script needs an argument for $2"), "{complaint}");
}

#[test]
fn a_dollar_in_rle_text_is_no_argument() {
    let script = "pop bo$2bo$3o! \"2o$2o\" 'o$1o!'\npop ${1}o$2o!\n";
    assert_eq!(run_script(script, &["7", "8", "9"]).output(), "5\n4\n2\n9");
}

#[test]
fn a_script_can_be_the_first_argument_as_a_shebang_line_makes_it() {
    let folder = Folder::new();
    folder.write("count.leap", "#!/usr/bin/env lifeleap\npop $1\n");
    assert_eq!(folder.run(&["./count.leap", "lwss"]).output(), "9");
}

#[test]
fn a_script_shares_the_universe_and_its_quit_ends_only_itself() {
    let folder = Folder::new();
    folder.write("inner.leap", "step 4\nquit\nstep 400\n");
    assert_eq!(folder.output("load 'bo$2bo$3o!'; run inner.leap; bbox"), "1 1 3 3");
}

#[test]
fn a_script_that_runs_itself_is_refused() {
    assert!(run_script("run test.leap", &[]).failure().contains("nested more than 32 deep"));
}

#[test]
fn an_rle_among_the_commands_is_loaded() {
    let script = "#N Mine\n#CXRLE Pos=5,6\nx = 3, y = 3, rule = B36/S23\nbo$2b\no$3o!\ninfo\n";
    let info = &Folder::new().pipe(&["--json"], script).objects()[0];
    assert_eq!([&info["name"], &info["rule"], &info["bounds"]["y"]], ["Mine", "B36/S23", "6"]);
    assert_eq!(output("x = 0, y = 0\n2o$2o\npop"), "4");
}

#[test]
fn load_from_a_pipe_takes_the_rest_of_it() {
    let folder = Folder::new();
    assert_eq!(folder.pipe(&[], "load -; pop\n.O.\nOOO\n").output(), "4");
    assert_eq!(folder.pipe(&["-c", "rule Seeds; load -; rule"], "3o!").output(), "B3/S23");
}

#[test]
fn expect_passes_silently_when_the_result_agrees() {
    for check in [
        "pop = 5",
        "pop 5",
        "bbox == 2^38 2^38 3 3",
        "pop --region 2^38,2^38+2,9,1 = 3",
        "pop lwss = 9",
        "info.bounds.x = 2^38",
        "info.name = null",
        "find.matches.0.transform 'bo$2bo$3o!' = identity",
        "rule = B3/S23",
        "speed = c/4 diagonal",
    ] {
        assert_eq!(output(&format!("load 'bo$2bo$3o!'; goto 2^40; expect {check}")), "", "{check}");
    }
}

#[test]
fn expect_fails_the_script_and_says_what_it_found() {
    let outcome = run_script("load glider\nexpect pop = 6\npop\n", &[]);
    assert_eq!(outcome.stdout, "");
    assert!(outcome.failure().contains("test.leap:2: expected pop to be `6`, but it is `5`"));
    assert!(failure("load block; expect bbox = 0 0 2").contains("but it is `0 0 2 2`"));
    assert!(failure("expect info.populaton = 0").contains("did you mean `population`?"));
    assert!(failure("expect step = 1").contains("not a query"));
}
