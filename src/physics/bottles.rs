//! Bottles. One that is scripted or held goes where it is told, and a free one is a rigid body.
//!
//! Either way its walls move in the world frame, so its contents feel every inertial force.

pub mod transfer;

use bevy::math::DVec3;
use bevy::prelude::*;

use super::state::*;
use crate::kernels::body::Body;
use crate::kernels::bottle::hand;
use crate::kernels::geometry::Pose;
use crate::model::{Account, Bottle, Clock, WorldSettings};

/// Where the shell's centre is and its angle in radians, for a place of the base.
fn centred(place: DVec3, bottle_state: &BottleState) -> DVec3 {
    Pose::of(place).place(bottle_state.centre).extend(place.z.to_radians())
}

/// Gives a free bottle its weight, and any other the parabola through its next two places.
pub fn drive_bottles(
    bottles: Query<&Bottle>,
    (mut walls, mut bottle_states): (ResMut<SolidWalls>, ResMut<BottleStates>),
    (clock, substep, world): (Res<Clock>, Res<Substep>, Res<WorldSettings>),
) {
    let (h, now) = (substep.rules.substep, clock.time + substep.rules.step - substep.step_left);
    walls.begin_substep();
    let BottleStates { each, entities, .. } = &mut *bottle_states;
    for ((body, bottle_state), bottle) in
        walls.moving_mut().iter_mut().zip(each).zip(bottles.iter_many(&*entities))
    {
        bottle_state.by_water = DVec3::ZERO;
        if body.is_movable() {
            bottle_state.acceleration = world.gravity.extend(0.0);
            continue;
        }
        let places = if bottle_state.is_scripted {
            [h / 2.0, h].map(|time| bottle.place(now + time))
        } else {
            let (place, rate) = (bottle_state.place, bottle_state.rate);
            let acceleration = hand::acceleration(place, rate, bottle.motion.goal, h);
            bottle_state.rate += acceleration * h;
            [h / 2.0, h].map(|time| place + (rate + acceleration * (time / 2.0)) * time)
        };
        let [middle, end] = places
            .map(|place| centred(place, bottle_state) - centred(bottle_state.place, bottle_state));
        let velocity = (4.0 * middle - end) / h;
        (bottle_state.place, bottle_state.acceleration) =
            (places[1], 4.0 * (end - 2.0 * middle) / (h * h));
        (body.motion.velocity, body.motion.rim_speed) = (velocity.truncate(), velocity.z);
    }
}

pub fn motion_of(body: &Body) -> DVec3 {
    body.motion.velocity.extend(body.motion.rim_speed)
}

/// Whoever moves a bottle against an impulse does work. A free one pays from its own energy.
pub fn book_drive(body: &Body, impulse: DVec3, motion: DVec3, totals: &mut StepTotals) {
    if !body.is_movable() {
        totals.work[Account::Bottles] -= impulse.dot(motion);
    }
}

/// Sets each on its parabola. Its spin changes by half a substep's worth now, and half after.
pub fn integrate_bottles(
    mut walls: ResMut<SolidWalls>,
    mut bottle_states: ResMut<BottleStates>,
    (fluid, substep): (Res<Fluid>, Res<Substep>),
    mut totals: ResMut<StepTotals>,
) {
    let h = substep.rules.substep;
    for (body, bottle_state) in walls.moving_mut().iter_mut().zip(&mut bottle_states.each) {
        bottle_state.water_impulse += bottle_state.by_water * h;
        book_drive(body, bottle_state.by_water * h, motion_of(body), &mut totals);
        bottle_state.acceleration += bottle_state.by_water * bottle_state.inverse_mass;
        bottle_state.unheld =
            body.motion.velocity.extend(body.motion.rim_speed) + bottle_state.acceleration * h;
        (body.pull, body.coasting) = (bottle_state.acceleration.truncate(), body.motion);
        // Among water a free bottle must move as water does, by a whole kick and then a drift. The
        // slightest slip between the two would grow, and a standing bottle would walk.
        let kicks_first = body.is_movable() && !fluid.entities.is_empty();
        bottle_state.in_flight = if kicks_first { DVec3::ZERO } else { bottle_state.acceleration };
        let kick = (bottle_state.acceleration - bottle_state.in_flight) * h;
        body.acceleration = bottle_state.in_flight.truncate();
        body.motion.velocity += kick.truncate();
        body.motion.rim_speed += kick.z + bottle_state.in_flight.z * h / 2.0;
    }
}

pub fn prepare_bottle_contacts(
    (mut walls, mut bottle_states): (ResMut<SolidWalls>, ResMut<BottleStates>),
    substep: Res<Substep>,
) {
    let BottleStates { contacts, mobilities, .. } = &mut *bottle_states;
    contacts.prepare(&mut walls, mobilities, &substep.rules);
}

pub fn solve_bottle_contacts(
    mut walls: ResMut<SolidWalls>,
    mut bottle_states: ResMut<BottleStates>,
    mut iterations: ResMut<Iterations>,
) {
    iterations.residual = iterations.residual.and(bottle_states.contacts.iterate(&mut walls));
}

pub fn book_bottle_contacts(
    mut walls: ResMut<SolidWalls>,
    mut bottle_states: ResMut<BottleStates>,
    mut totals: ResMut<StepTotals>,
) {
    totals.work += bottle_states.contacts.book(&mut walls);
}

pub fn finish_bottle_flight(
    mut walls: ResMut<SolidWalls>,
    bottle_states: Res<BottleStates>,
    substep: Res<Substep>,
) {
    let h = substep.rules.substep;
    for (index, bottle_state) in bottle_states.each.iter().enumerate() {
        walls.fly_to(index, h);
        let body = &mut walls.moving_mut()[index];
        body.motion.rim_speed += bottle_state.in_flight.z * h / 2.0;
        (body.coasting, body.support.push_out) = (body.motion, 0.0);
    }
}

pub fn begin_relaxing_bottles(
    (mut walls, mut bottle_states): (ResMut<SolidWalls>, ResMut<BottleStates>),
    substep: Res<Substep>,
    mut totals: ResMut<StepTotals>,
) {
    totals.impacts += bottle_states.contacts.begin_relaxing(&mut walls, &substep.rules);
}

/// On a bottle, in this step so far.
pub fn impulse_of_balls(body: &Body) -> DVec3 {
    (body.normal_impulse + body.friction_impulse).extend(body.angular_impulse)
}

/// Notes how contacts held each, and books the work that its motion did on balls.
pub fn store_bottle_impulses(
    (mut walls, mut bottle_states): (ResMut<SolidWalls>, ResMut<BottleStates>),
    substep: Res<Substep>,
    mut totals: ResMut<StepTotals>,
) {
    let h = substep.rules.substep;
    bottle_states.contacts.store_impulses(&substep.rules);
    for (body, bottle_state) in walls.moving_mut().iter_mut().zip(&mut bottle_states.each) {
        let motion = motion_of(body);
        if body.is_movable() {
            body.support.acceleration = (motion - bottle_state.unheld).truncate() / h;
        }
        let total = impulse_of_balls(body);
        let impulse = total - std::mem::replace(&mut bottle_state.ball_impulse, total);
        book_drive(body, impulse, motion - bottle_state.in_flight * (h / 2.0), &mut totals);
    }
}
