//! Work that goes on beside the window, and stops when nobody waits for it.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed};
use std::thread::{self, JoinHandle};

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
    thread: Option<JoinHandle<T>>,
}

impl<T: Send + 'static> Job<T> {
    pub fn start(work: impl FnOnce(&Progress) -> T + Send + 'static) -> Self {
        let progress = Arc::new(Progress::default());
        let (shared, running) = (progress.clone(), Running::new());
        let work = move || {
            let _running = running;
            work(&shared)
        };
        Self { progress, thread: Some(thread::spawn(work)) }
    }

    pub fn share(&self) -> f32 {
        f32::from_bits(self.progress.share.load(Relaxed))
    }

    /// Empties the slot once its job has ended, and gives the result.
    pub fn collect(slot: &mut Option<Self>) -> Option<T> {
        let mut job =
            slot.take_if(|job| job.thread.as_ref().is_none_or(JoinHandle::is_finished))?;
        job.thread.take()?.join().ok()
    }
}

impl<T> Drop for Job<T> {
    fn drop(&mut self) {
        self.progress.stopped.store(true, Relaxed);
    }
}
