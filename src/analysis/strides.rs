//! Baby steps and giant steps, which find a period p in a few times √p steps.
//!
//! A round takes `stride` single steps, and then strides on to the age of `stride`². Within a cycle,
//! some single step and some stride must land on the same phase, and their hashes then suggest the
//! period. If they do not, the next round doubles the stride.

pub(super) const FIRST_STRIDE: u64 = 16;

/// A remembered generation, with the room that its table keeps spare.
pub(super) const BYTES_PER_SEEN: u64 = 96;

/// The stride of the round that an age falls in: the least power of two whose square is greater.
pub(super) fn stride_at(age: u64) -> u64 {
    (age.isqrt() + 1).next_power_of_two().max(FIRST_STRIDE)
}

/// The length of the step to take at this age. Each round takes its single steps where the last one
/// ended, so a cycle is found however late it starts.
pub(super) fn step_at(age: u64) -> u64 {
    let stride = stride_at(age);
    let round_start = if stride == FIRST_STRIDE { 0 } else { stride * stride / 4 };
    if age < round_start + stride { 1 } else { stride }
}
