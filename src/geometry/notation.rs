//! How integers of any size are written for people.

use super::int::Int;

/// A number of more digits than this cannot be read at a glance.
pub(crate) const DIGITS_AT_A_GLANCE: usize = 9;

/// `183,251,938,004`
pub(crate) fn grouped(number: &Int) -> String {
    let digits = number.abs().to_string();
    if digits.len() <= 4 {
        return number.to_string();
    }
    let mut text = String::from(if number.is_negative() { "-" } else { "" });
    for (index, digit) in digits.chars().enumerate() {
        if index > 0 && (digits.len() - index).is_multiple_of(3) {
            text.push(',');
        }
        text.push(digit);
    }
    text
}

/// A number in little room: `1,000,000`, `2^40`, `10^100+1`, or marked as rounded, `≈1.83e21`.
pub(crate) fn brief(number: &Int) -> String {
    let digits = number.abs().to_string().len();
    if digits <= DIGITS_AT_A_GLANCE {
        return grouped(number);
    }
    let twos = [number.bits() - 1, number.bits()].map(|n| (2, n, Int::power_of_two(n)));
    let tens = [digits as u32 - 1, digits as u32].map(|n| (10, n, Int::from(10).pow(n)));
    for (base, exponent, power) in twos.into_iter().chain(tens) {
        match (number - power).to::<i16>() {
            Some(0) => return format!("{base}^{exponent}"),
            Some(offset) => return format!("{base}^{exponent}{offset:+}"),
            None => {}
        }
    }
    if digits <= 15 { grouped(number) } else { format!("≈{}", scientific(number)) }
}

/// Three significant digits of a number of any size that has at least four.
pub(crate) fn scientific(number: &Int) -> String {
    let digits = number.abs().to_string();
    let leading = digits.bytes().take(4).fold(0, |sum, digit| sum * 10 + u32::from(digit - b'0'));
    let (rounded, exponent) = match (leading + 5) / 10 {
        1000 => (100, digits.len()),
        rounded => (rounded, digits.len() - 1),
    };
    let sign = if number.is_negative() { "-" } else { "" };
    format!("{sign}{}.{:02}e{exponent}", rounded / 100, rounded % 100)
}

/// `1 cell`, `36 cells`.
pub(crate) fn cell_count(count: &Int) -> String {
    format!("{} {}", brief(count), if *count == 1 { "cell" } else { "cells" })
}
