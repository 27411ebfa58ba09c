//! The equations of a soft contact with Coulomb friction, for one `f64` or for eight `f32` at once.
//!
//! With effective mass m, softness s and over-relaxation ω, one iteration changes the accumulated
//! impulses along the normal and the tangent to
//!
//! ```text
//! Jₙ ← max(0, Jₙ + ω ((Jₙ + m (target − uₙ)) / (1 + s) − Jₙ))
//! Jₜ ← clamp(Jₜ − ω m uₜ, ±μ Jₙ)
//! ```
//!
//! where u is the relative velocity. It is the accumulated impulse that is clamped, and not its
//! change, so a later iteration can take back what an earlier one gave in excess.

use crate::kernels::simd::Real;

/// The constants of one kick's iterations.
#[derive(Clone, Copy, Debug)]
pub struct Relaxation {
    /// ω
    over_relaxation: f64,
    /// ω / (1 + s)
    gain: f64,
}

impl Relaxation {
    pub fn new(softness: f64, over_relaxation: f64) -> Self {
        Self { over_relaxation, gain: over_relaxation / (1.0 + softness) }
    }

    /// A contact can push, but not pull. The speed enters last, because it is the last to be known.
    #[inline(always)]
    pub fn normal_impulse<R: Real>(self, accumulated: R, mass: R, target: R, speed: R) -> R {
        let kept = accumulated.times(1.0 - self.over_relaxation + self.gain);
        let mass = mass.times(self.gain);
        (kept + mass * target - mass * speed).positive_part()
    }

    /// Friction stops the slip if it can do so with no more than `limit`, which is μ Jₙ.
    #[inline(always)]
    pub fn friction_impulse<R: Real>(self, accumulated: R, mass: R, slip: R, limit: R) -> R {
        within(accumulated - mass.times(self.over_relaxation) * slip, limit)
    }
}

/// Clamps to ±`limit`.
#[inline(always)]
pub fn within<R: Real>(value: R, limit: R) -> R {
    value.at_most(limit).at_least(-limit)
}

/// Baumgarte stabilisation: the speed at which an overlap is pushed out, β · overlap / h. A soft
/// contact falls short of its target by `yielded` under its load, and that part moves nothing.
#[inline(always)]
pub fn push_out_speed<R: Real>(overlap: R, baumgarte_rate: f64, yielded: R, fastest: R) -> R {
    (overlap.times(baumgarte_rate) - yielded).at_most(fastest)
}
