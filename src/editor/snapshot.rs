//! The whole state of the world, solver caches included, so that a run from it repeats exactly.

use bevy::prelude::*;

use crate::model::{Ledger, Rank, Support, Tension};
use crate::physics::SolverSnapshot;
use crate::scene::Scene;

#[derive(Clone, Debug, PartialEq)]
pub struct Snapshot {
    pub scene: Scene,
    /// One for each of the scene's balls.
    pub supports: Vec<Support>,
    /// One for each of its links.
    pub tensions: Vec<Tension>,
    memory: SolverSnapshot,
    ledger: Ledger,
}

impl Snapshot {
    pub fn capture(world: &mut World) -> Self {
        let mut supports = world.query::<(&Rank, &Support)>();
        let mut tensions = world.query::<(&Rank, &Tension)>();
        Self {
            tensions: tensions.iter(world).sort::<&Rank>().map(|link| *link.1).collect(),
            supports: Rank::in_order(supports.iter(world), |ball| ball.0)
                .map(|ball| *ball.1)
                .collect(),
            scene: Scene::capture(world),
            memory: SolverSnapshot::capture(world),
            ledger: *world.resource(),
        }
    }

    pub fn restore(self, world: &mut World) {
        self.scene.spawn_supported(world, self.supports, self.tensions);
        self.memory.restore(world);
        world.insert_resource(self.ledger);
    }

    /// One with no window, which can be stepped.
    pub fn into_world(self) -> World {
        let mut world = crate::simulation::headless_world();
        self.restore(&mut world);
        world
    }

    /// Near enough for a memory budget.
    pub fn bytes(&self) -> usize {
        let walls: usize = self
            .scene
            .walls
            .iter()
            .map(|wall| size_of_val(wall) + size_of_val(wall.points()))
            .sum();
        let balls = size_of_val(&self.scene.balls[..]) + size_of_val(&self.supports[..]);
        let links = size_of_val(&self.scene.links[..]) + size_of_val(&self.tensions[..]);
        let names: usize = self.scene.balls.iter().map(|ball| ball.appearance.name.len()).sum();
        let plots =
            self.scene.lab.plots.iter().map(|plot| size_of_val(&plot.overlays.measured[..]));
        let scripts = self.scene.bottles.iter().map(|bottle| {
            let script = &bottle.motion.script;
            size_of_val(bottle)
                + size_of_val(&script.poses[..])
                + size_of_val(&script.tilt[..])
                + size_of_val(&bottle.profile[..])
        });
        size_of::<Self>()
            + names
            + plots.chain(scripts).sum::<usize>()
            + size_of_val(&self.scene.particles[..])
            + walls
            + balls
            + links
            + self.memory.bytes()
    }
}
