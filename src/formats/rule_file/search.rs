//! Finds the rule file that a name stands for.
//!
//! The order is: the pattern's own text, its zip archive, the folders that the user has named, the
//! pattern's folder, the user's data folder, the built-in tables, an installed Golly's folders, and
//! the rule in force.

use std::env;
use std::path::{Path, PathBuf};

use super::sections::Text;
use super::{table, tree};
use crate::error::{Error, Result};
use crate::formats::bytes::{ByteSource, PackedRule};
use crate::formats::text::Lines;
use crate::phrase::{Term, excerpt, nearest, phrase, printable};
use crate::rule::{Dynamics, Legend, Rule, built_in_table, refuse_file_name, rule_names};
use crate::universe::Context;

/// A list of folders, separated as in `PATH`.
const FOLDERS_VARIABLE: &str = "LIFELEAP_RULES";

/// Golly's own rules, and under the home folder those of its user.
const GOLLY_FOLDERS: [&str; 2] = ["/usr/local/share/golly/Rules", "/usr/share/golly/Rules"];
const GOLLY_HOME_FOLDERS: [&str; 4] = [
    ".golly/Rules",
    ".local/share/golly/Rules",
    "Library/Application Support/Golly/Rules",
    "AppData/Roaming/Golly/Rules",
];

impl Context {
    /// Reads a rule in any notation, or finds its rule file.
    ///
    /// ```
    /// use lifeleap::Context;
    ///
    /// let context = Context::default().with_rule_folders(["my-rules"]);
    /// assert_eq!(context.rule("WireWorld:T50")?.states(), 4);
    /// assert!(context.rule("NoSuchRule").unwrap_err().to_string().contains("my-rules"));
    /// # Ok::<(), lifeleap::Error>(())
    /// ```
    pub fn rule(&self, text: &str) -> Result<Rule> {
        find_rule(&Rule::parse_or_name(text)?, self)
    }
}

/// The rule itself, unless it is only a name.
pub(crate) fn find_rule(rule: &Rule, context: &Context) -> Result<Rule> {
    SearchPath { context, packed: &[], folder: None, in_force: None }.find(rule, None)
}

/// A name as part of a file's name. With no separator in it, it cannot lead out of a folder.
pub(in crate::formats) fn file_stem(name: &str) -> String {
    name.replace(['/', '\\', ':'], "_")
}

/// Where the rule files for one pattern may be.
#[derive(Clone, Copy)]
pub(in crate::formats) struct SearchPath<'a> {
    pub(in crate::formats) context: &'a Context,
    pub(in crate::formats) packed: &'a [PackedRule],
    /// The folder that holds the pattern's file.
    pub(in crate::formats) folder: Option<&'a Path>,
    pub(in crate::formats) in_force: Option<&'a Rule>,
}

/// A place to look in.
enum Location<'a> {
    Archive,
    Folder(&'a Path),
    BuiltIn,
}

impl SearchPath<'_> {
    /// Whether the pattern's archive has this rule.
    pub(in crate::formats) fn has_packed(&self, name: &str) -> bool {
        self.packed.iter().any(|file| file.stem == file_stem(name))
    }

    /// The rule's file in one of the user's folders.
    pub(in crate::formats) fn users_file(&self, name: &str) -> Option<PathBuf> {
        let file = format!("{}.rule", file_stem(name));
        self.user_folders().iter().map(|folder| folder.join(&file)).find(|path| path.is_file())
    }

    /// The rule itself, unless it is only a name. `own` is a rule file within the pattern's text.
    pub(in crate::formats) fn find(&self, rule: &Rule, own: Option<&Text>) -> Result<Rule> {
        if *rule.dynamics() != Dynamics::Named {
            return Ok(rule.clone());
        }
        let (name, folders) = (rule.name(), [self.user_folders(), golly_folders()]);
        let [users, gollys] =
            folders.each_ref().map(|all| all.iter().map(|it| Location::Folder(it)));
        let locations: Vec<Location> = [Location::Archive]
            .into_iter()
            .chain(users)
            .chain([Location::BuiltIn])
            .chain(gollys)
            .collect();

        // A file with neither table nor tree still gives its colours and names.
        let mut texts: Vec<Text> = Vec::new();
        let mut found = own.map(|text| self.rule_in(name, text, true)).transpose()?.flatten();
        for location in &locations {
            if found.is_some() {
                break;
            }
            if let Some(text) = self.read(location, name, "rule")? {
                found = self.rule_in(name, &text, matches!(location, Location::Archive))?;
                texts.push(text);
            }
            found = found.map_or_else(|| self.other_rule_at(location, name), |it| Ok(Some(it)))?;
        }
        if found.is_none()
            && let Some(in_force) = self.in_force.and_then(|it| it.standing_for(rule))
        {
            return Ok(in_force);
        }
        let found =
            found.ok_or_else(|| match texts.iter().find_map(|text| text.lines.first()) {
                Some(first) => first.error(
                    &first.text,
                    "the rule file has no `@TABLE` or `@TREE`",
                    "write that heading alone on a line",
                ),
                None => {
                    refuse_file_name(name).unwrap_or_else(|| self.missing(name, &folders.concat()))
                }
            })?;

        if let Some((family, _)) = name.rsplit_once('-').filter(|_| found.legend().is_some()) {
            let shared =
                |location| self.read(location, &format!("{family}-shared"), "rule").transpose();
            texts.extend(locations.iter().find_map(shared).transpose()?);
        }
        let Some(mut legend) = found.legend().map(|legend| Legend::clone(legend)) else {
            return Ok(found.with_grid(rule.grid().copied()));
        };
        // The first file that has a section gives it.
        own.into_iter()
            .chain(&texts)
            .any(|text| text.read_colours(&mut legend, self.context.control()));
        own.into_iter().chain(&texts).any(|text| text.read_names(&mut legend));
        Ok(found.with_legend(legend).with_grid(rule.grid().copied()))
    }

    fn rule_in(&self, name: &str, text: &Text, is_with_pattern: bool) -> Result<Option<Rule>> {
        let rule = text.automaton(self.context.control())?.map(|it| Rule::of_automaton(name, it));
        Ok(rule.map(|rule| if is_with_pattern { rule.with_text(&text.joined(name)) } else { rule }))
    }

    /// One that is built in, or in the older files that hold a bare table or tree.
    fn other_rule_at(&self, location: &Location, name: &str) -> Result<Option<Rule>> {
        if let Location::BuiltIn = location {
            return Ok(built_in_table(name));
        }
        for extension in ["table", "tree"] {
            if let Some(Text { lines, .. }) = &self.read(location, name, extension)?
                && let Some(first) = lines.first()
            {
                let automaton = match extension {
                    "table" => table::read(&first.place, lines, self.context.control()),
                    _ => tree::read(&first.place, lines),
                };
                return Ok(Some(Rule::of_automaton(name, automaton?)));
            }
        }
        Ok(None)
    }

    fn read(&self, location: &Location, name: &str, extension: &str) -> Result<Option<Text>> {
        let (stem, control) = (file_stem(name), self.context.control());
        let is_wanted = |file: &&PackedRule| file.stem == stem && file.extension == extension;
        let mut source = match location {
            Location::Archive if let Some(file) = self.packed.iter().find(is_wanted) => {
                ByteSource::of_bytes(file.contents()?, &file.name, control)
            }
            Location::Folder(folder)
                if let path = folder.join(format!("{stem}.{extension}"))
                    && path.is_file() =>
            {
                ByteSource::open(&path, control)?
            }
            _ => return Ok(None),
        };
        let name = source.name().to_owned();
        Text::of(Lines::new(&mut source, &name).rest(), control).map(Some)
    }

    fn user_folders(&self) -> Vec<PathBuf> {
        let listed = env::var_os(FOLDERS_VARIABLE).unwrap_or_default();
        let listed = env::split_paths(&listed).filter(|folder| !folder.as_os_str().is_empty());
        let own = self.folder.map(|it| if it.as_os_str().is_empty() { Path::new(".") } else { it });
        let data = dirs::data_dir().map(|data| data.join("lifeleap").join("rules"));
        let named = self.context.rule_folders().iter().cloned();
        named.chain(listed).chain(own.map(Path::to_owned)).chain(data).collect()
    }

    fn missing(&self, name: &str, folders: &[PathBuf]) -> Error {
        let files =
            folders.iter().flat_map(|folder| folder.read_dir().into_iter().flatten().flatten());
        let files =
            files.filter_map(|file| Some(file.file_name().to_str()?.strip_suffix(".rule")?.into()));
        let known: Vec<String> = rule_names().map(String::from).chain(files).collect();
        let hint = match nearest(name, known.iter().map(String::as_str)) {
            _ if Path::new(&format!("{}.rule", file_stem(name))).is_file() => {
                phrase!["it is in the current folder; name that, as `.`, with ", Term::RuleFolders]
            }
            Some(meant) => format!("did you mean {}?", printable(meant)).into(),
            None => phrase![
                "write a rule such as B3/S23 or 345/2/4, or name its file's folder with ",
                Term::RuleFolders
            ],
        };
        let folders: Vec<String> = folders.iter().map(|it| it.display().to_string()).collect();
        let (name, file) = (excerpt(name), excerpt(&file_stem(name)));
        let searched = printable(&folders.join(", ")).into_owned();
        let problem =
            format!("invalid rule `{name}`: unknown rule, and no {file}.rule is in {searched}");
        Error::invalid(problem, hint)
    }
}

/// Those of Golly's rule folders that exist on this machine.
fn golly_folders() -> Vec<PathBuf> {
    let own = env::home_dir().map(|home| GOLLY_HOME_FOLDERS.map(|folder| home.join(folder)));
    let all = own.into_iter().flatten().chain(GOLLY_FOLDERS.map(PathBuf::from));
    all.filter(|folder| folder.is_dir()).collect()
}
