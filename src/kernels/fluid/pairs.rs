//! The two sums over each particle's neighbours. The first takes all that does not depend on the
//! pressure. That follows from it, and the second is the pressure's push.
//!
//! A batch of particles meets each neighbour together, in f32, a lane of a vector to each. A lane adds
//! its terms in the order of memory, and those of neighbours out of reach are zero. So the result does
//! not depend on how wide the processor's vectors are.
//!
//! Terms are in ticks, as places are. Each sum is brought to reaches once it is complete.

use fearless_simd::dispatch;
use fearless_simd::prelude::*;

use super::cells::{Batch, TICKS};
use super::kernel::{HEIGHT, LATTICE_SUM, SLOPE};
use super::meetings::Meetings;
use super::packed::{MOST_LANES, Packed, SHARE, Vectors, load};
use super::screen::Screen;
use super::shortlist;

use crate::maths;

/// The pull K (v·r) ∇W between neighbours makes a viscosity of K / 28.8, by this kernel's moments.
const SHEAR: f32 = 28.8;
/// Takes a sum of weights times a way to one of ∇W. A weight is A (1 − r)³.
const GRADIENT: f32 = SLOPE as f32 / (TICKS * TICKS * TICKS * TICKS);

/// One sum for each particle of a share, and room for the last batch's spare lanes.
pub type Sums = [f32; SHARE + MOST_LANES];

/// What the first sum finds for each particle of a share.
pub struct Crowding {
    /// Its density over that at rest, Σ A W.
    pub densities: Sums,
    /// How fast that grows, Σ A v·∇W.
    pub rates: Sums,
    /// The x and y of its acceleration by a unit viscosity, −Σ A K (v·r) ∇W.
    pub drags: [Sums; 2],
}

impl Default for Crowding {
    fn default() -> Self {
        Self { densities: [0.0; _], rates: [0.0; _], drags: [[0.0; _]; 2] }
    }
}

/// What the sums over one share read.
#[derive(Clone, Copy)]
pub struct Crowd<'a> {
    pub all: &'a Packed,
    pub batches: &'a [Batch],
    pub screens: &'a [Screen],
    pub vectors: Vectors,
}

impl Crowd<'_> {
    pub fn measure(self, meetings: &mut Meetings, found: &mut Crowding) {
        // The bell's 1 + 4 r is −4 (nearness − 5/4).
        let bell = (-4.0 * HEIGHT / *LATTICE_SUM) as f32 / maths::power(TICKS.into(), 5) as f32;
        let shear = -SHEAR * GRADIENT / TICKS;
        meetings.restart(self.batches, self.vectors.lanes());
        dispatch!(self.vectors.0, simd => for batch in self.batches {
            let [density, rate, x, y] = self.meet(simd, batch, meetings);
            file(density * bell, batch, &mut found.densities);
            file(rate * GRADIENT, batch, &mut found.rates);
            file(x * shear, batch, &mut found.drags[0]);
            file(y * shear, batch, &mut found.drags[1]);
        });
    }

    /// The x and y of each particle's acceleration by pressure, −Σ A (p + p′) ∇W. Here as in viscosity,
    /// each pair pushes equally and oppositely along the line between them, which keeps both momenta.
    pub fn push(self, meetings: &mut Meetings, pushes: &[f32]) -> [Sums; 2] {
        let mut found = [[0.0; _]; 2];
        dispatch!(self.vectors.0, simd => for (number, batch) in self.batches.iter().enumerate() {
            if !meetings.are_kept {
                self.meet(simd, batch, meetings);
            }
            let [x, y] = self.sum_pushes(simd, batch, meetings.of(number), pushes);
            file(x * -GRADIENT, batch, &mut found[0]);
            file(y * -GRADIENT, batch, &mut found[1]);
        });
        found
    }

    /// Adds a batch to the meetings, and returns its first sums.
    #[inline(always)]
    fn meet<S: Simd>(self, simd: S, batch: &Batch, meetings: &mut Meetings) -> [S::f32s; 4] {
        let met = meetings.add(
            #[inline(always)]
            |list| shortlist::draw_up(simd, batch, self.all, list),
        );
        // Most have no screen, and so get a loop that does not look for any.
        match &self.screens[batch.screens.clone()] {
            [] => self.sum_crowding(simd, batch, met, &[]),
            screens => self.sum_crowding(simd, batch, met, screens),
        }
    }

    #[inline(always)]
    fn sum_crowding<S: Simd>(
        self,
        simd: S,
        batch: &Batch,
        (others, weights): (&[u32], &mut [f32]),
        screens: &[Screen],
    ) -> [S::f32s; 4] {
        let (places, own) = (Places::seen_by(simd, batch, self.all), batch.own.start);
        let [vxs, vys, areas] =
            [&self.all.vx, &self.all.vy, &self.all.area].map(|column| places.trim(column));
        let [own_vx, own_vy]: [S::f32s; 2] = [load(simd, vxs, own), load(simd, vys, own)];
        let zero = S::f32s::splat(simd, 0.0);
        let [mut density, mut rate, mut drag_x, mut drag_y] = [zero; 4];
        for (&other, kept) in others.iter().zip(weights.chunks_exact_mut(S::f32s::LEN)) {
            let other = other as usize;
            let ([x, y], mut area) = (places.way_to(other), S::f32s::splat(simd, areas[other]));
            for screen in screens {
                area = screen.hides(simd, x, y).select(zero, area);
            }
            let nearness = (S::f32s::splat(simd, TICKS) - (x * x + y * y).sqrt()).max(zero);
            let weight = area * nearness * (nearness * nearness);
            weight.store_slice(kept);
            density += weight * (nearness * (nearness - 1.25 * TICKS));
            // r times the speed at which they approach, weighted.
            let closing = weight * ((own_vx - vxs[other]) * x + (own_vy - vys[other]) * y);
            rate += closing;
            drag_x += closing * x;
            drag_y += closing * y;
        }
        [density, rate, drag_x, drag_y]
    }

    #[inline(always)]
    fn sum_pushes<S: Simd>(
        self,
        simd: S,
        batch: &Batch,
        (others, weights): (&[u32], &[f32]),
        pushes: &[f32],
    ) -> [S::f32s; 2] {
        let places = Places::seen_by(simd, batch, self.all);
        let pushes = places.trim(pushes);
        let own_push: S::f32s = load(simd, pushes, batch.own.start);
        let [mut sum_x, mut sum_y] = [S::f32s::splat(simd, 0.0); 2];
        for (&other, weight) in others.iter().zip(weights.chunks_exact(S::f32s::LEN)) {
            let [x, y] = places.way_to(other as usize);
            let push = (own_push + pushes[other as usize]) * S::f32s::from_slice(simd, weight);
            sum_x += push * x;
            sum_y += push * y;
        }
        [sum_x, sum_y]
    }
}

/// The places of all particles, and those of one batch's lanes.
struct Places<'a, S: Simd> {
    simd: S,
    xs: &'a [i32],
    ys: &'a [i32],
    own: [S::i32s; 2],
}

impl<'a, S: Simd> Places<'a, S> {
    #[inline(always)]
    fn seen_by(simd: S, batch: &Batch, all: &'a Packed) -> Self {
        let (xs, ys) = (&all.x[..], &all.y[..all.x.len()]);
        Self {
            simd,
            xs,
            ys,
            own: [load(simd, xs, batch.own.start), load(simd, ys, batch.own.start)],
        }
    }

    /// Shows the compiler that a column is as long as these, so that it checks an index only once.
    #[inline(always)]
    fn trim<'b>(&self, column: &'b [f32]) -> &'b [f32] {
        &column[..self.xs.len()]
    }

    /// From each lane to another particle.
    #[inline(always)]
    fn way_to(&self, other: usize) -> [S::f32s; 2] {
        let x = S::i32s::splat(self.simd, self.xs[other]) - self.own[0];
        let y = S::i32s::splat(self.simd, self.ys[other]) - self.own[1];
        [S::f32s::float_from(x), S::f32s::float_from(y)]
    }
}

/// Files a batch's sums in its share. Lanes past its end are worked out for nothing, and the next
/// batch writes over them.
#[inline(always)]
fn file<S: Simd, V: SimdBase<S, Element = f32>>(lanes: V, batch: &Batch, share: &mut Sums) {
    lanes.store_slice(&mut share[batch.own.start % SHARE..][..V::LEN]);
}
