//! Exact integers in Lua: native where they fit 64 bits, and a `BigInteger` where they do not.

use std::cmp::Ordering;
use std::ops::{BitAnd, BitOr, BitXor};

use mlua::{FromLua, Function, IntoLua, Lua, LuaString, UserData, UserDataMethods, Value};
use num_bigint::BigInt;
use num_traits::FromPrimitive;

use super::types::type_of;
use crate::error::{Error, Result};
use crate::geometry::Int;

/// Beyond this, floats skip integers.
pub(super) const MAX_EXACT_FLOAT: i64 = 1 << 53;

/// The size of the largest result of arithmetic. One operation cannot be interrupted, and up to
/// here the slowest, writing the digits, takes a moment.
const MAX_RESULT_BITS: u32 = 1 << 19;

/// An integer on its way in or out of Lua.
pub(super) struct Integer {
    pub(super) value: Int,
    /// Stays big although it fits, and so do its results: otherwise `life.int(1) * n` would turn
    /// native, and the next product would wrap.
    pinned: bool,
}

impl From<Int> for Integer {
    fn from(value: Int) -> Self {
        Self { value, pinned: false }
    }
}

impl Integer {
    /// What `life.int` gives.
    pub(super) fn made_big(self) -> Self {
        Self { pinned: self.pinned || self.value.to_i64().is_some(), ..self }
    }

    /// `None` for anything but a big integer.
    pub(super) fn of_big(value: &Value) -> Option<Self> {
        let data = value.as_userdata()?;
        let pinned = data.borrow::<BigInteger>().ok()?.pinned;
        let bytes = data.user_value::<LuaString>().ok()?;
        Some(Self { value: Int::from_big(BigInt::from_signed_bytes_le(&bytes.as_bytes())), pinned })
    }

    pub(super) fn read(value: &Value) -> Result<Self> {
        let problem = match value {
            Value::Integer(native) => return Ok(Int::from(*native).into()),
            Value::String(text) => return text.to_string_lossy().parse::<Int>().map(Self::from),
            Value::Number(float) if float.abs() > MAX_EXACT_FLOAT as f64 => {
                let problem = format!("the float {float:e} is past 2^53, so it may be inexact");
                let text = if float.log2().fract() == 0.0 {
                    format!("2^{}", float.log2())
                } else {
                    "10^30".to_owned()
                };
                let hint = format!("write a large number as text, such as \"{text}\"");
                return Err(Error::invalid(problem, hint));
            }
            Value::Number(float) if float.fract() == 0.0 => {
                return Ok(Int::from(*float as i64).into());
            }
            Value::Number(float) => format!("{float} is not a whole number"),
            _ => match Self::of_big(value) {
                Some(big) => return Ok(big),
                None => format!("expected an integer, got {}", type_of(value)),
            },
        };
        Err(Error::invalid(problem, "give an integer, or text such as \"2^100\""))
    }
}

impl FromLua for Integer {
    fn from_lua(value: Value, _: &Lua) -> mlua::Result<Self> {
        Ok(Self::read(&value)?)
    }
}

impl IntoLua for Integer {
    fn into_lua(self, lua: &Lua) -> mlua::Result<Value> {
        if let (Some(native), false) = (self.value.to_i64(), self.pinned) {
            return Ok(Value::Integer(native));
        }
        let big = lua.create_userdata(BigInteger { pinned: self.pinned })?;
        big.set_user_value(lua.create_string(self.value.to_big().to_signed_bytes_le())?)?;
        Ok(Value::UserData(big))
    }
}

/// Its digits are in a Lua string attached to it, where the collector and the memory limit see them.
struct BigInteger {
    pinned: bool,
}

type Exact = fn(&Int, &Int) -> Result<Int>;
type Inexact = fn(f64, f64) -> f64;

/// Each operator on integers, and what it does instead when an operand has a fraction.
const OPERATORS: [(&str, Exact, Option<Inexact>); 11] = [
    ("__add", |a, b| Ok(a + b), Some(|a, b| a + b)),
    ("__sub", |a, b| Ok(a - b), Some(|a, b| a - b)),
    ("__mul", |a, b| Ok(a * b), Some(|a, b| a * b)),
    ("__idiv", |a, b| Ok(divide(a, b)?.0), Some(|a, b| (a / b).floor())),
    ("__mod", |a, b| Ok(divide(a, b)?.1), None),
    ("__pow", power, Some(f64::powf)),
    ("__shl", shift_left, None),
    ("__shr", |a, b| shift_left(a, &-b), None),
    ("__band", |a, b| Ok(Int::from_big(a.to_big().bitand(b.to_big()))), None),
    ("__bor", |a, b| Ok(Int::from_big(a.to_big().bitor(b.to_big()))), None),
    ("__bxor", |a, b| Ok(Int::from_big(a.to_big().bitxor(b.to_big()))), None),
];

impl UserData for BigInteger {
    fn add_methods<M: UserDataMethods<Self>>(methods: &mut M) {
        for (name, exact, inexact) in OPERATORS {
            methods.add_meta_function(name, move |lua, (left, right): (Value, Value)| {
                if let Some(inexact) =
                    inexact.filter(|_| has_fraction(&left) || has_fraction(&right))
                {
                    return Ok(Value::Number(inexact(to_float(&left)?, to_float(&right)?)));
                }
                let (left, right) = (Integer::read(&left)?, Integer::read(&right)?);
                let value = exact(&left.value, &right.value)?;
                check_size(&value.bits().into())?;
                Integer { value, pinned: left.pinned || right.pinned }.into_lua(lua)
            });
        }
        methods.add_meta_function("__div", |_, (left, right): (Value, Value)| {
            Ok(quotient(&left, &right)?)
        });
        methods.add_meta_function("__unm", |_, n: Integer| Ok(Integer { value: -n.value, ..n }));
        methods
            .add_meta_function("__bnot", |_, n: Integer| Ok(Integer { value: -n.value - 1, ..n }));
        methods.add_meta_function("__eq", |_, (left, right): (Value, Value)| {
            let both = Integer::of_big(&left).zip(Integer::of_big(&right));
            Ok(both.is_some_and(|(left, right)| left.value == right.value))
        });
        methods.add_meta_function("__lt", |_, (left, right): (Value, Value)| {
            Ok(compare(&left, &right)?.is_some_and(Ordering::is_lt))
        });
        methods.add_meta_function("__le", |_, (left, right): (Value, Value)| {
            Ok(compare(&left, &right)?.is_some_and(Ordering::is_le))
        });
        methods.add_meta_function("__concat", |lua, (left, right): (Value, Value)| {
            // Lua joins them, so that a long text is not copied outside its memory limit.
            let join = "local left, right = ... return left .. right";
            let join = lua.named_registry_value::<Function>(join).or_else(|_| {
                let function = lua.load(join).into_function()?;
                lua.set_named_registry_value(join, &function).map(|()| function)
            })?;
            join.call::<LuaString>((text_of(lua, left)?, text_of(lua, right)?))
        });
        methods.add_meta_function("__tostring", |_, n: Integer| Ok(n.value.to_string()));

        methods.add_function("abs", |_, n: Integer| Ok(Integer { value: n.value.abs(), ..n }));
        methods.add_function("equals", |_, (n, other): (Value, Value)| {
            Ok(compare(&n, &other)? == Some(Ordering::Equal))
        });
        methods.add_function("float", |_, n: Integer| Ok(n.value.to_f64()));
        methods.add_function("native", |_, n: Integer| Ok(n.value.to_i64()));
    }
}

fn has_fraction(value: &Value) -> bool {
    matches!(value, Value::Number(float) if float.fract() != 0.0)
}

fn to_float(value: &Value) -> Result<f64> {
    value.as_number().map_or_else(|| Ok(Integer::read(value)?.value.to_f64()), Ok)
}

/// `/` gives a float, as it does in Lua, even of operands that are too large for one.
fn quotient(left: &Value, right: &Value) -> Result<f64> {
    if left.is_number() || right.is_number() {
        return Ok(to_float(left)? / to_float(right)?);
    }
    let (left, right) = (Integer::read(left)?.value, Integer::read(right)?.value);
    let excess = left.bits().max(right.bits()).saturating_sub(f64::MAX_EXP as u32 - 1);
    Ok((left >> excess).to_f64() / (right >> excess).to_f64())
}

/// Exact against any float too. `None` if one is not a number.
fn compare(left: &Value, right: &Value) -> Result<Option<Ordering>> {
    Ok(match (left, right) {
        (_, Value::Number(float)) => match BigInt::from_f64(float.trunc()) {
            Some(whole) => {
                let order = Integer::read(left)?.value.cmp(&Int::from_big(whole));
                0.0.partial_cmp(&float.fract()).map(|by_fraction| order.then(by_fraction))
            }
            None => 0.0.partial_cmp(float),
        },
        (Value::Number(_), _) => compare(right, left)?.map(Ordering::reverse),
        _ => Some(Integer::read(left)?.value.cmp(&Integer::read(right)?.value)),
    })
}

fn text_of(lua: &Lua, value: Value) -> mlua::Result<LuaString> {
    match Integer::of_big(&value) {
        Some(big) => lua.create_string(big.value.to_string()),
        None => LuaString::from_lua(value, lua),
    }
}

fn divide(dividend: &Int, divisor: &Int) -> Result<(Int, Int)> {
    let by_zero = || Error::invalid("attempt to divide by zero", "check the divisor first");
    dividend.div_mod_floor(divisor).ok_or_else(by_zero)
}

fn power(base: &Int, exponent: &Int) -> Result<Int> {
    if exponent.is_negative() {
        return Err(Error::invalid("a negative power is a fraction", "write 1 / n^k for a float"));
    }
    if base.bits() <= 1 && !exponent.is_zero() {
        return Ok(if exponent.is_odd() { base.clone() } else { base.abs() });
    }
    check_size(&(exponent * base.bits().saturating_sub(1)))?;
    Ok(base.pow(u32::try_from(exponent)?))
}

fn shift_left(value: &Int, bits: &Int) -> Result<Int> {
    let distance = bits.abs().to().unwrap_or(u32::MAX);
    if bits.is_negative() || value.is_zero() {
        return Ok(value >> distance);
    }
    check_size(bits)?;
    Ok(value << distance)
}

fn check_size(bits: &Int) -> Result<()> {
    if *bits > i64::from(MAX_RESULT_BITS) {
        let problem = format!("the result is past the limit of {MAX_RESULT_BITS} bits");
        return Err(Error::limit(problem, "use smaller numbers"));
    }
    Ok(())
}
