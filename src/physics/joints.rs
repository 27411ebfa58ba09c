//! Springs, rods, strings and joints. `kernels::joints` explains which are forces and which are constraints.

pub mod substeps;
pub mod transfer;

use bevy::prelude::*;
use rayon::prelude::*;

use super::state::*;
use crate::kernels::parallel::{self, BLOCK};
use crate::model::Source;

/// F = k · stretch + c · (rate of stretch), along the spring.
///
/// Like attraction, it is taken where the balls will be halfway through the substep.
pub fn apply_springs(
    mut links: ResMut<Links>,
    (substep, bodies): (Res<Substep>, Res<Bodies>),
    (mut balls, mut totals): (ResMut<Accumulators>, ResMut<StepTotals>),
) {
    if links.springs.is_empty() {
        return;
    }
    let (h, springs) = (substep.rules.substep, &mut links.springs);
    totals.work += springs.pull(bodies.balls(), h, 1.0 - substep.rules.lead);
    parallel::map(balls.blocks(Source::Link, h).enumerate(), 1, |(number, mut block)| {
        for index in 0..block.balls.len() {
            block.add(index, springs.force_on((number * BLOCK + index) as u32));
        }
    });
}

pub fn correct_positions(
    mut links: ResMut<Links>,
    mut bodies: ResMut<Bodies>,
    (shapes, substep): (Res<BodyShapes>, Res<Substep>),
) {
    let Links { joints, constraints, .. } = &mut *links;
    constraints.distance.correct_lengths(joints, &mut bodies.all, &shapes.walls, &substep.rules);
    for each in &mut constraints.articulations.each {
        each.correct_positions(&mut bodies.all, &shapes.walls, &substep.rules);
    }
}

pub fn prepare_links(mut links: ResMut<Links>, mut bodies: ResMut<Bodies>, substep: Res<Substep>) {
    let Links { joints, constraints, .. } = &mut *links;
    constraints.distance.prepare(joints, &mut bodies.all, &substep.rules);
    constraints.articulations.prepare(&mut bodies.all, &substep.rules);
}

pub fn solve_links(
    mut links: ResMut<Links>,
    mut bodies: ResMut<Bodies>,
    substep: Res<Substep>,
    mut iterations: ResMut<Iterations>,
) {
    let of_links = links.constraints.distance.iterate(&mut bodies.all, substep.rules.substep);
    let of_joints = links.constraints.articulations.iterate(&mut bodies.all, substep.rules.substep);
    iterations.residual = iterations.residual.and(of_links).and(of_joints);
}

pub fn extrapolate_links(
    mut links: ResMut<Links>,
    mut bodies: ResMut<Bodies>,
    iterations: Res<Iterations>,
) {
    links.constraints.distance.extrapolate(&mut bodies.all, iterations.momentum());
    links.constraints.articulations.extrapolate(&mut bodies.all, iterations.momentum());
}

pub fn book_links(
    mut links: ResMut<Links>,
    mut bodies: ResMut<Bodies>,
    substep: Res<Substep>,
    mut totals: ResMut<StepTotals>,
) {
    let Links { joints, constraints, .. } = &mut *links;
    totals.work += constraints.distance.book(joints, &mut bodies.all, &substep.rules);
    totals.compromises.note_if(constraints.distance.is_strained, Compromise::StrainedJoint);
    for each in &mut constraints.articulations.each {
        totals.work += each.book(&mut bodies.all, &substep.rules);
        totals.compromises.note_if(each.is_strained, Compromise::StrainedJoint);
        totals.compromises.note_if(each.has_stiff_spring, Compromise::StiffSpring);
    }
}

pub fn begin_relaxing_links(
    mut links: ResMut<Links>,
    mut bodies: ResMut<Bodies>,
    substep: Res<Substep>,
) {
    let Links { joints, constraints, .. } = &mut *links;
    constraints.distance.begin_relaxing(joints, &mut bodies.all, &substep.rules);
    constraints.articulations.begin_relaxing(&mut bodies.all, &substep.rules);
}
