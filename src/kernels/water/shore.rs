//! Finds where the water meets walls and balls, and what each covers of each particle's bell.

use std::ops::{ControlFlow, Range};

use bevy::math::DVec2;
use rayon::prelude::*;

use super::Water;
use super::kernel::Cover;
use super::pairs::{Batch, LANES, SHARED, Screen};
use super::sight::Line;
use super::survey::Survey;
use crate::kernels::geometry::Region;
use crate::kernels::grid::{Circle, Grid};
use crate::kernels::parallel;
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
        let region_of = |batch: &Batch| {
            Region::of_points(particles[batch.own.clone()].iter().map(|each| each.position))
                .unwrap_or_default()
        };
        let around = |region: Region| Circle {
            centre: region.centre(),
            radius: region.size().length() / 2.0 + *reach,
        };
        let regions = batches
            .par_iter()
            .with_min_len(parallel::least(particles.len()) / LANES)
            .map(region_of);
        regions.map(around).collect_into_vec(&mut shore.ranges);
        let whole = shore
            .ranges
            .iter()
            .map(|range| Region::around(range.centre, DVec2::splat(range.radius - *reach)))
            .reduce(Region::union);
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
        let circles = self.solids[first_ball..]
            .iter()
            .map(|ball| Circle { centre: ball.centre, radius: ball.radius });
        self.shore.balls.rebuild(circles.map(|circle| (circle, true)));
        let firsts = (0..self.batches.len()).into_par_iter().step_by(SHARED);
        let surveys: Vec<Survey> = firsts
            .map(|first| self.survey(first..self.batches.len().min(first + SHARED), first_ball))
            .collect();
        let (shore, mut all_outside) = (&mut self.shore, true);
        shore.touches.clear();
        shore.clearances.clear();
        for survey in surveys {
            shore.touches.extend(survey.touches);
            shore.clearances.extend(survey.clearances);
            survey
                .wet_sides
                .into_iter()
                .for_each(|(piece, side)| shore.wet_sides[piece as usize] |= side);
            for (ball, room) in survey.cramped {
                let radius = &mut self.solids[ball as usize].radius;
                (*radius, all_outside) = (radius.min(room), false);
            }
        }
        all_outside
    }

    fn survey(&self, batches: Range<usize>, first_ball: usize) -> Survey {
        let (shore, mut survey, mut balls) = (&self.shore, Survey::new(self.reach), Vec::new());
        let mut near = &shore.near[shore.near.partition_point(|near| near.0 < batches.start)..];
        for number in batches {
            let lines;
            (lines, near) = near.split_at(near.iter().take_while(|near| near.0 == number).count());
            balls.clear();
            shore.balls.overlapping(shore.ranges[number], |ball| {
                balls.push(first_ball as u32 + ball);
                ControlFlow::Continue(())
            });
            for index in self.batches[number].own.clone() {
                let particle = (index as u32, &self.particles[index]);
                survey.meet_walls(particle, lines);
                balls.iter().for_each(|&ball| {
                    survey.meet_ball(particle, (ball, &self.solids[ball as usize]))
                });
            }
        }
        survey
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
