//! Queries that read the pattern as it stands.

use super::{Region, examples, query};
use crate::error::{Error, Result};
use crate::formats::printable;
use crate::geometry::Rect;
use crate::shell::style::{brief, cell_count, labelled};
use crate::shell::{Reply, Shell, Style, Value};
use crate::universe::{Pattern, Universe};

/// How many cells `cells` lists: tens of gigabytes of text.
const MAX_LISTED_CELLS: i64 = 1_000_000_000;

#[derive(clap::Subcommand)]
pub(crate) enum Command {
    /// Count the live cells
    #[command(args = query(), alias = "population", after_help = examples(&[
        "pop",
        "pop --region 0,0,100,50",
        "pop acorn --at 5206",
    ]))]
    Pop(Region),
    /// Print the bounding box as `x y width height`, or `empty`
    #[command(args = query(), after_help = examples(&["bbox", "bbox glider --at 10^100"]))]
    Bbox,
    /// Print the name, rule, generation, population, bounds and comments
    #[command(args = query(), after_help = examples(&["info", "info pulsar acorn"]))]
    Info,
    /// List the live cells row by row as `x y`, with any colours
    #[command(args = query(), after_help = examples(&["cells", "cells --region -2^38,0,100,50"]))]
    Cells(Region),
}

impl Command {
    pub(crate) fn run(self, shell: &mut Shell) -> Result<Reply> {
        let pattern = shell.universe().pattern();
        match self {
            Self::Pop(region) => Ok(population(&region.of(pattern)?)),
            Self::Bbox => Ok(bounds(pattern)),
            Self::Info => Ok(info(shell.universe())),
            Self::Cells(region) => cells(&region.of(pattern)?),
        }
    }
}

fn population(pattern: &Pattern) -> Reply {
    let population = pattern.population();
    Reply::new().field("population", &population).text(move |style| style.number(&population))
}

fn bounds(pattern: &Pattern) -> Reply {
    let bounds = pattern.bounds();
    Reply::new().field("bounds", bounds.clone()).text(move |style| match &bounds {
        Some(Rect { x, y, width, height }) => {
            [x, y, width, height].map(|number| style.grouped(number)).join(" ")
        }
        None => "empty".to_owned(),
    })
}

pub(crate) fn info(universe: &Universe) -> Reply {
    let (pattern, description) = (universe.pattern(), universe.description());
    let reply = Reply::new()
        .field("name", description.name.clone())
        .field("rule", universe.rule().to_string())
        .field("generation", universe.generation())
        .field("population", pattern.population())
        .field("bounds", pattern.bounds())
        .field("author", description.author.clone())
        .field("comments", description.comments.iter().cloned().collect::<Value>());
    let universe = universe.clone();
    reply.text(move |style| describe(&universe, style))
}

fn describe(universe: &Universe, style: Style) -> String {
    let (pattern, description) = (universe.pattern(), universe.description());
    let bounds = pattern.bounds().map_or("empty".to_owned(), |Rect { x, y, width, height }| {
        let [x, y, width, height] = [x, y, width, height].map(|number| style.grouped(&number));
        format!("{width} x {height} at ({x}, {y})")
    });
    let comments: Vec<_> = description.comments.iter().map(|line| printable(line)).collect();
    let lines = [
        ("name", description.name.as_deref().map(|name| printable(name).into())),
        ("author", description.author.as_deref().map(|name| printable(name).into())),
        ("rule", Some(universe.rule().to_string())),
        ("generation", Some(style.number(universe.generation()))),
        ("population", Some(style.number(&pattern.population()))),
        ("bounds", Some(bounds)),
        ("colour", pattern.is_coloured().then(|| "on".to_owned())),
        ("comments", (!comments.is_empty()).then(|| comments.join("\n"))),
    ];
    labelled(&lines.into_iter().filter_map(|(label, v)| Some((label, v?))).collect::<Vec<_>>())
}

pub(crate) fn cells(pattern: &Pattern) -> Result<Reply> {
    let population = pattern.population();
    if population > MAX_LISTED_CELLS {
        let (cells, limit) = (cell_count(&population), brief(&MAX_LISTED_CELLS.into()));
        let problem = format!("{cells} are too many to list: the limit is {limit}");
        let hint = "list a part with --region, or keep the whole as macrocell with `save FILE.mc`";
        return Err(Error::limit(problem, hint));
    }
    let pattern = pattern.clone();
    Ok(Reply::new().field("cells", Value::Cells(pattern.clone())).stream(move |output, _| {
        if pattern.is_coloured() {
            let mut cells = pattern.coloured_cells();
            cells.try_for_each(|(cell, colour)| writeln!(output, "{} {} {colour}", cell.x, cell.y))
        } else {
            pattern.cells().try_for_each(|cell| writeln!(output, "{} {}", cell.x, cell.y))
        }
    }))
}
