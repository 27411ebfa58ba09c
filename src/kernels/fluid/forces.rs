//! The equation of state, and the pressure and viscous forces of weakly compressible SPH.
//!
//! With the excess density e = ρ / ρ₀ − 1, the sums S = Σ A W and D = Σ A (vᵢ − vⱼ)·∇W, the support
//! radius H, and the coefficients δ of density relaxation and β of bulk viscosity:
//!
//! ```text
//! de/dt = D + δ (c / H) (S − 1 − e)
//! p     = c² e, with e ≥ 0
//! P     = max(0, p + β c H D / (1 + e)) / (1 + e)
//! a     = g − Σ A (Pᵢ + Pⱼ) ∇W + ν ∇²v
//! ```

use bevy::math::{DVec2, Vec2};
use rayon::prelude::*;

use super::packed::{CHUNK, MAX_LANES};
use super::pairs::{DensitySums, PairSums};
use super::{Water, sound};
use crate::kernels::parallel;
use crate::model::Account;

/// The artificial kinematic viscosity is this times c H. It damps the particles' random motion.
const ARTIFICIAL_VISCOSITY: f64 = 0.0003;
/// Bulk viscosity damps sound with a pressure of this times c H times the rate of compression.
/// Divergence-free flow does not feel it.
const BULK_VISCOSITY: f32 = 0.15;
/// The density is integrated from the continuity equation, and relaxes toward the kernel sum at a
/// rate of this times c / H. Integration alone would drift, and the sum alone would jump at each
/// change.
const DENSITY_RELAXATION: f32 = 0.03;
/// The most by which the relative density may exceed the kernel sum, or 1 if that is larger. In a
/// violent impact the drift is fast and always upward, so it would add energy to the water.
const MAX_DENSITY_DRIFT: f32 = 0.03;

/// A particle's density and pressure. Pressures are divided by c².
struct Compression {
    /// The excess density, ρ / ρ₀ − 1.
    excess: f32,
    /// Its term p / ρ in the momentum equation. `bulk_term` is the part due to bulk viscosity.
    pressure_term: f32,
    bulk_term: f32,
}

impl Compression {
    /// Advances the `last` excess density by a substep whose CFL number, c h / H, is `cfl`.
    #[inline(always)]
    fn new(last: f32, density: f32, rate: f32, cfl: f32) -> Self {
        let (summed, integrated) = (density - 1.0, last + cfl * rate);
        let relaxed = integrated + DENSITY_RELAXATION * cfl * (summed - integrated);
        let excess = relaxed.min(summed.max(0.0) + MAX_DENSITY_DRIFT).max(0.0);
        // Compressed particles have more neighbours, which would make them too stiff for the
        // substep. Dividing by the particle's own density, as in a = −∇p / ρ, cancels that.
        let inverse_density = (1.0 + excess).recip();
        let pressure_term =
            ((excess + BULK_VISCOSITY * rate * inverse_density) * inverse_density).max(0.0);
        Self { excess, pressure_term, bulk_term: pressure_term - excess * inverse_density }
    }
}

/// Adds the terms in eight running sums, so that no addition waits for the one before.
fn total(terms: &[f32; CHUNK]) -> f64 {
    let add =
        |sums: [f32; 8], terms: &[f32; 8]| std::array::from_fn(|lane| sums[lane] + terms[lane]);
    terms.as_chunks().0.iter().fold([0.0; 8], add).into_iter().map(f64::from).sum()
}

impl Water {
    /// Advances the density by dρ/dt = −ρ ∇·v, and sets p = c² (ρ − ρ₀). The pressure is clamped at
    /// zero, so the water carries no tension.
    pub fn update_pressure(&mut self, h: f64) {
        let (stiffness, cfl) = (self.sound.powi(2), h * self.sound / self.support_radius);
        let (packed, occluders, simd_level) =
            (&self.packed, &self.boundary.occluders, self.simd_level);
        self.pressure_terms.resize(self.particles.len() + MAX_LANES, 0.0);
        self.first_pass.resize_with(self.batches.len(), Default::default);
        let rows = (
            self.particles.par_chunks(CHUNK),
            self.pressures.par_chunks_mut(CHUNK),
            self.pressure_terms.par_chunks_mut(CHUNK),
            packed.area.par_chunks(CHUNK),
        );
        let chunks = (rows, &self.batches, &mut self.first_pass, &self.boundary.searches);
        let bulk_power = parallel::sum(chunks.into_par_iter(), |chunk| {
            let (
                (particles, pressures, pressure_terms, areas),
                batches,
                (neighbour_list, density_sums),
                search,
            ) = chunk;
            PairSums { packed, batches, occluders, simd_level }
                .sum_density(neighbour_list, density_sums);
            let DensitySums { densities, rates, .. } = density_sums;
            for contact in &search.contacts {
                let (index, solid) = (contact.particle as usize % CHUNK, contact.solid as usize);
                let [density, rate] =
                    self.solids[solid].density_terms(&particles[index], contact, self.sound);
                densities[index] += density;
                rates[index] += rate;
            }
            let (mut powers, inverse_stiffness) = ([0.0; CHUNK], stiffness.recip());
            let inputs = densities.iter().zip(&*rates).zip(areas);
            let outputs = pressures.iter_mut().zip(pressure_terms).zip(&mut powers);
            for (((&density, &rate), area), ((pressure, pressure_term), power)) in
                inputs.zip(outputs)
            {
                let compression = Compression::new(
                    (*pressure * inverse_stiffness) as f32,
                    density,
                    rate,
                    cfl as f32,
                );
                *pressure = stiffness * f64::from(compression.excess);
                (*pressure_term, *power) =
                    (compression.pressure_term, area * compression.bulk_term * rate);
            }
            total(&powers)
        });
        self.work[Account::Viscosity] -= bulk_power * self.support_radius.powi(2) * stiffness * cfl;
    }

    /// The given kinematic viscosity plus the artificial viscosity, in m²/s.
    pub fn effective_viscosity(&self, viscosity: f64) -> f64 {
        viscosity + ARTIFICIAL_VISCOSITY * self.sound * self.support_radius
    }

    /// a = g − ∇p / ρ + ν ∇²v
    pub fn apply_pressure_and_viscosity(&mut self, viscosity: f64, h: f64) {
        let viscosity = self
            .effective_viscosity(viscosity)
            .min(sound::MAX_DIFFUSION_NUMBER * self.support_radius.powi(2) / h);
        let viscosity = (viscosity / (self.sound * self.support_radius)) as f32;
        let (acceleration_unit, gravity) = (self.sound.powi(2) / self.support_radius, self.gravity);
        let (packed, occluders, simd_level) =
            (&self.packed, &self.boundary.occluders, self.simd_level);
        self.accelerations.resize(self.particles.len(), DVec2::ZERO);
        let columns = [&packed.vx, &packed.vy, &packed.area].map(|column| column.par_chunks(CHUNK));
        let rows = (self.accelerations.par_chunks_mut(CHUNK), <(_, _, _)>::from(columns));
        let chunks = (rows, &self.batches, &mut self.first_pass).into_par_iter();
        let power = parallel::sum(chunks, |chunk| {
            let ((accelerations, (vx, vy, areas)), batches, (neighbour_list, density_sums)) = chunk;
            let [x, y] = &PairSums { packed, batches, occluders, simd_level }
                .sum_pressure(neighbour_list, &self.pressure_terms);
            let (mut powers, count) = ([0.0; CHUNK], accelerations.len().min(CHUNK));
            let ([viscous_x, viscous_y], [vx, vy, areas]) =
                (&density_sums.viscous, [vx, vy, areas].map(|column| &column[..count]));
            for row in 0..count {
                let viscous = Vec2::new(viscous_x[row], viscous_y[row]) * viscosity;
                accelerations[row] =
                    gravity + (Vec2::new(x[row], y[row]) + viscous).as_dvec2() * acceleration_unit;
                powers[row] = areas[row] * viscous.dot(Vec2::new(vx[row], vy[row]));
            }
            total(&powers)
        });
        self.work[Account::Viscosity] +=
            power * self.support_radius.powi(2) * acceleration_unit * self.sound * h;
    }
}
