//! A force of your own: a spring that joins every ball to one point.
//!
//! ```sh
//! cargo run --release --example custom_force
//! cargo run --release --example custom_force -- run sandbox --seconds 5 --measure own_work --measure error
//! ```
//!
//! In the window, select a ball to see the spring among its forces, and open the lab's ledger to see
//! the work that it does.

use std::process::ExitCode;

use bevy::math::DVec2;
use bevy::prelude::*;
use sloshbox::{Force, PhysicsSet, Position};

const ANCHOR: DVec2 = DVec2::new(8.0, 6.0);
/// In N/m.
const STIFFNESS: f64 = 5.0;

/// Hooke's law: F = −k x.
fn pull_toward_anchor(mut bodies: Query<(&Position, &mut Force)>) {
    for (position, mut force) in &mut bodies {
        force.0 -= STIFFNESS * (position.0 - ANCHOR);
    }
}

fn main() -> ExitCode {
    sloshbox::main_with(|app| {
        app.add_systems(FixedUpdate, pull_toward_anchor.in_set(PhysicsSet::Forces));
    })
}
