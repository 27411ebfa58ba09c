//! Copies the bottles' entities into a step, and the result back.

use bevy::math::{DMat3, DVec2, DVec3};
use bevy::prelude::*;

use crate::kernels::body::{Body, Motion};
use crate::kernels::geometry::Pose;
use crate::maths;
use crate::model::*;
use crate::physics::state::*;

/// The radians that a bottle may turn in a substep, and the cycles of a shake.
const TURN: f64 = 0.01;

pub fn gather_bottles(
    bottles: Query<(Entity, &Rank, &Bottle)>,
    (mut walls, mut bottle_states): (ResMut<SolidWalls>, ResMut<BottleStates>),
    (world, clock, memory): (Res<WorldSettings>, Res<Clock>, Res<SolverMemory>),
) {
    walls.remove_moving();
    *bottle_states = BottleStates::default();
    bottle_states.contacts.warm_start.clone_from(&memory.corner_warm_start);
    for (entity, _, bottle) in bottles.iter().sort::<&Rank>() {
        let (shell, place) = (bottle.shell(world.thickness), bottle.place(clock.time));
        let (pose, speeds, id) =
            (Pose::of(place), bottle.speeds(clock.time), bottle.id.unwrap_or_default().0);
        let motion = Motion { velocity: speeds.truncate(), rim_speed: speeds.z.to_radians() };
        let mut body = Body {
            id,
            motion,
            position: pose.place(shell.centre),
            rolled: place.z.to_radians(),
            radius: shell.reach,
            material: bottle.surface.into(),
            ..default()
        };
        if bottle.is_loose() {
            (body.inverse_mass, body.inverse_rim_mass) = (shell.mass.recip(), shell.moment.recip());
        }
        walls.add_moving(
            body,
            &shell.outline.iter().map(|&point| point - shell.centre).collect::<Vec<_>>(),
        );
        let script = &bottle.motion.script;
        bottle_states.entities.push(entity);
        let inverse_mass = DVec2::splat(body.inverse_mass).extend(body.inverse_rim_mass);
        bottle_states.mobilities.push(DMat3::from_diagonal(inverse_mass));
        bottle_states.each.push(BottleState {
            centre: shell.centre,
            is_scripted: !bottle.free && !script.is_empty(),
            frequency: if script.shake.amplitude == DVec2::ZERO {
                0.0
            } else {
                script.shake.frequency
            },
            place,
            rate: motion.at(pose.position - body.position).extend(speeds.z),
            inverse_mass,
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
        body.motion.rim_speed.abs().max(bottle_state.frequency).max(threat(body)) / TURN
    };
    (step * bottles.iter().zip(bottle_states).map(rate).fold(0.0, f64::max)).min(256.0)
}

pub fn check_bottles(walls: Res<SolidWalls>, mut totals: ResMut<StepTotals>) {
    let is_sound = |body: &Body| {
        let parts = [
            body.position,
            body.motion.velocity,
            DVec2::new(body.rolled, body.motion.rim_speed) * 60.0,
        ];
        parts.iter().all(|part| part.abs().cmple(DVec2::splat(limits::LARGEST - body.radius)).all())
    };
    let lost = walls.moving().iter().find(|body| !is_sound(body));
    totals.fault = totals.fault.or(lost.map(|body| Fault::NotFinite(Id(body.id))));
}

pub fn scatter_bottles(
    mut bottles: Query<(&mut Bottle, &mut PreviousPose, &mut Reaction)>,
    (walls, bottle_states): (Res<SolidWalls>, Res<BottleStates>),
    (clock, solver, world): (Res<Clock>, Res<SolverSettings>, Res<WorldSettings>),
    (mut memory, mut totals): (ResMut<SolverMemory>, ResMut<StepTotals>),
) {
    for ((body, bottle_state), &entity) in
        walls.moving().iter().zip(&bottle_states.each).zip(&bottle_states.entities)
    {
        let Ok((mut bottle, mut previous, mut reaction)) = bottles.get_mut(entity) else {
            continue;
        };
        let (before, arm) =
            (bottle.place(clock.time), maths::direction(body.rolled).rotate(bottle_state.centre));
        *previous = PreviousPose { position: before.truncate(), angle: before.z };
        let mean = (bottle_state.water_impulse + bottle_state.ball_impulse) / solver.step;
        *reaction =
            Reaction { force: mean.truncate(), torque: mean.z + arm.perp_dot(mean.truncate()) };
        let (place, speeds) = if body.is_movable() {
            let spin = body.motion.rim_speed.to_degrees();
            (
                (body.position - arm).extend(body.rolled.to_degrees()),
                body.motion.velocity.extend(spin),
            )
        } else if bottle_state.is_scripted {
            (bottle.motion.position.extend(bottle.motion.angle), DVec3::ZERO)
        } else {
            (
                bottle_state.place,
                bottle_state.rate + (arm.perp() * bottle_state.rate.z.to_radians()).extend(0.0),
            )
        };
        let held = (bottle.free && !body.is_movable()).then(|| bottle.energy(&world));
        let motion = &mut bottle.motion;
        (motion.position, motion.angle, motion.velocity, motion.spin) =
            (place.truncate(), place.z, speeds.truncate(), speeds.z);
        totals.work[Account::Hand] += held.map_or(0.0, |before| bottle.energy(&world) - before);
    }
    memory.corner_warm_start.clone_from(&bottle_states.contacts.warm_start);
}
