//! When the iterations may stop, and how they are sped up: the nonsmooth nonlinear conjugate gradient
//! method (Silcowitz-Hansen, Niebe and Erleben, 2010).
//!
//! Under a ball M times its own mass, a ball passes on only 1 / M of the load in each iteration. If each
//! impulse is also carried on along its trend, that takes about √M iterations in place of M.

use crate::kernels::body::Body;
use crate::kernels::collision::contact::Contact;
use crate::kernels::rules::Rules;

impl Rules {
    /// The most iterations that a kick may take.
    pub fn iterations(&self) -> u32 {
        self.pile_iterations.map_or(self.budget, |iterations| iterations.round() as u32)
    }

    /// The factor ω of successive over-relaxation. With ω = 2 k / (k + 1), each of k iterations
    /// spreads a load ω / (2 − ω) = k times as fast as a plain one, and its overshoot still dies out.
    pub fn over_relaxation(&self) -> f64 {
        self.pile_iterations.map_or(1.0, |iterations| 2.0 * iterations / (iterations + 1.0))
    }
}

/// Carries each impulse further along its trend, before the next iteration.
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
    pub done: u32,
    last_size: f64,
}

impl Convergence {
    /// Ends an iteration, and returns whether another is wanted and allowed.
    pub fn another(&mut self, residual: Residual, allowed: u32) -> bool {
        self.end_iteration(residual.size);
        !residual.has_converged() && self.done < allowed
    }

    /// Takes the size of its [`Residual`].
    pub fn end_iteration(&mut self, size: f64) {
        // A correction that grew has overshot, so the momentum starts again.
        self.momentum = if size < self.last_size { size / self.last_size } else { 0.0 };
        (self.done, self.last_size) = (self.done + 1, size);
    }
}
