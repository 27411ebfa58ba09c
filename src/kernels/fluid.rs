//! Water, by weakly compressible smoothed particle hydrodynamics (SPH; Monaghan, 1994).
//!
//! A smoothing [`kernel`] W spreads each particle over its support radius H. For particles of area
//! A, with sums over the neighbours j of particle i:
//!
//! ```text
//! dρᵢ/dt = ρ₀ Σ Aⱼ (vᵢ − vⱼ)·Bᵢ ∇Wᵢⱼ, relaxed toward ρᵢ = ρ₀ Σ Aⱼ Wᵢⱼ
//! pᵢ     = max(0, c² (ρᵢ − ρ₀))
//! dvᵢ/dt = g − Σ Aⱼ (Bᵢ pᵢ/ρᵢ + Bⱼ pⱼ/ρⱼ) ∇Wᵢⱼ + viscous and boundary terms
//! ```
//!
//! The matrix B corrects the kernel's gradient. With a speed of sound c ten times that of the flow, the
//! density varies by only about 1%.
//!
//! Read [`stress`] and [`forces`] first, and then [`coupling`] for solids. [`wall_law`], [`cohesion`], [`suction`]
//! with [`air`], and [`films`] each add one effect. The rest find the neighbours and do the sums.
//!
//! Pressures here are divided by the rest density ρ₀, so they are in m²/s², and masses are areas.
//! `h` is always the length of a substep, and never a smoothing length.

mod air;
mod boundary;
mod cell_list;
mod cohesion;
mod contact_search;
mod coupling;
mod culling;
mod density;
mod expulsion;
mod films;
mod forces;
mod gaps;
mod kernel;
pub mod links;
mod neighbour_list;
mod occluder;
mod packed;
mod pairs;
mod penetration;
pub mod pools;
pub mod room;
pub mod solids;
pub mod sound;
mod stress;
mod suction;
mod surface;
mod visibility;
pub mod wall_law;

use bevy::math::{DVec2, DVec3};

pub use forces::leapfrog_work;

use boundary::Boundary;
use cell_list::{Batch, CellList};
use packed::{CHUNK, Packed, SimdLevel};
use rayon::prelude::*;
use solids::Solid;

use super::geometry::Region;
use super::parallel;
use crate::model::Work;

/// The kernel's support radius, in particle spacings. A smaller one damps sloshing far sooner.
const SUPPORT_IN_SPACINGS: f64 = 3.0;
/// Cheap loops over up to this many chunks run faster on one thread than on several.
const SERIAL_CHUNKS: usize = 2;

#[derive(Clone, Copy, Debug, Default)]
pub struct Particle {
    pub position: DVec2,
    pub velocity: DVec2,
    pub area: f64,
    pub pressure: f64,
    /// Its index in the order that was given to [`Water::fill`].
    pub origin: u32,
    /// How far it is from the air through the water, in support radii. That is kept only under an air pressure.
    pub air_distance: f32,
}

/// Those of the liquid, each divided by its density.
#[derive(Clone, Copy, Debug, Default)]
pub struct Properties {
    pub viscosity: f64,
    pub surface_tension: f64,
    pub air_pressure: f64,
}

/// Water whose particles share one support radius. A scene has one, or several [`pools`].
#[derive(Default)]
pub struct Water {
    /// Sorted by cell.
    pub particles: Vec<Particle>,
    pub gravity: DVec2,
    pub properties: Properties,
    /// One for each particle.
    pub accelerations: Vec<DVec2>,
    /// The kernel's support radius H, in m.
    pub support_radius: f64,
    /// That of all the particles.
    pub area: f64,
    /// The speed of sound c, in m/s.
    pub sound: f64,
    /// The pressure at the bottom, were the water still and pressed as it has lately been.
    steady_pressure: f64,
    pub solids: Vec<Solid>,
    pub links: links::WetLinks,
    /// One for each piece of the walls, if the water clings or has a surface tension.
    pub linings: Vec<solids::Lining>,
    /// The boundary layers, unless the water slips.
    pub wall_law: Option<wall_law::WallLaw>,
    /// Work that is not yet in the ledger, for an areal density of 1 kg/m².
    pub work: Work,
    /// Each particle's position before the last drift.
    drift_starts: Vec<DVec2>,
    /// The particles as they were before the last sort.
    unsorted: Vec<Particle>,
    cell_list: CellList,
    /// The batches of each chunk.
    batches: Vec<Vec<Batch>>,
    chunks: Vec<density::ChunkState>,
    boundary: Boundary,
    /// One for each boundary contact.
    couplings: Vec<coupling::Coupling>,
    /// In the order of their solids.
    filmed: Vec<films::FilmedBody>,
    /// One for each solid, if there are any films.
    film_forces: Vec<DVec3>,
    packed: Packed,
    /// Each particle's P B / c², by columns.
    stresses: Vec<[f32; 4]>,
    /// Each one's `air_distance` before this substep.
    air_distances: Vec<f32>,
    /// Under surface tension, each one's acceleration by cohesion, and the same water with that force's range.
    cohesion: Vec<DVec2>,
    wide: Option<Box<Self>>,
    simd_level: SimdLevel,
}

impl Water {
    /// Starts a step with these particles. The support radius suits the largest, or one of `least_area`.
    pub fn fill(&mut self, particles: impl Iterator<Item = Particle>, least_area: f64) {
        self.work = Work::default();
        self.particles = particles.collect();
        let largest =
            self.particles.iter().map(|particle| particle.area).fold(least_area, f64::max);
        self.support_radius = SUPPORT_IN_SPACINGS * largest.sqrt();
        self.area = self.particles.iter().map(|particle| particle.area).sum();
        self.cell_list.fit(&self.particles, self.support_radius);
    }

    /// Sorts the particles by cell, so that each one's neighbours lie in a few runs of memory.
    pub fn find_neighbours(&mut self) {
        let Self { particles, unsorted, packed, batches, cell_list, support_radius, sound, .. } =
            self;
        let (count, lanes) = (particles.len(), self.simd_level.lanes());
        cell_list.sort(particles);
        std::mem::swap(particles, unsorted);
        particles.resize(count, Particle::default());
        batches.resize_with(count.div_ceil(CHUNK), Vec::new);
        let chunks = (particles.par_chunks_mut(CHUNK), packed.chunks(count), batches);
        parallel::map(
            chunks.into_par_iter().enumerate(),
            1,
            |(number, (particles, packed, batches))| {
                let first = number * CHUNK;
                for (particle, (old, _)) in particles.iter_mut().zip(cell_list.order(first)) {
                    *particle = unsorted[old];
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
            },
        );
    }
}

#[cfg(test)]
mod tests;
