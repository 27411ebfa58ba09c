//! The forces that a scene puts on single balls: a steady one, and one that oscillates.

use std::f64::consts::{PI, TAU};

use bevy::math::DVec2;
use bevy::prelude::*;

use crate::model::{Account, Clock, Drive, Source};
use crate::physics::state::accumulators::{Powered, Push};
use crate::physics::state::{Accumulators, Substep};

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

/// F = A sin(2π f t), as its exact mean over the substep. It is booked as the ball's own force.
pub fn apply_drives(clock: Res<Clock>, substep: Res<Substep>, mut balls: ResMut<Accumulators>) {
    let h = substep.rules.substep;
    let middle = substep.start(&clock) + h / 2.0;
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
