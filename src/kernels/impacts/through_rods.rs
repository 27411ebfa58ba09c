//! An impact on a ball that rods hold, which the whole [`Island`] takes.
//!
//! A unit impulse at the contact, with the rods' reaction to it, changes the relative velocity u by
//! w, the inverse of the effective mass. Newton's law of restitution then gives the normal impulse
//! J = −(1 + e) u / w, or more if that is needed to stop the approach. Friction stops the slip, up
//! to Coulomb's limit μ J. Each impulse does the work J (u + J w / 2).

use bevy::math::DVec2;

use super::Impacts;
use crate::kernels::body::Material;
use crate::kernels::collision::contact_point::ContactPoint;
use crate::kernels::joints::island::Island;
use crate::kernels::solver::formulas;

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
        point: &ContactPoint,
        island: &mut Island,
        material: Material,
    ) -> Option<DVec2> {
        let approach = -point.relative(self.bodies, |body| body.motion).x;
        let least = MIN_MOBILITY / point.effective_mass(self.bodies).normal;
        let normal = self.unit_response(point, island, DVec2::X);
        if normal.inverse_mass <= least || -normal.speed <= approach / 2.0 {
            return None;
        }
        let push =
            (-(1.0 + material.restitution) * normal.speed).max(approach) / normal.inverse_mass;
        let mut work = DVec2::X * self.apply_with_reaction(point, island, DVec2::X * push, &normal);
        let tangent = self.unit_response(point, island, DVec2::Y);
        if tangent.inverse_mass > least {
            let friction =
                formulas::within(-tangent.speed / tangent.inverse_mass, material.friction * push);
            work.y = self.apply_with_reaction(point, island, DVec2::Y * friction, &tangent);
        }
        Some(work)
    }

    fn unit_response(
        &mut self,
        point: &ContactPoint,
        island: &mut Island,
        axis: DVec2,
    ) -> Response {
        let changes = point
            .all_bodies()
            .map(|body| (body, point.change_of(body, self.bodies, axis).truncate()));
        let (changes, mass): (Vec<_>, _) = (changes.collect(), point.effective_mass(self.bodies));
        let mut response = Response {
            velocities: self.constraints.reaction(island, &changes),
            inverse_mass: DVec2::new(mass.normal, mass.tangent).dot(axis).recip(),
            speed: point.relative(self.bodies, |body| body.motion).dot(axis),
        };
        for (&index, velocity) in island.balls.iter().zip(&response.velocities) {
            let ball = &self.bodies[index as usize];
            let momentum = *velocity / ball.inverse_mass;
            response.speed += momentum.dot(ball.motion.velocity);
            let change = changes.iter().find(|change| change.0 == index);
            response.inverse_mass += change.map_or(0.0, |change| momentum.dot(change.1));
        }
        response
    }

    /// Applies an impulse along one axis, with the rods' reaction to it, and returns its work.
    fn apply_with_reaction(
        &mut self,
        point: &ContactPoint,
        island: &Island,
        impulse: DVec2,
        response: &Response,
    ) -> f64 {
        let magnitude = impulse.element_sum();
        point.apply(self.bodies, impulse);
        point.record(self.bodies, impulse);
        for (&index, velocity) in island.balls.iter().zip(&response.velocities) {
            let ball = &mut self.bodies[index as usize];
            ball.motion.velocity += *velocity * magnitude;
            ball.link_impulse += *velocity * (magnitude / ball.inverse_mass);
        }
        magnitude * (response.speed + magnitude * response.inverse_mass / 2.0)
    }
}
