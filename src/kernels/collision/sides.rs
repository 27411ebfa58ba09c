//! The two sides of a contact. A ball meets a wall by the same laws as it meets another ball, and
//! only the geometry differs.

use bevy::math::DVec2;

use super::walls::Walls;
use crate::kernels::body::Body;
use crate::kernels::geometry::{Axes, Gap};
use crate::kernels::prefetch::prefetch;
use crate::kernels::rules::Rules;

pub trait Sides {
    fn bodies(&mut self, a: u32, b: u32) -> (&mut Body, &mut Body);
    fn gap(&self, a: u32, b: u32) -> Gap;
    /// Whether they surely cannot start resting, if that is quick to tell.
    fn are_apart(&self, _a: u32, _b: u32, _rules: &Rules) -> bool {
        false
    }
    /// Asks for what [`Self::are_apart`] will read.
    fn expect(&self, _a: u32, _b: u32) {}
    /// Whether they could touch only on a corner that the rest of a wall hides.
    fn is_hidden(&self, _a: u32, _b: u32) -> bool {
        false
    }
    /// What the turning of the second body's wall adds to the acceleration of the gap.
    fn turning_acceleration(&self, _a: u32, _b: u32, _axes: Axes) -> f64 {
        0.0
    }
}

/// Two balls, both in a block that starts at index `first`.
pub struct TwoBalls<'a> {
    pub block: &'a mut [Body],
    pub first: u32,
}

impl Sides for TwoBalls<'_> {
    #[inline]
    fn bodies(&mut self, a: u32, b: u32) -> (&mut Body, &mut Body) {
        let indices = [(a - self.first) as usize, (b - self.first) as usize];
        let [a, b] = self.block.get_disjoint_mut(indices).expect("two balls of this block");
        (a, b)
    }

    #[inline]
    fn gap(&self, a: u32, b: u32) -> Gap {
        let [a, b] = [a, b].map(|index| &self.block[(index - self.first) as usize]);
        gap_between(a, b, b.position - a.position)
    }

    #[inline]
    fn expect(&self, a: u32, b: u32) {
        for ball in [a, b].map(|index| &self.block[(index - self.first) as usize]) {
            ball.prefetch_flight();
            prefetch(&ball.support);
        }
    }

    #[inline]
    fn are_apart(&self, a: u32, b: u32, rules: &Rules) -> bool {
        rules.are_apart(
            &self.block[(a - self.first) as usize],
            &self.block[(b - self.first) as usize],
        )
    }
}

/// The gap between two balls whose centres are `offset` apart.
#[inline]
pub fn gap_between(a: &Body, b: &Body, offset: DVec2) -> Gap {
    // Balls on one spot part as if each id had its own place in an evenly filled square.
    let place =
        |ball: &Body| (DVec2::new(0.754_877_666, 0.569_840_291) * f64::from(ball.id)).fract();
    Gap::across(offset, a.radius + b.radius, || (place(b) - place(a)).normalize_or(DVec2::X))
}

/// A ball and a piece of wall.
pub struct BallAndWall<'a> {
    pub balls: &'a mut [Body],
    pub walls: &'a mut Walls,
}

impl Sides for BallAndWall<'_> {
    fn bodies(&mut self, ball: u32, piece: u32) -> (&mut Body, &mut Body) {
        let body = self.walls.pieces[piece as usize].body;
        (&mut self.balls[ball as usize], &mut self.walls.bodies[body as usize])
    }

    fn gap(&self, ball: u32, piece: u32) -> Gap {
        let ball = &self.balls[ball as usize];
        self.walls.gap(piece, ball.position, ball.radius)
    }

    fn is_hidden(&self, ball: u32, piece: u32) -> bool {
        let (centre, time) = (self.balls[ball as usize].position, self.walls.body(piece).time);
        self.walls.is_hidden_corner(piece, centre, time)
    }

    fn turning_acceleration(&self, ball: u32, piece: u32, axes: Axes) -> f64 {
        let (ball, wall) = (&self.balls[ball as usize], self.walls.body(piece));
        let velocity = wall.coasting.velocity - ball.coasting.velocity;
        axes.turning_acceleration(wall.coasting.rim_speed, wall.position - ball.position, velocity)
    }
}
