//! The forces, one system each. Each adds to a ball's accumulator under its own name.

use bevy::prelude::*;

use super::workspace::{Accumulators, Bodies};
use crate::kernels::parallel::for_each;
use crate::model::{Hand, SolverSettings, Source, WorldSettings};

pub fn clear_forces(mut balls: ResMut<Accumulators>) {
    for_each(&mut balls, |ball| (ball.applied, ball.drag) = default());
}

/// F = m g
pub fn apply_gravity(world: Res<WorldSettings>, mut balls: ResMut<Accumulators>) {
    if world.gravity.length_squared() > 0.0 {
        for_each(&mut balls, |ball| {
            if ball.feels_gravity {
                ball.add(Source::Gravity, ball.mass * world.gravity);
            }
        });
    }
}

/// The same force on every ball, so light ones are blown farther.
pub fn apply_wind(world: Res<WorldSettings>, mut balls: ResMut<Accumulators>) {
    if world.wind.length_squared() > 0.0 {
        for_each(&mut balls, |ball| ball.add(Source::Wind, world.wind));
    }
}

pub fn apply_own_forces(mut balls: ResMut<Accumulators>) {
    for_each(&mut balls, |ball| ball.add(Source::OwnForce, ball.own_force));
}

/// F = −k v. It changes as fast as the velocity does, so the integrator is given k itself.
pub fn apply_drag(world: Res<WorldSettings>, mut balls: ResMut<Accumulators>) {
    if world.drag > 0.0 {
        for_each(&mut balls, |ball| ball.drag += world.drag);
    }
}

/// The user's hand bears a ball's other forces and pulls it with a critically damped spring,
/// a = ω² d − 2 ω v. Being only a force, it cannot take the ball through a wall.
pub fn apply_hand(
    hand: Res<Hand>,
    solver: Res<SolverSettings>,
    bodies: Res<Bodies>,
    mut balls: ResMut<Accumulators>,
) {
    let Some(grip) = hand.0 else { return };
    let Some(slot) = bodies.iter().position(|body| body.id == grip.ball.0) else { return };
    let (body, ball) = (&bodies[slot], &mut balls[slot]);
    // As quick as is safely stable with a single substep.
    let omega = 0.4 / solver.step;
    let stretch = (grip.target - body.position).clamp_length_max(grip.reach);
    let acceleration = omega * (omega * stretch - 2.0 * body.motion.velocity);
    let others = ball.applied.iter().sum::<bevy::math::DVec2>();
    ball.add(Source::Hand, ball.mass * acceleration - others);
}
