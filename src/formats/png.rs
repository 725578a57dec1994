//! PNG images as patterns: a pixel is a live cell unless it is pure white or transparent.

use std::io::Cursor;

use png::{Decoder, DecodingError, Limits, Transformations};

use super::MAX_FILE_BYTES;
use super::container::too_large;
use super::reading::Reading;
use crate::colour::Colour;
use crate::error::{Error, Result};
use crate::geometry::Point;
use crate::universe::{Builder, Pattern};

pub(super) const SIGNATURE: &[u8] = b"\x89PNG";

pub(super) fn read(bytes: &[u8], reading: &Reading) -> Result<Pattern> {
    let (name, options) = (reading.name, reading.options);
    let control = options.context.control();
    let damaged = |error: DecodingError| match error {
        DecodingError::LimitsExceeded => too_large(name),
        _ => Error::invalid(
            format!("{name}: the PNG data is cut short or damaged ({error})"),
            "download or save the image again",
        ),
    };
    let mut decoder = Decoder::new_with_limits(Cursor::new(bytes), Limits::default());
    decoder.set_transformations(Transformations::normalize_to_color8());
    let mut image = decoder.read_info().map_err(damaged)?;
    let size = image.output_buffer_size().filter(|size| *size <= MAX_FILE_BYTES);
    let size = size.ok_or_else(|| too_large(name))?;
    let (samples, height) = (image.output_color_type().0.samples(), image.info().height as usize);

    let mut builder = Builder::new(&options.context);
    let mut add_row = |y: usize, row: &[u8]| {
        control.check()?;
        for (x, pixel) in row.chunks_exact(samples).enumerate() {
            match live_colour(pixel) {
                Some(colour) if options.coloured => {
                    builder.add_coloured(&Point::new(x, y), colour)?
                }
                Some(_) => builder.add_cell(&Point::new(x, y))?,
                None => {}
            }
        }
        Ok::<(), Error>(())
    };
    if image.info().interlaced {
        // Its rows arrive in seven passes, so the whole image is needed first.
        let mut pixels = Vec::new();
        pixels.try_reserve_exact(size).map_err(|_| control.out_of_memory())?;
        pixels.resize(size, 0);
        image.next_frame(&mut pixels).map_err(damaged)?;
        pixels.chunks(size / height).enumerate().try_for_each(|(y, row)| add_row(y, row))?;
    } else {
        for y in 0..height {
            let Some(row) = image.next_row().map_err(damaged)? else { break };
            add_row(y, row.data())?;
        }
    }
    Ok(builder.finish()?.with_colour(options.coloured))
}

fn live_colour(pixel: &[u8]) -> Option<Colour> {
    let colour = match *pixel {
        [_, 0] | [_, _, _, 0] | [] => return None,
        [grey] | [grey, _] => Colour::new(grey, grey, grey),
        [red, green, blue, ..] => Colour::new(red, green, blue),
    };
    Some(colour).filter(|colour| *colour != Colour::WHITE)
}
