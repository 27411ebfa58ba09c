//! Magnets, as point dipoles that lie in the plane and follow the law of three dimensions. For the moments a and b, at a
//! distance r along the unit vector n from the first to the second:
//!
//! ```text
//! B = (μ₀ / 4π) (3 (a·n) n − a) / r³                                 the first one's field at the second
//! U = −b·B,    τ = b × B
//! F = (μ₀ / 4π) 3 ((a·n) b + (b·n) a + (a·b − 5 (a·n) (b·n)) n) / r⁴
//! ```

use bevy::math::{DVec2, DVec3};

/// μ₀ / 4π, in T·m/A.
const MAGNETIC_CONSTANT: f64 = 1e-7;

#[derive(Clone, Copy, Debug, Default)]
pub struct Dipole {
    pub position: DVec2,
    /// In the world's axes.
    pub moment: DVec2,
    /// The force grows no further once two cores overlap, as they can only if they start so.
    pub core_radius: f64,
}

impl Dipole {
    /// n, and 1 / r. Both are zero for two that coincide.
    fn toward(&self, other: &Self) -> (DVec2, f64) {
        let (normal, distance) = (other.position - self.position).normalize_and_length();
        let apart = distance.max(self.core_radius + other.core_radius);
        if distance > 0.0 { (normal, apart.recip()) } else { (DVec2::ZERO, 0.0) }
    }

    pub fn field_at(&self, other: &Self) -> DVec2 {
        let (n, inverse) = self.toward(other);
        (3.0 * self.moment.dot(n) * n - self.moment)
            * (MAGNETIC_CONSTANT * inverse * inverse * inverse)
    }

    /// The force and the torque on the other.
    pub fn wrench_on(&self, other: &Self) -> DVec3 {
        let ((n, inverse), a, b) = (self.toward(other), self.moment, other.moment);
        let shape = a.dot(n) * b + b.dot(n) * a + (a.dot(b) - 5.0 * a.dot(n) * b.dot(n)) * n;
        (shape * (3.0 * MAGNETIC_CONSTANT * inverse.powi(2).powi(2)))
            .extend(b.perp_dot(self.field_at(other)))
    }

    pub fn energy_with(&self, other: &Self) -> f64 {
        -other.moment.dot(self.field_at(other))
    }

    /// The greatest |U| at their distance, and 1 / r.
    pub fn binding(&self, other: &Self) -> (f64, f64) {
        let inverse = self.toward(other).1;
        let moments = (self.moment.length_squared() * other.moment.length_squared()).sqrt();
        (2.0 * MAGNETIC_CONSTANT * moments * inverse * inverse * inverse, inverse)
    }
}
