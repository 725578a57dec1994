//! Catagolue's symmetries: the ways in which the 256 bits of a seed are laid out as a soup.

use sha2::{Digest, Sha256};

use crate::analysis::cells::Cell;
use crate::error::{Error, Result};
use crate::kernel::set_bits;
use crate::phrase::{did_you_mean, quoted};

/// Each `i` before a name doubles the soup's width and height.
const MAX_INFLATIONS: usize = 4;

/// A name with this in it stands for a list of patterns.
const LIST: &str = "stdin";

/// Some cells of the 16x16 square that the bits fill.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum SquarePart {
    Square,
    Transposed,
    /// The cells on and above the diagonal, with their transposes.
    Upper,
    /// The same for those on and below it.
    Lower,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum SoupLayout {
    /// So many bits to a row.
    Rows(i64),
    Alone(SquarePart),
    /// A piece, and its half turn, which takes (x, y) to (-a-x, -b-y).
    Half(SquarePart, [i64; 2]),
    /// The same, with another piece reflected into each of the other two quadrants.
    Four(SquarePart, SquarePart, [i64; 2]),
    /// The square, and its image at (-a+x, -b-y).
    Mirrored([i64; 2]),
}

const LAYOUTS: [(&str, SoupLayout); 23] = {
    use {SoupLayout::*, SquarePart::*};
    [
        ("C1", Rows(16)),
        ("8x32", Rows(32)),
        ("4x64", Rows(64)),
        ("2x128", Rows(128)),
        ("1x256", Rows(256)),
        ("C2_1", Half(Square, [0, 0])),
        ("C2_2", Half(Transposed, [1, 0])),
        ("C2_4", Half(Square, [1, 1])),
        ("C4_1", Four(Square, Transposed, [0, 0])),
        ("C4_4", Four(Square, Transposed, [1, 1])),
        ("D2_+1", Mirrored([0, 0])),
        ("D2_+2", Mirrored([0, 1])),
        ("D2_x", Alone(Upper)),
        ("D4_+1", Four(Square, Square, [0, 0])),
        ("D4_+2", Four(Square, Square, [1, 0])),
        ("D4_+4", Four(Square, Square, [1, 1])),
        ("D4_x1", Four(Upper, Lower, [0, 0])),
        ("D4_x4", Four(Upper, Lower, [1, 1])),
        ("D8_1", Four(Upper, Upper, [0, 0])),
        ("D8_4", Four(Upper, Upper, [1, 1])),
        ("D2_+1_gO1s0", Mirrored([0, 2])),
        ("D2_+1_gO1s1", Mirrored([1, 2])),
        ("D2_+1_gO1s2", Mirrored([2, 2])),
    ]
};

/// One of Catagolue's symmetries.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct SoupSymmetry {
    name: &'static str,
    layout: SoupLayout,
    inflations: usize,
}

/// What a search runs.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Supply {
    Soups(SoupSymmetry),
    /// Patterns that are given, under this name.
    List(String),
}

impl SoupSymmetry {
    pub(crate) const ASYMMETRIC: Self =
        Self { name: LAYOUTS[0].0, layout: LAYOUTS[0].1, inflations: 0 };

    /// Reads a name in any case.
    pub(crate) fn named(text: &str) -> Result<Self> {
        let base = text.trim_start_matches(['i', 'I']);
        let inflations = text.len() - base.len();
        let Some(&(name, layout)) =
            LAYOUTS.iter().find(|(name, _)| name.eq_ignore_ascii_case(base))
        else {
            let names = LAYOUTS.map(|(name, _)| name);
            let guess = did_you_mean(base, names).map_or(String::new(), |guess| guess + " ");
            let hint = format!(
                "{guess}The symmetries are {}. An `i` before one makes each cell 2x2",
                names.join(", ")
            );
            return Err(Error::invalid(format!("{} is not a symmetry", quoted(text)), hint));
        };
        if inflations > MAX_INFLATIONS {
            let problem = format!("{} is inflated too often", quoted(text));
            return Err(Error::limit(problem, format!("write `i` {MAX_INFLATIONS} times at most")));
        }
        Ok(Self { name, layout, inflations })
    }

    pub(crate) fn name(&self) -> String {
        "i".repeat(self.inflations) + self.name
    }

    /// The width and height of the frame that a soup fills.
    pub(super) fn size(&self) -> [u64; 2] {
        let size = match self.layout {
            SoupLayout::Rows(width) => [width, 256 / width],
            SoupLayout::Alone(_) => [16, 16],
            SoupLayout::Half(_, gaps) | SoupLayout::Four(.., gaps) => gaps.map(|gap| 31 + gap),
            SoupLayout::Mirrored([a, b]) => [16 + a, 31 + b],
        };
        size.map(|side| (side as u64) << self.inflations)
    }

    /// The soup for a seed, in reading order, with its frame's top-left corner at the origin.
    pub(super) fn cells(&self, seed: &str) -> Vec<Cell> {
        let digest = Sha256::digest(seed);
        let rows = |width: i64| {
            let mut cells = Vec::with_capacity(256);
            for (start, word) in (0..).step_by(64).zip(digest.as_chunks().0) {
                let places = set_bits(u64::from_be_bytes(*word).reverse_bits());
                let cell = |place: i64| Cell::new(place & (width - 1), place >> width.ilog2());
                places.for_each(|place| cells.push(cell(start + place as i64)));
            }
            cells
        };
        // Each coordinate is kept or negated, and then moved.
        let copy = |piece: SquarePart, [x_sign, y_sign]: [i64; 2], [x, y]: [i64; 2]| {
            let place = move |cell: Cell| Cell::new(x + x_sign * cell.x(), y + y_sign * cell.y());
            piece.cut_from(rows(16)).into_iter().map(place)
        };
        let half = |piece: SquarePart, [a, b]: [i64; 2]| {
            copy(piece, [1, 1], [15 + a, 15 + b]).chain(copy(piece, [-1, -1], [15, 15]))
        };
        let mut cells = match self.layout_for(seed) {
            SoupLayout::Rows(width) => rows(width),
            SoupLayout::Alone(piece) => piece.cut_from(rows(16)),
            SoupLayout::Half(piece, gaps) => half(piece, gaps).collect(),
            SoupLayout::Four(piece, other, [a, b]) => half(piece, [a, b])
                .chain(copy(other, [-1, 1], [15, 15 + b]))
                .chain(copy(other, [1, -1], [15 + a, 15]))
                .collect(),
            SoupLayout::Mirrored([a, b]) => copy(SquarePart::Square, [1, 1], [a, 15 + b])
                .chain(copy(SquarePart::Square, [1, -1], [0, 15]))
                .collect(),
        };
        for _ in 0..self.inflations {
            let block = [(0, 0), (1, 0), (0, 1), (1, 1)].map(|(x, y)| Cell::new(x, y));
            cells = cells.iter().flat_map(|cell| block.map(|part| cell.times(2) + part)).collect();
        }
        cells.sort_unstable();
        cells.dedup();
        cells
    }

    /// Catagolue does not transpose `C2_2` for a seed that starts with `l_`.
    fn layout_for(&self, seed: &str) -> SoupLayout {
        match self.layout {
            SoupLayout::Half(_, gaps) if seed.starts_with("l_") => {
                SoupLayout::Half(SquarePart::Square, gaps)
            }
            layout => layout,
        }
    }
}

impl SquarePart {
    fn cut_from(self, square: Vec<Cell>) -> Vec<Cell> {
        let transposed = |cell: Cell| Cell::new(cell.y(), cell.x());
        let cells = square.iter().copied();
        let reflected = |sign: i64| {
            let triangle = cells.clone().filter(|cell| sign * (cell.x() - cell.y()) >= 0);
            triangle.flat_map(|cell| [cell, transposed(cell)]).collect()
        };
        match self {
            Self::Square => square,
            Self::Transposed => cells.map(transposed).collect(),
            Self::Upper => reflected(1),
            Self::Lower => reflected(-1),
        }
    }
}

impl Supply {
    /// What a list is called if it is given no name.
    pub(crate) fn list() -> Self {
        Self::List(LIST.to_owned())
    }

    pub(crate) fn named(text: &str) -> Result<Self> {
        if !text.contains(LIST) {
            return SoupSymmetry::named(text).map(Self::Soups);
        }
        if text.chars().all(|letter| letter.is_ascii_graphic()) {
            return Ok(Self::List(text.to_owned()));
        }
        let hint = "use no spaces and only ASCII, as in `collisions_stdin`";
        Err(Error::invalid(format!("{} is not a name for a list", quoted(text)), hint))
    }

    pub(crate) fn name(&self) -> String {
        match self {
            Self::Soups(symmetry) => symmetry.name(),
            Self::List(name) => name.clone(),
        }
    }
}
