//! The integrators, which move a ball through one substep h when it meets nothing.
//!
//! Under a constant force, velocity Verlet (Swope and others, 1982) is the parabola x + v h + ½ a
//! h², which is exact. Semi-implicit Euler adds a h to the velocity first and then moves in a
//! straight line, so it is off by ½ a h² in each substep.

use bevy::math::DVec2;

use crate::model::Integrator;

/// The factors by which linear drag changes a substep's motion: an exponential integrator.
///
/// With z = drag · h / m, the equation dv/dt = a − v z / h has the exact solution
///
/// ```text
/// v(h) = v e^−z + a h φ₁       φ₁ = (1 − e^−z) / z
/// Δx   = v h φ₁ + a h² φ₂      φ₂ = (1 − φ₁) / z
/// ```
///
/// A parabola with initial velocity v φ₁ and acceleration 2 a φ₂ ends at the same place, and
/// scaling its final velocity gives v(h). Unlike a force held for the substep, a scale cannot
/// overshoot however strong the drag, and it still slows a ball that an impact has reversed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct DragFactors {
    /// Scales the velocity at the start.
    pub start_scale: f64,
    /// Scales the acceleration.
    pub acceleration_scale: f64,
    /// Scales the velocity at the end.
    pub end_scale: f64,
    /// The fraction of a h that is added to the final velocity after that scaling.
    pub end_kick: f64,
}

impl Default for DragFactors {
    fn default() -> Self {
        Self { start_scale: 1.0, acceleration_scale: 1.0, end_scale: 1.0, end_kick: 0.0 }
    }
}

impl DragFactors {
    pub fn new(z: f64, integrator: Integrator) -> Self {
        match integrator {
            _ if z == 0.0 => Self::default(),
            // The explicit update is v −= v z. Where z > 1 would reverse the ball, it goes straight
            // to the terminal velocity, a h / z.
            Integrator::SemiImplicitEuler => Self {
                start_scale: (1.0 - z).max(0.0),
                acceleration_scale: z.max(1.0).recip(),
                ..Self::default()
            },
            Integrator::Verlet => {
                let phi1 = -libm::expm1(-z) / z;
                // For a small z, 1 − φ₁ loses its digits to cancellation, so its Taylor series is
                // used.
                let phi2 = if z < 1e-4 { 0.5 - z / 6.0 + z * z / 24.0 } else { (1.0 - phi1) / z };
                let (acceleration_scale, end_scale) = (2.0 * phi2, libm::exp(-z) / phi1);
                Self {
                    start_scale: phi1,
                    acceleration_scale,
                    end_scale,
                    end_kick: phi1 - end_scale * acceleration_scale,
                }
            }
        }
    }
}

/// The mean velocity of that exact solution, v φ₁ + a h φ₂. `gain` is a h.
pub fn mean_velocity_under_drag(velocity: DVec2, gain: DVec2, z: f64) -> DVec2 {
    let DragFactors { start_scale, acceleration_scale, .. } =
        DragFactors::new(z, Integrator::Verlet);
    velocity * start_scale + gain * (acceleration_scale / 2.0)
}
