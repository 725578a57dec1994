//! Reads the JSON results of searches back, and adds them up.

use std::cmp::Reverse;
use std::fs::File;
use std::io::{self, BufReader, Read};
use std::path::{Path, PathBuf};

use serde::Deserialize;

use crate::analysis::{Findings, Search};
use crate::error::{Error, Result};
use crate::rule::excerpt;
use crate::shell::Shell;

/// A file of results is read this far at most.
const MAX_RESULT_BYTES: u64 = 256 << 20;

const HINT: &str = "merge takes what `lifeleap --json search` printed";

#[derive(Deserialize)]
struct Saved {
    seed: String,
    rule: String,
    max: String,
    ranges: Vec<SavedRange>,
    census: Vec<SavedObject>,
    longest: Vec<SavedRecord>,
    unsettled_count: u64,
    unsettled: Vec<String>,
}

#[derive(Deserialize)]
struct SavedRange {
    start: String,
    end: String,
}

#[derive(Deserialize)]
struct SavedObject {
    apgcode: String,
    count: u64,
    seeds: Vec<String>,
}

#[derive(Deserialize)]
struct SavedRecord {
    seed: String,
    lifespan: String,
}

pub(super) fn merge(files: &[PathBuf], shell: &Shell) -> Result<(Search, Findings)> {
    let mut first: Option<Search> = None;
    let mut total = Findings::default();
    for path in files {
        let file = if path == Path::new("-") {
            "standard input".into()
        } else {
            path.display().to_string()
        };
        let invalid = |problem: String, hint| Error::invalid(format!("{file}: {problem}"), hint);
        let mut results =
            serde_json::Deserializer::from_reader(open(path, shell)?).into_iter().peekable();
        if results.peek().is_none() {
            return Err(invalid(
                "it is empty".to_owned(),
                "run that search again, or leave it out",
            ));
        }
        for saved in results {
            shell.control().check()?;
            let (search, findings) = restore(saved.map_err(|error| unreadable(&file, error))?)
                .map_err(|problem| invalid(problem, HINT))?;
            let first = first.get_or_insert_with(|| search.clone());
            if search != *first {
                let problem = format!(
                    "it has {}, but the results before it have {}",
                    settings(&search),
                    settings(first)
                );
                return Err(invalid(
                    problem,
                    "merge only searches with the same seed, rule and --max",
                ));
            }
            if let Some(both) = total.overlap(&findings) {
                let problem = format!("the soups {both:?} overlap a result before it");
                return Err(invalid(
                    problem,
                    "leave one of the two out, so that no soup counts twice",
                ));
            }
            total.add(findings);
        }
    }
    Ok((first.expect("there is a file, and no file is empty"), total))
}

fn open(path: &Path, shell: &Shell) -> Result<impl Read> {
    let source: Box<dyn Read> = match path.to_str() {
        Some("-") if shell.interactive => {
            return Err(Error::invalid(
                "`-` is standard input, which the prompt is reading",
                "name the files",
            ));
        }
        Some("-") => Box::new(io::stdin()),
        _ => Box::new(File::open(path).map_err(|error| Error::io(path, error))?),
    };
    Ok(BufReader::new(source.take(MAX_RESULT_BYTES)))
}

fn unreadable(file: &str, error: serde_json::Error) -> Error {
    if error.is_io() {
        return Error::io(file, error.into());
    }
    let (line, column, message) = (error.line(), error.column().max(1), error.to_string());
    let (cause, _) = message.rsplit_once(" at line ").unwrap_or((&message, ""));
    let (problem, hint) = match error.is_eof() {
        true => (
            "the result is cut short".to_owned(),
            "run that search again, or split a file of over 256 MB",
        ),
        false => (format!("not the result of a search: {}", excerpt(cause)), HINT),
    };
    Error::syntax(file, (line, column), problem, hint)
}

fn settings(search: &Search) -> String {
    format!(
        "seed `{}`, rule {} and max {}",
        excerpt(&search.root),
        search.rule,
        search.max_generations
    )
}

/// The error is the problem alone.
fn restore(saved: Saved) -> Result<(Search, Findings), String> {
    let number = |text: &str| {
        text.parse::<u64>().map_err(|_| format!("`{}` is not a number", excerpt(text)))
    };
    let soup = |seed: &String| {
        let foreign = || format!("`{}` is not one of its seeds", excerpt(seed));
        seed.strip_prefix(&saved.seed).and_then(|rest| rest.parse().ok()).ok_or_else(foreign)
    };
    let mut findings = Findings { unsettled_count: saved.unsettled_count, ..Findings::default() };
    for SavedRange { start, end } in &saved.ranges {
        let range = number(start)?..number(end)?;
        if range.is_empty() || findings.ranges.last().is_some_and(|last| last.end > range.start) {
            return Err(format!("the range {range:?} is empty or out of order"));
        }
        findings.ranges.push(range);
    }
    for SavedObject { apgcode, count, seeds } in &saved.census {
        let samples = seeds.iter().map(soup).collect::<Result<_, _>>()?;
        if findings.objects.insert(apgcode.clone(), (*count, samples)).is_some() {
            return Err(format!("`{}` is in its census twice", excerpt(apgcode)));
        }
    }
    for SavedRecord { seed, lifespan } in &saved.longest {
        findings.records.push((Reverse(number(lifespan)?), soup(seed)?));
    }
    findings.unsettled = saved.unsettled.iter().map(soup).collect::<Result<_, _>>()?;
    let rule =
        saved.rule.parse().map_err(|_| format!("`{}` is not a rule", excerpt(&saved.rule)))?;
    Ok((Search { rule, max_generations: number(&saved.max)?, root: saved.seed }, findings))
}
