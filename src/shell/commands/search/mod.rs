//! Commands that make and search soups.

mod merging;
mod report;

use std::hash::{BuildHasher, RandomState};
use std::ops::Range;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use super::{changed, examples};
use crate::analysis::{DEFAULT_SOUP_GENERATIONS, Search, Soup};
use crate::error::{Error, Result};
use crate::event::Progress;
use crate::geometry::Int;
use crate::rule::{Rule, excerpt};
use crate::shell::style::brief;
use crate::shell::{Reply, Shell};
use crate::universe::Universe;

#[derive(clap::Subcommand)]
pub(crate) enum Command {
    /// Replace the pattern with a reproducible random one
    #[command(after_help = examples(&[
        "soup --seed lifeleap0  # Catagolue's 16x16 soup for this seed",
        "soup --size 200x100 --density 0.35 --seed hello",
    ]))]
    Soup {
        /// Width and height, or one number for a square
        #[arg(long, value_name = "WxH", default_value = "16x16", value_parser = parse_size)]
        size: (u64, u64),
        /// The share of live cells, such as 0.35 or 35%
        #[arg(long, value_name = "D", default_value = "0.5", value_parser = parse_density)]
        density: f64,
        /// Any text. Without it, a new seed is made up and shown
        #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
        seed: Option<String>,
    },
    /// Take a census of many soups, on all cores
    #[command(after_help = examples(&[
        "search --seed lifeleap --range 0..100000",
        "search --seed mine_ --range 10^6..2*10^6 --rule HighLife",
    ]))]
    Search {
        /// Each soup's seed is this text and a number. Without it, one is made up
        #[arg(long, value_name = "ROOT", allow_hyphen_values = true)]
        seed: Option<String>,
        /// The numbers, from the first up to but not including the last
        #[arg(long, value_name = "A..B", default_value = "0..10000", value_parser = parse_range)]
        range: Range<u64>,
        /// Search in this rule instead of the universe's
        #[arg(long)]
        rule: Option<Rule>,
        /// Report a soup that has not settled by this generation [default: 131072]
        #[arg(long, value_name = "GEN", value_parser = parse_count)]
        max: Option<u64>,
    },
    /// Add up the JSON results of searches over different ranges
    #[command(after_help = examples(&["merge part-0.json part-1.json", "merge -  # standard input"]))]
    Merge {
        /// Files that `search --json` or `merge --json` wrote, each with one result or more
        #[arg(value_name = "FILE", required = true)]
        files: Vec<PathBuf>,
    },
}

impl Command {
    pub(crate) fn run(self, shell: &mut Shell) -> Result<Reply> {
        match self {
            Self::Soup { size: (width, height), density, seed } => soup(
                shell,
                &Soup { seed: seed.unwrap_or_else(|| new_seed(shell)), width, height, density },
            ),
            Self::Search { seed, range, rule, max } => {
                let search = Search {
                    rule: rule.unwrap_or_else(|| shell.universe().rule().clone()),
                    root: seed.unwrap_or_else(|| new_seed(shell)),
                    max_generations: max.unwrap_or(DEFAULT_SOUP_GENERATIONS),
                };
                run_search(shell, search, range)
            }
            Self::Merge { files } => {
                let (search, findings) = merging::merge(&files, shell)?;
                Ok(report::reply(search, findings))
            }
        }
    }
}

fn new_seed(shell: &Shell) -> String {
    let seed = format!("{:012x}_", RandomState::new().hash_one(()) >> 16);
    shell.console().note(format!("the seed is {seed}"));
    seed
}

/// Starts again at generation 0. On a bounded grid the soup is centred, as a loaded pattern is.
fn soup(shell: &mut Shell, soup: &Soup) -> Result<Reply> {
    let rule = shell.universe().rule().clone();
    let mut pattern =
        soup.pattern_in(shell.context())?.with_colour(shell.universe().pattern().is_coloured());
    if rule.grid().is_some() {
        pattern = pattern.shift(-Int::from(soup.width / 2), -Int::from(soup.height / 2));
    }
    let fresh = Universe::new(pattern.clone(), rule)?;
    shell.set_pattern(pattern)?;
    shell.amend_universe(fresh);
    Ok(changed(shell))
}

fn run_search(shell: &Shell, search: Search, range: Range<u64>) -> Result<Reply> {
    let (console, started, wanted) = (shell.console(), Instant::now(), range.end - range.start);
    let findings = search.run(range, shell.control(), |done| {
        // The display has no use for every soup, and a search runs thousands a second.
        if done < 64 || done.is_multiple_of(16) {
            let fraction = done as f64 / wanted as f64;
            let left = started.elapsed().as_secs_f64() * (1.0 - fraction) / fraction;
            let remaining = Duration::try_from_secs_f64(left).ok();
            let progress = Progress { fraction: Some(fraction), remaining, ..Progress::default() };
            console.progress(&progress, &format!("{} soups", brief(&done.into())));
        }
    })?;
    if findings.soups() < wanted {
        shell.warn(format!("interrupted: the totals cover {} of {wanted} soups", findings.soups()));
    }
    Ok(report::reply(search, findings))
}

fn parse_count(text: &str) -> Result<u64> {
    let problem = || format!("`{}` is out of range", excerpt(text));
    text.parse::<Int>()?
        .to()
        .ok_or_else(|| Error::invalid(problem(), "give a number from 0 to 2^64-1"))
}

fn parse_size(text: &str) -> Result<(u64, u64)> {
    let (width, height) = super::sides(text);
    Ok((parse_count(width)?, parse_count(height)?))
}

fn parse_density(text: &str) -> Result<f64> {
    let (number, whole) = text.strip_suffix('%').map_or((text, 1.0), |number| (number, 100.0));
    let density = number.parse::<f64>().map(|number| number / whole);
    density.ok().filter(|density| (0.0..=1.0).contains(density)).ok_or_else(|| {
        Error::invalid(
            format!("`{}` is not a density", excerpt(text)),
            "give a share from 0 to 1, such as 0.35 or 35%",
        )
    })
}

fn parse_range(text: &str) -> Result<Range<u64>> {
    let invalid = || {
        let problem = format!("`{}` is not a range of soups", excerpt(text));
        Error::invalid(problem, "write FIRST..END with FIRST below END, such as 0..100000")
    };
    let (start, end) = text.split_once("..").ok_or_else(invalid)?;
    Some(parse_count(start)?..parse_count(end)?)
        .filter(|range| !range.is_empty())
        .ok_or_else(invalid)
}
