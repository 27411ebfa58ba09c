//! The forces, one system each. Each adds to the balls' accumulators.

use std::f64::consts::{PI, TAU};

use bevy::math::DVec2;
use bevy::prelude::*;
use rayon::prelude::*;

use super::accumulators::{Accumulators, Powered, Push};
use super::workspace::{Bodies, Links, Substep};
use crate::kernels::parallel::{BLOCK, for_each};
use crate::model::{Account, Clock, Drive, Hand, SolverSettings, Source, WorldSettings};

pub fn clear_forces(mut balls: ResMut<Accumulators>) {
    balls.pushes.clear();
    for_each(&mut balls, |ball| (ball.force, ball.drag) = default());
}

/// F = m g
pub fn apply_gravity(world: Res<WorldSettings>, mut balls: ResMut<Accumulators>) {
    if world.gravity.length_squared() > 0.0 {
        for_each(&mut balls, |ball| {
            if ball.feels_gravity {
                ball.force += ball.mass * world.gravity;
            }
        });
    }
}

/// The same force on every ball, so light ones are blown farther.
pub fn apply_wind(world: Res<WorldSettings>, mut balls: ResMut<Accumulators>) {
    if world.wind.length_squared() > 0.0 {
        for_each(&mut balls, |ball| ball.force += world.wind);
    }
}

pub fn apply_own_forces(mut balls: ResMut<Accumulators>) {
    add_own(&mut balls, |ball| ball.force);
}

fn add_own(balls: &mut Accumulators, force: impl Fn(&Powered) -> DVec2) {
    for index in 0..balls.powered.len() {
        let (slot, force) = (balls.powered[index].slot, force(&balls.powered[index]));
        if force != DVec2::ZERO {
            balls.push_from_outside(Push {
                slot,
                force,
                source: Source::OwnForce,
                account: Account::OwnForces,
            });
        }
    }
}

/// F = −k v. It changes as fast as the velocity does, so the integrator is given k itself.
pub fn apply_drag(world: Res<WorldSettings>, mut balls: ResMut<Accumulators>) {
    if world.drag > 0.0 {
        balls.has_drag = true;
        for_each(&mut balls, |ball| ball.drag += world.drag);
    }
}

/// F = A sin(2π f t), as its exact mean over the substep. It is booked as the ball's own force.
pub fn apply_drives(clock: Res<Clock>, substep: Res<Substep>, mut balls: ResMut<Accumulators>) {
    let h = substep.rules.substep;
    let middle = clock.time + substep.rules.step - substep.step_left + h / 2.0;
    add_own(&mut balls, |ball| {
        let Drive { amplitude, frequency } = ball.drive;
        let half_turn = PI * frequency * h;
        if amplitude == DVec2::ZERO {
            amplitude
        } else {
            amplitude * (libm::sin(TAU * frequency * middle) * libm::sin(half_turn) / half_turn)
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
    balls.has_drag = true;
    let rows = balls.par_iter_mut().zip(&bodies[..]).with_min_len(BLOCK);
    rows.for_each(|(ball, body)| {
        let kick = substep.rules.substep / 2.0 * body.inverse_mass;
        let free = (body.motion.velocity + ball.force * kick).length();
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
    (bodies, links): (Res<Bodies>, Res<Links>),
    mut balls: ResMut<Accumulators>,
) {
    let Some(grip) = hand.0 else { return };
    let Some(slot) = bodies.iter().position(|body| body.id == grip.ball.0) else { return };
    let (body, ball) = (&bodies[slot], &balls[slot]);
    // As quick as is safely stable with a single substep.
    let omega = 0.4 / solver.step;
    let stretch = (grip.target - body.position).clamp_length_max(grip.reach);
    let acceleration = omega * (omega * stretch - 2.0 * body.motion.velocity);
    // It bears springs only so far, or it would rip any knot out of any cloth.
    let links = links.knots.get(slot).map_or(DVec2::ZERO, |knot| knot.force);
    let strongest = 2.0 * ball.mass * omega * omega * grip.reach;
    let others = ball.force - links + links.clamp_length_max(strongest);
    let force = ball.mass * acceleration - others;
    balls.push_from_outside(Push { slot, force, source: Source::Hand, account: Account::Hand });
}
