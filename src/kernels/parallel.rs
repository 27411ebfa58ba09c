//! Deterministic parallelism. Work is split into blocks that do not depend on the cores, and their results are
//! combined in order, so the result is the same on any number of cores.

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::time::Duration;

use bevy::platform::time::Instant;
use rayon::Yield;
use rayon::iter::plumbing::{Producer, ProducerCallback};
use rayon::prelude::*;
use smallvec::SmallVec;

/// Balls in a block of a plain pass. Those of contacts may be smaller.
pub const BLOCK: usize = 2048;

/// A core that has found no job for this long stops spinning, and may sleep.
const SPIN_TIMEOUT: Duration = Duration::from_millis(2);

/// Runs `work` while up to `cores` cores, this one among them, spin and wait for its jobs.
///
/// A step forks hundreds of times. An idle core soon sleeps, and waking it can take longer than its
/// job would.
pub fn with_cores_awake<R: Send>(cores: usize, work: impl FnOnce() -> R + Send) -> R {
    if cores <= 1 {
        return work();
    }
    let is_done = AtomicBool::new(false);
    rayon::scope(|scope| {
        for _ in 1..cores.min(rayon::current_num_threads()) {
            scope.spawn(|_| spin_until(|| is_done.load(Ordering::Relaxed)));
        }
        let result = work();
        is_done.store(true, Ordering::Relaxed);
        result
    })
}

/// Runs any pending jobs, without sleeping between them, until `is_done` or the timeout.
fn spin_until(is_done: impl Fn() -> bool) {
    let mut last_job = Instant::now();
    while !is_done() && last_job.elapsed() < SPIN_TIMEOUT {
        match rayon::yield_now() {
            Some(Yield::Executed) => last_job = Instant::now(),
            _ => std::thread::yield_now(),
        }
    }
}

/// One for each piece of work. A small scene has only one piece, and so asks for no memory.
pub type Results<R> = SmallVec<[R; 1]>;

/// Maps the items of a parallel iterator in a plain loop.
struct InTurn<F>(F);

impl<T, R, F: Fn(T) -> R> ProducerCallback<T> for InTurn<F> {
    type Output = Results<R>;

    #[inline]
    fn callback<P: Producer<Item = T>>(self, pieces: P) -> Results<R> {
        pieces.into_iter().map(self.0).collect()
    }
}

/// A piece of work, and then its result. The alignment prevents false sharing.
#[repr(align(128))]
struct Job<T, R> {
    is_taken: AtomicBool,
    state: Mutex<(Option<T>, Option<R>)>,
}

/// Calls `work` on each of a few heavy pieces. They run in parallel if there are more than `grain`
/// of them.
///
/// Unlike in a parallel iterator, a core that waits for the last piece stays awake. Each core also
/// starts at the same piece every time, whose data is likely to be in its cache.
pub fn map<T: Send, R: Send>(
    pieces: impl IndexedParallelIterator<Item = T>,
    grain: usize,
    work: impl Fn(T) -> R + Sync + Send,
) -> Results<R> {
    let count = pieces.len();
    let cores = if count > grain { rayon::current_num_threads().min(count) } else { 1 };
    if cores <= 1 {
        return pieces.with_producer(InTurn(work));
    }
    let job = |piece: T| Job { is_taken: false.into(), state: Mutex::new((Some(piece), None)) };
    let jobs = pieces.with_producer(InTurn(job));
    let take_part = || {
        let core = rayon::current_thread_index().unwrap_or_default() % cores;
        // Two cores start at the two ends of a stretch, and work toward each other.
        let start = core.next_multiple_of(2) * count / cores.next_multiple_of(2);
        for turn in 0..count {
            let index =
                if core.is_multiple_of(2) { start + turn } else { start + count - 1 - turn };
            let Job { is_taken, state } = &jobs[index % count];
            if !is_taken.load(Ordering::Relaxed) && !is_taken.swap(true, Ordering::Relaxed) {
                let (piece, result) = &mut *state.lock().expect("only one core takes a job");
                *result = piece.take().map(&work);
            }
        }
    };
    let helpers = AtomicUsize::new(cores - 1);
    rayon::scope(|scope| {
        for _ in 1..cores {
            scope.spawn(|_| {
                take_part();
                helpers.fetch_sub(1, Ordering::Relaxed);
            });
        }
        take_part();
        spin_until(|| helpers.load(Ordering::Relaxed) == 0);
    });
    jobs.into_iter().filter_map(|job| job.state.into_inner().ok()?.1).collect()
}

/// The grain size for [`map`], in blocks. Light work on two blocks or fewer is faster on one core.
pub fn grain(items: usize) -> usize {
    if items <= 2 * BLOCK { usize::MAX } else { 1 }
}

/// Calls `work` with each block's number, its bodies and its entry in `beside`.
pub fn map_blocks<A: Send, B: Send, R: Send>(
    items: &mut [A],
    (beside, grain): (impl IndexedParallelIterator<Item = B>, usize),
    work: impl Fn(usize, &mut [A], B) -> R + Sync,
) -> Results<R> {
    let blocks = items.par_chunks_mut(BLOCK).zip(beside).enumerate();
    map(blocks, grain, |(number, (block, beside))| work(number, block, beside))
}

/// Calls `work` on each item. The work is assumed to be light, so a few blocks run on one core.
pub fn for_each<A: Send>(items: &mut [A], work: impl Fn(&mut A) + Sync) {
    let grain = grain(items.len() / 2);
    map(items.par_chunks_mut(BLOCK), grain, |block| block.iter_mut().for_each(&work));
}

/// Makes `items` so many, and sets each from its index. The work is assumed to be light.
pub fn fill<A: Clone + Default + Send>(
    items: &mut Vec<A>,
    count: usize,
    item: impl Fn(usize) -> A + Sync,
) {
    items.resize(count, A::default());
    map(items.par_chunks_mut(BLOCK).enumerate(), grain(count), |(number, block)| {
        (number * BLOCK..).zip(block).for_each(|(index, own)| *own = item(index))
    });
}

/// Calls `work` on each block's range of indices.
pub fn map_ranges<R: Send>(
    count: usize,
    work: impl Fn(std::ops::Range<usize>) -> R + Sync,
) -> Results<R> {
    let blocks = (0..count.div_ceil(BLOCK)).into_par_iter();
    map(blocks, grain(count), |block| work(block * BLOCK..count.min((block + 1) * BLOCK)))
}

/// The places in a sorted list of the items that belong to a block. `index` gives an item's index among all.
pub fn places_in_block<T>(
    sorted: &[T],
    block: usize,
    index: impl Fn(&T) -> usize,
) -> std::ops::Range<usize> {
    let start_of = |block: usize| sorted.partition_point(|item| index(item) < block * BLOCK);
    start_of(block)..start_of(block + 1)
}

/// Does two jobs at once, if there are enough items for that to pay.
pub fn join<A: Send, B: Send>(
    items: usize,
    a: impl FnOnce() -> A + Send,
    b: impl FnOnce() -> B + Send,
) -> (A, B) {
    if items > BLOCK { rayon::join(a, b) } else { (a(), b()) }
}

/// Adds up what `work` returns for each block.
pub fn sum<T: Send>(
    blocks: impl IndexedParallelIterator<Item = T>,
    work: impl Fn(T) -> f64 + Sync + Send,
) -> f64 {
    map(blocks, 1, work).into_iter().sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_number_of_cores_does_each_piece_once_and_keeps_their_order() {
        for cores in 1..=5 {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(cores).build().unwrap();
            for count in 0..12_usize {
                let done = AtomicUsize::new(0);
                let double = |piece: usize| {
                    done.fetch_add(1, Ordering::Relaxed);
                    2 * piece
                };
                let results = pool.install(|| map((0..count).into_par_iter(), 1, double));
                assert!(results.into_iter().eq((0..count).map(|piece| 2 * piece)));
                assert_eq!(done.into_inner(), count);
            }
        }
    }
}
