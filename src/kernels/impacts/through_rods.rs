//! An impact on a ball that rods hold: the whole frame takes it.

use bevy::math::DVec2;

use super::Impacts;
use crate::kernels::body::Material;
use crate::kernels::collision::neighbours::{Pair, PairKey};
use crate::kernels::geometry::Axes;
use crate::kernels::joints::frame::Frame;
use crate::kernels::solver::impulse;

/// A frame that gives way by less than this share of what its balls alone would is jammed.
const JAMMED: f64 = 1e-4;

/// How a frame answers a unit impulse along one axis of a contact.
struct Answer {
    /// What the rods add to each of its balls.
    velocities: Vec<DVec2>,
    /// The change in the relative velocity: one over the mass that the contact feels.
    inverse_mass: f64,
    /// The relative velocity, less the part that the rods are about to take back.
    speed: f64,
}

impl Impacts<'_> {
    /// Returns the impact's work, or `None` if the rods leave it no way to act.
    pub(super) fn strike_frame(
        &mut self,
        key: PairKey,
        frame: &mut Frame,
        axes: Axes,
        material: Material,
    ) -> Option<DVec2> {
        let (a, b) = self.neighbours.bodies(key, self.balls, self.walls);
        let approach = -a.motion.relative(&b.motion, axes).x;
        let alone = impulse::contact_mass(a, b, axes).x.recip();
        let normal = self.answer(key, frame, axes, DVec2::X);
        if normal.inverse_mass < JAMMED * alone || -normal.speed <= approach / 2.0 {
            return None;
        }
        let push =
            (-(1.0 + material.restitution) * normal.speed).max(approach) / normal.inverse_mass;
        let mut work = DVec2::X * self.compliance(key, frame, axes, DVec2::X * push, &normal);
        let tangent = self.answer(key, frame, axes, DVec2::Y);
        if tangent.inverse_mass > JAMMED * alone {
            let grip =
                impulse::within(-tangent.speed / tangent.inverse_mass, material.friction * push);
            work.y = self.compliance(key, frame, axes, DVec2::Y * grip, &tangent);
        }
        Some(work)
    }

    fn answer(&mut self, key: PairKey, frame: &mut Frame, axes: Axes, axis: DVec2) -> Answer {
        let Pair { a: first, b: second, .. } = *self.neighbours.pair(key);
        let (a, b) = self.neighbours.bodies(key, self.balls, self.walls);
        let way = axes.normal.rotate(axis);
        let impacts = [(first, -way * a.inverse_mass), (second, way * b.inverse_mass)];
        let impacts = &impacts[..if key.is_wall() { 1 } else { 2 }];
        let mut answer = Answer {
            velocities: self.constraints.reaction(frame, impacts),
            inverse_mass: impulse::contact_mass(a, b, axes).dot(axis).recip(),
            speed: a.motion.relative(&b.motion, axes).dot(axis),
        };
        for (&index, velocity) in frame.balls.iter().zip(&answer.velocities) {
            let ball = &self.balls[index as usize];
            let momentum = *velocity / ball.inverse_mass;
            answer.speed += momentum.dot(ball.motion.velocity);
            let blow = impacts.iter().find(|blow| blow.0 == index);
            answer.inverse_mass += blow.map_or(0.0, |blow| momentum.dot(blow.1));
        }
        answer
    }

    /// Gives an impulse along one axis, with the rods' answer to it, and returns its work.
    fn compliance(
        &mut self,
        key: PairKey,
        frame: &Frame,
        axes: Axes,
        impulse: DVec2,
        answer: &Answer,
    ) -> f64 {
        let size = impulse.element_sum();
        self.with_sides(key, |sides, first, second| {
            let (a, b) = sides.bodies(first, second);
            impulse::apply(a, b, axes, impulse);
            impulse::book(a, b, axes, impulse, DVec2::ZERO);
        });
        for (&index, velocity) in frame.balls.iter().zip(&answer.velocities) {
            let ball = &mut self.balls[index as usize];
            ball.motion.velocity += *velocity * size;
            ball.link_impulse += *velocity * (size / ball.inverse_mass);
        }
        size * (answer.speed + size * answer.inverse_mass / 2.0)
    }
}
