//! The pressure, and the forces between particles.

use bevy::math::{DVec2, Vec2};
use rayon::prelude::*;

use super::packed::{MOST_LANES, SHARE};
use super::pairs::{Crowd, Crowding};
use super::{Water, sound};
use crate::kernels::parallel;
use crate::model::Account;

/// Particles that jostle lose their speed to a viscosity of this times c · reach.
const CALMING: f64 = 0.0003;
/// Sound dies by a pressure of this times c · reach · the rate of compression. Flow that keeps
/// its volume does not feel it.
const HUSH: f32 = 0.15;
/// The density follows the compression, and is drawn toward the sum of the bells at this times
/// c / reach. Following alone would drift, and the sum alone would jump at each change.
const MENDING: f32 = 0.03;
/// Nor may it pass the sum by more than this. In a violent impact the drift is quick, and always
/// upward, so it would feed the water energy.
const LEEWAY: f32 = 0.03;

/// How hard a particle is pressed. Pressures are over c².
struct Squeeze {
    /// Of its density over that at rest, as a share of it.
    excess: f32,
    /// The pressure with which it pushes, and the part of that which damps sound.
    push: f32,
    hush: f32,
}

impl Squeeze {
    /// From the last excess, after a substep in which sound makes so many `crossings` of a reach.
    #[inline(always)]
    fn new(last: f32, density: f32, rate: f32, crossings: f32) -> Self {
        let (summed, followed) = (density - 1.0, last + crossings * rate);
        let mended = followed + MENDING * crossings * (summed - followed);
        let excess = mended.min(summed.max(0.0) + LEEWAY).max(0.0);
        // Crowded particles have more neighbours to push, which would make them too stiff for the
        // substep. So each pushes less by as much: a = −∇p / ρ, with its own ρ.
        let thinning = (1.0 + excess).recip();
        let push = ((excess + HUSH * rate * thinning) * thinning).max(0.0);
        Self { excess, push, hush: push - excess * thinning }
    }
}

/// Eight running sums, so that no addition waits for the one before.
fn total(terms: &[f32; SHARE]) -> f64 {
    let add =
        |sums: [f32; 8], terms: &[f32; 8]| std::array::from_fn(|lane| sums[lane] + terms[lane]);
    terms.as_chunks().0.iter().fold([0.0; 8], add).into_iter().map(f64::from).sum()
}

impl Water {
    /// dρ/dt = −ρ ∇·v, and p = c² (ρ − ρ₀), but never less than zero: water does not pull.
    pub fn compress(&mut self, h: f64) {
        let (stiffness, crossings) = (self.sound.powi(2), h * self.sound / self.reach);
        let (all, screens, vectors) = (&self.packed, &self.shore.screens, self.vectors);
        self.pushes.resize(self.particles.len() + MOST_LANES, 0.0);
        self.findings.resize_with(self.batches.len(), Default::default);
        let rows = (
            self.particles.par_chunks(SHARE),
            self.pressures.par_chunks_mut(SHARE),
            self.pushes.par_chunks_mut(SHARE),
            all.area.par_chunks(SHARE),
        );
        let shares = (rows, &self.batches, &mut self.findings, &self.shore.surveys);
        let hushed = parallel::sum(shares.into_par_iter(), |share| {
            let ((particles, pressures, pushes, areas), batches, (meetings, crowding), survey) =
                share;
            Crowd { all, batches, screens, vectors }.measure(meetings, crowding);
            let Crowding { densities, rates, .. } = crowding;
            for touch in &survey.touches {
                let (index, solid) = (touch.particle as usize % SHARE, touch.solid as usize);
                let [density, rate] =
                    self.solids[solid].crowding(&particles[index], touch, self.sound);
                densities[index] += density;
                rates[index] += rate;
            }
            let (mut powers, softness) = ([0.0; SHARE], stiffness.recip());
            let given = densities.iter().zip(&*rates).zip(areas);
            let wanted = pressures.iter_mut().zip(pushes).zip(&mut powers);
            for (((&density, &rate), area), ((pressure, push), power)) in given.zip(wanted) {
                let squeeze =
                    Squeeze::new((*pressure * softness) as f32, density, rate, crossings as f32);
                *pressure = stiffness * f64::from(squeeze.excess);
                (*push, *power) = (squeeze.push, area * squeeze.hush * rate);
            }
            total(&powers)
        });
        self.work[Account::Viscosity] -= hushed * self.reach.powi(2) * stiffness * crossings;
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
        let (unit, gravity) = (self.sound.powi(2) / self.reach, self.gravity);
        let (all, screens, vectors) = (&self.packed, &self.shore.screens, self.vectors);
        self.accelerations.resize(self.particles.len(), DVec2::ZERO);
        let columns = [&all.vx, &all.vy, &all.area].map(|column| column.par_chunks(SHARE));
        let rows = (self.accelerations.par_chunks_mut(SHARE), <(_, _, _)>::from(columns));
        let shares = (rows, &self.batches, &mut self.findings).into_par_iter();
        let power = parallel::sum(shares, |share| {
            let ((accelerations, (vx, vy, areas)), batches, (meetings, crowding)) = share;
            let [x, y] = &Crowd { all, batches, screens, vectors }.push(meetings, &self.pushes);
            let (mut powers, count) = ([0.0; SHARE], accelerations.len().min(SHARE));
            let ([drag_x, drag_y], [vx, vy, areas]) =
                (&crowding.drags, [vx, vy, areas].map(|column| &column[..count]));
            for row in 0..count {
                let drag = Vec2::new(drag_x[row], drag_y[row]) * viscosity;
                accelerations[row] = gravity + (Vec2::new(x[row], y[row]) + drag).as_dvec2() * unit;
                powers[row] = areas[row] * drag.dot(Vec2::new(vx[row], vy[row]));
            }
            total(&powers)
        });
        self.work[Account::Viscosity] += power * self.reach.powi(2) * unit * self.sound * h;
    }
}
