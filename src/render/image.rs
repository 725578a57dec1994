//! A picture as pixels in memory, and as a PNG file.

use std::io::{self, Write};
use std::ops::Range;

use super::layout::{Canvas, PictureLayout};
use super::theme::channels;
use crate::colour::Colour;
use crate::control::Control;
use crate::error::Result;

pub(crate) struct Image {
    pub(crate) width: usize,
    pub(crate) height: usize,
    /// Red, green and blue, row by row.
    pub(crate) pixels: Vec<[u8; 3]>,
}

impl Image {
    pub(super) const BYTES_PER_PIXEL: u64 = 3;

    /// Nothing but the background.
    pub(super) fn blank(layout: &PictureLayout) -> Self {
        let (width, height) = (layout.width(), layout.height());
        Self { width, height, pixels: vec![channels(layout.theme.background); width * height] }
    }

    pub(super) fn rows(&self) -> impl Iterator<Item = &[[u8; 3]]> {
        self.pixels.chunks(self.width)
    }

    pub(crate) fn write_png(&self, control: &Control, output: &mut dyn Write) -> io::Result<()> {
        let mut encoder = png::Encoder::new(output, self.width as u32, self.height as u32);
        encoder.set_color(png::ColorType::Rgb);
        // Most rows repeat the one above.
        encoder.set_filter(png::Filter::Up);
        let mut writer = encoder.write_header().map_err(cause)?;
        let mut stream = writer.stream_writer().map_err(cause)?;
        for row in self.rows() {
            control.check().map_err(io::Error::other)?;
            stream.write_all(row.as_flattened())?;
        }
        stream.finish().map_err(cause)?;
        writer.finish().map_err(cause)
    }
}

/// Keeps the kind of a failed write, which tells a full disk from a closed pipe.
fn cause(error: png::EncodingError) -> io::Error {
    match error {
        png::EncodingError::IoError(error) => error,
        other => io::Error::other(other),
    }
}

impl Canvas for Image {
    fn fill(&mut self, columns: Range<usize>, rows: Range<usize>, colour: Colour) -> Result<()> {
        for row in rows {
            self.pixels[row * self.width..][columns.clone()].fill(channels(colour));
        }
        Ok(())
    }
}
