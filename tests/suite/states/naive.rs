//! Cells with states in a plain map, and RLE for them. It shares no code with the product.

use std::collections::{BTreeMap, BTreeSet};

/// State 0 is left out.
pub type Cells = BTreeMap<(i64, i64), u8>;

/// The state at an offset from some cell.
pub type Near<'a> = &'a dyn Fn(i64, i64) -> u8;

#[derive(Clone, Copy)]
pub enum Space {
    Infinite,
    /// Width and height, centred on the origin.
    Plane(i64, i64),
    Torus(i64, i64),
}

impl Space {
    pub fn suffix(self) -> String {
        match self {
            Self::Infinite => String::new(),
            Self::Plane(width, height) => format!(":P{width},{height}"),
            Self::Torus(width, height) => format!(":T{width},{height}"),
        }
    }

    /// One generation. `next` also hears the cell's position.
    pub fn step(self, cells: &Cells, reach: i64, next: impl Fn(Near, (i64, i64)) -> u8) -> Cells {
        let places: BTreeSet<(i64, i64)> = match self {
            Self::Infinite => {
                let around = |(x, y): &(i64, i64)| {
                    rectangle(x - reach, y - reach, 2 * reach + 1, 2 * reach + 1)
                };
                cells.keys().flat_map(around).collect()
            }
            Self::Plane(width, height) | Self::Torus(width, height) => {
                rectangle(-(width / 2), -(height / 2), width, height).collect()
            }
        };
        let state = |x: i64, y: i64| {
            let wrap = |at: i64, side: i64| (at + side / 2).rem_euclid(side) - side / 2;
            let at = if let Self::Torus(w, h) = self { (wrap(x, w), wrap(y, h)) } else { (x, y) };
            cells.get(&at).copied().unwrap_or(0)
        };
        let next = |(x, y): (i64, i64)| ((x, y), next(&|dx, dy| state(x + dx, y + dy), (x, y)));
        places.into_iter().map(next).filter(|(_, state)| *state != 0).collect()
    }
}

pub fn rectangle(
    x: i64,
    y: i64,
    width: i64,
    height: i64,
) -> impl Iterator<Item = (i64, i64)> + use<> {
    (0..width * height).map(move |at| (x + at % width, y + at / width))
}

/// A seeded generator.
pub struct Dice(pub u64);

impl Dice {
    pub fn below(&mut self, limit: usize) -> usize {
        self.0 = self.0.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (self.0 >> 33) as usize % limit
    }

    pub fn choose<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())].clone()
    }

    /// A square about the origin. States 0 and 1 are the commonest.
    pub fn soup(&mut self, side: i64, states: usize) -> Cells {
        let mut state = || if self.below(3) == 0 { self.below(states) } else { self.below(2) };
        let cells = rectangle(-(side / 2), -(side / 2), side, side).map(|at| (at, state() as u8));
        cells.filter(|(_, state)| *state != 0).collect()
    }
}

/// Moved so that the bounding box starts at (0, 0).
pub fn at_origin(cells: &Cells) -> Cells {
    let left = cells.keys().map(|(x, _)| *x).min().unwrap_or(0);
    let top = cells.keys().map(|(_, y)| *y).min().unwrap_or(0);
    cells.iter().map(|((x, y), state)| ((x - left, y - top), *state)).collect()
}

/// With its position, and no counts.
pub fn to_rle(cells: &Cells, rule: &str) -> String {
    let (columns, rows) = (|| cells.keys().map(|at| at.0), || cells.keys().map(|at| at.1));
    let (left, top) = (columns().min().unwrap(), rows().min().unwrap());
    let (width, height) = (columns().max().unwrap() - left + 1, rows().max().unwrap() - top + 1);
    let mut text = format!("#CXRLE Pos={left},{top}\nx = {width}, y = {height}, rule = {rule}\n");
    for (x, y) in rectangle(left, top, width, height) {
        match cells.get(&(x, y)).map(|state| ((state - 1) / 24, (state - 1) % 24)) {
            None => text.push('.'),
            Some((0, low)) => text.push(char::from(b'A' + low)),
            Some((high, low)) => text.extend([b'o' + high, b'A' + low].map(char::from)),
        }
        text += if x + 1 == left + width { "$\n" } else { "" };
    }
    text + "!\n"
}

/// From the origin, whatever position the text gives.
pub fn from_rle(text: &str) -> Cells {
    let body = text.lines().filter(|line| !line.starts_with('#') && !line.starts_with("x ="));
    let (mut cells, mut x, mut y, mut count, mut high) = (Cells::new(), 0, 0, 0, 0);
    for tag in body.flat_map(str::bytes).take_while(|tag| *tag != b'!') {
        match tag {
            b'0'..=b'9' => count = 10 * count + i64::from(tag - b'0'),
            b'p'..=b'y' => high = 24 * (tag - b'o'),
            b'$' => (x, y, count) = (0, y + count.max(1), 0),
            _ => {
                let state = if tag.is_ascii_uppercase() {
                    high + (tag - b'@')
                } else {
                    (tag == b'o').into()
                };
                cells.extend((x..x + count.max(1)).filter(|_| state != 0).map(|x| ((x, y), state)));
                (x, count, high) = (x + count.max(1), 0, 0);
            }
        }
    }
    cells
}
