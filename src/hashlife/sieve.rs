//! Picks items by a test whose outcome the processor cannot predict.

/// Calls `take` with each place below `len` that passes `test`, in order.
///
/// A branch for each place would often be mispredicted, and would hold up the loads of the next.
/// So 64 outcomes are gathered in a word first.
#[inline(always)]
pub(super) fn sieve(len: usize, test: impl Fn(usize) -> bool, mut take: impl FnMut(usize)) {
    for start in (0..len).step_by(64) {
        let places = (start..len.min(start + 64)).rev();
        let mut passed: u64 = places.fold(0, |passed, place| passed * 2 + u64::from(test(place)));
        while passed != 0 {
            take(start + passed.trailing_zeros() as usize);
            passed &= passed - 1;
        }
    }
}
