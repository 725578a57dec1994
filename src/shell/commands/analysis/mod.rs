//! Commands that say what a pattern is.

mod identity;
mod lifetime;

pub(crate) use identity::{identify_reply, speed_reply};
pub(crate) use lifetime::{growth_reply, settle_reply};

use super::{examples, query};
use crate::analysis::{IdentifyOptions, Tally};
use crate::error::Result;
use crate::geometry::Int;
use crate::shell::style::brief;
use crate::shell::{Reply, Shell, Value};
use crate::universe::Universe;

#[derive(clap::Subcommand)]
pub(crate) enum Command {
    /// Measure the speed, such as `c/4 diagonal`
    #[command(args = query(), after_help = examples(&[
        "speed",
        "speed glider weekender",
        "speed giant.mc --period 2621440  # check a claim instead of searching",
    ]))]
    Speed(Claim),
    /// Say what the pattern is: kind, period, speed, heat, apgcode
    #[command(args = query(), after_help = examples(&[
        "identify",
        "identify gosper-gun",
        "identify giant.mc --statistics  # look at every phase, however long it takes",
    ]))]
    Identify {
        #[command(flatten)]
        claim: Claim,
        /// Look at every phase for heat, mod and the like, even in a giant
        #[arg(long)]
        statistics: bool,
    },
    /// Find the lifespan, and take a census of the ash
    #[command(args = query(), after_help = examples(&["settle", "settle acorn", "settle --max 10^9"]))]
    Settle(Reach),
    /// Say how fast the population grows, with exact samples
    #[command(args = query(), after_help = examples(&["growth", "growth gosper-gun --max 2^40 --csv"]))]
    Growth {
        #[command(flatten)]
        reach: Reach,
        /// Print only the samples, as CSV
        #[arg(long)]
        csv: bool,
    },
}

#[derive(clap::Args)]
pub(crate) struct Reach {
    /// Look this many generations ahead, instead of for a fixed amount of work
    #[arg(long, value_name = "GEN")]
    max: Option<Int>,
}

#[derive(clap::Args)]
pub(crate) struct Claim {
    #[command(flatten)]
    reach: Reach,
    /// Check that this is the period, and the least, instead of searching
    #[arg(long, value_name = "N", conflicts_with = "max")]
    period: Option<Int>,
}

impl Command {
    pub(crate) fn run(self, shell: &mut Shell) -> Result<Reply> {
        match self {
            Self::Speed(claim) => claim.answer(shell, None, speed_reply),
            Self::Identify { claim, statistics } => {
                claim.answer(shell, statistics.then_some(true), identify_reply)
            }
            Self::Settle(reach) => settle_reply(shell.universe(), reach.max),
            Self::Growth { reach, csv: false } => growth_reply(shell.universe(), reach.max),
            Self::Growth { reach, csv: true } => {
                lifetime::growth_as_csv(shell.universe(), reach.max)
            }
        }
    }
}

impl Claim {
    fn answer(
        self,
        shell: &Shell,
        statistics: Option<bool>,
        ask: fn(&Universe, &IdentifyOptions) -> Result<Reply>,
    ) -> Result<Reply> {
        let options = IdentifyOptions { max: self.reach.max, period: self.period, statistics };
        let reply = ask(shell.universe(), &options)?;
        let found = reply.fields().iter().find(|(name, _)| *name == "period");
        if let (Some(claimed), Some((_, Value::Int(least)))) = (&options.period, found)
            && claimed != least
        {
            shell.warn(format!("{claimed} is not the least period, but a multiple of {least}"));
        }
        Ok(reply)
    }
}

/// What to say when a search ends with nothing.
fn unknown_up_to(reached: &Int, start: &Int) -> String {
    let further = Int::power_of_two((reached - start).bits().max(10) + 2);
    format!(
        "unknown up to generation {reached}; look further with --max {}",
        brief(&further).replace(',', "")
    )
}

/// `[{apgcode, name, count, headings}]`.
fn census_value(census: &[Tally]) -> Value {
    let entry = |tally: &Tally| {
        let headings = tally.headings.iter().map(|(heading, count)| {
            Value::Object(vec![("heading", (*heading).into()), ("count", (*count).into())])
        });
        Value::Object(vec![
            ("apgcode", tally.apgcode.as_str().into()),
            ("name", tally.name.into()),
            ("count", tally.count.into()),
            ("headings", (!tally.headings.is_empty()).then(|| headings.collect::<Value>()).into()),
        ])
    };
    census.iter().map(entry).collect()
}

/// `3 NW, 1 SE`.
fn headings(tally: &Tally) -> String {
    let each = tally.headings.iter().map(|(heading, count)| format!("{count} {heading}"));
    each.collect::<Vec<_>>().join(", ")
}

/// Rows in columns under a heading. The first `numeric` columns are set right.
pub(super) fn table<const COLUMNS: usize>(
    heading: [&str; COLUMNS],
    numeric: usize,
    rows: impl Iterator<Item = [String; COLUMNS]>,
) -> String {
    /// A longer entry, such as a large apgcode, pushes its own row along and no other.
    const MAX_WIDTH: usize = 32;
    let rows: Vec<[String; COLUMNS]> =
        [heading.map(String::from)].into_iter().chain(rows).collect();
    let widths: [usize; COLUMNS] = std::array::from_fn(|column| {
        let lengths = rows.iter().map(|row| row[column].chars().count());
        lengths.filter(|length| *length <= MAX_WIDTH).max().unwrap_or(0)
    });
    let line = |row: &[String; COLUMNS]| {
        let entries =
            row.iter().zip(widths).enumerate().map(|(column, (entry, width))| {
                match column < numeric {
                    true => format!("{entry:>width$}"),
                    false => format!("{entry:width$}"),
                }
            });
        format!("{}\n", entries.collect::<Vec<_>>().join("  ").trim_end())
    };
    rows.iter().map(line).collect()
}
