//! Baby steps and giant steps, which find a period p in a few times √p steps.
//!
//! A round takes `stride` single steps, and then strides on to the age of `stride`². Within a cycle,
//! some single step and some stride must land on the same phase, and their hashes then suggest the
//! period. If they do not, the next round doubles the stride.
//!
//! A pattern that may be far from its cycle takes both kinds of step in one run, by [`step_at`]. One
//! that should be near it is left to [`times_of_equal_key`], which keeps its single steps from round
//! to round.

use std::hash::Hash;

use ahash::AHashMap;

use super::work::Work;
use crate::error::Result;

pub(super) const FIRST_STRIDE: u64 = 16;

const FIRST_STRIDE_NEAR_A_CYCLE: u64 = 64;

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

/// Two times after `start` at which the state has the same `key`, the earlier first. One copy takes
/// every single step up to the stride, and another takes the strides.
///
/// `None` once `advance` or `may_go_on` gives false. The latter is asked before each stride, with the
/// time reached and the stride, which is also the number of keys to be kept.
pub(super) fn times_of_equal_key<S: Clone, K: Eq + Hash>(
    start: &S,
    key: impl Fn(&S) -> Result<K>,
    mut advance: impl FnMut(&mut S, u64, &mut Work<'_>) -> Result<bool>,
    mut may_go_on: impl FnMut(u64, u64, &Work<'_>) -> Result<bool>,
    work: &mut Work<'_>,
) -> Result<Option<[u64; 2]>> {
    let (mut baby, mut giant, mut seen) = (start.clone(), start.clone(), AHashMap::new());
    let (mut time, mut stride) = (0, FIRST_STRIDE_NEAR_A_CYCLE);
    while may_go_on(time, stride, work)? {
        for now in seen.len() as u64..stride {
            if let Some(then) = seen.insert(key(&baby)?, now) {
                return Ok(Some([then, now]));
            }
            if !advance(&mut baby, 1, work)? {
                return Ok(None);
            }
        }
        if !advance(&mut giant, stride, work)? {
            break;
        }
        time += stride;
        if let Some(then) = seen.get(&key(&giant)?) {
            return Ok(Some([*then, time]));
        }
        if time >= stride * stride {
            stride *= 2;
        }
    }
    Ok(None)
}
