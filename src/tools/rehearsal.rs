//! The path of a throw: the real physics, run ahead on a copy of the scene that holds only what
//! cannot move, what pulls, and what is linked to the ball.

use std::collections::HashSet;
use std::time::Duration;

use bevy::math::DVec2;
use bevy::platform::time::Instant;
use bevy::prelude::*;

use crate::model::*;
use crate::physics;
use crate::scene::{Ball, Scene};

/// In a costly scene the path ends early, so that the arrow keeps up with the pointer.
const PATH_BUDGET: Duration = Duration::from_millis(20);
const FEWEST_STEPS: f64 = 4.0;
const PATH_DOTS: f64 = 60.0;
const PATH_ATTRACTORS: usize = 16;

pub struct Rehearsal {
    world: World,
    scenery: Scene,
    steps: f64,
}

impl Rehearsal {
    pub fn of(world: &mut World, thrown: &Ball, seconds: f64) -> Self {
        let mut scenery = Scene::capture(world);
        scenery.particles.clear();
        scenery.lab.instruments.retain(|each| each.kind.has_law());
        let has_poles = |ball: &Ball| ball.poles != default();
        let has_fields = !scenery.lab.instruments.is_empty() || has_poles(thrown);
        // A linked ball swings with the rest, so then all the links stay.
        if !scenery.links.iter().any(|link| link.bodies().any(|id| Some(id) == thrown.id)) {
            scenery.links.clear();
        }
        let linked: HashSet<Option<Id>> =
            scenery.links.iter().flat_map(|link| link.bodies().map(Some)).collect();
        scenery.balls.retain(|ball| ball.id != thrown.id);
        // Only the heaviest bend the path much, so the rest are left out.
        let attraction = scenery.world.attraction > 0.0 && thrown.roles.attracts;
        scenery.balls.sort_by(|a, b| b.mass.total_cmp(&a.mass));
        let mut room = if attraction || has_poles(thrown) { PATH_ATTRACTORS } else { 0 };
        scenery.balls.retain(|ball| {
            let pulls = (attraction && ball.roles.attracts || has_poles(ball)) && room > 0;
            room -= usize::from(pulls);
            pulls || ball.is_fixed() || linked.contains(&ball.id)
        });
        let solver = &mut scenery.solver;
        if solver.integrator == Integrator::Verlet && linked.is_empty() && !has_fields {
            // A long step costs it no accuracy, so it takes just one for each dot.
            (solver.step, solver.substeps) =
                (seconds / PATH_DOTS, Some(if attraction { 12 } else { 4 }));
        }
        let steps = (seconds / solver.step).ceil().max(FEWEST_STEPS);
        Self { world: crate::simulation::headless_world(), scenery, steps }
    }

    pub fn path(&mut self, ball: Ball) -> Vec<DVec2> {
        let (started, mut scene) = (Instant::now(), self.scenery.clone());
        let bottles = scene.bottles.iter().map(|bottle| bottle.id);
        let last = scene.balls.iter().map(|ball| ball.id).chain(bottles).flatten().max();
        let id = ball.id.unwrap_or(last.map_or(Id(0), |last| Id(last.0 + 1)));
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
