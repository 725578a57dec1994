//! Pays the memory accountant for the lists that an analysis holds.

use crate::control::{Control, Reservation};
use crate::error::{Error, Result};

/// Less than this is not worth a visit to the accountant, and more is taken in such steps.
const GRANULE: u64 = 1 << 16;

/// A reservation for something that usually stays small. It only grows.
#[derive(Default)]
pub(super) struct LazyReservation {
    reservation: Option<Reservation>,
    bytes: u64,
}

impl LazyReservation {
    /// Makes sure that `count` items of `item_bytes` each are paid for.
    #[inline]
    pub(super) fn cover(&mut self, count: usize, item_bytes: u64, control: &Control) -> Result<()> {
        let bytes = (count as u64).saturating_mul(item_bytes);
        if bytes <= self.bytes.max(GRANULE) {
            return Ok(());
        }
        let bytes = bytes.checked_next_multiple_of(GRANULE).unwrap_or(bytes);
        match &mut self.reservation {
            Some(reservation) => reservation.resize(bytes)?,
            None => self.reservation = Some(control.reserve(bytes)?),
        }
        self.bytes = bytes;
        Ok(())
    }
}

/// For work that the main answer does not need: `None` if it did not fit in memory.
pub(super) fn if_it_fits<T>(outcome: Result<T>) -> Result<Option<T>> {
    match outcome {
        Err(Error::OutOfMemory { .. }) => Ok(None),
        outcome => outcome.map(Some),
    }
}
