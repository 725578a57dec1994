//! Real pixels, in a pseudo-terminal that answers as a graphical one would.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;

use super::{click, leave, wait_for_cells};
use crate::oracle::Cells;
use crate::pictures::decode::{DARK, Pixels};
use crate::pictures::{GLIDER, shifted};
use crate::program::{Folder, Outcome, lifeleap, output};
use crate::terminal::Terminal;

/// The last of the questions, which every terminal answers.
const STATUS_QUERY: &str = "\x1b[5n";

/// A character is 8 by 16 pixels, and there is no trouble.
const ANSWERS: &str = "\x1b[6;16;8t\x1b[0n";
const AS_KITTY: &str = "\x1b_Gi=31;OK\x1b\\\x1b[?62;c";

fn decoded(base64: &str) -> Pixels {
    let folder = Folder::new();
    folder.write("a.png", STANDARD.decode(base64).unwrap());
    Pixels::read(&folder.path("a.png"))
}

/// Types a command in a terminal that then tells what it can do.
fn asked(command: &str, abilities: &str) -> Terminal {
    let mut terminal = Terminal::start(&[]);
    terminal.wait_for_prompt();
    terminal.set_font(8, 16);
    terminal.send(&format!("{command}\r"));
    terminal.wait_for_code(STATUS_QUERY, "");
    terminal.send(&format!("{abilities}{ANSWERS}"));
    terminal
}

fn next_kitty_picture(terminal: &mut Terminal) -> Pixels {
    let mut base64 = String::new();
    loop {
        let code = terminal.wait_for_code("\x1b_G", "\x1b\\");
        let (keys, chunk) = code.split_once(';').unwrap();
        base64 += chunk;
        if keys.ends_with("m=0") {
            return decoded(&base64);
        }
    }
}

#[test]
fn show_uses_what_the_terminal_says_it_has() {
    let picture = next_kitty_picture(&mut asked("show glider", AS_KITTY));
    assert_eq!(picture.cells(32, 0, DARK), shifted(&GLIDER.into(), 2, 2));
    assert!(asked("show glider", "\x1b[?62;4c").wait_for_code("\x1bP", "\x1b\\").contains('#'));
    asked("show glider", "\x1b[?62c").wait_for("▀▀▀");
}

#[test]
fn a_flag_or_a_variable_chooses() {
    let codes = output("show glider --graphics iterm2");
    let base64 = codes.split_once("]1337;File=").unwrap().1.split([':', '\x07']).nth(1).unwrap();
    assert_eq!(decoded(base64).cells(32, 0, DARK), shifted(&GLIDER.into(), 2, 2));
    let piped = Outcome::of(lifeleap().env("LIFELEAP_GRAPHICS", "sixel").args(["show", "glider"]));
    assert_eq!(piped.output(), output("show glider --graphics braille"));
    Terminal::start_with(&["show", "glider"], &[("LIFELEAP_GRAPHICS", "sixel")])
        .wait_for_code("\x1bP", "\x1b\\");
    Terminal::start_with(&["view"], &[("LIFELEAP_GRAPHICS", "vga")]).wait_for("set it to auto");
}

#[test]
fn the_viewer_draws_where_the_mouse_points_and_g_goes_back_to_characters() {
    let mut terminal = asked("view", AS_KITTY);
    let empty = next_kitty_picture(&mut terminal);
    assert_eq!((empty.width, empty.height), (120 * 8, 38 * 16));
    click(&mut terminal, (3, -4));
    let drawn = next_kitty_picture(&mut terminal);
    assert_eq!(drawn.cells(16, 0, DARK), Cells::from([(33, 15)]));
    terminal.send("g");
    wait_for_cells(&mut terminal, &[(3, -4)].into());
    leave(&mut terminal);
}

#[test]
fn sixels_come_in_tiles_that_xterm_takes() {
    let mut terminal = Terminal::start(&[]);
    terminal.wait_for_prompt();
    terminal.set_font(10, 20);
    terminal.send("view --graphics sixel\r");
    let mut next_size = || {
        let tile = terminal.wait_for_code("\x1bP", "\x1b\\");
        let numbers = tile.split(['"', '#']).nth(1).unwrap().split(';').skip(2);
        numbers.map(|number| number.parse().unwrap()).collect::<Vec<u32>>()
    };
    assert_eq!([next_size(), next_size()], [[990, 760], [210, 760]]);
}
