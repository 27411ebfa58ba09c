//! Impulses between two bodies. An impulse here is in the contact's axes, x along the normal and
//! y along the tangent, and acts on the second body; the first gets its opposite.

use bevy::math::DVec2;

use crate::kernels::body::{Body, Material};
use crate::kernels::geometry::Axes;

/// The impulse that changes the relative velocity of two surfaces by 1 m/s: the reduced mass along
/// the normal, and less along the tangent, where the balls also give way by turning.
pub fn contact_mass(a: &Body, b: &Body, axes: Axes) -> DVec2 {
    let moving = a.inverse_mass + b.inverse_mass;
    let rolling = a.inverse_rim_mass * axes.lever * axes.lever;
    (DVec2::new(moving, moving + rolling) + axes.arm * axes.arm * b.inverse_rim_mass).recip()
}

/// The impulse of an impact at this relative velocity.
///
/// Along the normal, J = (1 + e) μ u turns an approach at u into a parting at e u. Along the
/// tangent, friction stops the slip if it can do so with at most `friction` · J (Coulomb).
pub fn of_impact(a: &Body, b: &Body, axes: Axes, relative: DVec2, material: Material) -> DVec2 {
    let mass = contact_mass(a, b, axes);
    let normal = -(1.0 + material.restitution) * mass.x * relative.x;
    // A blow off a bottle's centre turns it, and that changes the slip.
    let slip = relative.y + normal * axes.arm.element_product() * b.inverse_rim_mass;
    DVec2::new(normal, within(-mass.y * slip, material.friction * normal))
}

/// Clamps to ±`limit`.
pub fn within(value: f64, limit: f64) -> f64 {
    let value = if value < limit { value } else { limit };
    if value > -limit { value } else { -limit }
}

pub fn apply(a: &mut Body, b: &mut Body, axes: Axes, impulse: DVec2) {
    let push = axes.normal.rotate(impulse);
    a.motion.velocity -= push * a.inverse_mass;
    b.motion.velocity += push * b.inverse_mass;
    // Opposite forces on opposite sides turn both the same way.
    a.motion.rim_speed -= impulse.y * axes.lever * a.inverse_rim_mass;
    b.motion.rim_speed += impulse.dot(axes.arm) * b.inverse_rim_mass;
}

/// Records an impulse on both bodies, and returns the work of its normal and friction parts: each
/// times the mean of the relative velocity before and after.
pub fn book(a: &mut Body, b: &mut Body, axes: Axes, impulse: DVec2, before: DVec2) -> DVec2 {
    let (push, rub) = (axes.normal * impulse.x, axes.normal.perp() * impulse.y);
    a.normal_impulse -= push;
    b.normal_impulse += push;
    a.friction_impulse -= rub;
    b.friction_impulse += rub;
    b.twist += impulse.dot(axes.arm);
    impulse * before.midpoint(a.motion.relative(&b.motion, axes))
}
