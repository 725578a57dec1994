//! Commands that bring patterns in and take them out.

use std::path::Path;
use std::sync::Arc;

use clap::builder::OsStringValueParser;
use clap::{Arg, ArgMatches};

use super::adapter::Command;
use crate::error::Result;
use crate::geometry::Rect;
use crate::operations::{Load, Operation, Save, cropped};
use crate::phrase::printable;
use crate::shell::reply::Reply;
use crate::shell::session::Shell;
use crate::shell::{subjects, syntax};
use crate::universe::{Edition, Pattern, Universe};

const PICTURE_FLAGS: [&str; 9] =
    ["size", "cell_size", "grid", "no_grid", "theme", "frames", "step", "delay", "core"];

pub(super) fn commands() -> Vec<Command> {
    vec![
        Command::on_shell("new", New::run).examples(&["new"]),
        Command::of(|shell, load: Load, _| shell.load(load.run(shell.universe())?))
            .summary("Replace the universe with a pattern, its rule and its generation")
            .details("An RLE pasted at the prompt loads without this command.")
            .with_words("pattern")
            .with_arguments(&["pattern"], |pattern| {
                pattern.help(
                    "A file, `-`, a built-in name, RLE text, an apgcode, a board code or @NAME",
                )
            })
            .examples(&[
                "load gosper-gun",
                "load downloads/breeder.rle",
                "load 'bo$2bo$3o!' --rule HighLife",
                "load xp15_4r4z4r4",
            ]),
        saving(Command::of(|shell, options: Save, _| {
            let reply = save(&options, shell.universe())?;
            if options.keeps_everything(shell.universe()) {
                shell.saved = Some(Edition::of(shell.universe()));
            }
            Ok(reply)
        }))
        .examples(&[
            "save gun.rle",
            "save far.mc.gz",
            "save corner.rle --region 0,0,100,50",
            "save -  # RLE, to copy from the screen",
        ]),
        saving(convert()).examples(&[
            "convert breeder.rle breeder.mc",
            "convert gosper-gun - --at 2^40 --region 0,0,100,100",
        ]),
        Command::on_shell("store", StoreArguments::run).examples(&[
            "store gun",
            "store corner --region 0,0,10,10",
            "paste @gun 100 0 --transform flip-x",
        ]),
    ]
}

/// Start again with no cells, in the same rule, board and colour mode
#[derive(clap::Args)]
struct New;

impl New {
    fn run(&self, shell: &mut Shell) -> Result<Reply> {
        let rule = shell.universe().rule().clone();
        shell.load(Universe::new(Pattern::empty(shell.context()), rule)?)
    }
}

/// The help that `save` and `convert` share.
fn saving(command: Command) -> Command {
    let help = "The file, whose extension chooses the format, or `-` for standard output";
    command
        .with_arguments(&["file"], |file| file.help(help))
        .with_arguments(&PICTURE_FLAGS, |flag| flag.help_heading("Pictures (png, svg, gif)"))
}

fn save(options: &Save, universe: &Universe) -> Result<Reply> {
    Ok(options.run(universe)?.map_or_else(|| saved(&options.file), |it| Reply::new().contents(it)))
}

pub(super) fn saved(file: &Path) -> Reply {
    let text = format!("saved {}", printable(&file.to_string_lossy()));
    Reply::status(move |_| text.clone())
}

/// `save`, of a pattern that comes before the file.
fn convert() -> Command {
    const INPUT: &str = "pattern";
    let input =
        Arg::new(INPUT).value_name("IN").required(true).value_parser(OsStringValueParser::new());
    let syntax = clap::Command::new("convert")
        .about("Load a pattern, advance it and save it, leaving the universe alone")
        .arg(input.help("Any PATTERN, or `-` for standard input"))
        .args(syntax::preparation_flags())
        .args(syntax::arguments(Save::DECLARATION.parameters));
    let handler = |shell: &mut Shell, matches: &ArgMatches| {
        let source = matches.get_raw(INPUT).into_iter().flatten().next().unwrap_or_default();
        let universe = subjects::open(shell, source, &syntax::preparation(matches)?)?;
        shell.emit(save(&syntax::call(Save::DECLARATION, matches)?.options()?, &universe)?)
    };
    Command { syntax, handler: Arc::new(handler) }
        .with_arguments(&["file"], |it| it.value_name("OUT"))
}

/// Remember the pattern as @NAME, for use wherever a PATTERN goes
#[derive(clap::Args)]
struct StoreArguments {
    /// Letters, digits, `-` and `_`
    name: String,
    /// Only this rectangle, such as -50,-50,100,100
    #[arg(long, value_name = "X,Y,W,H")]
    region: Option<Rect>,
}

impl StoreArguments {
    fn run(&self, shell: &mut Shell) -> Result<Reply> {
        let stored =
            shell.remember(&self.name, cropped(shell.universe(), self.region.as_ref())?)?;
        Ok(Reply::status(move |_| format!("stored as {stored}")))
    }
}
