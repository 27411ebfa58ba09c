//! A solid in water answers an impulse together with its added mass: the water that must move with
//! it. If a light ball answered alone, it would part from that water, and the pressure between them
//! would feed it energy without limit.

use crate::kernels::fluid::leapfrog_work;
use bevy::math::{DMat3, DVec2, DVec3};
use bevy::prelude::*;

use super::{areal_density, book_water};
use crate::kernels::body::Body;
use crate::kernels::collision::walls::Walls;
use crate::kernels::fluid::solids::Solid;
use crate::kernels::rules::Rules;
use crate::model::{Account, WorldSettings};
use crate::physics::bottles;
use crate::physics::state::*;

/// Until the end of the substep, each wet body's inverse masses include its added mass. They are a
/// diagonal that stands in for the full matrix, which only the resting contacts of corners use.
pub fn add_to_bodies(
    (mut fluid, mut bodies, mut shapes): (ResMut<Fluid>, ResMut<Bodies>, ResMut<BodyShapes>),
    world: Res<WorldSettings>,
) {
    let Fluid { water, wet, .. } = &mut *fluid;
    for (order, (wet, solid)) in wet.iter_mut().zip(water.solids()).enumerate() {
        let body = &mut bodies.all[wet.index];
        wet.shared_impulse = solver_impulse((wet.index, body), solid, &shapes.walls);
        wet.motion_before_kick = body.motion.vector();
        wet.responds_early = if solid.is_round {
            body.is_hindered && body.support.contacts == 0
        } else {
            !solid.is_wedged
        };
        let Some(mobility) = solid.mobility.map(|own| own / areal_density(&world)) else {
            continue;
        };
        let diagonal = upper_diagonal(mobility);
        body.inverse_mass = diagonal.x.max(diagonal.y);
        if let Some(mover) = shapes.walls.movers.get_mut(order) {
            (body.inverse_inertia, mover.mobility) = (diagonal.z, mobility);
        }
    }
}

/// A diagonal that answers any impulse at least as much as this matrix does, by Gershgorin's theorem. With
/// a smaller one the solver would ask for too much, and a wedged body would rattle ever harder.
fn upper_diagonal(matrix: DMat3) -> DVec3 {
    let own = DVec3::new(matrix.x_axis.x, matrix.y_axis.y, matrix.z_axis.z);
    let scales = own.abs().sqrt();
    scales * (matrix.abs() * scales.recip())
}

/// Adds the rest of the matrix before each iteration, which makes the diagonal a mere preconditioner. If that waited
/// for the end of the kick, it would undo a part of what the solver has done, and a thin plate would sink through the
/// floor. A ball's matrix is nearer to its diagonal, so it can wait, unless links alone hold the ball. That of a
/// wedged plate waits too: it must yield to the water, or easing it out of its overlap would pump up the pressure.
/// So does a bottle's, unless it is on its corners, whose impulses are vast and nearly cancel those of a ball that is wedged there.
pub fn complete_response(
    (mut fluid, mut bodies, broad_phase): (ResMut<Fluid>, ResMut<Bodies>, Res<BroadPhase>),
    world: Res<WorldSettings>,
) {
    let (Fluid { water, wet, .. }, [corners, ..]) = (&mut *fluid, broad_phase.shared());
    for (wet, solid) in wet.iter_mut().zip(water.solids()) {
        let is_on_corner =
            || corners.contacts.iter().any(|each| each.point.bodies.contains(&(wet.index as u32)));
        let is_early =
            wet.responds_early && (bodies.bottle_at(wet.index).is_none() || is_on_corner());
        let Some(mobility) = solid.mobility.filter(|_| is_early) else { continue };
        let by_corners = bottles::change_by_corners(wet.index, &bodies, &broad_phase);
        let body = &mut bodies.all[wet.index];
        let by_diagonal =
            body.motion.vector() - wet.motion_before_kick - wet.early_response - by_corners;
        let felt = |part: DVec3| if solid.is_round { part.with_z(0.0) } else { part };
        let impulse = felt(by_diagonal / body.inverse_masses());
        let rest = mobility * impulse / areal_density(&world) - body.inverse_masses() * impulse;
        body.motion += rest - std::mem::replace(&mut wet.early_response, rest);
    }
}

/// Call before a kick is booked. A bottle's own record leaves its corners out.
pub fn note_corners(mut fluid: ResMut<Fluid>, bodies: Res<Bodies>, broad_phase: Res<BroadPhase>) {
    for wet in fluid.wet.iter_mut().filter(|wet| bodies.bottle_at(wet.index).is_some()) {
        wet.by_corners = bottles::change_by_corners(wet.index, &bodies, &broad_phase);
    }
}

/// The part of a substep that has just given the solids impulses.
#[derive(Clone, Copy, PartialEq)]
pub enum Phase {
    FirstKick,
    /// Its impacts are shared before the water meets the solids, since the diagonal alone leaves those with too much speed.
    Flight,
    SecondKick,
}

/// Gives the particles round each solid their part of its latest impulses. The water has already
/// drifted, so before the solids' flight it must also make up that displacement.
pub fn share_impulses(
    InMut(&mut phase): InMut<Phase>,
    (mut fluid, mut bodies, mut balls): (ResMut<Fluid>, ResMut<Bodies>, ResMut<Accumulators>),
    (shapes, mut bottle_states): (Res<BodyShapes>, ResMut<BottleStates>),
    (world, substep, mut totals): (Res<WorldSettings>, Res<Substep>, ResMut<StepTotals>),
) {
    let (Fluid { water, wet, .. }, areal_density) = (&mut *fluid, areal_density(&world));
    if phase == Phase::Flight && wet.iter().all(|wet| bodies.all[wet.index].impacts == 0) {
        return;
    }
    let before_flight = phase == Phase::FirstKick;
    // The first of the water's solids is the ground.
    let (mut changes, mut work) = (vec![DVec3::ZERO], 0.0);
    for (wet, solid) in wet.iter_mut().zip(water.solids()) {
        let bottle = bodies.bottle_at(wet.index);
        let body = &mut bodies.all[wet.index];
        // A ball that is only stopped deep in a wall is wedged, and its matrix waits for the second kick.
        if phase == Phase::Flight && body.impacts == 0 {
            changes.push(DVec3::ZERO);
            continue;
        }
        let total = solver_impulse((wet.index, body), solid, &shapes.walls);
        let by_solver = total - std::mem::replace(&mut wet.shared_impulse, total);
        let by_corners = std::mem::take(&mut wet.by_corners);
        let by_particles =
            if phase == Phase::SecondKick { solid.impulse * areal_density } else { DVec3::ZERO };
        let mobility = solid.mobility.map_or(DMat3::ZERO, |own| own / areal_density);
        changes.push(by_corners + mobility * (by_solver + by_particles));
        // The solver used the diagonal. Adding the rest of the matrix conserves linear and angular
        // momentum exactly.
        let rest = mobility * by_solver
            - body.inverse_masses() * by_solver
            - std::mem::take(&mut wet.early_response);
        body.motion += rest;
        work += rest.dot(by_solver) / 2.0;
        // The contacts of a free bottle were booked with its velocity from before the kick of the forces.
        if let Some(bottle) = bottle.filter(|_| before_flight && solid.mobility.is_some()) {
            let impulse = by_solver + mobility.inverse() * by_corners;
            work +=
                impulse.dot(bottle_states.each[bottle].acceleration) * substep.rules.substep / 2.0;
        }
        if phase == Phase::Flight {
            body.coasting += rest;
        } else if phase == Phase::SecondKick {
            (body.inverse_mass, body.inverse_inertia) =
                (wet.inverse_masses.x, wet.inverse_masses.z);
        }
    }
    let h = substep.rules.substep;
    let drifts = wet.iter().map(|wet| missed_drift(wet, &bodies, &substep.rules));
    let drifts = drifts.map(|drift| if before_flight { drift + h } else { drift });
    let drifts: Vec<DVec3> = [DVec3::ZERO].into_iter().chain(drifts).collect();
    let mut reactions = vec![DVec3::ZERO; changes.len()];
    for pool in water.iter_mut() {
        pool.accelerate_added_masses((&changes, &drifts), &mut reactions, h);
        work += std::mem::take(&mut pool.work[Account::Numerical]) * areal_density;
    }
    for (((wet, solid), &reaction), &change) in
        wet.iter().zip(water.solids()).zip(&reactions[1..]).zip(&changes[1..])
    {
        let body = &bodies.all[wet.index];
        // The mean is over the whole kick, of which a half of any torque on a plate is a part.
        let by_torque = if body.plate.is_some() && phase != Phase::Flight {
            wet.motion_before_kick.z - body.coasting.spin
        } else {
            0.0
        };
        let mean = body.motion.vector() - (change + DVec3::Z * by_torque) / 2.0;
        work += reaction.dot(mean) * areal_density;
        if leapfrogs(wet, &bodies) {
            let shift = if before_flight { change.truncate() * h } else { DVec2::ZERO };
            work +=
                leapfrog_work(world.gravity, change.truncate(), shift, h) / wet.inverse_masses.x;
        } else if before_flight {
            work += solid.force.dot(change) * h * areal_density;
        }
        match bodies.bottle_at(wet.index) {
            Some(bottle) => bottle_states.each[bottle].water_impulse += reaction * areal_density,
            None => book_water(wet.index, reaction * areal_density, &mut bodies, &mut balls),
        }
    }
    totals.work[Account::Numerical] += work;
}

/// The water has drifted for the whole of a force or a torque, but a body on a parabola only for a share of it. So the
/// water must drift with both kicks for the rest of the substep, or it would creep past a gate that a joint holds.
/// A body that has contacts is left out. If it is wedged, it rattles, and each such shift would compress the water.
fn missed_drift(wet: &WetBody, bodies: &Bodies, rules: &Rules) -> DVec3 {
    let shares = DVec3::new(rules.lead, rules.lead, 0.5);
    let body = &bodies.all[wet.index];
    let is_held = body.link_impulse != DVec2::ZERO && body.normal_impulse == DVec2::ZERO;
    if is_held && !leapfrogs(wet, bodies) { (1.0 - shares) * rules.substep } else { DVec3::ZERO }
}

/// Among water, a free bottle leapfrogs too. On any other body, the water's force acts during the flight.
fn leapfrogs(wet: &WetBody, bodies: &Bodies) -> bool {
    bodies.all[wet.index].is_movable() && bodies.bottle_at(wet.index).is_some()
}

/// What links, impacts and the contacts of balls have given a body in this step, as far as the water feels it.
fn solver_impulse((index, body): (usize, &Body), solid: &Solid, walls: &Walls) -> DVec3 {
    let moment = if solid.is_round { 0.0 } else { body.angular_impulse };
    let mover = index.checked_sub(walls.first_mover()).filter(|_| body.is_movable());
    (body.normal_impulse + body.friction_impulse + body.link_impulse).extend(moment)
        + mover.map_or(DVec3::ZERO, |mover| walls.movers[mover].struck)
}
