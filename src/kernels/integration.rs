//! How a ball moves through one substep when it meets nothing.
//!
//! Under a steady force, velocity Verlet is the parabola x + v h + ½ a h², with no error at all.
//! Semi-implicit Euler adds a h to the velocity first and then flies straight, so it is off by
//! ½ a h² in each substep.

use crate::model::Integrator;

/// The factors by which linear drag changes a substep's flight.
///
/// With z = drag · h / m, the equation dv/dt = a − v z / h has the exact solution
///
/// ```text
/// v(h) = v e^−z + a h φ₁       φ₁ = (1 − e^−z) / z
/// Δx   = v h φ₁ + a h² φ₂      φ₂ = (1 − φ₁) / z
/// ```
///
/// A parabola that starts at v φ₁ and bends by 2 a φ₂ ends at the same place, and scaling its
/// last velocity gives v(h). Unlike a force held for the substep, a scale cannot overshoot however
/// strong the drag, and it still slows a ball that an impact has turned around on the way.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Damping {
    /// Scales the velocity at the start.
    pub launch: f64,
    /// Scales the acceleration.
    pub bend: f64,
    /// Scales the velocity at the end.
    pub landing: f64,
    /// The share of a h that is then still to add.
    pub catch_up: f64,
}

impl Default for Damping {
    fn default() -> Self {
        Self { launch: 1.0, bend: 1.0, landing: 1.0, catch_up: 0.0 }
    }
}

impl Damping {
    pub fn new(z: f64, integrator: Integrator) -> Self {
        match integrator {
            _ if z == 0.0 => Self::default(),
            // The textbook's v −= v z, until that would reverse the ball. Then it goes straight to
            // the terminal velocity, a h / z.
            Integrator::SemiImplicitEuler => {
                Self { launch: (1.0 - z).max(0.0), bend: z.max(1.0).recip(), ..Self::default() }
            }
            Integrator::Verlet => {
                let phi1 = -libm::expm1(-z) / z;
                // For a small z, 1 − φ₁ cancels to noise and the series is better.
                let phi2 = if z < 1e-4 { 0.5 - z / 6.0 + z * z / 24.0 } else { (1.0 - phi1) / z };
                let (bend, landing) = (2.0 * phi2, libm::exp(-z) / phi1);
                Self { launch: phi1, bend, landing, catch_up: phi1 - landing * bend }
            }
        }
    }
}
