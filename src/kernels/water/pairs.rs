//! The sums over each particle's neighbours.
//!
//! A batch of particles meets each neighbour together, in f32, a lane of a vector to each. A lane adds
//! its terms in the order of memory, and those of neighbours out of reach are zero. So the result does
//! not depend on how wide the processor's vectors are.
//!
//! Terms are in ticks, as places are. Each sum is brought to reaches once it is complete.

use bevy::math::Vec2;
use fearless_simd::dispatch;
use fearless_simd::prelude::*;

use super::cells::{Batch, TICKS};
use super::kernel::{HEIGHT, LATTICE_SUM, SLOPE};
use super::packed::{MOST_LANES, Packed, SHARE, Vectors, WINDOW, load, window};
use super::shortlist::{Picks, Shortlists};

/// The pull K (v·r) ∇W between neighbours makes a viscosity of K / 28.8, by this kernel's moments.
const SHEAR: f32 = 28.8;

/// One sum for each particle of a share, and room for the last batch's spare lanes.
pub type Sums = [f32; SHARE + MOST_LANES];

/// The two ends of a wall as each lane sees them, the second anticlockwise from the first.
#[derive(Clone, Copy, Debug, Default)]
pub struct Screen([[f32; MOST_LANES]; 4]);

impl Screen {
    /// The ends are given in reaches.
    pub fn set(&mut self, lane: usize, a: Vec2, b: Vec2) {
        let (a, b) = if a.perp_dot(b) < 0.0 { (b, a) } else { (a, b) };
        for (lanes, part) in self.0.iter_mut().zip([a.x, a.y, b.x, b.y]) {
            lanes[lane] = part * TICKS;
        }
    }

    /// Whether the point lies within the wedge of the two ends, and beyond the line between them.
    #[inline(always)]
    fn hides<S: Simd>(&self, simd: S, x: S::f32s, y: S::f32s) -> S::mask32s {
        let [ax, ay, bx, by] = &self.0;
        let [ax, ay, bx, by]: [S::f32s; 4] =
            [load(simd, ax, 0), load(simd, ay, 0), load(simd, bx, 0), load(simd, by, 0)];
        let (after_a, before_b) = (ax * y - ay * x, x * by - y * bx);
        after_a.simd_ge(0.0)
            & before_b.simd_ge(0.0)
            & (after_a + before_b).simd_gt(ax * by - ay * bx)
    }
}

/// How one neighbour stands to each lane.
struct Meeting<V> {
    /// From the lane to the neighbour.
    x: V,
    y: V,
    /// The reach less r, and the neighbour's area times its cube.
    nearness: V,
    weight: V,
    /// r times the speed at which they approach.
    closing: V,
    /// Their two added up, for a sum that is given them.
    pushes: V,
}

/// What the sums over one share read.
#[derive(Clone, Copy)]
pub struct Crowd<'a> {
    pub all: &'a Packed,
    pub batches: &'a [Batch],
    pub shortlists: &'a Shortlists,
    pub screens: &'a [Screen],
    pub vectors: Vectors,
}

impl Crowd<'_> {
    /// Each particle's density over that at rest, Σ A W, and how fast it grows, Σ A v·∇W.
    pub fn crowding(self) -> [Sums; 2] {
        // The bell's 1 + 4 r is −4 (nearness − 5/4).
        let factors =
            [(-4.0 * HEIGHT / *LATTICE_SUM) as f32 / TICKS.powi(5), SLOPE as f32 / TICKS.powi(4)];
        let mut share = [[0.0; _]; 2];
        dispatch!(self.vectors.0, simd => for batch in self.batches.iter().zip(self.shortlists.each()) {
            self.sum(simd, batch, None, (factors, &mut share), #[inline(always)] |meeting| {
                let Meeting { nearness, weight, closing, .. } = meeting;
                [weight * nearness * (nearness - 1.25 * TICKS), weight * closing]
            });
        });
        share
    }

    /// Each particle's acceleration, −Σ A (p + p′ + K v·r) ∇W. Each pair pushes equally and
    /// oppositely along the line between them, which keeps both momenta. The third sum is the power of
    /// viscosity, of which each of a pair takes half.
    pub fn accelerations(self, pushes: &[f32], viscosity: f32) -> [Sums; 3] {
        let (thickness, mut share) = (SHEAR * viscosity / TICKS, [[0.0; _]; 3]);
        let factors =
            [1.0, 1.0, thickness / 2.0].map(|factor| factor * -SLOPE as f32 / TICKS.powi(4));
        dispatch!(self.vectors.0, simd => for batch in self.batches.iter().zip(self.shortlists.each()) {
            self.sum(simd, batch, Some(pushes), (factors, &mut share), #[inline(always)] |meeting| {
                let Meeting { x, y, weight, closing, pushes, .. } = meeting;
                let push = weight * (pushes + closing * thickness);
                [push * x, push * y, weight * closing * closing]
            });
        });
        share
    }

    /// Adds up some terms of a batch's meetings, and files each sum, times its factor, in its share.
    /// Lanes past the batch's end are worked out for nothing, and the next batch writes over them.
    #[inline(always)]
    fn sum<S: Simd, const N: usize>(
        self,
        simd: S,
        (batch, shortlist): (&Batch, &[Picks]),
        pushes: Option<&[f32]>,
        (factors, share): ([f32; N], &mut [Sums; N]),
        terms: impl Fn(Meeting<S::f32s>) -> [S::f32s; N],
    ) {
        let (all, own, zero) = (self.all, batch.own.start, S::f32s::splat(simd, 0.0));
        let [own_x, own_y]: [S::i32s; 2] = [load(simd, &all.x, own), load(simd, &all.y, own)];
        let [own_vx, own_vy]: [S::f32s; 2] = [load(simd, &all.vx, own), load(simd, &all.vy, own)];
        let own_push = if let Some(pushes) = pushes { load(simd, pushes, own) } else { zero };
        let (screens, mut sums) = (&self.screens[batch.screens.clone()], [zero; N]);
        for &Picks { first, mut bits } in shortlist {
            let [xs, ys] = [window(&all.x, first), window(&all.y, first)];
            let [vxs, vys] = [window(&all.vx, first), window(&all.vy, first)];
            let areas = window(&all.area, first);
            let pushes = pushes.map_or(&[0.0; WINDOW], |pushes| window(pushes, first));
            while bits != 0 {
                let other = bits.trailing_zeros() as usize;
                bits &= bits - 1;
                let x = S::f32s::float_from(S::i32s::splat(simd, xs[other]) - own_x);
                let y = S::f32s::float_from(S::i32s::splat(simd, ys[other]) - own_y);
                let mut area = S::f32s::splat(simd, areas[other]);
                for screen in screens {
                    area = screen.hides(simd, x, y).select(zero, area);
                }
                let nearness = (S::f32s::splat(simd, TICKS) - (x * x + y * y).sqrt()).max(zero);
                let weight = area * nearness * (nearness * nearness);
                let closing = (own_vx - vxs[other]) * x + (own_vy - vys[other]) * y;
                let pushes = own_push + pushes[other];
                let terms = terms(Meeting { x, y, nearness, weight, closing, pushes });
                for term in 0..N {
                    sums[term] += terms[term];
                }
            }
        }
        for term in 0..N {
            let lanes = &mut share[term][own % SHARE..][..S::f32s::LEN];
            (sums[term] * factors[term]).store_slice(lanes);
        }
    }
}
