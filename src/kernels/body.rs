//! A body as the solver sees it during a step.

use std::f64::consts::PI;

use bevy::math::DVec2;

use super::geometry::Axes;
use super::prefetch::{prefetch, stream_lines};
use crate::model::{Support, Surface, limits};

/// A body's speeds. Spin is kept as the speed of the rim, ω r, which is what a contact feels.
#[derive(Clone, Copy, Debug, Default)]
pub struct Motion {
    pub velocity: DVec2,
    pub rim_speed: f64,
}

impl Motion {
    /// The velocity of `other`'s surface relative to this one's where they touch, in those axes.
    pub fn relative(&self, other: &Self, axes: Axes) -> DVec2 {
        let centres = axes.resolve(other.velocity - self.velocity);
        centres + axes.arm * other.rim_speed - DVec2::new(0.0, axes.lever * self.rim_speed)
    }

    /// The velocity of a point of a bottle, so far from its centre.
    pub fn at(&self, arm: DVec2) -> DVec2 {
        self.velocity + arm.perp() * self.rim_speed
    }
}

/// Restitution and friction, infinite where a surface does not set them.
#[derive(Clone, Copy, Debug, Default)]
pub struct Material {
    pub restitution: f64,
    pub friction: f64,
}

impl From<Surface> for Material {
    fn from(surface: Surface) -> Self {
        Self {
            restitution: surface.restitution.unwrap_or(f64::INFINITY),
            friction: surface.friction.unwrap_or(f64::INFINITY),
        }
    }
}

impl Material {
    pub const UNSET: Self = Self { restitution: f64::INFINITY, friction: f64::INFINITY };

    /// A contact's material is the smaller of what its two sides set, or else the world's.
    pub fn meeting(self, other: Self, world: Self) -> Self {
        let or = |set: f64, default: f64| if set.is_finite() { set } else { default };
        Self {
            restitution: or(self.restitution.min(other.restitution), world.restitution),
            friction: or(self.friction.min(other.friction), world.friction),
        }
    }
}

/// A ball, or the body that carries a wall. The layout is fixed so that what the contact iterations
/// read, down to `radius`, shares one cache line, and its flight one pair of lines.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C, align(128))]
pub struct Body {
    pub motion: Motion,
    /// Zero for what nothing can move.
    pub inverse_mass: f64,
    /// r² / I: the rim speed gained from a unit impulse along the rim.
    pub inverse_rim_mass: f64,
    pub position: DVec2,
    pub radius: f64,

    /// The acceleration of the parabola on which it flies.
    pub acceleration: DVec2,
    /// When in the substep `position` and `motion` hold.
    pub time: f64,
    /// How far the rim has turned in this step, in m.
    pub rolled: f64,
    /// Its motion before the solver's present kick.
    pub coasting: Motion,
    pub id: u32,
    /// The number of its impacts in this substep.
    pub impacts: u32,

    /// The applied force over the mass.
    pub pull: DVec2,
    pub support: Support,
    pub material: Material,

    /// The impulses that it has received in this step.
    pub normal_impulse: DVec2,
    pub friction_impulse: DVec2,
    pub link_impulse: DVec2,
    /// The angular impulse that it has received as the second body of a contact.
    pub angular_impulse: f64,
    pub collides: bool,
    pub hits_walls: bool,
    /// Whether a link or water holds it, so that it may be unable to move out of an overlap.
    pub is_hindered: bool,
}

impl Body {
    pub fn is_movable(&self) -> bool {
        self.inverse_mass > 0.0
    }

    /// Whether its state is within the limits of a scene. A NaN fails every comparison.
    #[inline]
    pub fn is_within_limits(&self) -> bool {
        let turning = DVec2::new(self.motion.rim_speed, self.rolled).abs() * (180.0 / PI);
        let limit = DVec2::splat(limits::LARGEST);
        self.position.abs().cmple(limit).all()
            && self.motion.velocity.abs().cmple(limit).all()
            && turning.cmple(limit * self.radius).all()
    }

    /// Whether it rests on two contacts or more.
    pub fn is_buried(&self) -> bool {
        self.support.contacts >= 2
    }

    /// Prefetches the fields that place it on its parabola.
    #[inline(always)]
    pub fn prefetch_flight(&self) {
        prefetch(&self.motion);
        prefetch(&self.acceleration);
    }

    #[inline(always)]
    pub fn prefetch_all(&self) {
        self.prefetch_flight();
        prefetch(&self.pull);
        prefetch(&self.normal_impulse);
    }

    /// In a loop over bodies, prefetches those fields of a later one.
    #[inline(always)]
    pub fn stream_flight(&self) {
        stream_lines(self, 0..2);
    }

    /// Likewise, and its forces too.
    #[inline(always)]
    pub fn stream_state(&self) {
        stream_lines(self, 0..3);
    }

    /// x + v t + ½ a t²
    pub fn position_at(&self, time: f64) -> DVec2 {
        let flown = time - self.time;
        self.position + (self.motion.velocity + self.acceleration * (flown / 2.0)) * flown
    }

    /// v + a t
    pub fn velocity_at(&self, time: f64) -> DVec2 {
        self.motion.velocity + self.acceleration * (time - self.time)
    }

    pub fn fly_to(&mut self, time: f64) {
        self.position = self.position_at(time);
        self.motion.velocity = self.velocity_at(time);
        self.rolled += self.motion.rim_speed * (time - self.time);
        self.time = time;
    }
}
