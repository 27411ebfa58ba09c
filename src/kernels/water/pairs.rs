//! The sums over each particle's neighbours. Lengths are in reaches, and speeds are shares of c.
//!
//! A batch of particles meets each neighbour together, in f32, a lane of a vector to each. A lane adds
//! its terms in the order of memory, and those of neighbours out of reach are zero. So the result does
//! not depend on how wide the processor's vectors are.

use std::ops::Range;

use bevy::math::{IVec2, Vec2};
use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};

use super::Particle;
use super::cells::{Cells, FINENESS};
use super::kernel::{HEIGHT, LATTICE_SUM, SLOPE};
use crate::kernels::grid::Circle;

/// In the widest vector of any processor.
const MOST_LANES: usize = 16;
/// The particles that a core takes at a time. No batch lies in two shares.
pub const SHARE: usize = 384;
/// The pull K (v·r) ∇W between neighbours makes a viscosity of K / 28.8, by this kernel's moments.
const SHEAR: f32 = 28.8;

#[derive(Clone, Copy, Debug, Default)]
pub struct Packed {
    place: IVec2,
    velocity: Vec2,
    area: f32,
}

impl Packed {
    pub fn new(particle: &Particle, cells: &Cells, reach: f64, sound: f64) -> Self {
        let (velocity, area) = (particle.velocity * sound.recip(), particle.area * reach.powi(-2));
        Self {
            place: cells.place(particle.position),
            velocity: velocity.as_vec2(),
            area: area as f32,
        }
    }
}

#[derive(Clone, Default)]
pub struct Batch {
    pub own: Range<usize>,
    /// The circle that their bells lie in.
    pub range: Circle,
    /// The runs of particles that hold all its neighbours.
    pub others: [Range<u32>; 6],
    /// The walls that may stand between it and them.
    pub screens: Range<usize>,
}

/// The two ends of a wall as each lane sees them, the second anticlockwise from the first.
#[derive(Clone, Copy, Debug, Default)]
pub struct Screen([[f32; MOST_LANES]; 4]);

impl Screen {
    pub fn set(&mut self, lane: usize, a: Vec2, b: Vec2) {
        let (a, b) = if a.perp_dot(b) < 0.0 { (b, a) } else { (a, b) };
        for (lanes, part) in self.0.iter_mut().zip([a.x, a.y, b.x, b.y]) {
            lanes[lane] = part;
        }
    }

    /// Whether the point lies within the wedge of the two ends, and beyond the line between them.
    #[inline(always)]
    fn hides<S: Simd>(&self, simd: S, x: S::f32s, y: S::f32s) -> S::mask32s {
        let [ax, ay, bx, by] = &self.0;
        let [ax, ay, bx, by] = [load(simd, ax), load(simd, ay), load(simd, bx), load(simd, by)];
        let (after_a, before_b) = (ax * y - ay * x, x * by - y * bx);
        after_a.simd_ge(0.0)
            & before_b.simd_ge(0.0)
            & (after_a + before_b).simd_gt(ax * by - ay * bx)
    }
}

#[inline(always)]
fn load<S: Simd>(simd: S, lanes: &[f32; MOST_LANES]) -> S::f32s {
    S::f32s::from_slice(simd, &lanes[..S::f32s::LEN])
}

/// The vector instructions that the sums use: the widest that the processor has.
#[derive(Clone, Copy)]
pub struct Vectors(pub Level);

impl Default for Vectors {
    fn default() -> Self {
        Self(Level::new())
    }
}

impl Vectors {
    /// The most particles in a batch.
    pub fn lanes(self) -> usize {
        fn of<S: Simd>(_: S) -> usize {
            S::f32s::LEN
        }
        dispatch!(self.0, simd => of(simd))
    }
}

/// How one neighbour stands to each lane.
struct Meeting<V> {
    neighbour: usize,
    /// From the lane to the neighbour.
    x: V,
    y: V,
    /// 1 − r, and the neighbour's area times its cube.
    nearness: V,
    weight: V,
    /// r times the speed at which they approach.
    closing: V,
}

/// What the sums read.
#[derive(Clone, Copy)]
pub struct Crowd<'a> {
    pub all: &'a [Packed],
    pub screens: &'a [Screen],
    pub vectors: Vectors,
}

impl Crowd<'_> {
    /// For the batches of a share: each particle's density over that at rest, Σ A W, and how fast it
    /// grows, Σ A v·∇W.
    pub fn crowding(self, batches: &[Batch]) -> [[f32; 2]; SHARE] {
        let (factors, mut each) =
            ([(HEIGHT / *LATTICE_SUM) as f32, SLOPE as f32], [[0.0; 2]; SHARE]);
        dispatch!(self.vectors.0, simd => for batch in batches {
            self.sum(simd, batch, factors, &mut each, #[inline(always)] |meeting| {
                let Meeting { nearness, weight, closing, .. } = meeting;
                [weight * nearness * (nearness * -4.0 + 5.0), weight * closing]
            });
        });
        each
    }

    /// Likewise each particle's acceleration, −Σ A (p + p′ + K v·r) ∇W. Each pair pushes equally and
    /// oppositely along the line between them, which keeps both momenta. The third sum is the power of
    /// viscosity, of which each of a pair takes half.
    pub fn accelerations(
        self,
        batches: &[Batch],
        pushes: &[f32],
        viscosity: f32,
    ) -> [[f32; 3]; SHARE] {
        let (thickness, mut each) = (SHEAR * viscosity, [[0.0; 3]; SHARE]);
        let factors = [1.0, 1.0, thickness / 2.0].map(|factor| factor * -SLOPE as f32);
        let pushes = &pushes[..self.all.len()];
        dispatch!(self.vectors.0, simd => for batch in batches {
            let mut own = [0.0; MOST_LANES];
            own[..batch.own.len()].copy_from_slice(&pushes[batch.own.clone()]);
            let own = load(simd, &own);
            self.sum(simd, batch, factors, &mut each, #[inline(always)] |meeting| {
                let Meeting { neighbour, x, y, weight, closing, .. } = meeting;
                let push = weight * (own + pushes[neighbour] + closing * thickness);
                [push * x, push * y, weight * closing * closing]
            });
        });
        each
    }

    /// Adds up some terms of a batch's meetings, and files each sum, times its factor, in its share.
    #[inline(always)]
    fn sum<S: Simd, const N: usize>(
        self,
        simd: S,
        batch: &Batch,
        factors: [f32; N],
        share: &mut [[f32; N]; SHARE],
        terms: impl Fn(Meeting<S::f32s>) -> [S::f32s; N],
    ) {
        let (zero, unit) = (S::f32s::splat(simd, 0.0), ((1 << FINENESS) as f32).recip());
        let ([mut own_x, mut own_y], [mut vx, mut vy]) = ([S::i32s::splat(simd, 0); 2], [zero; 2]);
        for (lane, one) in self.all[batch.own.clone()].iter().enumerate() {
            (own_x[lane], own_y[lane]) = one.place.into();
            (vx[lane], vy[lane]) = one.velocity.into();
        }
        let (screens, mut sums) = (&self.screens[batch.screens.clone()], [zero; N]);
        for run in &batch.others {
            let run = run.start as usize..run.end as usize;
            for (neighbour, other) in run.clone().zip(&self.all[run]) {
                let x = S::f32s::float_from(S::i32s::splat(simd, other.place.x) - own_x) * unit;
                let y = S::f32s::float_from(S::i32s::splat(simd, other.place.y) - own_y) * unit;
                let mut area = S::f32s::splat(simd, other.area);
                for screen in screens {
                    area = screen.hides(simd, x, y).select(zero, area);
                }
                let nearness = (S::f32s::splat(simd, 1.0) - (x * x + y * y).sqrt()).max(zero);
                let weight = area * nearness * (nearness * nearness);
                let closing = (vx - other.velocity.x) * x + (vy - other.velocity.y) * y;
                let terms = terms(Meeting { neighbour, x, y, nearness, weight, closing });
                for term in 0..N {
                    sums[term] += terms[term];
                }
            }
        }
        for (lane, index) in batch.own.clone().enumerate() {
            share[index % SHARE] = std::array::from_fn(|term| sums[term][lane] * factors[term]);
        }
    }
}
