//! Projected Gauss–Seidel iteration: finds the impulses that meet every contact's target at once, by
//! correcting one contact at a time.

use bevy::math::DVec2;

use super::convergence::Residual;
use super::formulas::Relaxation;
use super::rolling;
use crate::kernels::body::Body;
use crate::kernels::collision::contact::Contact;

/// Corrects each contact's impulse once: along the normal, and then by friction.
pub fn iterate(bodies: &mut [Body], contacts: &mut [Contact], relaxation: Relaxation) -> Residual {
    let mut residual = Residual::default();
    for contact in contacts {
        let Contact { mass, friction, target, impulse: before, .. } = *contact;
        let relative = contact.point.relative(bodies, |body| body.motion);
        let normal = relaxation.normal_impulse(before.x, mass.normal, target.x, relative.x);
        let slip = relative.y - target.y + mass.coupling * (normal - before.x);
        let tangent = relaxation.friction_impulse(before.y, mass.tangent, slip, friction * normal);

        contact.impulse = DVec2::new(normal, tangent);
        let change = contact.impulse - before;
        contact.point.apply(bodies, change);
        contact.trend += change;
        let inverse_mass = mass.normal.recip();
        residual.size += change.length_squared() * inverse_mass;
        residual.scale += normal * normal * inverse_mass;
        if contact.rolling.arm > 0.0 {
            residual.size += rolling::iterate(bodies, contact);
        }
    }
    residual
}
