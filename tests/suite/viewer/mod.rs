//! The real viewer, driven through a pseudo-terminal.

mod building;
mod pixels;

use vt100::{Color, MouseProtocolMode, Screen};

use crate::oracle::Cells;
use crate::pictures::{GLIDER, generations, listed, shifted};
use crate::program::failure;
use crate::terminal::{CTRL_C, Terminal, UP};

/// Where the origin lies when an empty universe opens, in cells of two columns.
const ORIGIN: (i64, i64) = (30, 19);

/// The buttons and actions of a mouse report.
const LEFT: u8 = 0;
const RIGHT: u8 = 2;
const MOVING: u8 = 32;
const NO_BUTTON: u8 = 3;
const WHEEL_UP: u8 = 64;
const WHEEL_DOWN: u8 = 65;

/// Chaos that spreads at the speed of light, so that no long jump ever ends.
const ENDLESS: &str = "load acorn --rule B2/S";

/// Opens the viewer from the prompt, after `commands`.
fn view(commands: &str) -> Terminal {
    let mut terminal = Terminal::start_with(&[], &[("COLORTERM", "truecolor")]);
    terminal.wait_for_prompt();
    terminal.send(&format!("{commands}; view\r"));
    terminal.wait_for("? keys");
    terminal
}

fn mouse(terminal: &mut Terminal, code: u8, (x, y): (i64, i64), ending: char) {
    terminal.send(&format!("\x1b[<{code};{};{}{ending}", (ORIGIN.0 + x) * 2 + 1, ORIGIN.1 + y + 1));
}

fn drag(terminal: &mut Terminal, button: u8, from: (i64, i64), to: (i64, i64)) {
    mouse(terminal, button, from, 'M');
    mouse(terminal, button + MOVING, to, 'M');
    mouse(terminal, button, to, 'm');
}

fn click(terminal: &mut Terminal, cell: (i64, i64)) {
    mouse(terminal, LEFT, cell, 'M');
    mouse(terminal, LEFT, cell, 'm');
}

/// The cells on the screen, while they are two columns wide.
fn squares(screen: &Screen) -> Cells {
    let (rows, columns) = screen.size();
    let places = (0..rows.get() - 2).flat_map(|row| (0..columns.get() / 2).map(move |x| (x, row)));
    places
        .filter(|(x, row)| matches!(screen.cell(*row, x * 2).unwrap().contents(), "█" | "▓"))
        .map(|(x, row)| (i64::from(x) - ORIGIN.0, i64::from(row) - ORIGIN.1))
        .collect()
}

#[track_caller]
fn wait_for_cells(terminal: &mut Terminal, cells: &Cells) {
    terminal.wait_until(&format!("{cells:?}"), |screen| squares(screen) == *cells);
}

fn generation(screen: &Screen) -> Option<usize> {
    screen.contents().split_once(" gen ")?.1.split_once("  pop")?.0.replace(',', "").parse().ok()
}

/// Runs a command whose answer is known, so that every key before it has had its effect.
fn catch_up(terminal: &mut Terminal) {
    terminal.send(":store mark\r");
    terminal.wait_for("stored as @mark");
}

fn leave(terminal: &mut Terminal) {
    terminal.send("q");
    terminal.wait_for_prompt();
    assert_restored(terminal);
}

#[track_caller]
fn assert_restored(terminal: &Terminal) {
    let screen = terminal.screen();
    assert!(!screen.alternate_screen() && !screen.hide_cursor());
    assert_eq!(screen.mouse_protocol_mode(), MouseProtocolMode::None);
}

#[test]
fn a_glider_is_drawn_stepped_run_wrapped_and_taken_to_the_prompt() {
    let glider_at = |generation| generations(GLIDER.into()).nth(generation).unwrap();
    let mut terminal = view("new");
    terminal.wait_for("DRAW");
    for cell in GLIDER.into_iter().chain([(-7, 4)]) {
        click(&mut terminal, cell);
    }
    wait_for_cells(&mut terminal, &GLIDER.into_iter().chain([(-7, 4)]).collect());
    terminal.wait_for("(-7, 4)");
    terminal.send("e");
    terminal.wait_for("ERASE");
    click(&mut terminal, (-7, 4));
    wait_for_cells(&mut terminal, &glider_at(0));

    terminal.send("nnn");
    terminal.wait_for("gen 3  pop 5");
    wait_for_cells(&mut terminal, &glider_at(3));
    terminal.send("b");
    wait_for_cells(&mut terminal, &glider_at(2));

    terminal.send(":board 200x200 edge\r");
    terminal.wait_for("B3/S23:P200,200 edge");
    terminal.send("w");
    terminal.wait_for("B3/S23:T200,200 wrap");
    terminal.wait_for("╌╌╌");

    terminal.send(" ");
    terminal.wait_until("a run", |screen| generation(screen) > Some(5));
    terminal.send(" ");
    catch_up(&mut terminal);
    let stopped_at = generation(terminal.screen()).unwrap();

    terminal.send(":rule B9/S23\r");
    terminal.wait_for("invalid rule");
    terminal.wait_for(&format!("■ B3/S23:T200,200 wrap  gen {stopped_at}  pop 5"));

    leave(&mut terminal);
    assert_eq!(terminal.enter("rule"), "B3/S23:T200,200");
    assert_eq!(listed(&terminal.enter("cells")), glider_at(stopped_at));
}

#[test]
fn a_drag_draws_a_line_that_is_one_step_for_undo() {
    let mut terminal = view("new");
    click(&mut terminal, (0, 5));
    drag(&mut terminal, LEFT, (-3, -3), (3, 3));
    let line: Cells = (-3..=3).map(|at| (at, at)).chain([(0, 5)]).collect();
    wait_for_cells(&mut terminal, &line);
    terminal.send("u");
    wait_for_cells(&mut terminal, &[(0, 5)].into());
    terminal.send("U");
    wait_for_cells(&mut terminal, &line);
    terminal.send("w");
    terminal.wait_for("has no edges");
}

#[test]
fn the_keyboard_draws_in_the_pens_colour() {
    let mut terminal = view("colour on");
    terminal.send("cp\rllP123456\rLL");
    wait_for_cells(&mut terminal, &[(0, 0), (2, 0), (3, 0), (4, 0)].into());
    terminal.wait_for("(4, 0)");
    assert_eq!(terminal.screen().cell(19, 60).unwrap().fgcolor(), Color::Rgb(255, 0, 0));
    terminal.send("he\rPnonsense\r");
    terminal.wait_for("is not a colour");
    leave(&mut terminal);
    assert_eq!(terminal.enter("cells"), "0 0 #ff0000\n2 0 #123456\n4 0 #123456");
}

#[test]
fn keys_and_the_mouse_pan_and_zoom() {
    let mut terminal = view("new");
    click(&mut terminal, (0, 0));
    drag(&mut terminal, RIGHT, (5, 5), (9, 2));
    wait_for_cells(&mut terminal, &[(4, -3)].into());
    terminal.send(UP);
    wait_for_cells(&mut terminal, &[(4, 2)].into());
    terminal.send("m");
    drag(&mut terminal, LEFT, (0, 0), (-1, 0));
    wait_for_cells(&mut terminal, &[(3, 2)].into());

    // The wheel keeps the cell under the pointer where it is.
    for (wheel, zoom) in
        [(WHEEL_DOWN, "1:2^49"), (WHEEL_DOWN, "1:2^99"), (WHEEL_UP, "1:2^49"), (WHEEL_UP, "2:1")]
    {
        (0..50).for_each(|_| mouse(&mut terminal, wheel, (3, 2), 'M'));
        terminal.wait_for(&format!("zoom {zoom}"));
    }
    wait_for_cells(&mut terminal, &[(3, 2)].into());
    mouse(&mut terminal, NO_BUTTON + MOVING, (10, 10), 'M');
    terminal.wait_for("(7, 8)");
    terminal.send("]]]");
    terminal.wait_for("zoom 8:1");
}

#[test]
fn fitting_reaches_a_pattern_2_to_the_100_cells_wide() {
    let mut terminal = view("load gosper-gun");
    terminal.send(":goto 2^102\r");
    terminal.wait_for("zoom 1:2^94");
    let is_braille = |character: char| ('⠁'..='⣿').contains(&character);
    terminal.wait_until("the stream", |screen| {
        screen.contents().lines().filter(|line| line.contains(is_braille)).count() >= 32
    });
}

#[test]
fn a_ship_stays_in_sight_at_any_speed_while_fitting_is_kept() {
    let mut terminal = view("load glider");
    terminal.send("F++++++++++ ");
    terminal.wait_for("2^8/frame");
    terminal.wait_until("a long way", |screen| generation(screen) > Some(2000));
    terminal.send(" ");
    catch_up(&mut terminal);
    let glider = shifted(&GLIDER.into(), 0, -2);
    terminal.wait_until("the glider", |screen| {
        let cells = squares(screen);
        cells.first().is_some_and(|(x, y)| shifted(&cells, -x, -y) == glider)
    });
    assert_eq!(generation(terminal.screen()).unwrap() % 256, 0);
}

#[test]
fn keys_answer_during_a_jump_that_would_never_end() {
    let mut terminal = view(ENDLESS);
    terminal.send(":goto 2^50\r");
    terminal.wait_for("esc stops");
    terminal.send("e]");
    terminal.wait_for("ERASE");
    terminal.wait_for("zoom 4:1");
    terminal.send(CTRL_C);
    terminal.wait_for("interrupted");
    terminal.send(&format!("r{} ", "+".repeat(52)));
    terminal.wait_for("2^50/frame");
    leave(&mut terminal);
    assert_eq!(terminal.enter("pop"), "7");
}

#[test]
fn commands_help_and_pasted_patterns_work_at_any_size_of_screen() {
    let mut terminal = view("new");
    terminal.send("\x1b[200~x = 3, y = 1\r3o!\r\x1b[201~\r");
    terminal.wait_for("pop 3");
    terminal.send(":info\r");
    terminal.wait_for("population:");
    terminal.send(":view\r");
    terminal.wait_for("needs a terminal to itself");
    terminal.resize(24, 80);
    terminal.wait_until("the status line", |screen| {
        screen.contents_between(22, 0, 22, 80).ends_with("zoom 2:1 ")
    });
    terminal.send("?");
    terminal.wait_for("│ TIME");
    terminal.wait_for("w  q   edge or wrap; leave");
    terminal.resize(2, 2);
    terminal.send("fc:n\r?");
    terminal.resize(30, 100);
    terminal.send("n");
    terminal.wait_for("gen 1  pop 3");
    terminal.send(":quit\r");
    assert_eq!(terminal.wait_for_exit(), 0);
    assert_restored(&terminal);
}

#[test]
fn without_colour_the_viewer_sends_none() {
    let mut terminal = Terminal::start_with(&["view", "glider"], &[("NO_COLOR", "1")]);
    terminal.wait_until("the glider", |screen| squares(screen).len() == 5);
    terminal.wait_for("DRAW");
    let cells = (0..40).flat_map(|row| (0..120).map(move |column| (row, column)));
    let mut cells = cells.map(|(row, column)| terminal.screen().cell(row, column).unwrap());
    assert!(cells.all(|cell| (cell.fgcolor(), cell.bgcolor()) == (Color::Default, Color::Default)));
    terminal.send("q");
    assert_eq!(terminal.wait_for_exit(), 0);
}

#[cfg(unix)]
#[test]
fn a_signal_ends_the_viewer_and_restores_the_terminal() {
    use rustix::process::{Pid, Signal, kill_process};

    for signal in [Signal::TERM, Signal::HUP, Signal::INT] {
        let mut terminal = Terminal::start(&["view", "glider"]);
        terminal.wait_for("DRAW");
        kill_process(Pid::from_raw(terminal.process_id() as i32).unwrap(), signal).unwrap();
        assert_ne!(terminal.wait_for_exit(), 0);
        assert_restored(&terminal);
    }
}

#[test]
fn the_viewer_is_refused_without_a_terminal() {
    assert!(failure("view").contains("needs a terminal"));
}
