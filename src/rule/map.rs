//! Notations that spell out a table: `MAP` in base64, and Wolfram's numbers.

use base64::Engine;
use base64::alphabet::STANDARD;
use base64::engine::GeneralPurpose;
use base64::engine::general_purpose::NO_PAD;

use super::base::{Base, MOORE};
use super::transition::Transition;

/// Spare bits in the last character are ignored, and written as 0.
const BASE64: GeneralPurpose =
    GeneralPurpose::new(&STANDARD, NO_PAD.with_decode_allow_trailing_bits(true));

/// Golly's engines disagree on the order of a hexagonal table's cells.
#[derive(Clone, Copy)]
pub(super) enum HexagonalOrder {
    /// S SE W centre E NW N. A two-state rule is always printed in this order.
    TwoState,
    /// NW N W centre E S SE, as in every multi-state rule.
    MultiState,
}

/// The cells that index a table of so many characters, the most significant first, as bits of a
/// neighbourhood's index.
fn cells(characters: usize, order: HexagonalOrder) -> Option<&'static [usize]> {
    match (characters, order) {
        (86, _) => Some(&[8, 7, 6, 5, 4, 3, 2, 1, 0]),
        (22, HexagonalOrder::TwoState) => Some(&[1, 0, 5, 4, 3, 8, 7]),
        (22, HexagonalOrder::MultiState) => Some(&[8, 7, 5, 4, 3, 1, 0]),
        (6, _) => Some(&[7, 5, 4, 3, 1]),
        _ => None,
    }
}

/// The place of a neighbourhood in a table over these cells.
fn index(neighbourhood: usize, cells: &[usize]) -> usize {
    cells.iter().fold(0, |index, cell| index << 1 | neighbourhood >> cell & 1)
}

/// Reads what follows `MAP`. The error is the reason alone.
pub(super) fn parse_map(data: &str, order: HexagonalOrder) -> Result<Base, String> {
    let data = data.strip_suffix("==").unwrap_or(data);
    if let Some(found) = data.chars().find(|c| !c.is_ascii_alphanumeric() && !"+/".contains(*c)) {
        return Err(format!("{found:?} is not a base64 character"));
    }
    let (written_cells, printed_cells) = cells(data.len(), order)
        .zip(cells(data.len(), HexagonalOrder::TwoState))
        .ok_or_else(|| format!("MAP takes 6, 22 or 86 characters, not {}", data.len()))?;
    let written = BASE64.decode(data).map_err(|error| error.to_string())?;
    let table = Transition::from_fn(|seen| {
        let index = index(seen, written_cells);
        written[index / 8] >> (7 - index % 8) & 1 == 1
    });
    let name = |cells: &[usize]| {
        let mut printed = vec![0_u8; written.len()];
        for seen in (0..512).filter(|seen| table.is_alive_next(*seen)) {
            let index = index(seen, cells);
            printed[index / 8] |= 0x80 >> (index % 8);
        }
        format!("MAP{}", BASE64.encode(&printed))
    };
    let neighbours = written_cells.iter().map(|cell| 1 << cell).sum::<usize>() & MOORE;
    Ok(Base { name: name(printed_cells), multi_state_name: name(written_cells), table, neighbours })
}

/// Reads the digits after `W`. Live cells stay, so each generation draws one more row.
pub(super) fn parse_wolfram(digits: &str) -> Result<Base, String> {
    let number = digits.parse::<u8>().ok().filter(|number| number % 2 == 0);
    let number = number.ok_or("a Wolfram rule's number must be even, from 0 to 254")?;
    let table = Transition::from_fn(|seen| {
        seen & Transition::CENTRE != 0 || number >> (seen >> 6) & 1 == 1
    });
    Ok(Base::new(format!("W{number}"), table, MOORE))
}
