//! The Brush tool: sprays balls into the free space around the pointer.

use bevy::math::DVec2;
use bevy::prelude::*;

use super::camera::Viewport;
use super::{Drag, NextBall, pick};
use crate::editor::{self, Edit};
use crate::model::Counters;
use crate::model::{About, Enclosure};
use crate::physics::BodyShapes;
use crate::scene::{Ball, Random};

/// Dabs a second, while the pointer is still.
const RATE: f64 = 20.0;

pub struct Spray {
    random: Random,
    last_dab: DVec2,
    seconds_since: f64,
}

impl Spray {
    /// In m.
    pub fn radius(viewport: &Viewport, next: &NextBall) -> f64 {
        viewport.metres(40.0).max(4.0 * next.radius)
    }

    pub(super) fn start(world: &mut World, at: DVec2) -> Self {
        let seed = world.resource::<About>().seed ^ u64::from(world.resource::<Counters>().ball);
        let mut spray = Self { random: Random::new(seed), last_dab: at, seconds_since: 0.0 };
        spray.dab(world, at);
        spray
    }

    fn dab(&mut self, world: &mut World, at: DVec2) {
        (self.last_dab, self.seconds_since) = (at, 0.0);
        let spread = Self::radius(world.resource(), world.resource());
        let next = world.resource::<NextBall>().0.clone();
        let near = pick::balls_where(world, |centre, radius| centre.distance(at) < spread + radius);
        let mut taken: Vec<_> =
            near.into_iter().map(|(_, centre, radius)| (centre, radius)).collect();
        let (arena, walls) = (world.resource::<Enclosure>(), &world.resource::<BodyShapes>().walls);
        let tries = (spread / next.radius).powi(2).min(100.0) as usize;
        let mut balls = Vec::new();
        for _ in 0..tries {
            let position = at + self.random.in_disc() * (spread - next.radius);
            let clear =
                |&(centre, radius): &(DVec2, f64)| centre.distance(position) > radius + next.radius;
            if arena.is_none_or(|arena| arena.contains(position))
                && !walls.obstruct(position, next.radius)
                && taken.iter().all(clear)
            {
                taken.push((position, next.radius));
                balls.push(Ball { position, ..next.clone() });
            }
        }
        if !balls.is_empty() {
            editor::edit(world, Edit::AddBalls(balls));
        }
    }
}

impl Drag for Spray {
    /// A quick stroke leaves no gaps.
    fn moved(&mut self, world: &mut World, to: DVec2) {
        let spread = Self::radius(world.resource(), world.resource());
        for _ in 0..(self.last_dab.distance(to) / spread).min(100.0) as usize {
            self.dab(world, self.last_dab.move_towards(to, spread));
        }
    }

    fn held(&mut self, world: &mut World, at: DVec2) {
        self.seconds_since += world.resource::<Time<Real>>().delta_secs_f64();
        if self.seconds_since >= RATE.recip() {
            self.dab(world, at);
        }
    }
}
