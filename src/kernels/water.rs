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
use pairs::Batch;
use rayon::prelude::*;
use shore::Shore;
use solids::Solid;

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
    batches: Vec<Batch>,
    shore: Shore,
    /// One for each of its touches.
    presses: Vec<solids::Press>,
    /// The particles as the sums read them.
    packed: Vec<pairs::Packed>,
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
        let order = self.cells.sort(&self.particles);
        self.cells.batch(&mut self.batches);
        std::mem::swap(&mut self.particles, &mut self.unsorted);
        self.particles.resize(order.len(), Particle::default());
        self.packed.resize(order.len(), pairs::Packed::default());
        let rows = (&mut self.particles, &mut self.packed, &order).into_par_iter();
        rows.with_min_len(parallel::least(order.len())).for_each(|(particle, packed, &index)| {
            *particle = self.unsorted[index as usize];
            *packed = pairs::Packed::new(particle, &self.cells, self.reach, self.sound);
        });
    }

    /// dρ/dt = −ρ ∇·v, and p = c² (ρ − ρ₀), but never less than zero: water does not pull.
    pub fn compress(&mut self, h: f64) {
        let mut crowding = pairs::crowding(&self.batches, &self.packed, &self.shore.screens);
        self.add_crowding_by_solids(&mut crowding);
        let (stiffness, crossings) = (self.sound.powi(2), h * self.sound / self.reach);
        let (softness, rows) =
            (stiffness.recip(), (&mut self.particles, &mut self.packed, crowding).into_par_iter());
        let hushed = parallel::sum(rows, |(particle, packed, [sum, rate])| {
            let followed = particle.pressure * softness + crossings * f64::from(rate);
            let summed = f64::from(sum) - 1.0;
            let mended = followed + MENDING * crossings * (summed - followed);
            let excess = mended.min(summed.max(0.0) + LEEWAY).max(0.0);
            particle.pressure = stiffness * excess;
            // Crowded particles have more neighbours to push, which would make them too stiff for
            // the substep. So each pushes less by as much: a = −∇p / ρ, with its own ρ.
            let thinning = (1.0 + excess).recip();
            packed.push = ((excess + HUSH * f64::from(rate) * thinning) * thinning).max(0.0) as f32;
            let hush = f64::from(packed.push) - excess * thinning;
            particle.area * hush * f64::from(rate)
        });
        self.work[Account::Viscosity] -= hushed * stiffness * crossings;
    }

    /// The viscosity in m²/s that water of this one has here.
    pub fn effective_viscosity(&self, viscosity: f64) -> f64 {
        viscosity + CALMING * self.sound * self.reach
    }

    /// a = −∇p / ρ + ν ∇²v
    pub fn apply_pressure_and_viscosity(&mut self, viscosity: f64, h: f64) {
        let viscosity =
            self.effective_viscosity(viscosity).min(sound::THICKEST * self.reach.powi(2) / h);
        let viscosity = viscosity / (self.sound * self.reach);
        let pushes =
            pairs::pushes(&self.batches, &self.packed, &self.shore.screens, viscosity as f32);
        let (unit, rows) = (
            self.sound.powi(2) / self.reach,
            (&mut self.accelerations, &self.particles, pushes).into_par_iter(),
        );
        let work = parallel::sum(rows, |(acceleration, particle, [x, y, power])| {
            *acceleration += DVec2::new(x.into(), y.into()) * unit;
            particle.area * f64::from(power)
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
