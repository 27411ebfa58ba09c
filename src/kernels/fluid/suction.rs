//! Suction: away from the [`super::air`], the pressure may fall below the air's.
//!
//! Particles that attract each other clump (the tensile instability), so there is no true tension here either. As in
//! real water, the pressure is counted from that of a vacuum. The whole of the air's pressure would make the particles
//! seethe, so the vacuum deepens gradually with the distance from the air, a few times faster than the weight of a
//! hanging column can lower the pressure. Of that vacuum, [`super::stress`] uses only as much as each particle needs.
//!
//! Particles under suction then hardly repel each other, and a flow would tear holes between them. Particle shifting
//! (Lind and others, 2012) keeps them evenly spread. It moves them down the gradient of the kernel sum S, and leaves
//! their velocities alone, so it cannot stir the water:
//!
//! ```text
//! dx/dt = v − SHIFTING · H² |∇v| ∇S
//! ```

use bevy::math::{Vec2, Vec4};
use rayon::prelude::*;

use super::Water;
use super::packed::CHUNK;
use super::stress::BACKGROUND_PRESSURE;
use crate::kernels::parallel;
use crate::model::Account;

/// The deepest vacuum, over ρ c². That is three times the pressure that c is chosen for.
const DEEPEST: f64 = 0.03;
/// How much it deepens over the width of the water. In a tank at rest, that is three times the gradient of gravity.
const DEEPENING: f64 = 0.03;
const SHIFTING: f32 = 2.0;
/// Shifting is a diffusion, which overshoots if its coefficient is more than this times c H.
const MAX_DIFFUSIVITY: f32 = 0.3;

/// Pressures are over c², and distances in support radii.
#[derive(Clone, Copy)]
pub struct Suction {
    most: f32,
    slope: f32,
}

impl Suction {
    pub fn at(self, air_distance: f32) -> f32 {
        (self.slope * (air_distance - 1.0)).clamp(0.0, self.most)
    }
}

impl Water {
    /// There is none without an air pressure.
    pub(super) fn suction(&self) -> Option<Suction> {
        (self.properties.air_pressure > 0.0).then(|| Suction {
            most: (self.properties.air_pressure / self.sound.powi(2)).min(DEEPEST) as f32,
            slope: (DEEPENING * self.support_radius / self.area.sqrt()) as f32,
        })
    }

    /// Call after the drift of a substep of length `h`. Books the potential energy that the shifts add.
    pub fn shift_particles(&mut self, h: f64) {
        if self.suction().is_none() {
            return;
        }
        let (travel, gravity) = (self.sound * h, self.gravity);
        let chunks = (self.particles.par_chunks_mut(CHUNK), &self.chunks).into_par_iter();
        let gains = parallel::map(chunks, 1, |(particles, state)| {
            let mut gain = 0.0;
            for (row, particle) in particles.iter_mut().enumerate() {
                // It fades out toward the air, and where the pressure itself keeps the particles apart.
                let around = state.surroundings(row);
                let share = (1.0 - state.pressures[row] / BACKGROUND_PRESSURE).clamp(0.0, 1.0)
                    * (around.suction / BACKGROUND_PRESSURE).min(1.0);
                let strain_rate = Vec4::from(around.velocity_gradient).as_dvec4().length() as f32;
                let diffusivity = share * (SHIFTING * strain_rate).min(MAX_DIFFUSIVITY);
                let shift = (Vec2::from(around.gradient) * -diffusivity).as_dvec2() * travel;
                particle.position += shift;
                gain -= particle.area * gravity.dot(shift);
            }
            gain
        });
        self.work[Account::Numerical] += gains.iter().sum::<f64>();
    }
}
