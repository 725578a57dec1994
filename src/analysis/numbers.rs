//! Arithmetic on periods.

use crate::geometry::{Int, Point};

/// Rounds down. The divisor is not zero.
pub(super) fn quotient(dividend: &Int, divisor: &Int) -> Int {
    dividend.div_mod_floor(divisor).expect("the divisor is not zero").0
}

/// The phase that a cycle has at any time, and how far the whole periods before it have moved it.
pub(super) fn phase_at(time: &Int, period: usize, displacement: &Point) -> (usize, Point) {
    let (periods, phase) = time.div_mod_floor(&period.into()).expect("a period is not 0");
    let phase = phase.to().expect("a phase is less than the period");
    (phase, displacement.map(|moved| moved * &periods))
}

/// The least common multiple of two positive numbers.
pub(super) fn lcm(one: &Int, other: &Int) -> Int {
    one * quotient(other, &one.gcd(other))
}

/// The least common multiple of any positive numbers: 1 if there are none.
pub(super) fn lcm_of(numbers: impl Iterator<Item = Int>) -> Int {
    numbers.fold(Int::ONE, |common, number| lcm(&common, &number))
}

/// The least common period and its displacement; `None` if the velocities differ.
pub(super) fn common_motion(
    mut motions: impl Iterator<Item = (Int, Point)>,
) -> Option<(Int, Point)> {
    let first = motions.next()?;
    motions.try_fold(first, |one, other| {
        let period = lcm(&one.0, &other.0);
        let [moved, other] =
            [one, other].map(|(own, moved)| moved.map(|moved| moved * quotient(&period, &own)));
        (moved == other).then_some((period, moved))
    })
}
