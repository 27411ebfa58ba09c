//! A disc of stars on circular orbits about a heavy core. `generate` states the rules of its maths.

use bevy::math::DVec2;

use super::{Ball, Random};
use crate::model::WorldSettings;

/// The core's radius, in radii of the disc. The stars start at twice that.
const CORE: f64 = 0.03;

#[derive(Clone, Debug)]
pub struct Galaxy {
    pub position: DVec2,
    pub size: f64,
    pub count: u64,
    pub core_mass: f64,
    pub clockwise: bool,
    /// The pattern for the stars. Its velocity is that of the whole galaxy.
    pub ball: Ball,
}

impl Default for Galaxy {
    fn default() -> Self {
        let ball = Ball::default();
        Self {
            position: DVec2::ZERO,
            size: 1.0,
            count: 0,
            core_mass: 1000.0,
            clockwise: false,
            ball,
        }
    }
}

impl Galaxy {
    /// The core, and then the stars from the inside out, as many in each ring of equal width.
    pub fn balls(&self, world: &WorldSettings, random: &mut Random) -> Vec<Ball> {
        let (position, radius) = (self.position, CORE * self.size);
        let core = Ball { position, radius, mass: self.core_mass, ..self.ball.clone() };
        let sense = if self.clockwise { -1.0 } else { 1.0 };
        let stars = (0..self.count).map(|inside| {
            let r =
                self.size * (2.0 * CORE + (1.0 - 2.0 * CORE) * inside as f64 / self.count as f64);
            // v² = a r, with the mass inside the orbit taken to be at the middle.
            let mass = self.core_mass + inside as f64 * self.ball.mass;
            let softened = r * r + world.softening * world.softening;
            let speed = r * (world.attraction * mass / (softened * softened.sqrt())).sqrt();
            let way = random.in_disc().normalize();
            let velocity = self.ball.velocity + way.perp() * speed * sense;
            Ball { position: position + way * r, velocity, ..self.ball.clone() }
        });
        [core].into_iter().chain(stars).collect()
    }
}
