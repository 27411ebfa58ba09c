//! What the unit tests share.

use bevy::prelude::World;
use proptest::test_runner::{Config, RngSeed};

use crate::physics;
use crate::scene::{Scene, Source};

/// Makes a property test try the same cases on every run.
pub fn seeded() -> Config {
    Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

/// The text needs no format line.
pub fn source_of(text: &str) -> Source {
    Source::new("test", format!("format = 1\n{text}"))
}

pub fn scene_of(text: &str) -> Scene {
    source_of(text).load().unwrap()
}

pub fn world_of(text: &str) -> World {
    let mut world = crate::simulation::headless_world();
    scene_of(text).spawn(&mut world);
    world
}

pub fn take_steps(world: &mut World, count: usize) {
    (0..count).for_each(|_| physics::step(world).unwrap());
}
