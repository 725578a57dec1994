//! What each key and mouse button does.

use std::mem;
use std::time::Instant;

use crossterm::event::{
    Event, KeyCode, KeyEvent, KeyModifiers, MouseButton, MouseEvent, MouseEventKind,
};

use super::chrome::hidden_lines;
use super::prompt::{Prompt, Question};
use super::state::{Drag, Message, Tool, Viewer, picture_size};
use super::worker::Job;
use crate::colour::Colour;
use crate::geometry::{Int, Point};
use crate::render::{Camera, Glyphs, Position, Size, Theme};

/// What `?` shows. It fits a terminal of 80 by 24.
const HELP: &str = "\
TIME                               DRAWING
space   run or stop                click, drag   draw or erase
n  b    next generation, back      e             switch draw and erase
+  -    faster, slower             c             keyboard cursor on or off
r       reset to the last load     enter         draw or erase at the cursor
                                   shift+arrows  the same, while moving it
LOOKING                            p  P          next pen colour, type one
arrows  pan; so do h j k l, and    u  U          undo, redo
        a right-button drag        w             switch edge and wrap
m       make the left button pan
]  [    zoom in, out; or wheel     OTHER
f  F    fit once, keep fitting     :             any command, such as rule
g       braille or blocks          esc           stop a long job
t       dark or light              q             leave";

/// The colours that `p` goes through.
const PENS: [u32; 8] =
    [0xffffff, 0xff0000, 0xffa500, 0xffff00, 0x00ff00, 0x00ffff, 0x0000ff, 0xff00ff];

/// An arrow pans by one part in this many of the screen, and with Shift by four.
const PAN_PARTS: u16 = 8;

impl Viewer {
    pub(super) fn handle(&mut self, event: Event) {
        match event {
            Event::Key(key) if key.is_release() => {}
            Event::Key(key) => match self.prompt.take() {
                Some(prompt) => self.type_at(prompt, key),
                None => self.press(key),
            },
            Event::Mouse(mouse) => self.point(mouse),
            Event::Paste(text) => match &mut self.prompt {
                Some(prompt) => prompt.insert(&text),
                None => {
                    self.message = Message::default();
                    self.worker.submit(Job::Load(text));
                }
            },
            Event::Resize(columns, rows) => {
                self.camera.resize(picture_size(Size::new(columns, rows)));
                self.follow();
            }
            Event::FocusGained | Event::FocusLost => {}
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
        let was_helping = mem::take(&mut self.message).text == HELP;
        let is_shifted = key.modifiers.contains(KeyModifiers::SHIFT);
        match (key.code, key.modifiers.contains(KeyModifiers::CONTROL)) {
            (KeyCode::Char('?' | 'q') | KeyCode::Esc, false) if was_helping => {}
            (KeyCode::Char('c'), true) if self.due.is_none() && !self.worker.is_busy() => {
                self.is_leaving = true
            }
            (KeyCode::Char('c'), true) => self.stop_everything(),
            (KeyCode::Char('z'), true) => self.change_history(Job::Undo),
            (KeyCode::Char('r' | 'y'), true) => self.change_history(Job::Redo),
            (KeyCode::Char('l'), true) => self.needs_full_redraw = true,
            (KeyCode::Char(typed), false) => self.command_key(typed),
            (KeyCode::Left, _) => self.arrow(-1, 0, is_shifted),
            (KeyCode::Right, _) => self.arrow(1, 0, is_shifted),
            (KeyCode::Up, _) => self.arrow(0, -1, is_shifted),
            (KeyCode::Down, _) => self.arrow(0, 1, is_shifted),
            (KeyCode::Enter, _) => self.mark_at_cursor(),
            (KeyCode::Esc, _) => self.stop_everything(),
            _ => {}
        }
    }

    fn command_key(&mut self, typed: char) {
        match typed {
            ' ' if self.due.is_some() => self.stop(),
            ' ' => self.start(),
            'n' | '.' => self.change_history(Job::Step(1)),
            'b' | ',' => self.change_history(Job::Step(-1)),
            '+' | '=' => self.change_speed(1),
            '-' | '_' => self.change_speed(-1),
            'r' => self.change_history(Job::Reset),
            'u' => self.change_history(Job::Undo),
            'U' => self.change_history(Job::Redo),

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
            'g' => {
                self.camera.glyphs = other(self.camera.glyphs, [Glyphs::Braille, Glyphs::Blocks])
            }
            't' => self.theme = other(self.theme, [&Theme::DARK, &Theme::LIGHT]),

            'e' => self.tool = other(self.tool, [Tool::Draw, Tool::Erase]),
            'm' => self.tool = other(self.tool, [Tool::Draw, Tool::Move]),
            'c' if self.cursor.is_some() => self.cursor = None,
            'c' => self.show_cursor(),
            'p' | 'P' if !self.is_coloured() => self.say("the pen has a colour after `:colour on`"),
            'p' => {
                let next =
                    PENS.iter().position(|pen| *pen == self.pen.bits()).map_or(0, |at| at + 1);
                self.pen = Colour::from_bits(PENS[next % PENS.len()]);
            }
            'P' => self.prompt = Some(Prompt::new(Question::PenColour)),
            'w' => self.worker.submit(Job::SwitchEdges),

            ':' => self.prompt = Some(Prompt::new(Question::Command)),
            '?' => self.say(HELP),
            'q' => self.is_leaving = true,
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

    /// A run would carry the result away before it could be seen.
    fn change_history(&mut self, job: Job) {
        self.stop();
        self.worker.submit(job);
    }

    /// The frame in hand is dropped, since it may be a jump that would never end.
    fn change_speed(&mut self, rungs: i32) {
        self.speed = self.speed.changed_by(rungs);
        self.due = self.due.map(|due| due.min(Instant::now() + self.speed.frame_time()));
        self.worker.drop_frame();
    }

    fn zoom(&mut self, levels: i32, at: Position) {
        self.is_following = false;
        self.camera.zoom_to(self.camera.scale() + levels, at);
    }

    /// Moves the cursor if it is shown, and else the camera.
    fn arrow(&mut self, across: i64, down: i64, is_shifted: bool) {
        self.is_following = false;
        let Some(cursor) = self.cursor.clone() else {
            let Size { width, height } = self.camera.size();
            let stride =
                |side: u16| i64::from(side.div_ceil(PAN_PARTS)) * if is_shifted { 4 } else { 1 };
            return self.camera.pan(across * stride(width), down * stride(height));
        };
        let moved = &cursor + &Point::new(across, down);
        if !self.camera.visible().contains(&moved) {
            self.camera.centre_on(&moved);
        }
        (self.cursor, self.pointer) = (Some(moved.clone()), None);
        if is_shifted {
            self.stroke(vec![cursor, moved]);
        } else {
            self.gesture += 1;
        }
    }

    fn show_cursor(&mut self) {
        self.zoom(0.min(Camera::SQUARES - self.camera.scale()), self.camera.middle());
        (self.cursor, self.pointer) = (Some(self.camera.cell_at(self.camera.middle())), None);
        self.gesture += 1;
    }

    fn mark_at_cursor(&mut self) {
        let Some(cursor) = self.cursor.clone() else { return self.show_cursor() };
        self.gesture += 1;
        self.stroke(vec![cursor]);
    }

    fn stroke(&mut self, cells: Vec<Point>) {
        let colour = (self.tool != Tool::Erase).then_some(self.pen);
        self.worker.submit(Job::Stroke(cells, colour, self.gesture));
    }

    fn point(&mut self, mouse: MouseEvent) {
        let at = Position::new(mouse.column, mouse.row);
        self.pointer = (at.y < self.camera.size().height).then_some(at);
        let cell = self.camera.cell_at(at);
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
            _ if self.pointer.is_none() => {}
            (MouseEventKind::Down(button), _) => self.press_button(button, cell),
            (MouseEventKind::ScrollUp, _) if !self.scroll_message(-3) => self.zoom(-1, at),
            (MouseEventKind::ScrollDown, _) if !self.scroll_message(3) => self.zoom(1, at),
            _ => {}
        }
    }

    fn press_button(&mut self, button: MouseButton, cell: Point) {
        // A click on a panel only closes it.
        if mem::take(&mut self.message).text.contains('\n') {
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

    fn type_at(&mut self, mut prompt: Prompt, key: KeyEvent) {
        let line = prompt.line().trim().to_owned();
        match (key.code, key.modifiers == KeyModifiers::CONTROL) {
            (KeyCode::Esc, _) | (KeyCode::Char('c'), true) => {}
            (KeyCode::Enter | KeyCode::Backspace, _) if line.is_empty() => {}
            (KeyCode::Enter, _) | (KeyCode::Char('j'), true) => self.answer(prompt.question, line),
            _ => {
                prompt.edit(key, &self.history);
                self.prompt = Some(prompt);
            }
        }
    }

    fn answer(&mut self, question: Question, line: String) {
        self.message = Message::default();
        match question {
            Question::PenColour => match line.parse() {
                Ok(colour) => self.pen = colour,
                Err(error) => self.complain(&error),
            },
            Question::Command if line == "q" => self.is_leaving = true,
            Question::Command => {
                self.history.retain(|earlier| *earlier != line);
                self.history.push(line.clone());
                self.worker.submit(Job::Command(line));
            }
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
