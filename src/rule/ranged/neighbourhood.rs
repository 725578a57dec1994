//! The neighbourhoods of ranged rules: what follows the `N`.

use crate::rule::state::MAX_STATES;

const MAX_TRIANGULAR_RANGE: usize = 250;
const MAX_GAUSSIAN_RANGE: usize = 50;

const KINDS: &str = "M, N, C, 2, B, D, +, X, *, #, H, A, 3, L, G, @ and W";

pub(super) struct Neighbourhood {
    /// In canonical form.
    pub(super) name: String,
    pub(super) reach: usize,
    /// Row by row.
    pub(super) weights: Vec<i32>,
    pub(super) state_weights: Option<Vec<u8>>,
    pub(super) is_triangular: bool,
}

/// Reads lower-case text. The error is the reason alone.
pub(super) fn parse(
    text: &str,
    range: usize,
    counts_middle: bool,
) -> Result<Neighbourhood, String> {
    let most_range = match text {
        "l" => MAX_TRIANGULAR_RANGE,
        "g" => MAX_GAUSSIAN_RANGE,
        _ => range,
    };
    if range > most_range {
        return Err(format!("the range of this neighbourhood goes up to {most_range}"));
    }
    let mut neighbourhood = match text.split_at_checked(1) {
        Some((kind @ ("@" | "w"), digits)) => parse_listed(kind == "w", digits, range)?,
        _ => parse_shape(text, range)?,
    };
    if counts_middle && !text.starts_with('w') {
        let middle = neighbourhood.weights.len() / 2;
        neighbourhood.weights[middle] += 1;
    }
    Ok(neighbourhood)
}

fn parse_shape(kind: &str, range: usize) -> Result<Neighbourhood, String> {
    let holds: fn(i32, i32, i32) -> bool = match kind {
        "m" | "g" => |_, _, _| true,
        "n" => |x, y, r| x.abs() + y.abs() <= r,
        "c" => |x, y, r| x * x + y * y <= r * r + r,
        "2" => |x, y, r| x * x + y * y <= r * r,
        "b" => |x, y, _| (x + y) % 2 != 0,
        "d" => |x, y, _| (x + y) % 2 == 0,
        "+" => |x, y, _| x * y == 0,
        "x" => |x, y, _| x.abs() == y.abs(),
        "*" => |x, y, _| x * y == 0 || x.abs() == y.abs(),
        "#" => |x, y, _| x.abs() == 1 || y.abs() == 1,
        "h" => |x, y, r| (x - y).abs() <= r,
        "a" => |x, y, _| x * y == 0 || x == y,
        "3" => |x, y, _| x * y == 0 && x + y < 0 || x == y && x > 0,
        "l" => |x, y, r| y.abs() <= r && x.abs() <= if y < 0 { 2 * r + 1 + y } else { 2 * r - y },
        _ => return Err(format!("the neighbourhoods are {KINDS}")),
    };
    let (r, is_triangular) = (range as i32, kind == "l");
    let reach = if is_triangular { 2 * r } else { r };
    let weight = |x: i32, y: i32| match kind {
        "g" => (r + 1 - x.abs()) * (r + 1 - y.abs()),
        _ => i32::from((x, y) != (0, 0) && holds(x, y, r)),
    };
    let rows = (-reach..=reach).flat_map(|y| (-reach..=reach).map(move |x| weight(x, y)));
    Ok(Neighbourhood {
        name: kind.to_ascii_uppercase(),
        reach: reach as usize,
        weights: rows.collect(),
        state_weights: None,
        is_triangular,
    })
}

/// After `@`, a bit for each neighbour. After `W`, a weight for each cell, and perhaps one for each
/// state. A final `H` only says how to draw the cells.
fn parse_listed(is_weighted: bool, text: &str, range: usize) -> Result<Neighbourhood, String> {
    let (lists, ending) = text.split_at(text.strip_suffix(['h', 'l']).unwrap_or(text).len());
    let digits = |text: &str| -> Result<Vec<u8>, String> {
        let digit = |found: char| found.to_digit(16).ok_or(format!("{found:?} is not a hex digit"));
        text.chars().map(|found| Ok(digit(found)? as u8)).collect()
    };
    let (cells, state_weights) = match lists.split_once(',').filter(|_| is_weighted) {
        Some((cells, states)) => (digits(cells)?, Some(digits(states)?)),
        None => (digits(lists)?, None),
    };
    if state_weights.as_ref().is_some_and(|weights| weights.len() > MAX_STATES) {
        return Err(format!("there are more than {MAX_STATES} weights of states"));
    }
    let area = (2 * range + 1).pow(2);
    let signed = |value: u8, sign: u8| i32::from(value & !sign) * if value < sign { 1 } else { -1 };
    let weights = match (is_weighted, cells.len()) {
        (true, length) if length == area => cells.iter().map(|digit| signed(*digit, 8)).collect(),
        (true, length) if length == 2 * area => {
            cells.chunks(2).map(|pair| signed(16 * pair[0] + pair[1], 128)).collect()
        }
        (false, length) if length == area / 4 => {
            let bits = cells.iter().flat_map(|digit| [3, 2, 1, 0].map(|bit| digit >> bit & 1));
            let mut weights: Vec<i32> = bits.map(i32::from).collect();
            weights.insert(area / 2, 0);
            weights
        }
        (true, length) => {
            return Err(format!("W takes {area} or {} digits, not {length}", 2 * area));
        }
        (false, length) => return Err(format!("@ takes {} digits, not {length}", area / 4)),
    };
    Ok(Neighbourhood {
        name: format!("{}{lists}{}", if is_weighted { 'W' } else { '@' }, ending.to_uppercase()),
        reach: range,
        weights,
        state_weights,
        is_triangular: ending == "l",
    })
}
