//! Reserves the memory for drawing.

use crate::control::{Control, Reservation};
use crate::error::Result;

/// A drawing may take this much from the program's own allowance. So a screenful never waits for
/// memory that a jump is using, and a small picture is drawn under any limit.
const UNCOUNTED_BYTES: u64 = 8 << 20;

pub(super) fn reserve(control: &Control, bytes: u64) -> Result<Reservation> {
    control.reserve(bytes.saturating_sub(UNCOUNTED_BYTES))
}
