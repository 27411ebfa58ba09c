//! Of the particles in the cells around a batch, about a fifth are out of reach of all of it. They are
//! struck off here, a vector at a time, before the sums meet the rest one by one.

use std::ops::Range;

use fearless_simd::dispatch;
use fearless_simd::prelude::*;

use super::cells::{Batch, TICKS};
use super::packed::{Packed, Vectors, WINDOW, load};

/// Some of a window's particles, with a bit for each from `first` on.
#[derive(Clone, Copy)]
pub struct Picks {
    pub first: usize,
    pub bits: u64,
}

/// For each batch of a share, the particles within a reach of the box around it.
#[derive(Default)]
pub struct Shortlists {
    picks: Vec<Picks>,
    by_batch: Vec<Range<usize>>,
}

impl Shortlists {
    pub fn each(&self) -> impl Iterator<Item = &[Picks]> {
        self.by_batch.iter().map(|own| &self.picks[own.clone()])
    }

    pub fn draw_up(&mut self, batches: &[Batch], all: &Packed, vectors: Vectors) {
        self.picks.clear();
        self.by_batch.clear();
        dispatch!(vectors.0, simd => for batch in batches {
            self.add(simd, batch, all);
        });
    }

    #[inline(always)]
    fn add<S: Simd>(&mut self, simd: S, batch: &Batch, all: &Packed) {
        let (across, up) = (Extent::of(simd, &all.x, batch), Extent::of(simd, &all.y, batch));
        let first_pick = self.picks.len();
        for run in &batch.others {
            let (mut first, end) = (run.start as usize, run.end as usize);
            while first < end {
                let (count, mut row, mut bits) = ((end - first).min(WINDOW), 0, 0);
                while row < count {
                    let x = across.beyond(load(simd, &all.x, first + row));
                    let y = up.beyond(load(simd, &all.y, first + row));
                    bits |= (x * x + y * y).simd_lt(TICKS * TICKS).to_bitmask() << row;
                    row += S::f32s::LEN;
                }
                self.picks.push(Picks { first, bits: bits & u64::MAX >> (WINDOW - count) });
                first += count;
            }
        }
        self.by_batch.push(first_pick..self.picks.len());
    }
}

/// What a batch covers along one axis. Places wrap around, so it is measured from one of its own.
struct Extent<S: Simd> {
    origin: S::i32s,
    low: S::i32s,
    high: S::i32s,
}

impl<S: Simd> Extent<S> {
    #[inline(always)]
    fn of(simd: S, column: &[i32], batch: &Batch) -> Self {
        let origin = S::i32s::splat(simd, column[batch.own.start]);
        let is_own = S::i32s::from_fn(simd, |lane| lane as i32).simd_lt(batch.own.len() as i32);
        let own = is_own.select(load(simd, column, batch.own.start), origin) - origin;
        let (low, high) = match (own.reduce_min(), own.reduce_max()) {
            // A far drop may share its cells, and have neighbours beyond where places wrap.
            (low, high) if low < i32::MIN / 2 || high > i32::MAX / 2 => (i32::MIN, i32::MAX),
            both => both,
        };
        Self { origin, low: S::i32s::splat(simd, low), high: S::i32s::splat(simd, high) }
    }

    /// How far these places lie outside it.
    #[inline(always)]
    fn beyond(&self, places: S::i32s) -> S::f32s {
        let offsets = places - self.origin;
        S::f32s::float_from(offsets - offsets.max(self.low).min(self.high))
    }
}
