//! Real pixels in a terminal: whether it shows them, and the escape codes for a picture.

use std::fmt::Write;
use std::io::{self, IsTerminal};
use std::sync::OnceLock;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use clap::{Arg, ValueEnum};
use crossterm::cursor::{MoveDown, MoveRight, RestorePosition, SavePosition};
use crossterm::terminal::window_size;
use image::{DynamicImage, RgbImage};
use ratatui_image::picker::cap_parser::QueryStdioOptions;
use ratatui_image::picker::{Picker, ProtocolType};
use ratatui_image::protocol::iterm2::Iterm2;
use ratatui_image::protocol::sixel::Sixel;

use super::screen::wants_colour;
use crate::control::Control;
use crate::error::{Error, Result};
use crate::render::{Image, Size};

pub(super) const FLAG: &str = "graphics";
pub(super) const HELP: &str =
    "Real pixels by this protocol, or characters [default: $LIFELEAP_GRAPHICS, or auto]";
const VARIABLE: &str = "LIFELEAP_GRAPHICS";

/// A character's size in pixels, where the terminal does not say.
const USUAL_FONT: Size = Size::new(8, 16);

/// A terminal that does not answer in this time shows no pixels.
const ANSWER_MILLISECONDS: i32 = 1000;

/// In pixels. xterm drops a larger picture.
const MAX_TILE_SIDE: u16 = 990;

/// The most text in one of kitty's escape codes.
const KITTY_CHUNK: usize = 4096;

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub(super) enum GraphicsChoice {
    Auto,
    Braille,
    Kitty,
    Sixel,
    Iterm2,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Protocol {
    Kitty,
    Sixel,
    Iterm2,
}

/// How long a picture stays.
#[derive(Clone, Copy)]
pub(super) enum Stay {
    ForGood,
    UntilNext,
}

pub(super) fn flag() -> Arg {
    Arg::new(FLAG)
        .long(FLAG)
        .value_name("KIND")
        .value_parser(clap::value_parser!(GraphicsChoice))
        .help(HELP)
}

/// What the flag asks for, or else what the terminal has. `None` is characters.
pub(super) fn protocol(flag: Option<GraphicsChoice>) -> Result<Option<Protocol>> {
    let preferred = || match std::env::var(VARIABLE).unwrap_or_default().as_str() {
        "" => Ok(GraphicsChoice::Auto),
        name => GraphicsChoice::from_str(name, true).map_err(|_| {
            let problem = format!("{VARIABLE} names no kind of graphics");
            Error::invalid(problem, "set it to auto, braille, kitty, sixel or iterm2")
        }),
    };
    Ok(match flag.map_or_else(preferred, Ok)? {
        GraphicsChoice::Auto if may_ask() => ask(),
        GraphicsChoice::Auto | GraphicsChoice::Braille => None,
        GraphicsChoice::Kitty => Some(Protocol::Kitty),
        GraphicsChoice::Sixel => Some(Protocol::Sixel),
        GraphicsChoice::Iterm2 => Some(Protocol::Iterm2),
    })
}

/// Asking swallows what was typed ahead, and waits if nothing answers. So only a terminal that knows
/// its size in pixels is asked. A multiplexer would lose the picture when it redraws.
fn may_ask() -> bool {
    let is_multiplexed = std::env::var_os("TMUX").is_some()
        || std::env::var("TERM").is_ok_and(|it| it.starts_with("tmux") || it.starts_with("screen"));
    #[cfg(unix)]
    if !super::modes::is_in_foreground() {
        return false;
    }
    wants_colour(&io::stdout())
        && io::stdin().is_terminal()
        && reported_font().is_some()
        && !is_multiplexed
}

fn ask() -> Option<Protocol> {
    static ANSWER: OnceLock<Option<Protocol>> = OnceLock::new();
    *ANSWER.get_or_init(|| {
        let options = QueryStdioOptions { timeout_ms: ANSWER_MILLISECONDS, ..Default::default() };
        match Picker::from_query_stdio_with_options(options).ok()?.protocol_type() {
            ProtocolType::Halfblocks => None,
            ProtocolType::Kitty => Some(Protocol::Kitty),
            ProtocolType::Sixel => Some(Protocol::Sixel),
            ProtocolType::Iterm2 => Some(Protocol::Iterm2),
        }
    })
}

fn reported_font() -> Option<Size> {
    let window = window_size().ok()?;
    let side = |pixels: u16, characters: u16| pixels.checked_div(characters).filter(|it| *it > 1);
    Some(Size::new(side(window.width, window.columns)?, side(window.height, window.rows)?))
}

/// The size of a character in pixels.
pub(super) fn font() -> Size {
    reported_font().unwrap_or(USUAL_FONT)
}

impl Protocol {
    /// The codes that put the picture at the cursor, and leave the cursor there.
    pub(super) fn encode(self, image: Image, stay: Stay, control: &Control) -> Result<String> {
        if self == Self::Kitty {
            return kitty(&image, stay, control);
        }
        let (font, [width, height]) = (font(), [image.width, image.height].map(|it| it as u32));
        let pixels = RgbImage::from_raw(width, height, image.pixels.into_flattened());
        let whole = DynamicImage::from(pixels.expect("an image has all its pixels"));
        let mut codes = SavePosition.to_string();
        for (row, top, height) in tiles(height, font.height) {
            for (column, left, width) in tiles(width, font.width) {
                control.check()?;
                // A move by 0 would be one by 1.
                codes.extend((row > 0).then(|| MoveDown(row).to_string()));
                codes.extend((column > 0).then(|| MoveRight(column).to_string()));
                codes += &self.encode_tile(whole.crop_imm(left, top, width, height))?;
                codes += &RestorePosition.to_string();
            }
        }
        Ok(codes)
    }

    fn encode_tile(self, tile: DynamicImage) -> Result<String> {
        // The crate first blanks an area, which flickers. A tile is opaque, so one character will do.
        let blanked = (1, 1).into();
        let codes = match self {
            Self::Sixel => Sixel::new(tile, blanked, false).map(|it| it.data),
            _ => Iterm2::new(tile, blanked, false).map(|it| it.data),
        };
        codes.map_err(|error| {
            Error::invalid(format!("cannot show pixels: {error}"), "try `--graphics braille`")
        })
    }
}

/// Cuts a side into whole characters. Gives each tile's first character, first pixel and length.
fn tiles(pixels: u32, each: u16) -> impl Iterator<Item = (u16, u32, u32)> {
    let length = u32::from((MAX_TILE_SIDE / each).max(1) * each);
    let tile =
        move |start: u32| ((start / u32::from(each)) as u16, start, length.min(pixels - start));
    (0..pixels).step_by(length as usize).map(tile)
}

/// The crate draws with Unicode placeholders, which kitty shows as boxes before version 0.28. A plain
/// placement works in every version, and is a PNG in a few codes.
fn kitty(image: &Image, stay: Stay, control: &Control) -> Result<String> {
    let mut png = Vec::new();
    image.write_png(control, &mut png).map_err(Error::of_output)?;
    // A picture replaces the one with the same number.
    let mut keys = match stay {
        Stay::ForGood => "a=T,f=100,C=1,q=2,".to_owned(),
        Stay::UntilNext => format!("a=T,f=100,C=1,q=2,i={},p=1,", std::process::id()),
    };
    let (mut chunks, mut codes) = (png.chunks(KITTY_CHUNK / 4 * 3).peekable(), String::new());
    while let Some(chunk) = chunks.next() {
        let (keys, more) = (std::mem::take(&mut keys), u8::from(chunks.peek().is_some()));
        let _ = write!(codes, "\x1b_G{keys}m={more};{}\x1b\\", STANDARD.encode(chunk));
    }
    Ok(codes)
}
