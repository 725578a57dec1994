//! Population against generation, for a terminal, as SVG or as CSV.

mod axis;
mod samples;
mod svg;
mod terminal;

use std::io::{self, Write};

pub(crate) use axis::Spacing;
pub(crate) use samples::{Sample, sample};

use axis::Axis;

/// Samples in order of generation, and how to present them.
pub(crate) struct Plot {
    pub(crate) samples: Vec<Sample>,
    pub(crate) title: String,
    pub(crate) generations: Spacing,
    pub(crate) populations: Spacing,
}

/// A plot worked out for some size.
struct Chart {
    across: Axis,
    up: Axis,
    /// From 0 to 1 on each axis. A logarithmic axis has no place for zero, so those are left out.
    points: Vec<(f64, f64)>,
}

impl Plot {
    /// With at most about this many labels on each axis.
    fn chart(&self, labels_across: usize, labels_up: usize) -> Chart {
        let generations = self.samples.iter().map(|sample| &sample.generation);
        let populations = self.samples.iter().map(|sample| &sample.population);
        let across = Axis::of_generations(generations, self.generations, labels_across);
        let up = Axis::of_populations(populations, self.populations, labels_up);
        let point =
            |sample: &Sample| across.place(&sample.generation).zip(up.place(&sample.population));
        Chart { points: self.samples.iter().filter_map(point).collect(), across, up }
    }

    pub(crate) fn write_csv(&self, output: &mut dyn Write) -> io::Result<()> {
        writeln!(output, "generation,population")?;
        (self.samples.iter())
            .try_for_each(|sample| writeln!(output, "{},{}", sample.generation, sample.population))
    }
}
