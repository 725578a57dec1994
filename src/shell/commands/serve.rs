//! A session for other programs: a line of commands comes in, and a line of JSON goes out.

use std::io::{self, BufRead, BufReader, Write};

use base64::Engine;
use base64::engine::general_purpose::STANDARD as BASE64;

use super::adapter::Command;
use crate::control::Control;
use crate::error::{Error, Result};
use crate::operations::{Record, STANDARD_INPUT, Value};
use crate::shell::buffer::Buffer;
use crate::shell::capture::Keep;
use crate::shell::interpreter::Origin;
use crate::shell::lines::ScriptReader;
use crate::shell::output::STANDARD_OUTPUT;
use crate::shell::reply::Reply;
use crate::shell::session::Shell;
use crate::shell::signals::is_asked_to_end;
use crate::shell::style::Style;
use crate::shell::wording::Vocabulary;

pub(super) fn commands() -> Vec<Command> {
    vec![Command::on_shell("serve", |Serve, shell| serve(shell)).examples(&["serve"])]
}

/// Answer each line of standard input with one line of JSON, for other programs
///
/// The answer is the result's fields, {} for a plain change, {"text": ...} for text, or {"error":
/// ..., "hint": ...}. An error does not end the session; `quit` or the end of the input does.
#[derive(clap::Args)]
struct Serve;

fn serve(shell: &mut Shell) -> Result<Reply> {
    if !shell.is_serving || shell.depth > 1 {
        return Err(Error::invalid("`serve` needs the whole program", "start `lifeleap serve`"));
    }
    let (input, mut output) = take_streams().map_err(|error| Error::io(STANDARD_INPUT, error))?;
    let (mut lines, mut memory) = (ScriptReader::new(input), shell.control().reserve(0)?);
    while !shell.quitting && !is_asked_to_end() {
        let line = match shell.waiting(|| lines.next_or_skip(&mut memory)) {
            Ok(Some(line)) => line,
            Ok(None) => break,
            Err(error) => return Err(Error::io(STANDARD_INPUT, error)),
        };
        // The answer is made whole first, so that a failure on the way cannot leave half a line.
        let answer = line.and_then(|line| as_line(&answer(shell, &line)?, shell.control()));
        shell.signals.forget_interrupt();
        let written = match answer {
            Ok(answer) => output.write_all(answer.bytes()),
            // This is not counted against the memory limit, which may be what it complains of.
            Err(error) => {
                output.write_all(as_line(&complaint(&error), &Control::default())?.bytes())
            }
        };
        written.and_then(|()| output.flush()).map_err(|error| Error::io(STANDARD_OUTPUT, error))?;
    }
    Ok(Reply::new())
}

/// Standard input and output, for the session alone. Whatever else a script writes there goes to
/// standard error, and it reads nothing.
#[cfg(unix)]
fn take_streams() -> io::Result<(impl BufRead, impl Write)> {
    use std::fs::File;
    use std::os::fd::AsFd;

    let input = File::from(io::stdin().as_fd().try_clone_to_owned()?);
    let output = File::from(io::stdout().as_fd().try_clone_to_owned()?);
    rustix::stdio::dup2_stdin(File::open("/dev/null")?)?;
    rustix::stdio::dup2_stdout(io::stderr())?;
    Ok((BufReader::new(input), output))
}

#[cfg(not(unix))]
fn take_streams() -> io::Result<(impl BufRead, impl Write)> {
    Ok((BufReader::new(io::stdin()), io::stdout()))
}

/// Runs a line, and gives its one result. Several, or any before an error, are listed as `results`.
fn answer(shell: &mut Shell, line: &str) -> Result<Record> {
    let mut failure: Option<Error> = None;
    let capture = shell.capturing(Keep::Results, |shell| {
        failure = shell.run_script(line.as_bytes(), Origin::Typed).err();
        Ok(())
    })?;
    let mut results: Vec<Record> = Vec::new();
    // Each `print` of a script is a reply, but they read as one text.
    let mut text = Buffer::new(shell.control())?;
    for reply in capture.replies {
        match reply.fields() {
            Some(fields) => {
                results.extend(take_text(&mut text));
                results.push(fields.clone());
            }
            None => reply.write_text(&mut text, Style::Plain).map_err(Error::of_output)?,
        }
    }
    results.extend(take_text(&mut text));
    Ok(match (failure, results.len()) {
        (None, 0 | 1) => results.pop().unwrap_or_default(),
        (None, _) => Record::new().field("results", results),
        (Some(error), 0) => return Err(error),
        (Some(error), _) => complaint(&error).field("results", results),
    })
}

fn take_text(buffer: &mut Buffer) -> Option<Record> {
    let record = match str::from_utf8(buffer.bytes()) {
        Ok("") => return None,
        Ok(text) => Record::new().field("text", text),
        Err(_) => Record::new().field("base64", BASE64.encode(buffer.bytes())),
    };
    buffer.clear();
    Some(record)
}

fn as_line(answer: &Record, control: &Control) -> Result<Buffer> {
    let mut line = Buffer::new(control)?;
    Value::Record(answer.clone()).write_json(&mut line)?;
    writeln!(line).map_err(Error::of_output)?;
    Ok(line)
}

fn complaint(error: &Error) -> Record {
    let (problem, hint) = Vocabulary::Commands.parts(error);
    Record::new().field("error", problem).field("hint", Some(hint).filter(|hint| !hint.is_empty()))
}
