//! Searching many soups, or a list of patterns.

use std::io::{self, Read};
use std::ops::Range;
use std::path::{Path, PathBuf};

use super::checkpoint::Checkpoint;
use super::haul;
use super::list::PatternList;
use super::making::new_seed;
use crate::analysis::{self, DEFAULT_SOUP_GENERATIONS, Findings, SoupSymmetry, Soups, Supply};
use crate::control::Control;
use crate::error::{Error, Result};
use crate::event::WarningKind;
use crate::operations::argument::not_empty;
use crate::operations::census::SearchResult;
use crate::operations::change::chosen_rule;
use crate::operations::declaration::{Parameters, operation};
use crate::operations::source::{STANDARD_INPUT, open_named};
use crate::phrase::{Term, phrase};
use crate::rule::Rule;
use crate::universe::Universe;

/// The root of the seeds in a list, if none is given.
const LIST_ROOT: &str = "pattern_";

operation! {
    /// Take a census of many soups, on all cores
    ///
    /// A search that is interrupted gives the totals for the start of its range.
    Standalone "search": Search -> SearchResult;
    optional {
        /// Each soup's seed is this text and a number. Without it, one is made up
        #[parameter(value_name = "ROOT")]
        seed: Option<String>,
        /// The numbers, from the first up to but not including the last. B alone is 0..B
        #[parameter(value_name = "A..B", default = "0..10000")]
        range: Range<u64> where not_empty,
        /// Search in this rule instead of the universe's
        rule: Option<Rule>,
        /// Report a soup that has not settled by this generation [default: 131072]
        #[parameter(value_name = "GEN")]
        max: Option<u64>,
        /// One of Catagolue's symmetries, such as C2_1 or D4_+1, or stdin for patterns from there
        #[parameter(value_name = "S", default = "C1")]
        symmetry: String where is_supply,
        /// Run all the RLEs and apgcodes in this file in place of soups, numbered from A
        #[parameter(value_name = "FILE")]
        patterns: Option<PathBuf>,
        /// Save the totals to this file as it goes, and go on from those that are in it
        #[parameter(value_name = "FILE")]
        checkpoint: Option<PathBuf>,
        /// Also write the totals to this file, as a Catagolue haul
        #[parameter(value_name = "FILE")]
        haul: Option<PathBuf>,
    }
}

#[expect(clippy::ptr_arg, reason = "a check takes the type of its field")]
fn is_supply(name: &String) -> Result<()> {
    Supply::named(name).map(drop)
}

impl Search {
    fn perform(&self, current: &Universe) -> Result<SearchResult> {
        self.run_with(current, |path| match path == "-" {
            true => Ok((Box::new(io::stdin()), STANDARD_INPUT.to_owned())),
            false => open_named(path, current.pattern().control()),
        })
    }

    /// Whether its patterns come from standard input.
    #[cfg(feature = "cli")]
    pub(crate) fn reads_standard_input(&self) -> bool {
        match &self.patterns {
            Some(path) => path == "-",
            None => matches!(Supply::named(&self.symmetry), Ok(Supply::List(_))),
        }
    }

    /// `open` stands in for [`open_named`], and is given `-` for standard input.
    pub(crate) fn run_with(
        &self,
        current: &Universe,
        open: impl FnOnce(&Path) -> Result<(Box<dyn Read>, String)>,
    ) -> Result<SearchResult> {
        self.check()?;
        self.check_files_differ()?;
        let control = current.pattern().control();
        let mut checkpoint = Checkpoint::open(self.checkpoint.as_deref(), control)?;
        let search = self.settings(current, checkpoint.root())?;
        search.check()?;
        self.haul.as_ref().map_or(Ok(()), |path| haul::check(path, &search))?;
        let mut result = SearchResult { findings: Findings::default(), search };
        match result.search.supply {
            Supply::Soups(symmetry) => {
                checkpoint.resume(&mut result, &self.range)?;
                self.run_soups(symmetry, &mut result, &checkpoint, control)?;
            }
            Supply::List(_) => {
                checkpoint.resume(&mut result, &(self.range.start..u64::MAX))?;
                let (source, name) = open(self.patterns.as_deref().unwrap_or(Path::new("-")))?;
                let list = PatternList::new(
                    source,
                    name,
                    current,
                    &result.search.rule,
                    self.rule.is_some(),
                );
                self.run_list(list, &mut result, &checkpoint, control)?;
            }
        }
        self.haul.as_ref().map_or(Ok(()), |path| haul::write(path, &result))?;
        Ok(result)
    }

    fn check_files_differ(&self) -> Result<()> {
        let files =
            [("patterns", &self.patterns), ("checkpoint", &self.checkpoint), ("haul", &self.haul)];
        let real = |path: &PathBuf| path.canonicalize().or_else(|_| std::path::absolute(path)).ok();
        let files = files.map(|(name, path)| (name, path.as_ref().and_then(real)));
        for [(one, path), (other, other_path)] in
            [[0, 1], [0, 2], [1, 2]].map(|it| it.map(|at| &files[at]))
        {
            if path.is_some() && path == other_path {
                let problem =
                    phrase![Term::Option(one), " and ", Term::Option(other), " name the same file"];
                return Err(Error::invalid(problem, "give each a file of its own"));
            }
        }
        Ok(())
    }

    /// A search with no seed of its own goes on with the `saved_root`.
    fn settings(
        &self,
        current: &Universe,
        saved_root: Option<&str>,
    ) -> Result<analysis::SearchSettings> {
        let supply = match (Supply::named(&self.symmetry)?, &self.patterns) {
            (Supply::Soups(SoupSymmetry::ASYMMETRIC), Some(_)) => Supply::list(),
            (Supply::Soups(_), Some(_)) => {
                let problem = "a list of patterns is run as it is, with no symmetry";
                return Err(Error::invalid(
                    problem,
                    phrase!["leave out ", Term::Option("symmetry")],
                ));
            }
            (supply, _) => supply,
        };
        let root = match self.seed.as_deref().or(saved_root) {
            Some(root) => root.to_owned(),
            None if matches!(supply, Supply::List(_)) => LIST_ROOT.to_owned(),
            None => new_seed(current),
        };
        let rule = chosen_rule(current, self.rule.as_ref().unwrap_or(current.rule()), false)?;
        Ok(analysis::SearchSettings {
            rule: rule.without_marks().unwrap_or(rule),
            root,
            supply,
            max_generations: self.max.unwrap_or(DEFAULT_SOUP_GENERATIONS),
        })
    }

    fn run_soups(
        &self,
        symmetry: SoupSymmetry,
        result: &mut SearchResult,
        checkpoint: &Checkpoint,
        control: &Control,
    ) -> Result<()> {
        let soups = Soups::Made(symmetry, self.range.start + result.soups()..self.range.end);
        let SearchResult { search, findings } = result;
        let mut save = |findings: &mut Findings| checkpoint.save(search, findings, None);
        search.run(&soups, findings, checkpoint.is_kept().then_some(&mut save), control)?;
        save(findings);
        let (done, wanted) = (findings.soups(), self.range.end - self.range.start);
        if done < wanted {
            let message = format!("interrupted: the totals cover {done} of {wanted} soups");
            control.warn(WarningKind::Incomplete, message);
        }
        Ok(())
    }

    /// A list may be endless, so it is read and run in rounds.
    fn run_list(
        &self,
        mut list: PatternList,
        result: &mut SearchResult,
        checkpoint: &Checkpoint,
        control: &Control,
    ) -> Result<()> {
        let SearchResult { search, findings } = result;
        list.skip(findings.soups(), checkpoint.digest())?;
        loop {
            let first = self.range.start + findings.soups();
            let (round, outcome) = list.read_round(u64::MAX - first);
            let before = findings.soups();
            let mut save = |findings: &mut Findings| {
                round.keep_patterns(first, findings);
                checkpoint.save(search, findings, round.digest_after(findings.soups() - before));
            };
            let soups = Soups::Listed(first, &round.patterns);
            search.run(&soups, findings, checkpoint.is_kept().then_some(&mut save), control)?;
            save(findings);
            if control.check().is_err() {
                let message =
                    format!("interrupted: the totals cover {} patterns", findings.soups());
                control.warn(WarningKind::Incomplete, message);
                return Ok(());
            }
            if outcome?.is_break() {
                return Ok(());
            }
        }
    }
}
