//! Commands that say what a pattern is.

mod common;
mod identity;
mod lifetime;

pub(super) use common::short_code;

use clap::{Arg, ArgAction};

use super::adapter::{Command, fields};
use crate::operations::{Growth, Identify, Operation, Settle, Speed};
use crate::render::plot::write_csv;

pub(super) fn commands() -> Vec<Command> {
    vec![
        Command::query::<Speed>(|motion, universe, style| {
            identity::speed_line(&motion.analysis, universe.generation(), style)
        })
        .examples(&[
            "speed",
            "speed glider weekender",
            "speed giant.mc --period 2621440  # check a claim instead of searching",
        ]),
        Command::query::<Identify>(|analysis, universe, style| {
            identity::summary(analysis, universe.generation(), style)
        })
        .examples(&[
            "identify",
            "identify gosper-gun",
            "identify giant.mc --statistics  # look at every phase, however long it takes",
        ]),
        Command::query::<Settle>(|settlement, universe, style| {
            lifetime::describe_settlement(settlement, universe.generation(), style)
        })
        .examples(&["settle", "settle acorn", "settle --max 10^9"]),
        growth().examples(&["growth", "growth gosper-gun --max 2^40 --csv"]),
    ]
}

fn growth() -> Command {
    const CSV: &str = "csv";
    let csv =
        Arg::new(CSV).long(CSV).action(ArgAction::SetTrue).help("Print only the samples, as CSV");
    Command::of(|shell, query: Growth, matches| {
        let growth = query.run(shell.universe())?;
        let reply = fields::<Growth>(&growth);
        Ok(match matches.get_flag(CSV) {
            true => reply.stream(move |output, _| write_csv(&growth.samples, output)),
            false => reply.text(move |style| lifetime::describe_growth(&growth, style)),
        })
    })
    .with(|syntax| syntax.arg(csv))
}
