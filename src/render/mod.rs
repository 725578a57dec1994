//! Turns patterns into pixels and characters, and populations into plots. Nothing here prints.
//!
//! Every picture starts as a `Scene`: one shade for each pixel of a viewport on the plane. Its cost
//! follows the viewport, never the pattern.
//!
//! ```text
//! Scene ─┬─ text ──── ansi         a `Frame` of characters, through a `Camera`
//!        └─ layout ─┬─ svg
//!                   └─ image (PNG) ─┬─ gif, one image for each frame of a `Clip`
//!                                   └─ pixels, an image through a `Camera`
//! ```

mod ansi;
mod camera;
mod clip;
mod core;
mod frame;
mod framing;
mod gif;
mod image;
mod layout;
mod memory;
mod picture;
#[cfg(feature = "cli")]
pub(crate) mod pixels;
pub(crate) mod plot;
mod scene;
#[cfg(feature = "cli")]
mod steering;
mod svg;
pub(crate) mod text;
mod theme;

pub(crate) use self::core::core_of;
#[cfg(feature = "cli")]
pub(crate) use self::image::Image;
pub(crate) use ansi::Depth;
pub(crate) use camera::{Camera, Glyphs};
pub(crate) use clip::Timing;
#[cfg(feature = "cli")]
pub(crate) use frame::{Character, Frame, ScreenPosition};
pub(crate) use frame::{MAX_TEXT_SIDE, Size};
pub(crate) use framing::subject;
pub(crate) use layout::{Fit, Look};
pub(crate) use picture::{Picture, PictureFormat};
pub(crate) use theme::Theme;

#[cfg(feature = "cli")]
use crate::{error::Result, geometry::Point, universe::Universe};

/// One of the viewer's frames as lines with escape codes, for the benchmark to time. A character is
/// 2^`scale` cells wide.
#[cfg(feature = "cli")]
#[doc(hidden)]
pub fn draw_frame(
    universe: &Universe,
    centre: &Point,
    scale: i32,
    columns: u16,
    rows: u16,
) -> Result<Vec<String>> {
    let mut camera = Camera::new(Size::new(columns, rows), Glyphs::for_pattern(universe.pattern()));
    camera.centre_on(centre);
    camera.zoom_to(scale, camera.middle());
    let frame = text::draw(universe.pattern(), universe.rule(), &camera, Some(&Theme::DARK))?;
    Ok(Depth::Full.lines(&frame).collect())
}
