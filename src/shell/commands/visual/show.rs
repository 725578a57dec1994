//! `show`: one picture, as small as the pattern allows.

use ratatui::layout::Size;

use super::{colour_depth, room, text_size};
use crate::error::Result;
use crate::geometry::Int;
use crate::render::{Camera, Depth, Glyphs, Theme, subject, text};
use crate::shell::commands::Region;
use crate::shell::{Reply, Shell};
use crate::universe::Pattern;

#[derive(clap::Args)]
pub(crate) struct Show {
    #[command(flatten)]
    region: Region,
    /// At most this many characters [default: the terminal's size]
    #[arg(long, value_name = "COLUMNSxROWS", value_parser = text_size)]
    size: Option<Size>,
    /// Keep to half blocks, for a font that has no braille
    #[arg(long)]
    blocks: bool,
}

impl Show {
    pub(super) fn run(self, shell: &Shell) -> Result<Reply> {
        let (pattern, rule) =
            (self.region.of(shell.universe().pattern())?, shell.universe().rule());
        let Some(subject) = self.region.region.or_else(|| subject(pattern.bounds(), rule)) else {
            return Ok(Reply::new().text(|_| "empty".to_owned()));
        };
        let room = self.size.unwrap_or_else(|| room(shell));
        let depth = colour_depth(shell);
        let is_blocky = self.blocks || pattern.is_coloured() && depth != Depth::None;
        let glyphs = if is_blocky { Glyphs::Blocks } else { Glyphs::Braille };
        let camera = Camera::around(&pattern, rule, &subject, room, glyphs);
        let mut lines =
            depth.lines(text::draw(&pattern, rule, &camera, theme_for(&pattern, &camera, depth))?);
        lines.extend(scale_note(&camera));
        Ok(Reply::new()
            .stream(move |output, _| lines.iter().try_for_each(|line| writeln!(output, "{line}"))))
    }
}

/// Plain cells look best in the terminal's own colours. Shades and colours need a known background.
pub(super) fn theme_for(
    pattern: &Pattern,
    camera: &Camera,
    depth: Depth,
) -> Option<&'static Theme> {
    (depth != Depth::None && (pattern.is_coloured() || camera.zoom() > 0)).then_some(&Theme::DARK)
}

/// Says so if a dot is more than one cell.
pub(super) fn scale_note(camera: &Camera) -> Option<String> {
    let side = match camera.zoom() {
        0 => return None,
        zoom @ ..=10 => Int::power_of_two(zoom).to_string(),
        zoom => format!("2^{zoom}"),
    };
    Some(format!("each dot is {side} × {side} cells"))
}
