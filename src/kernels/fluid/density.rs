//! The first pass of a substep: it sums over each particle's neighbours and the solids near it, and
//! finds the particle's density and [`stress`] from that.

use bevy::math::DVec2;
use bevy::utils::default;
use fearless_simd::dispatch;
use rayon::prelude::*;

use super::contact_search::ContactSearch;
use super::neighbour_list::NeighbourList;
use super::packed::{CHUNK, total};
use super::pairs::{DensitySums, PairSums};
use super::solids::Solid;
use super::stress::{self, Liquid, Surroundings, Symmetric};
use super::{Particle, Water, air, sound};
use crate::kernels::parallel;
use crate::kernels::simd::{MAX_LANES, Real};
use crate::model::Account;

/// The artificial kinematic viscosity is this times c H, less the true one.
const ARTIFICIAL_VISCOSITY: f64 = 0.002;

/// One number for each particle of a chunk.
#[derive(Clone, Copy, bevy::prelude::Deref, bevy::prelude::DerefMut)]
pub struct Column([f32; CHUNK]);

impl Default for Column {
    fn default() -> Self {
        Self([0.0; _])
    }
}

/// All that a substep works out for one chunk, in units of c and H.
#[derive(Default)]
pub struct ChunkState {
    pub neighbour_list: NeighbourList,
    pub sums: DensitySums,
    suctions: Column,
    /// The rows of the particles that are at a free surface which the air has not reached.
    pub airless_surface: Vec<usize>,
    solids: SolidSums,
    /// Each particle's P.
    pub pressures: Column,
    /// The x and y of its acceleration by the water round it, as far as that is known.
    pub internal: [Column; 2],
}

/// What the solids add to the [`Surroundings`] of each particle of a chunk.
#[derive(Default)]
struct SolidSums {
    volumes: Column,
    gradients: [Column; 2],
    moments: [Column; 3],
    rates: Column,
}

impl Water {
    /// The true and the artificial kinematic viscosity over c H, as far as a substep `h` long can follow them.
    pub(super) fn scaled_viscosities(&self, h: f64) -> [f64; 2] {
        let most = sound::MAX_DIFFUSION_NUMBER * self.support_radius / (h * self.sound);
        let own = (self.properties.viscosity / (self.sound * self.support_radius)).min(most);
        [own, (ARTIFICIAL_VISCOSITY - own).max(0.0)]
    }

    fn liquid(&self, h: f64) -> Liquid {
        Liquid {
            cfl: (h * self.sound / self.support_radius) as f32,
            artificial_viscosity: self.scaled_viscosities(h)[1] as f32,
        }
    }

    /// Advances each particle's density by a substep of length `h`, and finds its stress.
    pub fn update_pressure(&mut self, h: f64) {
        let (liquid, sound, count) = (self.liquid(h), self.sound, self.particles.len());
        let pairs = |batches| PairSums {
            packed: &self.packed,
            batches,
            occluders: &self.boundary.occluders,
            simd_level: self.simd_level,
        };
        self.stresses.resize(count + MAX_LANES, [0.0; _]);
        self.chunks.resize_with(self.batches.len(), default);
        let suction = self.suction();
        self.air_distances.clear();
        if suction.is_some() {
            self.air_distances.extend(self.particles.iter().map(|each| each.air_distance));
            self.air_distances.resize(count + MAX_LANES, 0.0);
        }
        let rows = (self.particles.par_chunks_mut(CHUNK), self.stresses.par_chunks_mut(CHUNK));
        let chunks = (
            rows,
            self.packed.area.par_chunks(CHUNK),
            &self.batches,
            &mut self.chunks,
            &self.boundary.searches,
        );
        let sums = parallel::map(
            chunks.into_par_iter(),
            1,
            |((particles, stresses), areas, batches, state, search)| {
                state.sum(pairs(batches), (particles, search), &self.solids, sound);
                state.suctions = default();
                state.airless_surface.clear();
                if let Some(suction) = suction {
                    let distances = pairs(batches)
                        .least_distance(&mut state.neighbour_list, &self.air_distances);
                    for (row, particle) in particles.iter_mut().enumerate() {
                        let is_at_surface = air::is_at_surface(&state.surroundings(row));
                        particle.air_distance =
                            air::distance(particle.air_distance, distances[row], is_at_surface);
                        if is_at_surface && particle.air_distance > 0.0 {
                            state.airless_surface.push(row);
                        }
                        state.suctions[row] = suction.at(particle.air_distance);
                    }
                }
                dispatch!(self.simd_level.0, _ => state.advance(particles, stresses, areas, (liquid, sound)))
            },
        );
        let [stored, dissipation] =
            (sums.into_iter().sum::<DVec2>() * (self.support_radius * sound).powi(2)).into();
        let lost = dissipation * self.scaled_viscosities(h)[0] * f64::from(liquid.cfl);
        // All the work of the stresses is booked as the method's, but for these two parts.
        self.work[Account::Viscosity] -= lost;
        self.work[Account::Numerical] += stored + lost;
    }

    /// A particle's P, in m²/s².
    pub(super) fn acting_pressure(&self, particle: u32) -> f64 {
        let state = &self.chunks[particle as usize / CHUNK];
        f64::from(state.pressures[particle as usize % CHUNK]) * self.sound.powi(2)
    }
}

impl ChunkState {
    fn sum(
        &mut self,
        pairs: PairSums,
        (particles, search): (&[Particle], &ContactSearch),
        solids: &[Solid],
        sound: f64,
    ) {
        pairs.sum_density(&mut self.neighbour_list, &mut self.sums);
        self.solids = default();
        let SolidSums { volumes, gradients, moments, rates } = &mut self.solids;
        for contact in &search.contacts {
            let (row, solid) = (contact.particle as usize % CHUNK, &solids[contact.solid as usize]);
            let (gradient, Symmetric { xx, xy, yy }) =
                (contact.gradient().as_vec2(), contact.moment());
            volumes[row] += contact.integral.volume as f32;
            rates[row] += (solid.compression_rate(&particles[row], contact) / sound) as f32;
            gradients.iter_mut().zip(gradient.to_array()).for_each(|(sum, term)| sum[row] += term);
            moments.iter_mut().zip([xx, xy, yy]).for_each(|(sum, term)| sum[row] += term);
        }
    }

    #[inline(always)]
    pub fn surroundings(&self, row: usize) -> Surroundings {
        let (water, solids) = (&self.sums, &self.solids);
        // A solid stands for the water's mirror image, so it counts only as far as there is water before it.
        let fill = (water.densities[row] / (1.0 - solids.volumes[row]).at_least(0.1)).at_most(1.0);
        let ([xx, xy, yy], [x, y]) = (&water.moments, &water.gradients);
        let moment_of_water = Symmetric { xx: xx[row], xy: xy[row], yy: yy[row] };
        let ([xx, xy, yy], [a, b, c, d]) = (&solids.moments, &water.velocity_gradients);
        Surroundings {
            density: water.densities[row] + solids.volumes[row] * fill,
            gradient: [
                x[row] + solids.gradients[0][row] * fill,
                y[row] + solids.gradients[1][row] * fill,
            ],
            moment: moment_of_water + Symmetric { xx: xx[row], xy: xy[row], yy: yy[row] } * fill,
            rate_by_solids: solids.rates[row],
            moment_of_water,
            velocity_gradient: [a[row], b[row], c[row], d[row]],
            suction: self.suctions[row],
        }
    }

    /// Returns the gain in the energy of compression, and the sum of the dissipation.
    #[inline(always)]
    fn advance(
        &mut self,
        particles: &mut [Particle],
        stresses: &mut [[f32; 4]],
        areas: &[f32],
        (liquid, sound): (Liquid, f64),
    ) -> DVec2 {
        let (count, stiffness) = (particles.len().min(CHUNK), sound * sound);
        let [mut excesses, mut stored, mut dissipated, mut xx, mut yx, mut xy, mut yy] =
            [[0.0; CHUNK]; 7];
        for (excess, particle) in excesses.iter_mut().zip(&*particles) {
            *excess = (particle.pressure * stiffness.recip()) as f32;
        }
        let areas = &areas[..count];
        for row in 0..count {
            let (around, last) = (self.surroundings(row), excesses[row]);
            let state = liquid.advance(last, &around);
            (excesses[row], self.pressures[row]) = (state.excess, state.pressure);
            [xx[row], yx[row], xy[row], yy[row]] = state.stress;
            // Its own term of the momentum equation, −Tᵢ Σ A ∇W, and the push of the ambient pressure.
            let (x, y) = (self.sums.gradients[0][row], self.sums.gradients[1][row]);
            let [of_solids_x, of_solids_y] = &self.solids.gradients;
            let [inward_x, inward_y] = [2.0 * (x + of_solids_x[row]), 2.0 * (y + of_solids_y[row])];
            self.internal[0][row] = state.ambient * inward_x - (xx[row] * x + xy[row] * y);
            self.internal[1][row] = state.ambient * inward_y - (yx[row] * x + yy[row] * y);
            let gain = stress::compression_energy(state.excess) - stress::compression_energy(last);
            (stored[row], dissipated[row]) = (areas[row] * gain, areas[row] * state.dissipation);
        }
        for (row, (particle, stress)) in particles.iter_mut().zip(stresses).enumerate().take(CHUNK)
        {
            particle.pressure = stiffness * f64::from(excesses[row]);
            *stress = [xx[row], yx[row], xy[row], yy[row]];
        }
        DVec2::new(total(&stored), total(&dissipated))
    }
}
