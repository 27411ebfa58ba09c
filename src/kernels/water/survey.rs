//! What walls and balls cover of the bells of a run of particles. Each core makes its own.

use super::Particle;
use super::kernel;
use super::shore::Touch;
use super::sight::{self, Line, Sight};
use super::solids::Solid;

#[derive(Default)]
pub struct Survey {
    reach: f64,
    pub touches: Vec<Touch>,
    /// From each particle to the nearest wall, but no more than the reach.
    pub clearances: Vec<f64>,
    /// Pieces of wall, each with a bit for the side that is wet.
    pub wet_sides: Vec<(u32, u8)>,
    /// Balls that have water inside, each with the radius that there is room for.
    pub cramped: Vec<(u32, f64)>,
    /// The pieces within reach of the latest particle.
    sights: Vec<Sight>,
}

impl Survey {
    pub fn new(reach: f64) -> Self {
        Self {
            reach,
            touches: Vec::with_capacity(256),
            clearances: Vec::with_capacity(512),
            wet_sides: Vec::with_capacity(256),
            ..Self::default()
        }
    }

    #[inline]
    pub fn meet_walls(&mut self, (index, particle): (u32, &Particle), lines: &[(usize, Line)]) {
        let (reach, mut clearance) = (self.reach, self.reach);
        self.sights.clear();
        for (_, line) in lines {
            let squared = line.distance_squared(particle.position);
            if squared < reach * reach {
                clearance = clearance.min(squared.sqrt());
                self.sights.push(line.seen_from(particle.position, reach.recip()));
            }
        }
        self.clearances.push(clearance);
        for (order, sight) in self.sights.iter().enumerate() {
            let [from, to] = sight::visible(&self.sights, order);
            if to - from > 1e-4 {
                self.wet_sides.push((sight.piece, 1 << u8::from(sight.is_from_left)));
                let cover = kernel::behind_line(sight.distance, from, to);
                self.touches.push(Touch {
                    particle: index,
                    solid: sight.solid,
                    normal: sight.normal,
                    cover,
                });
            }
        }
    }

    /// Call after [`Self::meet_walls`], since a wall may hide the ball.
    pub fn meet_ball(&mut self, (index, particle): (u32, &Particle), (solid, ball): (u32, &Solid)) {
        let (normal, apart) = (ball.centre - particle.position).normalize_and_length();
        let (distance, half_gap) =
            ((apart - ball.radius).max(0.0) / self.reach, particle.area.sqrt() / 2.0);
        // One that is wedged between a ball and a wall may be a little inside.
        if apart < ball.radius - half_gap {
            self.cramped.push((solid, (apart - half_gap).max(0.0)));
        } else if distance < 1.0 && !self.sights.iter().any(|wall| wall.hides(normal * distance)) {
            let cover = kernel::by_disc(distance, ball.radius / self.reach);
            self.touches.push(Touch { particle: index, solid, normal, cover });
        }
    }
}
