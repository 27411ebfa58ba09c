//! The event queue of a substep: a bucketed priority queue, like a calendar queue (Brown, 1988).
//!
//! The substep is cut into buckets of equal duration. An event waits unsorted until its bucket is
//! opened, and then the whole bucket is sorted once. Only events that are predicted for the open
//! bucket need a heap.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::hint::select_unpredictable;

use super::prediction::{Event, EventKind, Predictor};
use crate::kernels::collision::neighbours::Pair;
use crate::kernels::counting_sort::CountingSort;
use crate::kernels::prefetch::prefetch;

/// The mean number of initial events in a bucket.
const EVENTS_PER_BUCKET: usize = 192;
/// Events between one stage of prefetching and the next.
const PREFETCH_STRIDE: usize = 2;

#[derive(Default)]
pub struct EventQueue {
    buckets_per_second: f64,
    buckets: Vec<Vec<Event>>,
    /// How many buckets have been opened.
    opened: usize,
    /// The events that the open bucket began with, and how many of them have been taken.
    sorted: Vec<Event>,
    taken: usize,
    /// The events that were added to the open bucket after it was sorted.
    heap: BinaryHeap<Reverse<Event>>,
    slices: CountingSort,
}

impl EventQueue {
    pub fn new(initial: &[Vec<Event>], substep: f64) -> Self {
        let count = initial.iter().map(Vec::len).sum::<usize>().div_ceil(EVENTS_PER_BUCKET);
        let buckets = (0..count).map(|_| Vec::with_capacity(2 * EVENTS_PER_BUCKET)).collect();
        let mut queue =
            Self { buckets_per_second: count as f64 / substep, buckets, ..Self::default() };
        initial.iter().flatten().for_each(|&event| queue.push(event));
        queue
    }

    #[inline]
    pub fn push(&mut self, event: Event) {
        let bucket =
            ((event.time() * self.buckets_per_second) as usize).min(self.buckets.len() - 1);
        if bucket < self.opened {
            self.heap.push(Reverse(event));
        } else {
            self.buckets[bucket].push(event);
        }
    }

    pub fn pop(&mut self, predictor: &Predictor) -> Option<Event> {
        let event = self.take_earliest()?;
        if !predictor.neighbours.labels.is_empty() {
            self.prefetch(predictor);
        }
        Some(event)
    }

    /// The next event, if it is an impact and no later than this.
    #[inline]
    pub fn pop_impact_until(&mut self, time: f64) -> Option<Event> {
        let next = match (self.sorted.get(self.taken), self.heap.peek()) {
            (Some(sorted), Some(Reverse(added))) => sorted.min(added),
            (sorted, added) => sorted.or(added.map(|added| &added.0))?,
        };
        if next.time() <= time && matches!(next.kind, EventKind::Impact(_)) {
            self.take_earliest()
        } else {
            None
        }
    }

    fn take_earliest(&mut self) -> Option<Event> {
        loop {
            match (self.sorted.get(self.taken), self.heap.peek()) {
                (Some(&event), top) if top.is_none_or(|top| event <= top.0) => {
                    self.taken += 1;
                    return Some(event);
                }
                (_, Some(_)) => return self.heap.pop().map(|top| top.0),
                _ => self.open_bucket()?,
            }
        }
    }

    /// Sorts the next bucket. Events are spread about evenly in time, so a counting sort into one
    /// slice of time for each event leaves little to compare.
    fn open_bucket(&mut self) -> Option<()> {
        let events = std::mem::take(self.buckets.get_mut(self.opened)?);
        let slice_of = |event: &Event| {
            let fraction = event.time() * self.buckets_per_second - self.opened as f64;
            ((fraction * events.len() as f64) as u32).min(events.len() as u32 - 1)
        };
        self.slices.sort(&events.iter().map(slice_of).collect::<Vec<_>>(), events.len());
        self.sorted.clear();
        self.sorted.extend(self.slices.order.iter().map(|&index| events[index as usize]));
        for slice in self.slices.starts.windows(2) {
            self.sorted[slice[0] as usize..slice[1] as usize].sort_unstable();
        }
        (self.opened, self.taken) = (self.opened + 1, 0);
        Some(())
    }

    /// Consecutive events are far apart in memory, so the data that each will read is prefetched.
    /// That takes several stages, because each stage loads the addresses for the next.
    #[inline(always)]
    fn prefetch(&self, predictor @ Predictor { bodies, swept, neighbours, .. }: &Predictor) {
        let ahead = |stages: usize| self.sorted.get(self.taken + stages * PREFETCH_STRIDE);
        let struck = |event: &Event| match event.kind {
            EventKind::Impact(key) => match *neighbours.pair(key) {
                _ if key.is_of_plates() || key.is_of_corners() => [0; 2],
                Pair { a, .. } if key.is_on_capsule() => [a, a],
                Pair { a, b, .. } => [a, b],
            },
            EventKind::LeavingSkin(ball) => [ball; 2],
        };
        if let Some(EventKind::Impact(key)) = ahead(4).map(|event| event.kind) {
            prefetch(neighbours.pair(key));
        }
        for ball in ahead(3).map_or([0; 2], struck) {
            prefetch(&swept[ball as usize]);
            neighbours.prefetch_entries(ball);
        }
        // For a stale event, and past the end of the bucket, ball 0 is prefetched, which is harmless.
        let if_valid =
            |event| select_unpredictable(predictor.is_valid(event), struck(event), [0; 2]);
        for ball in ahead(2).map_or([0; 2], if_valid) {
            bodies[ball as usize].prefetch_all();
            neighbours.prefetch_partners(ball);
        }
    }
}
