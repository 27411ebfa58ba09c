//! Bottles. A scripted one goes where it is told, a held one does so until a wall stops it, and a free one
//! is moved by forces.
//!
//! In each case its walls move in the world frame, so its contents feel every inertial force.

pub mod transfer;

use bevy::math::DVec3;
use bevy::prelude::*;

use super::state::*;
use crate::kernels::body::Body;
use crate::kernels::bottle::hand;
use crate::kernels::collision::contact::Contact;
use crate::kernels::geometry::Pose;
use crate::maths;
use crate::model::{Account, Bottle, Clock, Support, WorldSettings};

/// Where the shell's centre is and its angle, for a place of the base.
fn centred(place: DVec3, bottle_state: &BottleState) -> DVec3 {
    Pose::of(place).place(bottle_state.centre).extend(place.z)
}

impl BottleState {
    /// Takes the place of the base, and its rate of change, from the body.
    fn follow(&mut self, body: &Body) {
        let arm = -maths::direction(body.angle).rotate(self.centre);
        self.place = (body.position + arm).extend(body.angle);
        self.rate = body.motion.at(arm).extend(body.motion.spin);
    }
}

/// Gives a free bottle its weight, and any other the parabola through its next two places.
pub fn drive_bottles(
    bottles: Query<&Bottle>,
    (mut bodies, mut shapes): (ResMut<Bodies>, ResMut<BodyShapes>),
    mut bottle_states: ResMut<BottleStates>,
    (clock, substep, world): (Res<Clock>, Res<Substep>, Res<WorldSettings>),
) {
    let (h, now) = (substep.rules.substep, substep.start(&clock));
    shapes.walls.begin_substep();
    let BottleStates { each, entities, .. } = &mut *bottle_states;
    for ((body, bottle_state), bottle) in
        bodies.bottles_mut().iter_mut().zip(each).zip(bottles.iter_many(&*entities))
    {
        (body.time, body.impacts, bottle_state.by_water) = default();
        if body.is_movable() {
            bottle_state.start = body.position;
            bottle_state.acceleration =
                (world.gravity + bottle_state.own_force * body.inverse_mass).extend(0.0);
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
        body.motion = velocity.into();
    }
}

/// Whoever moves a bottle against an impulse does work. A free one pays from its own energy.
pub fn book_drive(body: &Body, impulse: DVec3, motion: DVec3, totals: &mut StepTotals) {
    if !body.is_movable() {
        totals.work[Account::Bottles] -= impulse.dot(motion);
    }
}

/// Sets each on its parabola. Its spin changes by half a substep's worth now, and half after.
pub fn integrate_bottles(
    mut bodies: ResMut<Bodies>,
    mut bottle_states: ResMut<BottleStates>,
    (fluid, substep): (Res<Fluid>, Res<Substep>),
    mut totals: ResMut<StepTotals>,
) {
    let h = substep.rules.substep;
    for (body, bottle_state) in bodies.bottles_mut().iter_mut().zip(&mut bottle_states.each) {
        bottle_state.water_impulse += bottle_state.by_water * h;
        book_drive(body, bottle_state.by_water * h, body.motion.vector(), &mut totals);
        bottle_state.acceleration += bottle_state.by_water * body.inverse_masses();
        (body.pull, body.coasting) = (bottle_state.acceleration.truncate(), body.motion);
        // Among water a free bottle must move as water does, by a whole kick and then a drift. The
        // slightest slip between the two would grow, and a standing bottle would walk.
        let kicks_first = body.is_movable() && !fluid.entities.is_empty();
        bottle_state.in_flight = if kicks_first { DVec3::ZERO } else { bottle_state.acceleration };
        let kick = (bottle_state.acceleration - bottle_state.in_flight) * h;
        body.acceleration = bottle_state.in_flight.truncate();
        body.motion += kick + DVec3::Z * (bottle_state.in_flight.z * h / 2.0);
    }
}

pub fn finish_bottle_flight(
    (mut bodies, mut shapes): (ResMut<Bodies>, ResMut<BodyShapes>),
    bottle_states: Res<BottleStates>,
    (substep, mut totals): (Res<Substep>, ResMut<StepTotals>),
) {
    let h = substep.rules.substep;
    for (index, bottle_state) in (bodies.first_bottle()..).zip(&bottle_states.each) {
        shapes.walls.fly_to(&mut bodies.all, index, h);
        let body = &mut bodies.all[index];
        body.motion.spin += bottle_state.in_flight.z * h / 2.0;
        body.support =
            Support { contacts: body.support.contacts, ..substep.rules.support_after_flight(body) };
        body.coasting = body.motion;
        if body.is_movable() {
            totals.work[Account::OwnForces] +=
                bottle_state.own_force.dot(body.position - bottle_state.start);
        }
    }
}

/// On a bottle, in this step so far.
fn impulse_of_balls(body: &Body) -> DVec3 {
    (body.normal_impulse + body.friction_impulse + body.link_impulse).extend(body.angular_impulse)
}

/// The change that the resting contacts of corners have made to a bottle's motion in the kick that is not yet booked.
pub fn change_by_corners(index: usize, bodies: &Bodies, broad_phase: &BroadPhase) -> DVec3 {
    let [corners, ..] = broad_phase.shared();
    let contacts = corners.contacts.iter();
    contacts
        .map(|contact| {
            contact.point.change_of(index as u32, &bodies.all, contact.impulse - contact.booked)
        })
        .sum()
}

/// Notes where a wall has stopped a held one, and books the work that its motion did on balls.
pub fn store_bottle_impulses(
    (mut bodies, mut bottle_states): (ResMut<Bodies>, ResMut<BottleStates>),
    (broad_phase, substep): (Res<BroadPhase>, Res<Substep>),
    mut totals: ResMut<StepTotals>,
) {
    let (h, [corners, ..]) = (substep.rules.substep, broad_phase.shared());
    for (index, bottle_state) in (bodies.first_bottle()..).zip(&mut bottle_states.each) {
        let is_stopped = corners.contacts.iter().any(|Contact { point, impulse, .. }| {
            point.kind.is_stop()
                && point.change_of(index as u32, &bodies.all, *impulse) != DVec3::ZERO
        });
        let body = &mut bodies.all[index];
        let motion = body.motion.vector();
        if is_stopped {
            bottle_state.follow(body);
        }
        let total = impulse_of_balls(body);
        let impulse = total - std::mem::replace(&mut bottle_state.ball_impulse, total);
        book_drive(body, impulse, motion - bottle_state.in_flight * (h / 2.0), &mut totals);
    }
}
