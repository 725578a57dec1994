//! A picture as an SVG file, with one path for each colour.

use std::io::{self, Write};
use std::ops::Range;

use ahash::AHashMap;

use super::layout::{Canvas, PictureLayout};
use crate::colour::Colour;
use crate::control::{Control, Reservation};
use crate::error::Result;

/// Some XML readers refuse an attribute of many megabytes.
const RECTANGLES_PER_PATH: usize = 4096;

/// What a colour takes in the list and in the map, when both have just doubled.
const BYTES_PER_LAYER: u64 = 128;

/// Rectangles by colour. Colours keep the order in which they first came, and so do their layers.
pub(super) struct Shapes {
    layers: Vec<(Colour, Vec<Rectangle>)>,
    layer_of: AHashMap<Colour, usize>,
    memory: Reservation,
}

struct Rectangle {
    columns: Range<u16>,
    rows: Range<u16>,
}

impl Canvas for Shapes {
    fn fill(&mut self, columns: Range<usize>, rows: Range<usize>, colour: Colour) -> Result<()> {
        let [columns, rows] = [columns, rows].map(|span| span.start as u16..span.end as u16);
        if !self.layer_of.contains_key(&colour) {
            self.memory.grow(BYTES_PER_LAYER)?;
        }
        let layer = *self.layer_of.entry(colour).or_insert_with(|| {
            self.layers.push((colour, Vec::new()));
            self.layers.len() - 1
        });
        let rectangles = &mut self.layers[layer].1;
        match rectangles.last_mut() {
            Some(last) if last.rows == rows && last.columns.end == columns.start => {
                last.columns.end = columns.end;
            }
            _ => {
                self.memory.make_room(rectangles, 1)?;
                rectangles.push(Rectangle { columns, rows });
            }
        }
        Ok(())
    }
}

impl Shapes {
    pub(super) fn new(control: &Control) -> Result<Self> {
        Ok(Self { layers: Vec::new(), layer_of: AHashMap::new(), memory: control.reserve(0)? })
    }

    pub(super) fn write_svg(
        &self,
        layout: &PictureLayout,
        control: &Control,
        output: &mut dyn Write,
    ) -> io::Result<()> {
        let (width, height, background) =
            (layout.width(), layout.height(), layout.theme.background);
        let size = format!(r#"width="{width}" height="{height}""#);
        write!(output, r#"<svg xmlns="http://www.w3.org/2000/svg" {size} "#)?;
        writeln!(output, r#"viewBox="0 0 {width} {height}" shape-rendering="crispEdges">"#)?;
        writeln!(output, r#"<rect {size} fill="{background}"/>"#)?;
        for (colour, rectangles) in &self.layers {
            for path in rectangles.chunks(RECTANGLES_PER_PATH) {
                control.check().map_err(io::Error::other)?;
                write!(output, r#"<path fill="{colour}" d=""#)?;
                for Rectangle { columns, rows } in path {
                    let (x, y, width, height) =
                        (columns.start, rows.start, columns.len(), rows.len());
                    write!(output, "M{x} {y}h{width}v{height}h-{width}z")?;
                }
                writeln!(output, r#""/>"#)?;
            }
        }
        writeln!(output, "</svg>")
    }
}
