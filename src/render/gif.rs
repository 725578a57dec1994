//! Images as an animated GIF. Each frame holds only what changed since the one before.

use std::io::{self, Write};
use std::ops::Range;
use std::time::Duration;

use ahash::AHashMap;
use gif::{DisposalMethod, Encoder, EncodingError, Frame, Repeat};

use super::image::Image;
use super::layout::PictureLayout;
use super::theme::{Theme, channels};

type Pixel = [u8; 3];

/// The palette entry that lets the frame before show through.
const UNCHANGED: u8 = 0;

/// How many levels a channel keeps, tried in turn until a frame's colours fit its palette of 256.
/// The last leaves 216 colours, which always fit.
const CHANNEL_LEVELS: [u32; 8] = [256, 64, 32, 22, 16, 11, 8, 6];

pub(super) struct Animation<'a> {
    encoder: Encoder<&'a mut dyn Write>,
    theme: &'static Theme,
    centiseconds: u16,
    shown: Option<Image>,
}

impl<'a> Animation<'a> {
    /// This frame and the one before, the palette's indices, and those compressed in a list that may
    /// be half empty.
    pub(super) const BYTES_PER_PIXEL: u64 = 2 * Image::BYTES_PER_PIXEL + 1 + 3;

    pub(super) fn new(
        layout: &PictureLayout,
        delay: Duration,
        output: &'a mut dyn Write,
    ) -> io::Result<Self> {
        let (width, height) = (layout.width() as u16, layout.height() as u16);
        let mut encoder = Encoder::new(output, width, height, &[]).map_err(cause)?;
        encoder.set_repeat(Repeat::Infinite).map_err(cause)?;
        let centiseconds = (delay.as_secs_f64() * 100.0).round() as u16;
        Ok(Self { encoder, theme: layout.theme, centiseconds, shown: None })
    }

    pub(super) fn add(&mut self, image: Image) -> io::Result<()> {
        let [columns, rows] = match &self.shown {
            Some(shown) => changed_area(shown, &image),
            None => [0..image.width, 0..image.height],
        };
        let changes = || {
            let row = |y| columns.clone().map(move |x| y * image.width + x);
            rows.clone().flat_map(row).map(|index| {
                let shown = self.shown.as_ref().map(|shown| shown.pixels[index]);
                Some(image.pixels[index]).filter(|pixel| Some(*pixel) != shown)
            })
        };
        let (palette, indices) = (CHANNEL_LEVELS.iter())
            .find_map(|levels| index_colours(changes(), *levels, self.theme))
            .expect("the coarsest levels fit any frame");
        let frame = Frame {
            left: columns.start as u16,
            top: rows.start as u16,
            width: columns.len() as u16,
            height: rows.len() as u16,
            delay: self.centiseconds,
            dispose: DisposalMethod::Keep,
            transparent: self.shown.is_some().then_some(UNCHANGED),
            palette: Some(palette.into_flattened()),
            buffer: indices.into(),
            ..Frame::default()
        };
        self.shown = Some(image);
        self.encoder.write_frame(&frame).map_err(cause)
    }

    pub(super) fn finish(self) -> io::Result<()> {
        self.encoder.into_inner().map(drop).map_err(cause)
    }
}

/// Keeps the kind of a failed write, which tells a full disk from a closed pipe.
fn cause(error: EncodingError) -> io::Error {
    match error {
        EncodingError::Io(error) => error,
        other => io::Error::other(other),
    }
}

/// The columns and rows in which two images differ. A frame cannot be empty, so at least one pixel.
fn changed_area(before: &Image, after: &Image) -> [Range<usize>; 2] {
    let mut area: Option<[Range<usize>; 2]> = None;
    for (y, (before, after)) in before.rows().zip(after.rows()).enumerate() {
        if before != after {
            let differs = |x: &usize| before[*x] != after[*x];
            let start = (0..after.len()).find(differs).unwrap_or(0);
            let end = (0..after.len()).rfind(differs).unwrap_or(0) + 1;
            let [columns, rows] = area.get_or_insert([start..end, y..y]);
            *columns = columns.start.min(start)..columns.end.max(end);
            rows.end = y + 1;
        }
    }
    area.unwrap_or([0..1, 0..1])
}

/// A palette and each pixel's place in it, or `None` if there are too many colours. The theme's own
/// colours stay exact, or every cell that died would leave a stain on the background.
fn index_colours(
    changes: impl Iterator<Item = Option<Pixel>>,
    levels: u32,
    theme: &Theme,
) -> Option<(Vec<Pixel>, Vec<u8>)> {
    let exact = [theme.background, theme.surround, theme.grid, theme.faint].map(channels);
    let round =
        |channel: u8| ((u32::from(channel) * (levels - 1) + 127) / 255 * 255 / (levels - 1)) as u8;
    let mut palette = vec![exact[0]];
    let mut places: AHashMap<Pixel, u8> = AHashMap::new();
    let mut indices = Vec::new();
    let mut latest = (None, UNCHANGED);
    for change in changes {
        if let Some(pixel) = change.filter(|_| change != latest.0) {
            let colour = if exact.contains(&pixel) { pixel } else { pixel.map(round) };
            if !places.contains_key(&colour) {
                places.insert(colour, u8::try_from(palette.len()).ok()?);
                palette.push(colour);
            }
            latest = (change, places[&colour]);
        }
        indices.push(if change.is_some() { latest.1 } else { UNCHANGED });
    }
    Some((palette, indices))
}
