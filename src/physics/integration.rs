//! Integration: the forces set each ball on a parabola, which it follows to the end of the substep.
//!
//! With a = F / m, velocity Verlet gives x + v t + ½ a t². Semi-implicit Euler adds a h to v first,
//! and gives x + v t.

mod drag;
mod torque;

use bevy::math::DVec2;
use bevy::prelude::*;
use rayon::prelude::*;

use super::state::accumulators::Push;
use super::state::*;
use crate::kernels::body::Body;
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
        let scale = drag::before_flight(body, ball, (h, solver.integrator), work);
        match solver.integrator {
            Integrator::Verlet => body.acceleration = body.pull * scale,
            Integrator::SemiImplicitEuler => body.motion.velocity += body.pull * (h * scale),
        }
        body.coasting = body.motion;
        // A runaway ball is caught here, before collision detection has to follow it.
        body.is_within_limits() && body.position_at(h).abs().element_sum() <= 2.0 * LARGEST
    });
    torque::apply_half(&mut bodies.all, &accumulators.torques);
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
        if has_drag_or_wind {
            work[Account::Wind] += world.wind.dot(body.position - ball.start);
            drag::after_flight(body, ball, (h, solver.integrator), work);
        }
        body.coasting = body.motion;
        body.support = substep.rules.support_after_flight(body);
        body.is_within_limits()
    });
    torque::after_flight(&mut bodies.all, &accumulators.torques, &mut totals.work);
    for index in 0..accumulators.pushes.len() {
        let Push { slot, force, source, account } = accumulators.pushes[index];
        if bodies.all[slot].is_movable() {
            totals.work[account] += force.dot(bodies.all[slot].position - accumulators[slot].start);
            accumulators.book(slot, source, force * h);
        }
    }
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
