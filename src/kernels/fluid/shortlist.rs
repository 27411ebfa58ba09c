//! Of the particles in the cells around a batch, about a fifth are out of reach of all of it. They are
//! struck off here, a vector at a time, before the sums meet the rest one by one.

use fearless_simd::prelude::*;
use fearless_simd::u32x8;

use super::cells::{Batch, TICKS};
use super::packed::{Packed, load};

/// For each byte, the places of its ones.
static ONES: [[u32; 8]; 256] = {
    let (mut table, mut byte) = ([[0; 8]; 256], 0_usize);
    while byte < 256 {
        let (mut rest, mut count) = (byte, 0);
        while rest != 0 {
            table[byte][count] = rest.trailing_zeros();
            (rest, count) = (rest & (rest - 1), count + 1);
        }
        byte += 1;
    }
    table
};

/// Lists the particles within a reach of the box around a batch, and returns how many they are. The
/// list needs room for all its candidates and a vector more.
#[inline(always)]
pub fn draw_up<S: Simd>(simd: S, batch: &Batch, all: &Packed, list: &mut [u32]) -> usize {
    let (across, up) = (Extent::of(simd, &all.x, batch), Extent::of(simd, &all.y, batch));
    let mut count = 0;
    for run in &batch.others {
        let (mut first, end) = (run.start as usize, run.end as usize);
        while first < end {
            let x = across.beyond(load(simd, &all.x, first));
            let y = up.beyond(load(simd, &all.y, first));
            let in_run = (1 << (end - first).min(S::f32s::LEN)) - 1;
            let bits = (x * x + y * y).simd_lt(TICKS * TICKS).to_bitmask() & in_run;
            for row in (0..S::f32s::LEN).step_by(8) {
                // Eight are written, and those past the last that is near get written over.
                let byte = (bits >> row) as u8;
                let near = u32x8::from_slice(simd, &ONES[byte as usize]) + (first + row) as u32;
                near.store_slice(&mut list[count..count + 8]);
                count += byte.count_ones() as usize;
            }
            first += S::f32s::LEN;
        }
    }
    count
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
