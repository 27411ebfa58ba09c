//! Copies the result of a step back to the entities.

use std::f64::consts::TAU;

use bevy::ecs::query::QueryData;
use bevy::math::DVec2;
use bevy::prelude::*;
use rayon::prelude::*;

use super::state::force_parts::mean_forces;
use super::state::*;
use super::{joints, substeps};
use crate::kernels::body::Body;
use crate::kernels::prefetch::{AHEAD, prefetch};
use crate::maths;

use crate::kernels::parallel::{self, BLOCK};
use crate::model::*;

/// Stops a step that has lost a ball: to numbers beyond the limits, or through a wall of the arena.
/// The same pass counts the balls that rest on something.
pub fn check_balls(
    (bodies, arena): (Res<Bodies>, Res<Enclosure>),
    at_start: Query<(&Slot, &Position)>,
    mut totals: ResMut<StepTotals>,
) {
    let bodies = bodies.balls();
    let is_held = |place: DVec2| arena.is_none_or(|arena| arena.contains(place));
    let blocks = parallel::map_ranges(bodies.len(), |range| {
        bodies[range].iter().fold((false, 0), |(any_lost, supported), ball| {
            let is_lost = !ball.is_within_limits() || !is_held(ball.position) && ball.hits_walls;
            (
                any_lost | is_lost,
                supported + usize::from((ball.support.contacts > 0) & ball.is_movable()),
            )
        })
    });
    totals.supported = blocks.iter().map(|block| block.1).sum();
    if !blocks.iter().any(|block| block.0) {
        return;
    }
    let faults = at_start.iter().filter_map(|(slot, start)| {
        let ball = &bodies[slot.0 as usize];
        let has_escaped = ball.hits_walls && is_held(start.0) && !is_held(ball.position);
        match ball.is_within_limits() {
            false => Some((ball.id, Fault::NotFinite(Id(ball.id)))),
            true => has_escaped.then_some((ball.id, Fault::Escaped(Id(ball.id)))),
        }
    });
    totals.fault = totals.fault.or(faults.min_by_key(|fault| fault.0).map(|fault| fault.1));
}

#[derive(QueryData)]
#[query_data(mutable, contiguous(mutable))]
pub struct BallAtEnd {
    slot: &'static Slot,
    mass: &'static Mass,
    roles: &'static Roles,
    position: &'static mut Position,
    velocity: &'static mut Velocity,
    turning: &'static mut Turning,
    previous: &'static mut PreviousPose,
    support: &'static mut Support,
    force: &'static mut MeanForce,
}

pub fn scatter_balls(
    mut balls: Query<BallAtEnd>,
    bodies: Res<Bodies>,
    accumulators: Res<Accumulators>,
    (solver, shapes, broad_phase): (Res<SolverSettings>, Res<BodyShapes>, Res<BroadPhase>),
    mut memory: ResMut<SolverMemory>,
) {
    let tables: Vec<_> =
        balls.contiguous_iter_mut().expect("these components are stored in tables").collect();
    let scatter = || {
        tables.into_iter().for_each(|table| {
            scatter_table(table, (bodies.balls(), &accumulators), solver.step.recip())
        })
    };
    // The warm start is stored by one core, so the others scatter meanwhile.
    let file = || {
        if !memory.keeps_pairs() {
            broad_phase.store_forces(&mut memory.warm_start, &shapes)
        }
    };
    parallel::join(bodies.ball_count, scatter, file);
}

/// `rate` is one over the length of the step.
fn scatter_table(
    mut table: BallAtEndContiguousItem,
    (bodies, accumulators): (&[Body], &Accumulators),
    rate: f64,
) {
    let (slots, masses, roles) = (table.slot, table.mass, table.roles);
    let blocks = (
        table.position.par_chunks_mut(BLOCK),
        table.velocity.par_chunks_mut(BLOCK),
        table.turning.par_chunks_mut(BLOCK),
        table.previous.par_chunks_mut(BLOCK),
        table.support.par_chunks_mut(BLOCK),
        table.force.par_chunks_mut(BLOCK),
    );
    parallel::map(blocks.into_par_iter().enumerate(), 1, |(block, columns)| {
        let (positions, velocities, turnings, previous, supports, forces) = columns;
        for (index, row) in (0..positions.len()).zip(block * BLOCK..) {
            if let Some(ahead) = slots.get(row + AHEAD) {
                bodies[ahead.0 as usize].prefetch_all();
                accumulators
                    .varying_impulses()
                    .for_each(|(_, each)| prefetch(&each[ahead.0 as usize]));
                if accumulators.has_drag() {
                    prefetch(&accumulators[ahead.0 as usize].drag_impulse);
                }
            }
            let (slot, position, turning) =
                (slots[row].0 as usize, &mut positions[index], &mut turnings[index]);
            let body = &bodies[slot];
            previous[index] = PreviousPose { position: position.0, angle: turning.angle };
            (position.0, velocities[index].0) = (body.position, body.motion.velocity);
            supports[index] = body.support;
            turn(turning, body);
            let weighed = if roles[row].feels_gravity { masses[row].0 } else { 0.0 };
            let mut net = DVec2::ZERO;
            // A pin cancels whatever else acts.
            if body.is_movable() {
                mean_forces((body, weighed), (accumulators, slot), rate, |_, force| net += force);
            }
            forces[index].0 = net;
        }
    });
}

#[inline]
fn turn(turning: &mut Turning, body: &Body) {
    let is_vast = body.angle.abs() > limits::LARGEST_ANGLE;
    maths::store_angle(&mut turning.angle, if is_vast { body.angle % TAU } else { body.angle });
    maths::store_angle(&mut turning.spin, body.motion.spin);
}

pub fn close_step(
    (bodies, shapes, broad_phase): (Res<Bodies>, Res<BodyShapes>, Res<BroadPhase>),
    (pile, quality): (Res<PileSolver>, Res<Quality>),
    (links, substep, totals): (Res<Links>, Res<Substep>, Res<StepTotals>),
    mut memory: ResMut<SolverMemory>,
    mut clock: ResMut<Clock>,
    mut ledger: ResMut<Ledger>,
) {
    let for_links =
        joints::substeps::for_constraints(&links, &bodies.all, substep.rules.step, &quality);
    *memory = SolverMemory {
        pile_iterations: substep.rules.pile_iterations,
        for_whip: for_links.for_whip,
        for_constraints: for_links
            .granted
            .max(substep.for_constraints)
            .max(substeps::CONSTRAINT_SUBSTEP_DECAY * memory.for_constraints),
        supported: (totals.supported as f64).max(substeps::STRESS_DECAY * memory.supported),
        compromises: memory.compromises.and(totals.compromises),
        planned: substep.planned,
        substeps: substep.number,
        stress: substeps::stress(&broad_phase, &bodies.all, &shapes.links, pile.stresses)
            .max(substeps::stress_decay(&substep.rules) * memory.stress),
        ..std::mem::take(&mut memory)
    };
    clock.advance(substep.rules.step);
    clock.collisions += totals.impacts;
    ledger.work += totals.work;
}
