//! A solid in water answers an impulse together with its added mass: the water that must move with
//! it. If a light ball answered alone, it would part from that water, and the pressure between them
//! would feed it energy without limit.

use bevy::math::{DMat3, DVec3};
use bevy::prelude::*;

use super::{areal_density, book_water};
use crate::kernels::body::Body;
use crate::kernels::fluid::solids::Solid;
use crate::model::WorldSettings;
use crate::physics::bottles;
use crate::physics::state::*;

/// Until the end of the substep, each wet body's inverse masses include its added mass. They are the
/// diagonal of the full matrix, which only the contacts of corners use.
pub fn add_to_bodies(
    (mut fluid, mut bodies, mut shapes): (ResMut<Fluid>, ResMut<Bodies>, ResMut<BodyShapes>),
    world: Res<WorldSettings>,
) {
    let Fluid { water, wet, .. } = &mut *fluid;
    for (order, (wet, solid)) in wet.iter_mut().zip(&water.solids[1..]).enumerate() {
        let body = &mut bodies.all[wet.index];
        (wet.shared_impulse, wet.shared_change) = (solver_impulse(body, solid), DVec3::ZERO);
        let Some(mobility) = solid.mobility.map(|own| own / areal_density(&world)) else {
            continue;
        };
        body.inverse_mass = mobility.x_axis.x.max(mobility.y_axis.y);
        if let Some(mover) = shapes.walls.movers.get_mut(order) {
            (body.inverse_inertia, mover.mobility) = (mobility.z_axis.z, mobility);
        }
    }
}

/// Gives the particles round each solid their part of its latest impulses. The water has already
/// drifted, so before the solids' flight it must also make up that displacement.
pub fn share_impulses<const BEFORE_FLIGHT: bool>(
    (mut fluid, mut bodies, mut balls): (ResMut<Fluid>, ResMut<Bodies>, ResMut<Accumulators>),
    (broad_phase, mut bottle_states): (Res<BroadPhase>, ResMut<BottleStates>),
    (world, substep): (Res<WorldSettings>, Res<Substep>),
) {
    let (Fluid { water, wet, .. }, areal_density) = (&mut *fluid, areal_density(&world));
    // The first of the water's solids is the ground.
    let mut changes = vec![DVec3::ZERO];
    for (wet, solid) in wet.iter_mut().zip(&water.solids[1..]) {
        let by_corners = if solid.is_round {
            DVec3::ZERO
        } else {
            bottles::change_by_corners(wet.index, &bodies, &broad_phase)
        };
        let body = &mut bodies.all[wet.index];
        let total = solver_impulse(body, solid);
        let by_solver = total - std::mem::replace(&mut wet.shared_impulse, total);
        let by_corners = by_corners - std::mem::replace(&mut wet.shared_change, by_corners);
        let by_particles = if BEFORE_FLIGHT { DVec3::ZERO } else { solid.impulse * areal_density };
        let mobility = solid.mobility.map_or(DMat3::ZERO, |own| own / areal_density);
        changes.push(by_corners + mobility * (by_solver + by_particles));
        // The solver used the diagonal. Adding the rest of the matrix conserves linear and angular
        // momentum exactly.
        body.motion += mobility * by_solver - body.inverse_masses() * by_solver;
        if !BEFORE_FLIGHT {
            (body.inverse_mass, body.inverse_inertia) =
                (wet.inverse_masses.x, wet.inverse_masses.z);
        }
    }
    let time = if BEFORE_FLIGHT { substep.rules.substep } else { 0.0 };
    let reactions = water.accelerate_added_masses(&changes, time);
    for (wet, &reaction) in wet.iter().zip(&reactions[1..]) {
        match bodies.bottle_at(wet.index) {
            Some(bottle) => bottle_states.each[bottle].water_impulse += reaction * areal_density,
            None => book_water(wet.index, reaction * areal_density, &mut bodies, &mut balls),
        }
    }
}

/// What links and the contacts of balls have given a body in this step, as far as the water feels it.
fn solver_impulse(body: &Body, solid: &Solid) -> DVec3 {
    let moment = if solid.is_round { 0.0 } else { body.angular_impulse };
    (body.normal_impulse + body.friction_impulse + body.link_impulse).extend(moment)
}
