//! PNG images as patterns: a pixel is a live cell unless it is pure white or transparent.
//!
//! The image is read row by row, so only a few rows are ever in memory.

use std::io;

use png::{Decoder, DecodingError, Info, Limits, Transformations};

use super::bytes::{ByteSource, read_failure};
use super::limits::{MAX_FILE_BYTES, too_large};
use super::reading::Reading;
use crate::colour::Colour;
use crate::error::Result;
use crate::geometry::{Int, Point};
use crate::phrase::{Term, phrase};
use crate::universe::{Builder, Pattern};

pub(super) const SIGNATURE: &[u8] = b"\x89PNG";

/// What the decoder may hold besides rows: a palette, and chunks that it keeps for its caller.
const CHUNK_BYTES: usize = 8 << 20;

/// The decoder holds several rows as they are stored, in a list that grows by doubling.
const STORED_ROWS_HELD: usize = 12;

/// The most that a pixel takes once it is decoded.
const BYTES_PER_PIXEL: usize = 4;

/// A pass over the image: its first column and row, and its steps across and down.
type Pass = [usize; 4];

const WHOLE: [Pass; 1] = [[0, 0, 1, 1]];
const INTERLACED: [Pass; 7] = [
    [0, 0, 8, 8],
    [4, 0, 8, 8],
    [0, 4, 4, 8],
    [2, 0, 4, 4],
    [0, 2, 2, 4],
    [1, 0, 2, 2],
    [0, 1, 1, 2],
];

pub(super) fn read(source: &mut ByteSource, reading: &mut Reading) -> Result<Pattern> {
    let (name, options) = (&*reading.name, reading.options);
    let control = options.context.control();
    let failure = |error: DecodingError| match error {
        DecodingError::LimitsExceeded => too_large(name),
        DecodingError::IoError(error) => read_failure(name, Some("PNG"), error),
        _ => read_failure(name, Some("PNG"), io::Error::other(error)),
    };
    let mut memory = control.reserve(0)?;
    let mut decoder = Decoder::new(source.seekable(&mut memory)?);
    decoder.set_transformations(Transformations::normalize_to_color8());
    decoder.set_ignore_text_chunk(true);
    decoder.set_ignore_iccp_chunk(true);
    let header: &Info = decoder.read_header_info().map_err(failure)?;
    let (width, height) = (header.width as usize, header.height as usize);
    let (stored_row_bytes, is_interlaced) = (header.raw_row_length(), header.interlaced);
    if Int::from(stored_row_bytes) * height > Int::from(MAX_FILE_BYTES) {
        return Err(too_large(name));
    }
    let row_bytes = STORED_ROWS_HELD * stored_row_bytes + BYTES_PER_PIXEL * width;
    memory.grow(row_bytes as u64)?;
    decoder.set_limits(Limits { bytes: row_bytes + CHUNK_BYTES });
    let mut image = decoder.read_info().map_err(failure)?;
    let samples = image.output_color_type().0.samples();

    let mut builder = reading.builder();
    let passes = if is_interlaced { &INTERLACED[..] } else { &WHOLE };
    for &[left, top, across, down] in passes.iter().filter(|[left, ..]| *left < width) {
        for y in (top..height).step_by(down) {
            control.check()?;
            let Some(row) = image.next_row().map_err(failure)? else { break };
            let columns = (left..).step_by(across);
            add_row(&mut builder, row.data(), samples, columns, y, options.coloured)?;
        }
    }
    let pattern = builder.finish()?.with_colour(options.coloured);
    if !options.coloured && pattern.population() == Int::from(width) * height {
        reading.note(phrase![
            "no pixel is white or transparent, so every cell is alive; to save a picture that loads back, set ",
            Term::Option("theme"),
            " to light and ",
            Term::Option("cell_size"),
            " to 1"
        ]);
    }
    Ok(pattern)
}

fn add_row(
    builder: &mut Builder,
    row: &[u8],
    samples: usize,
    columns: impl Iterator<Item = usize>,
    y: usize,
    is_coloured: bool,
) -> Result<()> {
    // White in every colour type. The fold has no branch, so it passes a blank row quickly.
    if row.iter().fold(u8::MAX, |all, sample| all & sample) == u8::MAX {
        return Ok(());
    }
    for (x, pixel) in columns.zip(row.chunks_exact(samples)) {
        match live_colour(pixel) {
            Some(colour) if is_coloured => builder.add_coloured(&Point::new(x, y), colour)?,
            Some(_) => builder.add_cell(&Point::new(x, y))?,
            None => {}
        }
    }
    Ok(())
}

fn live_colour(pixel: &[u8]) -> Option<Colour> {
    let colour = match *pixel {
        [_, 0] | [_, _, _, 0] | [] => return None,
        [grey] | [grey, _] => Colour::new(grey, grey, grey),
        [red, green, blue, ..] => Colour::new(red, green, blue),
    };
    Some(colour).filter(|colour| *colour != Colour::WHITE)
}
