//! A contact, as the solver holds it through one substep.

use bevy::math::DVec2;

use super::contact_point::{ContactPoint, EffectiveMass};
use crate::kernels::body::Body;

/// Vectors are in the contact's axes: x along the normal, and y along the tangent.
#[derive(Clone, Debug)]
pub struct Contact {
    pub point: ContactPoint,
    pub mass: EffectiveMass,
    /// The coefficient of friction, μ.
    pub friction: f64,
    pub rolling: Rolling,
    /// The relative velocity that the present kick aims at.
    pub target: DVec2,
    /// The accumulated impulse of both kicks so far.
    pub impulse: DVec2,
    /// The part of it that is in the ledger.
    pub booked: DVec2,
    /// The search direction of the conjugate gradient method.
    pub trend: DVec2,
    /// The speed of approach above which it is struck, and does not merely rest.
    pub restitution_threshold: f64,
    /// How far position projection is to part the bodies after the flight.
    pub correction: f64,
    /// Its index among its group's pairs.
    pub pair: u32,
    /// Whether it began the substep on the face of a shape, and not on a corner.
    pub is_on_face: bool,
}

/// A torque against a ball's rolling, of up to `arm` times the normal force.
#[derive(Clone, Copy, Debug, Default)]
pub struct Rolling {
    pub arm: f64,
    /// The angular impulse on the second body, and the part of it that is in the ledger.
    pub impulse: f64,
    pub booked: f64,
}

impl Contact {
    #[inline]
    pub fn new(point: ContactPoint, mass: EffectiveMass, friction: f64) -> Self {
        let (target, impulse, booked, trend) = Default::default();
        let (restitution_threshold, correction, pair, is_on_face) = Default::default();
        Self {
            point,
            mass,
            friction,
            rolling: Rolling::default(),
            target,
            impulse,
            booked,
            trend,
            restitution_threshold,
            correction,
            pair,
            is_on_face,
        }
    }

    /// Applies an impulse, and adds it to the accumulated one.
    #[inline(always)]
    pub fn push(&mut self, bodies: &mut [Body], impulse: DVec2) {
        self.impulse += impulse;
        self.point.apply(bodies, impulse);
    }
}
