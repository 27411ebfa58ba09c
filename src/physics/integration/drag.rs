//! Linear drag, which the integrator takes exactly, by scaling a ball's flight with the [`DragFactors`].
//!
//! The kicks of a link or a contact would undo a part of that scaling, so a body that they hold feels its drag as a force.

use bevy::math::DVec2;

use crate::kernels::body::Body;
use crate::kernels::integration::{DragFactors, mean_velocity_under_drag};
use crate::model::{Account, Integrator, Work};
use crate::physics::state::Accumulator;

/// Returns the factor on the ball's acceleration.
#[inline(always)]
pub fn before_flight(
    body: &mut Body,
    ball: &mut Accumulator,
    (h, integrator): (f64, Integrator),
    work: &mut Work,
) -> f64 {
    let (z, mut factors) = (ball.drag() * h * body.inverse_mass, DragFactors::default());
    if is_drag_a_force(body, z, integrator) {
        body.pull += drag_on_held(body, z, h);
    } else if z > 0.0 {
        factors = DragFactors::new(z, integrator);
        set_velocity_by_drag(body.motion.velocity * factors.start_scale, body, ball, work);
    }
    factors.acceleration_scale
}

#[inline(always)]
pub fn after_flight(
    body: &mut Body,
    ball: &mut Accumulator,
    (h, integrator): (f64, Integrator),
    work: &mut Work,
) {
    let (z, moved) = (ball.drag() * h * ball.mass.recip(), body.position - ball.start);
    if is_drag_a_force(body, z, integrator) {
        let drag_force = body.pull * ball.mass - ball.force;
        ball.drag_impulse += drag_force * h;
        work[Account::Drag] += drag_force.dot(moved);
    } else if z > 0.0 {
        let DragFactors { acceleration_scale, end_scale, end_kick, .. } =
            DragFactors::new(z, integrator);
        let drag_force = body.pull * ball.mass * (acceleration_scale - 1.0);
        ball.drag_impulse += drag_force * h;
        work[Account::Drag] += drag_force.dot(moved);
        let velocity = body.motion.velocity * end_scale + body.pull * (h * end_kick);
        set_velocity_by_drag(velocity, body, ball, work);
    }
}

/// `z` is as in [`DragFactors`]. Above 2, a force would speed up a body that is let go in this substep.
fn is_drag_a_force(body: &Body, z: f64, integrator: Integrator) -> bool {
    z > 0.0
        && z <= 2.0
        && body.support.acceleration != DVec2::ZERO
        && integrator == Integrator::Verlet
}

/// The acceleration −k v / m, at the mean velocity that the body has if it is held as in the last substep.
fn drag_on_held(body: &Body, z: f64, h: f64) -> DVec2 {
    let velocity = body.motion.velocity;
    let mean = mean_velocity_under_drag(velocity, (body.pull + body.support.acceleration) * h, z);
    // A jerk does not come again.
    mean.clamp_length_max(2.0 * velocity.length() + body.pull.length() * h) * (-z / h)
}

/// Changes a ball's velocity, and books the change to drag.
fn set_velocity_by_drag(velocity: DVec2, body: &mut Body, ball: &mut Accumulator, work: &mut Work) {
    let impulse = ball.mass * (velocity - body.motion.velocity);
    ball.drag_impulse += impulse;
    work[Account::Drag] += impulse.dot(velocity.midpoint(body.motion.velocity));
    body.motion.velocity = velocity;
}
