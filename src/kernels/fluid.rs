//! Water, by smoothed particle hydrodynamics (SPH).
//!
//! Each particle is spread out by a bell-shaped [`kernel`], and the density at a particle is the sum
//! of its neighbours' bells. Where that passes the density at rest, there is a pressure
//! p = c² (ρ − ρ₀), which pushes them apart. With a speed of sound c ten times that of the flow, the
//! water gives by only about 1%: it is "weakly compressible".
//!
//! Pressures here are over the density, in m²/s², and masses are areas.

mod cells;
mod forces;
mod kernel;
mod meetings;
mod packed;
mod pairs;
mod screen;
mod shore;
mod shortlist;
mod sight;
pub mod solids;
pub mod sound;
mod stop;
mod survey;

use bevy::math::DVec2;

use cells::{Batch, Cells};
use meetings::Meetings;
use packed::{Packed, SHARE, Vectors};
use pairs::Crowding;
use rayon::prelude::*;
use shore::Shore;
use solids::Solid;

use super::geometry::Region;
use super::parallel;
use super::prefetch::stream;
use crate::model::{Account, Work};

/// How far the kernel reaches, in gaps between particles. Less loses a slosh far sooner.
const REACH: f64 = 3.0;
/// Light work on up to so many shares is done sooner than it is shared out.
const LIGHT: usize = 10;

#[derive(Clone, Copy, Debug, Default)]
pub struct Particle {
    pub position: DVec2,
    pub velocity: DVec2,
    pub area: f64,
    /// Its place in the order that the particles came in.
    pub origin: u32,
}

#[derive(Default)]
pub struct Water {
    /// In the order of their cells.
    pub particles: Vec<Particle>,
    pub gravity: DVec2,
    /// One of each for each particle.
    pub pressures: Vec<f64>,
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
    /// The particles and their pressures in their last order.
    unsorted: (Vec<Particle>, Vec<f64>),
    cells: Cells,
    /// Those of each share.
    batches: Vec<Vec<Batch>>,
    /// What the first sum over each share leaves for the second.
    findings: Vec<(Meetings, Crowding)>,
    shore: Shore,
    /// One for each of its touches.
    presses: Vec<solids::Press>,
    packed: Packed,
    /// Each one's pressure over c², with what damps sound.
    pushes: Vec<f32>,
    vectors: Vectors,
}

impl Water {
    /// Starts a step with these particles, each with its pressure.
    pub fn fill(&mut self, particles: impl Iterator<Item = (Particle, f64)>) {
        self.work = Work::default();
        (self.particles, self.pressures) = particles.unzip();
        let largest = self.particles.iter().map(|particle| particle.area).fold(0.0, f64::max);
        self.reach = REACH * largest.sqrt();
        self.cells.fit(&self.particles, self.reach);
    }

    /// Sorts the particles, so that each finds its neighbours in a few runs.
    pub fn find_neighbours(&mut self) {
        let Self { particles, pressures, unsorted, packed, batches, cells, reach, sound, .. } =
            self;
        let (count, lanes) = (particles.len(), self.vectors.lanes());
        cells.sort(particles);
        std::mem::swap(particles, &mut unsorted.0);
        std::mem::swap(pressures, &mut unsorted.1);
        pressures.resize(count, 0.0);
        particles.resize(count, Particle::default());
        batches.resize_with(count.div_ceil(SHARE), Vec::new);
        let rows = (particles.par_chunks_mut(SHARE), pressures.par_chunks_mut(SHARE));
        let shares = (rows, packed.shares(count), batches).into_par_iter().enumerate();
        parallel::map(shares, 1, |(number, ((particles, pressures), packed, batches))| {
            let (first, rows) = (number * SHARE, particles.iter_mut().zip(pressures));
            for ((particle, pressure), (old, _)) in rows.zip(cells.order(first)) {
                stream(&unsorted.0[old]);
                stream(particle);
                (*particle, *pressure) = (unsorted.0[old], unsorted.1[old]);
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

    /// Adds an acceleration from outside for a substep `h` long, and books its work.
    pub fn push(&mut self, account: Account, h: f64, acceleration_of: impl Fn(&Particle) -> DVec2) {
        for (particle, acceleration) in self.particles.iter().zip(&mut self.accelerations) {
            let added = acceleration_of(particle);
            *acceleration += added;
            self.work[account] +=
                particle.area * added.dot(particle.velocity + added * (h / 2.0)) * h;
        }
    }

    /// A kick and then a drift. The pressure is taken between the two, so this is the leapfrog.
    pub fn integrate(&mut self, h: f64) {
        self.starts.resize(self.particles.len(), DVec2::ZERO);
        let rows = (
            self.particles.par_chunks_mut(SHARE),
            self.accelerations.par_chunks(SHARE),
            self.starts.par_chunks_mut(SHARE),
        );
        parallel::map(rows.into_par_iter(), LIGHT, |(particles, accelerations, starts)| {
            for ((particle, acceleration), start) in
                particles.iter_mut().zip(accelerations).zip(starts)
            {
                stream(particle);
                *start = particle.position;
                particle.velocity += *acceleration * h;
                particle.position += particle.velocity * h;
            }
        });
    }
}

#[cfg(test)]
mod tests;
