//! Copies the result of a step back to the entities.

use std::f64::consts::PI;

use bevy::ecs::query::QueryData;
use bevy::math::DVec2;
use bevy::prelude::*;
use rayon::prelude::*;

use super::Fault;
use super::workspace::*;
use super::{link_substeps, substeps};
use crate::kernels::body::Body;
use crate::kernels::loads::Loads;
use crate::kernels::parallel::{self, BLOCK};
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
#[query_data(mutable, contiguous(mutable))]
pub struct BallAtEnd {
    slot: &'static Slot,
    position: &'static mut Position,
    velocity: &'static mut Velocity,
    turning: &'static mut Turning,
    previous: &'static mut PreviousPose,
    support: &'static mut Support,
    force: &'static mut Force,
    parts: &'static mut ForceParts,
}

pub fn scatter_balls(
    mut balls: Query<BallAtEnd>,
    bodies: Res<Bodies>,
    accumulators: Res<Accumulators>,
    (solver, world): (Res<SolverSettings>, Res<WorldSettings>),
) {
    for mut table in balls.contiguous_iter_mut().expect("these components are stored in tables") {
        let motion =
            (&mut *table.position, &mut *table.velocity, &mut *table.turning, &mut *table.previous);
        let forces = (&mut *table.support, &mut *table.force, &mut *table.parts);
        let rows = (table.slot, motion.into_par_iter(), forces.into_par_iter()).into_par_iter();
        rows.with_min_len(BLOCK).for_each(|(slot, motion, (support, force, parts))| {
            let (position, velocity, turning, previous) = motion;
            let body = &bodies[slot.0 as usize];
            *previous = PreviousPose { position: position.0, angle: turning.angle };
            (position.0, velocity.0, *support) =
                (body.position, body.motion.velocity, body.support);
            turn(turning, body);
            parts.0 = mean_forces(body, (&accumulators, slot.0 as usize), &world, solver.step);
            // A pin cancels whatever else acts.
            force.0 = if body.is_movable() { parts.0.0.iter().sum() } else { DVec2::ZERO };
        });
    }
}

fn turn(turning: &mut Turning, body: &Body) {
    turning.angle += (body.rolled / body.radius).to_degrees();
    if turning.angle.abs() > limits::LARGEST {
        turning.angle %= 360.0;
    }
    // A spin that nothing changed keeps its digits.
    if body.motion.rim_speed != turning.spin.to_radians() * body.radius {
        turning.spin = (body.motion.rim_speed / body.radius).to_degrees();
    }
}

/// Each source's impulse over the length of the step.
fn mean_forces(
    body: &Body,
    (accumulators, slot): (&Accumulators, usize),
    world: &WorldSettings,
    step: f64,
) -> BySource<DVec2> {
    let (ball, rate, mut forces) = (&accumulators[slot], step.recip(), BySource::default());
    if body.is_movable() {
        forces.0 = accumulators
            .impulses
            .0
            .each_ref()
            .map(|all| all.get(slot).map_or(DVec2::ZERO, |impulse| impulse * rate));
        forces[Source::Gravity] = world.gravity * if ball.feels_gravity { ball.mass } else { 0.0 };
        forces[Source::Wind] = world.wind;
    }
    forces[Source::Link] += body.link_impulse * rate;
    forces[Source::Drag] = ball.drag_impulse * rate;
    forces[Source::Contact] = body.normal_impulse * rate;
    forces[Source::Friction] = body.friction_impulse * rate;
    forces
}

pub fn close_step(
    (bodies, walls, nearby): (Res<Bodies>, Res<SolidWalls>, Res<Nearby>),
    (links, substep, tally): (Res<Links>, Res<Substep>, Res<Tally>),
    mut memory: ResMut<SolverMemory>,
    mut clock: ResMut<Clock>,
    mut ledger: ResMut<Ledger>,
) {
    *memory = SolverMemory {
        loads: Loads::collect(&nearby, &bodies, &walls),
        grips: links.solids.grips(&bodies),
        for_ties: link_substeps::for_ties(&links, &bodies, substep.rules.step)
            .max(substep.for_ties)
            .max(substeps::SLACKENING * memory.for_ties),
        planned: substep.planned,
        substeps: substep.number,
        stress: substeps::stress(&nearby, &bodies, &walls, &links.solids)
            .max(substeps::FADING * memory.stress),
        ..std::mem::take(&mut memory)
    };
    clock.advance(substep.rules.step);
    clock.collisions += tally.impacts;
    ledger.work += tally.work;
}
