//! Projected Gauss–Seidel iteration: finds the impulses that meet every contact's target at once, by
//! correcting one contact at a time.

use bevy::math::DVec2;

use super::formulas::{Relaxation, within};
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
            residual.size += resist_rolling(bodies, contact);
        }
    }
    residual
}

/// Rolling friction stops the relative spin if it can, as sliding friction stops the slip. Returns its residual.
fn resist_rolling(
    bodies: &mut [Body],
    Contact { point, rolling, impulse, .. }: &mut Contact,
) -> f64 {
    let (a, b) = point.sides(bodies);
    let (spin, inverse_inertia) =
        (b.motion.spin - a.motion.spin, a.inverse_inertia + b.inverse_inertia);
    let total = within(rolling.impulse - spin / inverse_inertia, rolling.arm * impulse.x);
    let change = total - std::mem::replace(&mut rolling.impulse, total);
    for (body, sign) in point.bodies.into_iter().zip([-1.0, 1.0]) {
        let body = &mut bodies[body as usize];
        body.motion.spin += sign * change * body.inverse_inertia;
    }
    change * change * inverse_inertia
}

/// Carries each impulse further along its trend, before the next iteration.
///
/// Under a ball M times its own mass, a ball passes on only 1 / M of the load in each iteration. With
/// this momentum it takes about √M iterations in place of M. It is the nonsmooth nonlinear conjugate
/// gradient method (Silcowitz-Hansen, Niebe and Erleben, 2010).
pub fn extrapolate(bodies: &mut [Body], contacts: &mut [Contact], momentum: f64) {
    for contact in contacts {
        contact.trend *= momentum;
        contact.push(bodies, contact.trend);
    }
}

/// How much an iteration found to correct.
#[derive(Clone, Copy, Debug, Default)]
pub struct Residual {
    /// Σ change² / mass
    pub size: f64,
    /// Σ impulse² / mass
    pub scale: f64,
}

impl Residual {
    pub fn and(self, other: Self) -> Self {
        Self { size: self.size + other.size, scale: self.scale + other.scale }
    }

    /// Whether the impulses are good to eight digits. Later substeps carry on from there.
    pub fn has_converged(&self) -> bool {
        self.size <= 1e-16 * self.scale
    }
}

/// The progress of one kick's iterations.
#[derive(Clone, Copy, Debug, Default)]
pub struct Convergence {
    /// The share of its trend that each impulse follows into the next iteration: the β of Fletcher
    /// and Reeves.
    pub momentum: f64,
    done: u32,
    last_size: f64,
}

impl Convergence {
    /// Ends an iteration, and returns whether another is wanted and allowed.
    pub fn another(&mut self, residual: Residual, allowed: u32) -> bool {
        let size = residual.size;
        // A correction that grew has overshot, so the momentum starts again.
        self.momentum = if size < self.last_size { size / self.last_size } else { 0.0 };
        (self.done, self.last_size) = (self.done + 1, size);
        !residual.has_converged() && self.done < allowed
    }
}
