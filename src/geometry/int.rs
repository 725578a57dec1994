//! An integer of any size that costs no allocation while it fits 64 bits.

use std::cmp::Ordering;
use std::fmt;
use std::iter::Sum;
use std::ops::{Add, AddAssign, Mul, MulAssign, Neg, Shl, Shr, Sub, SubAssign};
use std::sync::Arc;

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{Signed, ToPrimitive};

use crate::error::Error;

/// An exact integer of any size: a generation, a coordinate or a population.
///
/// It parses from the notation that commands take, such as `1_000`, `1e6` or `3*2^20-1`.
///
/// ```
/// use lifeleap::Int;
///
/// let far: Int = "2^100".parse()?;
/// assert_eq!((&far + 1).to_string(), "1267650600228229401496703205377");
/// assert_eq!(i64::try_from(&(far >> 98))?, 4);
/// # Ok::<(), lifeleap::Error>(())
/// ```
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Int(Repr);

/// `Big` never holds a value that fits `Small`, so the derived equality is right.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Repr {
    Small(i64),
    Big(Arc<BigInt>),
}

impl Int {
    /// Zero.
    pub const ZERO: Self = Self(Repr::Small(0));
    /// One.
    pub const ONE: Self = Self(Repr::Small(1));

    /// From two's complement, with the least significant byte first.
    pub fn from_signed_bytes_le(bytes: &[u8]) -> Self {
        Self::from_big(BigInt::from_signed_bytes_le(bytes))
    }

    /// In two's complement, with the least significant byte first.
    pub fn to_signed_bytes_le(&self) -> Vec<u8> {
        self.to_big().to_signed_bytes_le()
    }

    pub(crate) fn power_of_two(exponent: u32) -> Self {
        Self::ONE << exponent
    }

    /// The caller limits the size of the result.
    pub(crate) fn pow(&self, exponent: u32) -> Self {
        Self::from_big(self.to_big().pow(exponent))
    }

    pub(crate) fn from_big(value: BigInt) -> Self {
        Self(value.to_i64().map_or_else(|| Repr::Big(Arc::new(value)), Repr::Small))
    }

    pub(crate) fn to_big(&self) -> BigInt {
        match &self.0 {
            Repr::Small(value) => BigInt::from(*value),
            Repr::Big(value) => BigInt::clone(value),
        }
    }

    /// Plain decimal digits with an optional sign, as files hold them. The caller limits the length.
    pub(crate) fn from_decimal(text: &str) -> Option<Self> {
        let digits = text.strip_prefix(['-', '+']).unwrap_or(text);
        if !digits.bytes().all(|byte| byte.is_ascii_digit()) {
            return None;
        }
        text.parse::<i64>().map(Self::from).ok().or_else(|| text.parse().ok().map(Self::from_big))
    }

    #[inline]
    pub(crate) fn to_i64(&self) -> Option<i64> {
        match self.0 {
            Repr::Small(value) => Some(value),
            Repr::Big(_) => None,
        }
    }

    /// The value as any machine integer, if it fits.
    pub(crate) fn to<T: TryFrom<i128>>(&self) -> Option<T> {
        match &self.0 {
            Repr::Small(value) => T::try_from(i128::from(*value)).ok(),
            Repr::Big(value) => T::try_from(value.to_i128()?).ok(),
        }
    }

    /// The nearest float, infinite past 2^1024. For estimates only.
    pub(crate) fn to_f64(&self) -> f64 {
        match &self.0 {
            Repr::Small(value) => *value as f64,
            Repr::Big(value) => value.to_f64().unwrap_or(f64::NAN),
        }
    }

    /// The logarithm of the size, finite for any value but zero. For estimates only.
    pub(crate) fn log2(&self) -> f64 {
        let dropped = self.bits().saturating_sub(62);
        (self >> dropped).to_f64().abs().log2() + f64::from(dropped)
    }

    pub(crate) fn is_zero(&self) -> bool {
        *self == Self::ZERO
    }

    pub(crate) fn is_negative(&self) -> bool {
        match &self.0 {
            Repr::Small(value) => *value < 0,
            Repr::Big(value) => value.is_negative(),
        }
    }

    pub(crate) fn is_odd(&self) -> bool {
        self.bit(0)
    }

    /// The value without its sign.
    pub fn abs(&self) -> Self {
        if self.is_negative() { -self } else { self.clone() }
    }

    /// How many bits the size takes; 0 for zero.
    pub(crate) fn bits(&self) -> u32 {
        match &self.0 {
            Repr::Small(value) => i64::BITS - value.unsigned_abs().leading_zeros(),
            Repr::Big(value) => value.bits().try_into().unwrap_or(u32::MAX),
        }
    }

    /// One bit of the two's complement.
    pub(crate) fn bit(&self, index: u32) -> bool {
        match &self.0 {
            Repr::Small(value) => value >> index.min(63) & 1 == 1,
            Repr::Big(value) => value.bit(index.into()),
        }
    }

    /// The lowest `count` bits of the two's complement, for a `count` up to 32.
    #[inline]
    pub(crate) fn low_bits(&self, count: u32) -> u32 {
        match &self.0 {
            Repr::Small(value) => (value & ((1 << count) - 1)) as u32,
            Repr::Big(_) => (0..count).map(|index| u32::from(self.bit(index)) << index).sum(),
        }
    }

    /// How often 2 divides the value; `u32::MAX` for zero.
    pub(crate) fn trailing_zeros(&self) -> u32 {
        match &self.0 {
            Repr::Small(0) => u32::MAX,
            Repr::Small(value) => value.trailing_zeros(),
            Repr::Big(value) => value.trailing_zeros().map_or(u32::MAX, |zeros| zeros as u32),
        }
    }

    /// The quotient rounded down, and the remainder with the divisor's sign. `None` if the divisor
    /// is zero.
    pub fn div_mod_floor(&self, divisor: &Self) -> Option<(Self, Self)> {
        match (&self.0, &divisor.0) {
            (_, Repr::Small(0)) => None,
            (Repr::Small(left), Repr::Small(right)) if *right != -1 => {
                let (quotient, remainder) = left.div_mod_floor(right);
                Some((quotient.into(), remainder.into()))
            }
            _ => {
                let (quotient, remainder) = self.to_big().div_mod_floor(&divisor.to_big());
                Some((Self::from_big(quotient), Self::from_big(remainder)))
            }
        }
    }

    pub(crate) fn gcd(&self, other: &Self) -> Self {
        Self::from_big(self.to_big().gcd(&other.to_big()))
    }
}

impl Default for Int {
    fn default() -> Self {
        Self::ZERO
    }
}

impl From<&Int> for Int {
    #[inline]
    fn from(value: &Int) -> Self {
        value.clone()
    }
}

macro_rules! machine_integers {
    ($($machine:ty),*) => {$(
        impl From<$machine> for Int {
            #[inline]
            fn from(value: $machine) -> Self {
                match value.to_i64() {
                    Some(small) => Self(Repr::Small(small)),
                    None => Self::from_big(value.into()),
                }
            }
        }

        impl TryFrom<&Int> for $machine {
            type Error = Error;

            fn try_from(value: &Int) -> Result<Self, Error> {
                value.to().or_else(|| value.to_big().try_into().ok()).ok_or_else(|| {
                    let problem = format!("{value} does not fit in {}", stringify!($machine));
                    Error::limit(problem, "keep it as an Int")
                })
            }
        }
    )*};
}
machine_integers!(i32, u32, i64, u64, usize, i128, u128);

macro_rules! arithmetic {
    ($Operator:ident $method:ident, $Assign:ident $assign:ident, $checked:ident) => {
        impl<T: Into<Int>> $Operator<T> for &Int {
            type Output = Int;

            #[inline]
            fn $method(self, other: T) -> Int {
                #[cold]
                fn big(left: &Int, right: &Int) -> Int {
                    Int::from_big(left.to_big().$method(right.to_big()))
                }
                let other: Int = other.into();
                let small = self.to_i64().zip(other.to_i64()).and_then(|(a, b)| a.$checked(b));
                small.map_or_else(|| big(self, &other), Int::from)
            }
        }

        impl<T: Into<Int>> $Operator<T> for Int {
            type Output = Int;

            #[inline]
            fn $method(self, other: T) -> Int {
                (&self).$method(other)
            }
        }

        impl<T: Into<Int>> $Assign<T> for Int {
            #[inline]
            fn $assign(&mut self, other: T) {
                *self = (&*self).$method(other);
            }
        }
    };
}
arithmetic!(Add add, AddAssign add_assign, checked_add);
arithmetic!(Sub sub, SubAssign sub_assign, checked_sub);
arithmetic!(Mul mul, MulAssign mul_assign, checked_mul);

impl Neg for &Int {
    type Output = Int;

    fn neg(self) -> Int {
        Int::ZERO - self
    }
}

impl Neg for Int {
    type Output = Int;

    fn neg(self) -> Int {
        -&self
    }
}

impl Shl<u32> for &Int {
    type Output = Int;

    fn shl(self, bits: u32) -> Int {
        match self.0 {
            Repr::Small(value) if bits < 64 => (i128::from(value) << bits).into(),
            _ => Int::from_big(self.to_big() << bits),
        }
    }
}

impl Shl<u32> for Int {
    type Output = Int;

    fn shl(self, bits: u32) -> Int {
        &self << bits
    }
}

/// Rounds down, as a machine integer's shift does.
impl Shr<u32> for &Int {
    type Output = Int;

    #[inline]
    fn shr(self, bits: u32) -> Int {
        match &self.0 {
            Repr::Small(value) => (value >> bits.min(63)).into(),
            Repr::Big(value) => Int::from_big(&**value >> bits),
        }
    }
}

impl Shr<u32> for Int {
    type Output = Int;

    fn shr(self, bits: u32) -> Int {
        &self >> bits
    }
}

impl Sum for Int {
    fn sum<I: Iterator<Item = Self>>(terms: I) -> Self {
        terms.fold(Self::ZERO, |sum, term| sum + term)
    }
}

impl Ord for Int {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        match (&self.0, &other.0) {
            (Repr::Small(left), Repr::Small(right)) => left.cmp(right),
            (Repr::Big(left), Repr::Big(right)) => left.cmp(right),
            (Repr::Big(left), Repr::Small(_)) => (**left).cmp(&BigInt::ZERO),
            (Repr::Small(_), Repr::Big(right)) => BigInt::ZERO.cmp(right),
        }
    }
}

impl PartialOrd for Int {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq<i64> for Int {
    fn eq(&self, other: &i64) -> bool {
        self.to_i64() == Some(*other)
    }
}

impl PartialOrd<i64> for Int {
    fn partial_cmp(&self, other: &i64) -> Option<Ordering> {
        Some(self.cmp(&Self::from(*other)))
    }
}

impl fmt::Display for Int {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Repr::Small(value) => value.fmt(formatter),
            Repr::Big(value) => value.fmt(formatter),
        }
    }
}

impl fmt::Debug for Int {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, formatter)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn arithmetic_agrees_with_i128_across_the_64_bit_seam() {
        let edges = [0, 1, -1, 7, -33, i64::MAX as i128, i64::MIN as i128, 1 << 63, -(1 << 63) - 1];
        for a in edges {
            let left = Int::from(a);
            assert_eq!(-&left, Int::from(-a));
            assert_eq!(&left >> 3, Int::from(a >> 3));
            assert_eq!(&left << 40, Int::from(a << 40));
            assert_eq!(left.low_bits(5), (a & 31) as u32);
            assert_eq!(left.bit(64), a >> 64 & 1 == 1);
            for b in edges {
                let right = Int::from(b);
                assert_eq!(&left + &right, Int::from(a + b));
                assert_eq!(&left - &right, Int::from(a - b));
                assert_eq!(&left * &right, Int::from(a * b));
                assert_eq!(left.cmp(&right), a.cmp(&b));
                let expected = (b != 0).then(|| a.div_mod_floor(&b));
                assert_eq!(left.div_mod_floor(&right), expected.map(|(q, r)| (q.into(), r.into())));
            }
        }
    }
}
