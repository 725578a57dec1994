//! PNG and SVG, and what all three formats share.

use super::decode::{DARK, Pixels, WHITE, brightness};
use super::{GLIDER, setting, shifted};
use crate::oracle::{self, Cells};
use crate::program::Folder;

fn picture(commands: &str, name: &str, flags: &str) -> Pixels {
    let folder = Folder::new();
    folder.output(&format!("{commands}; save {name} {flags}"));
    Pixels::read(&folder.path(name))
}

#[test]
fn a_region_far_out_shows_exactly_its_cells_in_each_format() {
    let soup = oracle::soup(1, 20);
    let inside: Cells = soup.iter().copied().filter(|(x, y)| *x >= 3 && *y < 11).collect();
    let commands = format!("{} shift -2^70 0", setting(&soup));
    for name in ["a.png", "a.svg", "a.gif"] {
        let pixels = picture(&commands, name, "--region -2^70+3,-2,25,13 --cell-size 5");
        assert_eq!((pixels.width, pixels.height), (125, 65));
        assert_eq!(pixels.cells(5, 0, DARK), shifted(&inside, -3, 2), "{name}");
    }
}

#[test]
fn the_three_formats_agree_on_every_pixel() {
    let board = format!("{} paint red --to blue; board 30x26 wrap", setting(&oracle::soup(2, 12)));
    for commands in [board.as_str(), "load acorn; goto 3000; crop --region -900,-900,1800,1800"] {
        let png = picture(commands, "a.png", "--size 300");
        assert!(png == picture(commands, "a.svg", "--size 300"), "{commands}");
        assert!(png == picture(commands, "a.gif", "--size 300 --frames 1"), "{commands}");
    }
}

#[test]
fn themes_and_grid_lines_follow_their_flags() {
    let glider = |flags: &str| picture("load glider", "a.png", flags);
    let lined = glider("--cell-size 8");
    assert_eq!(lined.cells(8, 0, DARK), shifted(&GLIDER.into(), 2, 2));
    assert!(lined.at(8, 3) != DARK && lined.at(3, 8) != DARK && lined.at(9, 9) == DARK);
    assert_eq!(glider("--cell-size 8 --no-grid").cells(1, 0, DARK).len(), 5 * 64);
    assert_eq!(glider("--cell-size 4").at(4, 1), DARK);
    assert_ne!(glider("--cell-size 4 --grid").at(4, 1), DARK);
    assert_eq!(glider("--cell-size 8 --theme light").cells(8, 0, WHITE), lined.cells(8, 0, DARK));
    let crowded = Folder::new().run(&["convert", "glider", "a.png", "--cell-size", "2", "--grid"]);
    assert!(crowded.stderr.contains("left out the grid lines"), "{crowded:?}");
}

#[test]
fn the_gun_at_generation_2_to_the_40_is_a_diagonal_line() {
    for (name, side) in [("a.png", 1200), ("a.svg", 1200), ("a.gif", 600)] {
        let pixels = picture("load gosper-gun; goto 2^40", name, "");
        assert!(pixels.width.max(pixels.height) <= side && pixels.width > side / 2, "{name}");
        let live = pixels.cells(1, 0, DARK);
        assert!(live.iter().all(|(x, y)| (x - y).abs() <= 1), "{name}");
        // The stream is 2^38 cells long, and a pixel a power of two.
        let mut columns: Vec<i64> = live.iter().map(|(x, _)| *x).collect();
        columns.dedup();
        let length = if side == 1200 { 1024 } else { 512 };
        assert!((length..length + 3).contains(&columns.len()), "{name}: {}", columns.len());
    }
}

#[test]
fn a_huge_pattern_is_shaded_by_density_and_keeps_a_lone_glider() {
    let commands = "load 'o!'; rule B12345678/S012345678; goto 2^27; rule B3/S23; store solid;\
                    load gosper-gun; goto 2^31; paste @solid 2^29 0; paste glider 0 2^30";
    let pixels = picture(commands, "a.png", "--region -2^26,-2^26,2^30+2^27,2^30+2^27 --size 300");
    let brightest_near = |x: usize, y: usize| {
        let near = |at: usize| at - 2..at + 3;
        near(y)
            .flat_map(|y| near(x).map(move |x| (x, y)))
            .map(|(x, y)| brightness(pixels.at(x, y)))
            .max()
            .unwrap()
    };
    // A pixel is 2^22 cells, so the origin is at 16.
    let [solid, stream, glider, nothing] =
        [(176, 48), (80, 80), (16, 272), (200, 200)].map(|(x, y)| brightest_near(x, y));
    assert!(
        solid > stream && stream >= glider && glider > nothing + 200,
        "{solid} {stream} {glider}"
    );
    assert_eq!(nothing, brightness(DARK));
    let around_glider = pixels.cells(1, 0, DARK).into_iter().filter(|(_, y)| *y > 250).count();
    assert!(around_glider >= 9, "{around_glider}");
}

#[test]
fn a_light_png_of_one_pixel_a_cell_loads_back_with_its_colours() {
    let folder = Folder::new();
    let painted = format!("{} paint ff2000 --to 0040c0", setting(&oracle::soup(3, 16)));
    let before = folder.output(&format!(
        "{painted}; cells; save a.png --theme light --cell-size 1 --region 0,0,16,16"
    ));
    assert_eq!(folder.output("colour on; load a.png; cells"), before);
}

#[test]
fn a_board_adds_no_cells_to_a_png_that_loads_back() {
    for edges in ["edge", "wrap"] {
        let save = "save a.png --theme light --cell-size 1";
        let commands = format!("load glider; board 10x10 {edges}; {save}; load a.png; pop");
        assert_eq!(Folder::new().output(&commands), "5", "{edges}");
    }
}

#[test]
fn a_cell_in_the_colour_of_the_background_is_still_seen() {
    let flags = "--cell-size 1 --region 0,0,2,1 --theme light";
    let pixels = picture("set 0 0 --colour white; set 1 0 --colour 123456", "a.png", flags);
    assert!(brightness(pixels.at(0, 0)) < 650);
    assert_eq!(pixels.at(1, 0), [0x12, 0x34, 0x56]);
}

#[test]
fn a_board_has_a_border_that_is_dashed_if_it_wraps() {
    let top_border = |edges: &str| {
        let pixels = picture(&format!("board 20x10 {edges}"), "a.png", "--cell-size 4");
        assert_eq!((pixels.width, pixels.height), (96, 56));
        assert!(pixels.at(8, 8) == DARK && pixels.at(87, 47) == DARK && pixels.at(2, 2) != DARK);
        (8..88).filter(|x| pixels.at(*x, 7) != pixels.at(2, 2)).count()
    };
    assert_eq!(top_border("edge"), 80);
    assert_eq!(top_border("wrap"), 40);
}

#[test]
fn bad_requests_are_refused_and_leave_the_old_file() {
    let folder = Folder::new();
    for (name, flags, complaint) in [
        ("a.png", "--cell-size 1", "past the limit"),
        ("a.svg", "--cell-size 10^30 --region 0,0,1,1", "past the limit"),
        ("a.png", "--size 10^30", "past the limit"),
        ("a.gif", "--size 70000x1 --region 0,0,70000,1", "past the limit"),
        ("a.gif", "--frames 10^9", "past the limit"),
        ("a.gif", "--frames 0", "too small"),
        ("a.gif", "--step -1", "too small"),
        ("a.gif", "--delay 0", "from 0.02"),
        ("a.gif", "--delay nan", "not a time"),
        ("a.png", "--size 0x5", "not a size"),
        ("a.png", "--frames 3", "only for animations"),
    ] {
        folder.write(name, "old");
        let error = folder.failure(&format!("load gosper-gun; goto 2^40; save {name} {flags}"));
        assert!(error.contains(complaint), "{flags}: {error}");
        assert_eq!(folder.read(name), "old");
    }
    let tight =
        folder.run(&["--memory", "20M", "-c", "save a.png --cell-size 1 --region 0,0,5000,5000"]);
    assert!(tight.failure().contains("memory limit"));
}

#[test]
fn a_scaled_picture_does_not_depend_on_how_the_cells_were_reached() {
    let folder = Folder::new();
    let ways = ["goto 100001", "step 777; goto 100001", "goto 100001; save far.rle; load far.rle"];
    let pictures = ways.map(|way| {
        let shown = folder.output(&format!("load acorn; {way}; save far.png --size 200x200; show"));
        (shown, std::fs::read(folder.path("far.png")).unwrap())
    });
    assert!(pictures[0].0.contains("each dot is"));
    assert!(pictures.iter().all(|picture| *picture == pictures[0]));
}

#[test]
fn the_core_leaves_out_what_has_escaped_and_nothing_else() {
    let ash = "load r-pentomino; goto 2^80";
    let cropped = format!("{ash}; crop --region -99,-99,200,200");
    assert!(picture(ash, "a.png", "--core") == picture(&cropped, "a.png", ""));
    let folder = Folder::new();
    assert_eq!(
        folder.output(&format!("{ash}; show --core")),
        folder.output(&format!("{cropped}; show"))
    );
    // No part of these holds most of the cells.
    for whole in
        ["paste block 0 0; paste block 10^9 0", "load gosper-gun; goto 2^40", "load pulsar"]
    {
        assert!(
            picture(whole, "a.png", "--core --size 200") == picture(whole, "a.png", "--size 200"),
            "{whole}"
        );
    }
    assert!(folder.failure("load glider; save a.rle --core").contains("only for pictures"));
}
