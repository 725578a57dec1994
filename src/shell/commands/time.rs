//! Commands that move through time, and set the rule and the board that time follows.

use std::time::Instant;

use super::adapter::Command;
use crate::error::{Error, Result};
use crate::geometry::Int;
use crate::operations::{Advance, At, Operation, WithBoard, WithRule};
use crate::phrase::quoted;
use crate::shell::reply::Reply;
use crate::shell::session::Shell;
use crate::shell::status::{board_in_words, changed, new_board, summary};
use crate::shell::style::duration;

pub(super) fn commands() -> Vec<Command> {
    vec![
        Command::of(|shell, advance: Advance, _| {
            go_to(shell, shell.universe().generation() + advance.generations)
        })
        .details("Ctrl-C stops a long step, and leaves the pattern at the generation that it had reached.")
        .examples(&["step", "step 10^9", "step -30  # back again"]),
        goto(),
        Command::on_shell("reset", |Reset, shell| {
            shell.reset();
            Ok(changed(shell.universe()))
        })
        .examples(&["reset"]),
        Command::on_shell("undo", |Undo, shell| shell.undo().map(|()| changed(shell.universe())))
            .examples(&["undo"]),
        Command::on_shell("redo", |Redo, shell| shell.redo().map(|()| changed(shell.universe())))
            .examples(&["redo"]),
        rule(),
        board(),
    ]
}

/// Go back to the latest `load` or `new`
///
/// This drops the edits made since. To keep them and only go back in time, use `goto`.
#[derive(clap::Args)]
struct Reset;

/// Take back the latest change
#[derive(clap::Args)]
struct Undo;

/// Take back the latest `undo`
#[derive(clap::Args)]
struct Redo;

/// An operation that is interrupted gives nothing, but whoever presses Ctrl-C wants to see how far
/// it got. So this steps the universe in place. Any other failure changes nothing.
fn go_to(shell: &mut Shell, generation: Int) -> Result<Reply> {
    let started = Instant::now();
    let mut universe = shell.universe().clone();
    let outcome = universe.goto(generation);
    let got_somewhere = universe.generation() != shell.universe().generation();
    if outcome.is_ok() || (matches!(outcome, Err(Error::Interrupted)) && got_somewhere) {
        shell.set_universe(universe.clone());
    }
    outcome?;
    let time = duration(started.elapsed());
    Ok(Reply::status(move |_| format!("{} ({time})", summary(&universe))))
}

fn goto() -> Command {
    Command::of(|shell, at: At, matches| {
        // Golly's goto script counts `+100` from the present generation.
        let typed = matches.get_raw("generation").and_then(|mut words| words.next()?.to_str());
        if let Some(count) = typed.and_then(|typed| typed.strip_prefix('+'))
            && !shell.universe().generation().is_zero()
        {
            let step = quoted(&format!("step {count}"));
            shell.console().note(format!(
                "`goto` counts from generation 0, even after a `+`; {step} counts from here"
            ));
        }
        go_to(shell, at.generation)
    })
    .examples(&["goto 2^40", "goto 0"])
}

fn rule() -> Command {
    Command::of(|shell, edit: WithRule, _| {
        shell.set_universe(edit.run(shell.universe())?);
        let rule = shell.universe().rule().clone();
        Ok(Reply::status(move |_| format!("the rule is now {rule}")))
    })
    .summary("Set the rule, keeping the cells and the generation, or print it")
    .with_words("rule")
    .or_prints("rule", |universe| setting("rule", universe.rule().to_string()))
    .examples(&[
        "rule",
        "rule B36/S23",
        "rule Day & Night",
        "rule Star Wars  # Generations",
        "rule LifeHistory --states",
        "rule B3/S2-i34q:T96,72  # non-totalistic, on a torus",
    ])
}

fn board() -> Command {
    Command::of(|shell, edit: WithBoard, _| {
        shell.set_universe(edit.run(shell.universe())?);
        let text = new_board(shell.universe());
        Ok(Reply::status(move |_| text.clone()))
    })
    .summary("Put the pattern on a board with edges, or print the board")
    .or_prints("size", |universe| setting("board", board_in_words(universe.rule().grid())))
    .examples(&[
        "board 20x15 edge",
        "board 96x72 wrap",
        "board 0x68 wrap  # a tube, infinitely wide",
        "board :K40*,20  # a Klein bottle",
        "board infinite",
    ])
}

fn setting(name: &'static str, value: String) -> Reply {
    Reply::of(name, &value).text(move |_| value.clone())
}
