//! Runs `identify` with no options on every pattern in a folder, and counts the answers.
//!
//! ```sh
//! cargo bench --bench identify                      # Golly's Life folder
//! cargo bench --bench identify -- FOLDER [WORD]...  # only the paths that have one of the words
//! ```
//!
//! Each file gets a process of its own and one thread, and is judged by its processor time. The run
//! fails unless nine files in ten get a kind, their parts or a class of growth within 20 seconds,
//! and none takes over a minute.

use std::env;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode, Stdio};

use lifeleap::query::{Analysis, Kind, Tally};
use lifeleap::{Options, Universe};
use wait4::Wait4;

const GOLLY_LIFE: &str = "/usr/share/golly/Patterns/Life";
const ANSWER_SECONDS: f64 = 20.0;
const MAX_SECONDS: f64 = 60.0;

/// The argument with which this program runs itself on one file.
const ONE_FILE: &str = "--one-file";

fn main() -> ExitCode {
    let arguments: Vec<String> = env::args().skip(1).filter(|word| word != "--bench").collect();
    match &arguments[..] {
        [flag, file] if flag == ONE_FILE => identify(file),
        [folder, words @ ..] => survey(Path::new(folder), words),
        [] => survey(Path::new(GOLLY_LIFE), &[]),
    }
}

fn survey(folder: &Path, words: &[String]) -> ExitCode {
    let mut files = files_in(folder);
    files.retain(|file| {
        words.is_empty() || words.iter().any(|word| file.to_string_lossy().contains(word))
    });
    if files.is_empty() {
        eprintln!("skipped: there are no patterns in {}", folder.display());
        return ExitCode::SUCCESS;
    }
    let (mut answered, mut total, mut longest) = (0, 0.0, 0.0f64);
    for file in &files {
        let mut command = Command::new(env::current_exe().expect("a program has a path"));
        let mut child =
            command.arg(ONE_FILE).arg(file).stdout(Stdio::piped()).spawn().expect("it starts");
        let mut answer = String::new();
        child.stdout.take().expect("it is piped").read_to_string(&mut answer).expect("it is text");
        let ended = child.wait4().expect("it ends");
        let seconds = (ended.rusage.utime + ended.rusage.stime).as_secs_f64();
        answered += usize::from(ended.status.success() && seconds <= ANSWER_SECONDS);
        (total, longest) = (total + seconds, longest.max(seconds));
        let name = file.strip_prefix(folder).unwrap_or(file).display();
        println!(
            "{seconds:5.1} s {:5} MB  {name}: {}",
            ended.rusage.maxrss >> 20,
            answer.trim_end()
        );
    }
    let count = files.len();
    println!(
        "{answered} of {count} answered within {ANSWER_SECONDS} s; {total:.0} s in all, and {longest:.1} s at most"
    );
    ExitCode::from(u8::from(10 * answered < 9 * count || longest > MAX_SECONDS))
}

fn files_in(folder: &Path) -> Vec<PathBuf> {
    let entries = folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
    let mut files: Vec<PathBuf> =
        entries.flat_map(|path| if path.is_dir() { files_in(&path) } else { vec![path] }).collect();
    files.sort();
    files
}

/// Prints the answer on one line, and succeeds if it says anything.
fn identify(file: &str) -> ExitCode {
    let mut options = Options::default();
    options.threads = Some(1);
    let universe = Universe::load(file).and_then(|universe| universe.with_options(&options));
    match universe.and_then(|universe| universe.identify(&Default::default())) {
        Ok(found) => {
            println!("{}", summary(&found));
            let is_silent =
                found.kind == Kind::Unknown && found.parts.is_empty() && found.growth.is_none();
            ExitCode::from(u8::from(is_silent))
        }
        Err(error) => {
            println!("error: {}", error.to_string().lines().next().unwrap_or_default());
            ExitCode::FAILURE
        }
    }
}

fn summary(found: &Analysis) -> String {
    let short = |name: Option<&str>, apgcode: &str| {
        name.unwrap_or(apgcode).chars().take(16).collect::<String>()
    };
    let listed = |label: &str, items: Vec<String>| {
        let more =
            if items.len() > 4 { format!(", {} more", items.len() - 4) } else { String::new() };
        (!items.is_empty())
            .then(|| format!("{label} {}{more}", items[..items.len().min(4)].join(", ")))
    };
    let tallies = |tallies: &Option<Vec<Tally>>| {
        let each = |tally: &Tally| format!("{} {}", tally.count, short(tally.name, &tally.apgcode));
        tallies.iter().flatten().map(each).collect()
    };
    let parts = found.parts.iter().map(|part| {
        format!("{} {} p{}", part.count, part.kind, part.period.clone().unwrap_or_default())
    });
    let facts = [
        Some(found.kind.to_string()),
        found.period.as_ref().map(|period| format!("period {period}")),
        found.speed(),
        found.growth.map(|class| class.to_string()),
        found.trend.map(|trend| trend.to_string()),
        found.gain.map(|gain| format!("gains {gain}")),
        listed("emits", tallies(&found.emits)),
        listed("fires", tallies(&found.fires)),
        listed("makes", found.makes.iter().map(|made| short(made.name, &made.apgcode)).collect()),
        listed("parts", parts.collect()),
        found.searched_to.as_ref().map(|reached| format!("estimated at {reached}")),
    ];
    facts.into_iter().flatten().collect::<Vec<_>>().join("; ")
}
