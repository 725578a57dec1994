//! What each key and mouse button does.

use std::mem;
use std::time::Instant;

use crossterm::event::{
    Event, KeyCode, KeyEvent, KeyModifiers, MouseButton, MouseEvent, MouseEventKind,
};

use super::chrome::hidden_lines;
use super::clipboard::PieceSource;
use super::jobs::ViewerJob;
use super::prompt::Question;
use super::state::{Drag, Message, Parting, Tool, Viewer, picture_size};
use crate::colour::Colour;
use crate::geometry::{Int, Point, Rect};
use crate::render::{Camera, Glyphs, ScreenPosition, Size, Theme};
use crate::rule::State;
use crate::shell::graphics;

/// What `?` shows. It fits a terminal of 80 by 24.
const HELP: &str = "\
TIME                             DRAWING
space  run or stop               click, drag   draw or erase; e switches
n  b   next generation, back     c             keyboard cursor on or off
+  -   faster, slower            enter         draw or erase at the cursor
r      reset to the last load    shift+arrows  the same, while moving it
                                 p  P          next pen colour or state; any
LOOKING                          u  U          undo, redo
arrows pan; so do h j k l, and
       a right-button drag       SELECTING
m      make the left button pan  s  a     select by drag or cursor; all
]  [   zoom in, out; or wheel    y  x  d  copy (as RLE too), cut, clear
f  F   fit once, keep fitting    C  I  O  crop, identify, list the objects
z      fit the core, or all      v  V     paste the copy, paste by name
/      centre on X Y or object
g  t   pixels or braille; theme  WHILE A PASTE FLOATS
                                 arrows, mouse  move; further with shift
OTHER                            >  <  x  y     turn; flip across, down
:      any command; tab adds     n  b  m        phase on, back; paste mode
       the selection's region    enter, click   place it; esc drops it
w  q   edge or wrap; leave       esc            also stops a long job";

/// The colours that `p` goes through.
const PENS: [u32; 8] =
    [0xffffff, 0xff0000, 0xffa500, 0xffff00, 0x00ff00, 0x00ffff, 0x0000ff, 0xff00ff];

/// An arrow pans by one part in this many of the screen, and with Shift by four.
const PAN_PARTS: u16 = 8;

impl Viewer {
    pub(super) fn handle(&mut self, event: Event) {
        match event {
            Event::Key(key) if key.is_release() => {}
            Event::Key(key) if self.parting == Some(Parting::Asked) => self.decide(key),
            Event::Key(key) => match self.prompt.take() {
                Some(prompt) => self.type_at(prompt, key),
                None => self.press(key),
            },
            Event::Mouse(mouse) => self.point(mouse),
            Event::Paste(text) => match &mut self.prompt {
                Some(prompt) => prompt.insert(&text),
                None => {
                    self.message = Message::default();
                    self.lift(PieceSource::Text(text));
                }
            },
            Event::Resize(columns, rows) => {
                self.camera.resize(picture_size(Size::new(columns, rows)));
                if self.shows_pixels() {
                    (self.camera.glyphs, self.needs_full_redraw) =
                        (Glyphs::Pixels(graphics::font()), true);
                }
                self.follow();
            }
            Event::FocusGained | Event::FocusLost => {}
        }
    }

    /// Answers the question about unsaved edits. Ctrl-C counts as no: it is often pressed twice.
    fn decide(&mut self, key: KeyEvent) {
        self.parting = None;
        match key.code {
            KeyCode::Char('y' | 'Y') => self.is_leaving = true,
            KeyCode::Char('s' | 'S') => self.ask(Question::File),
            _ => {}
        }
    }

    fn press(&mut self, key: KeyEvent) {
        let page = self.camera.size().height as i16 / 2;
        let scrolled = match key.code {
            KeyCode::Up | KeyCode::Char('k') => self.scroll_message(-1),
            KeyCode::Down | KeyCode::Char('j') => self.scroll_message(1),
            KeyCode::PageUp => self.scroll_message(-page),
            KeyCode::PageDown => self.scroll_message(page),
            _ => false,
        };
        if scrolled {
            return;
        }
        let said = mem::take(&mut self.message).text;
        let (was_helping, had_panel) = (said == HELP, said.contains('\n'));
        let is_shifted = key.modifiers.contains(KeyModifiers::SHIFT);
        let is_idle = self.due.is_none()
            && (!self.worker.is_busy() || self.worker.is_editing() && self.progress.is_none());
        match (key.code, key.modifiers.contains(KeyModifiers::CONTROL)) {
            (KeyCode::Char('?' | 'q') | KeyCode::Esc, false) if was_helping => {}
            (code, false) if self.floating_key(code) => {}
            (KeyCode::Char('c'), true) if self.floating.is_some() => self.floating = None,
            (KeyCode::Char('c'), true) if is_idle => self.leave(),
            (KeyCode::Char('c'), true) => self.stop_everything(),
            (KeyCode::Char('z'), true) => self.stop_and_submit(ViewerJob::Undo),
            (KeyCode::Char('r' | 'y'), true) => self.stop_and_submit(ViewerJob::Redo),
            (KeyCode::Char('l'), true) => self.needs_full_redraw = true,
            (KeyCode::Char('a'), true) => self.select_all(),
            (KeyCode::Char('x'), true) => self.act_on_selection(ViewerJob::Cut),
            (KeyCode::Char('v'), true) => self.lift(PieceSource::Clipboard),
            (KeyCode::Char(typed), false) => self.command_key(typed),
            (KeyCode::Left, _) => self.arrow(-1, 0, is_shifted),
            (KeyCode::Right, _) => self.arrow(1, 0, is_shifted),
            (KeyCode::Up, _) => self.arrow(0, -1, is_shifted),
            (KeyCode::Down, _) => self.arrow(0, 1, is_shifted),
            (KeyCode::Enter, _) => self.mark_at_cursor(),
            (KeyCode::Delete | KeyCode::Backspace, _) => self.act_on_selection(ViewerJob::Clear),
            (KeyCode::Tab, _) => self.next_copy(),
            (KeyCode::Esc, _) if is_idle && !had_panel => {
                (self.selection, self.anchor) = (None, None)
            }
            (KeyCode::Esc, _) => self.stop_everything(),
            _ => {}
        }
    }

    fn command_key(&mut self, typed: char) {
        let states = self.snapshot.universe.rule().states();
        match typed {
            ' ' if self.due.is_some() => self.stop(),
            ' ' => self.start(),
            'n' | '.' => self.stop_and_submit(ViewerJob::Step(1)),
            'b' | ',' => self.stop_and_submit(ViewerJob::Step(-1)),
            '+' | '=' => self.change_speed(1),
            '-' | '_' => self.change_speed(-1),
            'r' => self.stop_and_submit(ViewerJob::Reset),
            'u' => self.stop_and_submit(ViewerJob::Undo),
            'U' => self.stop_and_submit(ViewerJob::Redo),

            'h' | 'H' => self.arrow(-1, 0, typed == 'H'),
            'j' | 'J' => self.arrow(0, 1, typed == 'J'),
            'k' | 'K' => self.arrow(0, -1, typed == 'K'),
            'l' | 'L' => self.arrow(1, 0, typed == 'L'),
            ']' | 'i' => self.zoom(-1, self.camera.middle()),
            '[' | 'o' => self.zoom(1, self.camera.middle()),
            'f' => self.fit(),
            'F' => {
                self.is_following = !self.is_following;
                self.follow();
            }
            'z' => {
                self.frames_core = !self.frames_core;
                self.worker.submit(ViewerJob::FrameCore(self.frames_core));
            }
            '/' => self.ask(Question::Centre),
            'g' => {
                self.camera.glyphs = match self.camera.glyphs {
                    Glyphs::Braille => Glyphs::Blocks,
                    Glyphs::Blocks if self.protocol.is_some() => Glyphs::Pixels(graphics::font()),
                    _ => Glyphs::Braille,
                }
            }
            't' => self.theme = other(self.theme, [&Theme::DARK, &Theme::LIGHT]),

            'e' => self.tool = other(self.tool, [Tool::Draw, Tool::Erase]),
            'm' => self.tool = other(self.tool, [Tool::Draw, Tool::Move]),
            'c' if self.cursor.is_some() => self.cursor = None,
            'c' => self.show_cursor(),
            'p' if states > 2 => {
                let next = usize::from(self.pen.state.number()) % (states - 1) + 1;
                self.pen.state = State::new(next as u8);
            }
            'P' if states > 2 => self.ask(Question::PenState),
            'p' | 'P' if !self.is_coloured() => self.say("the pen has a colour after `:colour on`"),
            'p' => {
                let next = PENS
                    .iter()
                    .position(|pen| *pen == self.pen.colour.bits())
                    .map_or(0, |at| at + 1);
                self.pen.colour = Colour::from_bits(PENS[next % PENS.len()]);
            }
            'P' => self.ask(Question::PenColour),
            'w' => self.worker.submit(ViewerJob::SwitchEdges),

            's' => {
                self.tool = if self.tool == Tool::Select { Tool::Draw } else { Tool::Select };
                self.anchor = None;
            }
            'a' | 'A' => self.select_all(),
            'y' => self.act_on_selection(ViewerJob::Copy),
            'x' => self.act_on_selection(ViewerJob::Cut),
            'd' => self.act_on_selection(ViewerJob::Clear),
            'C' => self.act_on_selection(ViewerJob::Crop),
            'I' => {
                self.stop_and_submit(ViewerJob::Command(format!("identify{}", self.region_flag())))
            }
            'O' => {
                self.stop_and_submit(ViewerJob::Command(format!("objects{}", self.region_flag())))
            }
            'v' => self.lift(PieceSource::Clipboard),
            'V' => self.ask(Question::Paste),
            '>' | '<' => self.say("only a floating paste turns: x and then v lifts the selection"),

            ':' => self.ask(Question::Command),
            '?' => self.say(HELP),
            'q' => self.leave(),
            _ => self.say("? lists the keys"),
        }
    }

    /// Whether there is a message too long for the screen, which has now moved.
    fn scroll_message(&mut self, lines: i16) -> bool {
        let hidden = hidden_lines(&self.message.text, self.camera.size());
        self.message.scroll = self.message.scroll.saturating_add_signed(lines).min(hidden);
        hidden > 0
    }

    fn stop_everything(&mut self) {
        self.due = None;
        self.worker.cancel();
    }

    /// The frame in hand is dropped, since it may be a jump that would never end.
    fn change_speed(&mut self, rungs: i32) {
        self.speed = self.speed.changed_by(rungs);
        self.due = self.due.map(|due| due.min(Instant::now() + self.speed.frame_time()));
        self.worker.drop_frame();
    }

    fn zoom(&mut self, levels: i32, at: ScreenPosition) {
        self.is_following = false;
        self.camera.zoom_to(self.camera.scale() + levels, at);
    }

    /// Moves the floating piece, or the cursor if it is shown, and else the camera.
    fn arrow(&mut self, across: i64, down: i64, is_shifted: bool) {
        self.is_following = false;
        if self.move_floating(across, down, is_shifted) {
            return;
        }
        let Some(cursor) = self.cursor.clone() else {
            let Size { width, height } = self.camera.size();
            let stride =
                |side: u16| i64::from(side.div_ceil(PAN_PARTS)) * if is_shifted { 4 } else { 1 };
            return self.camera.pan(across * stride(width), down * stride(height));
        };
        let stride = if self.tool == Tool::Select { self.camera.stride() } else { Int::ONE };
        let moved = &cursor + &Point::new(&stride * across, &stride * down);
        if !self.camera.visible().contains(&moved) {
            self.camera.centre_on(&moved);
        }
        (self.cursor, self.pointer) = (Some(moved.clone()), None);
        if self.tool == Tool::Select {
            self.anchor = self.anchor.take().or(is_shifted.then_some(cursor));
            self.select_to(&moved);
        } else if is_shifted {
            self.stroke(vec![cursor, moved]);
        } else {
            self.gesture += 1;
        }
    }

    fn select_to(&mut self, Point { x, y }: &Point) {
        if let Some(anchor) = &self.anchor {
            self.selection =
                Some(Rect::new(&anchor.x, &anchor.y, 1, 1).hull(&Rect::new(x, y, 1, 1)));
        }
    }

    /// Drawing needs cells that can be told apart; selecting does not.
    fn show_cursor(&mut self) {
        if self.tool != Tool::Select {
            self.zoom(0.min(Camera::SQUARES - self.camera.scale()), self.camera.middle());
        }
        (self.cursor, self.pointer) = (Some(self.camera.cell_at(self.camera.middle())), None);
        self.gesture += 1;
    }

    fn mark_at_cursor(&mut self) {
        let Some(cursor) = self.cursor.clone() else { return self.show_cursor() };
        if self.tool == Tool::Select {
            self.anchor = self.anchor.is_none().then(|| cursor.clone());
            return self.select_to(&cursor);
        }
        self.gesture += 1;
        self.stroke(vec![cursor]);
    }

    fn stroke(&mut self, cells: Vec<Point>) {
        let pen = (self.tool != Tool::Erase).then_some(self.pen);
        self.worker.submit(ViewerJob::Stroke(cells, pen, self.gesture));
    }

    fn point(&mut self, mouse: MouseEvent) {
        let at = ScreenPosition::new(mouse.column, mouse.row);
        self.pointer = (at.y < self.camera.size().height).then_some(at);
        let cell = self.camera.cell_at(at);
        if let (Some(floating), Some(_), MouseEventKind::Moved) =
            (&mut self.floating, self.pointer, mouse.kind)
        {
            floating.at = cell.clone();
        }
        match (mouse.kind, self.drag.take()) {
            (MouseEventKind::Up(_), _) => self.gesture += 1,
            (MouseEventKind::Drag(_), Some(Drag::Pan(held))) => {
                self.is_following = false;
                self.camera.place(&held, at);
                self.drag = Some(Drag::Pan(held));
            }
            (MouseEventKind::Drag(_), Some(Drag::Stroke(from))) => {
                let to = if self.pointer.is_some() { cell } else { from.clone() };
                if to != from {
                    self.stroke(line(&from, &to));
                }
                self.drag = Some(Drag::Stroke(to));
            }
            (MouseEventKind::Drag(_), Some(Drag::Select(from))) => {
                self.selection = Some(from.hull(&self.camera.cells_at(at)));
                self.drag = Some(Drag::Select(from));
            }
            _ if self.pointer.is_none() => {}
            (MouseEventKind::Down(button), _) => self.press_button(button, mouse.modifiers, at),
            (MouseEventKind::ScrollUp, _) if !self.scroll_message(-3) => self.zoom(-1, at),
            (MouseEventKind::ScrollDown, _) if !self.scroll_message(3) => self.zoom(1, at),
            _ => {}
        }
    }

    fn press_button(&mut self, button: MouseButton, held: KeyModifiers, at: ScreenPosition) {
        // A click on a panel only closes it.
        if mem::take(&mut self.message).text.contains('\n') {
            return;
        }
        let cell = self.camera.cell_at(at);
        if let (MouseButton::Left, Some(floating)) = (button, &mut self.floating) {
            floating.at = cell;
            return self.place();
        }
        if button == MouseButton::Left && (self.tool == Tool::Select || !held.is_empty()) {
            (self.selection, self.anchor) = (None, None);
            self.drag = Some(Drag::Select(self.camera.cells_at(at)));
            return;
        }
        let wants_to_draw = button == MouseButton::Left && self.tool != Tool::Move;
        if wants_to_draw && self.camera.scale() <= Camera::SQUARES {
            self.gesture += 1;
            self.stroke(vec![cell.clone()]);
            self.drag = Some(Drag::Stroke(cell));
        } else {
            if wants_to_draw {
                self.say("dragging pans; zoom in with ] to draw");
            }
            self.drag = Some(Drag::Pan(cell));
        }
    }
}

/// The second if `current` is the first, and else the first.
fn other<T: PartialEq>(current: T, [first, second]: [T; 2]) -> T {
    if current == first { second } else { first }
}

/// The cells on the way, since a quick drag reports only a few of them.
fn line(from: &Point, to: &Point) -> Vec<Point> {
    let offset = to - from;
    // A key can move the camera in the middle of a drag, by any distance.
    let Some(length) = offset.x.abs().max(offset.y.abs()).to::<u16>() else {
        return vec![to.clone()];
    };
    let length = i64::from(length);
    let part = |cells: &Int, step: i64| {
        (cells * (2 * step) + length).div_mod_floor(&Int::from(2 * length)).unwrap_or_default().0
    };
    (1..=length).map(|step| from + &offset.map(|cells| part(cells, step))).collect()
}
