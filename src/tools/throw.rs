//! The Ball tool: a click makes or selects a ball, and a drag gives it a velocity.

use bevy::math::DVec2;
use bevy::prelude::*;

use super::camera::Viewport;
use super::rehearsal::Rehearsal;
use super::{Arrow, Drag, NextBall, Pointer, Sketch, orbit, pick, snap};
use crate::editor::{self, Edit, Notice};
use crate::maths;
use crate::model::*;
use crate::scene::Ball;
use crate::text::{human, text};

/// The path looks ahead this many times as long as the arrow does.
const PATH_LENGTH: f64 = 5.0;

pub struct Throw {
    /// It has an id if it is already in the scene.
    ball: Ball,
    press: DVec2,
    /// Set once the press has become a drag.
    rehearsal: Option<Rehearsal>,
    /// The link under the press, which a click selects.
    link: Option<Id>,
}

impl Throw {
    pub fn start(world: &mut World, at: DVec2) -> Option<Self> {
        let picked = pick::ball_at(world, at);
        pick::select(world, picked.map(Item::Ball));
        let position = snap::to_grid(world, at).unwrap_or(at);
        let mut ball = match picked {
            Some(id) => editor::ball(world, id)?,
            None => Ball { position, ..world.resource::<NextBall>().0.clone() },
        };
        if ball.roles.hits_walls
            && world.resource::<Enclosure>().is_some_and(|a| !a.contains(ball.position))
        {
            Notice::inform(world, text!("click-outside-arena"));
            return None;
        }
        if picked.is_none() && world.resource::<Pointer>().shift {
            match orbit::circular_velocity(world, &ball) {
                Some(velocity) => ball.velocity = velocity,
                None => Notice::inform(world, text!("nothing-to-orbit")),
            }
        }
        world.resource_mut::<Playback>().waiting = picked.is_some();
        let link = pick::link_at(world, at).filter(|_| picked.is_none());
        world.resource_mut::<Sketch>().ghost = picked.or(link).is_none().then(|| ball.clone());
        Some(Self { ball, press: at, rehearsal: None, link })
    }

    fn velocity(&self, world: &World, at: DVec2) -> DVec2 {
        (at - self.press) / arrow_seconds(world)
    }
}

impl Drag for Throw {
    fn moved(&mut self, world: &mut World, to: DVec2) {
        if self.rehearsal.is_none()
            && !self.ball.roles.pinned
            && pick::is_drag(world, self.press, to)
        {
            let seconds = PATH_LENGTH * arrow_seconds(world);
            self.rehearsal = Some(Rehearsal::of(world, &self.ball, seconds));
        }
    }

    fn held(&mut self, world: &mut World, at: DVec2) {
        let velocity = self.velocity(world, at);
        let aimed =
            world.resource::<Sketch>().arrow.is_some_and(|arrow| arrow.velocity == velocity);
        if let Some(rehearsal) = self.rehearsal.as_mut().filter(|_| !aimed) {
            let (from, mut sketch) = (self.ball.position, world.resource_mut::<Sketch>());
            sketch.arrow = Some(Arrow { from, to: from + at - self.press, velocity });
            let (speed, angle) = (
                human(velocity.length(), 3),
                human(maths::angle_of(velocity).to_degrees().round(), 3),
            );
            sketch.reading = Some((
                from + at - self.press,
                text!("arrow-velocity", speed = speed, angle = angle),
            ));
            sketch.path = rehearsal.path(Ball { velocity, ..self.ball.clone() });
        }
    }

    fn released(&mut self, world: &mut World, at: DVec2) {
        let thrown = self.rehearsal.is_some().then(|| self.velocity(world, at));
        let edit = match (self.ball.id.and_then(|id| editor::ball(world, id)), thrown) {
            (Some(ball), Some(velocity)) => Edit::Ball(Ball { velocity, ..ball }),
            (Some(_), None) => return,
            (None, None) if self.link.is_some() => {
                return world.insert_resource(Selection::of(self.link.map(Item::Link)));
            }
            (None, _) => Edit::AddBalls(vec![Ball {
                velocity: thrown.unwrap_or(self.ball.velocity),
                ..self.ball.clone()
            }]),
        };
        editor::edit(world, edit);
    }
}

/// The arrow reaches as far as the ball would coast in this time. Under gravity it follows the time
/// to fall through the view, √(height / g), so that a throw feels alike at any scale.
fn arrow_seconds(world: &World) -> f64 {
    let gravity = world.resource::<WorldSettings>().gravity.length();
    let unhurried = world.resource::<ViewSettings>().speed.max(1.0);
    let fall = (world.resource::<Viewport>().size().y / gravity).sqrt();
    0.35 * if gravity > 0.0 { fall.min(10.0 * unhurried) } else { 1.5 * unhurried }
}
