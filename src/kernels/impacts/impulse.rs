//! The impulse of an impact, by Newton's law of restitution and Coulomb's law of friction.

use crate::model::Work;
use bevy::math::DVec2;

use crate::kernels::body::{Body, Material};
use crate::kernels::collision::contact_point::ContactPoint;
use crate::kernels::solver::formulas::within;

/// Applies the impulse of a lone impact between round surfaces, and books its work.
///
/// Along the normal, J = (1 + e) m u turns an approach at u into a parting at e u. Along the
/// tangent, friction stops the slip if it can do so with at most μ J.
#[inline(always)]
pub fn strike(point: &ContactPoint, bodies: &mut [Body], material: Material, work: &mut Work) {
    let (mass, before) = (point.effective_mass(bodies), point.relative(bodies, |body| body.motion));
    if before.x >= 0.0 || !mass.normal.is_finite() {
        return;
    }
    let normal = -(1.0 + material.restitution) * mass.normal * before.x;
    let slip = before.y + point.belt + normal * mass.coupling;
    let impulse = DVec2::new(normal, within(-mass.tangent * slip, material.friction * normal));
    point.apply(bodies, impulse);
    point.record(bodies, impulse);
    point.book(impulse, before.midpoint(point.relative(bodies, |body| body.motion)), work);
}
