//! Copies the result of a step back to the entities.

use std::f64::consts::PI;

use bevy::ecs::query::QueryData;
use bevy::math::DVec2;
use bevy::prelude::*;

use super::Fault;
use super::substeps;
use super::workspace::*;
use crate::kernels::body::Body;
use crate::kernels::loads::Loads;
use crate::kernels::parallel;
use crate::model::*;

/// Whether a ball's state is within the limits of a scene. A NaN fails every comparison.
pub fn is_within_limits(ball: &Body) -> bool {
    let turning = DVec2::new(ball.motion.rim_speed, ball.rolled).abs() * (180.0 / PI);
    let limit = DVec2::splat(limits::LARGEST);
    ball.position.abs().cmple(limit).all()
        && ball.motion.velocity.abs().cmple(limit).all()
        && turning.cmple(limit * ball.radius).all()
}

pub fn check_finite(bodies: Res<Bodies>, mut tally: ResMut<Tally>) {
    let lost = parallel::map_ranges(bodies.len(), |range| {
        bodies[range].iter().filter(|ball| !is_within_limits(ball)).map(|ball| ball.id).min()
    });
    let lost = lost.into_iter().flatten().min().map(|id| Fault::NotFinite(Id(id)));
    tally.fault = tally.fault.or(lost);
}

#[derive(QueryData)]
#[query_data(mutable)]
pub struct BallAtEnd {
    position: &'static mut Position,
    velocity: &'static mut Velocity,
    turning: &'static mut Turning,
    force: &'static mut Force,
    parts: &'static mut ForceParts,
    previous: &'static mut PreviousPose,
    support: &'static mut Support,
}

pub fn scatter_balls(
    mut balls: Query<BallAtEnd>,
    bodies: Res<Bodies>,
    accumulators: Res<Accumulators>,
    solver: Res<SolverSettings>,
) {
    let rate = solver.step.recip();
    for (mut ball, &slot) in balls.iter_mut().zip(&bodies.slots) {
        let (body, forces) = (&bodies[slot as usize], &accumulators[slot as usize]);
        *ball.previous = PreviousPose { position: ball.position.0, angle: ball.turning.angle };
        *ball.support = body.support;
        ball.position.0 = body.position;
        ball.velocity.0 = body.motion.velocity;
        ball.turning.angle += (body.rolled / body.radius).to_degrees();
        // A spin that nothing changed keeps its digits.
        if body.motion.rim_speed != ball.turning.spin.to_radians() * body.radius {
            ball.turning.spin = (body.motion.rim_speed / body.radius).to_degrees();
        }

        let mut impulses = BySource::default();
        impulses.0[..APPLIED].copy_from_slice(&forces.applied_impulse);
        impulses[Source::Drag] = forces.drag_impulse;
        impulses[Source::Contact] = body.normal_impulse;
        impulses[Source::Friction] = body.friction_impulse;
        ball.parts.0 = BySource(impulses.0.map(|impulse| impulse * rate));
        // A pin cancels whatever else acts.
        ball.force.0 = if body.is_movable() { ball.parts.0.0.iter().sum() } else { default() };
    }
}

pub fn close_step(
    (bodies, walls, nearby): (Res<Bodies>, Res<SolidWalls>, Res<Nearby>),
    (substep, tally): (Res<Substep>, Res<Tally>),
    mut memory: ResMut<SolverMemory>,
    mut clock: ResMut<Clock>,
    mut work: ResMut<Work>,
) {
    *memory = SolverMemory {
        loads: Loads::collect(&nearby, &bodies, &walls),
        substeps: substep.count,
        stress: substeps::stress(&nearby, &bodies, &walls),
    };
    clock.advance(substep.rules.step);
    clock.collisions += tally.impacts;
    for source in Source::ALL {
        work[source] += tally.work[source];
    }
}
