//! Pattern files: reading, writing and saving.

mod cases;
mod collection;
pub mod containers;
mod fuzz;
mod mess;
mod posts;
mod reading;
mod saving;
mod spellings;
mod streaming;
mod writing;

use std::path::{Path, PathBuf};

use lifeleap::{Format, Universe};

use crate::oracle::{Cells, cells_of};

const GLIDER: &str = "x = 3, y = 3, rule = B3/S23\nbo$2bo$3o!\n";

fn glider_at(x: i64, y: i64) -> Cells {
    [(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)].map(|(i, j)| (x + i, y + j)).into()
}

pub fn data(folder: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data").join(folder)
}

#[track_caller]
fn read(contents: impl AsRef<[u8]>) -> Universe {
    Universe::read(&contents)
        .unwrap_or_else(|error| panic!("{error}\n{}", String::from_utf8_lossy(contents.as_ref())))
}

#[track_caller]
fn cells(contents: impl AsRef<[u8]>) -> Cells {
    cells_of(read(contents).pattern())
}

#[track_caller]
fn assert_refused(contents: impl AsRef<[u8]>, expected: &str) {
    let message = Universe::read(contents).expect_err(expected).to_string();
    assert!(message.contains(expected) && message.contains("hint: "), "{message}");
}

#[track_caller]
pub fn written(universe: &Universe, format: Format) -> String {
    let mut bytes = Vec::new();
    universe.write(format, &mut bytes).unwrap();
    String::from_utf8(bytes).unwrap()
}

fn gzip(contents: impl AsRef<[u8]>) -> Vec<u8> {
    let mut packer = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    std::io::Write::write_all(&mut packer, contents.as_ref()).unwrap();
    packer.finish().unwrap()
}
