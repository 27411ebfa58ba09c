//! One particle's density and stress, from the sums over its neighbours.
//!
//! Where neighbours are missing or disordered, a plain SPH sum gets even a uniform gradient wrong, and
//! a wave then dies within a few periods. Multiplying ∇W by B, the inverse of the moment Σ A r ⊗ ∇W,
//! makes it exact (Bonet and Lok, 1999). With the excess density e = ρ / ρ₀ − 1, the kernel sum S, and
//! the coefficients δ of density relaxation and β of bulk viscosity:
//!
//! ```text
//! D     = Σ A (vᵢ − vⱼ)·Bᵢ ∇W
//! de/dt = D + δ (S − 1 − e)
//! P     = (e + β D / (1 + e)) / (1 + e), and no less than minus the suction
//! ```
//!
//! Lengths are in support radii H, and speeds in units of the speed of sound c. All of it is plain
//! arithmetic with no branch, so the compiler does a SIMD vector of particles at a time.

use std::ops::{Add, Mul};

use crate::kernels::simd::Real;

/// Bulk viscosity damps sound. Divergence-free flow does not feel it.
const BULK_VISCOSITY: f32 = 0.1;
/// The density is integrated from the continuity equation, and relaxes toward the kernel sum at this rate.
/// Integration alone would drift, and the sum alone would jump at each change.
const DENSITY_RELAXATION: f32 = 0.012;
/// The share of the gradient that is left uncorrected deep in the water. Corrected forces have no potential,
/// so with none of it still water would never come to rest. With much more, it would feel slightly solid.
const UNCORRECTED_SHARE: f32 = 0.12;
/// The |∇S|² at which a particle counts half as at a free surface. It is 1.6 in the top row, and 0.07 in the next.
const SURFACE_SLOPE_SQUARED: f32 = 1.0 / 30.0;
/// Under a flat free surface, the kernel sum falls short of the density by about this times |∇S|².
const MISSING_PER_SLOPE_SQUARED: f32 = 0.2;
/// Between these kernel sums, a particle goes from spray to the top row of a smooth surface.
const SPARSE: (f32, f32) = (0.55, 0.7);
/// The most by which the relative density may exceed the kernel sum, or 1 if that is larger. In a
/// violent impact the drift is fast and always upward, so it would add energy to the water.
const MAX_DENSITY_DRIFT: f32 = 0.03;
/// Under an air pressure, particles repel each other with no less than this pressure, as far as the suction allows.
pub const BACKGROUND_PRESSURE: f32 = 0.002;

/// A symmetric 2 × 2 matrix.
#[derive(Clone, Copy, Debug, Default)]
pub struct Symmetric {
    pub xx: f32,
    pub xy: f32,
    pub yy: f32,
}

impl Symmetric {
    pub const IDENTITY: Self = Self { xx: 1.0, xy: 0.0, yy: 1.0 };

    #[inline(always)]
    pub fn times(self, [x, y]: [f32; 2]) -> [f32; 2] {
        [self.xx * x + self.xy * y, self.xy * x + self.yy * y]
    }

    /// The product of two, by columns.
    #[inline(always)]
    fn product(self, other: Self) -> [f32; 4] {
        let ([xx, yx], [xy, yy]) =
            (self.times([other.xx, other.xy]), self.times([other.xy, other.yy]));
        [xx, yx, xy, yy]
    }

    #[inline(always)]
    fn mean_diagonal(self) -> f32 {
        (self.xx + self.yy) / 2.0
    }

    /// In spray a moment has no inverse, so this is blended toward the identity.
    #[inline(always)]
    pub fn regularised_inverse(self) -> Self {
        let determinant = self.xx * self.yy - self.xy * self.xy;
        let doubt = 0.01 * (1.0 - determinant) * (1.0 - determinant);
        let adjugate = Self { xx: self.yy, xy: -self.xy, yy: self.xx };
        (adjugate * determinant + Self::IDENTITY * doubt)
            * (determinant * determinant + doubt).recip()
    }
}

impl Add for Symmetric {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self { xx: self.xx + other.xx, xy: self.xy + other.xy, yy: self.yy + other.yy }
    }
}

impl Mul<f32> for Symmetric {
    type Output = Self;

    #[inline(always)]
    fn mul(self, factor: f32) -> Self {
        Self { xx: self.xx * factor, xy: self.xy * factor, yy: self.yy * factor }
    }
}

/// What is the same for all particles in a substep.
#[derive(Clone, Copy)]
pub struct Liquid {
    /// The CFL number c h / H, which is the substep's length.
    pub cfl: f32,
    pub artificial_viscosity: f32,
}

/// What a particle finds round it.
pub struct Surroundings {
    /// The kernel sum S, its gradient and the moment. In these three, solids count as water.
    pub density: f32,
    pub gradient: [f32; 2],
    pub moment: Symmetric,
    /// The solids' part of D.
    pub rate_by_solids: f32,
    pub moment_of_water: Symmetric,
    /// Σ A (vⱼ − vᵢ) ⊗ ∇W, by columns.
    pub velocity_gradient: [f32; 4],
    /// How far its pressure may fall below that of the air.
    pub suction: f32,
}

pub struct State {
    pub excess: f32,
    pub pressure: f32,
    /// Minus the stress, times B, by columns.
    pub stress: [f32; 4],
    /// The pressure that acts on it from where there is no water.
    pub ambient: f32,
    /// The power that a unit viscosity takes from a unit mass, in the flow that the particles resolve.
    pub dissipation: f32,
}

/// The energy of compression per unit mass: ∫ P de = e − ln(1 + e), by its Padé approximant.
#[inline(always)]
pub fn compression_energy(excess: f32) -> f32 {
    excess * excess / (2.0 + 4.0 / 3.0 * excess)
}

impl Liquid {
    /// Advances a particle from its `last` excess density.
    #[inline(always)]
    pub fn advance(&self, last: f32, around: &Surroundings) -> State {
        let [x, y] = around.gradient;
        let slope_squared = x * x + y * y;
        // This is 1 deep in the water, and nearly 0 in the row at a free surface.
        let depth = SURFACE_SLOPE_SQUARED / (SURFACE_SLOPE_SQUARED + slope_squared);
        let uncorrected = UNCORRECTED_SHARE * depth;
        let correction = around.moment.regularised_inverse() * (1.0 - uncorrected)
            + Symmetric::IDENTITY * uncorrected;
        let [xx, yx, xy, yy] = around.velocity_gradient;
        let rate = around.rate_by_solids
            - (correction.xx * xx + correction.xy * (yx + xy) + correction.yy * yy);

        let vacuum = -around.suction;

        // What a surface takes from the sum is only estimated, so there the sum lowers the density slowly.
        let summed = around.density + MISSING_PER_SLOPE_SQUARED * slope_squared - 1.0;
        let integrated = last + self.cfl * rate;
        let drift = summed - integrated;
        let relaxed = integrated + DENSITY_RELAXATION * self.cfl * drift.at_least(drift * depth);
        let excess = relaxed.at_most(summed.positive_part() + MAX_DENSITY_DRIFT).at_least(vacuum);
        let inverse_density = (1.0 + excess).recip();
        let pressure =
            ((excess + BULK_VISCOSITY * rate * inverse_density) * inverse_density).at_least(vacuum);

        // The whole depth of the vacuum, as a background pressure, would stir the particles.
        let ambient = (pressure - BACKGROUND_PRESSURE).at_most(0.0).at_least(vacuum);
        // At the edge of a void, a corrected suction would pull harder than the void does.
        let uncorrected_suction = pressure.at_most(0.0);
        let isotropic = correction * (pressure - uncorrected_suction)
            + Symmetric::IDENTITY * uncorrected_suction;
        let ([a, b, c, d], dissipation) = self.resolved_shear(around);
        let stress = [isotropic.xx + a, isotropic.xy + b, isotropic.xy + c, isotropic.yy + d];
        State { excess, pressure, stress, ambient, dissipation }
    }

    /// The artificial viscosity's stress in a smooth flow, times B. Taking it back leaves a viscosity that damps
    /// only the particles' random motion. Also returns the flow's [`State::dissipation`].
    #[inline(always)]
    fn resolved_shear(&self, around: &Surroundings) -> ([f32; 4], f32) {
        let (correction, [xx, yx, xy, yy]) =
            (around.moment_of_water.regularised_inverse(), around.velocity_gradient);
        let ([u_x, u_y], [v_x, v_y]) = (correction.times([xx, xy]), correction.times([yx, yy]));
        let shear = Symmetric { xx: u_x - v_y, xy: u_y + v_x, yy: v_y - u_x };
        // Among too few neighbours, more could be taken back than there was.
        let trust = ((around.density - SPARSE.0) / (SPARSE.1 - SPARSE.0)).clamp(0.0, 1.0);
        let share = trust * around.moment_of_water.mean_diagonal();
        let stress = (shear * (self.artificial_viscosity * share)).product(correction);
        (stress, share * (shear.xx * shear.xx + shear.xy * shear.xy))
    }
}
