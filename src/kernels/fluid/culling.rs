//! Culls a batch's candidate neighbours against its bounding box. About a fifth of the particles in
//! the surrounding cells are outside the support radius of the whole batch. They are dropped here,
//! a SIMD vector at a time, before the sums visit the rest one by one.

use fearless_simd::prelude::*;
use fearless_simd::u32x8;

use super::cell_list::{Batch, FIXED_SCALE};
use super::packed::{Packed, load};

/// For each byte, the indices of its set bits.
static SET_BITS: [[u32; 8]; 256] = {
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

/// Lists the particles within a support radius of a batch's bounding box, and returns their count.
/// The list needs space for all the batch's candidates and one SIMD vector more.
#[inline(always)]
pub fn cull<S: Simd>(simd: S, batch: &Batch, packed: &Packed, list: &mut [u32]) -> usize {
    let (extent_x, extent_y) =
        (Extent::of(simd, &packed.x, batch), Extent::of(simd, &packed.y, batch));
    let mut count = 0;
    for run in &batch.candidate_runs {
        let (mut first, end) = (run.start as usize, run.end as usize);
        while first < end {
            let x = extent_x.distance_outside(load(simd, &packed.x, first));
            let y = extent_y.distance_outside(load(simd, &packed.y, first));
            let in_run = (1 << (end - first).min(S::f32s::LEN)) - 1;
            let bits = (x * x + y * y).simd_lt(FIXED_SCALE * FIXED_SCALE).to_bitmask() & in_run;
            for row in (0..S::f32s::LEN).step_by(8) {
                // Eight indices are always written. Those past the last near one are overwritten
                // later.
                let byte = (bits >> row) as u8;
                let near = u32x8::from_slice(simd, &SET_BITS[byte as usize]) + (first + row) as u32;
                near.store_slice(&mut list[count..count + 8]);
                count += byte.count_ones() as usize;
            }
            first += S::f32s::LEN;
        }
    }
    count
}

/// A batch's extent along one axis. Positions wrap around, so it is measured from the batch's first
/// particle.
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
            // A distant drop may share the batch's cells, and have neighbours across the
            // wrap-around.
            (low, high) if low < i32::MIN / 2 || high > i32::MAX / 2 => (i32::MIN, i32::MAX),
            both => both,
        };
        Self { origin, low: S::i32s::splat(simd, low), high: S::i32s::splat(simd, high) }
    }

    /// How far these positions lie outside the extent.
    #[inline(always)]
    fn distance_outside(&self, positions: S::i32s) -> S::f32s {
        let offsets = positions - self.origin;
        S::f32s::float_from(offsets - offsets.max(self.low).min(self.high))
    }
}
