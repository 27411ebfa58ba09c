//! Water, by weakly compressible smoothed particle hydrodynamics (SPH; Monaghan, 1994).
//!
//! A smoothing [`kernel`] W spreads each particle over its support radius H. For particles of area
//! A, with sums over the neighbours j of particle i:
//!
//! ```text
//! dρᵢ/dt = ρ₀ Σ Aⱼ (vᵢ − vⱼ)·∇Wᵢⱼ, relaxed toward ρᵢ = ρ₀ Σ Aⱼ Wᵢⱼ
//! pᵢ     = max(0, c² (ρᵢ − ρ₀))
//! dvᵢ/dt = g − Σ Aⱼ (pᵢ/ρᵢ + pⱼ/ρⱼ) ∇Wᵢⱼ + viscous and boundary terms
//! ```
//!
//! With a speed of sound c ten times that of the flow, the density varies by only about 1%.
//!
//! Pressures here are divided by the rest density ρ₀, so they are in m²/s², and masses are areas.
//! `h` is always the length of a substep, and never a smoothing length.

mod boundary;
mod cell_list;
mod contact_search;
mod culling;
mod forces;
mod kernel;
mod neighbour_list;
mod occluder;
mod packed;
mod pairs;
mod penetration;
pub mod solids;
pub mod sound;
mod visibility;

use bevy::math::DVec2;

use boundary::Boundary;
use cell_list::{Batch, CellList};
use neighbour_list::NeighbourList;
use packed::{CHUNK, Packed, SimdLevel};
use pairs::DensitySums;
use rayon::prelude::*;
use solids::Solid;

use super::geometry::Region;
use super::parallel;
use crate::model::{Account, Work};

/// The kernel's support radius, in particle spacings. A smaller one damps sloshing far sooner.
const SUPPORT_IN_SPACINGS: f64 = 3.0;
/// Cheap loops over up to this many chunks run faster on one thread than on several.
const SERIAL_CHUNKS: usize = 10;

#[derive(Clone, Copy, Debug, Default)]
pub struct Particle {
    pub position: DVec2,
    pub velocity: DVec2,
    pub area: f64,
    /// Its index in the order that was given to [`Water::fill`].
    pub origin: u32,
}

#[derive(Default)]
pub struct Water {
    /// Sorted by cell.
    pub particles: Vec<Particle>,
    pub gravity: DVec2,
    /// This and `accelerations` have one entry for each particle.
    pub pressures: Vec<f64>,
    pub accelerations: Vec<DVec2>,
    /// The kernel's support radius H, in m.
    pub support_radius: f64,
    /// The speed of sound c, in m/s.
    pub sound: f64,
    pub solids: Vec<Solid>,
    /// Work that is not yet in the ledger, for an areal density of 1 kg/m².
    pub work: Work,
    /// Each particle's position before the last drift.
    drift_starts: Vec<DVec2>,
    /// The particles and their pressures as they were before the last sort.
    unsorted: (Vec<Particle>, Vec<f64>),
    cell_list: CellList,
    /// The batches of each chunk.
    batches: Vec<Vec<Batch>>,
    /// For each chunk, what the density pass leaves for the force pass.
    first_pass: Vec<(NeighbourList, DensitySums)>,
    boundary: Boundary,
    /// One for each boundary contact.
    couplings: Vec<solids::Coupling>,
    packed: Packed,
    /// Each particle's p / (ρ c²), including the pressure of bulk viscosity.
    pressure_terms: Vec<f32>,
    simd_level: SimdLevel,
}

impl Water {
    /// Starts a step with these particles, each with its pressure.
    pub fn fill(&mut self, particles: impl Iterator<Item = (Particle, f64)>) {
        self.work = Work::default();
        (self.particles, self.pressures) = particles.unzip();
        let largest = self.particles.iter().map(|particle| particle.area).fold(0.0, f64::max);
        self.support_radius = SUPPORT_IN_SPACINGS * largest.sqrt();
        self.cell_list.fit(&self.particles, self.support_radius);
    }

    /// Sorts the particles by cell, so that each one's neighbours lie in a few runs of memory.
    pub fn find_neighbours(&mut self) {
        let Self {
            particles,
            pressures,
            unsorted,
            packed,
            batches,
            cell_list,
            support_radius,
            sound,
            ..
        } = self;
        let (count, lanes) = (particles.len(), self.simd_level.lanes());
        cell_list.sort(particles);
        std::mem::swap(particles, &mut unsorted.0);
        std::mem::swap(pressures, &mut unsorted.1);
        pressures.resize(count, 0.0);
        particles.resize(count, Particle::default());
        batches.resize_with(count.div_ceil(CHUNK), Vec::new);
        let rows = (particles.par_chunks_mut(CHUNK), pressures.par_chunks_mut(CHUNK));
        let chunks = (rows, packed.chunks(count), batches).into_par_iter().enumerate();
        parallel::map(chunks, 1, |(number, ((particles, pressures), packed, batches))| {
            let (first, rows) = (number * CHUNK, particles.iter_mut().zip(pressures));
            for ((particle, pressure), (old, _)) in rows.zip(cell_list.order(first)) {
                (*particle, *pressure) = (unsorted.0[old], unsorted.1[old]);
            }
            packed.fill(
                particles,
                cell_list.order(first).map(|(_, fixed_position)| fixed_position),
                (*support_radius, *sound),
            );
            cell_list.batch(first..first + particles.len(), lanes, batches);
            for batch in batches {
                let own = &particles[batch.own.start - first..batch.own.end - first];
                let region = Region::of_points(own.iter().map(|each| each.position));
                batch.bounds =
                    boundary::support_bounds(region.unwrap_or_default(), *support_radius);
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
    /// evaluated between one drift and the next kick.
    pub fn integrate(&mut self, h: f64) {
        self.drift_starts.resize(self.particles.len(), DVec2::ZERO);
        let rows = (
            self.particles.par_chunks_mut(CHUNK),
            self.accelerations.par_chunks(CHUNK),
            self.drift_starts.par_chunks_mut(CHUNK),
        );
        parallel::map(
            rows.into_par_iter(),
            SERIAL_CHUNKS,
            |(particles, accelerations, drift_starts)| {
                for ((particle, acceleration), start) in
                    particles.iter_mut().zip(accelerations).zip(drift_starts)
                {
                    *start = particle.position;
                    particle.velocity += *acceleration * h;
                    particle.position += particle.velocity * h;
                }
            },
        );
    }
}

#[cfg(test)]
mod tests;
