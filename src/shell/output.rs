//! Standard output, where results go.

use std::io::{self, BufWriter, Write};

use crate::control::Control;
use crate::error::{Error, Result, UNNAMED_OUTPUT};

/// What errors call it.
pub(super) const STANDARD_OUTPUT: &str = "standard output";

/// Writes to standard output through a buffer. Ctrl-C makes the next write fail, but one that came
/// earlier does not, so that a command that was cut short can still give what it has.
pub(super) fn print(
    control: &Control,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<()> {
    let control = control.check().is_ok().then_some(control);
    let mut output = BufWriter::new(Interruptible { control, inner: io::stdout().lock() });
    write(&mut output).and_then(|()| output.flush()).map_err(|error| {
        match control.map(Control::check) {
            Some(Err(interrupted)) => interrupted,
            _ => match Error::of_output(error) {
                Error::Io { file, source } if file == UNNAMED_OUTPUT => {
                    Error::io(STANDARD_OUTPUT, source)
                }
                other => other,
            },
        }
    })
}

/// Whether the reader has gone, as `head` does when it has had enough.
pub(super) fn is_closed_pipe(error: &Error) -> bool {
    matches!(error, Error::Io { source, .. } if source.kind() == io::ErrorKind::BrokenPipe)
}

struct Interruptible<'a, Inner> {
    control: Option<&'a Control>,
    inner: Inner,
}

impl<Inner: Write> Write for Interruptible<'_, Inner> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.control.map_or(Ok(()), Control::check).map_err(io::Error::other)?;
        self.inner.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.inner.flush()
    }
}
