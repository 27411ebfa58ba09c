//! Eight contacts that share no ball, one to each lane.
//!
//! The formulas are those of [`resting`](crate::kernels::solver::resting), in the same axes: x along the
//! normal and y along the tangent. A ball's record in `speeds` is its velocity, its rim speed and
//! its inverse mass. In `displacements` it is how far it has moved, its fastest easing, and how many of its
//! contacts bear a load.

use bevy::math::Vec4;
use fearless_simd::f32x8;
use fearless_simd::prelude::*;

use super::lanes::{LANES, Lanes, Vectors, gather, scatter};
use crate::kernels::solver::formulas::{self, Relaxation};
use crate::kernels::solver::resting::BAUMGARTE;

/// What the sweeps need. A lane that is left over repeats the first.
#[derive(Clone, Copy, Default)]
pub struct Batch {
    /// The first and the second balls.
    pub balls: [[u32; LANES]; 2],
    pub inverse_rim_masses: [Lanes; 2],
    pub friction: Lanes,
    normal: Vectors,
    lever: Lanes,
    pub mass: Vectors,
    /// The speed of parting that the present kick aims at.
    target: Lanes,
    /// Of both kicks so far.
    pub impulse: Vectors,
}

/// What a batch needs only once in a kick.
#[derive(Clone, Copy, Default)]
pub struct Notes {
    /// Each lane's index among its group's pairs, and how many lanes are not left over.
    pub pairs: [u32; LANES],
    pub count: usize,
    /// From the first ball to the second as the step began.
    pub offset: Vectors,
    /// The sum of their radii, and the smaller.
    pub reach: Lanes,
    pub radius: Lanes,
    width: Lanes,
    /// The mean force in the last substep, and the part of the impulse that is booked.
    load: Vectors,
    pub booked: Vectors,
    /// The impulses of this step on the second ball, in the world's axes.
    pub pushed: Vectors,
    pub rubbed: Vectors,
}

/// What holds for all batches in a substep.
#[derive(Clone, Copy, Default)]
pub struct Kick {
    /// One over its length, and over that of the last.
    pub rate: f32,
    pub last_rate: f32,
    /// The time for which the load stands in, in the first kick and in the second.
    pub lead: f32,
    pub rest: f32,
    pub softness: f32,
    /// In radii a second.
    pub max_push_out: f32,
}

/// The records of the first and of the second balls.
type Records<S> = [[f32x8<S>; 4]; 2];

impl Batch {
    #[inline(always)]
    fn read<S: Simd>(&self, simd: S, records: &[Vec4]) -> Records<S> {
        [gather(simd, records, &self.balls[0]), gather(simd, records, &self.balls[1])]
    }

    /// The velocity of the second surface relative to the first.
    #[inline(always)]
    fn relative<S: Simd>(
        &self,
        simd: S,
        [[ax, ay, a_rim, _], [bx, by, b_rim, _]]: Records<S>,
    ) -> Vectors<f32x8<S>> {
        let (x, y, normal) = (bx - ax, by - ay, self.normal.get(simd));
        Vectors {
            x: normal.x * x + normal.y * y,
            y: normal.x * y - normal.y * x - self.lever.get(simd) * (a_rim + b_rim),
        }
    }

    #[inline(always)]
    fn apply<S: Simd>(
        &self,
        simd: S,
        [push, rub]: [f32x8<S>; 2],
        balls: Records<S>,
        speeds: &mut [Vec4],
    ) {
        let ([[ax, ay, a_rim, a_light], [bx, by, b_rim, b_light]], normal) =
            (balls, self.normal.get(simd));
        let (x, y) = (normal.x * push - normal.y * rub, normal.y * push + normal.x * rub);
        let (twist, [of_a, of_b]) = (self.lever.get(simd) * rub, self.inverse_rim_masses);
        scatter(
            [ax - x * a_light, ay - y * a_light, a_rim - twist * of_a.get(simd), a_light],
            speeds,
            &self.balls[0],
        );
        scatter(
            [bx + x * b_light, by + y * b_light, b_rim - twist * of_b.get(simd), b_light],
            speeds,
            &self.balls[1],
        );
    }

    /// Sets the axes and the masses, for balls that are so far apart and have this sum of inverse masses.
    #[inline(always)]
    pub fn place<S: Simd>(
        &mut self,
        simd: S,
        notes: &mut Notes,
        Vectors { x, y }: Vectors<f32x8<S>>,
        moving: f32x8<S>,
    ) {
        let (reach, [of_a, of_b]) = (notes.reach.get(simd), self.inverse_rim_masses);
        // Balls that a blow has put on one spot get no impulse, and no NaN.
        let distance = (x * x + y * y).sqrt().max(reach * 1e-6);
        let lever = distance / reach;
        let rolling = (of_a.get(simd) + of_b.get(simd)) * lever * lever;
        (self.normal, self.lever, notes.width) =
            (Vectors::of(x / distance, y / distance), lever.into(), (distance - reach).into());
        self.mass = Vectors::of(1.0 / moving, 1.0 / (moving + rolling));
    }

    /// Adds the kick that the sweeps have settled to the impulses of the step.
    #[inline(always)]
    pub fn book<S: Simd>(&self, simd: S, notes: &mut Notes) {
        let (impulse, booked, normal) =
            (self.impulse.get(simd), notes.booked.get(simd), self.normal.get(simd));
        let (push, rub, pushed, rubbed) = (
            impulse.x - booked.x,
            impulse.y - booked.y,
            notes.pushed.get(simd),
            notes.rubbed.get(simd),
        );
        notes.pushed = Vectors::of(pushed.x + normal.x * push, pushed.y + normal.y * push);
        notes.rubbed = Vectors::of(rubbed.x - normal.y * rub, rubbed.y + normal.x * rub);
    }

    /// The speed at which an overlap is eased out, and the part of the easing that only makes up for
    /// the yielding under the impulse.
    #[inline(always)]
    fn push_out_speed<S: Simd>(
        &self,
        simd: S,
        notes: &Notes,
        moving: f32x8<S>,
        kick: &Kick,
    ) -> (f32x8<S>, f32x8<S>) {
        let yielded = self.impulse.x.get(simd) * moving * kick.softness;
        let (overlap, fastest) =
            (-notes.width.get(simd), notes.radius.get(simd) * kick.max_push_out);
        let rate = BAUMGARTE * f64::from(kick.rate);
        (formulas::push_out_speed(overlap, rate, yielded, fastest), yielded)
    }

    /// Starts the first kick from the load of the last substep.
    #[inline(always)]
    pub fn prepare<S: Simd>(
        &mut self,
        simd: S,
        notes: &mut Notes,
        speeds: &mut [Vec4],
        kick: &Kick,
    ) {
        self.book(simd, notes);
        let (last, balls, width) =
            (self.impulse.get(simd), self.read(simd, speeds), notes.width.get(simd));
        let (push, rub) = (last.x * kick.last_rate, last.y * kick.last_rate);
        (notes.load, notes.booked) = (Vectors::of(push, rub), Vectors::default());
        self.impulse = Vectors::of(push * kick.lead, rub * kick.lead);
        let (push_out, yielded) = self.push_out_speed(simd, notes, balls[0][3] + balls[1][3], kick);
        self.target = width.simd_gt(0.0).select(width * -kick.rate, yielded + push_out).into();
        self.apply(simd, [push * kick.lead, rub * kick.lead], balls, speeds);
    }

    /// After the flight, starts the second kick, and notes how the contacts support their balls.
    #[inline(always)]
    pub fn begin_relaxing<S: Simd>(
        &mut self,
        simd: S,
        notes: &mut Notes,
        (speeds, displacements): (&mut [Vec4], &mut [Vec4]),
        kick: &Kick,
    ) {
        self.book(simd, notes);
        notes.booked = self.impulse;
        let (balls, [a, b]) = (self.read(simd, speeds), self.read(simd, displacements));
        let (moving, offset, held) =
            (balls[0][3] + balls[1][3], notes.offset.get(simd), self.impulse.get(simd));
        self.place(
            simd,
            notes,
            Vectors { x: offset.x + (b[0] - a[0]), y: offset.y + (b[1] - a[1]) },
            moving,
        );

        let push_out = self.push_out_speed(simd, notes, moving, kick).0;
        let bears = held.x.simd_gt(0.0).select(f32x8::splat(simd, 1.0), f32x8::splat(simd, 0.0));
        scatter([a[0], a[1], a[2].max(push_out), a[3] + bears], displacements, &self.balls[0]);
        scatter([b[0], b[1], b[2].max(push_out), b[3] + bears], displacements, &self.balls[1]);

        let (push, rub) = (notes.load.x.get(simd) * kick.rest, notes.load.y.get(simd) * kick.rest);
        self.impulse = Vectors::of(held.x + push, held.y + rub);
        self.target = (notes.width.get(simd).max(0.0) * -kick.rate).into();
        self.apply(simd, [push, rub], balls, speeds);
    }

    /// Corrects each contact's impulse once. Returns the impulse of friction times the slip, as they
    /// were before.
    #[inline(always)]
    pub fn iterate<S: Simd>(
        &mut self,
        simd: S,
        speeds: &mut [Vec4],
        relaxation: Relaxation,
    ) -> f32x8<S> {
        let balls = self.read(simd, speeds);
        let (relative, before, mass) =
            (self.relative(simd, balls), self.impulse.get(simd), self.mass.get(simd));
        let push = relaxation.normal_impulse(before.x, mass.x, self.target.get(simd), relative.x);
        let limit = self.friction.get(simd) * push;
        let rub = relaxation.friction_impulse(before.y, mass.y, relative.y, limit);
        self.impulse = Vectors::of(push, rub);
        self.apply(simd, [push - before.x, rub - before.y], balls, speeds);
        before.y * relative.y
    }
}
