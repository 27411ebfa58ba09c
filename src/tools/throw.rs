//! The Ball tool: a click makes or selects a ball, and a drag gives it a velocity.

use std::time::{Duration, Instant};

use bevy::math::DVec2;
use bevy::prelude::*;

use super::camera::Viewport;
use super::{Arrow, Drag, NextBall, Pointer, Sketch, orbit, pick};
use crate::editor::{self, Edit, Notice};
use crate::model::*;
use crate::physics;
use crate::scene::{Ball, Scene};
use crate::text::text;

/// The path looks ahead this many times as long as the arrow does.
const PATH_LENGTH: f64 = 5.0;
/// In a costly scene the path ends early, so that the arrow keeps up with the pointer.
const PATH_BUDGET: Duration = Duration::from_millis(20);
const FEWEST_STEPS: f64 = 4.0;
const PATH_DOTS: f64 = 60.0;
const PATH_ATTRACTORS: usize = 16;

pub struct Throw {
    /// It has an id if it is already in the scene.
    ball: Ball,
    press: DVec2,
    /// Set once the press has become a drag.
    rehearsal: Option<Rehearsal>,
}

impl Throw {
    pub fn start(world: &mut World, at: DVec2) -> Option<Self> {
        let picked = pick::ball_at(world, at);
        world.insert_resource(Selection(picked.map(Item::Ball)));
        let mut ball = match picked {
            Some(id) => editor::ball(world, id)?,
            None => Ball { position: at, ..world.resource::<NextBall>().0.clone() },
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
        world.resource_mut::<Sketch>().ghost = picked.is_none().then(|| ball.clone());
        Some(Self { ball, press: at, rehearsal: None })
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
            self.rehearsal = Some(Rehearsal::of(world, &self.ball));
        }
    }

    fn held(&mut self, world: &mut World, at: DVec2) {
        let velocity = self.velocity(world, at);
        let aimed =
            world.resource::<Sketch>().arrow.is_some_and(|arrow| arrow.velocity == velocity);
        if let Some(rehearsal) = self.rehearsal.as_mut().filter(|_| !aimed) {
            let (from, mut sketch) = (self.ball.position, world.resource_mut::<Sketch>());
            sketch.arrow = Some(Arrow { from, to: from + at - self.press, velocity });
            sketch.path = rehearsal.path(Ball { velocity, ..self.ball.clone() });
        }
    }

    fn released(&mut self, world: &mut World, at: DVec2) {
        let thrown = self.rehearsal.is_some().then(|| self.velocity(world, at));
        let edit = match (self.ball.id.and_then(|id| editor::ball(world, id)), thrown) {
            (Some(ball), Some(velocity)) => Edit::Ball(Ball { velocity, ..ball }),
            (Some(_), None) => return,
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

/// The real physics, run ahead on a copy of the scene that holds only what cannot move or what pulls.
struct Rehearsal {
    world: World,
    scenery: Scene,
    steps: f64,
}

impl Rehearsal {
    fn of(world: &mut World, thrown: &Ball) -> Self {
        let (seconds, mut scenery) = (PATH_LENGTH * arrow_seconds(world), Scene::capture(world));
        scenery.balls.retain(|ball| ball.id != thrown.id);
        // Only the heaviest bend the path much, so the rest are left out.
        let attraction = scenery.world.attraction > 0.0 && thrown.roles.attracts;
        scenery.balls.sort_by(|a, b| b.mass.total_cmp(&a.mass));
        let mut room = if attraction { PATH_ATTRACTORS } else { 0 };
        scenery.balls.retain(|ball| {
            let pulls = ball.roles.attracts && room > 0;
            room -= usize::from(pulls);
            pulls || ball.roles.pinned
        });
        let solver = &mut scenery.solver;
        if solver.integrator == Integrator::Verlet {
            // A long step costs it no accuracy, so it takes just one for each dot.
            (solver.step, solver.substeps) =
                (seconds / PATH_DOTS, Some(if attraction { 12 } else { 4 }));
        }
        let steps = (seconds / solver.step).ceil().max(FEWEST_STEPS);
        Self { world: physics::headless_world(), scenery, steps }
    }

    fn path(&mut self, ball: Ball) -> Vec<DVec2> {
        let (started, mut scene) = (Instant::now(), self.scenery.clone());
        let id = scene
            .balls
            .iter()
            .filter_map(|ball| ball.id)
            .max()
            .map_or(Id(0), |last| Id(last.0 + 1));
        scene.balls.push(Ball { id: Some(id), ..ball });
        scene.spawn(&mut self.world);
        let mut balls = self.world.query::<(&Id, &Position)>();
        let positions = (0..self.steps as u64).map_while(|taken| {
            (taken < FEWEST_STEPS as u64 || started.elapsed() < PATH_BUDGET)
                .then(|| physics::step(&mut self.world).ok())??;
            balls.iter(&self.world).find(|ball| *ball.0 == id).map(|ball| ball.1.0)
        });
        positions.step_by((self.steps / PATH_DOTS).round().max(1.0) as usize).collect()
    }
}
