//! gzip, zip and images.

use std::io::{Cursor, Write};

use lifeleap::{Error, Universe};
use png::{BitDepth, ColorType};
use zip::CompressionMethod::{self, Bzip2, Deflated, Stored};
use zip::write::{SimpleFileOptions, ZipWriter};

use super::{GLIDER, assert_refused, cells, glider_at, gzip};
use crate::golly::at_origin;
use crate::oracle::{self, Cells};
use crate::program::Folder;

pub fn zip(entries: &[(&str, &[u8])]) -> Vec<u8> {
    zip_by(|contents| if contents.is_empty() { Stored } else { Deflated }, entries)
}

fn zip_by(method: impl Fn(&[u8]) -> CompressionMethod, entries: &[(&str, &[u8])]) -> Vec<u8> {
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, contents) in entries {
        let options = SimpleFileOptions::default().compression_method(method(contents));
        archive.start_file(*name, options).unwrap();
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

/// A white image.
pub fn blank_image(width: u32, height: u32, colours: ColorType, depth: BitDepth) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, width, height);
    encoder.set_color(colours);
    encoder.set_depth(depth);
    encoder.set_compression(png::Compression::Fastest);
    let row_bytes = (width as usize * colours.samples() * depth as usize).div_ceil(8);
    encoder
        .write_header()
        .unwrap()
        .write_image_data(&vec![255; row_bytes * height as usize])
        .unwrap();
    bytes
}

/// A grey image in seven passes, which the png crate does not write.
fn interlaced_image(cells: &Cells, width: i64, height: i64) -> Vec<u8> {
    const PASS_OF_PIXEL: [&[u8; 8]; 8] = [
        b"16462646",
        b"77777777",
        b"56565656",
        b"77777777",
        b"36463646",
        b"77777777",
        b"56565656",
        b"77777777",
    ];
    let mut packer = flate2::write::ZlibEncoder::new(Vec::new(), flate2::Compression::fast());
    for (pass, y) in (b'1'..=b'7').flat_map(|pass| (0..height).map(move |y| (pass, y))) {
        let columns = (0..width).filter(|x| PASS_OF_PIXEL[y as usize % 8][*x as usize % 8] == pass);
        let row: Vec<u8> = columns.map(|x| if cells.contains(&(x, y)) { 0 } else { 255 }).collect();
        if !row.is_empty() {
            packer.write_all(&[&[0], &row[..]].concat()).unwrap();
        }
    }
    let mut info = png::Info::with_size(width as u32, height as u32);
    info.interlaced = true;
    let mut bytes = Vec::new();
    let mut writer = png::Encoder::with_info(&mut bytes, info).unwrap().write_header().unwrap();
    writer.write_chunk(png::chunk::IDAT, &packer.finish().unwrap()).unwrap();
    drop(writer);
    bytes
}

#[test]
fn an_interlaced_image_of_any_size_has_its_pixels_in_place() {
    let soup = at_origin(&oracle::soup(3, 20));
    for (width, height) in [(1, 1), (1, 9), (9, 1), (2, 3), (4, 5), (5, 4), (20, 17)] {
        let inside: Cells =
            soup.iter().copied().filter(|(x, y)| *x < width && *y < height).collect();
        assert_eq!(cells(interlaced_image(&inside, width, height)), inside, "{width}x{height}");
    }
}

#[test]
fn bytes_after_gzip_are_ignored_with_a_note_unless_they_are_padding() {
    for (trailer, is_noted) in [(&[0; 700][..], false), (b"\x1f", true), (b"\n-- \nsent", true)] {
        let outcome = Folder::new().pipe(&["pop", "-"], [&gzip(GLIDER), trailer].concat());
        assert_eq!((&*outcome.output(), outcome.stderr.contains("ignored")), ("5", is_noted));
    }
}

#[test]
fn a_zip_may_hold_other_files_and_be_packed_in_any_usual_way() {
    let glider = GLIDER.as_bytes();
    let entries: [(&str, &[u8]); 5] = [
        ("README.md", b"```\n3o!\n```"),
        ("LICENSE", b"Do as you like."),
        ("paper.pdf", b"%PDF-1.4\n\xff\0"),
        ("empty", b""),
        ("glider", glider),
    ];
    for method in [Stored, Deflated, Bzip2] {
        let archive = zip_by(|_| method, &entries);
        assert_eq!(cells(&archive), glider_at(0, 0));
        assert_eq!(cells(zip(&[("inner.zip", &gzip(archive))])), glider_at(0, 0));
    }
    assert_refused(zip(&[("a", glider), ("b.rle", b"damaged")]), "holds 2 patterns");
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
    for (theme, is_slab) in [("dark", true), ("light", false)] {
        folder.output(&format!("load glider; save b.png --theme {theme} --cell-size 1"));
        assert_eq!(folder.run(&["pop", "b.png"]).stderr.contains("every cell is alive"), is_slab);
    }
    assert_eq!(folder.output("colour on; load a.png; cells"), "0 0 #ff0000\n1 1 #fffffe");
}

#[test]
fn other_images_and_archives_are_refused_by_name() {
    assert_refused(b"\xff\xd8\xff\xe0\0\x10JFIF", "JPEG images");
    assert_refused(b"GIF89a\x01\0\x01\0", "GIF images");
    assert_refused(b"\xfd7zXZ\0\0", "xz archives");
    assert_eq!(cells(format!("BMW drivers like this one:\n{GLIDER}")), glider_at(0, 0));
}
