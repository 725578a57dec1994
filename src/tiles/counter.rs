//! Keeps a field's population, by counting only the tiles that have changed.

use super::field::Field;
use crate::error::Result;

/// Belongs to one field, and must be cleared whenever the field is.
#[derive(Default)]
pub(crate) struct Counter {
    /// For each layer, the population of each tile when it was last counted, and their total.
    layers: [(Vec<u16>, u64); 2],
}

impl Counter {
    pub(crate) fn clear(&mut self) {
        for (counts, total) in &mut self.layers {
            counts.clear();
            *total = 0;
        }
    }

    pub(crate) fn population(&mut self, field: &mut Field) -> Result<u64> {
        let (counts, total) = &mut self.layers[field.present()];
        counts.resize(field.tile_limit(), 0);
        field.take_changed(|tile, _, core| {
            let count = core.population() as u16;
            let before = std::mem::replace(&mut counts[tile as usize], count);
            *total = *total + u64::from(count) - u64::from(before);
            Ok(())
        })?;
        Ok(*total)
    }
}
