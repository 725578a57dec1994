//! Times `search` on one thread, beside another build of the program if one is named.
//!
//! ```sh
//! cargo bench --bench soups -- [BASELINE]
//! ```
//!
//! The two programs take turns, and are judged by processor time. The run fails if any field of the
//! baseline's result differs. Then come the gain from a second thread, and the peak memory.

use std::error::Error;
use std::io::Read;
use std::process::{Command, Stdio};
use std::time::Instant;

use serde_json::Value;
use wait4::Wait4;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const PROGRAM: &str = env!("CARGO_BIN_EXE_lifeleap");

/// Each rule, with the soups of one search.
const SEARCHES: [(&str, u64); 3] = [("B3/S23", 50_000), ("B3/S2-i34q", 15_000), ("B36/S23", 3_000)];

struct Measured {
    result: Value,
    processor_seconds: f64,
    seconds: f64,
    megabytes: u64,
}

fn main() -> Result<()> {
    let baseline = std::env::args().skip(1).find(|word| word != "--bench");
    println!("| rule | soups | soups a second | baseline | ratio |\n|---|---|---|---|---|");
    for (rule, soups) in SEARCHES {
        let before = search(PROGRAM, rule, soups, 1)?;
        let theirs = baseline.as_ref().map(|other| search(other, rule, soups, 1)).transpose()?;
        let after = search(PROGRAM, rule, soups, 1)?;
        let rate = 2.0 * soups as f64 / (before.processor_seconds + after.processor_seconds);
        let Some(theirs) = theirs else {
            println!("| {rule} | {soups} | {rate:.0} | | |");
            continue;
        };
        let their_rate = soups as f64 / theirs.processor_seconds;
        println!("| {rule} | {soups} | {rate:.0} | {their_rate:.0} | {:.1} |", rate / their_rate);
        let mut fields = theirs.result.as_object().into_iter().flatten();
        if let Some((name, _)) = fields.find(|(name, value)| after.result[name] != **value) {
            return Err(format!("in {rule}, `{name}` differs from the baseline's").into());
        }
    }
    let (one, two) =
        (search(PROGRAM, "B3/S23", 100_000, 1)?, search(PROGRAM, "B3/S23", 100_000, 2)?);
    if one.result != two.result {
        return Err("two threads give another result than one".into());
    }
    println!("\nTwo threads are {:.2} times as fast as one.", one.seconds / two.seconds);
    let long = search(PROGRAM, "B3/S23", 1_000_000, 2)?;
    let (short, long) = (two.megabytes, long.megabytes);
    println!("They take {short} MB for 100,000 soups, and {long} MB for a million.");
    Ok(())
}

fn search(program: &str, rule: &str, soups: u64, threads: u32) -> Result<Measured> {
    let mut command = Command::new(program);
    command.args(["--json", "--threads", &threads.to_string(), "search", "--seed", "x"]);
    command.args(["--rule", rule, "--range", &format!("0..{soups}")]).stdout(Stdio::piped());
    let (started, mut text) = (Instant::now(), String::new());
    let mut child = command.spawn().map_err(|error| format!("{program}: {error}"))?;
    child.stdout.take().ok_or("it is piped")?.read_to_string(&mut text)?;
    let ended = child.wait4()?;
    if !ended.status.success() {
        return Err(format!("{command:?} failed").into());
    }
    Ok(Measured {
        result: serde_json::from_str(&text)?,
        processor_seconds: (ended.rusage.utime + ended.rusage.stime).as_secs_f64(),
        seconds: started.elapsed().as_secs_f64(),
        megabytes: ended.rusage.maxrss >> 20,
    })
}
