//! Population against generation, in characters, as SVG or as CSV.

mod axis;
mod chart;
mod samples;
mod svg;
mod text;

pub(crate) use axis::Spacing;
pub(crate) use chart::Plot;
pub(crate) use samples::{sample, write_csv};
