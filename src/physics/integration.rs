//! Integration: the forces set each ball on a parabola, which it follows to the end of the substep.
//!
//! With a = F / m, velocity Verlet gives x + v t + ½ a t². Semi-implicit Euler adds a h to v first,
//! and gives x + v t. Linear drag scales both by the [`DragFactors`]. The kicks of a link or a contact would undo
//! a part of that scaling, so a body that they hold feels its drag as a force.

use bevy::math::DVec2;
use bevy::prelude::*;
use rayon::prelude::*;

use super::state::accumulators::Push;
use super::state::*;
use crate::kernels::body::Body;
use crate::kernels::integration::{DragFactors, mean_velocity_under_drag};
use crate::kernels::parallel::{self, BLOCK};
use crate::model::limits::LARGEST;
use crate::model::{Account, Id, Integrator, SolverSettings, Work, WorldSettings};

pub fn integrate(
    solver: Res<SolverSettings>,
    substep: Res<Substep>,
    (mut bodies, mut accumulators): (ResMut<Bodies>, ResMut<Accumulators>),
    mut totals: ResMut<StepTotals>,
) {
    let h = substep.rules.substep;
    for_each_movable(bodies.balls_mut(), &mut accumulators, &mut totals, |body, ball, work| {
        (body.time, body.impacts, ball.start) = (0.0, 0, body.position);
        (body.pull, body.support.is_wedged) = (ball.force * body.inverse_mass, false);
        let (z, mut factors) = (ball.drag() * h * body.inverse_mass, DragFactors::default());
        if is_drag_a_force(body, z, solver.integrator) {
            body.pull += drag_on_held(body, z, h);
        } else if z > 0.0 {
            factors = DragFactors::new(z, solver.integrator);
            set_velocity_by_drag(body.motion.velocity * factors.start_scale, body, ball, work);
        }
        match solver.integrator {
            Integrator::Verlet => body.acceleration = body.pull * factors.acceleration_scale,
            Integrator::SemiImplicitEuler => {
                body.motion.velocity += body.pull * (h * factors.acceleration_scale)
            }
        }
        body.coasting = body.motion;
        // A runaway ball is caught here, before collision detection has to follow it.
        body.is_within_limits() && body.position_at(h).abs().element_sum() <= 2.0 * LARGEST
    });
    apply_half_torques(&mut bodies.all, &accumulators);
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

/// A body's spin is steady in flight, so a torque changes it by half before that and by half after. Each half counts as
/// a part of the kick that follows, so a joint or a contact that balances it does no work.
fn apply_half_torques(bodies: &mut [Body], accumulators: &Accumulators) {
    for torque in &accumulators.torques {
        bodies[torque.slot].motion.spin += torque.spin_change / 2.0;
    }
}

/// Takes each ball from its last impact to the end of the substep, and books the forces' work.
pub fn finish_flight(
    (substep, solver, world): (Res<Substep>, Res<SolverSettings>, Res<WorldSettings>),
    (mut bodies, mut accumulators): (ResMut<Bodies>, ResMut<Accumulators>),
    mut totals: ResMut<StepTotals>,
) {
    let h = substep.rules.substep;
    // Without drag or wind there is no need to fetch the accumulators.
    let has_drag_or_wind = accumulators.has_drag() || world.wind != DVec2::ZERO;
    for_each_movable(bodies.balls_mut(), &mut accumulators, &mut totals, |body, ball, work| {
        body.fly_to(h);
        let moved = if has_drag_or_wind { body.position - ball.start } else { DVec2::ZERO };
        work[Account::Wind] += world.wind.dot(moved);
        let z = if has_drag_or_wind { ball.drag() * h * ball.mass.recip() } else { 0.0 };
        if is_drag_a_force(body, z, solver.integrator) {
            let drag_force = body.pull * ball.mass - ball.force;
            ball.drag_impulse += drag_force * h;
            work[Account::Drag] += drag_force.dot(moved);
        } else if z > 0.0 {
            let DragFactors { acceleration_scale, end_scale, end_kick, .. } =
                DragFactors::new(z, solver.integrator);
            let drag_force = body.pull * ball.mass * (acceleration_scale - 1.0);
            ball.drag_impulse += drag_force * h;
            work[Account::Drag] += drag_force.dot(moved);
            set_velocity_by_drag(
                body.motion.velocity * end_scale + body.pull * (h * end_kick),
                body,
                ball,
                work,
            );
        }
        body.coasting = body.motion;
        body.support = substep.rules.support_after_flight(body);
        body.is_within_limits()
    });
    for &Torque { slot, impulse, account, .. } in &accumulators.torques {
        if let Some(account) = account {
            totals.work[account] += impulse * bodies.all[slot].motion.spin;
        }
    }
    apply_half_torques(&mut bodies.all, &accumulators);
    for index in 0..accumulators.pushes.len() {
        let Push { slot, force, source, account } = accumulators.pushes[index];
        if bodies.all[slot].is_movable() {
            totals.work[account] += force.dot(bodies.all[slot].position - accumulators[slot].start);
            accumulators.book(slot, source, force * h);
        }
    }
}

/// Changes a ball's velocity, and books the change to drag.
fn set_velocity_by_drag(velocity: DVec2, body: &mut Body, ball: &mut Accumulator, work: &mut Work) {
    let impulse = ball.mass * (velocity - body.motion.velocity);
    ball.drag_impulse += impulse;
    work[Account::Drag] += impulse.dot(velocity.midpoint(body.motion.velocity));
    body.motion.velocity = velocity;
}

/// Runs `advance` on all cores. It books work, and returns whether the ball is still finite.
fn for_each_movable(
    bodies: &mut [Body],
    accumulators: &mut [Accumulator],
    totals: &mut StepTotals,
    advance: impl Fn(&mut Body, &mut Accumulator, &mut Work) -> bool + Sync,
) {
    let grain = parallel::grain(bodies.len());
    let blocks = parallel::map_blocks(
        bodies,
        (accumulators.par_chunks_mut(BLOCK), grain),
        |_, bodies, balls| {
            let (mut work, mut fault) = (Work::default(), None);
            for (body, ball) in bodies.iter_mut().zip(balls) {
                if body.is_movable() && !advance(body, ball, &mut work) {
                    fault = Some(Fault::NotFinite(Id(body.id)));
                }
            }
            (work, fault)
        },
    );
    for (work, fault) in blocks {
        totals.fault = totals.fault.or(fault);
        totals.work += work;
    }
}
