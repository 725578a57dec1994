//! Places the samples of a plot on its axes.

use super::axis::{PlotAxis, Spacing};
use super::samples::Samples;
use crate::analysis::Sample;

/// Samples in order of generation, and how to present them.
pub(crate) struct Plot {
    pub(crate) samples: Samples,
    pub(crate) title: String,
    pub(crate) generations: Spacing,
    pub(crate) populations: Spacing,
}

/// A plot worked out for some size.
pub(super) struct Chart {
    pub(super) across: PlotAxis,
    pub(super) up: PlotAxis,
    /// From 0 to 1 on each axis. A logarithmic axis has no place for zero, so those are left out.
    pub(super) points: Vec<(f64, f64)>,
}

impl Plot {
    /// With at most about this many labels on each axis.
    pub(super) fn chart(&self, labels_across: usize, labels_up: usize) -> Chart {
        let generations = self.samples.list.iter().map(|sample| &sample.generation);
        let populations = self.samples.list.iter().map(|sample| &sample.population);
        let across = PlotAxis::of_generations(generations, self.generations, labels_across);
        let up = PlotAxis::of_populations(populations, self.populations, labels_up);
        let point =
            |sample: &Sample| across.place(&sample.generation).zip(up.place(&sample.population));
        Chart { points: self.samples.list.iter().filter_map(point).collect(), across, up }
    }
}
