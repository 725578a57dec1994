//! The reply of `search` and `merge`. Its JSON is also what `merging` reads.

use std::cmp::Reverse;
use std::ops::Range;

use crate::analysis::{Findings, Search, common_name};
use crate::formats::printable;
use crate::geometry::Int;
use crate::shell::commands::analysis::table;
use crate::shell::style::labelled;
use crate::shell::{Reply, Style, Value};

/// An object is rare if it turns up once, or at most once in this many soups.
const SOUPS_PER_RARITY: u64 = 1000;

/// The text shows this many of the soups that did not settle. The JSON has more.
const UNSETTLED_SHOWN: usize = 10;

struct Line {
    apgcode: String,
    name: Option<&'static str>,
    count: u64,
    is_rare: bool,
    seeds: Vec<String>,
}

pub(super) fn reply(search: Search, findings: Findings) -> Reply {
    let seeds =
        |numbers: &[u64]| numbers.iter().map(|number| search.seed(*number)).collect::<Vec<_>>();
    let mut census: Vec<Line> = (findings.objects.iter())
        .map(|(apgcode, (count, samples))| Line {
            apgcode: apgcode.clone(),
            name: common_name(apgcode, &search.rule),
            count: *count,
            is_rare: *count <= (findings.soups() / SOUPS_PER_RARITY).max(1),
            seeds: seeds(samples),
        })
        .collect();
    census.sort_by_key(|line| Reverse(line.count));
    let range = |range: &Range<u64>| {
        Value::Object(vec![
            ("start", Int::from(range.start).into()),
            ("end", Int::from(range.end).into()),
        ])
    };
    let entry = |line: &Line| {
        Value::Object(vec![
            ("apgcode", line.apgcode.as_str().into()),
            ("name", line.name.into()),
            ("count", line.count.into()),
            ("rare", line.is_rare.into()),
            ("seeds", line.seeds.iter().cloned().collect()),
        ])
    };
    let record = |(Reverse(lifespan), soup): &(Reverse<u64>, u64)| {
        Value::Object(vec![
            ("seed", search.seed(*soup).into()),
            ("lifespan", Int::from(*lifespan).into()),
        ])
    };
    Reply::new()
        .field("seed", search.root.as_str())
        .field("rule", search.rule.to_string())
        .field("max", Int::from(search.max_generations))
        .field("ranges", findings.ranges.iter().map(range).collect::<Value>())
        .field("soups", findings.soups())
        .field("objects", total(&census))
        .field("census", census.iter().map(entry).collect::<Value>())
        .field("longest", findings.records.iter().map(record).collect::<Value>())
        .field("unsettled_count", findings.unsettled_count)
        .field("unsettled", seeds(&findings.unsettled).into_iter().collect::<Value>())
        .text(move |style| describe(&search, &findings, &census, style))
}

fn total(census: &[Line]) -> u64 {
    census.iter().fold(0, |total, line| total.saturating_add(line.count))
}

fn describe(search: &Search, findings: &Findings, census: &[Line], style: Style) -> String {
    let number = |count: u64| style.grouped(&count.into());
    let seed = |soup: &u64| printable(&search.seed(*soup)).into_owned();
    let ranges: Vec<String> = findings.ranges.iter().map(|range| format!("{range:?}")).collect();
    let shown: Vec<String> = findings.unsettled.iter().take(UNSETTLED_SHOWN).map(seed).collect();
    let unsettled = match findings.unsettled_count {
        0 => "0".to_owned(),
        count if count == shown.len() as u64 => format!("{count}: {}", shown.join(" ")),
        count => format!("{}, starting with {}", number(count), shown.join(" ")),
    };
    let heading = labelled(&[
        ("seed", printable(&search.root).into_owned()),
        ("rule", search.rule.to_string()),
        ("soups", format!("{} ({})", number(findings.soups()), ranges.join(", "))),
        ("objects", format!("{} of {} kinds", number(total(census)), census.len())),
        ("unsettled", unsettled),
    ]);
    let object = |line: &Line| {
        let seeds = if line.is_rare { line.seeds.join(" ") } else { String::new() };
        [
            number(line.count),
            printable(&line.apgcode).into_owned(),
            line.name.unwrap_or("").to_owned(),
            printable(&seeds).into_owned(),
        ]
    };
    let record = |(Reverse(lifespan), soup): &(Reverse<u64>, u64)| [number(*lifespan), seed(soup)];
    let objects =
        table(["count", "apgcode", "name", "seeds, if rare"], 1, census.iter().map(object));
    let records = table(["lifespan", "seed"], 1, findings.records.iter().map(record));
    if findings.records.is_empty() { heading } else { [heading, objects, records].join("\n") }
}
