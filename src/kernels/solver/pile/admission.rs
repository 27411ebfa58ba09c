//! Which bodies a pile takes, and which of their pairs.

use std::ops::RangeInclusive;

use bevy::math::{DVec2, Vec2};

use crate::kernels::body::{Body, Material};
use crate::kernels::rules::{MAX_PENETRATION, Rules};
use crate::kernels::simd::Real;

/// A pair with no warm start is packed if its gap is under this many radii, plus the distance that
/// it may close in a step.
const SPECULATIVE_MARGIN: f32 = 0.05;
/// These ranges, in m, 1/kg and s, keep every product within the range of an f32.
const RADII: RangeInclusive<f64> = 1e-6..=1e6;
const INVERSE_MASSES: RangeInclusive<f64> = 1e-12..=1e12;
pub const STEPS: RangeInclusive<f64> = 1e-5..=1e3;
const MAX_FRICTION: f32 = 1e6;
/// The highest speed in the pile's reference frame that an f32 can follow, in radii per substep.
const MAX_SPEED: f64 = 10.0;

/// The data that packing needs about a body at the start of the step. It is much smaller than a
/// [`Body`].
#[derive(Clone, Copy, Default)]
pub struct CompactBody {
    pub position: DVec2,
    pub angle: f64,
    /// The velocity in the pile's reference frame.
    velocity: Vec2,
    /// The speed that its spin gives a plate's farthest corner. That of a ball closes no gap.
    corner_speed: f32,
    pub radius: f32,
    pub inverse_mass: f32,
    pub inverse_inertia: f32,
    /// Infinite if the body sets none.
    friction: f32,
    /// Whether it may be in the pile. If not, the rest is not filled in.
    pub is_admitted: bool,
}

impl CompactBody {
    /// Copies a body for a pile whose reference frame has the velocity `frame`.
    #[inline]
    pub fn of(body: &Body, frame: DVec2, rules: &Rules) -> Self {
        let (velocity, rim_speed) =
            (body.motion.velocity - frame, body.motion.spin.abs() * body.radius);
        let is_admitted = body.is_buried()
            && body.material.meeting(Material::UNSET, rules.world).restitution < 1.0
            && RADII.contains(&body.radius)
            && INVERSE_MASSES.contains(&body.inverse_mass)
            && (body.inverse_inertia as f32).is_finite()
            && velocity.abs().element_sum() + rim_speed < MAX_SPEED * body.radius / rules.substep;
        if !is_admitted {
            return Self::default();
        }
        let friction = body.material.friction;
        Self {
            position: body.position,
            angle: body.angle,
            velocity: velocity.as_vec2(),
            corner_speed: body.plate.map_or(0.0, |_| rim_speed as f32),
            radius: body.radius as f32,
            inverse_mass: body.inverse_mass as f32,
            inverse_inertia: body.inverse_inertia as f32,
            friction: if friction.is_finite() {
                MAX_FRICTION.at_most(friction as f32)
            } else {
                f32::INFINITY
            },
            is_admitted,
        }
    }

    /// As [`Material::meeting`] gives it.
    #[inline(always)]
    pub fn friction_with(&self, other: &Self, rules: &Rules) -> f32 {
        let set = self.friction.at_most(other.friction);
        if set.is_finite() { set } else { MAX_FRICTION.at_most(rules.world.friction as f32) }
    }

    /// Whether two bodies are both admitted and too slow for an impact, and the gap within which they get a
    /// contact. `size` is that of the smaller.
    #[inline(always)]
    pub fn closing(&self, other: &Self, size: f32, rules: &Rules) -> (bool, f32) {
        let speed = (other.velocity - self.velocity).abs().max_element()
            + (self.corner_speed + other.corner_speed);
        let is_slow = speed * (rules.substep as f32) < MAX_PENETRATION as f32 * size;
        (
            self.is_admitted & other.is_admitted & is_slow,
            SPECULATIVE_MARGIN * size + speed * rules.step as f32,
        )
    }
}
