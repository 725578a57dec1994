//! Reads a pipe in such a way that Ctrl-C ends the wait for it, and not the process.
//!
//! Opening and reading may block for ever, so they are left to a thread that can be abandoned.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Cursor, Read};
use std::path::Path;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, SyncSender};
use std::thread;
use std::time::Duration;

use crate::control::Control;
use crate::error::{Error, Result};

/// How often a wait looks for Ctrl-C.
const POLL_INTERVAL: Duration = Duration::from_millis(20);

const CHUNK_BYTES: usize = 64 << 10;

/// Opens a file of any kind, such as a named pipe.
pub(crate) fn open_file(path: &Path, control: &Control) -> Result<Box<dyn Read>> {
    if path.metadata().is_ok_and(|metadata| !metadata.is_file()) {
        let (name, path) = (path.display().to_string(), path.to_owned());
        return open_pipe(|| File::open(path), &name, control);
    }
    Ok(Box::new(File::open(path).map_err(|error| Error::io(path, error))?))
}

/// Waits for the first bytes, so that work which has had no input ends with no result. After Ctrl-C,
/// a read fails with [`Error::Interrupted`] inside the `io::Error`.
pub(crate) fn open_pipe<R: Read>(
    open: impl FnOnce() -> io::Result<R> + Send + 'static,
    name: &str,
    control: &Control,
) -> Result<Box<dyn Read>> {
    let failed = |error: io::Error| Error::of_stream(name, error);
    let (sender, chunks) = mpsc::sync_channel(0);
    let read = move || {
        if let Err(error) = open().and_then(|source| send_all(source, &sender)) {
            let _ = sender.send(Err(error));
        }
    };
    thread::Builder::new().spawn(read).map_err(failed)?;
    let mut pipe = Pipe { chunks, chunk: Cursor::default(), control: control.clone() };
    pipe.wait().map_err(failed)?;
    Ok(Box::new(pipe))
}

struct Pipe {
    chunks: Receiver<io::Result<Vec<u8>>>,
    chunk: Cursor<Vec<u8>>,
    control: Control,
}

impl Pipe {
    /// Until there is something to read, or the source has ended.
    fn wait(&mut self) -> io::Result<()> {
        while self.chunk.fill_buf()?.is_empty() {
            self.control.check().map_err(io::Error::other)?;
            match self.chunks.recv_timeout(POLL_INTERVAL) {
                Ok(chunk) => self.chunk = Cursor::new(chunk?),
                Err(RecvTimeoutError::Timeout) => {}
                // Ctrl-C may have ended the writer too, which leaves the input incomplete.
                Err(RecvTimeoutError::Disconnected) => {
                    return self.control.check().map_err(io::Error::other);
                }
            }
        }
        Ok(())
    }
}

impl Read for Pipe {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        self.wait()?;
        self.chunk.read(into)
    }
}

/// Stops early if nobody is receiving.
fn send_all(source: impl Read, sender: &SyncSender<io::Result<Vec<u8>>>) -> io::Result<()> {
    let mut source = BufReader::with_capacity(CHUNK_BYTES, source);
    loop {
        let chunk = source.fill_buf()?.to_vec();
        source.consume(chunk.len());
        if chunk.is_empty() || sender.send(Ok(chunk)).is_err() {
            return Ok(());
        }
    }
}
