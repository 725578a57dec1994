//! Resident memory stays within `--memory` and 25 MB, in 1.5 GB of address space. The rows for
//! files are in `formats::streaming`.

#![cfg(target_os = "linux")]

use std::fs::{File, read_to_string};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use crate::program::{Folder, Outcome, PATIENCE, PROGRAM};

const ALLOWED_ON_TOP: u64 = 25;

/// Runs the program, and gives its peak resident megabytes too. The peak is read while it runs, since
/// the figure that a parent gets afterwards starts from the parent's own.
fn run_watched(folder: &Folder, megabytes: u64, arguments: &[&str]) -> (Outcome, u64) {
    let file = |name: &str| File::create(folder.path(name)).unwrap();
    let mut child = Command::new("sh")
        .args(["-c", "ulimit -v 1500000 && exec \"$0\" \"$@\"", PROGRAM])
        .args(["--memory", &format!("{megabytes}M")])
        .args(arguments)
        .current_dir(folder.root())
        .stdin(Stdio::null())
        .stdout(file("stdout"))
        .stderr(file("stderr"))
        .spawn()
        .unwrap();
    let (start, mut peak_kilobytes) = (Instant::now(), 0);
    let status = loop {
        let report = read_to_string(format!("/proc/{}/status", child.id())).unwrap_or_default();
        let peak = report.lines().find_map(|line| line.strip_prefix("VmHWM:"));
        if let Some(peak) = peak.filter(|_| report.starts_with("Name:\tlifeleap")) {
            peak_kilobytes = peak.trim_end_matches("kB").trim().parse().unwrap();
        }
        if let Some(status) = child.try_wait().unwrap() {
            break status;
        }
        if start.elapsed() > 3 * PATIENCE {
            child.kill().unwrap();
        }
        std::thread::sleep(Duration::from_millis(1));
    };
    let (stdout, stderr) = (folder.read("stdout"), folder.read("stderr"));
    (Outcome { code: status.code(), stdout, stderr }, peak_kilobytes >> 10)
}

#[track_caller]
pub fn within(megabytes: u64, folder: &Folder, arguments: &[&str]) -> Outcome {
    let (outcome, peak) = run_watched(folder, megabytes, arguments);
    assert!(peak <= megabytes + ALLOWED_ON_TOP, "{peak} MB for {arguments:?}: {}", outcome.stderr);
    outcome
}

#[test]
fn the_peak_is_seen() {
    let script = "local text = ('x'):rep(60 << 20) for _ = 1, 1e7 do end";
    let (outcome, peak) = run_watched(&Folder::new(), 400, &["lua", script]);
    assert!(outcome.output().is_empty() && peak > 60, "{peak}");
}

#[test]
fn long_rows_are_listed_as_they_are_read() {
    let folder = Folder::new();
    let listed = within(4, &folder, &["-c", "load blinker-puffer; goto 2^22; pop; cells"]).output();
    let (population, cells) = listed.split_once('\n').unwrap();
    assert_eq!(population, cells.lines().count().to_string());
}

#[test]
fn thousands_of_names_share_their_history() {
    let folder = Folder::new();
    let stores: String = (0..5000).map(|name| format!("store n{name}\n")).collect();
    folder.write("names.leap", format!("load glider\n{stores}pop @n17\n"));
    assert_eq!(within(50, &folder, &["run", "names.leap"]).output(), "5");
}

#[test]
fn a_quarter_of_a_million_matches_are_listed() {
    let double = |gap: u32| format!("; store a; paste @a {gap} 0; store a; paste @a 0 {gap}");
    let field: String = (2..11).map(|bits| double(1 << bits)).collect();
    let commands = format!("load block{field}; find block --limit 1000000");
    let listed = within(8, &Folder::new(), &["--json", "-c", &commands]).output();
    assert_eq!(listed.matches("\"phase\"").count(), 1 << 18);
}

#[test]
fn what_cannot_fit_is_refused() {
    let folder = Folder::new();
    let table = "local text, row = ('x'):rep(4 << 20), {} for i = 1, 200 do row[i] = text end";
    for arguments in [
        ["-c", "load glider; save big.gif --size 5000x5000"],
        ["lua", &format!("{table} life.csv {{ row }}")],
        ["lua", &format!("{table} life.json(row)")],
        ["-c", "soup --size 30000x30000 --seed memory"],
    ] {
        let message = within(20, &folder, &arguments).failure();
        assert!(message.contains("memory") && message.contains("hint: "), "{message}");
    }
    assert!(!folder.path("big.gif").exists());
}

#[test]
fn a_jump_that_fits_a_megabyte_is_given_it() {
    let (folder, commands) = (Folder::new(), "load noahs-ark; goto 2^24; pop");
    assert_eq!(within(1, &folder, &["-c", commands]).output(), folder.output(commands));
}

#[test]
fn a_long_jump_of_chaos_stays_within_the_limit() {
    let (folder, commands) = (Folder::new(), "soup --size 1200x1200 --seed memory; goto 2^20; pop");

    assert_eq!(within(6, &folder, &["-c", commands]).output(), folder.output(commands));
}
