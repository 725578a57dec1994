//! What the terminal has room for, and which colours it shows.

use std::io::{self, IsTerminal};

use crossterm::terminal;

use crate::render::{Depth, MAX_TEXT_SIDE, Size};

/// The size assumed where output is not a terminal.
const USUAL_SCREEN: (u16, u16) = (80, 24);

/// Whether the stream is a terminal whose user has not asked for plain text.
pub(super) fn wants_colour(stream: &impl IsTerminal) -> bool {
    stream.is_terminal() && !anstyle_query::no_color() && anstyle_query::term_supports_color()
}

/// The colours that a reply may use. One that is captured has none.
pub(super) fn colour_depth(is_captured: bool) -> Depth {
    if is_captured || !wants_colour(&io::stdout()) {
        Depth::None
    } else if anstyle_query::truecolor() {
        Depth::Full
    } else {
        Depth::Indexed
    }
}

/// The room for a picture: the screen, less a few lines for a caption and the prompt.
pub(super) fn room(is_captured: bool) -> Size {
    let known = io::stdout().is_terminal().then(terminal::size).and_then(Result::ok);
    let (width, height) =
        known.filter(|(columns, rows)| *columns > 0 && *rows > 0).unwrap_or(USUAL_SCREEN);
    // What is captured may be shown in one of the viewer's panels.
    let (columns, rows) = if is_captured { (4, 5) } else { (0, 3) };
    let less = |side: u16, spared: u16| side.saturating_sub(spared).clamp(1, MAX_TEXT_SIDE);
    Size::new(less(width, columns), less(height, rows))
}
