//! `~/` in paths.

use std::fs;

use crate::program::{Folder, Outcome, lifeleap};
use crate::terminal::Terminal;

#[track_caller]
fn output_in(here: &Folder, home: &Folder, arguments: &[&str]) -> String {
    Outcome::of(lifeleap().current_dir(here.root()).env("HOME", home.root()).args(arguments))
        .output()
}

#[test]
fn a_tilde_is_the_home_folder_wherever_a_path_goes() {
    let (here, home) = (Folder::new(), Folder::new());
    fs::create_dir(home.path("scripts")).unwrap();
    home.write("scripts/count.leap", "pop ~/a.rle");
    for (commands, expected) in [
        ("load glider; save ~/a.rle; new; load ~/a.rle; pop", "5"),
        ("convert ~/a.rle '~/b c.mc'; paste ~/b\\ c.mc 0 0; pop", "5"),
        ("run ~/scripts/count.leap", "5"),
        ("lua life.load('~/a.rle'):save('~/d.rle'); pop ~/d.rle", "5"),
        ("lua print(#life.files('~/scripts'))", "1"),
    ] {
        assert_eq!(output_in(&here, &home, &["--rules=~/scripts", "-c", commands]), expected);
    }
    output_in(&here, &home, &["search", "--range=0..3", "--checkpoint=~/done.json"]);
    output_in(&here, &home, &["merge", "~/done.json", "--haul=~/haul.txt"]);
    assert!(home.path("haul.txt").is_file());
    assert_eq!(here.root().read_dir().unwrap().count(), 0);
}

#[test]
fn a_name_that_has_a_tilde_in_it_is_still_that_name() {
    let (here, home) = (Folder::new(), Folder::new());
    assert_eq!(output_in(&here, &home, &["-c", "load glider; save ~a.rle; pop ~a.rle"]), "5");
    fs::create_dir(here.path("~")).unwrap();
    output_in(&here, &home, &["convert", "glider", "~/a.rle"]);
    assert!(here.path("~a.rle").is_file() && here.path("~/a.rle").is_file());
}

#[test]
fn the_viewer_asks_before_it_replaces_a_file_in_the_home_folder() {
    let home = Folder::new();
    home.write("a.rle", "o!");
    let environment = [("HOME", home.root().to_str().unwrap())];
    let mut terminal = Terminal::start_with(&["view", "glider"], &environment);
    terminal.wait_for("DRAW");
    terminal.send(":set 9 9\r");
    terminal.wait_for("pop 6");
    terminal.send("qs~/a.rle\r");
    terminal.wait_for("it exists");
    terminal.send("\r");
    assert_eq!(terminal.wait_for_exit(), 0);
    assert_eq!(home.output("pop a.rle"), "6");
}
