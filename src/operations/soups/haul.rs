//! Writes a result in the text format of Catagolue's hauls.

use std::cmp::Reverse;
use std::fs::File;
use std::io::{self, BufReader, Read, Write};
use std::path::Path;

use md5::{Digest, Md5};

use crate::analysis::{SearchSettings, Supply};
use crate::error::{Error, Result};
use crate::formats::{TextReader, write_atomically};
use crate::operations::census::SearchResult;
use crate::phrase::{Term, phrase, printable, quoted};

/// What a haul calls a soup that neither settled nor grew.
const UNCLASSIFIED: &str = "PATHOLOGICAL";

/// The length of a line of RLE.
const LINE_CHARACTERS: usize = 70;

/// Finds out, before a long search, whether its haul could be written.
pub(super) fn check(path: &Path, search: &SearchSettings) -> Result<()> {
    rule_and_root(search)?;
    refuse_to_replace_json(path)?;
    // Opening a pipe twice would end it.
    if path.metadata().is_ok_and(|metadata| !metadata.is_file() && !metadata.is_dir()) {
        return Ok(());
    }
    match write_atomically(path, |_| Err(Error::Interrupted)) {
        Err(Error::Interrupted) => Ok(()),
        outcome => outcome,
    }
}

pub(in crate::operations) fn write(path: &Path, result: &SearchResult) -> Result<()> {
    let (rule, root) = rule_and_root(&result.search)?;
    refuse_to_replace_json(path)?;
    write_atomically(path, |file| write_text(file, result, &rule, root).map_err(Error::of_output))
}

/// A haul cannot be merged or resumed, so it never replaces the JSON that can.
fn refuse_to_replace_json(path: &Path) -> Result<()> {
    let mut start = [0];
    if path.is_file()
        && let Ok(file) = File::open(path)
        && TextReader::new(BufReader::new(file)).read_exact(&mut start).is_ok()
        && start == *b"{"
    {
        let problem = format!("{} holds a checkpoint or results", quoted(&path.to_string_lossy()));
        return Err(Error::invalid(problem, "give the haul a file of its own"));
    }
    Ok(())
}

/// As a haul has them: the rule in lower case with no slash, and the root as one word.
fn rule_and_root(search: &SearchSettings) -> Result<(String, &str)> {
    let (rule, root) = (search.rule.to_string(), search.root.as_str());
    if rule.starts_with("MAP") {
        let hint = phrase!["leave out ", Term::Option("haul")];
        return Err(Error::invalid("a haul has no way to name a MAP rule", hint));
    }
    // Catagolue writes 345/2/4 as g4b2s345.
    let rule = match rule.to_lowercase().split('/').collect::<Vec<&str>>()[..] {
        [survivals, births, last] => {
            let (states, ending) = last.split_at(last.trim_end_matches(['h', 'v']).len());
            format!("g{states}b{births}s{survivals}{ending}")
        }
        _ if search.rule.is_basic() => rule.to_lowercase().replace('/', ""),
        _ => {
            let problem = format!("a haul names only B/S and Generations rules, and not {rule}");
            return Err(Error::invalid(problem, phrase!["leave out ", Term::Option("haul")]));
        }
    };
    if root.is_empty() || root.contains(char::is_whitespace) || printable(root) != root {
        let problem = format!("the seed of a haul must be one word, and {} is not", quoted(root));
        return Err(Error::invalid(problem, phrase!["give another ", Term::Option("seed")]));
    }
    Ok((rule, root))
}

fn write_text(
    file: &mut dyn Write,
    result: &SearchResult,
    rule: &str,
    root: &str,
) -> io::Result<()> {
    let findings = &result.findings;
    let counts = findings.objects.0.iter().chain(&findings.growing.0);
    let mut rows: Vec<(&str, u64, &[u64])> =
        counts.map(|(apgcode, (count, soups))| (apgcode.as_str(), *count, &soups[..])).collect();
    let unclassified = findings.unsettled_count.saturating_sub(findings.growing.total());
    match rows.iter_mut().find(|(apgcode, ..)| *apgcode == UNCLASSIFIED) {
        Some((_, count, _)) => *count = count.saturating_add(unclassified),
        None => rows.extend((unclassified > 0).then_some((UNCLASSIFIED, unclassified, &[][..]))),
    }
    rows.sort_by_key(|(apgcode, count, _)| (Reverse(*count), *apgcode));
    let objects = rows.iter().fold(0, |total: u64, (_, count, _)| total.saturating_add(*count));
    let digest: String = Md5::digest(root).iter().map(|byte| format!("{byte:02x}")).collect();

    writeln!(file, "@VERSION lifeleap-{}", env!("CARGO_PKG_VERSION"))?;
    writeln!(file, "@MD5 {digest}\n@ROOT {root}\n@RULE {rule}\n@SYMMETRY {}", result.symmetry())?;
    writeln!(file, "@NUM_SOUPS {}\n@NUM_OBJECTS {objects}", result.soups())?;
    writeln!(file, "\n@CENSUS TABLE")?;
    for (apgcode, count, _) in &rows {
        writeln!(file, "{} {count}", printable(apgcode))?;
    }
    writeln!(file, "\n@SAMPLE_SOUPIDS")?;
    for (apgcode, _, soups) in rows {
        let ids: Vec<String> = match result.search.supply {
            Supply::Soups(_) => soups.iter().map(u64::to_string).collect(),
            Supply::List(_) => soups
                .first()
                .and_then(|it| findings.patterns.get(it))
                .map(|it| id(it))
                .into_iter()
                .collect(),
        };
        if !ids.is_empty() {
            writeln!(file, "{} {}", printable(apgcode), ids.join(" "))?;
        }
    }
    Ok(())
}

/// A listed pattern is named by the lines of its RLE, each after a hyphen.
fn id(rle: &str) -> String {
    let (mut id, mut length) = (String::new(), LINE_CHARACTERS);
    for item in printable(rle).split_inclusive(|found: char| !found.is_ascii_digit()) {
        if length + item.len() > LINE_CHARACTERS {
            id.push('-');
            length = 0;
        }
        id.push_str(item);
        length += item.len();
    }
    id
}
