//! A contact, as the solver holds it through one substep.

use bevy::math::DVec2;

use crate::kernels::geometry::Axes;

/// Vectors are in the contact's axes: x along the normal, and y along the tangent. `P` is the kind
/// of contact point, which knows the bodies and how an impulse moves them.
#[derive(Clone, Copy, Debug)]
pub struct Contact<P> {
    pub point: P,
    pub mass: EffectiveMass,
    /// The coefficient of friction, μ.
    pub friction: f64,
    /// The relative velocity that the present kick aims at.
    pub target: DVec2,
    /// The accumulated impulse of both kicks so far.
    pub impulse: DVec2,
    /// The part of it that is in the ledger.
    pub booked: DVec2,
    /// The search direction of the conjugate gradient method.
    pub trend: DVec2,
}

impl<P> Contact<P> {
    pub fn new(point: P, mass: EffectiveMass, friction: f64) -> Self {
        let zero = DVec2::ZERO;
        Self { point, mass, friction, target: zero, impulse: zero, booked: zero, trend: zero }
    }
}

/// How a contact answers an impulse. With the Jacobian J and the mass matrix M, these are taken
/// from the 2 × 2 matrix J M⁻¹ Jᵀ.
#[derive(Clone, Copy, Debug)]
pub struct EffectiveMass {
    /// The impulses that change the relative velocity by 1 m/s, along the normal and the tangent.
    pub normal: f64,
    pub tangent: f64,
    /// The slip that a unit normal impulse causes, by turning a body. It is zero between discs.
    pub coupling: f64,
}

/// Where a ball touches another ball or a wall.
#[derive(Clone, Copy, Debug)]
pub struct BallPoint {
    /// The ball, and the second ball or the piece of wall.
    pub a: u32,
    pub b: u32,
    /// Its index among the group's pairs.
    pub pair: u32,
    pub axes: Axes,
    /// The speed below which they do not bounce.
    pub restitution_threshold: f64,
    /// How far position projection is to part them after the flight.
    pub correction: f64,
    /// Whether it began the substep on the face of a wall, and not on a corner.
    pub is_on_face: bool,
}
