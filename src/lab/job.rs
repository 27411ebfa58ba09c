//! Work that goes on beside the window, and stops when nobody waits for it.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed};
use std::sync::mpsc::{self, Receiver, TryRecvError};

use bevy::platform::cell::SyncCell;

use crate::platform;

#[derive(Default)]
pub struct Progress {
    share: AtomicU32,
    stopped: AtomicBool,
}

impl Progress {
    /// Says what share is done, and returns whether to go on.
    pub fn report(&self, share: f64) -> bool {
        self.share.store((share as f32).to_bits(), Relaxed);
        self.is_wanted()
    }

    pub fn is_wanted(&self) -> bool {
        !self.stopped.load(Relaxed)
    }
}

/// How many jobs are at work.
static UNFINISHED: AtomicU32 = AtomicU32::new(0);

pub fn any_running() -> bool {
    UNFINISHED.load(Relaxed) > 0
}

/// Counts as one of those for as long as it lives.
struct Running;

impl Running {
    fn new() -> Self {
        UNFINISHED.fetch_add(1, Relaxed);
        Self
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        UNFINISHED.fetch_sub(1, Relaxed);
    }
}

pub struct Job<T> {
    progress: Arc<Progress>,
    result: SyncCell<Receiver<T>>,
}

impl<T: Send + 'static> Job<T> {
    /// The work must await [`platform::pause`] often, or it would freeze a page.
    pub fn start(work: impl AsyncFnOnce(&Progress) -> T + Send + 'static) -> Self {
        let (progress, (sender, result)) = (Arc::new(Progress::default()), mpsc::channel());
        let (shared, running) = (progress.clone(), Running::new());
        platform::start(async move || {
            let _running = running;
            // Nobody may be waiting any more.
            let _ = sender.send(work(&shared).await);
        });
        Self { progress, result: SyncCell::new(result) }
    }

    /// It ends soon, and still gives what it has.
    pub fn stop(&self) {
        self.progress.stopped.store(true, Relaxed);
    }

    pub fn share(&self) -> f32 {
        f32::from_bits(self.progress.share.load(Relaxed))
    }

    /// Empties the slot once its job has ended, and gives the result.
    pub fn collect(slot: &mut Option<Self>) -> Option<T> {
        let result = slot.as_mut()?.result.get().try_recv();
        slot.take_if(|_| !matches!(result, Err(TryRecvError::Empty)));
        result.ok()
    }
}

impl<T> Drop for Job<T> {
    fn drop(&mut self) {
        self.progress.stopped.store(true, Relaxed);
    }
}
