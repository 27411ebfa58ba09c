//! Finds where the water meets walls and balls, and what each covers of each particle's bell.

use bevy::math::DVec2;
use rayon::prelude::*;

use super::Water;
use super::kernel::Cover;
use super::screen::Screen;
use super::sight::Line;
use super::survey::Survey;
use crate::kernels::collision::grid::{Circle, Grid};
use crate::kernels::collision::walls::Walls;
use crate::kernels::geometry::Region;
use crate::kernels::parallel;

/// With more pieces than this near a share, each batch looks its own up in their tree.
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
    /// One for each share.
    pub surveys: Vec<Survey>,
    /// For each piece, a bit for each side of it that is wet.
    wet_sides: Vec<u8>,
    balls: Grid,
}

/// A circle that holds the bells of all particles in a region.
pub fn reached_from(region: Region, reach: f64) -> Circle {
    Circle { centre: region.centre(), radius: region.size().length() / 2.0 + reach }
}

impl Water {
    pub fn find_shore(&mut self, walls: &Walls) {
        self.shore.wet_sides.resize(walls.pieces.len(), 0);
        self.shore.surveys.resize_with(self.batches.len(), Survey::default);
        while !self.find_touches(walls) {}
        self.raise_screens();
    }

    /// Returns false if it found water inside a ball, which it then made smaller.
    fn find_touches(&mut self, walls: &Walls) -> bool {
        let Self { particles, batches, shore, solids, reach, .. } = self;
        let (first_ball, reach) = (walls.moving().len() + 1, *reach);
        let circles = solids[first_ball..]
            .iter()
            .map(|ball| Circle { centre: ball.centre, radius: ball.radius });
        shore.balls.rebuild(circles.map(|circle| (circle, true)));
        let lines_near = |range: Circle| {
            walls.near_now(range.centre, range.radius).map(|piece| Line::new(piece, walls))
        };
        parallel::map((&mut shore.surveys, &*batches).into_par_iter(), 1, |(survey, batches)| {
            survey.restart(reach);
            let ranges = batches.iter().map(|batch| batch.range);
            let regions = ranges
                .map(|range| Region::around(range.centre, DVec2::splat(range.radius - reach)));
            let whole = reached_from(regions.reduce(Region::union).unwrap_or_default(), reach);
            let lines: Vec<Line> = lines_near(whole).take(FEW_PIECES + 1).collect();
            for (number, batch) in batches.iter().enumerate() {
                let (range, balls) = (batch.range, (&shore.balls, first_ball, &solids[..]));
                if lines.len() > FEW_PIECES {
                    survey.take_in((number, batch), particles, lines_near(range), balls);
                } else {
                    let is_near =
                        |line: &&Line| line.distance_squared(range.centre) < range.radius.powi(2);
                    survey.take_in(
                        (number, batch),
                        particles,
                        lines.iter().filter(is_near).copied(),
                        balls,
                    );
                }
            }
        });
        let mut all_outside = true;
        shore.touches.clear();
        for survey in &shore.surveys {
            shore.touches.extend(&survey.touches);
            for &(piece, side) in &survey.wet_sides {
                shore.wet_sides[piece as usize] |= side;
            }
            for &(ball, room) in &survey.cramped {
                let radius = &mut solids[ball as usize].radius;
                (*radius, all_outside) = (radius.min(room), false);
            }
        }
        all_outside
    }

    /// A wall with water on both sides hides each from the other, so no pressure is felt across it.
    fn raise_screens(&mut self) {
        let Self { particles, batches, shore, reach, .. } = self;
        shore.screens.clear();
        for (survey, batches) in shore.surveys.iter().zip(batches) {
            for (number, line) in
                survey.near.iter().filter(|near| shore.wet_sides[near.1.piece as usize] == 0b11)
            {
                let (batch, mut screen) = (&mut batches[*number], Screen::default());
                for (lane, particle) in particles[batch.own.clone()].iter().enumerate() {
                    let [a, b] = line.seen_from(particle.position, reach.recip()).corners();
                    screen.set(lane, a.as_vec2(), b.as_vec2());
                }
                batch.screens = shore.screens.len() - batch.screens.len()..shore.screens.len() + 1;
                shore.screens.push(screen);
            }
        }
        let near = shore.surveys.iter().flat_map(|survey| &survey.near);
        near.for_each(|(_, line)| shore.wet_sides[line.piece as usize] = 0);
    }
}
