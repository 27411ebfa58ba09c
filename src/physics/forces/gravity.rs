//! Uniform gravity.

use bevy::prelude::*;

use crate::kernels::parallel::for_each;
use crate::model::WorldSettings;
use crate::physics::state::Accumulators;

/// F = m g
pub fn apply_gravity(world: Res<WorldSettings>, mut balls: ResMut<Accumulators>) {
    if world.gravity.length_squared() > 0.0 {
        for_each(&mut balls, |ball| {
            if ball.feels_gravity {
                ball.force += ball.mass * world.gravity;
            }
        });
    }
}
