//! Impacts whose impulses depend on each other: several at one instant, one off centre, or one that rods
//! and joints pass on.
//!
//! They follow Poisson's law of restitution. In *compression*, the impulses are those that stop every
//! approach at once. In *expansion*, each contact pushes again with e times that. Friction acts in both.
//! For a lone impact of two balls this is Newton's law. But Newton's law can gain energy when friction
//! acts off centre, and this cannot: expansion gives back at most e² of what compression took.

use bevy::math::{DVec2, DVec3};

use crate::kernels::body::{Body, Material};
use crate::kernels::collision::contact_point::ContactPoint;
use crate::kernels::collision::walls::Walls;
use crate::kernels::joints::{Constraints, Overload, Reaction};
use crate::kernels::solver::convergence::{Convergence, Residual};
use crate::kernels::solver::formulas::within;
use crate::model::{Account, Work};

/// A contact is jammed if its joints leave it less than this share of its inverse effective mass.
const MIN_MOBILITY: f64 = 1e-4;
const MAX_ITERATIONS: u32 = 200;
/// The iterations end once they change the impulses by less than this share.
const TOLERANCE: f64 = 1e-13;
/// An error of more than this share of the impulses is reported.
pub const NOTABLE_ERROR: f64 = 1e-3;

/// One contact of a coupled impact.
pub struct Blow {
    point: ContactPoint,
    material: Material,
    /// What the joints do in answer to a unit impulse, along the normal and the tangent.
    reactions: [Reaction; 2],
    /// The impulses that change the relative velocity by 1 m/s, with those reactions.
    mass: DVec2,
    /// What it has given in the phases that are over.
    impulse: DVec2,
    phase: Phase,
}

/// A contact's part in the compression or the expansion.
#[derive(Default)]
struct Phase {
    /// The least normal impulse, and the least speed of parting.
    least_impulse: f64,
    least_speed: f64,
    /// The relative velocity as it began.
    before: DVec2,
    /// The accumulated impulse, and the search direction of the conjugate gradient method.
    impulse: DVec2,
    trend: DVec2,
}

impl Blow {
    /// `react` gives the joints' answer to a set of impulses on bodies, and is told whether those can only push.
    pub fn new(
        point: ContactPoint,
        material: Material,
        bodies: &[Body],
        mut react: impl FnMut(&[(u32, DVec3)], bool) -> Reaction,
    ) -> Self {
        let reactions = DVec2::AXES.map(|axis| {
            let mut parts = Vec::new();
            point.distribute(axis, |body, part| parts.push((body, part)));
            react(&parts, axis == DVec2::X)
        });
        let free = point.effective_mass(bodies);
        let inverse_mass = [(0, free.normal), (1, free.tangent)].map(|(axis, mass)| {
            let by_joints = reactions[axis]
                .impulses
                .iter()
                .map(|&(body, part)| part.dot(point.change_of(body, bodies, DVec2::AXES[axis])));
            Some(mass.recip() + by_joints.sum::<f64>()).filter(|left| *left > MIN_MOBILITY / mass)
        });
        let mass = DVec2::from(inverse_mass.map(|inverse| inverse.map_or(0.0, f64::recip)));
        Self { point, material, reactions, mass, impulse: DVec2::ZERO, phase: Phase::default() }
    }

    /// The link or the motor that cannot pass it on, if there is one.
    pub fn overload(&self, bodies: &[Body]) -> Option<Overload> {
        let impulse =
            (1.0 + self.material.restitution) * self.mass.x * -self.own_velocity(bodies).x;
        self.reactions[0].weakest.filter(|weakest| weakest.share * impulse > 1.0)
    }

    /// The bodies that its joints pass it on to.
    pub fn reached(&self) -> impl Iterator<Item = u32> {
        self.reactions.iter().flat_map(|reaction| &reaction.impulses).map(|part| part.0)
    }

    #[inline(always)]
    fn own_velocity(&self, bodies: &[Body]) -> DVec2 {
        self.point.relative(bodies, |body| body.motion)
    }

    /// The relative velocity, less the part that the joints are about to remove.
    #[inline(always)]
    fn velocity(&self, bodies: &[Body]) -> DVec2 {
        let by_joints =
            self.reactions.each_ref().map(|Reaction { impulses, motor_work, .. }| {
                impulses
                    .iter()
                    .map(|&(body, part)| part.dot(bodies[body as usize].motion.vector()))
                    .sum::<f64>()
                    - motor_work
            });
        self.own_velocity(bodies) + DVec2::from(by_joints)
    }

    /// If it is jammed, or the joints alone will remove half of its approach, the struck bodies take it alone.
    fn release_if_jammed(&mut self, bodies: &[Body]) {
        let approach = -self.own_velocity(bodies).x;
        if self.mass.x == 0.0 || approach > 0.0 && -self.velocity(bodies).x <= approach / 2.0 {
            *self =
                Self::new(self.point.clone(), self.material, bodies, |_, _| Reaction::default());
        }
    }

    #[inline(always)]
    fn push(&mut self, bodies: &mut [Body], impulse: DVec2) {
        self.phase.impulse += impulse;
        self.point.apply(bodies, impulse);
        for (reaction, size) in self.reactions.iter().zip(impulse.to_array()) {
            for &(body, part) in &reaction.impulses {
                let body = &mut bodies[body as usize];
                body.motion += body.inverse_masses() * part * size;
            }
        }
    }

    /// The accumulated normal impulse that it asks for, with the others as they are.
    #[inline(always)]
    fn normal_impulse(&self, bodies: &[Body]) -> f64 {
        let Phase { least_impulse, least_speed, impulse, .. } = self.phase;
        (impulse.x + self.mass.x * (least_speed - self.velocity(bodies).x)).max(least_impulse)
    }

    /// Corrects its normal impulse, and then its friction.
    #[inline(always)]
    fn iterate(&mut self, bodies: &mut [Body]) -> Residual {
        let (impulse, normal) = (self.phase.impulse, self.normal_impulse(bodies));
        self.push(bodies, DVec2::X * (normal - impulse.x));
        let slip = self.velocity(bodies).y + self.point.belt;
        let friction = within(impulse.y - self.mass.y * slip, self.material.friction * normal);
        self.push(bodies, DVec2::Y * (friction - impulse.y));
        let change = DVec2::new(normal, friction) - impulse;
        self.phase.trend += change;
        Residual { size: change.length_squared(), scale: (self.impulse.x + normal).powi(2) }
    }

    /// Adds it to the forces that its joints report, and to what the water is to learn of a bottle's corners.
    pub fn record(&self, constraints: &mut Constraints, walls: &mut Walls) {
        if self.point.kind.is_of_corner() {
            self.point.distribute(self.impulse, |body, part| {
                if let Some(mover) = (body as usize).checked_sub(walls.first_mover()) {
                    walls.movers[mover].struck += part;
                }
            });
        }
        for (reaction, size) in self.reactions.iter().zip(self.impulse.to_array()) {
            constraints.record(reaction, size);
        }
    }

    /// Books the phase that has just been solved.
    fn book(&mut self, bodies: &mut [Body], work: &mut Work) {
        let Phase { impulse, before, .. } = self.phase;
        let mean_velocity = before.midpoint(self.velocity(bodies));
        self.impulse += impulse;
        self.point.record(bodies, impulse);
        self.point.book(impulse, mean_velocity, work);
        for (reaction, size) in self.reactions.iter().zip(impulse.to_array()) {
            work[Account::Motors] += reaction.motor_work * size;
            reaction
                .impulses
                .iter()
                .for_each(|&(body, part)| bodies[body as usize].record_link(part * size));
        }
    }
}

pub struct Solved {
    /// What is left in the normal impulses, as a share of those. It is zero if they have converged.
    pub error: f64,
    pub iterations: u32,
}

/// Resolves them all, once every body that they reach is at the time of impact.
pub fn strike_together(blows: &mut [Blow], bodies: &mut [Body], work: &mut Work) -> Solved {
    blows.iter_mut().for_each(|blow| blow.release_if_jammed(bodies));
    let compression = solve_phase(blows, bodies, work);
    for blow in &mut *blows {
        // The surfaces themselves must not be left approaching, whatever the joints will do later.
        let least_speed = (blow.velocity(bodies).x - blow.own_velocity(bodies).x).max(0.0);
        let least_impulse = blow.material.restitution * blow.phase.impulse.x;
        blow.phase = Phase { least_impulse, least_speed, ..Phase::default() };
    }
    let expansion = solve_phase(blows, bodies, work);
    Solved {
        error: compression.error.max(expansion.error),
        iterations: compression.iterations + expansion.iterations,
    }
}

/// Projected Gauss–Seidel iteration, sped up as that of resting contacts is.
fn solve_phase(blows: &mut [Blow], bodies: &mut [Body], work: &mut Work) -> Solved {
    blows.iter_mut().for_each(|blow| blow.phase.before = blow.velocity(bodies));
    blows.iter_mut().for_each(|blow| blow.push(bodies, DVec2::X * blow.phase.least_impulse));
    let mut convergence = Convergence::default();
    let error = loop {
        let order = shuffled(blows.len(), convergence.done);
        let residuals = order.map(|index| blows[index].iterate(bodies));
        let Residual { size, scale } = residuals.fold(Residual::default(), Residual::and);
        convergence.end_iteration(size);
        if size <= TOLERANCE * TOLERANCE * scale {
            break 0.0;
        } else if convergence.done == MAX_ITERATIONS {
            let error = |blow: &Blow| (blow.normal_impulse(bodies) - blow.phase.impulse.x).powi(2);
            break (blows.iter().map(error).sum::<f64>() / scale).sqrt();
        }
        // A lone contact has no need of momentum, and if it slides, that can keep it from settling.
        if blows.len() > 1 {
            for blow in &mut *blows {
                blow.phase.trend *= convergence.momentum;
                blow.push(bodies, blow.phase.trend);
            }
        }
    };
    blows.iter_mut().for_each(|blow| blow.book(bodies, work));
    Solved { error, iterations: convergence.done }
}

/// Another order of so many contacts for each iteration. If n of them push on one body, a fixed order can take about
/// n² times as many iterations as a changing one (Sun and Ye, *Worst-case complexity of cyclic coordinate descent*, 2021).
fn shuffled(count: usize, iteration: u32) -> impl Iterator<Item = usize> {
    // An odd stride reaches every place of a ring whose length is a power of two. Multiples of 2³² / φ spread the strides.
    let (length, stride) =
        (count.next_power_of_two(), iteration.wrapping_mul(0x9e37_79b9) >> 7 | 1);
    let places = (0..length).map(move |turn| turn.wrapping_mul(stride as usize) & (length - 1));
    places.filter(move |&place| place < count)
}
