//! The Grab tool.

use bevy::math::DVec2;
use bevy::prelude::*;

use crate::model::{Account, Hand, SolverSettings, Source};
use crate::physics::state::accumulators::Push;
use crate::physics::state::{Accumulators, Bodies, Links};

/// The user's hand bears a ball's other forces and pulls it with a critically damped spring,
/// a = ω² d − 2 ω v. Being only a force, it cannot take the ball through a wall.
pub fn apply_hand(
    hand: Res<Hand>,
    solver: Res<SolverSettings>,
    (bodies, links): (Res<Bodies>, Res<Links>),
    mut balls: ResMut<Accumulators>,
) {
    let Some(grip) = hand.0 else { return };
    let Some(slot) = bodies.balls().iter().position(|body| body.id == grip.ball.0) else { return };
    let (body, ball) = (&bodies.all[slot], &balls[slot]);
    // As quick as is safely stable with a single substep.
    let omega = 0.4 / solver.step;
    let stretch = (grip.target - body.position).clamp_length_max(grip.reach);
    let acceleration = omega * (omega * stretch - 2.0 * body.motion.velocity);
    // Its force against springs is limited, or it would tear any cloth.
    let links = links.nodes.get(slot).map_or(DVec2::ZERO, |node| node.force);
    let strongest = 2.0 * ball.mass * omega * omega * grip.reach;
    let others = ball.force - links + links.clamp_length_max(strongest);
    let force = ball.mass * acceleration - others;
    balls.push_from_outside(Push { slot, force, source: Source::Hand, account: Account::Hand });
}
