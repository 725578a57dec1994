//! Commands that change cells and their colours.

use super::adapter::Command;
use crate::operations::{
    Crop, Erase, Operation, Paint, Paste, Set, Shift, Transform, Unset, WithColour,
};
use crate::shell::reply::Reply;

pub(super) fn commands() -> Vec<Command> {
    vec![
        Command::edit::<Set>().examples(&["set 0 0", "set -2^70 5 --colour orange"]),
        Command::edit::<Unset>().examples(&["unset 0 0"]),
        Command::edit::<Paste>().examples(&[
            "paste glider 0 0",
            "paste glider 20 18 --transform rot180 --phase 2",
            "paste '2o$2o!' -5 -5 --mode xor",
        ]),
        Command::edit::<Shift>().examples(&["shift 10 -2^40", "shift 1 1 --region 20,0,5,5"]),
        Command::edit::<Transform>()
            .examples(&["transform rot90", "transform flip-x --region 20,0,5,5"]),
        Command::edit::<Crop>().examples(&["crop --region -50,-50,100,100"]),
        Command::edit::<Erase>().examples(&["erase --region 40,20,2^40,2^40"]),
        colour(),
        Command::edit::<Paint>().examples(&[
            "paint orange",
            "paint ff8800 --region 0,0,10,10",
            "paint red --to blue --direction down",
            "paint --random --seed 7",
        ]),
    ]
}

fn colour() -> Command {
    fn word(is_on: bool) -> &'static str {
        if is_on { "on" } else { "off" }
    }
    Command::of(|shell, edit: WithColour, _| {
        let edited = edit.run(shell.universe())?;
        let is_on = edited.pattern().is_coloured();
        if is_on != shell.universe().pattern().is_coloured() {
            shell.set_universe(edited);
        }
        Ok(Reply::status(move |_| format!("colour is {}", word(is_on))))
    })
    .summary("Turn colour mode on or off, or say which it is")
    .with(|syntax| syntax.alias("color"))
    .or_prints("mode", |universe| {
        let is_on = universe.pattern().is_coloured();
        Reply::of("colour", &is_on).text(move |_| word(is_on).to_owned())
    })
    .examples(&["colour on", "colour off"])
}
