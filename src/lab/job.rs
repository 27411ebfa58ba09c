//! Work that goes on beside the window, and stops when nobody waits for it.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, AtomicU32, AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, mpsc};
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

    /// It ends soon, and still gives what it has.
    pub fn stop(&self) {
        self.progress.stopped.store(true, Relaxed);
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

/// Does `work` for each of so many runs, on all cores, and gives the results to `take` in order, until that returns false.
pub fn in_order<R: Send>(
    runs: u64,
    work: impl Fn(u64) -> R + Sync,
    mut take: impl FnMut(u64, R) -> bool,
) {
    let next = AtomicU64::new(0);
    thread::scope(|scope| {
        let (sender, results) = mpsc::channel();
        for _ in 0..runs.min(rayon::current_num_threads() as u64) {
            let (sender, next, work) = (sender.clone(), &next, &work);
            scope.spawn(move || {
                let mut claimed = std::iter::repeat_with(|| next.fetch_add(1, Relaxed))
                    .take_while(|&run| run < runs);
                claimed.all(|run| sender.send((run, work(run))).is_ok())
            });
        }
        drop(sender);
        let (mut waiting, mut due) = (BTreeMap::new(), 0);
        for (run, result) in results {
            waiting.insert(run, result);
            while let Some(result) = waiting.remove(&due) {
                if !take(due, result) {
                    return;
                }
                due += 1;
            }
        }
    });
}
