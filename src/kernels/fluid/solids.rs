//! The rigid bodies, as the water sees them. [`super::coupling`] has the forces between the two.

use std::ops::ControlFlow;

use bevy::math::{DMat3, DVec2, DVec3};

use super::boundary::BoundaryContact;
use super::{Particle, Water};
use crate::kernels::collision::grid::Circle;
use crate::kernels::collision::walls::Walls;
use crate::kernels::geometry::Segment;

/// The solid that all fixed walls are part of. Those with moving outlines come next, and then the balls.
pub const GROUND: u32 = 0;

/// The solid that a piece of wall is on.
pub fn of_piece(piece: u32, walls: &Walls) -> u32 {
    walls.mover_of(piece).map_or(GROUND, |mover| mover as u32 + 1)
}

/// A solid's surface as the water feels it.
#[derive(Clone, Copy, Debug, Default)]
pub struct Lining {
    /// The cosine of the contact angle.
    pub wetting: f64,
    /// The velocity of its surface, if it is a belt.
    pub belt: DVec2,
}

/// A rigid body as the water sees it. Three-vectors hold x, y and an angular part. A mass is given
/// as the area of water that weighs as much.
#[derive(Clone, Copy, Debug, Default)]
pub struct Solid {
    pub centre: DVec2,
    pub velocity: DVec3,
    /// The diagonal of its mass matrix, (m, m, I). `None` if water cannot move it.
    pub inertia: Option<DVec3>,
    /// The acceleration that it would have without the water.
    pub acceleration: DVec3,
    /// A ball's radius as the water sees it. A ball that is put into water grows to its true
    /// radius.
    pub radius: f64,
    /// Pressure cannot turn a ball.
    pub is_round: bool,
    /// It overlaps another solid so deeply that the gaps round it cannot be measured.
    pub is_wedged: bool,
    pub lining: Lining,
    /// The water's force on it in this substep. `impulse` is from the particles that collide with
    /// it.
    pub force: DVec3,
    pub impulse: DVec3,
    /// The part of `force` that is due to surface tension.
    pub adhesion: DVec3,
    /// The inverse of its mass matrix with the added mass: its change of velocity per unit impulse.
    /// `None` if water cannot move it.
    pub mobility: Option<DMat3>,
}

impl Solid {
    /// The velocity of a point per unit angular velocity of the solid.
    pub(super) fn tangential_arm(&self, point: DVec2) -> DVec2 {
        if self.is_round { DVec2::ZERO } else { (point - self.centre).perp() }
    }

    pub(super) fn velocity_at(&self, point: DVec2) -> DVec2 {
        self.velocity.truncate() + self.tangential_arm(point) * self.velocity.z
    }

    /// What the solid adds to the rate at which a particle is compressed, times the support radius.
    pub(super) fn compression_rate(&self, particle: &Particle, contact: &BoundaryContact) -> f64 {
        let relative_velocity = particle.velocity - self.velocity_at(particle.position);
        // The particle approaches its mirror image twice as fast as it approaches the wall. The
        // pressure force is doubled likewise. If only one of them were, the wall would add energy.
        2.0 * relative_velocity.dot(contact.gradient())
    }

    /// A force at a point, and its torque.
    pub(super) fn wrench(&self, point: DVec2, force: DVec2) -> DVec3 {
        force.extend(self.tangential_arm(point).dot(force))
    }
}

impl Water {
    /// A particle's velocity relative to the solid that it touches.
    pub(super) fn relative_velocity(&self, contact: &BoundaryContact) -> DVec2 {
        let particle = &self.particles[contact.particle as usize];
        particle.velocity - self.solids[contact.solid as usize].velocity_at(particle.position)
    }

    /// Whether a circle overlaps a ball, an outline or a solid link.
    pub(super) fn meets_solid(&self, circle: Circle, walls: &Walls) -> bool {
        let mut is_in_ball = false;
        self.boundary.balls.overlapping(circle, |_| {
            is_in_ball = true;
            ControlFlow::Break(())
        });
        let is_near =
            |(axis, radius): (Segment, f64)| axis.distance(circle.centre) < radius + circle.radius;
        is_in_ball || self.barriers(circle, walls).any(is_near)
    }

    pub(super) fn is_in_sight(&self, Segment { from, to }: Segment, walls: &Walls) -> bool {
        let around = Circle { centre: from.midpoint(to), radius: from.distance(to) / 2.0 };
        !self.barriers(around, walls).any(|(axis, _)| axis.is_crossed(from, to))
    }

    /// The axis and the radius of each piece of wall, and of each solid link, that may meet this circle.
    fn barriers(&self, circle: Circle, walls: &Walls) -> impl Iterator<Item = (Segment, f64)> {
        let pieces = walls.near_now(circle.centre, circle.radius);
        let links = self.links.near(circle).into_iter().map(|index| &self.links.each[index]);
        (pieces.map(|piece| (walls.segment(piece), 0.0)))
            .chain(links.map(|link| (link.axis(&self.solids), link.radius(&self.solids))))
    }
}
