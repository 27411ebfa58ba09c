//! A solid in water answers an impulse together with its added mass: the water that must move with
//! it. If a light ball answered alone, it would part from that water, and the pressure between them
//! would feed it energy without limit.

use bevy::math::{DMat3, DVec2, DVec3};
use bevy::prelude::*;

use super::areal_density;
use crate::kernels::body::Body;
use crate::model::{Source, WorldSettings};
use crate::physics::bottles;
use crate::physics::state::*;

/// Until the end of the substep, each wet ball's inverse mass includes its added mass, as a scalar.
pub fn add_to_balls(
    (mut fluid, mut bodies): (ResMut<Fluid>, ResMut<Bodies>),
    world: Res<WorldSettings>,
) {
    let Fluid { water, immersed, shared_impulses, .. } = &mut *fluid;
    let solids = &water.solids[water.solids.len() - immersed.len()..];
    shared_impulses.clear();
    for (&(slot, _), solid) in immersed.iter().zip(solids) {
        shared_impulses.push(solver_impulse(&bodies[slot]));
        if let Some(mobility) = solid.mobility {
            bodies[slot].inverse_mass =
                mobility.x_axis.x.max(mobility.y_axis.y) / areal_density(&world);
        }
    }
}

/// Gives the particles round each solid their part of its latest impulses. The water has already
/// drifted, so before the solids' flight it must also make up that displacement.
pub fn share_impulses<const BEFORE_FLIGHT: bool>(
    (mut fluid, mut bodies, mut balls): (ResMut<Fluid>, ResMut<Bodies>, ResMut<Accumulators>),
    (mut walls, mut bottle_states): (ResMut<SolidWalls>, ResMut<BottleStates>),
    (world, substep): (Res<WorldSettings>, Res<Substep>),
) {
    let (Fluid { water, immersed, shared_impulses, .. }, areal_density) =
        (&mut *fluid, areal_density(&world));
    let (BottleStates { each, contacts, mobilities, .. }, fixed) =
        (&mut *bottle_states, walls.fixed_count());
    // In the order of the water's solids: the ground, the bottles, the balls.
    let mut changes = vec![DVec3::ZERO];
    for (index, (body, state)) in walls.moving_mut().iter_mut().zip(&mut *each).enumerate() {
        let (landed, struck) = (contacts.change(fixed + index), bottles::impulse_of_balls(body));
        let by_walls = landed - if BEFORE_FLIGHT { DVec3::ZERO } else { state.shared_landing };
        let (of_balls, of_water) =
            (struck - state.shared_balls, std::mem::take(&mut state.penetration_impulse));
        (state.shared_landing, state.shared_balls) = (landed, struck);
        let change = || by_walls + mobilities[index] * (of_balls + of_water);
        changes.push(if body.is_movable() { change() } else { DVec3::ZERO });
        add_remainder(body, mobilities[index], of_balls);
    }
    for (&(slot, _), shared) in immersed.iter().zip(shared_impulses) {
        let (body, solid) = (&mut bodies[slot], &water.solids[changes.len()]);
        let mobility = solid.mobility.map_or(DMat3::ZERO, |own| own / areal_density);
        let by_solver =
            (solver_impulse(body) - std::mem::replace(shared, solver_impulse(body))).extend(0.0);
        let by_particles = if BEFORE_FLIGHT { DVec3::ZERO } else { solid.impulse * areal_density };
        changes.push(mobility * (by_solver + by_particles));
        add_remainder(body, mobility, by_solver);
        if !BEFORE_FLIGHT && body.is_movable() {
            body.inverse_mass = balls[slot].mass.recip();
        }
    }

    let time = if BEFORE_FLIGHT { substep.rules.substep } else { 0.0 };
    let reactions = water.accelerate_added_masses(&changes, time);
    let (on_bottles, on_balls) = reactions[1..].split_at(each.len());
    for (state, &reaction) in each.iter_mut().zip(on_bottles) {
        state.water_impulse += reaction * areal_density;
    }
    for (&(slot, _), reaction) in immersed.iter().zip(on_balls) {
        balls.book(slot, Source::Water, reaction.truncate() * areal_density);
    }
}

/// What contacts and links have given a ball in this step.
fn solver_impulse(ball: &Body) -> DVec2 {
    ball.normal_impulse + ball.friction_impulse + ball.link_impulse
}

/// The solver applied this impulse with a scalar mass and moment. Adding the remainder of the full
/// mobility matrix conserves linear and angular momentum exactly.
fn add_remainder(body: &mut Body, mobility: DMat3, impulse: DVec3) {
    if body.is_movable() {
        let applied = impulse * DVec2::splat(body.inverse_mass).extend(body.inverse_rim_mass);
        let remainder = mobility * impulse - applied;
        body.motion.velocity += remainder.truncate();
        body.motion.rim_speed += remainder.z;
    }
}
