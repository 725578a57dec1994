//! Queries that read the pattern as it stands.

use std::io::{self, Write};

use super::adapter::{Command, fields};
use crate::geometry::{Point, Rect};
use crate::operations::{Bounds, Cells, Facts, Find, Info, Matches, Operation, Population};
use crate::phrase::printable;
use crate::shell::style::{Style, labelled_if_present};
use crate::universe::Match;

pub(super) fn commands() -> Vec<Command> {
    vec![
        Command::query::<Population>(|population, _, style| style.number(population))
            .with(|syntax| syntax.alias("population"))
            .examples(&["pop", "pop --region 0,0,100,50", "pop acorn --at 5206"]),
        Command::query::<Bounds>(|bounds, _, style| match bounds {
            Some(Rect { x, y, width, height }) => {
                [x, y, width, height].map(|number| style.grouped(number)).join(" ")
            }
            None => "empty".to_owned(),
        })
        .summary("Print the bounding box as `x y width height`, or `empty`")
        .examples(&["bbox", "bbox glider --at 10^100"]),
        Command::query::<Info>(|facts, _, style| describe(facts, style))
            .examples(&["info", "info pulsar acorn"]),
        Command::of(|shell, query: Cells, _| {
            let cells = query.run(shell.universe())?;
            Ok(fields::<Cells>(&cells).stream(move |output, _| {
                if let Some(mut cells) = cells.with_states() {
                    return cells.try_for_each(|(at, state)| writeln!(output, "{} {} {state}", at.x, at.y));
                }
                cells.iter().try_for_each(|(Point { x, y }, colour)| match colour {
                    Some(colour) => writeln!(output, "{x} {y} {colour}"),
                    None => writeln!(output, "{x} {y}"),
                })
            }))
        })
        .examples(&["cells", "cells --region -2^38,0,100,50"]),
        Command::of(|shell, find: Find, _| {
            let matches = find.run(shell.universe())?;
            Ok(fields::<Find>(&matches).stream(move |output, style| match find.count {
                true => writeln!(output, "{}", style.number(matches.total())),
                false => list(&matches, output, style),
            }))
        })
        .details(
            "Each line is `x y transform phase`: the arguments with which `paste` would put that copy \
             there.",
        )
        .examples(&["find glider", "find block --count --embedded", "find glider r-pentomino --at 2^40"]),
    ]
}

fn describe(facts: &Facts, style: Style) -> String {
    let description = &facts.description;
    let bounds =
        facts.bounds.as_ref().map_or("empty".to_owned(), |Rect { x, y, width, height }| {
            let [x, y, width, height] = [x, y, width, height].map(|number| style.grouped(number));
            format!("{width} x {height} at ({x}, {y})")
        });
    let comments: Vec<_> = description.comments.iter().map(|line| printable(line)).collect();
    let lines = [
        ("name", description.name.as_deref().map(|name| printable(name).into())),
        ("author", description.author.as_deref().map(|name| printable(name).into())),
        ("rule", Some(facts.rule.to_string())),
        ("generation", Some(style.number(&facts.generation))),
        ("population", Some(style.number(&facts.population))),
        ("bounds", Some(bounds)),
        ("colour", facts.is_coloured.then(|| "on".to_owned())),
        ("comments", (!comments.is_empty()).then(|| comments.join("\n"))),
    ];
    labelled_if_present(lines)
}

fn list(matches: &Matches, output: &mut dyn Write, style: Style) -> io::Result<()> {
    let total = matches.total();
    let Some(listed) = matches.listed() else {
        return writeln!(output, "{} matches", style.number(total));
    };
    for Match { position, transform, phase } in listed {
        let [x, y] = [&position.x, &position.y].map(|number| style.grouped(number));
        writeln!(output, "{x} {y} {transform} {phase}")?;
    }
    match style {
        Style::Plain => Ok(()),
        Style::Friendly => {
            writeln!(output, "{total} {}", if *total == 1 { "match" } else { "matches" })
        }
    }
}
