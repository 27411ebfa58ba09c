//! Sloshbox: a 2D physics sandbox that plays like a game and is right like an instrument.
//!
//! There are two ways to use it from Rust.
//!
//! - [`PhysicsPlugin`] adds the physics to your own Bevy app.
//! - [`main_with`] runs the whole sandbox, with its window, its lab and its commands, and with your
//!   systems in it. `examples/custom_force.rs` does that.
//!
//! Either way, a system in [`PhysicsSet::Forces`] that adds to [`Force`] is a force like any other.

// The system's own maths serves the tests as an independent reference.
#![cfg_attr(test, allow(clippy::disallowed_methods))]

// Each module imports only those that come before it here. `docs/architecture.md` is the map.

mod maths;

mod text;

mod atomic_file;

mod signals;

mod platform;

mod model;

mod formula;

mod kernels;

mod physics;

mod tabletop;

mod simulation;

mod measure;

mod scene;

mod library;

mod editor;

mod lab;

mod games;

mod tools;

mod sound;

mod render;

mod publish;

mod cli;

mod ui;

mod window;

#[cfg(feature = "benchmarks")]
#[doc(hidden)]
pub mod benchmarks;

#[cfg(test)]
mod testing;

use std::process::ExitCode;

pub use library::{PhysicsPlugin, load_scene, measure};
pub use model::{Force, Mass, Position, Radius, Velocity};
pub use physics::PhysicsSet;

/// Runs the program as [`main`] does, and has `extend` add to each world that it steps.
///
/// A rewind or a sweep steps a copy of the scene, so a force should depend only on the bodies and on
/// `Res<Time>`. Only `FixedUpdate` is sure to run, since the commands have no frames.
pub fn main_with(extend: fn(&mut bevy::app::App)) -> ExitCode {
    simulation::EXTENSION.get_or_init(|| extend);
    main()
}

/// Runs the program on this process's command line.
pub fn main() -> ExitCode {
    #[cfg(target_family = "wasm")]
    if platform::IS_BROWSER {
        return window::page::open();
    }
    let outcome = cli::arguments::read().and_then(|arguments| match arguments.command {
        Some(command) => command.execute().map(|()| ExitCode::SUCCESS),
        None => window::play(arguments.play),
    });
    outcome.unwrap_or_else(|failure| failure.report())
}
