//! A pseudo-terminal to type at the program and read its screen. It waits for text, never for time.

use std::io::{Read, Write};
use std::num::NonZeroU16;
use std::sync::mpsc::{self, Receiver};
use std::time::Instant;

use portable_pty::{Child, CommandBuilder, MasterPty, PtySize, native_pty_system};
#[cfg(unix)]
use rustix::termios::LocalModes;

use crate::program::{Folder, PATIENCE, PROGRAM};

pub const CTRL_C: &str = "\x03";
pub const CTRL_D: &str = "\x04";
pub const UP: &str = "\x1b[A";

const ROWS: u16 = 40;
const COLUMNS: u16 = 120;

pub struct Terminal {
    /// The program's working folder, which also holds its history.
    pub folder: Folder,
    child: Box<dyn Child + Send + Sync>,
    master: Box<dyn MasterPty + Send>,
    keyboard: Box<dyn Write + Send>,
    output: Receiver<Vec<u8>>,
    parser: vt100::Parser,
    /// All the output since the latest escape code that was waited for.
    raw: Vec<u8>,
}

fn size(rows: u16, cols: u16) -> PtySize {
    PtySize { rows, cols, ..PtySize::default() }
}

fn side(length: u16) -> NonZeroU16 {
    length.try_into().unwrap()
}

impl Terminal {
    /// Starts the program in an empty folder, on a screen of 40 rows and 120 columns.
    pub fn start(arguments: &[&str]) -> Self {
        Self::start_with(arguments, &[])
    }

    /// As [`Terminal::start`], with these environment variables.
    pub fn start_with(arguments: &[&str], environment: &[(&str, &str)]) -> Self {
        Self::start_program(PROGRAM, arguments, environment)
    }

    /// As [`Terminal::start_with`], for another program, such as a shell that runs ours.
    pub fn start_program(program: &str, arguments: &[&str], environment: &[(&str, &str)]) -> Self {
        let folder = Folder::new();
        let mut command = CommandBuilder::new(program);
        command.args(arguments);
        command.cwd(folder.root());
        command.env("LIFELEAP_HISTORY", folder.path(".history"));
        command.env("TERM", "xterm-256color");
        command.env_remove("NO_COLOR");
        for name in [
            "COLORTERM",
            "LIFELEAP_GRAPHICS",
            "TMUX",
            "TERM_PROGRAM",
            "LC_TERMINAL",
            "KONSOLE_VERSION",
            "WEZTERM_EXECUTABLE",
        ] {
            command.env_remove(name);
        }
        environment.iter().for_each(|(name, value)| command.env(name, value));
        let pty = native_pty_system().openpty(size(ROWS, COLUMNS)).unwrap();
        let child = pty.slave.spawn_command(command).unwrap();
        let mut reader = pty.master.try_clone_reader().unwrap();
        let (sender, output) = mpsc::channel();
        std::thread::spawn(move || {
            let mut buffer = [0; 1 << 14];
            while let Ok(length @ 1..) = reader.read(&mut buffer)
                && sender.send(buffer[..length].to_vec()).is_ok()
            {}
        });
        let keyboard = pty.master.take_writer().unwrap();
        let parser = vt100::Parser::new(side(ROWS), side(COLUMNS), 0);
        Self { folder, child, master: pty.master, keyboard, output, parser, raw: Vec::new() }
    }

    /// Types keys or escape sequences. Enter is `\r`.
    pub fn send(&mut self, keys: &str) {
        self.keyboard.write_all(keys.as_bytes()).and_then(|()| self.keyboard.flush()).unwrap();
    }

    /// Types a line at the prompt, and gives what is printed before the next prompt.
    #[track_caller]
    pub fn enter(&mut self, line: &str) -> String {
        self.wait_for_prompt();
        // Ctrl-L clears the screen, so that all that is on it afterwards is the answer.
        self.send("\x0c");
        self.wait_until("a clear screen", |screen| screen.cursor_position().0 == 0);
        self.send(&format!("{line}\r"));
        self.wait_until("an answer", |screen| screen.cursor_position().0 > 0 && at_prompt(screen));
        let text = self.text();
        let lines: Vec<&str> = text.lines().collect();
        lines[1..lines.len() - 1].join("\n")
    }

    pub fn resize(&mut self, rows: u16, columns: u16) {
        self.parser.screen_mut().set_size(side(rows), side(columns));
        self.master.resize(size(rows, columns)).unwrap();
    }

    /// Lets the terminal tell its size in pixels.
    pub fn set_font(&mut self, width: u16, height: u16) {
        let (pixel_width, pixel_height) = (COLUMNS * width, ROWS * height);
        self.master.resize(PtySize { pixel_width, pixel_height, ..size(ROWS, COLUMNS) }).unwrap();
    }

    /// The screen as it was when the latest wait ended.
    pub fn screen(&self) -> &vt100::Screen {
        self.parser.screen()
    }

    pub fn text(&self) -> String {
        self.screen().contents()
    }

    #[track_caller]
    pub fn wait_for(&mut self, text: &str) {
        self.wait_until(text, |screen| screen.contents().contains(text));
    }

    /// Waits for an empty prompt, and gives it.
    #[track_caller]
    pub fn wait_for_prompt(&mut self) -> String {
        self.wait_until("the prompt", at_prompt);
        before_cursor(self.screen())
    }

    /// Waits until the cursor's line, up to the cursor, ends with `text`.
    #[track_caller]
    pub fn wait_for_typed(&mut self, text: &str) {
        self.wait_until(text, |screen| before_cursor(screen).ends_with(text));
    }

    #[track_caller]
    pub fn wait_until(&mut self, what: &str, has_come: impl Fn(&vt100::Screen) -> bool) {
        let deadline = Instant::now() + PATIENCE;
        while !has_come(self.screen()) {
            self.receive(what, deadline);
        }
    }

    /// Waits for the next escape code with this start and end, and gives what lies between them.
    #[track_caller]
    pub fn wait_for_code(&mut self, start: &str, end: &str) -> String {
        let deadline = Instant::now() + PATIENCE;
        loop {
            let text = String::from_utf8_lossy(&self.raw).into_owned();
            if let Some((inner, rest)) =
                text.split_once(start).and_then(|(_, it)| it.split_once(end))
            {
                self.raw = rest.into();
                return inner.to_owned();
            }
            self.receive(start, deadline);
        }
    }

    #[track_caller]
    fn receive(&mut self, what: &str, deadline: Instant) {
        match self.output.recv_timeout(deadline.saturating_duration_since(Instant::now())) {
            Ok(bytes) => {
                self.parser.process(&bytes);
                self.raw.extend(bytes);
            }
            Err(why) => panic!("waiting for {what:?}: {why}. The screen:\n{}", self.text()),
        }
    }

    /// Whether the terminal echoes and gathers lines, as it does for a shell's other programs.
    #[cfg(unix)]
    pub fn is_in_line_mode(&self) -> bool {
        self.modes().contains(LocalModes::ECHO | LocalModes::ICANON)
    }

    /// Whether Ctrl-C drops the output that is still on its way, as it usually does.
    #[cfg(unix)]
    pub fn drops_output_at_ctrl_c(&self) -> bool {
        !self.modes().contains(LocalModes::NOFLSH)
    }

    #[cfg(unix)]
    fn modes(&self) -> LocalModes {
        LocalModes::from_bits_retain(self.master.get_termios().unwrap().local_flags.bits())
    }

    pub fn process_id(&self) -> u32 {
        self.child.process_id().unwrap()
    }

    /// Reads the output to its end, and gives the exit code, which a shell calls 130 after Ctrl-C.
    #[track_caller]
    pub fn wait_for_exit(&mut self) -> u32 {
        let deadline = Instant::now() + PATIENCE;
        loop {
            match self.output.recv_timeout(deadline.saturating_duration_since(Instant::now())) {
                Ok(bytes) => self.parser.process(&bytes),
                Err(mpsc::RecvTimeoutError::Disconnected) => {
                    let status = self.child.wait().unwrap();
                    let was_interrupted =
                        status.signal().is_some_and(|it| it.starts_with("Interrupt"));
                    return if was_interrupted { 130 } else { status.exit_code() };
                }
                Err(_) => panic!("the program has not ended. The screen:\n{}", self.text()),
            }
        }
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        if let Ok(None) = self.child.try_wait() {
            let _ = self.child.kill();
            let _ = self.child.wait();
        }
    }
}

fn before_cursor(screen: &vt100::Screen) -> String {
    let (row, column) = screen.cursor_position();
    screen.contents_between(row, 0, row, column)
}

/// The line editor turns bracketed paste on while it reads.
fn at_prompt(screen: &vt100::Screen) -> bool {
    !screen.alternate_screen() && screen.bracketed_paste() && before_cursor(screen).ends_with("> ")
}
