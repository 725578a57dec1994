//! The thread that draws the cells. Reading a pattern can wait for a garbage collection, and keys
//! must not.

use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender, TryRecvError};
use std::thread::Scope;
use std::time::{Duration, Instant};

use super::worker::{Snapshot, spawn};
use crate::error::{Error, Result};
use crate::render::{Camera, Frame, Theme, text};

/// How long the screen is held back for a picture that is on its way.
const LONGEST_WAIT: Duration = Duration::from_millis(20);

/// What to draw.
#[derive(Clone)]
pub(super) struct Order {
    pub(super) snapshot: Arc<Snapshot>,
    pub(super) camera: Camera,
    pub(super) theme: Option<&'static Theme>,
}

impl PartialEq for Order {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.snapshot, &other.snapshot)
            && self.camera == other.camera
            && self.theme == other.theme
    }
}

pub(super) struct Painting {
    pub(super) camera: Camera,
    pub(super) characters: Result<Frame>,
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
            for Order { snapshot, camera, theme } in inbox {
                let universe = &snapshot.universe;
                let characters = text::draw(universe.pattern(), universe.rule(), &camera, theme);
                let _ = outbox.send(Painting { camera, characters });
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
            Ok(Painting { characters: Err(Error::Interrupted), .. }) => self.latest_order = None,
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
