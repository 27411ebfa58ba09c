//! Finds where the water meets walls and balls, and what each covers of each particle's bell.

use std::ops::{ControlFlow, Range};

use bevy::math::DVec2;

use super::kernel::{self, Cover};
use super::pairs::Screen;
use super::sight::{self, Line, Sight};
use super::solids::Solid;
use super::{Particle, Water};
use crate::kernels::geometry::Region;
use crate::kernels::grid::{Circle, Grid};
use crate::kernels::walls::Walls;

/// With more pieces than this near the water, each batch looks its own up in their tree.
const FEW_PIECES: usize = 32;

#[derive(Clone, Copy, Debug)]
pub struct Touch {
    pub particle: u32,
    pub solid: u32,
    /// Toward the solid.
    pub normal: DVec2,
    pub cover: Cover,
}

impl Touch {
    /// Along the normal and the tangent.
    pub fn resolve(&self, vector: DVec2) -> DVec2 {
        DVec2::new(self.normal.dot(vector), self.normal.perp_dot(vector))
    }
}

#[derive(Default)]
pub struct Shore {
    pub touches: Vec<Touch>,
    pub screens: Vec<Screen>,
    /// From each particle to the nearest wall, but no more than the reach.
    pub clearances: Vec<f64>,
    /// For each batch, the circle that its bells lie in.
    ranges: Vec<Circle>,
    /// Each batch and each piece of wall near it.
    near: Vec<(usize, Line)>,
    /// For each piece, a bit for each side of it that is wet.
    wet_sides: Vec<u8>,
    balls: Grid,
}

impl Water {
    pub fn find_shore(&mut self, walls: &Walls) {
        self.find_near_lines(walls);
        while !self.find_touches(walls.moving().len() + 1) {}
        self.raise_screens();
    }

    /// Puts a circle round each batch, and lists the pieces within reach of it.
    fn find_near_lines(&mut self, walls: &Walls) {
        let Self { particles, batches, shore, reach, .. } = self;
        let regions = batches.iter().filter_map(|batch| {
            Region::of_points(particles[batch.own.clone()].iter().map(|each| each.position))
        });
        let around = |region: Region| Circle {
            centre: region.centre(),
            radius: region.size().length() / 2.0 + *reach,
        };
        let mut whole = None::<Region>;
        shore.ranges.clear();
        shore.ranges.extend(
            regions
                .inspect(|region| whole = Some(whole.unwrap_or(*region).union(*region)))
                .map(around),
        );
        let lines_near = |range: Circle| {
            walls.near_now(range.centre, range.radius).map(|piece| Line::new(piece, walls))
        };
        let lines: Vec<Line> =
            whole.map(around).into_iter().flat_map(lines_near).take(FEW_PIECES + 1).collect();
        shore.near.clear();
        shore.wet_sides.resize(walls.pieces.len(), 0);
        for (batch, &range) in shore.ranges.iter().enumerate() {
            if lines.len() > FEW_PIECES {
                shore.near.extend(lines_near(range).map(|line| (batch, line)));
            } else {
                let near = lines
                    .iter()
                    .filter(|line| line.distance_squared(range.centre) < range.radius.powi(2));
                shore.near.extend(near.map(|&line| (batch, line)));
            }
        }
    }

    /// Returns false if it found water inside a ball, which it then made smaller.
    fn find_touches(&mut self, first_ball: usize) -> bool {
        let (reach, Self { particles, solids, batches, shore, .. }) = (self.reach, self);
        shore.touches.clear();
        shore.clearances.clear();
        shore.clearances.resize(particles.len(), reach);
        let circles = solids[first_ball..]
            .iter()
            .map(|ball| Circle { centre: ball.centre, radius: ball.radius });
        shore.balls.rebuild(circles.map(|circle| (circle, true)));
        let (mut balls, mut sights, mut lines, mut all_outside) =
            (Vec::new(), Vec::new(), 0..0, true);
        for (number, batch) in batches.iter().enumerate() {
            let count = shore.near[lines.end..].iter().take_while(|near| near.0 == number).count();
            lines = lines.end..lines.end + count;
            balls.clear();
            shore.balls.overlapping(shore.ranges[number], |ball| {
                balls.push(first_ball as u32 + ball);
                ControlFlow::Continue(())
            });
            for index in batch.own.clone().filter(|_| count + balls.len() > 0) {
                shore.meet_walls((index, &particles[index]), lines.clone(), reach, &mut sights);
                for &ball in &balls {
                    all_outside &= shore.meet_ball(
                        (index, &particles[index]),
                        (ball, &mut solids[ball as usize]),
                        reach,
                        &sights,
                    );
                }
            }
        }
        all_outside
    }

    /// A wall with water on both sides hides each from the other, so no pressure is felt across it.
    fn raise_screens(&mut self) {
        let Self { particles, batches, shore, reach, .. } = self;
        shore.screens.clear();
        for (number, line) in
            shore.near.iter().filter(|near| shore.wet_sides[near.1.piece as usize] == 0b11)
        {
            let (batch, mut screen) = (&mut batches[*number], Screen::default());
            for (lane, particle) in particles[batch.own.clone()].iter().enumerate() {
                let [a, b] = line.seen_from(particle.position, reach.recip()).corners();
                screen.set(lane, a.as_vec2(), b.as_vec2());
            }
            batch.screens = shore.screens.len() - batch.screens.len()..shore.screens.len() + 1;
            shore.screens.push(screen);
        }
        shore.near.iter().for_each(|(_, line)| shore.wet_sides[line.piece as usize] = 0);
    }
}

impl Shore {
    /// Leaves in `sights` the pieces that it found within reach.
    fn meet_walls(
        &mut self,
        (index, particle): (usize, &Particle),
        lines: Range<usize>,
        reach: f64,
        sights: &mut Vec<Sight>,
    ) {
        sights.clear();
        for (_, line) in &self.near[lines] {
            let squared = line.distance_squared(particle.position);
            if squared < reach * reach {
                self.clearances[index] = self.clearances[index].min(squared.sqrt());
                sights.push(line.seen_from(particle.position, reach.recip()));
            }
        }
        for (order, sight) in sights.iter().enumerate() {
            let [from, to] = sight::visible(sights, order);
            if to - from > 1e-4 {
                self.wet_sides[sight.piece as usize] |= 1 << u8::from(sight.is_from_left);
                let cover = kernel::behind_line(sight.distance, from, to);
                self.touches.push(Touch {
                    particle: index as u32,
                    solid: sight.solid,
                    normal: sight.normal,
                    cover,
                });
            }
        }
    }

    /// Returns whether the particle is outside it.
    fn meet_ball(
        &mut self,
        (index, particle): (usize, &Particle),
        (solid, ball): (u32, &mut Solid),
        reach: f64,
        walls: &[Sight],
    ) -> bool {
        let (normal, apart) = (ball.centre - particle.position).normalize_and_length();
        let (distance, half_gap) =
            ((apart - ball.radius).max(0.0) / reach, particle.area.sqrt() / 2.0);
        // One that is wedged between a ball and a wall may be a little inside.
        if apart < ball.radius - half_gap {
            ball.radius = (apart - half_gap).max(0.0);
            return false;
        }
        if distance < 1.0 && !walls.iter().any(|wall| wall.hides(normal * distance)) {
            let cover = kernel::by_disc(distance, ball.radius / reach);
            self.touches.push(Touch { particle: index as u32, solid, normal, cover });
        }
        true
    }
}
