//! Turns patterns into pixels and characters, and populations into plots. Nothing here prints.
//!
//! Every picture starts as a `Scene`: one shade for each pixel of a window on the plane. Its cost
//! follows the window, never the pattern.
//!
//! ```text
//! Scene ─┬─ text ──── ansi         `show`, `play` and the viewer, through a `Camera`
//!        └─ layout ─┬─ svg
//!                   └─ image ─┬─ png
//!                             └─ gif, of a `Clip`
//! ```

mod ansi;
mod camera;
mod clip;
mod framing;
mod gif;
mod image;
mod layout;
mod picture;
pub(crate) mod plot;
mod scene;
mod svg;
pub(crate) mod text;
mod theme;

pub(crate) use ansi::{Depth, terminal_colour};
pub(crate) use camera::{Camera, Glyphs};
pub(crate) use clip::Timing;
pub(crate) use framing::subject;
pub(crate) use layout::{Fit, Look};
pub(crate) use picture::{Picture, PictureFormat};
pub(crate) use theme::Theme;
