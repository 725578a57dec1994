//! The command that finds copies of an object.

use super::{examples, query};
use crate::error::Result;
use crate::geometry::Symmetry;
use crate::shell::style::brief;
use crate::shell::{Reply, Shell, Style, Value};
use crate::universe::{FindOptions, Found, Match};

/// The most that `--limit` may be, since the matches are sorted in memory.
const MAX_LISTED_MATCHES: i64 = 1_000_000;

#[derive(clap::Subcommand)]
pub(crate) enum Command {
    /// List an object's isolated copies, in any orientation and phase
    ///
    /// Each line is `x y transform phase`: the arguments with which `paste` would put that copy
    /// there.
    #[command(args = query(), after_help = examples(&[
        "find glider",
        "find block --count",
        "find glider r-pentomino --at 2^40",
    ]))]
    Find(Find),
}

#[derive(clap::Args)]
pub(crate) struct Find {
    /// The object: any PATTERN
    needle: String,
    /// Only in this orientation, such as identity or rot90
    #[arg(long, value_name = "T")]
    transform: Option<Symmetry>,
    /// Only as it is after this many generations
    #[arg(long, value_name = "N")]
    phase: Option<u64>,
    /// Print only how many there are
    #[arg(long)]
    count: bool,
    /// If there are more than this, count them instead
    #[arg(long, value_name = "N", default_value_t = FindOptions::default().limit as u32)]
    #[arg(value_parser = clap::value_parser!(u32).range(..=MAX_LISTED_MATCHES))]
    limit: u32,
}

impl Command {
    pub(crate) fn run(self, shell: &mut Shell) -> Result<Reply> {
        let Self::Find(Find { needle, transform, phase, count, limit }) = self;
        let universe = shell.universe();
        let needle = shell.open_in(&needle, Some(&universe.rule().with_grid(None)))?;
        let options =
            FindOptions { transform, phase, limit: if count { 0 } else { limit as usize } };
        let Found { total, matches } = universe.find(needle.pattern(), &options)?;
        let reply = Reply::new().field("total", &total);
        if count {
            return Ok(reply.field("matches", Value::Null).text(move |style| style.number(&total)));
        }
        if total > i64::from(limit) {
            let limit = brief(&limit.into());
            shell.warn(format!("more than {limit} are not listed: `crop` first, or raise --limit"));
            let text = move |style: Style| format!("{} matches", style.number(&total));
            return Ok(reply.field("matches", Value::Null).text(text));
        }
        let reply = reply.field("matches", matches.iter().map(fields).collect::<Value>());
        Ok(reply.stream(move |output, style| {
            for Match { position, transform, phase } in &matches {
                let [x, y] = [&position.x, &position.y].map(|number| style.grouped(number));
                writeln!(output, "{x} {y} {transform} {phase}")?;
            }
            match (style, matches.len()) {
                (Style::Plain, _) => Ok(()),
                (Style::Friendly, 1) => writeln!(output, "1 match"),
                (Style::Friendly, count) => writeln!(output, "{count} matches"),
            }
        }))
    }
}

fn fields(found: &Match) -> Value {
    Value::Object(vec![
        ("x", (&found.position.x).into()),
        ("y", (&found.position.y).into()),
        ("transform", found.transform.name().into()),
        ("phase", found.phase.into()),
    ])
}
