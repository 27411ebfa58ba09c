//! The momentum equation of weakly compressible SPH, and its integration.
//!
//! ```text
//! a = g − Σ A (Pᵢ Bᵢ + Pⱼ Bⱼ) ∇W + ν ∇²v
//! ```
//!
//! The pressure term is the adjoint of the continuity equation in [`super::stress`], so the work that it
//! takes from the motion is the work that compresses the water. A pair's forces are equal and opposite.
//! Viscosity is a central force between pairs (Monaghan, 1992).

use super::density::ChunkState;
use bevy::math::{DVec2, Vec2};
use rayon::prelude::*;

use super::packed::CHUNK;
use super::pairs::PairSums;
use super::{Particle, SERIAL_CHUNKS, Water};
use crate::kernels::parallel;
use crate::model::Account;

/// The potential energy per unit mass that goes with a change of velocity and a shift of position outside the kick.
/// A leapfrog's velocity is half a substep behind its position, so the change counts as half a drift backward.
pub fn leapfrog_work(gravity: DVec2, change: DVec2, shift: DVec2, h: f64) -> f64 {
    gravity.dot(change * (h / 2.0) - shift)
}

impl Water {
    /// a = g − ∇p / ρ + ν ∇²v
    pub fn apply_pressure_and_viscosity(&mut self, h: f64) {
        let (unit, gravity) = (self.sound.powi(2) / self.support_radius, self.gravity);
        let viscosity = self.scaled_viscosities(h).iter().sum::<f64>() as f32;
        let (packed, occluders, simd_level) =
            (&self.packed, &self.boundary.occluders, self.simd_level);
        self.accelerations.resize(self.particles.len(), DVec2::ZERO);
        let chunks = (self.accelerations.par_chunks_mut(CHUNK), &self.batches, &mut self.chunks);
        parallel::map(chunks.into_par_iter(), 1, |chunk| {
            let (accelerations, batches, ChunkState { neighbour_list, sums, internal, .. }) = chunk;
            let of_others = PairSums { packed, batches, occluders, simd_level }
                .sum_stress(neighbour_list, &self.stresses);
            for axis in 0..2 {
                for row in 0..accelerations.len().min(CHUNK) {
                    internal[axis][row] +=
                        sums.viscous[axis][row] * viscosity - of_others[axis][row];
                }
            }
            for (acceleration, (&x, &y)) in
                accelerations.iter_mut().zip(internal[0].iter().zip(internal[1].iter()))
            {
                *acceleration = gravity + Vec2::new(x, y).as_dvec2() * unit;
            }
        });
    }

    /// Adds an external acceleration for a substep of length `h`, and books its work.
    pub fn push(&mut self, account: Account, h: f64, acceleration_of: impl Fn(&Particle) -> DVec2) {
        for (particle, acceleration) in self.particles.iter().zip(&mut self.accelerations) {
            let added = acceleration_of(particle);
            *acceleration += added;
            self.work[account] +=
                particle.area * added.dot(particle.velocity + added * (h / 2.0)) * h;
        }
    }

    /// Leapfrog integration: a kick, v += a h, and then a drift, x += v h. The pressure is
    /// evaluated between one drift and the next kick. Books the work of the stresses in the kick.
    pub fn integrate(&mut self, h: f64) {
        self.drift_starts.resize(self.particles.len(), DVec2::ZERO);
        let rows = (
            self.particles.par_chunks_mut(CHUNK),
            self.accelerations.par_chunks(CHUNK),
            self.drift_starts.par_chunks_mut(CHUNK),
            &self.chunks,
        );
        let power = parallel::map(rows.into_par_iter(), SERIAL_CHUNKS, |chunk| {
            let (particles, accelerations, drift_starts, ChunkState { internal: [x, y], .. }) =
                chunk;
            let (rows, mut power) =
                (particles.iter_mut().zip(accelerations).zip(drift_starts), 0.0);
            for (row, ((particle, acceleration), start)) in rows.enumerate().take(CHUNK) {
                let mean_velocity = particle.velocity + *acceleration * (h / 2.0);
                power += particle.area * Vec2::new(x[row], y[row]).as_dvec2().dot(mean_velocity);
                *start = particle.position;
                particle.velocity += *acceleration * h;
                particle.position += particle.velocity * h;
            }
            power
        });
        self.work[Account::Numerical] +=
            power.iter().sum::<f64>() * (self.sound.powi(2) / self.support_radius * h);
    }
}
