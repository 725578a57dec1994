//! Counts the tiles whose cells have not been seen before. Only those would cost a tree anything.

use super::field::Field;

/// Bits for each tile, so that few are taken for seen by chance.
const BITS_PER_TILE: usize = 256;

/// A Bloom filter of recent cores, with one hash. A false positive can only sway the choice of stepper.
#[derive(Default)]
pub(super) struct Novelty {
    seen: Vec<u64>,
    /// How many bits are set.
    count: usize,
}

impl Novelty {
    /// The share of the tiles just computed whose cores are new.
    pub(super) fn sample(&mut self, field: &Field) -> f64 {
        let words = (field.tile_count() * BITS_PER_TILE / 64).max(1 << 10).next_power_of_two();
        if words >= 4 * self.seen.len() || self.count > 64 * self.seen.len() / 4 {
            (self.seen, self.count) = (vec![0; words], 0);
        }
        let (before, tiles) = (self.count, field.just_computed());
        for tile in tiles {
            let hash = field.core(*tile, field.present()).digest();
            let index = (hash >> 6) as usize & (self.seen.len() - 1);
            self.count += usize::from(self.seen[index] >> (hash % 64) & 1 == 0);
            self.seen[index] |= 1 << (hash % 64);
        }
        (self.count - before) as f64 / tiles.len().max(1) as f64
    }
}
