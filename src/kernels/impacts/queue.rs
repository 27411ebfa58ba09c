//! The events of a substep, earliest first.
//!
//! The substep is cut into *spells*. An event waits unsorted until its spell begins, and then the whole
//! spell is sorted once. Only what is foreseen for the spell under way needs a heap.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::forecast::{Event, Forecaster, Happening};
use crate::kernels::collision::neighbours::Pair;
use crate::kernels::counting_sort::CountingSort;
use crate::kernels::prefetch::prefetch;

/// About so many of the first events make a spell.
const SPELL: usize = 192;
/// Events between one stage of prefetching and the next.
const STAGE: usize = 2;

#[derive(Default)]
pub struct Queue {
    spells_a_second: f64,
    waiting: Vec<Vec<Event>>,
    /// How many spells have begun.
    begun: usize,
    /// What the latest began with, and how much of that is over.
    sorted: Vec<Event>,
    taken: usize,
    added: BinaryHeap<Reverse<Event>>,
    slices: CountingSort,
}

impl Queue {
    pub fn new(first: &[Vec<Event>], substep: f64) -> Self {
        let spells = first.iter().map(Vec::len).sum::<usize>().div_ceil(SPELL);
        let waiting = (0..spells).map(|_| Vec::with_capacity(2 * SPELL)).collect();
        let mut queue =
            Self { spells_a_second: spells as f64 / substep, waiting, ..Self::default() };
        first.iter().flatten().for_each(|&event| queue.push(event));
        queue
    }

    #[inline]
    pub fn push(&mut self, event: Event) {
        let spell = ((event.time() * self.spells_a_second) as usize).min(self.waiting.len() - 1);
        if spell < self.begun {
            self.added.push(Reverse(event));
        } else {
            self.waiting[spell].push(event);
        }
    }

    pub fn pop(&mut self, forecaster: &Forecaster) -> Option<Event> {
        let event = self.take_earliest()?;
        self.prefetch(forecaster);
        Some(event)
    }

    fn take_earliest(&mut self) -> Option<Event> {
        loop {
            match (self.sorted.get(self.taken), self.added.peek()) {
                (Some(&event), added) if added.is_none_or(|added| event <= added.0) => {
                    self.taken += 1;
                    return Some(event);
                }
                (_, Some(_)) => return self.added.pop().map(|added| added.0),
                _ => self.begin_spell()?,
            }
        }
    }

    /// Events are spread about evenly in time, so dealing them into as many slices of it leaves little
    /// to sort.
    fn begin_spell(&mut self) -> Option<()> {
        let events = std::mem::take(self.waiting.get_mut(self.begun)?);
        let slice_of = |event: &Event| {
            let share = event.time() * self.spells_a_second - self.begun as f64;
            ((share * events.len() as f64) as u32).min(events.len() as u32 - 1)
        };
        self.slices.sort(&events.iter().map(slice_of).collect::<Vec<_>>(), events.len());
        self.sorted.clear();
        self.sorted.extend(self.slices.order.iter().map(|&index| events[index as usize]));
        for slice in self.slices.starts.windows(2) {
            self.sorted[slice[0] as usize..slice[1] as usize].sort_unstable();
        }
        (self.begun, self.taken) = (self.begun + 1, 0);
        Some(())
    }

    /// Events that are next in time are far apart in memory. So what each will read is asked for
    /// ahead, in stages, since each stage tells where the next one lies.
    fn prefetch(&self, Forecaster { balls, neighbours, .. }: &Forecaster) {
        let ahead = |stages: usize| self.sorted.get(self.taken + stages * STAGE);
        let struck = |event: &Event| match event.happening {
            Happening::Impact(key) => match *neighbours.pair(key) {
                Pair { a, .. } if key.is_wall() => [a, a],
                Pair { a, b, .. } => [a, b],
            },
            Happening::LeavingSkin(ball) => [ball; 2],
        };
        // Past the end of the spell, any ball will do.
        let struck_ahead = |stages: usize| ahead(stages).map_or([0; 2], struck);
        if let Some(Happening::Impact(key)) = ahead(4).map(|event| event.happening) {
            prefetch(neighbours.pair(key));
        }
        for ball in struck_ahead(3) {
            balls[ball as usize].prefetch_all();
            neighbours.prefetch_entries(ball);
        }
        for ball in struck_ahead(2) {
            neighbours.prefetch_partners(ball);
        }
        for ball in struck_ahead(1) {
            neighbours.for_each_partner(
                ball,
                #[inline(always)]
                |other, key| {
                    if !key.is_wall() {
                        balls[other as usize].prefetch_flight();
                    }
                },
            );
        }
    }
}
