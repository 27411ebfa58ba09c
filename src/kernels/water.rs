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
mod packed;
mod pairs;
mod shore;
mod shortlist;
mod sight;
pub mod solids;
pub mod sound;
mod stop;
mod survey;

use bevy::math::DVec2;

use cells::{Batch, Cells};
use packed::{Packed, SHARE, Vectors, WINDOW};
use pairs::Crowd;
use rayon::prelude::*;
use shore::Shore;
use shortlist::Shortlists;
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
    shortlists: Vec<Shortlists>,
    shore: Shore,
    /// One for each of its touches.
    presses: Vec<solids::Press>,
    packed: Packed,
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
        let (count, lanes) = (particles.len(), self.vectors.lanes());
        cells.sort(particles);
        std::mem::swap(particles, unsorted);
        particles.resize(count, Particle::default());
        batches.resize_with(count.div_ceil(SHARE), Vec::new);
        let shares = (particles.par_chunks_mut(SHARE), packed.shares(count), batches);
        shares.into_par_iter().enumerate().for_each(|(number, (particles, packed, batches))| {
            let first = number * SHARE;
            for (particle, (old, _)) in particles.iter_mut().zip(cells.order(first)) {
                *particle = unsorted[old];
            }
            packed.fill(particles, cells.order(first).map(|(_, place)| place), (*reach, *sound));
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
        let (all, screens, vectors) = (&self.packed, &self.shore.screens, self.vectors);
        let press = |((particle, push), (sum, rate)): ((&mut Particle, &mut f32), (&f32, &f32))| {
            let (summed, rate) = (f64::from(*sum) - 1.0, f64::from(*rate));
            let followed = particle.pressure * softness + crossings * rate;
            let mended = followed + MENDING * crossings * (summed - followed);
            let excess = mended.min(summed.max(0.0) + LEEWAY).max(0.0);
            particle.pressure = stiffness * excess;
            // Crowded particles have more neighbours to push, which would make them too stiff for
            // the substep. So each pushes less by as much: a = −∇p / ρ, with its own ρ.
            let thinning = (1.0 + excess).recip();
            *push = ((excess + HUSH * rate * thinning) * thinning).max(0.0) as f32;
            let hush = f64::from(*push) - excess * thinning;
            particle.area * hush * rate
        };
        self.pushes.resize(self.particles.len() + WINDOW, 0.0);
        self.shortlists.resize_with(self.batches.len(), Shortlists::default);
        let rows = self.particles.par_chunks_mut(SHARE).zip(self.pushes.par_chunks_mut(SHARE));
        let shares = (rows, &self.batches, &mut self.shortlists, &self.shore.surveys);
        let hushed = parallel::sum(shares.into_par_iter(), |share| {
            let ((particles, pushes), batches, shortlists, survey) = share;
            shortlists.draw_up(batches, all, vectors);
            let [sums, rates] =
                &mut Crowd { all, batches, shortlists, screens, vectors }.crowding();
            for touch in &survey.touches {
                let (index, solid) = (touch.particle as usize % SHARE, touch.solid as usize);
                let [sum, rate] = self.solids[solid].crowding(&particles[index], touch, self.sound);
                sums[index] += sum;
                rates[index] += rate;
            }
            particles.iter_mut().zip(pushes).zip(sums.iter().zip(&*rates)).map(press).sum()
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
        let (all, screens, vectors) = (&self.packed, &self.shore.screens, self.vectors);
        self.accelerations.resize(self.particles.len(), DVec2::ZERO);
        let rows = self.accelerations.par_chunks_mut(SHARE).zip(self.particles.par_chunks(SHARE));
        let shares = (rows, &self.batches, &self.shortlists).into_par_iter();
        let work = parallel::sum(shares, |((accelerations, particles), batches, shortlists)| {
            let crowd = Crowd { all, batches, shortlists, screens, vectors };
            let [x, y, powers] = &crowd.accelerations(&self.pushes, viscosity);
            for (acceleration, (&x, &y)) in accelerations.iter_mut().zip(x.iter().zip(y)) {
                *acceleration = self.gravity + DVec2::new(x.into(), y.into()) * unit;
            }
            particles.iter().zip(powers).map(|(each, &power)| each.area * f64::from(power)).sum()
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
