//! The forces, one system each. Each adds to a ball's accumulator under its own name.

use std::f64::consts::{PI, TAU};

use bevy::math::DVec2;
use bevy::prelude::*;
use rayon::prelude::*;

use super::workspace::{Accumulators, Bodies, Substep};
use crate::kernels::parallel::{BLOCK, for_each};
use crate::model::{Clock, Drive, Hand, SolverSettings, Source, WorldSettings};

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

/// F = A sin(2π f t), as its exact mean over the substep. It is booked as the ball's own force.
pub fn apply_drives(clock: Res<Clock>, substep: Res<Substep>, mut balls: ResMut<Accumulators>) {
    let h = substep.rules.substep;
    let middle = clock.time + substep.rules.step - substep.step_left + h / 2.0;
    for_each(&mut balls, |ball| {
        let Drive { amplitude, frequency } = ball.drive;
        if amplitude != DVec2::ZERO {
            let half_turn = PI * frequency * h;
            let mean = (TAU * frequency * middle).sin() * half_turn.sin() / half_turn;
            ball.add(Source::OwnForce, amplitude * mean);
        }
    });
}

/// F = −c |v| v, which is a linear drag of k = c |v|. The speed is that of the middle of the
/// substep, s = |v + a h / 2| − (c / m) s² h / 2, so the terminal speed comes out exactly.
pub fn apply_quadratic_drag(
    world: Res<WorldSettings>,
    (substep, bodies): (Res<Substep>, Res<Bodies>),
    mut balls: ResMut<Accumulators>,
) {
    if world.quadratic_drag == 0.0 {
        return;
    }
    let rows = balls.par_iter_mut().zip(&bodies[..]).with_min_len(BLOCK);
    rows.for_each(|(ball, body)| {
        let kick = substep.rules.substep / 2.0 * body.inverse_mass;
        let free = (body.motion.velocity + ball.applied.iter().sum::<DVec2>() * kick).length();
        let linear = 1.0 + ball.drag * kick;
        let root = (linear * linear + 4.0 * world.quadratic_drag * kick * free).sqrt();
        ball.drag += world.quadratic_drag * 2.0 * free / (linear + root);
    });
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
    // It bears springs only so far, or it would rip any knot out of any cloth.
    let (links, strongest) =
        (ball.applied[Source::Link as usize], 2.0 * ball.mass * omega * omega * grip.reach);
    let others = ball.applied.iter().sum::<DVec2>() - links + links.clamp_length_max(strongest);
    ball.add(Source::Hand, ball.mass * acceleration - others);
}
