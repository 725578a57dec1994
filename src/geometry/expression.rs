//! Reads typed numbers: `1_000`, `1,000`, `1.5e6`, `-2^70`, `3*2^20`, `(2^40-1)*3`.

use std::str::FromStr;

use super::int::Int;
use crate::error::{Error, Result};
use crate::phrase::quoted;

/// Typed numbers go up to 2 to this power in size.
pub(crate) const MAX_TYPED_BITS: u32 = 16_384;

/// Bounds the parser's recursion.
const MAX_NESTING: u32 = 64;

impl FromStr for Int {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let mut parser = Parser { text, rest: text, nesting: 0 };
        let value = parser.sum()?;
        if parser.rest.trim().is_empty() { Ok(value) } else { Err(parser.unexpected()) }
    }
}

struct Parser<'a> {
    text: &'a str,
    rest: &'a str,
    nesting: u32,
}

impl<'a> Parser<'a> {
    fn sum(&mut self) -> Result<Int> {
        let mut value = self.product()?;
        loop {
            if self.take("+") {
                value += self.product()?;
            } else if self.take("-") {
                value -= self.product()?;
            } else {
                return self.within_limit(value);
            }
        }
    }

    fn product(&mut self) -> Result<Int> {
        let mut value = self.signed()?;
        while self.take("*") {
            value *= self.signed()?;
            value = self.within_limit(value)?;
        }
        Ok(value)
    }

    fn signed(&mut self) -> Result<Int> {
        if self.nesting > MAX_NESTING {
            return Err(self.invalid("it is nested too deeply"));
        }
        self.nesting += 1;
        let value = if self.take("-") {
            -self.signed()?
        } else {
            self.take("+");
            let base = self.atom()?;
            if self.take("^") || self.take("**") {
                let exponent = self.signed()?;
                self.power(&base, &exponent)?
            } else {
                base
            }
        };
        self.nesting -= 1;
        Ok(value)
    }

    fn atom(&mut self) -> Result<Int> {
        if self.take("(") {
            let value = self.sum()?;
            return if self.take(")") { Ok(value) } else { Err(self.unexpected()) };
        }
        let whole = self.digits()?;
        let fraction = if self.take(".") { self.digits()? } else { String::new() };
        let mut exponent = -Int::from(fraction.len());
        if self.take("e") || self.take("E") {
            let sign = if !self.take("+") && self.take("-") { -1 } else { 1 };
            let digits = self.digits()?;
            exponent += self.decimal(&digits)? * sign;
        }
        let mantissa = self.decimal(&(whole + &fraction))?;
        let scale = self.power(&10.into(), &exponent.abs())?;
        if !exponent.is_negative() {
            return self.within_limit(mantissa * scale);
        }
        match mantissa.div_mod_floor(&scale) {
            Some((quotient, remainder)) if remainder.is_zero() => Ok(quotient),
            _ => Err(self.invalid("it has a fraction")),
        }
    }

    /// A run of digits, without the marks that group them.
    fn digits(&mut self) -> Result<String> {
        self.rest = self.rest.trim_start();
        if !self.rest.starts_with(|c: char| c.is_ascii_digit()) {
            return Err(self.unexpected());
        }
        let end = self.rest.find(|c: char| !c.is_ascii_digit() && c != '_' && c != ',');
        let (run, rest): (&'a str, &'a str) = self.rest.split_at(end.unwrap_or(self.rest.len()));
        self.rest = rest;
        // `1,5` may be a decimal comma or two numbers; reading it as 15 would be a guess.
        if run.split(',').skip(1).any(|group| group.len() != 3) {
            let problem = self.invalid("a comma must be followed by three digits").problem();
            return Err(Error::invalid(
                problem,
                "write one number as 1500 or 1,500, and two as `10 20`",
            ));
        }
        Ok(run.replace(['_', ','], ""))
    }

    fn decimal(&self, digits: &str) -> Result<Int> {
        // A digit is worth more than three bits.
        if digits.trim_start_matches('0').len() > MAX_TYPED_BITS as usize / 3 {
            return Err(self.too_large());
        }
        Int::from_decimal(digits).ok_or_else(|| self.unexpected())
    }

    fn power(&self, base: &Int, exponent: &Int) -> Result<Int> {
        if exponent.is_negative() {
            return Err(self.invalid("a negative power is a fraction"));
        }
        if base.bits() <= 1 && !exponent.is_zero() {
            return Ok(if exponent.is_odd() { base.clone() } else { base.abs() });
        }
        let least_bits = exponent * base.bits().saturating_sub(1);
        match exponent.to::<u32>() {
            Some(exponent) if least_bits <= i64::from(MAX_TYPED_BITS) => {
                self.within_limit(base.pow(exponent))
            }
            _ => Err(self.too_large()),
        }
    }

    fn within_limit(&self, value: Int) -> Result<Int> {
        let fits = value.bits() <= MAX_TYPED_BITS || value.abs() == Int::ONE << MAX_TYPED_BITS;
        if fits { Ok(value) } else { Err(self.too_large()) }
    }

    fn take(&mut self, token: &str) -> bool {
        self.rest.trim_start().strip_prefix(token).map(|rest| self.rest = rest).is_some()
    }

    fn unexpected(&self) -> Error {
        match self.rest.trim_start().chars().next() {
            Some(found) => self.invalid(&format!("unexpected {found:?}")),
            None => self.invalid("it ends too soon"),
        }
    }

    fn invalid(&self, reason: &str) -> Error {
        let problem = format!("{} is not a whole number: {reason}", quoted(self.text));
        Error::invalid(problem, "write numbers like 1000, 1e6, 2^40 or 3*2^20-1")
    }

    fn too_large(&self) -> Error {
        let problem = format!("{} is past the limit of 2^{MAX_TYPED_BITS}", quoted(self.text));
        Error::limit(problem, "use a smaller number")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_has_its_value() {
        for (text, value) in [
            ("1000", 1000i128),
            ("1_000", 1000),
            ("1,000,000", 1_000_000),
            ("1e6", 1_000_000),
            ("1.5E+3", 1500),
            ("1200e-2", 12),
            ("2^40-1", (1 << 40) - 1),
            ("3*2^20", 3 << 20),
            ("2**10", 1024),
            ("-2^70", -(1 << 70)),
            ("2^3^2", 512),
            (" (1 + 2) * -3 ", -9),
            ("(-1)^(10^100)", 1),
            ("0^0", 1),
        ] {
            assert_eq!(text.parse::<Int>().unwrap(), Int::from(value), "{text}");
        }
    }

    #[test]
    fn the_limit_is_exact_and_checked_before_computing() {
        assert_eq!("-2^16384".parse::<Int>().unwrap().bits(), 16385);
        for text in ["2^16384+1", "9^9^9", "1e99999999999", "2^9000*2^9000", &"9".repeat(99_999)] {
            assert!(matches!(text.parse::<Int>(), Err(Error::Limit { .. })), "{text}");
        }
    }

    #[test]
    fn nothing_is_guessed() {
        for text in ["", "1,5", "1.5", "2^-1", "12x", "1 2", "(1", "2^", "é", &"(".repeat(9999)] {
            assert!(matches!(text.parse::<Int>(), Err(Error::Invalid { .. })), "{text}");
        }
    }
}
