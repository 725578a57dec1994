//! Commands that make and search soups.

use std::path::Path;

use super::adapter::{Command, fields};
use super::analysis::short_code;
use crate::error::Result;
use crate::operations::{CensusEntry, Lifespan, Merge, STANDARD_INPUT, Search, SearchResult, Soup};
use crate::phrase::printable;
use crate::shell::reply::Reply;
use crate::shell::session::Shell;
use crate::shell::style::{Style, labelled, table};

/// The text shows this many of the soups that did not settle. The JSON has more.
const UNSETTLED_SHOWN: usize = 10;

pub(super) fn commands() -> Vec<Command> {
    let any_text = |seed: clap::Arg| seed.allow_hyphen_values(true);
    vec![
        Command::edit::<Soup>()
            .summary("Replace the pattern with a reproducible random one")
            .with_arguments(&["seed"], any_text)
            .examples(&[
                "soup --seed lifeleap0  # Catagolue's 16x16 soup for this seed",
                "soup --size 200x100 --density 0.35 --seed hello",
            ]),
        Command::query::<Search>(|result, _, style| describe(result, style))
            .with_arguments(&["seed"], any_text)
            .examples(&[
                "search --seed lifeleap --range 0..100000",
                "search --seed mine_ --range 10^6..2*10^6 --rule HighLife",
            ]),
        Command::of(|shell, options, _| merge(shell, &options))
            .with_arguments(&["files"], |files| {
                files.help("Files that `search --json` or `merge --json` wrote, each with one result or more")
            })
            .examples(&["merge part-0.json part-1.json", "merge -  # standard input"]),
    ]
}

fn merge(shell: &Shell, merge: &Merge) -> Result<Reply> {
    let result = merge.read_with(shell.control(), |path| match path == Path::new("-") {
        true => Ok((Box::new(shell.standard_input("name the files")?), STANDARD_INPUT.to_owned())),
        false => Merge::open(path),
    })?;
    Ok(fields::<Merge>(&result).text(move |style| describe(&result, style)))
}

fn describe(result: &SearchResult, style: Style) -> String {
    let number = |count: u64| style.grouped(&count.into());
    let text = |text: &str| printable(text).into_owned();
    let (census, longest) = (result.census(), result.longest());
    let ranges: Vec<String> = result.ranges().map(|range| format!("{range:?}")).collect();
    let shown: Vec<String> =
        result.unsettled().iter().take(UNSETTLED_SHOWN).map(|it| text(it)).collect();
    let unsettled = match result.unsettled_count() {
        0 => "0".to_owned(),
        count if count == shown.len() as u64 => format!("{count}: {}", shown.join(" ")),
        count => format!("{}, starting with {}", number(count), shown.join(" ")),
    };
    let heading = labelled(&[
        ("seed", text(result.seed())),
        ("rule", result.rule().to_string()),
        ("soups", format!("{} ({})", number(result.soups()), ranges.join(", "))),
        ("objects", format!("{} of {} kinds", number(result.objects()), census.len())),
        ("unsettled", unsettled),
    ]);
    let object = |entry: &CensusEntry| {
        let seeds = if entry.is_rare { entry.seeds.join(" ") } else { String::new() };
        [
            number(entry.count),
            text(&short_code(&entry.apgcode)),
            text(entry.name.unwrap_or("")),
            text(&seeds),
        ]
    };
    let lifespan = |soup: &Lifespan| [number(soup.generations), text(&soup.seed)];
    let objects =
        table(["count", "apgcode", "name", "seeds, if rare"], 1, census.iter().map(object));
    let lifespans = table(["lifespan", "seed"], 1, longest.iter().map(lifespan));
    if longest.is_empty() { heading } else { [heading, objects, lifespans].join("\n") }
}
