//! Copies the bottles' entities into a step, and the result back.

use bevy::math::{DMat3, DVec2, DVec3};
use bevy::prelude::*;

use crate::kernels::body::Body;
use crate::kernels::geometry::Pose;
use crate::maths;
use crate::model::*;
use crate::physics::state::*;

/// The radians that a bottle may turn in a substep, and the cycles of a shake.
const TURN: f64 = 0.01;
/// A hand holds an angle firmly. Against a wall, a held bottle turns as if its moment were this many
/// times its own.
const FIRMNESS: f64 = 100.0;

/// Call after `rebuild_walls`, which takes the last step's away.
pub fn gather_bottles(
    bottles: Query<(Entity, &Rank, &Bottle)>,
    (mut bodies, mut shapes): (ResMut<Bodies>, ResMut<BodyShapes>),
    mut bottle_states: ResMut<BottleStates>,
    (world, clock, solver): (Res<WorldSettings>, Res<Clock>, Res<SolverSettings>),
) {
    *bottle_states = BottleStates::default();
    for (entity, _, bottle) in bottles.iter().sort::<&Rank>() {
        let (shell, place) = (bottle.shell(world.thickness), bottle.place(clock.time));
        let (pose, speeds, script) =
            (Pose::of(place), bottle.speeds(clock.time), &bottle.motion.script);
        let mut body = Body {
            motion: speeds.into(),
            position: pose.place(shell.centre),
            angle: place.z,
            ..Body::of_outline(bottle.id.unwrap_or_default().0, shell.reach, bottle.surface)
        };
        let is_scripted = !bottle.free && !script.is_empty();
        let mut mobility = DVec3::new(shell.mass, shell.mass, shell.moment).recip();
        if bottle.is_loose() {
            (body.inverse_mass, body.inverse_inertia) = (mobility.x, mobility.z);
        } else if !is_scripted && (bottle.motion.goal.is_some() || speeds != DVec3::ZERO) {
            mobility.z /= FIRMNESS;
        } else {
            mobility = DVec3::ZERO;
        }
        let outline: Vec<_> = shell.outline.iter().map(|&point| point - shell.centre).collect();
        shapes.walls.add_moving(&body, &Outline::straight(outline), 0.0).mobility =
            DMat3::from_diagonal(mobility);
        bodies.all.push(body);
        bottle_states.entities.push(entity);
        bottle_states.each.push(BottleState {
            centre: shell.centre,
            is_scripted,
            frequency: if script.shake.amplitude == DVec2::ZERO {
                0.0
            } else {
                script.shake.frequency
            }
            .max(
                script.path.trajectory().frequency(clock.time, solver.step) / std::f64::consts::TAU,
            ),
            place,
            rate: body.motion.at(pose.position - body.position).extend(speeds.z),
            ..BottleState::default()
        });
    }
}

/// How many substeps the bottles ask for.
pub fn substeps_for(
    bottles: &[Body],
    bottle_states: &[BottleState],
    balls: &[Body],
    step: f64,
) -> f64 {
    // A ball that can reach a free bottle in this step may set it spinning.
    let threat = |bottle: &Body| {
        let spins = balls.iter().take_while(|_| bottle.is_movable()).map(|ball| {
            let speed = ball.motion.velocity.distance(bottle.motion.velocity);
            let reaches = ball.position.distance(bottle.position)
                < ball.radius + bottle.radius + speed * step;
            let share = bottle.inverse_mass / (bottle.inverse_mass + ball.inverse_mass);
            if reaches { share * speed / bottle.radius } else { 0.0 }
        });
        spins.fold(0.0, f64::max)
    };
    let rate = |(body, bottle_state): (&Body, &BottleState)| {
        body.motion.spin.abs().max(bottle_state.frequency).max(threat(body)) / TURN
    };
    (step * bottles.iter().zip(bottle_states).map(rate).fold(0.0, f64::max)).min(256.0)
}

pub fn check_bottles(bodies: Res<Bodies>, mut totals: ResMut<StepTotals>) {
    let is_sound = |body: &Body| {
        let parts =
            [body.position, body.motion.velocity, DVec2::new(body.angle, body.motion.spin) * 60.0];
        parts.iter().all(|part| part.abs().cmple(DVec2::splat(limits::LARGEST - body.radius)).all())
    };
    let lost = bodies.bottles().iter().find(|body| !is_sound(body));
    totals.fault = totals.fault.or(lost.map(|body| Fault::NotFinite(Id(body.id))));
}

type AsBody<'a> = (&'a mut Position, &'a mut Velocity, &'a mut Mass, &'a mut MeanForce);

pub fn scatter_bottles(
    mut bottles: Query<(&mut Bottle, &mut PreviousPose, &mut Reaction, AsBody)>,
    (bodies, bottle_states): (Res<Bodies>, Res<BottleStates>),
    (clock, solver, world): (Res<Clock>, Res<SolverSettings>, Res<WorldSettings>),
    mut totals: ResMut<StepTotals>,
) {
    for ((body, bottle_state), &entity) in
        bodies.bottles().iter().zip(&bottle_states.each).zip(&bottle_states.entities)
    {
        let Ok((
            mut bottle,
            mut previous,
            mut reaction,
            (mut position, mut velocity, mut mass, mut force),
        )) = bottles.get_mut(entity)
        else {
            continue;
        };
        let (before, arm) =
            (bottle.place(clock.time), maths::direction(body.angle).rotate(bottle_state.centre));
        *previous = PreviousPose { position: before.truncate(), angle: before.z };
        let mean = (bottle_state.water_impulse + bottle_state.ball_impulse) / solver.step;
        *reaction =
            Reaction { force: mean.truncate(), torque: mean.z + arm.perp_dot(mean.truncate()) };
        let (place, speeds) = if body.is_movable() {
            ((body.position - arm).extend(body.angle), body.motion.vector())
        } else if bottle_state.is_scripted {
            (bottle.motion.position.extend(bottle.motion.angle), DVec3::ZERO)
        } else {
            (bottle_state.place, bottle_state.rate + (arm.perp() * bottle_state.rate.z).extend(0.0))
        };
        let held = (bottle.free && !body.is_movable()).then(|| bottle.energy(&world));
        let motion = &mut bottle.motion;
        (motion.position, motion.velocity) = (place.truncate(), speeds.truncate());
        maths::store_angle(&mut motion.angle, place.z);
        maths::store_angle(&mut motion.spin, speeds.z);
        let old_velocity = velocity.0;
        (*position, *velocity, *mass) = bottle.as_body(clock.time + solver.step, world.thickness);
        force.0 = mass.0 * (velocity.0 - old_velocity) / solver.step;
        totals.work[Account::Hand] += held.map_or(0.0, |before| bottle.energy(&world) - before);
    }
}
