//! Bottles. One that is scripted or held goes where it is told, and a free one is a rigid body.
//!
//! Either way its walls move in the world frame, so its contents feel every inertial force.

use bevy::math::DVec3;
use bevy::prelude::*;

use super::workspace::*;
use crate::kernels::body::Body;
use crate::kernels::bottle::hand;
use crate::kernels::geometry::Pose;
use crate::model::{Account, Bottle, Clock, WorldSettings};

/// Where the shell's centre is and its angle in radians, for a place of the base.
fn centred(place: DVec3, hull: &Hull) -> DVec3 {
    Pose::of(place).place(hull.centre).extend(place.z.to_radians())
}

/// Gives a free bottle its weight, and any other the parabola through its next two places.
pub fn drive_bottles(
    bottles: Query<&Bottle>,
    (mut walls, mut hulls): (ResMut<SolidWalls>, ResMut<Hulls>),
    (clock, substep, world): (Res<Clock>, Res<Substep>, Res<WorldSettings>),
) {
    let (h, now) = (substep.rules.substep, clock.time + substep.rules.step - substep.step_left);
    walls.begin_substep();
    let Hulls { each, entities, .. } = &mut *hulls;
    for ((body, hull), bottle) in
        walls.moving_mut().iter_mut().zip(each).zip(bottles.iter_many(&*entities))
    {
        hull.by_water = DVec3::ZERO;
        if body.is_movable() {
            hull.acceleration = world.gravity.extend(0.0);
            continue;
        }
        let places = if hull.is_scripted {
            [h / 2.0, h].map(|time| bottle.place(now + time))
        } else {
            let (place, rate) = (hull.place, hull.rate);
            let acceleration = hand::acceleration(place, rate, bottle.motion.goal, h);
            hull.rate += acceleration * h;
            [h / 2.0, h].map(|time| place + (rate + acceleration * (time / 2.0)) * time)
        };
        let [middle, end] = places.map(|place| centred(place, hull) - centred(hull.place, hull));
        let velocity = (4.0 * middle - end) / h;
        (hull.place, hull.acceleration) = (places[1], 4.0 * (end - 2.0 * middle) / (h * h));
        (body.motion.velocity, body.motion.rim_speed) = (velocity.truncate(), velocity.z);
    }
}

pub fn motion_of(body: &Body) -> DVec3 {
    body.motion.velocity.extend(body.motion.rim_speed)
}

/// Whoever moves a bottle against an impulse does work. A loose one pays from its own energy.
pub fn book_drive(body: &Body, impulse: DVec3, motion: DVec3, tally: &mut Tally) {
    if !body.is_movable() {
        tally.work[Account::Bottles] -= impulse.dot(motion);
    }
}

/// Sets each on its parabola. Its spin changes by half a substep's worth now, and half after.
pub fn integrate_bottles(
    mut walls: ResMut<SolidWalls>,
    mut hulls: ResMut<Hulls>,
    (pool, substep): (Res<Pool>, Res<Substep>),
    mut tally: ResMut<Tally>,
) {
    let h = substep.rules.substep;
    for (body, hull) in walls.moving_mut().iter_mut().zip(&mut hulls.each) {
        hull.water_impulse += hull.by_water * h;
        book_drive(body, hull.by_water * h, motion_of(body), &mut tally);
        hull.acceleration += hull.by_water * hull.lightness;
        hull.unheld = body.motion.velocity.extend(body.motion.rim_speed) + hull.acceleration * h;
        (body.pull, body.coasting) = (hull.acceleration.truncate(), body.motion);
        // Among water a free bottle must move as water does, by a whole kick and then a drift. The
        // slightest slip between the two would grow, and a standing bottle would walk.
        let kicks_first = body.is_movable() && !pool.entities.is_empty();
        hull.in_flight = if kicks_first { DVec3::ZERO } else { hull.acceleration };
        let kick = (hull.acceleration - hull.in_flight) * h;
        body.acceleration = hull.in_flight.truncate();
        body.motion.velocity += kick.truncate();
        body.motion.rim_speed += kick.z + hull.in_flight.z * h / 2.0;
    }
}

pub fn begin_landing(
    (mut walls, mut hulls): (ResMut<SolidWalls>, ResMut<Hulls>),
    substep: Res<Substep>,
) {
    let Hulls { landing, footing, yieldings, .. } = &mut *hulls;
    landing.begin_holding(&mut walls, yieldings, footing, &substep.rules);
}

pub fn push_bottles_off_walls(
    mut walls: ResMut<SolidWalls>,
    mut hulls: ResMut<Hulls>,
    mut sweeps: ResMut<Sweeps>,
) {
    sweeps.correction = sweeps.correction.and(hulls.landing.sweep(&mut walls));
}

pub fn book_landing(walls: Res<SolidWalls>, mut hulls: ResMut<Hulls>, mut tally: ResMut<Tally>) {
    tally.work += hulls.landing.book(&walls);
}

pub fn finish_bottle_flight(
    mut walls: ResMut<SolidWalls>,
    hulls: Res<Hulls>,
    substep: Res<Substep>,
) {
    let h = substep.rules.substep;
    for (index, hull) in hulls.each.iter().enumerate() {
        walls.fly_to(index, h);
        let body = &mut walls.moving_mut()[index];
        body.motion.rim_speed += hull.in_flight.z * h / 2.0;
        (body.coasting, body.support.push_out) = (body.motion, 0.0);
    }
}

pub fn begin_relaxing_bottles(
    (mut walls, mut hulls): (ResMut<SolidWalls>, ResMut<Hulls>),
    substep: Res<Substep>,
    mut tally: ResMut<Tally>,
) {
    let Hulls { landing, footing, .. } = &mut *hulls;
    tally.impacts += landing.begin_relaxing(&mut walls, footing, &substep.rules);
}

/// On a bottle, in this step so far.
pub fn impulse_of_balls(body: &Body) -> DVec3 {
    (body.normal_impulse + body.friction_impulse).extend(body.twist)
}

/// Notes how contacts held each, and books the work that its motion did on balls.
pub fn keep_bottle_loads(
    (mut walls, mut hulls): (ResMut<SolidWalls>, ResMut<Hulls>),
    substep: Res<Substep>,
    mut tally: ResMut<Tally>,
) {
    let h = substep.rules.substep;
    hulls.footing = hulls.landing.footing(&substep.rules);
    for (body, hull) in walls.moving_mut().iter_mut().zip(&mut hulls.each) {
        let motion = motion_of(body);
        if body.is_movable() {
            body.support.acceleration = (motion - hull.unheld).truncate() / h;
        }
        let total = impulse_of_balls(body);
        let impulse = total - std::mem::replace(&mut hull.ball_impulse, total);
        book_drive(body, impulse, motion - hull.in_flight * (h / 2.0), &mut tally);
    }
}
