//! Past each limit, in 1.5 GB of address space: a clean refusal that names it and a way out.

#![cfg(target_os = "linux")]

use std::io::Write;

use assert_cmd::Command;
use flate2::Compression;
use flate2::write::GzEncoder;

use crate::program::{Folder, Outcome, PATIENCE, PROGRAM};

fn run_within(kilobytes: u32, folder: &Folder, arguments: &[&str]) -> Outcome {
    let mut command = Command::new("sh");
    command.args(["-c", &format!("ulimit -v {kilobytes} && exec \"$0\" \"$@\""), PROGRAM]);
    Outcome::of(command.args(arguments).current_dir(folder.root()).timeout(PATIENCE))
}

#[track_caller]
fn assert_refused(folder: &Folder, commands: &str, words: &[&str]) {
    let message = run_within(1_500_000, folder, &["-c", commands]).failure();
    for word in words.iter().chain(&["hint: "]) {
        assert!(message.contains(word), "`{commands}` did not mention `{word}`: {message}");
    }
}

#[test]
fn numbers_are_refused_before_they_are_computed() {
    for commands in ["goto 9^9^9", "step 2^16384+1", "set 1e99999 0", "pop --region 0,0,2^2^40,1"] {
        assert_refused(&Folder::new(), commands, &["2^16384"]);
    }
}

#[test]
fn brackets_nest_exactly_64_deep() {
    let nested = |depth: usize| format!("set {}7{} 0; bbox", "(".repeat(depth), ")".repeat(depth));
    assert_eq!(Folder::new().output(&nested(64)), "7 0 1 1");
    assert_refused(&Folder::new(), &nested(65), &["nested too deeply"]);
}

#[test]
fn files_are_refused_before_they_fill_the_memory() {
    let folder = Folder::new();
    let mut member = GzEncoder::new(Vec::new(), Compression::fast());
    member.write_all(&[b'b'; 1 << 20]).unwrap();
    folder.write("bomb.rle.gz", member.finish().unwrap().repeat(2048));
    assert_refused(&folder, "load bomb.rle.gz", &["bomb.rle.gz", "512"]);

    folder.write("count.rle", format!("x = 1, y = 1\n{}bo!", "9".repeat(9000)));
    assert_refused(&folder, "load count.rle", &["count.rle:2:", "count"]);

    let nodes: String =
        (4..20_000).map(|level| format!("{level} {0} 0 0 {0}\n", level - 3)).collect();
    folder.write("deep.mc", format!("[M2]\n*$\n{nodes}"));
    assert_refused(&folder, "load deep.mc", &["deep.mc:", "level"]);
}

#[test]
fn output_of_too_many_cells_is_refused_and_leaves_no_file() {
    let folder = Folder::new();
    for output in ["cells", "save big.rle", "save big.cells", "save big.lif"] {
        assert_refused(&folder, &format!("load gosper-gun; goto 2^60; {output}"), &["--region"]);
    }
    assert_eq!(std::fs::read_dir(folder.root()).unwrap().count(), 0);
}

#[test]
fn boards_soups_pictures_and_colours_must_fit() {
    for commands in [
        "board 1000000x1000000 wrap",
        "soup --size 1000000x1000000",
        "load glider; save big.png --cell-size 100000",
        "load gosper-gun; goto 2^40; colour on",
    ] {
        assert_refused(&Folder::new(), commands, &["limit"]);
    }
}

#[test]
fn the_deepest_trees_fit() {
    let commands = "load gosper-gun; goto 2^16384; transform rot90; save far.mc; load far.mc; pop --region -9,-9,60,60";
    let nearby = "load gosper-gun; goto 30000+16; transform rot90; pop --region -9,-9,60,60";
    let folder = Folder::new();
    // 2^16384 leaves 16 when divided by the gun's period of 30.
    assert_eq!(run_within(1_500_000, &folder, &["-c", commands]).output(), folder.output(nearby));
}

#[test]
fn a_jump_that_cannot_fit_fails_cleanly_whatever_the_limit_claims() {
    let folder = Folder::new();
    // A copy that is out of line with the leaves shares none of them.
    let double = |round: u32| format!("; store a; paste @a 2^{}+1 0; step 16", 13 + round);
    let commands =
        format!("soup --size 2000x2000 --seed limit{}", (0..9).map(double).collect::<String>());
    for memory in [&["--memory", "8M"][..], &["--memory", "100G"], &["--threads", "64"], &[]] {
        let outcome = run_within(120_000, &folder, &[memory, &["-c", &commands]].concat());
        assert!(outcome.failure().contains("memory"), "{outcome:?}");
    }
    let outcome =
        run_within(120_000, &folder, &["--memory", "100G", "-c", "soup --size 20000x20000"]);
    assert!(outcome.failure().contains("memory"), "{outcome:?}");
}
