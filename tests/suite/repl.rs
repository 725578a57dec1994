//! Types at the real prompt through a pseudo-terminal.

use crate::program::Folder;
use crate::terminal::{CTRL_C, CTRL_D, Terminal, UP};

const RLE: &str = "#N Mine\rx = 3, y = 3, rule = B36/S23\rbo$2b\ro$3o!\r";

#[test]
fn the_prompt_follows_the_universe_and_numbers_are_easy_to_read() {
    let mut terminal = Terminal::start(&[]);
    assert_eq!(terminal.wait_for_prompt(), "B3/S23 gen 0> ");
    assert!(terminal.text().contains("Three things to try"));
    assert!(terminal.enter("load gosper-gun").ends_with("generation 0, population 36"));
    let report = terminal.enter("goto 2^40");
    let expected = "generation 1,099,511,627,776, population 183,251,938,004 ≈ 1.83e11 (";
    assert!(report.starts_with(expected) && report.ends_with("s)"), "{report}");
    assert_eq!(terminal.enter("pop"), "183,251,938,004 ≈ 1.83e11");
    assert_eq!(terminal.enter("rule highlife"), "the rule is now B36/S23");
    assert_eq!(terminal.wait_for_prompt(), "B36/S23 gen 2^40> ");
    assert!(terminal.enter("load glider").ends_with("the rule is now B3/S23"));
    terminal.send(CTRL_D);
    assert_eq!(terminal.wait_for_exit(), 0);
}

#[test]
fn a_failed_command_changes_nothing_and_leaves_nothing_to_undo() {
    let mut terminal = Terminal::start(&["acorn", "--at", "5"]);
    let before = terminal.enter("info");
    for bad in
        ["rule B9/S23", "load nothing.rle", "goto -1", "paste glider 0 0 --phase -1", "load -"]
    {
        assert!(terminal.enter(bad).starts_with("error: "), "{bad}");
        assert_eq!(terminal.enter("info"), before, "{bad}");
    }
    assert_eq!(terminal.enter("undo"), "generation 0, population 0");
    terminal.send("quit\r");
    assert_eq!(terminal.wait_for_exit(), 0);
}

#[test]
fn ctrl_c_stops_a_jump_that_shows_progress_and_leaves_a_true_generation() {
    let mut terminal = Terminal::start(&[]);
    let start = "load gosper-gun --rule B34/S34; paste pulsar 2 3";
    terminal.enter(start);
    terminal.send("goto 2^40; new\r");
    terminal.wait_for("B, generation ");
    terminal.send(CTRL_C);
    terminal.wait_for("interrupted at generation");
    assert!(!terminal.text().contains("B, generation "), "{}", terminal.text());
    let generation = terminal.wait_for_prompt().replace("B34/S34 gen ", "").replace("> ", "");
    let population = terminal.enter("pop").replace(',', "");
    assert_ne!(generation, "0");
    assert_eq!(Folder::new().output(&format!("{start}; goto {generation}; pop")), population);
    assert!(terminal.enter("undo").starts_with("generation 0,"));
}

#[test]
fn ctrl_c_in_a_query_says_that_the_pattern_has_not_moved() {
    let mut terminal = Terminal::start(&[]);
    terminal.enter("load gosper-gun --rule B34/S34; paste pulsar 2 3");
    terminal.send("step 5; bbox; identify --max 2^40\r");
    terminal.wait_for("1 1 35 15");
    terminal.send(CTRL_C);
    terminal.wait_for("interrupted; the pattern is still at generation 5,");
}

#[cfg(unix)]
#[test]
fn ctrl_c_ends_a_wait_for_a_named_pipe() {
    let folder = tempfile::tempdir().unwrap();
    for (command, name) in [("load", "a.rle"), ("run", "a.leap"), ("run", "a.lua")] {
        let pipe = folder.path().join(name);
        assert!(std::process::Command::new("mkfifo").arg(&pipe).status().unwrap().success());
        let mut terminal = Terminal::start(&["glider"]);
        terminal.wait_for_prompt();
        terminal.send(&format!("{command} '{}'\r", pipe.display()));
        // This returns once the program has opened the other end.
        let _writer = std::fs::File::create(&pipe).unwrap();
        terminal.send(CTRL_C);
        terminal.wait_for("interrupted");
        assert_eq!(terminal.enter("pop"), "5");
    }
}

#[test]
fn ctrl_c_at_the_prompt_only_drops_the_line() {
    let mut terminal = Terminal::start(&["glider"]);
    terminal.wait_for_prompt();
    terminal.send("new");
    terminal.wait_for_typed("> new");
    terminal.send(CTRL_C);
    assert_eq!(terminal.enter("pop"), "5");
}

#[test]
fn tab_completes_commands_flags_values_names_and_paths() {
    let mut terminal = Terminal::start(&[]);
    terminal.folder.write("my ship.rle", "4o!");
    terminal.enter("store kept");
    for (typed, completed) in [
        ("pop; trans", "pop; transform "),
        ("transform anti", "transform anti-transpose "),
        ("cells --reg", "cells --region "),
        ("paste glider 0 0 --mode x", "paste glider 0 0 --mode xor "),
        ("load pentadecat", "load pentadecathlon"),
        ("paste @k", "paste @kept "),
        ("diff @k", "diff @kept "),
        ("help got", "help goto "),
        ("rule highl", "rule HighLife "),
        ("load my", "load my\\ ship.rle "),
    ] {
        terminal.send(&format!("\x15{typed}\t"));
        terminal.wait_until(completed, |screen| screen.contents().contains(completed.trim_end()));
    }
    terminal.send("\r");
    terminal.wait_for("population 4");
}

#[test]
fn a_pasted_rle_loads_with_or_without_bracketed_paste() {
    let bracketed = |text: &str| format!("\x1b[200~{text}\x1b[201~\r");
    let mail = format!("Look what I found!\r\r> {}", RLE.replace('\r', "\r> "));
    for keys in [
        RLE.to_owned(),
        RLE.replace('\r', "\r\n"),
        format!("load {RLE}"),
        format!("```\r{RLE}```\r"),
        bracketed(RLE),
        bracketed(&mail),
    ] {
        let mut terminal = Terminal::start(&[]);
        terminal.wait_for_prompt();
        terminal.send(&keys);
        terminal.wait_for("Mine: generation 0, population 5");
        terminal.send("bbox\r");
        terminal.wait_for("0 0 3 3");
        assert_eq!(terminal.wait_for_prompt(), "B36/S23 gen 0> ");
        assert!(!terminal.text().contains("error"), "{}", terminal.text());
    }
}

/// Types `before`, pastes, types `after` and Enter, and gives the screen once all that has run.
fn paste_between(before: &str, pasted: &str, after: &str) -> String {
    let mut terminal = Terminal::start(&[]);
    terminal.wait_for_prompt();
    terminal.send(&format!("{before}\x1b[200~{pasted}\x1b[201~{after}\rlua 6000 + 789\r"));
    terminal.wait_for("6789");
    terminal.text()
}

#[test]
fn an_rle_can_be_pasted_where_a_command_takes_a_pattern() {
    let commented = format!("#C It's mine!\r{RLE}");
    for rle in [RLE, RLE.trim_end(), RLE.trim_start_matches("#N Mine\r"), &commented] {
        for (before, after, expected) in [
            ("speed ", "", "c/4 diagonal"),
            ("bbox --at 4 ", "", "1 1 3 3"),
            ("new; paste ", " 10 10; bbox", "10 10 3 3"),
            ("load ", " --rule B2/S", "the rule is now B2/S"),
        ] {
            let screen = paste_between(before, rle, after);
            assert!(screen.contains(expected) && !screen.contains("error"), "{screen}");
        }
    }
}

#[test]
fn any_other_paste_after_a_command_gets_one_error_that_asks_for_quotes() {
    for (before, pasted, after) in [
        ("speed ", ".O.\r..O\rOOO", ""),
        ("paste ", ".O.\r..O\rOOO", " 10 10"),
        ("pop ", "#Life 1.06\r0 0\r1 0\r", ""),
        ("speed ", "Look at this:\rx = 3, y = 1\r3o!", ""),
    ] {
        let screen = paste_between(before, pasted, after);
        assert!(screen.contains("needs quotes"), "{screen}");
        assert_eq!(screen.matches("error").count(), 1, "{screen}");
    }
    assert!(paste_between("speed '", ".O.\r..O\rOOO", "'").contains("c/4 diagonal"));
    assert!(Folder::new().failure("speed x = 3, y = 1\n3o!").contains("needs quotes"));
}

#[test]
fn prose_around_a_paste_is_not_taken_for_commands() {
    for (before, prose) in
        [("", "Speed is c/4"), ("", "Load this:"), ("load ", "Here's the one that I've found")]
    {
        let screen = paste_between(before, &format!("{prose}\r\r{RLE}"), "");
        assert!(screen.contains("population 5") && !screen.contains("error"), "{screen}");
    }
}

#[test]
fn a_picture_or_a_header_amid_prose_loads_when_it_is_pasted() {
    for pasted in [
        "Here is the ship I found:\r\r.O.\r..O\rOOO",
        ".O.\r..O\rOOO\r\rCheers, Dave",
        "Here it is: x = 3, y = 3, rule = B36/S23\rbo$2bo$3o!",
    ] {
        let screen = paste_between("", pasted, "");
        assert!(screen.contains("population 5") && !screen.contains("error"), "{screen}");
    }
}

#[test]
fn pasted_commands_run_in_turn() {
    let mut terminal = Terminal::start(&[]);
    terminal.wait_for_prompt();
    terminal.send("\x1b[200~load 'bo$2bo$3o!'\rstep 8\rbbox\x1b[201~\r");
    terminal.wait_for("2 2 3 3");
}

#[test]
fn two_prompts_keep_each_others_history() {
    let folder = Folder::new();
    let file = folder.path("new folder/history");
    let start = || Terminal::start_with(&[], &[("LIFELEAP_HISTORY", file.to_str().unwrap())]);
    let mut both = [start(), start()];
    for step in 1..=4 {
        both[step % 2].enter(&format!("step {step}"));
    }
    for terminal in &mut both {
        terminal.send(CTRL_D);
        terminal.wait_for_exit();
    }
    let mut third = start();
    third.wait_for_prompt();
    for step in (1..=4).rev() {
        third.send(UP);
        third.wait_for_typed(&format!("> step {step}"));
    }
}

#[test]
fn a_bad_byte_in_the_history_loses_nothing_else() {
    let folder = crate::program::Folder::new();
    folder.write("history", b"#V2\ncaf\xe9\npop acorn\n");
    let file = folder.path("history");
    let mut terminal = Terminal::start_with(&[], &[("LIFELEAP_HISTORY", file.to_str().unwrap())]);
    terminal.wait_for_prompt();
    terminal.send(UP);
    terminal.wait_for_typed("pop acorn");
    terminal.send(" --at 5206\r");
    terminal.wait_for("633");
    assert!(folder.read("history").ends_with("\npop acorn\npop acorn --at 5206\n"));
}
