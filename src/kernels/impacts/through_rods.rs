//! An impact on a ball that rods hold, which the whole [`Island`] takes.
//!
//! A unit impulse at the contact, with the rods' reaction to it, changes the relative velocity u by
//! w, the inverse of the effective mass. Newton's law of restitution then gives the normal impulse
//! J = −(1 + e) u / w, or more if that is needed to stop the approach. Friction stops the slip, up
//! to Coulomb's limit μ J. Each impulse does the work J (u + J w / 2).

use bevy::math::DVec2;

use super::Impacts;
use crate::kernels::body::Material;
use crate::kernels::collision::neighbours::{Pair, PairKey};
use crate::kernels::geometry::Axes;
use crate::kernels::joints::island::Island;
use crate::kernels::solver::{formulas, impulse};

/// An island is jammed if its inverse effective mass is below this fraction of the free balls'.
const MIN_MOBILITY: f64 = 1e-4;

/// How an island responds to a unit impulse along one axis of a contact.
struct Response {
    /// The velocity that the rods add to each of its balls.
    velocities: Vec<DVec2>,
    /// The change in the relative velocity, which is the inverse of the effective mass.
    inverse_mass: f64,
    /// The relative velocity, less the part that the rods are about to remove.
    speed: f64,
}

impl Impacts<'_> {
    /// Returns the impact's work, or `None` if the island is jammed or the rods alone will remove
    /// half of the approach speed.
    pub(super) fn resolve_through_rods(
        &mut self,
        key: PairKey,
        island: &mut Island,
        axes: Axes,
        material: Material,
    ) -> Option<DVec2> {
        let (a, b) = self.neighbours.bodies(key, self.balls, self.walls);
        let approach = -a.motion.relative(&b.motion, axes).x;
        let free_inverse_mass = impulse::effective_mass(a, b, axes).normal.recip();
        let normal = self.unit_response(key, island, axes, DVec2::X);
        if normal.inverse_mass < MIN_MOBILITY * free_inverse_mass || -normal.speed <= approach / 2.0
        {
            return None;
        }
        let normal_impulse =
            (-(1.0 + material.restitution) * normal.speed).max(approach) / normal.inverse_mass;
        let mut work = DVec2::X
            * self.apply_with_reaction(key, island, axes, DVec2::X * normal_impulse, &normal);
        let tangent = self.unit_response(key, island, axes, DVec2::Y);
        if tangent.inverse_mass > MIN_MOBILITY * free_inverse_mass {
            let friction_impulse = formulas::within(
                -tangent.speed / tangent.inverse_mass,
                material.friction * normal_impulse,
            );
            work.y =
                self.apply_with_reaction(key, island, axes, DVec2::Y * friction_impulse, &tangent);
        }
        Some(work)
    }

    fn unit_response(
        &mut self,
        key: PairKey,
        island: &mut Island,
        axes: Axes,
        axis: DVec2,
    ) -> Response {
        let Pair { a: first, b: second, .. } = *self.neighbours.pair(key);
        let (a, b) = self.neighbours.bodies(key, self.balls, self.walls);
        let direction = axes.normal.rotate(axis);
        let velocity_changes =
            [(first, -direction * a.inverse_mass), (second, direction * b.inverse_mass)];
        let velocity_changes = &velocity_changes[..if key.is_wall() { 1 } else { 2 }];
        let mass = impulse::effective_mass(a, b, axes);
        let mut response = Response {
            velocities: self.constraints.reaction(island, velocity_changes),
            inverse_mass: DVec2::new(mass.normal, mass.tangent).dot(axis).recip(),
            speed: a.motion.relative(&b.motion, axes).dot(axis),
        };
        for (&index, velocity) in island.balls.iter().zip(&response.velocities) {
            let ball = &self.balls[index as usize];
            let momentum = *velocity / ball.inverse_mass;
            response.speed += momentum.dot(ball.motion.velocity);
            let change = velocity_changes.iter().find(|change| change.0 == index);
            response.inverse_mass += change.map_or(0.0, |change| momentum.dot(change.1));
        }
        response
    }

    /// Applies an impulse along one axis, with the rods' reaction to it, and returns its work.
    fn apply_with_reaction(
        &mut self,
        key: PairKey,
        island: &Island,
        axes: Axes,
        impulse: DVec2,
        response: &Response,
    ) -> f64 {
        let magnitude = impulse.element_sum();
        self.with_sides(key, |sides, first, second| {
            let (a, b) = sides.bodies(first, second);
            impulse::apply(a, b, axes, impulse);
            impulse::book(a, b, axes, impulse, DVec2::ZERO);
        });
        for (&index, velocity) in island.balls.iter().zip(&response.velocities) {
            let ball = &mut self.balls[index as usize];
            ball.motion.velocity += *velocity * magnitude;
            ball.link_impulse += *velocity * (magnitude / ball.inverse_mass);
        }
        magnitude * (response.speed + magnitude * response.inverse_mass / 2.0)
    }
}
