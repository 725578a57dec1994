//! A grid of coloured characters, and sizes and places on one.

use crate::colour::Colour;

/// The most columns or rows in a drawing.
pub(crate) const MAX_TEXT_SIDE: u16 = 1000;

/// In characters.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Size {
    pub(crate) width: u16,
    pub(crate) height: u16,
}

impl Size {
    pub(crate) const fn new(width: u16, height: u16) -> Self {
        Self { width, height }
    }
}

/// A character's column and row.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct ScreenPosition {
    pub(crate) x: u16,
    pub(crate) y: u16,
}

impl ScreenPosition {
    pub(crate) const fn new(x: u16, y: u16) -> Self {
        Self { x, y }
    }
}

/// A colour that is `None` is the terminal's own.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Character {
    pub(crate) symbol: char,
    pub(crate) ink: Option<Colour>,
    pub(crate) paper: Option<Colour>,
}

pub(crate) struct Frame {
    width: usize,
    /// Row by row.
    characters: Vec<Character>,
}

impl Frame {
    pub(super) fn blank(size: Size) -> Self {
        let (width, height) = (usize::from(size.width), usize::from(size.height));
        let blank = Character { symbol: ' ', ink: None, paper: None };
        Self { width, characters: vec![blank; width * height] }
    }

    pub(crate) fn rows(&self) -> impl Iterator<Item = &[Character]> {
        self.characters.chunks(self.width.max(1))
    }

    pub(super) fn at(&mut self, at: ScreenPosition) -> &mut Character {
        &mut self.characters[usize::from(at.y) * self.width + usize::from(at.x)]
    }

    /// Writes as much of the text as the row has room for.
    pub(super) fn write(&mut self, start: ScreenPosition, text: &str) {
        for (x, symbol) in (start.x..self.width as u16).zip(text.chars()) {
            self.at(ScreenPosition::new(x, start.y)).symbol = symbol;
        }
    }
}

/// The braille character with the dots of `symbol`, if it is one, and one more. A character is two
/// dots wide and four high.
pub(super) fn with_dot(symbol: char, column: usize, row: usize) -> char {
    const NO_DOTS: u32 = 0x2800;
    // Unicode numbers the dots down the left, down the right, and then along the bottom.
    const BITS: [[u32; 2]; 4] = [[0, 3], [1, 4], [2, 5], [6, 7]];
    let dots = u32::from(symbol).checked_sub(NO_DOTS).filter(|dots| *dots < 256).unwrap_or(0);
    char::from_u32(NO_DOTS | dots | 1 << BITS[row][column])
        .expect("every braille pattern is a character")
}
