//! The Grab tool.

use bevy::math::DVec2;
use bevy::prelude::*;

use crate::maths;
use crate::model::{Account, Hand, SolverSettings, Source};
use crate::physics::state::accumulators::Push;
use crate::physics::state::{Accumulators, Bodies, Links, Substep, Torque};

/// The rate at which a held plate stops turning, as a share of the hand's ω.
const TURNING_DAMPING: f64 = 0.5;

/// The user's hand bears a ball's other forces and pulls it with a critically damped spring,
/// a = ω² d − 2 ω v. Being only a force, it cannot take the ball through a wall.
pub fn apply_hand(
    hand: Res<Hand>,
    solver: Res<SolverSettings>,
    (bodies, links): (Res<Bodies>, Res<Links>),
    mut balls: ResMut<Accumulators>,
    substep: Res<Substep>,
) {
    let Some(grip) = hand.0 else { return };
    let Some(slot) = bodies.balls().iter().position(|body| body.id == grip.ball.0) else { return };
    let (body, ball) = (&bodies.all[slot], &balls[slot]);
    // As quick as is safely stable with a single substep.
    let omega = 0.4 / solver.step;
    let arm = maths::direction(body.angle).rotate(grip.anchor);
    let stretch = (grip.target - body.position - arm).clamp_length_max(grip.reach);
    let acceleration = omega * (omega * stretch - 2.0 * body.motion.at(arm));
    // Its force against springs is limited, or it would tear any cloth.
    let links = links.springs.force_on(slot as u32);
    let strongest = 2.0 * ball.mass * omega * omega * grip.reach;
    let others = ball.force - links + links.clamp_length_max(strongest);
    let mut force = ball.mass * acceleration - others;
    if arm != DVec2::ZERO {
        // Across the arm the body also gives way by turning, so there it takes less force. The fingers damp that turning.
        let (h, ease) =
            (substep.rules.substep, ball.mass * body.inverse_inertia * arm.length_squared());
        force -= force.reject_from(arm) * (ease / (1.0 + ease));
        if body.inverse_inertia > 0.0 {
            let damping = TURNING_DAMPING * omega * body.motion.spin / body.inverse_inertia;
            let torque = Torque::new(slot, body, (arm.perp_dot(force) - damping) * h);
            balls.torques.push(Torque { account: Some(Account::Hand), ..torque });
        }
    }
    balls.push_from_outside(Push { slot, force, source: Source::Hand, account: Account::Hand });
}
