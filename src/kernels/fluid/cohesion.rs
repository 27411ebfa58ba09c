//! Surface tension and wetting, from the attraction between parcels of water, as in Laplace's theory.
//!
//! Two parcels have the potential energy −a Aᵢ Aⱼ W, for a kernel W whose radius R is a few spacings. Deep in
//! the water their pulls cancel. A parcel near the surface lacks some of its neighbours, and that costs
//!
//! ```text
//! σ / ρ = a R / (6 π)
//! ```
//!
//! for each metre of surface. A solid attracts as (1 + cos θ) / 2 of as much water would, which gives the contact
//! angle θ by the Young–Dupré equation. Each force has its reaction, and the energy is conserved.
//!
//! The attraction squeezes all the water by a / 2, which is Laplace's internal pressure.

use std::f64::consts::PI;

use bevy::math::{DVec2, DVec3, Vec2};
use rayon::prelude::*;

use super::pairs::PairSums;
use super::{Particle, Water};
use crate::kernels::collision::walls::Walls;
use crate::kernels::parallel;
use crate::model::Account;

/// R, in support radii. Over a shorter range, the particles' own size would lower the tension by more than 5%.
const RANGE: f64 = 2.0;

impl Water {
    /// How far a particle's forces reach.
    pub fn range(&self) -> f64 {
        self.support_radius * if self.properties.surface_tension > 0.0 { RANGE } else { 1.0 }
    }

    /// a / 2, in m²/s².
    pub fn internal_pressure(&self) -> f64 {
        3.0 * PI * self.properties.surface_tension / self.range()
    }

    /// Finds each particle's acceleration by cohesion, and adds the reactions to the solids.
    pub fn find_cohesion(&mut self, walls: &Walls) {
        self.cohesion.clear();
        if self.properties.surface_tension == 0.0 {
            return;
        }
        let (range, mut wide) = (self.range(), self.wide.take().unwrap_or_default());
        wide.particles.clear();
        wide.particles
            .extend((0..).zip(&self.particles).map(|(origin, &each)| Particle { origin, ..each }));
        wide.solids.clone_from(&self.solids);
        wide.links.each.clone_from(&self.links.each);
        (wide.support_radius, wide.sound, wide.simd_level) = (range, self.sound, self.simd_level);
        wide.cell_list.fit(&wide.particles, range);
        wide.find_neighbours();
        wide.find_boundary(walls);

        let strength = 2.0
            * self.internal_pressure().min(super::sound::MAX_TENSION * self.sound.powi(2))
            / range;
        let (packed, occluders, simd_level) =
            (&wide.packed, &wide.boundary.occluders, wide.simd_level);
        let sums = parallel::map(wide.batches.par_iter(), 1, |batches| {
            PairSums { packed, batches, occluders, simd_level }.sum_gradient()
        });
        self.cohesion.resize(self.particles.len(), DVec2::ZERO);
        for (particles, [x, y]) in wide.particles.chunks(super::CHUNK).zip(&sums) {
            for (row, particle) in particles.iter().enumerate() {
                self.cohesion[particle.origin as usize] =
                    Vec2::new(x[row], y[row]).as_dvec2() * strength;
            }
        }
        for contact in &wide.boundary.contacts {
            let (particle, solid) = (
                &wide.particles[contact.particle as usize],
                &mut self.solids[contact.solid as usize],
            );
            let adhesion = (1.0 + contact.lining(&self.linings, solid).wetting) / 2.0;
            let pull = contact.gradient() * (strength * adhesion);
            self.cohesion[particle.origin as usize] += pull;
            let reaction = -solid.wrench(particle.position, pull * particle.area);
            solid.force += reaction;
            solid.adhesion += reaction;
        }
        self.wide = Some(wide);
    }

    /// Call once the particles and the solids have all their accelerations.
    pub(super) fn book_cohesion(&mut self, of_solids: &[DVec3], h: f64) {
        let rows = self.particles.iter().zip(&self.accelerations).zip(&self.cohesion);
        let on_water = rows.map(|((each, acceleration), pull)| {
            each.area * pull.dot(each.velocity + acceleration * (h / 2.0))
        });
        let on_solids = self.solids.iter().zip(of_solids).map(|(solid, acceleration)| {
            solid.adhesion.dot(solid.velocity + acceleration * (h / 2.0))
        });
        self.work[Account::Surfaces] += on_water.chain(on_solids).sum::<f64>() * h;
    }
}
