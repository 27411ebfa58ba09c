//! Finds the impulses that meet every contact's target at once, by correcting one at a time.

use bevy::math::DVec2;

use super::Contact;
use crate::kernels::collision::sides::Sides;
use crate::kernels::solver::impulse;

/// How much a sweep found to correct.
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

/// How the sweeps of one kick are getting on.
#[derive(Clone, Copy, Debug, Default)]
pub struct Convergence {
    /// The share of its trend that each impulse follows into the next sweep.
    pub momentum: f64,
    done: u32,
    last_size: f64,
}

impl Convergence {
    /// Ends a sweep, and returns whether another is wanted and allowed.
    pub fn another(&mut self, residual: Residual, allowed: u32) -> bool {
        let size = residual.size;
        // A correction that grew has overshot, so the momentum starts again.
        self.momentum = if size < self.last_size { size / self.last_size } else { 0.0 };
        (self.done, self.last_size) = (self.done + 1, size);
        !residual.has_converged() && self.done < allowed
    }
}

/// Corrects each contact's impulse once.
pub fn iterate(
    sides: &mut impl Sides,
    contacts: &mut [Contact],
    softness: f64,
    over_relaxation: f64,
) -> Residual {
    let firmness = (1.0 + softness).recip();
    let mut residual = Residual::default();
    for contact in contacts {
        let (a, b) = sides.bodies(contact.a, contact.b);
        let shortfall = contact.target - a.motion.relative(&b.motion, contact.axes);
        let exact = (contact.impulse + contact.mass * shortfall) * DVec2::new(firmness, 1.0);
        let wanted = exact + (exact - contact.impulse) * (over_relaxation - 1.0);
        // A contact can push but not pull, and grips with at most `friction` times its push.
        let push = wanted.x.max(0.0);
        let impulse = DVec2::new(push, impulse::within(wanted.y, contact.friction * push));
        let change = impulse - contact.impulse;
        impulse::apply(a, b, contact.axes, change);
        contact.impulse = impulse;
        contact.trend += change;
        let inverse_mass = a.inverse_mass + b.inverse_mass;
        residual.size += change.length_squared() * inverse_mass;
        residual.scale += push * push * inverse_mass;
    }
    residual
}

/// Carries each impulse further along its trend, before the next sweep.
///
/// Under a ball M times its own mass, a ball passes on only 1 / M of the load in each sweep. With
/// this momentum it takes about √M sweeps in place of M (the nonsmooth conjugate gradient method).
pub fn extrapolate(sides: &mut impl Sides, contacts: &mut [Contact], momentum: f64) {
    for contact in contacts {
        let (a, b) = sides.bodies(contact.a, contact.b);
        contact.trend *= momentum;
        contact.impulse += contact.trend;
        impulse::apply(a, b, contact.axes, contact.trend);
    }
}
