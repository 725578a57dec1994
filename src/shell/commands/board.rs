//! The command that bounds the grid.

use super::examples;
use crate::error::{Error, Result};
use crate::rule::{Grid, Topology};
use crate::shell::failure::quoted;
use crate::shell::{Reply, Shell};

#[derive(clap::Subcommand)]
pub(crate) enum Command {
    /// Put the pattern on a board with edges, or print the board
    ///
    /// The board is centred on (0, 0), and cells outside it are dropped. It is the same thing as a
    /// rule's suffix: `board 96x72 wrap` is `:T96,72`.
    #[command(after_help = examples(&[
        "board 20x15 edge",
        "board 96x72 wrap",
        "board 0x68 wrap  # a tube, infinitely wide",
        "board :K40*,20  # a Klein bottle",
        "board infinite",
    ]))]
    Board {
        /// WIDTHxHEIGHT, where 0 is infinite; `infinite`; or a rule's suffix
        size: Option<String>,
        /// What lies past the edges [default: edge]
        edges: Option<Edges>,
    },
}

#[derive(Clone, Copy, clap::ValueEnum)]
pub(crate) enum Edges {
    /// Dead cells
    Edge,
    /// The opposite edge, as on a torus
    Wrap,
}

impl Command {
    pub(crate) fn run(self, shell: &mut Shell) -> Result<Reply> {
        let Self::Board { size, edges } = self;
        let Some(size) = size else {
            let words = in_words(shell.universe().rule().grid());
            return Ok(Reply::new().field("board", words.clone()).text(move |_| words.clone()));
        };
        shell.set_rule(shell.universe().rule().with_grid(parse(&size, edges)?))?;
        let rule = shell.universe().rule().clone();
        Ok(Reply::status(move |_| format!("the board is now {}: {rule}", in_words(rule.grid()))))
    }
}

fn parse(size: &str, edges: Option<Edges>) -> Result<Option<Grid>> {
    let is_number = |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
    let (width, height) = super::sides(size);
    if is_number(width) && is_number(height) {
        let letter = if matches!(edges, Some(Edges::Wrap)) { 'T' } else { 'P' };
        return format!("{letter}{width},{height}").parse().map(Some);
    }
    let problem = match (size == "infinite" || size.starts_with(':'), edges) {
        (true, None) if size == "infinite" => return Ok(None),
        (true, None) => return size.parse().map(Some),
        (true, Some(_)) => format!("{} takes neither `edge` nor `wrap`", quoted(size)),
        (false, _) => format!("{} is not the size of a board", quoted(size)),
    };
    Err(Error::invalid(problem, "write `board 20x15 edge`, `board 96x72 wrap` or `board infinite`"))
}

/// The arguments of `board` that give this grid.
fn in_words(grid: Option<&Grid>) -> String {
    let Some(grid) = grid else { return "infinite".to_owned() };
    let edges = if grid.topology() == Topology::Plane { Edges::Edge } else { Edges::Wrap };
    let size = format!("{}x{}", grid.width(), grid.height());
    match (parse(&size, Some(edges)).is_ok_and(|plain| plain == Some(*grid)), edges) {
        (true, Edges::Edge) => format!("{size} edge"),
        (true, Edges::Wrap) => format!("{size} wrap"),
        (false, _) => format!(":{grid}"),
    }
}
