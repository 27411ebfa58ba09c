//! The events of a substep, earliest first.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rayon::prelude::*;

use super::forecast::{Event, Forecaster, Happening};
use crate::kernels::prefetch::{prefetch, stream};

use crate::kernels::neighbours::Pair;

/// Events between one stage of prefetching and the next.
const STAGE: usize = 2;

/// Most events are foreseen as the substep begins, and those are sorted once.
#[derive(Default)]
pub struct Queue {
    first: Vec<Event>,
    taken: usize,

    later: BinaryHeap<Reverse<Event>>,
}

impl Queue {
    pub fn new(mut first: Vec<Event>) -> Self {
        first.par_sort_unstable();
        Self { first, ..Self::default() }
    }

    pub fn push(&mut self, event: Event) {
        self.later.push(Reverse(event));
    }

    pub fn pop(&mut self, forecaster: &Forecaster) -> Option<Event> {
        let first = self.first.get(self.taken);
        if self.later.peek().is_some_and(|later| first.is_none_or(|first| later.0 < *first)) {
            return self.later.pop().map(|later| later.0);
        }
        let event = *first.inspect(|event| stream(*event))?;
        self.taken += 1;
        self.prefetch(forecaster);
        Some(event)
    }

    /// Events that are next in time are far apart in memory. So what each will read is asked for
    /// ahead, in stages, since each stage tells where the next one lies.
    fn prefetch(&self, Forecaster { balls, neighbours, .. }: &Forecaster) {
        let ahead = |stages: usize| {
            self.first.get(self.taken + stages * STAGE).map(|event| event.happening)
        };
        let struck = |happening| match happening {
            Happening::Impact(key) => match *neighbours.pair(key) {
                Pair { a, .. } if key.is_wall() => [a, a],
                Pair { a, b, .. } => [a, b],
            },
            Happening::Straying(ball) => [ball; 2],
        };
        if let Some(Happening::Impact(key)) = ahead(4) {
            prefetch(neighbours.pair(key));
        }
        for ball in ahead(3).map(struck).into_iter().flatten() {
            balls[ball as usize].prefetch_all();
            neighbours.prefetch_entries(ball);
        }
        for ball in ahead(2).map(struck).into_iter().flatten() {
            neighbours.prefetch_partners(ball);
        }
        for ball in ahead(1).map(struck).into_iter().flatten() {
            let others = neighbours.partners(ball).filter(|(_, key)| !key.is_wall());
            others.for_each(|(other, _)| balls[other as usize].prefetch_flight());
        }
    }
}
