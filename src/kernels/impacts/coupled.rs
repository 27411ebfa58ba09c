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
use crate::kernels::solver::formulas::within;
use crate::model::{Account, Work};

/// A contact is jammed if its joints leave it less than this share of its inverse effective mass.
const MIN_MOBILITY: f64 = 1e-4;
const MAX_ITERATIONS: usize = 200;

/// One contact of a coupled impact.
pub struct Blow {
    point: ContactPoint,
    material: Material,
    /// What the joints do in answer to a unit impulse, along the normal and the tangent.
    reactions: [Reaction; 2],
    /// The impulses that change the relative velocity by 1 m/s, with those reactions.
    mass: DVec2,
    /// What it has given so far.
    impulse: DVec2,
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
        Self { point, material, reactions, mass, impulse: DVec2::ZERO }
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
    fn apply(&self, bodies: &mut [Body], impulse: DVec2) {
        self.point.apply(bodies, impulse);
        for (reaction, size) in self.reactions.iter().zip(impulse.to_array()) {
            for &(body, part) in &reaction.impulses {
                let body = &mut bodies[body as usize];
                body.motion += body.inverse_masses() * part * size;
            }
        }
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

    fn book(&mut self, bodies: &mut [Body], impulse: DVec2, mean_velocity: DVec2, work: &mut Work) {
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

/// Resolves them all, once every body that they reach is at the time of impact. Returns whether that has converged.
pub fn strike_together(blows: &mut [Blow], bodies: &mut [Body], work: &mut Work) -> bool {
    blows.iter_mut().for_each(|blow| blow.release_if_jammed(bodies));
    let (compression, has_converged) =
        solve_phase(blows, bodies, &vec![(0.0, 0.0); blows.len()], work);
    // The surfaces themselves must not be left approaching, whatever the joints will do later.
    let expansion = blows.iter().zip(compression).map(|(blow, impulse)| {
        (
            blow.material.restitution * impulse.x,
            (blow.velocity(bodies).x - blow.own_velocity(bodies).x).max(0.0),
        )
    });
    let expansion: Vec<_> = expansion.collect();
    solve_phase(blows, bodies, &expansion, work).1 && has_converged
}

/// Projected Gauss–Seidel iteration. Each contact has a least normal impulse, and a least speed of parting.
fn solve_phase(
    blows: &mut [Blow],
    bodies: &mut [Body],
    least: &[(f64, f64)],
    work: &mut Work,
) -> (Vec<DVec2>, bool) {
    let before: Vec<DVec2> = blows.iter().map(|blow| blow.velocity(bodies)).collect();
    let mut impulses: Vec<DVec2> = least.iter().map(|least| DVec2::X * least.0).collect();
    blows.iter().zip(&impulses).for_each(|(blow, &impulse)| blow.apply(bodies, impulse));
    let has_converged = (0..MAX_ITERATIONS).any(|_| {
        let (mut changed, mut total) = (0.0, 0.0);
        for ((blow, impulse), &(least_impulse, least_speed)) in
            blows.iter().zip(&mut impulses).zip(least)
        {
            let normal = (impulse.x + blow.mass.x * (least_speed - blow.velocity(bodies).x))
                .max(least_impulse);
            blow.apply(bodies, DVec2::X * (normal - impulse.x));
            let slip = blow.velocity(bodies).y + blow.point.belt;
            let friction = within(impulse.y - blow.mass.y * slip, blow.material.friction * normal);
            blow.apply(bodies, DVec2::Y * (friction - impulse.y));
            changed += impulse.distance_squared(DVec2::new(normal, friction));
            (*impulse, total) = (DVec2::new(normal, friction), total + normal * normal);
        }
        changed <= 1e-26 * total
    });
    for ((blow, &impulse), before) in blows.iter_mut().zip(&impulses).zip(before) {
        blow.book(bodies, impulse, before.midpoint(blow.velocity(bodies)), work);
    }
    (impulses, has_converged)
}
