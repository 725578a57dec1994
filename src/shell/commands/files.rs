//! Commands that bring patterns in and take them out.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::{Region, examples, pictures, summary};
use crate::error::{Error, Result};
use crate::formats::{self, Format, printable};
use crate::rule::Rule;
use crate::shell::failure::quoted;
use crate::shell::subjects::Preparation;
use crate::shell::{Reply, Shell};
use crate::universe::{Pattern, Universe};

#[derive(clap::Subcommand)]
pub(crate) enum Command {
    /// Start again with no cells, in the same rule, board and colour mode
    #[command(after_help = examples(&["new"]))]
    New,
    /// Replace the universe with a pattern, its rule and its generation
    ///
    /// A file that names no rule is B3/S23; RLE text and apgcodes keep the current rule. An RLE
    /// pasted at the prompt loads without this command.
    #[command(after_help = examples(&[
        "load gosper-gun",
        "load downloads/breeder.rle",
        "load 'bo$2bo$3o!' --rule HighLife",
        "load xp15_4r4z4r4",
    ]))]
    Load {
        /// A file, `-`, a built-in name, RLE text, an apgcode, a board code or @NAME
        #[arg(required = true)]
        pattern: Vec<String>,
        /// Run the pattern in this rule instead of its own
        #[arg(long)]
        rule: Option<Rule>,
    },
    /// Write the universe to a pattern file or a picture
    ///
    /// RLE and macrocell keep the rule, position and generation. A name that ends in .gz is
    /// compressed. An old file is replaced only once the new one is whole.
    #[command(after_help = examples(&[
        "save gun.rle",
        "save far.mc.gz",
        "save corner.rle --region 0,0,100,50",
        "save -  # RLE, to copy from the screen",
    ]))]
    Save {
        /// The file, whose extension chooses the format, or `-` for standard output
        file: PathBuf,
        #[command(flatten)]
        output: Output,
    },
    /// Load a pattern, advance it and save it, leaving the universe alone
    #[command(after_help = examples(&[
        "convert breeder.rle breeder.mc",
        "convert gosper-gun - --at 2^40 --region 0,0,100,100",
    ]))]
    Convert {
        /// Any PATTERN, or `-` for standard input
        #[arg(value_name = "IN")]
        pattern: String,
        /// The file, whose extension chooses the format, or `-` for standard output
        #[arg(value_name = "OUT")]
        file: PathBuf,
        #[command(flatten)]
        preparation: Preparation,
        #[command(flatten)]
        output: Output,
    },
    /// Remember the pattern as @NAME, for use wherever a PATTERN goes
    #[command(after_help = examples(&["store gun", "paste @gun 100 0 --transform flip-x"]))]
    Store {
        /// Letters, digits, `-` and `_`
        name: String,
    },
}

#[derive(clap::Args)]
pub(crate) struct Output {
    #[command(flatten)]
    region: Region,
    /// The format, whatever the extension says
    #[arg(long)]
    format: Option<String>,
    #[command(flatten)]
    picture: pictures::Flags,
}

impl Command {
    pub(crate) fn run(self, shell: &mut Shell) -> Result<Reply> {
        match self {
            Self::New => {
                let rule = shell.universe().rule().clone();
                load(shell, Universe::new(Pattern::empty(shell.context()), rule)?)
            }
            Self::Load { pattern, rule } => {
                load(shell, shell.open_in(&pattern.join(" "), rule.as_ref())?)
            }
            Self::Save { file, output } => output.save(shell, shell.universe(), file),
            Self::Convert { pattern, file, preparation, output } => {
                output.save(shell, &preparation.open(shell, &pattern)?, file)
            }
            Self::Store { name } => store(shell, name.strip_prefix('@').unwrap_or(&name)),
        }
    }
}

/// Makes a pattern that has been read the shell's universe, keeping colour mode if that is on.
pub(crate) fn load(shell: &mut Shell, mut universe: Universe) -> Result<Reply> {
    let old = shell.universe().clone();
    if old.pattern().is_coloured() && !universe.pattern().is_coloured() {
        universe.set_pattern(universe.pattern().with_colour(true))?;
    }
    shell.start_from(universe.clone());
    let rule_changed = old.rule() != universe.rule();
    let colour_changed = old.pattern().is_coloured() != universe.pattern().is_coloured();
    Ok(Reply::status(move |_| {
        let mut text = introduce(&universe);
        if rule_changed {
            text += &format!("\nthe rule is now {}", universe.rule());
        }
        if colour_changed {
            text += "\ncolour mode is now on";
        }
        text
    }))
}

/// `Glider: generation 0, population 5`
pub(crate) fn introduce(universe: &Universe) -> String {
    match &universe.description().name {
        Some(name) => format!("{}: {}", printable(name), summary(universe)),
        None => summary(universe),
    }
}

fn store(shell: &mut Shell, name: &str) -> Result<Reply> {
    if name.is_empty() || !name.chars().all(|c| c.is_alphanumeric() || c == '-' || c == '_') {
        let problem = format!("{} cannot be a name", quoted(name));
        return Err(Error::invalid(problem, "use letters, digits, `-` and `_`"));
    }
    shell.remember(name);
    let text = format!("stored as @{name}");
    Ok(Reply::status(move |_| text.clone()))
}

/// What `--format` takes, and a file's name may end in.
pub(crate) fn format_names() -> Vec<&'static str> {
    let patterns = Format::ALL.into_iter().flat_map(Format::names).copied();
    patterns.chain(pictures::FORMATS).collect()
}

impl Output {
    fn save(&self, shell: &Shell, universe: &Universe, path: PathBuf) -> Result<Reply> {
        let destination = Destination { path };
        let extension = destination.path.extension().map(|text| text.to_string_lossy().into());
        let name = self.format.clone().or(extension).unwrap_or_default().to_lowercase();
        if pictures::FORMATS.contains(&name.as_str()) {
            let region = self.region.region.as_ref();
            return pictures::save(shell, universe, region, &name, &self.picture, &destination);
        }
        if !["", "gz"].contains(&name.as_str()) && name.parse::<Format>().is_err() {
            let hint = format!("as the extension or --format, use {}", format_names().join(", "));
            return Err(Error::invalid(format!("{} is not a format", quoted(&name)), hint));
        }
        let format: Option<Format> = self.format.as_deref().map(str::parse).transpose()?;
        if self.picture != pictures::Flags::default() {
            let hint = format!("leave them out, or save as {}", pictures::FORMATS.join(", "));
            return Err(Error::invalid("some of these flags are only for pictures", hint));
        }
        let mut universe = universe.clone();
        if self.region.region.is_some() {
            universe.set_pattern(self.region.of(universe.pattern())?)?;
        }
        if destination.is_standard_output() {
            let format = format.unwrap_or(Format::Rle);
            return destination.write(shell, move |out| formats::write(&universe, format, out));
        }
        Ok(destination.saved(shell, &formats::save(&universe, &destination.path, format)?))
    }
}

/// A file, or standard output.
pub(crate) struct Destination {
    pub(crate) path: PathBuf,
}

impl Destination {
    pub(crate) fn is_standard_output(&self) -> bool {
        self.path == Path::new("-")
    }

    /// Saves what `write` writes, and shows the warnings that it gives.
    pub(crate) fn write(
        &self,
        shell: &Shell,
        write: impl Fn(&mut dyn Write) -> Result<Vec<String>> + Send + 'static,
    ) -> Result<Reply> {
        if !self.is_standard_output() {
            return Ok(self.saved(shell, &formats::write_atomically(&self.path, write)?));
        }
        let console = shell.console().clone();
        Ok(Reply::new().stream(move |output, _| {
            let warnings = write(output).map_err(io::Error::other)?;
            output.flush()?;
            warnings.iter().for_each(|warning| console.warn(warning));
            Ok(())
        }))
    }

    fn saved(&self, shell: &Shell, warnings: &[String]) -> Reply {
        warnings.iter().for_each(|warning| shell.warn(warning));
        let text = format!("saved {}", printable(&self.path.to_string_lossy()));
        Reply::status(move |_| text.clone())
    }
}
