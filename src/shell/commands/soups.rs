//! Commands that make and search soups.

use std::io::Read;
use std::path::Path;

use super::adapter::{Command, fields};
use super::analysis::short_code;
use crate::error::Result;
use crate::formats::open_pipe;
use crate::operations::{
    CensusEntry, Lifespan, Merge, STANDARD_INPUT, Search, SearchResult, Soup, open_named,
};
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
                "soup --seed lifeleap0 --symmetry D4_+1",
                "soup --size 200x100 --density 0.35 --seed hello",
            ]),
        Command::of(|shell, options, _| search(shell, &options))
            .with_arguments(&["seed"], any_text)
            .examples(&[
                "search --seed lifeleap --range 0..100000",
                "search --seed mine_ --range 10^6..2*10^6 --rule HighLife",
                "search --symmetry D8_1 --range 0..10^9 --checkpoint d8.json --haul d8.txt",
                "search --patterns collisions.rle  # or -, for standard input",
            ]),
        Command::of(|shell, options, _| merge(shell, &options))
            .with_arguments(&["files"], |files| {
                files.help("Checkpoints, or what `search --json` or `merge --json` wrote: one result or more in each")
            })
            .examples(&["merge part-0.json part-1.json", "merge -  # standard input"]),
    ]
}

fn search(shell: &Shell, search: &Search) -> Result<Reply> {
    let hint = "give the patterns in a file, with --patterns FILE";
    let result = search.run_with(shell.universe(), |path| open(shell, path, hint))?;
    Ok(fields::<Search>(&result).text(move |style| describe(&result, style)))
}

fn merge(shell: &Shell, merge: &Merge) -> Result<Reply> {
    let result = merge.read_with(shell.control(), |path| open(shell, path, "name the files"))?;
    Ok(fields::<Merge>(&result).text(move |style| describe(&result, style)))
}

/// As [`open_named`], but `-` is standard input. `hint` is for when that is taken.
fn open(shell: &Shell, path: &Path, hint: &str) -> Result<(Box<dyn Read>, String)> {
    if path == "-" {
        let input = shell.standard_input(hint)?;
        let pipe = open_pipe(|| Ok(input), STANDARD_INPUT, shell.control())?;
        return Ok((pipe, STANDARD_INPUT.to_owned()));
    }
    open_named(path, shell.control())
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
        ("symmetry", result.symmetry()),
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
    let growing = result.growing();
    let growth = |entry: &CensusEntry| {
        [number(entry.count), text(&entry.apgcode), text(&entry.seeds.join(" "))]
    };
    let growths = table(["soups", "growth, estimated", "seeds"], 1, growing.iter().map(growth));
    let sections = [
        Some(heading),
        (!census.is_empty()).then_some(objects),
        (!growing.is_empty()).then_some(growths),
        (!longest.is_empty()).then_some(lifespans),
        rarest_find(result, &census, &growing),
    ];
    sections.into_iter().flatten().collect::<Vec<String>>().join("\n")
}

/// The commands that show the rarest find.
fn rarest_find(
    result: &SearchResult,
    census: &[CensusEntry],
    growing: &[CensusEntry],
) -> Option<String> {
    let finds =
        census.iter().map(|entry| (entry, true)).chain(growing.iter().map(|it| (it, false)));
    // Of those that are equally rare, one with no name is the likeliest to be new.
    let (entry, has_settled) = (finds.filter(|(entry, _)| entry.is_rare))
        .min_by_key(|(entry, _)| (entry.count, entry.name.is_some()))?;
    let seed = entry.seeds.first()?;
    let word = |text: &str| shell_words::quote(&printable(text)).into_owned();
    let soup = match (result.pattern(seed), result.symmetry().as_str()) {
        (Some(rle), _) => format!("load {}", word(rle)),
        (None, "C1") => format!("soup --seed {}", word(seed)),
        (None, symmetry) => format!("soup --seed {} --symmetry {symmetry}", word(seed)),
    };
    let rule = format!("rule {}", word(&result.rule().to_string()));
    let (apgcode, max) = (word(&entry.apgcode), result.max());
    let mut commands = vec![("watch its soup", format!("{rule}; {soup}; view"))];
    if !has_settled {
        commands.push(("identify it", format!("{rule}; {soup}; identify")));
    } else if entry.apgcode.starts_with('x') {
        commands
            .push(("find it in the ash", format!("{rule}; {soup}; goto {max}; find {apgcode}")));
        commands.push(("see it alone", format!("{rule}; load {apgcode}; identify; show")));
    }
    let name = printable(entry.name.unwrap_or(&short_code(&entry.apgcode))).into_owned();
    let heading =
        format!("The rarest is {name}, from {}. At the prompt, or with -c:", printable(seed));
    Some(format!("{heading}\n{}", labelled(&commands)))
}
