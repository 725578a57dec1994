//! Lays out the screen: the picture, the cursor, a panel for long messages, and the status lines.

use ratatui::Frame;
use ratatui::buffer::{Buffer, Cell};
use ratatui::layout::{Constraint, Layout, Position, Rect as Area};
use ratatui::style::{Color, Style, Stylize};
use ratatui::text::{Line, Span};
use ratatui::widgets::{Block, BorderType, Clear, Padding, Paragraph, Widget};

use super::jobs::Brush;
use super::painter::{Painting, ScreenPicture};
use super::selecting::Floating;
use super::state::{Parting, Tool, Viewer};
use crate::colour::Colour;
use crate::geometry::{Int, Point, Rect, Symmetry, brief};
use crate::phrase::{printable, shortened};
use crate::render::{Camera, Character, Depth, Size};
use crate::rule::{Grid, Topology};
use crate::shell::wording::Vocabulary;
use crate::universe::PasteMode;

/// A MAP rule would otherwise fill the line.
const RULE_CHARACTERS: usize = 24;

/// The columns that a panel's border and padding take.
const PANEL_MARGINS: u16 = 4;

const HINTS: &str = "n step  : command  ? keys  q leave";
const SELECTING_HINTS: &str = "drag, or enter and arrows, to select  ? keys";
const SELECTION_HINTS: &str = "y copy  x cut  d clear  I identify  ? keys";
const FLOATING_HINTS: &str = "enter place  > turn  x flip  n phase  ? keys";
const PARTING_QUESTION: &str = "There are unsaved edits. Leave? y yes  s save first  n no";

/// A state's name is cut to this length.
const NAME_CHARACTERS: usize = 18;

/// Gives the text cursor's place, if it has one.
pub(super) fn draw(
    frame: &mut Frame,
    viewer: &Viewer,
    painting: Option<&Painting>,
) -> Option<Position> {
    let rows = [Constraint::Fill(1), Constraint::Length(1), Constraint::Length(1)];
    let [picture, status, bottom] = Layout::vertical(rows).areas(frame.area());
    let theme = viewer.theme;
    let buffer = frame.buffer_mut();
    buffer.set_style(buffer.area, ink(theme.text).bg(terminal_colour(theme.background)));
    match painting {
        Some(Painting { camera, picture: Ok(ScreenPicture::Characters(characters)) }) => {
            // After a resize, the painting is of the old size for a moment.
            for (row, y) in characters.rows().zip(picture.top()..picture.bottom()) {
                for (character, x) in row.iter().zip(picture.left()..picture.right()) {
                    let Character { symbol, ink, paper } = *character;
                    let [fg, bg] = [ink, paper].map(|it| it.map_or(Color::Reset, terminal_colour));
                    buffer[(x, y)].set_char(symbol).set_fg(fg).set_bg(bg);
                }
            }
            draw_selection(buffer, picture, viewer, camera);
            draw_cursor(buffer, picture, viewer, camera);
        }
        Some(Painting { picture: Err(error), .. }) => {
            Paragraph::new(Vocabulary::Commands.message(error)).render(picture, buffer)
        }
        _ => {}
    }
    draw_status(buffer, status, viewer);
    let typing_at = draw_bottom_line(buffer, bottom, picture, viewer);
    reduce_colours(buffer, viewer.depth);
    typing_at
}

fn terminal_colour(colour: Colour) -> Color {
    Color::Rgb(colour.red, colour.green, colour.blue)
}

/// Replaces each colour by the nearest that the terminal has.
fn reduce_colours(buffer: &mut Buffer, depth: Depth) {
    let nearest = |colour: Color| {
        let Color::Rgb(red, green, blue) = colour else { return colour };
        match depth.nearest(Colour::new(red, green, blue)) {
            None => Color::Reset,
            Some(anstyle::Color::Ansi256(index)) => Color::Indexed(index.0),
            Some(_) => colour,
        }
    };
    // Neighbours mostly share their colours.
    let mut latest = [(Color::Reset, Color::Reset); 2];
    for Cell { fg, bg, .. } in &mut buffer.content {
        for (colour, (from, to)) in [fg, bg].into_iter().zip(&mut latest) {
            if colour != from {
                (*from, *to) = (*colour, nearest(*colour));
            }
            *colour = *to;
        }
    }
}

fn ink(colour: Colour) -> Style {
    Style::new().fg(terminal_colour(colour))
}

/// Without colour, the selection or a floating piece is in reverse.
fn draw_selection(buffer: &mut Buffer, picture: Area, viewer: &Viewer, camera: &Camera) {
    let Some((cells, _)) = viewer.tinted() else { return };
    let [columns, rows] = camera.characters_of(&cells);
    let is_inside = |at: &Position| columns.contains(&at.x.into()) && rows.contains(&at.y.into());
    for at in picture.positions().filter(is_inside) {
        if viewer.depth == Depth::None {
            buffer[at].set_style(Style::new().reversed());
        } else if buffer[at].bg == terminal_colour(viewer.theme.background) {
            buffer[at].set_bg(terminal_colour(viewer.theme.selected));
        }
    }
}

/// Shading shows the cursor, and the cell under it, with or without colour.
fn draw_cursor(buffer: &mut Buffer, picture: Area, viewer: &Viewer, camera: &Camera) {
    let Some(Point { x, y }) = &viewer.cursor else { return };
    let [columns, rows] = camera.characters_of(&Rect::new(x, y, 1, 1));
    for at in picture.positions() {
        if columns.contains(&at.x.into()) && rows.contains(&at.y.into()) {
            let symbol = if matches!(buffer[at].symbol(), " " | "·") { '░' } else { '▓' };
            buffer[at].set_char(symbol).set_style(ink(viewer.theme.alarm));
        }
    }
}

fn draw_status(buffer: &mut Buffer, area: Area, viewer: &Viewer) {
    let (theme, universe) = (viewer.theme, &viewer.snapshot.universe);
    let label = |text: &'static str| Span::styled(text, ink(theme.faint));
    let state = if viewer.due.is_some() { " ▶ " } else { " ■ " };
    let edges = match universe.rule().grid().map(Grid::topology) {
        None => "",
        Some(Topology::Plane) => " edge",
        Some(_) => " wrap",
    };
    let mut facts = Line::from(vec![
        Span::styled(state, ink(theme.accent)),
        shortened(&universe.rule().to_string(), RULE_CHARACTERS).bold(),
        Span::styled(edges, ink(theme.accent)),
        label("  gen "),
        brief(universe.generation()).into(),
        label("  pop "),
        brief(&viewer.snapshot.population).into(),
        " ".into(),
    ]);
    let courses = viewer.floating.as_ref().and_then(|it| it.courses(universe.generation()));
    let settings = Line::from(match courses {
        Some(courses) => vec![Span::styled(format!(" {courses} "), ink(theme.floating))],
        None => vec![
            label(" speed "),
            viewer.speed.to_string().into(),
            label("  zoom "),
            zoom_ratio(viewer.camera.scale()).into(),
            Span::styled(if viewer.frames_core { " core" } else { "" }, ink(theme.accent)),
            Span::styled(if viewer.is_following { " auto " } else { " " }, ink(theme.accent)),
        ],
    });
    let spare = usize::from(area.width).saturating_sub(facts.width() + settings.width());
    facts.push_span(Span::styled(graph(viewer, spare), ink(theme.accent)));
    let bar = Style::new().bg(terminal_colour(theme.surround));
    buffer.set_style(area, if viewer.depth == Depth::None { bar.reversed() } else { bar });
    settings.right_aligned().render(area, buffer);
    facts.render(area, buffer);
}

/// Columns to cells.
fn zoom_ratio(scale: i32) -> String {
    match scale {
        ..0 => format!("{}:1", 1 << -scale),
        0..=10 => format!("1:{}", 1 << scale),
        _ => format!("1:2^{scale}"),
    }
}

/// The latest populations as bars, from the least of them to the greatest.
fn graph(viewer: &Viewer, room: usize) -> String {
    const BARS: [char; 7] = ['▁', '▂', '▃', '▄', '▅', '▆', '▇'];
    let shown = viewer.populations.range(viewer.populations.len().saturating_sub(room)..);
    let Some((least, most)) = shown.clone().min().zip(shown.clone().max()) else {
        return String::new();
    };
    let bar = |population: &Int| {
        let height = ((population - least) * (BARS.len() - 1)).div_mod_floor(&(most - least));
        BARS[height.and_then(|(height, _)| height.to()).unwrap_or(0)]
    };
    shown.map(bar).collect()
}

/// The prompt, or else the latest word and the tool. Gives the text cursor's place, if it has one.
fn draw_bottom_line(
    buffer: &mut Buffer,
    area: Area,
    picture: Area,
    viewer: &Viewer,
) -> Option<Position> {
    let theme = viewer.theme;
    if let Some(prompt) = &viewer.prompt {
        let typed = Line::from(format!("{}{}", prompt.label(), prompt.before)).width();
        let column = typed.min(area.width.saturating_sub(1).into());
        let scroll = u16::try_from(typed - column).unwrap_or(u16::MAX - area.width);
        Paragraph::new(format!("{}{}", prompt.label(), prompt.line()))
            .scroll((0, scroll))
            .render(area, buffer);
        return Some(Position::new(column as u16, area.y));
    }
    if viewer.parting == Some(Parting::Asked) {
        Line::styled(format!(" {PARTING_QUESTION}"), ink(theme.alarm).bold()).render(area, buffer);
        return None;
    }
    let (tool, message, is_short) = (tool_line(viewer), &viewer.message, panel_rows(viewer) == 0);
    let (text, colour) = match &viewer.progress {
        Some(progress) => (format!("{progress}; esc stops"), theme.accent),
        None if is_short && !message.text.is_empty() => {
            (message.text.clone(), if message.is_error { theme.alarm } else { theme.text })
        }
        None if viewer.floating.is_some() => (FLOATING_HINTS.to_owned(), theme.faint),
        None if viewer.selection.is_some() => (SELECTION_HINTS.to_owned(), theme.faint),
        None if viewer.tool == Tool::Select => (SELECTING_HINTS.to_owned(), theme.faint),
        None if viewer.due.is_some() => (format!("space stop  {HINTS}"), theme.faint),
        None => (format!("space run  {HINTS}"), theme.faint),
    };
    Line::styled(format!(" {text}"), ink(colour)).render(area, buffer);
    tool.right_aligned().render(area, buffer);
    if !is_short {
        draw_panel(buffer, picture, viewer);
    }
    None
}

/// The cell that is pointed at, the selection's size, the tool and the pen; or how a piece floats.
fn tool_line(viewer: &Viewer) -> Line<'static> {
    let mut line = Line::default();
    let pointed = viewer.pointer.map(|at| viewer.camera.cell_at(at));
    let corner = viewer.floating.as_ref().and_then(Floating::bounds).map(|bounds| bounds.corner());
    if let Some(Point { x, y }) = corner.or(pointed).or(viewer.cursor.clone()) {
        line.push_span(Span::styled(
            format!(" ({}, {})", brief(&x), brief(&y)),
            ink(viewer.theme.text),
        ));
    }
    if let Some(Floating { pose, mode, .. }) = &viewer.floating {
        line.push_span(Span::styled("  PASTE ", ink(viewer.theme.floating).bold()));
        line.extend(
            (pose.transform != Symmetry::Identity).then(|| format!("{} ", pose.transform).into()),
        );
        line.extend((pose.phase != 0).then(|| format!("{:+} ", pose.phase).into()));
        line.extend((*mode != PasteMode::Or).then(|| format!("{mode:?} ").to_lowercase().into()));
        return line;
    }
    line.extend(
        viewer
            .selection
            .as_ref()
            .map(|it| format!("  {}x{}", brief(&it.width), brief(&it.height)).into()),
    );
    let (name, colour) = match viewer.tool {
        Tool::Select => ("  SELECT ", viewer.theme.accent),
        Tool::Draw => ("  DRAW ", viewer.theme.accent),
        Tool::Erase => ("  ERASE ", viewer.theme.alarm),
        Tool::Move => ("  MOVE ", viewer.theme.text),
    };
    line.push_span(Span::styled(name, ink(colour).bold()));
    let (rule, Brush { colour, state }) = (viewer.snapshot.universe.rule(), viewer.pen);
    let pen = match rule.state_colour(state).filter(|_| rule.states() > 2) {
        Some(colour) => {
            let name = shortened(&printable(rule.state_name(state).unwrap_or("")), NAME_CHARACTERS)
                .to_string();
            Some((colour, format!("{state} {name}")))
        }
        None => viewer.is_coloured().then(|| (colour, colour.to_string())),
    };
    if let Some((colour, name)) = pen.filter(|_| viewer.tool == Tool::Draw) {
        line.push_span(Span::styled("● ", ink(colour)));
        line.push_span(Span::styled(format!("{} ", name.trim_end()), ink(viewer.theme.text)));
    }
    line
}

/// The height of the panel, which is 0 if the message fits the bottom line.
pub(super) fn panel_rows(viewer: &Viewer) -> u16 {
    let (text, picture) = (viewer.message.text.as_str(), viewer.camera.size());
    let room = usize::from(picture.width).saturating_sub(tool_line(viewer).width() + 1);
    match text.contains('\n') || Line::from(text).width() > room {
        true => (panel_lines(text, picture).len() + 2).min(picture.height.into()) as u16,
        false => 0,
    }
}

/// A message's lines, broken to fit a panel on a picture of this size.
fn panel_lines(text: &str, picture: Size) -> Vec<String> {
    let width = usize::from(picture.width.saturating_sub(PANEL_MARGINS)).max(1);
    let mut lines = Vec::new();
    for mut line in text.lines() {
        while let Some((end, _)) = line.char_indices().nth(width) {
            let last_space = line[..end].rfind(' ').filter(|space| *space > end / 2);
            let (head, rest) = line.split_at(last_space.map_or(end, |space| space + 1));
            lines.push(head.to_owned());
            line = rest;
        }
        lines.push(line.to_owned());
    }
    lines
}

/// How many of a message's lines do not fit its panel.
pub(super) fn hidden_lines(text: &str, picture: Size) -> u16 {
    let hidden = panel_lines(text, picture)
        .len()
        .saturating_sub(picture.height.saturating_sub(2).max(1).into());
    hidden.try_into().unwrap_or(u16::MAX)
}

fn draw_panel(buffer: &mut Buffer, picture: Area, viewer: &Viewer) {
    let (theme, message) = (viewer.theme, &viewer.message);
    let lines: Vec<Line> = panel_lines(&message.text, Size::new(picture.width, picture.height))
        .into_iter()
        .map(Line::from)
        .collect();
    let width = lines.iter().map(Line::width).max().unwrap_or(0) + usize::from(PANEL_MARGINS);
    let (width, height) = (
        width.min(picture.width.into()) as u16,
        (lines.len() + 2).min(picture.height.into()) as u16,
    );
    let area = Area::new(picture.x, picture.bottom() - height, width, height);
    let mut block = Block::bordered()
        .border_type(BorderType::Rounded)
        .border_style(ink(if message.is_error { theme.alarm } else { theme.faint }))
        .padding(Padding::horizontal(1));
    if hidden_lines(&message.text, Size::new(picture.width, picture.height)) > 0 {
        block = block.title_bottom(Line::from(" ↑ ↓ scroll ").right_aligned());
    }
    Clear.render(area, buffer);
    let style = ink(theme.text).bg(terminal_colour(theme.surround));
    let shown: Vec<Line> = lines.into_iter().skip(message.scroll.into()).collect();
    Paragraph::new(shown).style(style).block(block).render(area, buffer);
}
