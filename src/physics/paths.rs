//! Bodies and walls that follow a path. They are kinematic: they move as their formulas say, whatever they
//! meet, and the work that this takes is booked to the path.

use bevy::math::{DVec2, DVec3};
use bevy::prelude::*;

use super::state::*;
use crate::model::{Account, Build, Clock, Rank, Source, Wall};

/// The radians by which a path's oscillation may advance in a substep.
const PHASE: f64 = 0.05;
/// The radians that what follows it may turn.
const TURN: f64 = 0.02;
const MAX_SUBSTEPS: f64 = 512.0;

pub fn gather_paths(
    builds: Query<(&Slot, &Build)>,
    walls: Query<(&Rank, &Wall)>,
    (mut bodies, mut followers, clock): (ResMut<Bodies>, ResMut<Followers>, Res<Clock>),
) {
    let of_bodies = builds
        .iter()
        .filter(|(_, build)| build.path.is_set())
        .map(|(slot, build)| (slot.0 as usize, &build.path));
    let moving =
        walls.iter().sort::<&Rank>().map(|(_, wall)| &wall.path).filter(|path| path.is_set());
    let all = of_bodies.chain((bodies.ball_count + bodies.wall_count..).zip(moving));
    followers.0 = all
        .map(|(body, path)| Follower {
            body,
            trajectory: path.trajectory(),
            booked: DVec3::ZERO,
            mean_motion: DVec3::ZERO,
        })
        .collect();
    followers.sort_by_key(|follower| follower.body);
    for follower in followers.iter() {
        bodies.all[follower.body].motion = follower.trajectory.rate(clock.time, 1e-6).into();
    }
}

pub fn substeps_for(followers: &Followers, bodies: &Bodies, time: f64, step: f64) -> f64 {
    let rate = |follower: &Follower| {
        (follower.trajectory.frequency(time, step) / PHASE)
            .max(bodies.all[follower.body].motion.spin.abs() / TURN)
    };
    (step * followers.iter().map(rate).fold(0.0, f64::max)).min(MAX_SUBSTEPS)
}

/// Sets each on the parabola through its next two places.
pub fn drive_followers(
    (mut bodies, mut followers): (ResMut<Bodies>, ResMut<Followers>),
    (clock, substep): (Res<Clock>, Res<Substep>),
    mut totals: ResMut<StepTotals>,
) {
    let (h, now) = (substep.rules.substep, substep.start(&clock));
    for follower in followers.iter_mut() {
        let [start, middle, end] = [0.0, h / 2.0, h].map(|time| follower.trajectory.at(now + time));
        let (middle, end, body) = (middle - start, end - start, &mut bodies.all[follower.body]);
        if !(middle + end).is_finite() {
            totals.fault = Some(Fault::PathEnds);
            body.motion = default();
            continue;
        }
        let acceleration = (4.0 * (end - 2.0 * middle) / (h * h)).truncate();
        (body.time, body.impacts, body.acceleration, body.pull) =
            (0.0, 0, acceleration, acceleration);
        body.motion = ((4.0 * middle - end) / h).with_z(end.z / h).into();
        (body.coasting, follower.mean_motion) = (body.motion, end / h);
    }
}

pub fn finish_followers_flight(
    (mut bodies, mut shapes): (ResMut<Bodies>, ResMut<BodyShapes>),
    (followers, clock, substep): (Res<Followers>, Res<Clock>, Res<Substep>),
) {
    let h = substep.rules.substep;
    for follower in followers.iter() {
        shapes.walls.fly_to(&mut bodies.all, follower.body, h);
        let (body, rate) = (
            &mut bodies.all[follower.body],
            follower.trajectory.rate(substep.start(&clock) + h, -h / 64.0),
        );
        if rate.is_finite() {
            body.motion = rate.into();
        }
        (body.coasting, body.support.acceleration) = (body.motion, DVec2::ZERO);
    }
}

/// Whatever drives a body against an impulse does work.
pub fn book_paths(
    mut followers: ResMut<Followers>,
    (bodies, accumulators): (Res<Bodies>, Res<Accumulators>),
    mut totals: ResMut<StepTotals>,
) {
    for follower in followers.iter_mut() {
        let body = &bodies.all[follower.body];
        let by_fields = [
            Source::Link,
            Source::Attraction,
            Source::Water,
            Source::Charges,
            Source::Magnets,
            Source::Pairs,
        ]
        .map(|source| {
            accumulators.impulses[source].get(follower.body).copied().unwrap_or_default()
        });
        let linear = body.normal_impulse
            + body.friction_impulse
            + body.link_impulse
            + by_fields.into_iter().sum::<DVec2>();
        let total = linear.extend(body.angular_impulse);
        totals.work[Account::Paths] -=
            (total - std::mem::replace(&mut follower.booked, total)).dot(follower.mean_motion);
    }
}
