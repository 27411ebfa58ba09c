//! The forces on balls, one system each. A new force is a file here and a line in the schedule: it
//! gives its force to the [`Accumulators`], which see to the free-body diagram and the ledger.

pub mod charges;
pub mod drag;
pub mod driving;
pub mod fields;
pub mod gravitation;
pub mod gravity;
pub mod hand;
pub mod magnets;
pub mod pairs;
pub mod potentials;
pub mod wind;

use bevy::prelude::*;

use super::state::Accumulators;

pub fn clear_forces(mut balls: ResMut<Accumulators>) {
    balls.begin_substep();
}
