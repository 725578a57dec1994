//! Reads the patterns that a search is to run in place of soups: RLEs and apgcodes, one after another.

use std::io::{BufReader, Read};
use std::ops::ControlFlow;

use sha2::{Digest, Sha256};

use crate::analysis::Findings;
use crate::error::{Error, Result};
use crate::event::WarningKind;
use crate::formats::{self, Format, ListReader, ReadOptions, is_header_text};
use crate::phrase::{Term, phrase};
use crate::rule::Rule;
use crate::universe::{Pattern, Universe};

/// A round ends at so many patterns, or so many bytes of their text.
const PATTERNS_PER_ROUND: u64 = 1 << 14;
const BYTES_PER_ROUND: usize = 4 << 20;

/// The limits on one pattern.
const MAX_BYTES: usize = 4 << 20;
const MAX_CELLS: i64 = 1 << 20;
const MAX_SIDE: i64 = 1 << 24;

/// Only so many of the remarks on how patterns were read are passed on.
const MAX_NOTES: usize = 5;

/// The SHA-256 of the digest before it and of one pattern's text. The first is all zeros.
type Chain = [u8; 32];

pub(super) struct PatternList {
    items: ListReader<BufReader<Box<dyn Read>>>,
    name: String,
    options: ReadOptions,
    patterns_read: u64,
    chain: Chain,
    notes_left: usize,
}

/// Patterns that follow each other in a list, with their top-left corners at the origin.
pub(super) struct Round {
    pub(super) patterns: Vec<Pattern>,
    /// Before the first pattern, and after each.
    chains: Vec<Chain>,
}

impl PatternList {
    /// Unless `overrides_rules`, a pattern that names another rule is refused.
    pub(super) fn new(
        source: Box<dyn Read>,
        name: String,
        current: &Universe,
        rule: &Rule,
        overrides_rules: bool,
    ) -> Self {
        let options = ReadOptions {
            context: current.context().clone(),
            default_rule: rule.clone(),
            rule: overrides_rules.then(|| rule.clone()),
            ..ReadOptions::default()
        };
        Self {
            items: ListReader::new(
                BufReader::new(source),
                &name,
                MAX_BYTES,
                current.context().control(),
            ),
            name,
            options,
            patterns_read: 0,
            chain: Chain::default(),
            notes_left: MAX_NOTES,
        }
    }

    /// Passes over the patterns that a checkpoint has counted, which must have had this digest.
    pub(super) fn skip(&mut self, count: u64, digest: Option<&str>) -> Result<()> {
        while self.patterns_read < count && self.next_text()?.is_some() {}
        if count == 0 || digest == Some(&hex(&self.chain)) {
            return Ok(());
        }
        let problem =
            format!("{} does not start with the {count} patterns of the checkpoint", self.name);
        let hint =
            phrase!["give the same list, or name another file with ", Term::Option("checkpoint")];
        Err(Error::invalid(problem, hint))
    }

    /// Reads up to `most` patterns, and tells whether more may follow. Those before a fault are given.
    pub(super) fn read_round(&mut self, most: u64) -> (Round, Result<ControlFlow<()>>) {
        let mut round = Round { patterns: Vec::new(), chains: vec![self.chain] };
        let outcome = self.fill(&mut round, most);
        (round, outcome)
    }

    fn fill(&mut self, round: &mut Round, most: u64) -> Result<ControlFlow<()>> {
        let mut bytes = 0;
        while (round.patterns.len() as u64) < PATTERNS_PER_ROUND && bytes < BYTES_PER_ROUND {
            let Some((line, text)) = self.next_text()? else {
                if self.patterns_read > 0 {
                    return Ok(ControlFlow::Break(()));
                }
                let hint = "give RLEs, each ending in `!`, or apgcodes, one to a line";
                return Err(Error::invalid(format!("{} has no patterns", self.name), hint));
            };
            if round.patterns.len() as u64 == most {
                let hint = phrase!["start the ", Term::Option("range"), " lower"];
                return Err(Error::limit("the patterns' numbers have reached 2^64-1", hint));
            }
            round.patterns.push(self.parse(&text, line)?);
            round.chains.push(self.chain);
            bytes += text.len();
        }
        Ok(ControlFlow::Continue(()))
    }

    fn parse(&mut self, text: &str, first_line: usize) -> Result<Pattern> {
        let place = format!("{}:{first_line}", self.name);
        let loaded = formats::read(text.as_bytes(), &place, &self.options);
        let loaded = loaded.map_err(|error| match error {
            Error::Syntax { line, column, phrases, .. } => {
                let [problem, hint] = *phrases;
                Error::syntax(&self.name, (first_line + line - 1, column), problem, hint)
            }
            other => other,
        })?;
        for note in loaded.notes.into_iter().take(self.notes_left) {
            self.notes_left -= 1;
            self.options.context.control().warn(WarningKind::Input, note);
        }
        let (pattern, rule) = (loaded.universe.pattern(), loaded.universe.rule());
        if *rule != self.options.default_rule {
            let searched = &self.options.default_rule;
            let problem =
                format!("{place}: the pattern is in {rule}, but the search is in {searched}");
            let hint = phrase!["choose the rule for all of them with ", Term::Option("rule")];
            return Err(Error::invalid(problem, hint));
        }
        let Some(bounds) = pattern.bounds() else { return Ok(pattern.clone()) };
        if pattern.population() > MAX_CELLS || bounds.width > MAX_SIDE || bounds.height > MAX_SIDE {
            let problem =
                format!("{place}: a listed pattern may have 2^20 cells, and be 2^24 wide and high");
            let hint = phrase!["leave it out, and use ", Term::Operation("settle"), " on it"];
            return Err(Error::limit(problem, hint));
        }
        Ok(pattern.shift(-bounds.x, -bounds.y))
    }

    /// The next pattern's first line number, and its text with the comments before it.
    fn next_text(&mut self) -> Result<Option<(usize, String)>> {
        let Some(item) = self.items.next()? else { return Ok(None) };
        let text = item.text();
        self.patterns_read += 1;
        self.chain = Sha256::new().chain_update(self.chain).chain_update(&text).finalize().into();
        Ok(Some((item.first_line, text)))
    }
}

impl Round {
    /// The digest of the list, up to so many patterns of this round.
    pub(super) fn digest_after(&self, count: u64) -> Option<String> {
        self.chains.get(count as usize).map(hex)
    }

    /// Gives the findings the RLE of each pattern that they name. The first has this number.
    pub(super) fn keep_patterns(&self, first: u64, findings: &mut Findings) {
        findings.forget_unnamed_patterns();
        for number in findings.named_soups(usize::MAX).split_off(&first) {
            if !findings.patterns.contains_key(&number)
                && let Ok(rle) = rle_of(&self.patterns[(number - first) as usize])
            {
                findings.patterns.insert(number, rle);
            }
        }
    }
}

/// The cells alone, on one line.
fn rle_of(pattern: &Pattern) -> Result<String> {
    // What has been run is listed even after Ctrl-C.
    let unstoppable = pattern.context().with_control(pattern.control().uninterruptible());
    let mut file = Vec::new();
    // Any rule with enough states gives the same letters.
    let rule = if pattern.has_states() { Rule::with_every_state() } else { Rule::life() };
    Universe::new(pattern.in_context(&unstoppable)?, rule)?.write(Format::Rle, &mut file)?;
    let text = String::from_utf8_lossy(&file);
    Ok(text.lines().skip_while(|line| !is_header_text(line)).skip(1).collect())
}

fn hex(chain: &Chain) -> String {
    chain.iter().map(|byte| format!("{byte:02x}")).collect()
}
