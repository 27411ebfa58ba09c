//! A body as the solver sees it during a step.

use std::num::NonZeroU32;
use std::ops::AddAssign;

use bevy::math::{DVec2, DVec3};

use crate::model::{Support, Surface, limits};

/// The velocity of a body's centre, and its angular velocity in rad/s.
#[derive(Clone, Copy, Debug, Default)]
pub struct Motion {
    pub velocity: DVec2,
    pub spin: f64,
}

impl Motion {
    /// The velocity of the point at this arm from the centre: v + ω × r.
    pub fn at(&self, arm: DVec2) -> DVec2 {
        self.velocity + arm.perp() * self.spin
    }

    /// Its x, y and spin.
    #[inline(always)]
    pub fn vector(self) -> DVec3 {
        self.velocity.extend(self.spin)
    }
}

impl AddAssign<DVec3> for Motion {
    #[inline(always)]
    fn add_assign(&mut self, change: DVec3) {
        self.velocity += change.truncate();
        self.spin += change.z;
    }
}

impl From<DVec3> for Motion {
    fn from(vector: DVec3) -> Self {
        Self { velocity: vector.truncate(), spin: vector.z }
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

/// A rigid body: a ball, a plate, a wall or a bottle. One with no inverse mass is fixed, or kinematic if
/// something else sets its motion.
///
/// The layout is fixed so that what the contact iterations read, down to `radius`, shares one cache
/// line, and its flight one pair of lines.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C, align(128))]
pub struct Body {
    pub motion: Motion,
    pub inverse_mass: f64,
    /// One over its moment of inertia.
    pub inverse_inertia: f64,
    pub position: DVec2,
    /// The distance to its farthest point. That of a fixed wall is infinite.
    pub radius: f64,

    /// The acceleration of the parabola on which it flies.
    pub acceleration: DVec2,
    /// When in the substep `position` and `motion` hold.
    pub time: f64,
    pub angle: f64,
    /// Its motion before the solver's present kick, and before the torque's part in that.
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
    /// Their moment about its centre.
    pub angular_impulse: f64,
    /// One more than its index among the plates, if it is a box or a polygon.
    pub plate: Option<NonZeroU32>,
    pub collides: bool,
    pub hits_walls: bool,
    /// Whether a link or water holds it or a ball that it lies deep in, so that it may be unable to move out of an overlap.
    pub is_hindered: bool,
}

impl Body {
    /// That of a wall or a bottle, at rest and with no inverse mass. A ball on it counts as buried if
    /// it has another contact.
    pub fn of_outline(id: u32, radius: f64, surface: Surface) -> Self {
        let support = Support { contacts: u32::MAX, ..Support::default() };
        Self { id, radius, support, material: surface.into(), ..Self::default() }
    }

    pub fn is_ball(&self) -> bool {
        self.plate.is_none() && self.support.contacts != u32::MAX
    }

    /// Whether it is going anywhere, of itself or because it is driven.
    pub fn is_moving(&self) -> bool {
        self.is_movable() || self.motion.vector() != DVec3::ZERO || self.acceleration != DVec2::ZERO
    }

    pub fn is_movable(&self) -> bool {
        self.inverse_mass > 0.0
    }

    /// The diagonal of its inverse mass matrix, for x, y and the angle.
    #[inline(always)]
    pub fn inverse_masses(&self) -> DVec3 {
        DVec2::splat(self.inverse_mass).extend(self.inverse_inertia)
    }

    /// Whether its state is within the limits of a scene. A NaN fails every comparison.
    #[inline]
    pub fn is_within_limits(&self) -> bool {
        let limit = DVec2::splat(limits::LARGEST);
        self.position.abs().cmple(limit).all()
            && self.motion.velocity.abs().cmple(limit).all()
            && self.motion.spin.abs() <= limits::LARGEST_ANGLE
    }

    /// Notes an impulse from a link: x and y, and its moment about the centre.
    pub fn record_link(&mut self, impulse: DVec3) {
        self.link_impulse += impulse.truncate();
        self.angular_impulse += impulse.z;
    }

    /// Whether it rests on two contacts or more.
    pub fn is_buried(&self) -> bool {
        self.support.contacts >= 2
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

    pub fn angle_at(&self, time: f64) -> f64 {
        self.angle + self.motion.spin * (time - self.time)
    }

    /// Its x, y and angle.
    pub fn place_at(&self, time: f64) -> DVec3 {
        self.position_at(time).extend(self.angle_at(time))
    }

    pub fn fly_to(&mut self, time: f64) {
        self.position = self.position_at(time);
        self.motion.velocity = self.velocity_at(time);
        self.angle = self.angle_at(time);
        self.time = time;
    }
}
