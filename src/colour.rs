//! The colour of a live cell.

use std::fmt;
use std::str::FromStr;

use crate::error::{Error, Result};
use crate::phrase::quoted;

/// A live cell's colour in colour mode.
///
/// It parses from `ff8800`, `#ff8800`, `255,136,0` or a name such as `orange`.
///
/// ```
/// use lifeleap::Colour;
///
/// assert_eq!("255,136,0".parse::<Colour>()?.to_string(), "#ff8800");
/// # Ok::<(), lifeleap::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Colour {
    /// The red channel.
    pub red: u8,
    /// The green channel.
    pub green: u8,
    /// The blue channel.
    pub blue: u8,
}

const NAMES: [(&str, u32); 14] = [
    ("white", 0xffffff),
    ("black", 0x000000),
    ("red", 0xff0000),
    ("green", 0x00ff00),
    ("blue", 0x0000ff),
    ("yellow", 0xffff00),
    ("cyan", 0x00ffff),
    ("magenta", 0xff00ff),
    ("orange", 0xffa500),
    ("purple", 0x800080),
    ("pink", 0xffc0cb),
    ("brown", 0xa52a2a),
    ("grey", 0x808080),
    ("gray", 0x808080),
];

impl Colour {
    /// The colour of a cell that was given none.
    pub const WHITE: Self = Self::new(255, 255, 255);

    /// The colour with these channels.
    pub const fn new(red: u8, green: u8, blue: u8) -> Self {
        Self { red, green, blue }
    }

    /// From `0xRRGGBB`; higher bits are ignored.
    pub(crate) const fn from_bits(bits: u32) -> Self {
        Self::new((bits >> 16) as u8, (bits >> 8) as u8, bits as u8)
    }

    /// As `0xRRGGBB`.
    pub(crate) const fn bits(self) -> u32 {
        u32::from_be_bytes([0, self.red, self.green, self.blue])
    }
}

impl FromStr for Colour {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let plain = text.trim().to_lowercase();
        let hex = plain.strip_prefix('#').unwrap_or(&plain);
        let channels: Vec<Option<u8>> = plain.split(',').map(|c| c.trim().parse().ok()).collect();
        if let [Some(red), Some(green), Some(blue)] = channels[..] {
            return Ok(Self::new(red, green, blue));
        }
        let is_hex = hex.len() == 6 && hex.bytes().all(|byte| byte.is_ascii_hexdigit());
        let named = NAMES.iter().find(|(name, _)| *name == plain).map(|(_, bits)| *bits);
        let bits = if is_hex { u32::from_str_radix(hex, 16).ok() } else { named };
        bits.map(Self::from_bits).ok_or_else(|| {
            let names = NAMES.map(|(name, _)| name).join(", ");
            let problem = format!("{} is not a colour", quoted(text));
            Error::invalid(problem, format!("write ff8800, 255,136,0 or one of {names}"))
        })
    }
}

impl fmt::Display for Colour {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "#{:06x}", self.bits())
    }
}
