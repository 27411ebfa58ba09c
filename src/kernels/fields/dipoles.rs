//! Magnets, as point dipoles that lie in the plane and follow the law of three dimensions. For the moments a and b, at a
//! distance r along the unit vector n from the first to the second:
//!
//! ```text
//! B = (μ₀ / 4π) (3 (a·n) n − a) / r³                                 the first one's field at the second
//! U = −b·B,    τ = b × B
//! F = (μ₀ / 4π) 3 ((a·n) b + (b·n) a + (a·b − 5 (a·n) (b·n)) n) / r⁴
//! ```

use bevy::math::{DVec2, DVec3};
use fearless_simd::{Level, dispatch};
use rayon::prelude::*;

use crate::kernels::parallel;

/// μ₀ / 4π, in T·m/A.
const MAGNETIC_CONSTANT: f64 = 1e-7;
/// The magnets whose sums are taken side by side, by one core.
pub const BATCH: usize = 32;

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
    #[inline(always)]
    fn toward(&self, other: &Self) -> (DVec2, f64) {
        let (normal, distance) = (other.position - self.position).normalize_and_length();
        let apart = distance.max(self.core_radius + other.core_radius);
        if distance > 0.0 { (normal, apart.recip()) } else { (DVec2::ZERO, 0.0) }
    }

    #[inline(always)]
    pub fn field_at(&self, other: &Self) -> DVec2 {
        let (n, inverse) = self.toward(other);
        (3.0 * self.moment.dot(n) * n - self.moment)
            * (MAGNETIC_CONSTANT * inverse * inverse * inverse)
    }

    /// The force and the torque on the other.
    #[inline(always)]
    fn wrench_on(&self, other: &Self) -> DVec3 {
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

/// The force and the torque on each, from all the others.
pub fn wrenches(all: &[Dipole]) -> Vec<DVec3> {
    let of_batch = |batch| dispatch!(Level::new(), _simd => wrenches_on(batch, all));
    let batches = parallel::map(all.par_chunks(BATCH), 2, of_batch);
    let of_each = |[x, y, torque]: &[[f64; BATCH]; 3]| {
        std::array::from_fn::<_, BATCH, _>(|index| DVec3::new(x[index], y[index], torque[index]))
    };
    batches.iter().flat_map(of_each).take(all.len()).collect()
}

/// The batch is laid out as a structure of arrays, so that the compiler can use vector instructions.
#[inline(always)]
fn wrenches_on(batch: &[Dipole], sources: &[Dipole]) -> [[f64; BATCH]; 3] {
    let [mut x, mut y, mut moment_x, mut moment_y, mut core] = [[0.0; BATCH]; 5];
    for (index, own) in batch.iter().enumerate() {
        ([x[index], y[index]], core[index]) = (own.position.into(), own.core_radius);
        [moment_x[index], moment_y[index]] = own.moment.into();
    }
    let mut sums = [[0.0; BATCH]; 3];
    for source in sources {
        for index in 0..batch.len().min(BATCH) {
            let wrench = source.wrench_on(&Dipole {
                position: DVec2::new(x[index], y[index]),
                moment: DVec2::new(moment_x[index], moment_y[index]),
                core_radius: core[index],
            });
            (0..3).for_each(|part| sums[part][index] += wrench[part]);
        }
    }
    sums
}
