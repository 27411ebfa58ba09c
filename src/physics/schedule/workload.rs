//! How many cores a step can keep busy.

use bevy::prelude::*;

use crate::kernels::collision::blocks::Blocks;
use crate::kernels::joints::articulations::CONNECTION_COST;
use crate::kernels::parallel::BLOCK;
use crate::physics::state::{Bodies, BodyShapes, Fields, Fluid, Links};

/// The largest part of the last step's work, in blocks of balls. A particle of water is about four times the work of a ball, a plate
/// sixteen times, and a pair potential's pair a quarter.
pub fn blocks(world: &World) -> usize {
    let Links { joints, constraints, .. } = world.resource();
    let potentials = world.resource::<Fields>().pairs.iter();
    let parts = [
        16 * world.resource::<BodyShapes>().plates.bodies().len(),
        joints.len() + CONNECTION_COST * constraints.articulations.connections().len(),
        potentials.map(|each| each.potential.pair_count() / 4).sum(),
        4 * world.resource::<Fluid>().entities.len(),
    ];
    let balls = world.resource::<Bodies>().ball_count;
    parts.into_iter().fold(balls, usize::max).div_ceil(BLOCK).max(Blocks::of(balls).count())
}
