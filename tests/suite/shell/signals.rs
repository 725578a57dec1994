//! Signals, sent to real processes.

use std::io::{BufRead, BufReader, Lines, Write};
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Child, ChildStdout, Stdio};
use std::time::Instant;

use rustix::process::{Pid, Signal, kill_process, kill_process_group};

use crate::program::{Folder, PATIENCE, PROGRAM, with_default_signals};
use crate::terminal::Terminal;

const STOPPING: [Signal; 3] = [Signal::INT, Signal::TERM, Signal::HUP];

/// A shell script in a process group of its own, with the program as `$0`.
struct Job {
    child: Child,
    lines: Lines<BufReader<ChildStdout>>,
    folder: Folder,
}

impl Job {
    /// Waits for the first line of output, by when the program has installed its handlers.
    fn start(script: &str) -> Self {
        let folder = Folder::new();
        let mut command = with_default_signals("bash");
        command.args(["-c", script, PROGRAM]).current_dir(folder.root()).process_group(0);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
        let mut child = command.spawn().unwrap();
        let mut lines = BufReader::new(child.stdout.take().unwrap()).lines();
        lines.next().unwrap().unwrap();
        Self { child, lines, folder }
    }

    fn send(&self, signal: Signal) {
        kill_process_group(Pid::from_child(&self.child), signal).unwrap();
    }

    /// The rest of the output, once the signal has killed it.
    #[track_caller]
    fn end_by(&mut self, signal: Signal) -> Vec<String> {
        let _still_open = self.child.stdin.take();
        self.send(signal);
        let rest = self.lines.by_ref().map(Result::unwrap).collect();
        assert_eq!(self.child.wait().unwrap().signal(), Some(signal.as_raw()));
        rest
    }

    fn files(&self) -> usize {
        self.folder.root().read_dir().unwrap().count()
    }
}

fn send_to(terminal: &Terminal, signal: Signal) {
    kill_process(Pid::from_raw(terminal.process_id() as i32).unwrap(), signal).unwrap();
}

#[test]
fn a_search_prints_its_totals() {
    for signal in STOPPING {
        // The note of a made-up seed comes once the search is under way.
        let rest = Job::start(r#"exec "$0" --json search --range 0..10^12 2>&1"#).end_by(signal);
        assert!(rest.iter().any(|line| line.contains(r#""census":"#)), "{signal:?}: {rest:?}");
    }
}

#[test]
fn a_save_leaves_no_file() {
    for signal in STOPPING {
        let mut job = Job::start(r#"exec "$0" -c 'load acorn; pop; save a.gif --frames 10000'"#);
        let deadline = Instant::now() + PATIENCE;
        while job.files() == 0 {
            assert!(Instant::now() < deadline, "no temporary file was made");
            std::thread::yield_now();
        }
        job.end_by(signal);
        assert_eq!(job.files(), 0, "{signal:?}");
    }
}

#[test]
fn a_wait_for_input_ends() {
    for signal in STOPPING {
        Job::start(r#"exec "$0" -c 'pop; load -'"#).end_by(signal);
        Job::start(r#"exec "$0" lua 'print(1) io.read()'"#).end_by(signal);
    }
}

#[test]
fn a_wait_for_results_or_for_a_list_is_interrupted_and_not_cut_off() {
    for signal in STOPPING {
        for command in ["merge -", "merge fifo", "search --patterns -", "search --patterns fifo"] {
            let script = format!(r#"mkfifo fifo; exec "$0" -c 'pop; {command}' 2>&1"#);
            let rest = Job::start(&script).end_by(signal);
            assert!(rest.concat().contains("interrupted"), "{command}, {signal:?}: {rest:?}");
        }
    }
}

#[test]
fn a_search_whose_list_has_stalled_prints_its_totals() {
    for signal in STOPPING {
        // The note on this pattern comes once it has been read.
        let list = r#"trap "" INT TERM HUP; printf 'x = 2, y = 2, rule = LifeHistory\n2A$2A!\n'; exec cat <&3 2>&-"#;
        let script = format!(r#"exec 3<&0; exec "$0" --json search --patterns - < <({list}) 2>&1"#);
        let rest = Job::start(&script).end_by(signal);
        assert!(rest.iter().any(|line| line.contains(r#""census":"#)), "{signal:?}: {rest:?}");
    }
}

#[test]
fn a_script_keeps_what_it_has_written() {
    for signal in STOPPING {
        let code = r#"f = io.open("a", "w") f:write("kept") print(1) while true do end"#;
        let mut job = Job::start(&format!(r#"exec "$0" lua '{code}'"#));
        job.end_by(signal);
        assert_eq!(job.folder.read("a"), "kept", "{signal:?}");
    }
}

#[test]
fn ctrl_c_stops_a_shell_loop() {
    let script =
        r#"for code in 'print(1) while true do end' 'print(2)'; do "$0" lua "$code"; done"#;
    assert_eq!(Job::start(script).end_by(Signal::INT), [""; 0]);
}

#[test]
fn the_prompt_ends_with_its_terminal_restored() {
    for (signal, line) in [Signal::TERM, Signal::HUP]
        .into_iter()
        .flat_map(|signal| [(signal, None), (signal, Some("lua print(6 * 7) while true do end\r"))])
    {
        let mut terminal = Terminal::start(&[]);
        terminal.wait_for_prompt();
        assert!(!terminal.is_in_line_mode());
        if let Some(line) = line {
            terminal.send(line);
            terminal.wait_for("42");
        }
        send_to(&terminal, signal);
        assert_ne!(terminal.wait_for_exit(), 0);
        assert!(terminal.is_in_line_mode() && !terminal.screen().bracketed_paste(), "{signal:?}");
    }
}

#[test]
fn an_animation_ends_with_its_terminal_restored() {
    for signal in STOPPING.into_iter().chain([Signal::QUIT]) {
        let mut terminal = Terminal::start(&["play", "glider"]);
        terminal.wait_for("5 cells");
        assert!(!terminal.is_in_line_mode());
        send_to(&terminal, signal);
        assert_ne!(terminal.wait_for_exit(), 0);
        assert!(terminal.is_in_line_mode() && terminal.drops_output_at_ctrl_c(), "{signal:?}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_signal_that_was_ignored_stays_ignored() {
    let mut job = Job::start(r#"trap '' INT TERM HUP; exec "$0" < <(echo pop; cat)"#);
    STOPPING.into_iter().for_each(|signal| job.send(signal));
    job.child.stdin.take().unwrap().write_all(b"pop acorn --at 5206\n").unwrap();
    assert_eq!(job.lines.next().unwrap().unwrap(), "633");
    assert!(job.child.wait().unwrap().success());
}

#[cfg(target_os = "linux")]
#[test]
fn a_signal_that_was_ignored_stays_ignored_after_the_viewer() {
    let mut terminal =
        Terminal::start_program("sh", &["-c", r#"trap '' TERM HUP; exec "$0""#, PROGRAM], &[]);
    terminal.wait_for_prompt();
    terminal.send("view glider\r");
    terminal.wait_for("DRAW");
    terminal.send("q");
    terminal.wait_for_prompt();
    [Signal::TERM, Signal::HUP].into_iter().for_each(|signal| send_to(&terminal, signal));
    assert_eq!(terminal.enter("pop acorn --at 5206"), "633");
}
