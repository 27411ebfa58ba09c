//! Impulses between two bodies. An impulse here is in the contact's axes, x along the normal and
//! y along the tangent, and acts on the second body; the first gets its opposite.

use bevy::math::DVec2;

use super::formulas::within;
use crate::kernels::body::{Body, Material};
use crate::kernels::collision::contact::EffectiveMass;
use crate::kernels::geometry::Axes;

/// The reduced mass along the normal. It is less along the tangent, where the bodies also give way by
/// turning.
pub fn effective_mass(a: &Body, b: &Body, axes: Axes) -> EffectiveMass {
    let moving = a.inverse_mass + b.inverse_mass;
    let rolling = a.inverse_rim_mass * axes.lever * axes.lever;
    let turning = axes.arm * axes.arm * b.inverse_rim_mass;
    let [normal, tangent] = (DVec2::new(moving, moving + rolling) + turning).recip().into();
    EffectiveMass { normal, tangent, coupling: axes.arm.element_product() * b.inverse_rim_mass }
}

/// The impulse of an impact at this relative velocity.
///
/// Along the normal, J = (1 + e) m u turns an approach at u into a parting at e u. Along the
/// tangent, friction stops the slip if it can do so with at most `friction` · J (Coulomb).
pub fn of_impact(a: &Body, b: &Body, axes: Axes, relative: DVec2, material: Material) -> DVec2 {
    let mass = effective_mass(a, b, axes);
    let normal = -(1.0 + material.restitution) * mass.normal * relative.x;
    let slip = relative.y + normal * mass.coupling;
    DVec2::new(normal, within(-mass.tangent * slip, material.friction * normal))
}

#[inline(always)]
pub fn apply(a: &mut Body, b: &mut Body, axes: Axes, impulse: DVec2) {
    let push = axes.normal.rotate(impulse);
    a.motion.velocity -= push * a.inverse_mass;
    b.motion.velocity += push * b.inverse_mass;
    // Opposite forces on opposite sides turn both the same way.
    a.motion.rim_speed -= impulse.y * axes.lever * a.inverse_rim_mass;
    b.motion.rim_speed += impulse.dot(axes.arm) * b.inverse_rim_mass;
}

/// Records an impulse on both bodies, for their free-body diagrams.
#[inline]
pub fn record(a: &mut Body, b: &mut Body, axes: Axes, impulse: DVec2) {
    let (normal, friction) = (axes.normal * impulse.x, axes.normal.perp() * impulse.y);
    a.normal_impulse -= normal;
    b.normal_impulse += normal;
    a.friction_impulse -= friction;
    b.friction_impulse += friction;
    b.angular_impulse += impulse.dot(axes.arm);
}

/// Records an impulse that has been applied, and returns the work of its normal and friction parts:
/// each times the mean of the relative velocity before and after.
pub fn book(a: &mut Body, b: &mut Body, axes: Axes, impulse: DVec2, before: DVec2) -> DVec2 {
    record(a, b, axes, impulse);
    impulse * before.midpoint(a.motion.relative(&b.motion, axes))
}
