//! Sloshbox: a 2D physics sandbox. `docs/architecture.md` is the map.
//!
//! Its interface is the command line and the scene format. Each module may import only those that
//! come before it here.

// The system's own maths serves the tests as an independent reference.
#![cfg_attr(test, allow(clippy::disallowed_methods))]

mod maths;

mod text;

mod atomic_file;

mod signals;

mod model;

mod formula;

mod kernels;

mod physics;

mod measure;

mod scene;

mod editor;

mod lab;

mod games;

mod tools;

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

/// Runs the program on this process's command line.
pub fn main() -> ExitCode {
    let outcome = cli::arguments::read().and_then(|arguments| match arguments.command {
        Some(command) => command.execute().map(|()| ExitCode::SUCCESS),
        None => window::play(arguments.play),
    });
    outcome.unwrap_or_else(|failure| failure.report())
}
