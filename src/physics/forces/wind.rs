//! A steady wind.

use bevy::prelude::*;

use crate::kernels::parallel::for_each;
use crate::model::WorldSettings;
use crate::physics::state::Accumulators;

/// The same force on every ball, so light ones are blown farther.
pub fn apply_wind(world: Res<WorldSettings>, mut balls: ResMut<Accumulators>) {
    if world.wind.length_squared() > 0.0 {
        for_each(&mut balls, |ball| ball.force += world.wind);
    }
}
