//! Selecting, pasting, centring and leaving.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use vt100::Color;

use super::{
    LEFT, MOVING, NO_BUTTON, catch_up, click, drag, leave, mouse, squares, view, wait_for_cells,
};
use crate::oracle::Cells;
use crate::pictures::{GLIDER, generations, listed, shifted};
use crate::program::output;
use crate::terminal::{CTRL_C, Terminal};

/// Opens the viewer with the origin in the middle and cells two columns wide, after `commands`.
fn view_about_origin(commands: &str) -> Terminal {
    let mut terminal = view(commands);
    terminal.send("/0 0\r");
    terminal.wait_for("zoom 2:1");
    terminal
}

fn paste(terminal: &mut Terminal, text: &str) {
    terminal.send(&format!("\x1b[200~{text}\x1b[201~"));
}

#[test]
fn a_snark_is_selected_copied_turned_placed_and_taken_back() {
    let snark = shifted(&listed(&output("cells snark")), -25, -11);
    let mut terminal = view_about_origin("load snark; shift -25 -11");
    wait_for_cells(&mut terminal, &snark);
    terminal.send("s");
    drag(&mut terminal, LEFT, (-25, -11), (-9, 11));
    terminal.wait_for("17x23");
    terminal.send("y");
    terminal.wait_for("copied 57 cells");
    let rle =
        String::from_utf8(STANDARD.decode(terminal.wait_for_code("\x1b]52;c;", "\x1b")).unwrap());
    terminal.folder.write("copied.rle", rle.unwrap());

    // It is held by the selection's middle, (-17, 0), and a quarter turn is clockwise.
    terminal.send("v>");
    mouse(&mut terminal, NO_BUTTON + MOVING, (12, 3), 'M');
    let turned: Cells = snark.iter().map(|(x, y)| (12 - y, 3 + x + 17)).collect();
    wait_for_cells(&mut terminal, &(&snark | &turned));
    terminal.wait_for("PASTE rot90");
    terminal.wait_for("pop 57");
    click(&mut terminal, (12, 3));
    terminal.wait_for("pop 114");
    wait_for_cells(&mut terminal, &(&snark | &turned));

    terminal.send("u");
    terminal.wait_for("pop 57");
    wait_for_cells(&mut terminal, &snark);
    leave(&mut terminal);
    assert_eq!(terminal.enter("diff copied.rle snark"), "no differences");
}

#[test]
fn keys_select_cut_clear_crop_and_identify() {
    let mut terminal = view_about_origin("paste glider 0 0; paste block 6 0; paste blinker 0 20");
    terminal.send("sc\rlljj\rI");
    terminal.wait_for("c/4 diagonal");
    terminal.send(":pop\t\r");
    terminal.wait_until("its population", |screen| screen.contents().contains("\n 5 "));
    terminal.send("x");
    terminal.wait_for("cut 5 cells");
    terminal.send("vjjjjj\r/6,0\rLJd");
    terminal.wait_for("pop 8");
    terminal.send("/glider\r");
    terminal.wait_for("copy 1 of 1");
    terminal.send("C");
    terminal.wait_for("pop 5");
    leave(&mut terminal);
    assert_eq!(listed(&terminal.enter("cells")), shifted(&GLIDER.into(), 0, 5));
}

#[test]
fn a_pasted_rle_floats_and_can_be_flipped_advanced_rewound_or_dropped() {
    let mut terminal = view_about_origin("paste block -20 -15; paste block 20 15");
    let blocks = listed(&output("paste block -20 -15; paste block 20 15; cells"));
    let glider_at = |phase| shifted(&generations(GLIDER.into()).nth(phase).unwrap(), -1, -1);
    paste(&mut terminal, "x = 3, y = 3\rbo$2bo$3o!\r");
    wait_for_cells(&mut terminal, &(&blocks | &glider_at(0)));
    terminal.send("bbb");
    wait_for_cells(&mut terminal, &(&blocks | &shifted(&glider_at(1), -1, -1)));
    terminal.send(CTRL_C);
    wait_for_cells(&mut terminal, &blocks);

    terminal.send("vnnnxL\r");
    terminal.wait_for("pop 13");
    let placed: Cells = glider_at(3).iter().map(|(x, y)| (8 - x, *y)).collect();
    wait_for_cells(&mut terminal, &(&blocks | &placed));
    terminal.send("uVsnrak\r");
    terminal.wait_for("did you mean `snark`");
    terminal.send("V-\r");
    terminal.wait_for("which the viewer is reading");
    terminal.send("Vacorn\rb");
    terminal.wait_for("is unknown");
    terminal.send("\r");
    terminal.wait_for("pop 15");
}

#[test]
fn a_paste_brings_its_rule_only_to_an_empty_universe() {
    let mut terminal = view("new");
    paste(&mut terminal, "x = 3, y = 1, rule = B36/S23\r3o!");
    terminal.send("\r");
    terminal.wait_for("B36/S23  gen 0  pop 3");
    terminal.send("Vglider\r");
    terminal.wait_for("the rule stays B36/S23");
}

#[test]
fn the_lanes_of_a_floating_circuit_are_those_that_it_has_when_placed() {
    let mut terminal = view("paste block 0 0; step 7");
    terminal.send("Vsnark\r>nn/2^40 -9\r");
    let line = |screen: &vt100::Screen| screen.contents_between(38, 0, 38, 120);
    terminal.wait_for("PASTE rot90 +2");
    terminal.wait_until("its far lanes", |screen| line(screen).contains("SE lane 2^40+3"));
    terminal.send("/30 -9\r");
    catch_up(&mut terminal);
    let shown = line(terminal.screen());
    terminal.send("\r");
    leave(&mut terminal);
    let found = terminal.enter("erase --region 0,0,2,2; circuit");
    let after =
        |word: &str, nth| found.split(word).nth(nth).unwrap().split([',', '\n']).next().unwrap();
    let (lane, timing, out) = (after("lane ", 1), after("timing ", 1), after("lane ", 2));
    assert!(
        shown.contains(&format!("SE lane {lane} timing {timing} → SW lane {out} ")),
        "{shown}\n{found}"
    );
}

/// Each row of the manual's table has keys to type, and then texts to see.
#[test]
fn the_manuals_loop_of_four_snarks_can_be_built_as_it_says() {
    let page =
        std::fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/docs/workbench.md")).unwrap();
    let rows = page.lines().skip_while(|line| !line.starts_with("| type |")).skip(2);
    let rows: Vec<&str> = rows.take_while(|line| line.starts_with('|')).collect();
    assert!(rows.len() > 4 && rows[rows.len() - 2].contains("`period: "));
    let mut terminal = Terminal::start(&["view"]);
    terminal.wait_for("? keys");
    for row in rows {
        let [_, keys, seen, ..] = row.split('|').collect::<Vec<_>>()[..] else { panic!("{row}") };
        for (index, part) in keys.split('`').enumerate() {
            let enters = "\r".repeat(part.matches("Enter").count());
            terminal.send(if index % 2 == 1 { part } else { &enters });
        }
        for text in seen.split('`').skip(1).step_by(2) {
            let words = |screen: &vt100::Screen| {
                screen.contents().split_whitespace().collect::<Vec<_>>().join(" ")
            };
            terminal.wait_until(text, |screen| words(screen).contains(text));
        }
    }
    assert_eq!(terminal.wait_for_exit(), 0);
    assert_eq!(terminal.folder.json("identify loop.rle")["kind"], "oscillator");
}

#[test]
fn centring_finds_each_copy_at_any_distance_and_fitting_finds_the_core() {
    let mut terminal = view("load r-pentomino; goto 2^70");
    terminal.wait_for("zoom 1:2^");
    terminal.send("z");
    terminal.wait_for("zoom 1:1 core");
    terminal.send("/glider\r");
    terminal.wait_for("copy 1 of 6");
    terminal.wait_until("one glider", |screen| squares(screen).len() == 5);
    terminal.send("\t\t\t\t\t");
    terminal.wait_for("copy 6 of 6");
    terminal.send("/pulsar\r");
    terminal.wait_for("no isolated copy of `pulsar`");
}

#[test]
fn leaving_a_one_shot_asks_only_if_edits_would_be_lost() {
    const QUESTION: &str = "unsaved edits";
    let start = |arguments: &[&str]| {
        let mut terminal = Terminal::start(arguments);
        terminal.wait_for("? keys");
        terminal
    };
    for keys in ["nnq", "c\ruq", "c\r:save a.rle\rnq"] {
        let mut terminal = start(&["view", "beehive"]);
        terminal.send(keys);
        assert_eq!(terminal.wait_for_exit(), 0, "{keys:?}");
    }
    let mut terminal = start(&["-c", "view; save later.rle"]);
    terminal.send("c\rq");
    assert_eq!(terminal.wait_for_exit(), 0);
    assert_eq!(terminal.folder.output("pop later.rle"), "1");

    let mut terminal = start(&["view"]);
    terminal.send("c\rl\r:save picture.png\r");
    terminal.wait_for("saved picture.png");
    for keys in [CTRL_C, "q", ":quit\r"] {
        terminal.send(keys);
        terminal.wait_for(QUESTION);
        terminal.send(CTRL_C);
        terminal.wait_for("? keys");
    }
    terminal.send("qsno/such/folder.rle\r");
    terminal.wait_for("no/such/folder.rle:");
    terminal.send(":rule highlife\r");
    terminal.wait_for("B36/S23");
    terminal.send("qslossy.txt\r");
    terminal.wait_for("cannot hold the rule");
    terminal.folder.write("my work.rle", "o!");
    // The first key only closes the message.
    terminal.send("fqsmy work.rle\r");
    terminal.wait_for("it exists");
    terminal.send("\r");
    assert_eq!(terminal.wait_for_exit(), 0);
    assert_eq!(terminal.folder.output("pop 'my work.rle'"), "2");

    let mut terminal = start(&["-c", "load glider; view"]);
    terminal.send("adq");
    terminal.wait_for(QUESTION);
    terminal.send("y");
    assert_eq!(terminal.wait_for_exit(), 0);
}

#[test]
fn the_pen_draws_any_state_in_the_rules_colour() {
    let mut terminal = view("rule WireWorld");
    terminal.wait_for("1 head");
    terminal.send("c\rlp\rlPWire\r\rPmud\r");
    terminal.wait_for("is not a state of WireWorld");
    terminal.send("c");
    let colours = [Color::Rgb(0, 128, 255), Color::Rgb(255, 255, 255), Color::Rgb(255, 128, 0)];
    terminal.wait_until("the colours", |screen| {
        [60, 62, 64].map(|column| screen.cell(19, column).unwrap().fgcolor()) == colours
    });
    terminal.send("ayvjj\r");
    leave(&mut terminal);
    assert_eq!(terminal.enter("cells"), "0 0 1\n1 0 2\n2 0 3\n0 2 1\n1 2 2\n2 2 3");
}
