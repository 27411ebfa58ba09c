//! Integration: the forces set each ball on a parabola, which it follows to the end of the substep.
//!
//! With a = F / m, velocity Verlet gives x + v t + ½ a t². Semi-implicit Euler adds a h to v first,
//! and gives x + v t. Linear drag scales both by the [`DragFactors`].

use bevy::math::DVec2;
use bevy::prelude::*;
use rayon::prelude::*;

use super::state::accumulators::Push;
use super::state::*;
use crate::kernels::body::Body;
use crate::kernels::integration::DragFactors;
use crate::kernels::parallel::{self, BLOCK};
use crate::model::limits::LARGEST;
use crate::model::{Account, Id, Integrator, SolverSettings, Support, Work, WorldSettings};

pub fn integrate(
    solver: Res<SolverSettings>,
    substep: Res<Substep>,
    (mut bodies, mut accumulators): (ResMut<Bodies>, ResMut<Accumulators>),
    mut totals: ResMut<StepTotals>,
) {
    let h = substep.rules.substep;
    for_each_movable(bodies.balls_mut(), &mut accumulators, &mut totals, |body, ball, work| {
        (body.time, body.impacts, ball.start) = (0.0, 0, body.position);
        body.pull = ball.force * body.inverse_mass;
        let factors = DragFactors::new(ball.drag() * h * body.inverse_mass, solver.integrator);
        if ball.drag() > 0.0 {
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

/// A body's spin is steady in flight, so a torque changes it by half before that and by half after.
fn apply_half_torques(bodies: &mut [Body], accumulators: &Accumulators) {
    for &(slot, change) in &accumulators.spin_changes {
        let body = &mut bodies[slot];
        body.motion.spin += change / 2.0;
        body.coasting = body.motion;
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
        if has_drag_or_wind && ball.drag() > 0.0 {
            let DragFactors { acceleration_scale, end_scale, end_kick, .. } =
                DragFactors::new(ball.drag() * h * ball.mass.recip(), solver.integrator);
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
        // The relax pass records the ball's support afresh. Its push-out speed halves in each
        // substep, until it is negligible.
        let push_out = body.support.push_out;
        body.support = Support { is_collapsing: substep.rules.is_collapsing(body), ..default() };
        body.support.push_out =
            if push_out * h > 1e-9 * body.radius { push_out / 2.0 } else { 0.0 };
        body.is_within_limits()
    });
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
