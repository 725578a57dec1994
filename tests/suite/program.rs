//! Helpers that run the `lifeleap` program.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use assert_cmd::Command;
use serde_json::Value;

pub const PROGRAM: &str = env!("CARGO_BIN_EXE_lifeleap");

/// How long to wait before calling it a hang. No test measures speed by this.
pub const PATIENCE: Duration = Duration::from_secs(60);

/// The program, ready for arguments.
pub fn lifeleap() -> Command {
    let mut command = Command::new(PROGRAM);
    command.timeout(PATIENCE);
    command
}

/// How a run of the program ended.
#[derive(Debug)]
pub struct Outcome {
    /// `None` if a signal killed it.
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Outcome {
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().expect("the program starts");
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        Self {
            code: output.status.code(),
            stdout: text(&output.stdout),
            stderr: text(&output.stderr),
        }
    }

    /// Standard output without the last line end, of a run that must have succeeded.
    #[track_caller]
    pub fn output(&self) -> String {
        assert_eq!(self.code, Some(0), "{}", self.stderr);
        self.stdout.trim_end_matches('\n').to_owned()
    }

    /// Standard error, of a run in which a command must have failed.
    #[track_caller]
    pub fn failure(&self) -> String {
        assert_eq!(self.code, Some(1), "{self:?}");
        self.stderr.clone()
    }

    /// Each line of standard output, parsed.
    #[track_caller]
    pub fn objects(&self) -> Vec<Value> {
        self.stdout.lines().map(|line| serde_json::from_str(line).expect(line)).collect()
    }
}

/// A temporary folder for the program to work in.
pub struct Folder(tempfile::TempDir);

impl Folder {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn root(&self) -> &Path {
        self.0.path()
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.root().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::write(self.path(name), contents).unwrap();
    }

    #[track_caller]
    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// Runs the program here with these arguments.
    pub fn run(&self, arguments: &[&str]) -> Outcome {
        self.pipe(arguments, "")
    }

    /// As [`Folder::run`], with `input` on standard input.
    pub fn pipe(&self, arguments: &[&str], input: impl Into<Vec<u8>>) -> Outcome {
        Outcome::of(lifeleap().current_dir(self.root()).args(arguments).write_stdin(input))
    }

    /// What `-c commands` prints. They must succeed.
    #[track_caller]
    pub fn output(&self, commands: &str) -> String {
        self.run(&["-c", commands]).output()
    }

    /// What `-c commands` complains of. One must fail.
    #[track_caller]
    pub fn failure(&self, commands: &str) -> String {
        self.run(&["-c", commands]).failure()
    }

    /// The last result of `--json -c commands`. They must succeed.
    #[track_caller]
    pub fn json(&self, commands: &str) -> Value {
        let outcome = self.run(&["--json", "-c", commands]);
        outcome.output();
        outcome.objects().pop().expect("a result")
    }
}

/// [`Folder::run`] in an empty folder.
pub fn run(arguments: &[&str]) -> Outcome {
    Folder::new().run(arguments)
}

/// [`Folder::output`] in an empty folder.
#[track_caller]
pub fn output(commands: &str) -> String {
    Folder::new().output(commands)
}

/// [`Folder::failure`] in an empty folder.
#[track_caller]
pub fn failure(commands: &str) -> String {
    Folder::new().failure(commands)
}

/// [`Folder::json`] in an empty folder.
#[track_caller]
pub fn json(commands: &str) -> Value {
    Folder::new().json(commands)
}

/// A program, for a test that sends it signals. It would inherit those that this process ignores,
/// as a shell's background job does Ctrl-C, but a handled signal starts afresh.
pub fn with_default_signals(program: &str) -> std::process::Command {
    #[cfg(unix)]
    {
        use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};
        static HANDLERS: std::sync::Once = std::sync::Once::new();
        HANDLERS.call_once(|| {
            for signal in [SIGHUP, SIGINT, SIGTERM] {
                let always = std::sync::Arc::new(true.into());
                signal_hook::flag::register_conditional_default(signal, always).unwrap();
            }
        });
    }
    std::process::Command::new(program)
}

/// What a shell gives as `$?`.
#[cfg(unix)]
pub fn shell_status(status: std::process::ExitStatus) -> Option<i32> {
    std::os::unix::process::ExitStatusExt::signal(&status)
        .map(|signal| 128 + signal)
        .or(status.code())
}

/// Does to a running program what Ctrl-C does.
#[cfg(unix)]
pub fn interrupt(child: &std::process::Child) {
    use rustix::process::{Pid, Signal, kill_process};
    kill_process(Pid::from_child(child), Signal::INT).unwrap();
}
