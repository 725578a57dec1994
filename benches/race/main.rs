//! Races the `lifeleap` program against Golly's `bgolly` or an earlier build, timing whole processes side by side.

mod jobs;
mod process;
mod tables;
mod workload;

use std::ffi::OsStr;
use std::path::PathBuf;
use std::process::Command;

use clap::{Parser, ValueEnum};

use process::limited;
use workload::{Set, Workload};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

#[derive(Clone, Copy, ValueEnum)]
enum Table {
    /// One jump for each workload, on one thread and on all
    Jumps,
    /// A jump to a power of ten
    Awkward,
    /// Many small steps in a row
    Steps,
    /// Jumps in a quarter of the memory that they would take
    Pressure,
    /// Loading, bounded boards, colour, analysis and pictures
    Jobs,
}

/// Races lifeleap against bgolly or a baseline, and fails if their populations differ
#[derive(Parser)]
#[command(bin_name = "cargo bench --bench race --")]
struct Race {
    /// Patterns to run instead of the standard workloads, each as FILE@GENERATIONS
    files: Vec<String>,
    /// Which tables to print
    #[arg(long, value_delimiter = ',', default_value = "jumps")]
    tables: Vec<Table>,
    /// Which workloads to run
    #[arg(long, default_value = "standard")]
    set: Set,
    /// Reflect each pattern left to right first
    #[arg(long)]
    mirror: bool,
    /// Only the rows whose names hold one of these
    #[arg(long, value_delimiter = ',')]
    only: Vec<String>,
    /// Golly's pattern collection
    #[arg(long, default_value = "/usr/share/golly/Patterns")]
    golly: PathBuf,
    /// A folder with the large patterns that Golly lacks, such as gemini.mc.gz
    #[arg(long)]
    extra: Option<PathBuf>,
    /// Another build of lifeleap, to race against in place of Golly
    #[arg(long)]
    baseline: Option<PathBuf>,
    /// Seconds after which any run is stopped
    #[arg(long, default_value_t = 20, value_parser = clap::value_parser!(u32).range(1..))]
    limit: u32,
    /// How often to run each process. The fastest run counts
    #[arg(long, default_value_t = 3, value_parser = clap::value_parser!(u32).range(1..))]
    runs: u32,
    /// Cargo passes this
    #[arg(long, hide = true)]
    bench: bool,
}

impl Race {
    fn rival(&self) -> &'static str {
        if self.baseline.is_some() { "baseline" } else { "Golly" }
    }

    fn lifeleap(&self, arguments: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Command {
        limited(self.limit, env!("CARGO_BIN_EXE_lifeleap"), arguments)
    }

    fn baseline(&self, arguments: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Option<Command> {
        Some(limited(self.limit, self.baseline.as_ref()?, arguments))
    }

    fn bgolly(&self, arguments: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Command {
        limited(self.limit, "bgolly", arguments)
    }

    fn includes(&self, name: &str) -> bool {
        self.only.is_empty() || self.only.iter().any(|word| name.contains(word))
    }
}

fn main() -> Result<()> {
    let race = Race::parse();
    if !race.bench {
        // `cargo test --all-targets` runs this too, on a build that is not worth timing.
        return Ok(());
    }
    let scratch = tempfile::tempdir()?;
    let workloads: Vec<Workload> = workload::gather(&race, scratch.path())?;
    for table in &race.tables {
        match table {
            Table::Jumps => tables::jumps(&race, &workloads)?,
            Table::Awkward => tables::awkward(&race, &workloads)?,
            Table::Steps => tables::steps(&race, &workloads, scratch.path())?,
            Table::Pressure => tables::pressure(&race, &workloads)?,
            Table::Jobs => jobs::all(&race, scratch.path())?,
        }
        println!();
    }
    Ok(())
}
