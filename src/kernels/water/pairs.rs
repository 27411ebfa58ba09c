//! The sums over each particle's neighbours. Lengths are in reaches, and speeds are shares of c.
//!
//! A batch of particles meets each neighbour together, in f32, a lane of a vector to each. Every lane
//! adds its terms in the same order at any vector width, so the result does not depend on the processor.

use std::ops::Range;

use bevy::math::{IVec2, Vec2};
use fearless_simd::{Level, dispatch};
use rayon::prelude::*;

use super::Particle;
use super::cells::{Cells, FINENESS};
use super::kernel::{HEIGHT, LATTICE_SUM, SLOPE};

pub const LANES: usize = 8;
type Lanes = [f32; LANES];

/// Fewer batches than this are not worth sharing among cores.
pub const SHARED: usize = 48;
/// The pull K (v·r) ∇W between neighbours makes a viscosity of K / 28.8, by this kernel's moments.
const SHEAR: f32 = 28.8;

#[derive(Clone, Copy, Debug, Default)]
pub struct Packed {
    place: IVec2,
    velocity: Vec2,
    area: f32,
    /// Its pressure, with what damps sound.
    pub push: f32,
}

impl Packed {
    pub fn new(particle: &Particle, cells: &Cells, reach: f64, sound: f64) -> Self {
        let (velocity, area) = (particle.velocity * sound.recip(), particle.area * reach.powi(-2));
        Self {
            place: cells.place(particle.position),
            velocity: velocity.as_vec2(),
            area: area as f32,
            push: 0.0,
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Batch {
    pub own: Range<usize>,
    /// The runs of particles that hold all its neighbours.
    pub others: [Range<u32>; 6],
    /// The walls that may stand between it and them.
    pub screens: Range<usize>,
}

/// The two ends of a wall as each lane sees them, the second anticlockwise from the first.
#[derive(Clone, Copy, Debug, Default)]
pub struct Screen([Lanes; 4]);

impl Screen {
    pub fn set(&mut self, lane: usize, a: Vec2, b: Vec2) {
        let (a, b) = if a.perp_dot(b) < 0.0 { (b, a) } else { (a, b) };
        for (lanes, part) in self.0.iter_mut().zip([a.x, a.y, b.x, b.y]) {
            lanes[lane] = part;
        }
    }

    /// Whether the point lies within the wedge of the two ends, and beyond the line between them.
    #[inline(always)]
    fn hides(&self, lane: usize, x: f32, y: f32) -> bool {
        let [ax, ay, bx, by] = &self.0;
        let (after_a, before_b) = (ax[lane] * y - ay[lane] * x, x * by[lane] - y * bx[lane]);
        (after_a >= 0.0)
            & (before_b >= 0.0)
            & (after_a + before_b > ax[lane] * by[lane] - ay[lane] * bx[lane])
    }
}

/// How one neighbour stands to one lane.
#[derive(Clone, Copy)]
struct Meeting {
    /// From the lane to the neighbour.
    x: f32,
    y: f32,
    /// 1 − r, and the neighbour's area times its cube.
    nearness: f32,
    weight: f32,
    /// r times the speed at which they approach.
    closing: f32,
    /// The sum of their pressures.
    push: f32,
}

impl Batch {
    /// Adds up some terms of each meeting.
    #[inline(always)]
    fn sum<const N: usize>(
        &self,
        all: &[Packed],
        screens: &[Screen],
        terms: impl Fn(Meeting) -> [f32; N],
    ) -> [Lanes; N] {
        let own: [Packed; LANES] =
            std::array::from_fn(|lane| all[(self.own.start + lane).min(self.own.end - 1)]);
        let (own_x, own_y) = (own.map(|one| one.place.x), own.map(|one| one.place.y));
        let (vx, vy, push) =
            (own.map(|one| one.velocity.x), own.map(|one| one.velocity.y), own.map(|one| one.push));
        let (unit, mut sums) = (((1 << FINENESS) as f32).recip(), [[0.0; LANES]; N]);
        for run in &self.others {
            for other in &all[run.start as usize..run.end as usize] {
                let (mut x, mut y, mut area) = ([0.0; LANES], [0.0; LANES], [other.area; LANES]);
                for lane in 0..LANES {
                    x[lane] = other.place.x.wrapping_sub(own_x[lane]) as f32 * unit;
                    y[lane] = other.place.y.wrapping_sub(own_y[lane]) as f32 * unit;
                }
                for screen in screens {
                    for lane in 0..LANES {
                        area[lane] =
                            if screen.hides(lane, x[lane], y[lane]) { 0.0 } else { area[lane] };
                    }
                }
                for lane in 0..LANES {
                    let (x, y) = (x[lane], y[lane]);
                    let nearness = 1.0 - (x * x + y * y).sqrt();
                    let nearness = if nearness > 0.0 { nearness } else { 0.0 };
                    let terms = terms(Meeting {
                        x,
                        y,
                        nearness,
                        weight: area[lane] * nearness * (nearness * nearness),
                        closing: (vx[lane] - other.velocity.x) * x
                            + (vy[lane] - other.velocity.y) * y,
                        push: push[lane] + other.push,
                    });
                    for term in 0..N {
                        sums[term][lane] += terms[term];
                    }
                }
            }
        }
        sums
    }
}

/// For each particle, the sums of some terms, each times its factor.
fn sum_all<const N: usize>(
    (batches, all, screens): (&[Batch], &[Packed], &[Screen]),
    factors: [f32; N],
    terms: impl Fn(Meeting) -> [f32; N] + Sync + Copy,
) -> Vec<[f32; N]> {
    let level = Level::new();
    let sum = |batch: &Batch| match &screens[batch.screens.clone()] {
        // With the empty case apart, the compiler leaves the screens out of it.
        [] => dispatch!(level, _simd => batch.sum(all, &[], terms)),
        screens => dispatch!(level, _simd => batch.sum(all, screens, terms)),
    };
    let mut each = vec![[0.0; N]; all.len()];
    let mut rest = &mut each[..];
    let shares = batches.chunks(SHARED).map(|some| {
        let count = some[some.len() - 1].own.end - some[0].own.start;
        (some, rest.split_off_mut(..count).expect("the batches share the particles"))
    });
    shares.collect::<Vec<_>>().into_par_iter().for_each(|(some, each)| {
        for batch in some {
            let (sums, each) = (sum(batch), &mut each[batch.own.start - some[0].own.start..]);
            for (lane, one) in each[..batch.own.len()].iter_mut().enumerate() {
                *one = std::array::from_fn(|term| sums[term][lane] * factors[term]);
            }
        }
    });
    each
}

/// Each particle's density as a share of that at rest, Σ A W, and how fast it grows, Σ A v·∇W.
pub fn crowding(batches: &[Batch], all: &[Packed], screens: &[Screen]) -> Vec<[f32; 2]> {
    let factors = [(HEIGHT / *LATTICE_SUM) as f32, SLOPE as f32];
    sum_all((batches, all, screens), factors, |Meeting { nearness, weight, closing, .. }| {
        [weight * nearness * (5.0 - 4.0 * nearness), weight * closing]
    })
}

/// Each particle's acceleration, −Σ A (p + p′ + K v·r) ∇W. Each pair pushes equally and oppositely
/// along the line between them, which keeps both momenta. The third sum is the power of viscosity,
/// of which each of a pair takes half.
pub fn pushes(
    batches: &[Batch],
    all: &[Packed],
    screens: &[Screen],
    viscosity: f32,
) -> Vec<[f32; 3]> {
    let thickness = SHEAR * viscosity;
    sum_all(
        (batches, all, screens),
        [1.0, 1.0, thickness / 2.0].map(|factor| factor * -SLOPE as f32),
        move |meeting| {
            let push = meeting.weight * (meeting.push + thickness * meeting.closing);
            [push * meeting.x, push * meeting.y, meeting.weight * meeting.closing * meeting.closing]
        },
    )
}
