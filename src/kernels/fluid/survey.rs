//! What walls and balls cover of the bells of a share of the particles.

use std::ops::ControlFlow;

use super::Particle;
use super::cells::Batch;
use super::kernel;
use super::shore::Touch;
use super::sight::{self, Line, Sight};
use super::solids::Solid;
use crate::kernels::collision::grid::Grid;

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
    /// Each batch's number in the share, with each piece of wall near it.
    pub near: Vec<(usize, Line)>,
    /// The solids of the balls near the latest batch.
    balls: Vec<u32>,
    /// The pieces within reach of the latest particle.
    sights: Vec<Sight>,
}

impl Survey {
    pub fn restart(&mut self, reach: f64) {
        self.reach = reach;
        self.touches.clear();
        self.clearances.clear();
        self.wet_sides.clear();
        self.cramped.clear();
        self.near.clear();
    }

    /// Adds a batch, which has these pieces near it. The grid holds the solids from `first_ball` on.
    pub fn take_in(
        &mut self,
        (number, batch): (usize, &Batch),
        particles: &[Particle],
        lines: impl Iterator<Item = Line>,
        (grid, first_ball, solids): (&Grid, usize, &[Solid]),
    ) {
        let first_line = self.near.len();
        self.near.extend(lines.map(|line| (number, line)));
        self.balls.clear();
        grid.overlapping(batch.range, |ball| {
            self.balls.push(first_ball as u32 + ball);
            ControlFlow::Continue(())
        });
        // The order in which they are found depends on the width of the batch.
        self.balls.sort_unstable();
        if self.near.len() == first_line && self.balls.is_empty() {
            return self.clearances.extend(batch.own.clone().map(|_| self.reach));
        }
        for index in batch.own.clone() {
            let particle = (index as u32, &particles[index]);
            self.meet_walls(particle, first_line);
            for order in 0..self.balls.len() {
                let ball = self.balls[order];
                self.meet_ball(particle, (ball, &solids[ball as usize]));
            }
        }
    }

    #[inline]
    fn meet_walls(&mut self, (index, particle): (u32, &Particle), first_line: usize) {
        let (reach, mut clearance) = (self.reach, self.reach);
        self.sights.clear();
        for (_, line) in &self.near[first_line..] {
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
    fn meet_ball(&mut self, (index, particle): (u32, &Particle), (solid, ball): (u32, &Solid)) {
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
