//! GIFs.

use std::path::Path;

use super::decode::{Animation, DARK, Pixels};
use super::{GLIDER, generations, listed, setting, shifted};
use crate::oracle;
use crate::program::{Folder, output};

fn animation(commands: &str, flags: &str) -> Animation {
    let folder = Folder::new();
    folder.output(&format!("{commands}; save a.gif {flags}"));
    Animation::read(&folder.path("a.gif"))
}

/// Checks that the loop has this many frames, and that the next would be the first again.
#[track_caller]
fn assert_seamless(commands: &str, flags: &str, length: usize) {
    let frames = animation(commands, flags).frames;
    assert_eq!(frames.len(), length, "{commands}");
    let longer = animation(commands, &format!("{flags} --frames {}", length + 1)).frames;
    assert!(longer[..length] == frames && longer[length] == frames[0], "{commands}");
}

#[test]
fn frames_are_the_generations_that_were_asked_for() {
    let soup = oracle::soup(4, 12);
    let flags = "--region -30,-30,72,72 --cell-size 2 --frames 9 --step 3 --delay 0.3";
    let Animation { frames, centiseconds } =
        animation(&format!("{} step 0", setting(&soup)), flags);
    assert_eq!(centiseconds, [30; 9]);
    for (frame, cells) in frames.iter().zip(generations(soup).step_by(3)) {
        assert_eq!(frame.cells(2, 0, DARK), shifted(&cells, 30, 30));
    }
}

#[test]
fn the_camera_glides_along_with_a_ship() {
    let frames = animation("load glider", "--cell-size 8 --no-grid").frames;
    assert_eq!(frames.len(), 4);
    for (generation, (frame, cells)) in frames.iter().zip(generations(GLIDER.into())).enumerate() {
        // A quarter of a cell each generation.
        assert_eq!(frame.cells(8, 2 * generation, DARK), shifted(&cells, 2, 2));
        let left = frame.cells(1, 0, DARK).first().unwrap().0;
        assert_eq!(left, (cells.first().unwrap().0 + 2) * 8 - 2 * generation as i64);
    }
}

#[test]
fn small_oscillators_and_ships_loop_over_one_period() {
    assert_seamless("load '2o$2o!'", "--cell-size 4", 1);
    assert_seamless("load pulsar", "--cell-size 4", 3);
    assert_seamless("load pentadecathlon", "--cell-size 4 --step 6", 5);
    assert_seamless("load lwss; transform rot90", "--cell-size 7", 4);
    assert_seamless("load glider; transform rot180; goto 10^30", "--cell-size 6", 4);
    assert_seamless("load glider; board 8x8 wrap", "--cell-size 4", 32);
}

#[test]
fn a_region_that_repeats_loops_although_the_whole_does_not() {
    assert_seamless("load gosper-gun; goto 200", "--cell-size 2 --region 0,0,40,20", 30);
}

#[test]
fn anything_else_gets_a_clip_that_holds_all_of_it() {
    let frames = animation("load r-pentomino", "--cell-size 1").frames;
    let populations: Vec<usize> =
        frames.iter().map(|frame| frame.cells(1, 0, DARK).len()).collect();
    let expected = generations(listed(&output("load r-pentomino; cells"))).map(|cells| cells.len());
    assert_eq!(populations, expected.take(120).collect::<Vec<_>>());
}

#[test]
fn more_colours_than_a_palette_holds_are_rounded_and_the_background_is_not() {
    let folder = Folder::new();
    let flags = "--region 0,0,40,40 --cell-size 1";
    let soup = setting(&oracle::soup(5, 40));
    folder.output(&format!(
        "{soup} paint --random; save a.gif {flags} --frames 2; step; save a.png {flags}"
    ));
    let (exact, rounded) = (
        Pixels::read(&folder.path("a.png")),
        Animation::read(&folder.path("a.gif")).frames.remove(1),
    );
    assert!(exact != rounded);
    assert_eq!(exact.cells(1, 0, DARK), rounded.cells(1, 0, DARK));
    let channels = exact.colours.as_flattened().iter().zip(rounded.colours.as_flattened());
    assert!(channels.map(|(exact, rounded)| exact.abs_diff(*rounded)).max() <= Some(26));
}

#[test]
fn the_gif_in_the_manual_is_what_its_command_makes() {
    let docs = Path::new(env!("CARGO_MANIFEST_DIR")).join("docs");
    let page = std::fs::read_to_string(docs.join("viewer.md")).unwrap();
    let command = page.lines().find(|line| line.contains(" gosper-gun.gif ")).unwrap();
    let folder = Folder::new();
    folder.run(&command.split(' ').skip(1).collect::<Vec<_>>()).output();
    let [made, kept] =
        [folder.root(), &docs].map(|place| Animation::read(&place.join("gosper-gun.gif")));
    assert!(made.frames == kept.frames, "run `{command}` in docs/");
}
