//! Eight contacts that share no body, one to each lane.
//!
//! Pairs are in the contact's axes: x along the normal and y along the tangent.

use bevy::math::Vec4;
use fearless_simd::f32x8;
use fearless_simd::prelude::*;

use crate::kernels::jacobian::Jacobian;
use crate::kernels::simd::{LANES, Lanes, Pairs, Real, gather, scatter};
use crate::kernels::solver::formulas::{self, Relaxation};
use crate::kernels::solver::resting::BAUMGARTE;

/// The compact state of the bodies, with an entry for each.
#[derive(Default)]
pub struct States<'a> {
    /// Its velocity, its spin and its inverse mass.
    pub speeds: &'a mut [Vec4],
    /// How far it has moved in this step, its fastest push-out, and how many of its contacts bear a load.
    pub displacements: &'a mut [Vec4],
    /// How far it has turned in this step.
    pub turns: &'a mut [f32],
}

/// What differs between the contacts of balls and those of plates.
pub trait Geometry: Copy + Default {
    /// The eccentricities of the Jacobian, and the coupling of the effective mass.
    fn off_centre<S: Simd>(&self, simd: S) -> Option<([f32x8<S>; 2], f32x8<S>)>;

    /// Sets the gap, the Jacobian and the masses, once the bodies have moved to this offset. `turns` is as in
    /// [`States`], and `inverse_mass` is the sum of the two bodies'.
    fn place<S: Simd>(
        batch: &mut Batch<Self>,
        notes: &mut Notes,
        offset: [f32x8<S>; 2],
        turns: &[f32],
        inverse_mass: f32x8<S>,
    );
}

/// What the iterations need. A lane that is left over repeats the first.
#[derive(Clone, Copy, Default)]
pub struct Batch<G> {
    /// The first and the second bodies.
    pub balls: [[u32; LANES]; 2],
    pub inverse_inertias: Pairs,
    pub friction: Lanes,
    pub normal: Pairs,
    pub levers: Pairs,
    pub geometry: G,
    pub mass: Pairs,
    /// The speed of parting that the present kick aims at.
    target: Lanes,
    /// The accumulated impulse of both kicks so far.
    pub impulse: Pairs,
}

/// What a batch needs only once in a kick.
#[derive(Clone, Copy, Default)]
pub struct Notes {
    /// Each lane's index among its group's pairs, and how many lanes are not left over.
    pub pairs: [u32; LANES],
    pub count: usize,
    /// As the step began: from the first ball's centre to the second's, or across the gap at a plate.
    pub offset: Pairs,
    /// The radius of a ball, or the size of a plate.
    pub sizes: Pairs,
    pub gap: Lanes,
    /// The mean force in the last substep, and the part of the impulse that is booked.
    warm_start: Pairs,
    pub booked: Pairs,
    /// The impulses of this step on the second ball, in the world's axes.
    pub normal_impulse: Pairs,
    pub friction_impulse: Pairs,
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

impl<G: Geometry> Batch<G> {
    #[inline(always)]
    fn read<S: Simd>(&self, simd: S, records: &[Vec4]) -> Records<S> {
        [gather(simd, records, &self.balls[0]), gather(simd, records, &self.balls[1])]
    }

    #[inline(always)]
    pub fn jacobian<S: Simd>(&self, simd: S) -> Jacobian<f32x8<S>> {
        Jacobian {
            normal: self.normal.get(simd),
            levers: self.levers.get(simd),
            eccentricities: self.geometry.off_centre(simd).map(|parts| parts.0),
        }
    }

    /// v += M⁻¹ Jᵀ impulse
    #[inline(always)]
    fn apply<S: Simd>(
        &self,
        simd: S,
        impulse: [f32x8<S>; 2],
        balls: Records<S>,
        speeds: &mut [Vec4],
    ) {
        let [[ax, ay, a_spin, of_a], [bx, by, b_spin, of_b]] = balls;
        let ([x, y], [on_a, on_b]) = self.jacobian(simd).wrench(impulse);
        let [a_turns, b_turns] = self.inverse_inertias.get(simd);
        scatter(
            [ax - x * of_a, ay - y * of_a, a_spin - on_a * a_turns, of_a],
            speeds,
            &self.balls[0],
        );
        scatter(
            [bx + x * of_b, by + y * of_b, b_spin + on_b * b_turns, of_b],
            speeds,
            &self.balls[1],
        );
    }

    /// Sets the effective masses from the Jacobian, and returns their coupling.
    #[inline(always)]
    pub fn weigh<S: Simd>(&mut self, inverse_mass: f32x8<S>) -> Option<f32x8<S>> {
        let simd = inverse_mass.simd;
        let ([normal, tangent], coupling) =
            self.jacobian(simd).inverse_masses(inverse_mass, self.inverse_inertias.get(simd));
        self.mass = [1.0 / normal, 1.0 / tangent].into();
        coupling
    }

    /// Adds the kick that has just been solved to the impulses of the step.
    #[inline(always)]
    pub fn book<S: Simd>(&self, simd: S, notes: &mut Notes) {
        let ([push, friction], booked) = (self.impulse.get(simd), notes.booked.get(simd));
        let ([nx, ny], [push, friction]) =
            (self.normal.get(simd), [push - booked[0], friction - booked[1]]);
        let [x, y] = notes.normal_impulse.get(simd);
        notes.normal_impulse = [x + nx * push, y + ny * push].into();
        let [x, y] = notes.friction_impulse.get(simd);
        notes.friction_impulse = [x - ny * friction, y + nx * friction].into();
    }

    /// The speed at which an overlap is pushed out, and the speed by which the soft contact falls
    /// short of its target.
    #[inline(always)]
    fn push_out_speed<S: Simd>(&self, simd: S, notes: &Notes, kick: &Kick) -> [f32x8<S>; 2] {
        let yielded = self.impulse.get(simd)[0] / self.mass.get(simd)[0] * kick.softness;
        let ([a_size, b_size], rate) = (notes.sizes.get(simd), BAUMGARTE * f64::from(kick.rate));
        let fastest = a_size.at_most(b_size) * kick.max_push_out;
        [formulas::push_out_speed(-notes.gap.get(simd), rate, yielded, fastest), yielded]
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
        let force = [last[0] * kick.last_rate, last[1] * kick.last_rate];
        let impulse = [force[0] * kick.lead, force[1] * kick.lead];
        (notes.warm_start, notes.booked, self.impulse) =
            (force.into(), Pairs::default(), impulse.into());
        let [push_out, yielded] = self.push_out_speed(simd, notes, kick);
        self.target = gap.simd_gt(0.0).select(gap * -kick.rate, yielded + push_out).into();
        self.apply(simd, impulse, balls, speeds);
    }

    /// After the flight, starts the second kick, and notes how the contacts support their balls.
    #[inline(always)]
    pub fn begin_relaxing<S: Simd>(
        &mut self,
        simd: S,
        notes: &mut Notes,
        States { speeds, displacements, turns }: &mut States,
        kick: &Kick,
    ) {
        self.book(simd, notes);
        notes.booked = self.impulse;
        let (balls, [a, b]) = (self.read(simd, speeds), self.read(simd, displacements));
        let (inverse_mass, [x, y]) = (balls[0][3] + balls[1][3], notes.offset.get(simd));
        let offset = [x + (b[0] - a[0]), y + (b[1] - a[1])];
        G::place(self, notes, offset, turns, inverse_mass);

        let ([push_out, _], held) =
            (self.push_out_speed(simd, notes, kick), self.impulse.get(simd));
        let bears = held[0].simd_gt(0.0).select(f32x8::splat(simd, 1.0), f32x8::splat(simd, 0.0));
        scatter([a[0], a[1], a[2].max(push_out), a[3] + bears], displacements, &self.balls[0]);
        scatter([b[0], b[1], b[2].max(push_out), b[3] + bears], displacements, &self.balls[1]);

        let force = notes.warm_start.get(simd);
        let impulse = [force[0] * kick.rest, force[1] * kick.rest];
        self.impulse = [held[0] + impulse[0], held[1] + impulse[1]].into();
        self.target = (notes.gap.get(simd).max(0.0) * -kick.rate).into();
        self.apply(simd, impulse, balls, speeds);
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
        let balls @ [[ax, ay, a_spin, _], [bx, by, b_spin, _]] = self.read(simd, speeds);
        let [parting, slip] = self.jacobian(simd).relative([ax, ay, a_spin], [bx, by, b_spin]);
        let (before, mass) = (self.impulse.get(simd), self.mass.get(simd));
        let push = relaxation.normal_impulse(before[0], mass[0], self.target.get(simd), parting);
        let slip = match self.geometry.off_centre(simd) {
            Some((_, coupling)) => slip + coupling * (push - before[0]),
            None => slip,
        };
        let friction =
            relaxation.friction_impulse(before[1], mass[1], slip, self.friction.get(simd) * push);
        self.impulse = [push, friction].into();
        self.apply(simd, [push - before[0], friction - before[1]], balls, speeds);
        before[1] * slip
    }
}
