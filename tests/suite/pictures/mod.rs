//! Pictures, text pictures and plots, decoded again and compared with the naive stepper.

mod animations;
pub mod decode;
mod plots;
mod stills;
mod text;

use crate::oracle::{self, Cells};

pub const GLIDER: [(i64, i64); 5] = [(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)];

/// The commands that set these cells.
pub fn setting(cells: &Cells) -> String {
    cells.iter().map(|(x, y)| format!("set {x} {y};")).collect()
}

/// The cells at each generation of Life, from 0 on.
pub fn generations(cells: Cells) -> impl Iterator<Item = Cells> {
    std::iter::successors(Some(cells), |cells| Some(oracle::step(cells, oracle::life)))
}

/// Reads what `cells` prints.
pub fn listed(output: &str) -> Cells {
    let cell = |line: &str| {
        let mut numbers = line.split(' ').map(|number| number.parse().expect(line));
        (numbers.next().unwrap(), numbers.next().unwrap())
    };
    output.lines().map(cell).collect()
}

pub fn shifted(cells: &Cells, dx: i64, dy: i64) -> Cells {
    cells.iter().map(|(x, y)| (x + dx, y + dy)).collect()
}
