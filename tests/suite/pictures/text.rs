//! `show` and `play`.

use vt100::Color;

use super::{GLIDER, generations, setting, shifted};
use crate::oracle::{self, Cells};
use crate::program::{failure, output};
use crate::terminal::{CTRL_C, Terminal};

/// The pixels that half blocks or braille show.
fn dots(picture: &str) -> Cells {
    // Unicode numbers braille's dots down the left, down the right, then along the bottom.
    const BRAILLE: [(i64, i64); 8] =
        [(0, 0), (0, 1), (0, 2), (1, 0), (1, 1), (1, 2), (0, 3), (1, 3)];
    let mut dots = Cells::new();
    for (line, row) in picture.lines().zip(0..) {
        for (character, column) in line.chars().zip(0..) {
            dots.extend("▀█".contains(character).then_some((column, row * 2)));
            dots.extend("▄█".contains(character).then_some((column, row * 2 + 1)));
            if ('⠀'..='⣿').contains(&character) {
                let raised =
                    (0..8).filter(|bit| character as u32 >> bit & 1 == 1).map(|bit| BRAILLE[bit]);
                dots.extend(raised.map(|(x, y)| (column * 2 + x, row * 4 + y)));
            }
        }
    }
    dots
}

#[test]
fn show_takes_half_blocks_then_braille_then_zooms_out() {
    let soup: Cells = oracle::soup(6, 23).into_iter().filter(|(x, y)| x * y % 5 == 0).collect();
    let show = |flags: &str| output(&format!("{} show --region 0,0,23,23 {flags}", setting(&soup)));
    let halved: Cells = soup.iter().map(|(x, y)| (x / 2, y / 2)).collect();
    for (flags, expected, is_braille) in [
        ("", &soup, false),
        ("--size 12x6", &soup, true),
        ("--size 11x6", &halved, true),
        ("--size 12x6 --blocks", &halved, false),
    ] {
        let picture = show(flags);
        assert_eq!(dots(&picture), *expected, "{flags}");
        assert_eq!(picture.contains(['▀', '▄', '█']), !is_braille, "{flags}");
        assert_eq!(picture.ends_with("each dot is 2 × 2 cells"), *expected == halved, "{flags}");
    }
}

#[test]
fn show_fits_a_pattern_of_any_size_on_the_screen() {
    for generation in ["2^40", "2^102", "10^400"] {
        let picture = output(&format!("load gosper-gun; goto {generation}; show"));
        assert!(
            picture.lines().count() <= 22 && picture.lines().all(|line| line.chars().count() <= 80)
        );
        let dots = dots(&picture);
        assert!(dots.len() > 40 && dots.iter().all(|(x, y)| (x - y).abs() <= 1), "{picture}");
    }
    assert_eq!(output("show"), "empty");
    assert!(failure("show --size 5000x10").contains("past the limit"));
}

#[test]
fn show_draws_a_boards_border() {
    assert_eq!(
        output("board 4x3 edge; set -2 -1; set 1 1; show"),
        "┌────┐\n│▀   │\n│   ▀│\n└────┘"
    );
    assert_eq!(output("board 2x2 wrap; show"), "┌╌╌┐\n╎  ╎\n└╌╌┘");
    assert_eq!(output("board 4x4; show --region 10^30,0,5,5; pop").trim(), "0");
    assert_eq!(output("board 0x2 wrap; set 70 0; show"), "╌╌╌\n ▄\n╌╌╌");
}

#[test]
fn show_uses_the_colours_that_the_terminal_has() {
    let first_character = |environment: &[(&str, &str)]| {
        let commands = "set 0 0 --colour ff8800; set 0 1 --colour 808080; show";
        let mut terminal = Terminal::start_with(&["-c", commands], environment);
        assert_eq!(terminal.wait_for_exit(), 0);
        let cell = terminal.screen().cell(0, 0).unwrap();
        (cell.contents().to_owned(), cell.fgcolor(), cell.bgcolor())
    };
    let full = ("COLORTERM", "truecolor");
    assert_eq!(
        first_character(&[full]),
        ("▀".into(), Color::Rgb(255, 136, 0), Color::Rgb(128, 128, 128))
    );
    assert_eq!(first_character(&[]), ("▀".into(), Color::Idx(208), Color::Idx(244)));
    assert_eq!(
        first_character(&[full, ("NO_COLOR", "1")]),
        ("█".into(), Color::Default, Color::Default)
    );
    assert_eq!(output("set 0 0 --colour red; show"), "▀");
}

#[test]
fn play_shows_each_generation_and_is_one_step_for_undo() {
    let played =
        output("load glider; play 5 --step 2 --delay 0 --region 0,0,60,6; bbox; undo; bbox");
    let frames: Vec<&str> = played.split_inclusive("5 cells\n").collect();
    for (frame, generation) in frames.iter().zip([0, 2, 4, 5]) {
        assert_eq!(dots(frame), generations(GLIDER.into()).nth(generation).unwrap());
        assert!(frame.ends_with(&format!("\ngeneration {generation}, 5 cells\n")));
    }
    assert_eq!(frames[4..], ["1 2 3 3\n0 0 3 3"]);
}

#[test]
fn play_keeps_a_ship_in_sight() {
    let played = output("play lwss 400 --step 4 --delay 0");
    let frames: Vec<Cells> = played.split_inclusive("cells").map(dots).collect();
    let normalised = |cells: &Cells| cells.first().map(|(x, y)| shifted(cells, -x, -y));
    assert_eq!((frames.len(), frames[0].len()), (101, 9 * 4));
    assert!(frames.iter().all(|frame| normalised(frame) == normalised(&frames[0])));
}

#[cfg(unix)]
#[test]
fn play_animates_in_place_until_ctrl_c() {
    let mut terminal = Terminal::start(&[]);
    terminal.enter("load glider; board 10x8 wrap");
    terminal.send("play --delay 0.01\r");
    let shown = |screen: &vt100::Screen| -> Option<u32> {
        screen.contents().rsplit_once("\ngeneration ")?.1.split_once(", 5 cells")?.0.parse().ok()
    };
    terminal.wait_until("twenty generations", |screen| shown(screen) > Some(20));
    terminal.send("new\r\r");
    let typed_at = shown(terminal.screen());
    terminal.wait_until("more", |screen| shown(screen) > typed_at.map(|shown| shown + 20));
    assert!(!terminal.drops_output_at_ctrl_c());
    terminal.send(CTRL_C);
    let prompt = terminal.wait_for_prompt();
    assert_eq!(terminal.text().matches('┌').count(), 1, "{}", terminal.text());
    assert!(prompt.contains(&shown(terminal.screen()).unwrap().to_string()), "{}", terminal.text());
    assert!(!terminal.screen().hide_cursor());
    assert_eq!(terminal.enter("pop"), "5");
    terminal.send("quit\r");
    terminal.wait_for_exit();
    assert!(terminal.is_in_line_mode() && terminal.drops_output_at_ctrl_c());
}
