//! The thread that draws the cells. Reading a pattern can wait for a garbage collection, and keys
//! must not.

use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender, TryRecvError};
use std::thread::Scope;
use std::time::{Duration, Instant};

use super::clipboard::Preview;
use super::jobs::Snapshot;
use super::screen::Pixels;
use super::worker::spawn;
use crate::colour::Colour;
use crate::error::{Error, Result};
use crate::geometry::{Point, Rect};
use crate::render::{Camera, Frame, Glyphs, Theme, pixels, text};
use crate::shell::graphics::{Protocol, Stay};

/// How long the screen is held back for a picture that is on its way.
const LONGEST_WAIT: Duration = Duration::from_millis(20);

/// What to draw.
#[derive(Clone)]
pub(super) struct Order {
    pub(super) snapshot: Arc<Snapshot>,
    /// With the cell that it is held by.
    pub(super) floating: Option<(Arc<Preview>, Point)>,
    /// What to outline in real pixels. In characters that is left to the chrome.
    pub(super) boxes: Vec<(Rect, Colour)>,
    pub(super) camera: Camera,
    pub(super) theme: Option<&'static Theme>,
    pub(super) protocol: Option<Protocol>,
}

impl PartialEq for Order {
    fn eq(&self, other: &Self) -> bool {
        let floating =
            |order: &Self| order.floating.as_ref().map(|(it, at)| (Arc::as_ptr(it), at.clone()));
        Arc::ptr_eq(&self.snapshot, &other.snapshot)
            && floating(self) == floating(other)
            && self.boxes == other.boxes
            && self.camera == other.camera
            && self.theme == other.theme
    }
}

impl Order {
    fn carry_out(&self) -> Result<ScreenPicture> {
        let (universe, camera) = (&self.snapshot.universe, &self.camera);
        let floating = self.floating.as_ref().map(|(piece, at)| piece.cells.shift(&at.x, &at.y));
        let (pattern, floating, size) = (universe.pattern(), floating.as_ref(), camera.size());
        let (Glyphs::Pixels(font), Some(protocol)) = (camera.glyphs, self.protocol) else {
            return text::draw_under(pattern, floating, universe.rule(), camera, self.theme)
                .map(ScreenPicture::Characters);
        };
        if size.width == 0 || size.height == 0 {
            return Ok(ScreenPicture::Nothing);
        }
        let theme = self.theme.unwrap_or(&Theme::DARK);
        let image = pixels::draw(universe, floating, &self.boxes, (camera, font), theme)?;
        let codes = protocol.encode(image, Stay::UntilNext, pattern.control())?.into();
        Ok(ScreenPicture::Pixels(Pixels { codes, size }))
    }
}

pub(super) struct Painting {
    pub(super) camera: Camera,
    pub(super) picture: Result<ScreenPicture>,
}

pub(super) enum ScreenPicture {
    Characters(Frame),
    Pixels(Pixels),
    /// There is no room for pixels.
    Nothing,
}

impl Painting {
    /// A larger picture would cover a panel, or run off the screen.
    pub(super) fn pixels_for(&self, camera: &Camera) -> Option<Pixels> {
        match &self.picture {
            Ok(ScreenPicture::Pixels(pixels))
                if pixels.size.width <= camera.size().width
                    && pixels.size.height <= camera.size().height =>
            {
                Some(pixels.clone())
            }
            _ => None,
        }
    }
}

/// Has one order in hand at a time, so a slow picture skips frames instead of falling behind.
pub(super) struct Painter {
    orders: Sender<Order>,
    paintings: Receiver<Painting>,
    latest_order: Option<Order>,
    busy_since: Option<Instant>,
    painting: Option<Painting>,
}

impl Painter {
    pub(super) fn start<'scope>(threads: &'scope Scope<'scope, '_>) -> Result<Self> {
        let (orders, inbox) = mpsc::channel::<Order>();
        let (outbox, paintings) = mpsc::channel();
        spawn(threads, move || {
            for order in inbox {
                let _ = outbox.send(Painting { picture: order.carry_out(), camera: order.camera });
            }
        })?;
        Ok(Self { orders, paintings, latest_order: None, busy_since: None, painting: None })
    }

    /// Starts on `order`, unless it is drawn already or another is in hand.
    pub(super) fn order(&mut self, order: Order) {
        if !self.is_busy() && self.latest_order.as_ref() != Some(&order) {
            self.latest_order = Some(order.clone());
            self.busy_since = Some(Instant::now());
            let _ = self.orders.send(order);
        }
    }

    /// Whether a painting has just come.
    pub(super) fn poll(&mut self) -> Result<bool> {
        match self.paintings.try_recv() {
            Err(TryRecvError::Empty) => return Ok(false),
            // Its panic reaches the user when the threads are joined.
            Err(TryRecvError::Disconnected) => return Err(Error::Interrupted),
            // The flag was raised to stop the worker, so ask again.
            Ok(Painting { picture: Err(Error::Interrupted), .. }) => self.latest_order = None,
            Ok(painting) => self.painting = Some(painting),
        }
        self.busy_since = None;
        Ok(true)
    }

    pub(super) fn is_busy(&self) -> bool {
        self.busy_since.is_some()
    }

    pub(super) fn is_nearly_done(&self) -> bool {
        self.busy_since.is_some_and(|since| since.elapsed() < LONGEST_WAIT)
    }

    pub(super) fn painting(&self) -> Option<&Painting> {
        self.painting.as_ref()
    }
}
