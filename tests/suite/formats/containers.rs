//! gzip, zip and images.

use std::io::{Cursor, Write};

use lifeleap::{Error, Universe};
use png::{BitDepth, ColorType};
use zip::write::{SimpleFileOptions, ZipWriter};

use super::{GLIDER, assert_refused, cells, glider_at, gzip};
use crate::oracle::Cells;
use crate::program::Folder;

pub fn zip(entries: &[(&str, &[u8])]) -> Vec<u8> {
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, contents) in entries {
        archive.start_file(*name, SimpleFileOptions::default()).unwrap();
        archive.write_all(contents).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

/// An image two pixels wide and high.
pub fn image(colours: ColorType, depth: BitDepth, samples: &[u8]) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, 2, 2);
    encoder.set_color(colours);
    encoder.set_depth(depth);
    encoder.write_header().unwrap().write_image_data(samples).unwrap();
    bytes
}

#[test]
fn gzip_may_be_nested_or_in_several_members_but_not_damaged() {
    assert_eq!(cells(gzip(gzip(GLIDER))), glider_at(0, 0));
    assert_eq!(cells([gzip("bo$2b"), gzip("o$3o!")].concat()), glider_at(0, 0));
    let packed = gzip(GLIDER);
    for length in 2..packed.len() {
        assert_refused(&packed[..length], "cut short or damaged");
    }
    assert_refused((0..20).fold(packed, |packed, _| gzip(packed)), "packed more than");
}

#[test]
fn a_file_that_unpacks_past_the_limit_is_refused() {
    let bomb = gzip(vec![b'b'; 1 << 20]).repeat(513);
    let error = Universe::read(bomb).unwrap_err();
    assert!(
        matches!(error, Error::Limit { .. }) && error.to_string().contains("512 MB"),
        "{error}"
    );
}

#[test]
fn a_zip_gives_its_one_pattern_or_a_choice() {
    let extras: [(&str, &[u8]); 4] =
        [("run.lua", b"o!"), ("__MACOSX/a.rle", b"o!"), ("a/.hidden", b"o!"), ("notes.TXT", b"o!")];
    assert_refused(zip(&extras), "no pattern file");
    let packed = gzip(GLIDER);
    let single = zip(&[&extras[..], &[("a/glider.rle.gz", &packed)]].concat());
    assert_eq!(cells(&single), glider_at(0, 0));
    assert_refused(&single[..single.len() - 9], "zip data is cut short");

    let folder = Folder::new();
    folder.write(
        "all.zip",
        zip(&[("a/glider.rle", GLIDER.as_bytes()), ("b.rle", b"2o!"), extras[3]]),
    );
    let choice = folder.failure("load all.zip");
    assert!(choice.contains("all.zip:a/glider.rle") && choice.contains("b.rle"), "{choice}");
    for (entry, population) in [("a/glider.rle", "5"), ("glider.rle", "5"), ("notes.TXT", "1")] {
        assert_eq!(folder.output(&format!("load all.zip:{entry}; pop")), population);
    }
    assert!(folder.failure("load all.zip:c.rle").contains("no entry `c.rle`"));
}

#[test]
fn a_pixel_is_alive_unless_it_is_white_or_transparent() {
    let rgba = [[255, 0, 0, 255], [255; 4], [0; 4], [255, 255, 254, 1]].concat();
    let coloured = image(ColorType::Rgba, BitDepth::Eight, &rgba);
    for picture in [
        &coloured,
        &image(ColorType::Grayscale, BitDepth::One, &[0b0100_0000, 0b1000_0000]),
        &image(ColorType::GrayscaleAlpha, BitDepth::Eight, &[9, 9, 255, 255, 0, 0, 0, 255]),
    ] {
        assert_eq!(cells(picture), Cells::from([(0, 0), (1, 1)]));
    }
    assert_refused(&coloured[..50], "PNG data is cut short");

    let folder = Folder::new();
    folder.write("a.png", coloured);
    assert_eq!(folder.output("load a.png; cells"), "0 0\n1 1");
    assert_eq!(folder.output("colour on; load a.png; cells"), "0 0 #ff0000\n1 1 #fffffe");
}

#[test]
fn other_images_and_archives_are_refused_by_name() {
    assert_refused(b"\xff\xd8\xff\xe0\0\x10JFIF", "JPEG images");
    assert_refused(b"GIF89a\x01\0\x01\0", "GIF images");
    assert_refused(b"\xfd7zXZ\0\0", "xz archives");
    assert_eq!(cells(format!("BMW drivers like this one:\n{GLIDER}")), glider_at(0, 0));
}
