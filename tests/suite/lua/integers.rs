//! Exact integers.

use super::{assert_refused, assert_values, printed};

#[test]
fn operators_agree_with_128_bit_arithmetic_in_any_mixture() {
    let numbers: [i128; 7] = [1, -7, 1000, i64::MAX as i128, i64::MIN as i128, 1 << 63, -(3 << 62)];
    let (mut script, mut expected) = (String::new(), Vec::new());
    for (a, b) in numbers.iter().flat_map(|&a| numbers.map(|b| (a, b))) {
        let remainder = (a % b + b) % b;
        let arithmetic = [a + b, a - b, (a - remainder) / b, remainder, a & b, a | b, a ^ b];
        let arithmetic = arithmetic.map(|value| value.to_string()).join(" ");
        let big = |n: i128| format!("life.int('{n}')");
        let native = |n: i128| format!("({0}:native() or {0})", big(n));
        for (left, right) in [(big(a), native(b)), (native(a), big(b))] {
            script += &format!("do local a, b = {left}, {right}\n");
            script +=
                "print(a + b, a - b, a // b, a % b, a & b, a | b, a ~ b, a < b, a <= b) end\n";
            expected.push(format!("{arithmetic} {} {}", a < b, a <= b));
        }
    }
    assert_eq!(printed(&script), expected.join("\n"));
}

#[test]
fn what_fits_is_native_and_the_rest_is_exact() {
    assert_values(&[
        ("g:population() == 5, math.type(g:identify().period)", "true integer"),
        ("g:advance('2^66'):bounds().x", "18446744073709551616"),
        ("g:advance('2^66'):bounds().x - g:advance('2^66-4'):bounds().x == 1", "true"),
        ("g:advance(2^40):generation() == 1 << 40", "true"),
        ("g:advance(life.int(2)^70):generation() == life.int('2^70')", "true"),
        ("life.int('10^30') % 7 == 1", "true"),
        ("life.int('10^20') * life.int('10^20') == life.int(10)^40", "true"),
        ("'x' .. life.int('2^64') .. 1", "x184467440737095516161"),
        ("-life.int('2^64'), ~life.int(0), life.int(1) << 64 >> 63", "-18446744073709551616 -1 2"),
        ("life.int('2^64') + 2^10", "18446744073709552640"),
        ("life.int('2^2000') / life.int('2^1999'), life.int(3) * 0.5", "2.0 1.5"),
        ("life.int('2^64') > 2.0^64, life.int('2^64+1') > 2.0^64", "false true"),
        (
            "life.int('2^2000') < math.huge, life.int(-2) < -1.5, 0/0 < life.int(1)",
            "true true false",
        ),
        (
            "life.int(-5):abs():equals(5), life.int(5):float(), life.int('2^64'):native()",
            "true 5.0 nil",
        ),
    ]);
}

#[test]
fn a_product_that_starts_from_life_int_never_wraps() {
    let factorial = "local f = life.int(1) for n = 1, 25 do f = f * n end io.write(f, '\\n')";
    assert_eq!(printed(factorial), "15511210043330985984000000");
}

#[test]
fn inexact_and_enormous_numbers_are_refused() {
    assert_refused(&[
        ("g:advance(10^30)", "such as \"10^30\""),
        ("g:identify { max = 2^60 }", "such as \"2^60\""),
        ("x = life.int(1) + 1e30", "past 2^53"),
        ("g:shift(1.5, 0)", "1.5 is not a whole number"),
        ("g:advance(0/0)", "not a whole number"),
        ("g:advance('9^9^9')", "past the limit"),
        ("x = life.int(9)^life.int(9)^9", "past the limit"),
        ("x = life.int(1) << life.int('2^70')", "past the limit"),
        ("x = life.int(1) // 0", "divide by zero"),
    ]);
}
