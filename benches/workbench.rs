//! Times the workbench's table of cases, and the viewer's keys on a large pattern.
//!
//! ```sh
//! cargo bench --bench workbench                    # the cases
//! cargo bench --bench workbench -- gemini.mc.gz    # and the keys, on this pattern
//! ```
//!
//! The run fails if a case takes two seconds, or a key 100 ms. `LIFELEAP_PROGRAM` names another build.

#![expect(dead_code, reason = "the tests use more of their helpers")]

#[path = "../tests/suite/program.rs"]
mod program;
#[path = "../tests/suite/terminal.rs"]
mod terminal;

use std::env;
use std::path::Path;
use std::process::{Command, ExitCode};
use std::time::{Duration, Instant};

use terminal::Terminal;

const CASE_LIMIT: Duration = Duration::from_secs(2);
const KEY_LIMIT: Duration = Duration::from_millis(100);

/// Keys, and what the status lines show once they have been heard. Most leave the worker or the
/// painter a job that is still running when the next key comes.
const KEYS: [(&str, &str); 14] = [
    ("s", "SELECT"),
    ("a", "y copy"),
    ("ye", "DRAW"),
    ("v", "PASTE"),
    (">", "PASTE rot90"),
    ("x", "PASTE transpose"),
    ("n", "+1"),
    ("L\r", "DRAW"),
    ("ue", "ERASE"),
    ("z", "core"),
    ("F", "auto"),
    ("++++++++++++ ", "▶"),
    ("]e", "DRAW"),
    (" ", "■"),
];

fn main() -> ExitCode {
    let program = env::var("LIFELEAP_PROGRAM").unwrap_or_else(|_| program::PROGRAM.to_owned());
    let mut is_quick = slowest_case(&program) < CASE_LIMIT;
    for pattern in env::args().skip(1).filter(|word| word != "--bench") {
        for graphics in ["braille", "kitty", "sixel"] {
            is_quick &= slowest_key(&program, &pattern, graphics) < KEY_LIMIT;
        }
    }
    if is_quick { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

/// The tests check the answers.
fn slowest_case(program: &str) -> Duration {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data/workbench");
    let time = |row: &str| {
        let (arguments, _) = row.split_once('\t').unwrap();
        let (words, start) = (shell_words::split(arguments).unwrap(), Instant::now());
        let output = Command::new(program).current_dir(&folder).args(words).output().unwrap();
        let time = start.elapsed();
        assert!(output.status.success(), "{arguments}");
        println!("{:7.3} s  {arguments}", time.as_secs_f64());
        time
    };
    include_str!("../tests/data/workbench/cases.tsv").lines().skip(1).map(time).max().unwrap()
}

/// From a key to its sign on the screen. Between the keys above, `:` is typed and taken back again
/// and again, so that every stage of the jobs is met.
fn slowest_key(program: &str, pattern: &str, graphics: &str) -> Duration {
    let path = Path::new(pattern).canonicalize().unwrap();
    let arguments = ["view", path.to_str().unwrap(), "--graphics", graphics];
    let mut terminal = Terminal::start_program(program, &arguments, &[]);
    terminal.wait_for("? keys");
    let mut times = Vec::new();
    let mut press = |keys: &str, has_come: &dyn Fn(&vt100::Screen) -> bool| {
        let start = Instant::now();
        terminal.send(keys);
        terminal.wait_until(keys, has_come);
        times.push(start.elapsed());
    };
    for (keys, sign) in KEYS {
        press(keys, &|screen| screen.contents_between(38, 0, 39, 120).contains(sign));
        let start = Instant::now();
        while start.elapsed() < Duration::from_millis(700) {
            press(":", &|screen| !screen.hide_cursor());
            press("\x03", &|screen| screen.hide_cursor());
        }
    }
    times.sort_unstable();
    let (median, slowest) = (times[times.len() / 2], times[times.len() - 1]);
    println!("{} keys in {graphics}: median {median:.1?}, slowest {slowest:.1?}", times.len());
    slowest
}
