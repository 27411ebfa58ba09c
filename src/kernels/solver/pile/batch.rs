//! Eight contacts that share no ball, one to each lane.
//!
//! Vectors are in the contact's axes: x along the normal and y along the tangent. A ball's record in
//! `speeds` is its velocity, its rim speed and its inverse mass. In `displacements` it is how far it
//! has moved, its fastest push-out, and how many of its contacts bear a load.

use bevy::math::Vec4;
use fearless_simd::f32x8;
use fearless_simd::prelude::*;

use super::lanes::{LANES, Lanes, Vectors, gather, scatter};
use crate::kernels::solver::formulas::{self, Relaxation};
use crate::kernels::solver::resting::BAUMGARTE;

/// What the iterations need. A lane that is left over repeats the first.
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
    /// The accumulated impulse of both kicks so far.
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
    pub radius_sum: Lanes,
    pub radius: Lanes,
    gap: Lanes,
    /// The mean force in the last substep, and the part of the impulse that is booked.
    warm_start: Vectors,
    pub booked: Vectors,
    /// The impulses of this step on the second ball, in the world's axes.
    pub normal_impulse: Vectors,
    pub friction_impulse: Vectors,
}

/// What holds for all batches in a substep.
#[derive(Clone, Copy, Default)]
pub struct Kick {
    /// One over the length of this substep, and of the last.
    pub rate: f32,
    pub last_rate: f32,
    /// The times for which the warm start acts, in the first kick and in the second.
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
        [push, friction]: [f32x8<S>; 2],
        balls: Records<S>,
        speeds: &mut [Vec4],
    ) {
        let ([[ax, ay, a_rim, a_inverse_mass], [bx, by, b_rim, b_inverse_mass]], normal) =
            (balls, self.normal.get(simd));
        let (x, y) = (normal.x * push - normal.y * friction, normal.y * push + normal.x * friction);
        let (twist, [of_a, of_b]) = (self.lever.get(simd) * friction, self.inverse_rim_masses);
        scatter(
            [
                ax - x * a_inverse_mass,
                ay - y * a_inverse_mass,
                a_rim - twist * of_a.get(simd),
                a_inverse_mass,
            ],
            speeds,
            &self.balls[0],
        );
        scatter(
            [
                bx + x * b_inverse_mass,
                by + y * b_inverse_mass,
                b_rim - twist * of_b.get(simd),
                b_inverse_mass,
            ],
            speeds,
            &self.balls[1],
        );
    }

    /// Sets the axes and the masses, for balls with this offset and this sum of inverse masses.
    #[inline(always)]
    pub fn place<S: Simd>(
        &mut self,
        simd: S,
        notes: &mut Notes,
        Vectors { x, y }: Vectors<f32x8<S>>,
        inverse_mass: f32x8<S>,
    ) {
        let (radius_sum, [of_a, of_b]) = (notes.radius_sum.get(simd), self.inverse_rim_masses);
        // Balls that a blow has put on one spot get no impulse, and no NaN.
        let distance = (x * x + y * y).sqrt().max(radius_sum * 1e-6);
        let lever = distance / radius_sum;
        let rolling = (of_a.get(simd) + of_b.get(simd)) * lever * lever;
        (self.normal, self.lever, notes.gap) =
            (Vectors::of(x / distance, y / distance), lever.into(), (distance - radius_sum).into());
        self.mass = Vectors::of(1.0 / inverse_mass, 1.0 / (inverse_mass + rolling));
    }

    /// Adds the kick that has just been solved to the impulses of the step.
    #[inline(always)]
    pub fn book<S: Simd>(&self, simd: S, notes: &mut Notes) {
        let (impulse, booked, normal) =
            (self.impulse.get(simd), notes.booked.get(simd), self.normal.get(simd));
        let (push, friction, normal_impulse, friction_impulse) = (
            impulse.x - booked.x,
            impulse.y - booked.y,
            notes.normal_impulse.get(simd),
            notes.friction_impulse.get(simd),
        );
        notes.normal_impulse =
            Vectors::of(normal_impulse.x + normal.x * push, normal_impulse.y + normal.y * push);
        notes.friction_impulse = Vectors::of(
            friction_impulse.x - normal.y * friction,
            friction_impulse.y + normal.x * friction,
        );
    }

    /// The speed at which an overlap is pushed out, and the speed by which the soft contact falls
    /// short of its target.
    #[inline(always)]
    fn push_out_speed<S: Simd>(
        &self,
        simd: S,
        notes: &Notes,
        inverse_mass: f32x8<S>,
        kick: &Kick,
    ) -> (f32x8<S>, f32x8<S>) {
        let yielded = self.impulse.x.get(simd) * inverse_mass * kick.softness;
        let (overlap, fastest) = (-notes.gap.get(simd), notes.radius.get(simd) * kick.max_push_out);
        let rate = BAUMGARTE * f64::from(kick.rate);
        (formulas::push_out_speed(overlap, rate, yielded, fastest), yielded)
    }

    /// Warm starts the first kick.
    #[inline(always)]
    pub fn prepare<S: Simd>(
        &mut self,
        simd: S,
        notes: &mut Notes,
        speeds: &mut [Vec4],
        kick: &Kick,
    ) {
        self.book(simd, notes);
        let (last, balls, gap) =
            (self.impulse.get(simd), self.read(simd, speeds), notes.gap.get(simd));
        let (push, friction) = (last.x * kick.last_rate, last.y * kick.last_rate);
        (notes.warm_start, notes.booked) = (Vectors::of(push, friction), Vectors::default());
        self.impulse = Vectors::of(push * kick.lead, friction * kick.lead);
        let (push_out, yielded) = self.push_out_speed(simd, notes, balls[0][3] + balls[1][3], kick);
        self.target = gap.simd_gt(0.0).select(gap * -kick.rate, yielded + push_out).into();
        self.apply(simd, [push * kick.lead, friction * kick.lead], balls, speeds);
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
        let (inverse_mass, offset, held) =
            (balls[0][3] + balls[1][3], notes.offset.get(simd), self.impulse.get(simd));
        self.place(
            simd,
            notes,
            Vectors { x: offset.x + (b[0] - a[0]), y: offset.y + (b[1] - a[1]) },
            inverse_mass,
        );

        let push_out = self.push_out_speed(simd, notes, inverse_mass, kick).0;
        let bears = held.x.simd_gt(0.0).select(f32x8::splat(simd, 1.0), f32x8::splat(simd, 0.0));
        scatter([a[0], a[1], a[2].max(push_out), a[3] + bears], displacements, &self.balls[0]);
        scatter([b[0], b[1], b[2].max(push_out), b[3] + bears], displacements, &self.balls[1]);

        let (push, friction) =
            (notes.warm_start.x.get(simd) * kick.rest, notes.warm_start.y.get(simd) * kick.rest);
        self.impulse = Vectors::of(held.x + push, held.y + friction);
        self.target = (notes.gap.get(simd).max(0.0) * -kick.rate).into();
        self.apply(simd, [push, friction], balls, speeds);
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
        let friction = relaxation.friction_impulse(before.y, mass.y, relative.y, limit);
        self.impulse = Vectors::of(push, friction);
        self.apply(simd, [push - before.x, friction - before.y], balls, speeds);
        before.y * relative.y
    }
}
