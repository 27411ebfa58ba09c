//! Water, by smoothed particle hydrodynamics (SPH).
//!
//! Each particle is spread out by a bell-shaped [`kernel`], and the density at a particle is the sum
//! of its neighbours' bells. Where that passes the density at rest, there is a pressure
//! p = c² (ρ − ρ₀), which pushes them apart. With a speed of sound c ten times that of the flow, the
//! water gives by only about 1%: it is "weakly compressible".
//!
//! Pressures here are over the density, in m²/s², and masses are areas.

mod cells;
mod kernel;
mod pairs;
mod shore;
mod sight;
pub mod solids;
pub mod sound;
mod stop;
mod survey;

use bevy::math::DVec2;

use cells::Cells;
use pairs::{Batch, Crowd, Packed, SHARE, Vectors};
use rayon::prelude::*;
use shore::Shore;
use solids::Solid;

use super::geometry::Region;
use super::parallel;
use crate::model::{Account, Work};

/// How far the kernel reaches, in gaps between particles. Less loses a slosh far sooner.
const REACH: f64 = 3.0;
/// Particles that jostle lose their speed to a viscosity of this times c · reach.
const CALMING: f64 = 0.0003;
/// Sound dies by a pressure of this times c · reach · the rate of compression. Flow that keeps
/// its volume does not feel it.
const HUSH: f64 = 0.15;
/// The density follows the compression, and is drawn toward the sum of the bells at this times
/// c / reach. Following alone would drift, and the sum alone would jump at each change.
const MENDING: f64 = 0.03;
/// Nor may it pass the sum by more than this. In a violent impact the drift is quick, and always
/// upward, so it would feed the water energy.
const LEEWAY: f64 = 0.03;

#[derive(Clone, Copy, Debug, Default)]
pub struct Particle {
    pub position: DVec2,
    pub velocity: DVec2,
    pub pressure: f64,
    pub area: f64,
    /// Its place in the order that the particles came in.
    pub origin: u32,
}

#[derive(Default)]
pub struct Water {
    /// In the order of their cells.
    pub particles: Vec<Particle>,
    pub gravity: DVec2,
    /// One for each particle.
    pub accelerations: Vec<DVec2>,
    /// Of the kernel, in m.
    pub reach: f64,
    /// c, in m/s.
    pub sound: f64,
    pub solids: Vec<Solid>,
    /// What has yet to go into the ledger, for water that weighs 1 kg/m².
    pub work: Work,
    /// Where each began its drift.
    starts: Vec<DVec2>,
    /// The particles in their last order.
    unsorted: Vec<Particle>,
    cells: Cells,
    /// Those of each share.
    batches: Vec<Vec<Batch>>,
    shore: Shore,
    /// One for each of its touches.
    presses: Vec<solids::Press>,
    /// The particles as the sums read them.
    packed: Vec<Packed>,
    /// Each one's pressure over c², with what damps sound.
    pushes: Vec<f32>,
    vectors: Vectors,
}

impl Water {
    /// Starts a step with these particles.
    pub fn fill(&mut self, particles: impl Iterator<Item = Particle>) {
        self.work = Work::default();
        self.particles.clear();
        self.particles.extend(particles);
        let largest = self.particles.iter().map(|particle| particle.area).fold(0.0, f64::max);
        self.reach = REACH * largest.sqrt();
        self.cells.fit(&self.particles, self.reach);
    }

    /// Sorts the particles, so that each finds its neighbours in a few runs.
    pub fn find_neighbours(&mut self) {
        let Self { particles, unsorted, packed, batches, cells, reach, sound, .. } = self;
        let (order, lanes) = (cells.sort(particles), self.vectors.lanes());
        std::mem::swap(particles, unsorted);
        particles.resize(order.len(), Particle::default());
        packed.resize(order.len(), Packed::default());
        batches.resize_with(order.len().div_ceil(SHARE), Vec::new);
        let shares = (particles.par_chunks_mut(SHARE), packed.par_chunks_mut(SHARE), batches);
        shares.into_par_iter().enumerate().for_each(|(number, (particles, packed, batches))| {
            let first = number * SHARE;
            for ((particle, packed), &index) in
                particles.iter_mut().zip(packed).zip(&order[first..])
            {
                *particle = unsorted[index as usize];
                *packed = Packed::new(particle, cells, *reach, *sound);
            }
            cells.batch(first..first + particles.len(), lanes, batches);
            for batch in batches {
                let own = &particles[batch.own.start - first..batch.own.end - first];
                let region = Region::of_points(own.iter().map(|each| each.position));
                batch.range = shore::reached_from(region.unwrap_or_default(), *reach);
            }
        });
    }

    /// dρ/dt = −ρ ∇·v, and p = c² (ρ − ρ₀), but never less than zero: water does not pull.
    pub fn compress(&mut self, h: f64) {
        let (stiffness, crossings) = (self.sound.powi(2), h * self.sound / self.reach);
        let softness = stiffness.recip();
        let crowd =
            Crowd { all: &self.packed, screens: &self.shore.screens, vectors: self.vectors };
        let press = |((particle, push), [sum, rate]): ((&mut Particle, &mut f32), [f32; 2])| {
            let followed = particle.pressure * softness + crossings * f64::from(rate);
            let summed = f64::from(sum) - 1.0;
            let mended = followed + MENDING * crossings * (summed - followed);
            let excess = mended.min(summed.max(0.0) + LEEWAY).max(0.0);
            particle.pressure = stiffness * excess;
            // Crowded particles have more neighbours to push, which would make them too stiff for
            // the substep. So each pushes less by as much: a = −∇p / ρ, with its own ρ.
            let thinning = (1.0 + excess).recip();
            *push = ((excess + HUSH * f64::from(rate) * thinning) * thinning).max(0.0) as f32;
            let hush = f64::from(*push) - excess * thinning;
            particle.area * hush * f64::from(rate)
        };
        self.pushes.resize(self.particles.len(), 0.0);
        let (particles, pushes) =
            (self.particles.par_chunks_mut(SHARE), self.pushes.par_chunks_mut(SHARE));
        let shares = (particles, pushes, &self.batches, &self.shore.surveys).into_par_iter();
        let hushed = parallel::sum(shares, |(particles, pushes, batches, survey)| {
            let mut crowding = crowd.crowding(batches);
            for touch in &survey.touches {
                let (index, solid) = (touch.particle as usize % SHARE, touch.solid as usize);
                self.solids[solid].crowd(
                    &particles[index],
                    touch,
                    self.sound,
                    &mut crowding[index],
                );
            }
            particles.iter_mut().zip(pushes).zip(crowding).map(press).sum()
        });
        self.work[Account::Viscosity] -= hushed * stiffness * crossings;
    }

    /// The viscosity in m²/s that water of this one has here.
    pub fn effective_viscosity(&self, viscosity: f64) -> f64 {
        viscosity + CALMING * self.sound * self.reach
    }

    /// a = g − ∇p / ρ + ν ∇²v
    pub fn apply_pressure_and_viscosity(&mut self, viscosity: f64, h: f64) {
        let viscosity =
            self.effective_viscosity(viscosity).min(sound::THICKEST * self.reach.powi(2) / h);
        let viscosity = (viscosity / (self.sound * self.reach)) as f32;
        let unit = self.sound.powi(2) / self.reach;
        let crowd =
            Crowd { all: &self.packed, screens: &self.shore.screens, vectors: self.vectors };
        self.accelerations.resize(self.particles.len(), DVec2::ZERO);
        let shares = (
            self.accelerations.par_chunks_mut(SHARE),
            self.particles.par_chunks(SHARE),
            &self.batches,
        );
        let work = parallel::sum(shares.into_par_iter(), |(accelerations, particles, batches)| {
            let sums = crowd.accelerations(batches, &self.pushes, viscosity);
            let rows = accelerations.iter_mut().zip(particles).zip(sums);
            let powers = rows.map(|((acceleration, particle), [x, y, power])| {
                *acceleration = self.gravity + DVec2::new(x.into(), y.into()) * unit;
                particle.area * f64::from(power)
            });
            powers.sum()
        });
        self.work[Account::Viscosity] += work * unit * self.sound * h;
    }

    /// A kick and then a drift. The pressure is taken between the two, so this is the leapfrog.
    pub fn integrate(&mut self, h: f64) {
        self.starts.resize(self.particles.len(), DVec2::ZERO);
        let rows = (&mut self.particles, &self.accelerations, &mut self.starts).into_par_iter();
        rows.with_min_len(parallel::least(self.accelerations.len())).for_each(
            |(particle, acceleration, start)| {
                *start = particle.position;
                particle.velocity += *acceleration * h;
                particle.position += particle.velocity * h;
            },
        );
    }
}

#[cfg(test)]
mod tests;
