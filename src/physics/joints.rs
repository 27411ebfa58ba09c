//! Springs, rods, strings and joints. `kernels::joints` explains which are forces and which are constraints.

pub mod substeps;
pub mod transfer;

use bevy::math::DVec2;
use bevy::prelude::*;

use super::state::*;
use crate::kernels::joints::springs::{self, Node};
use crate::model::Source;

/// F = k · stretch + c · (rate of stretch), along the spring.
///
/// Like attraction, it is taken where the balls will be halfway through the substep.
pub fn apply_springs(
    mut links: ResMut<Links>,
    (substep, bodies): (Res<Substep>, Res<Bodies>),
    (mut balls, mut totals): (ResMut<Accumulators>, ResMut<StepTotals>),
) {
    let Links { springs, nodes, .. } = &mut *links;
    nodes.clear();
    if springs.is_empty() {
        return;
    }
    let (h, ahead) = (substep.rules.substep, 1.0 - substep.rules.lead);
    nodes.extend(bodies.balls().iter().map(|body| {
        let velocity = body.motion.velocity;
        Node { position: body.position + velocity * (h * ahead), velocity, force: DVec2::ZERO }
    }));
    totals.work += springs::pull(springs, nodes, h, ahead);
    for (slot, node) in nodes.iter().enumerate() {
        balls.add(slot, Source::Link, node.force, h);
    }
}

pub fn correct_positions(
    mut links: ResMut<Links>,
    mut bodies: ResMut<Bodies>,
    (shapes, substep): (Res<BodyShapes>, Res<Substep>),
) {
    let Links { joints, constraints, .. } = &mut *links;
    constraints.distance.correct_lengths(joints, &mut bodies.all, &shapes.walls, &substep.rules);
    constraints.articulation.correct_positions(&mut bodies.all, &shapes.walls, &substep.rules);
}

pub fn prepare_links(mut links: ResMut<Links>, mut bodies: ResMut<Bodies>, substep: Res<Substep>) {
    let Links { joints, constraints, .. } = &mut *links;
    constraints.distance.prepare(joints, &mut bodies.all, &substep.rules);
    constraints.articulation.prepare(&mut bodies.all, &substep.rules);
}

pub fn solve_links(
    mut links: ResMut<Links>,
    mut bodies: ResMut<Bodies>,
    substep: Res<Substep>,
    mut iterations: ResMut<Iterations>,
) {
    let of_links = links.constraints.distance.iterate(&mut bodies.all, substep.rules.substep);
    let of_joints = links.constraints.articulation.iterate(&mut bodies.all, substep.rules.substep);
    iterations.residual = iterations.residual.and(of_links).and(of_joints);
}

pub fn extrapolate_links(
    mut links: ResMut<Links>,
    mut bodies: ResMut<Bodies>,
    iterations: Res<Iterations>,
) {
    links.constraints.distance.extrapolate(&mut bodies.all, iterations.momentum());
    links.constraints.articulation.extrapolate(&mut bodies.all, iterations.momentum());
}

pub fn book_links(
    mut links: ResMut<Links>,
    mut bodies: ResMut<Bodies>,
    substep: Res<Substep>,
    mut totals: ResMut<StepTotals>,
) {
    let Links { joints, constraints, .. } = &mut *links;
    totals.work += constraints.distance.book(joints, &mut bodies.all, &substep.rules);
    totals.work += constraints.articulation.book(&mut bodies.all, &substep.rules);
    totals.compromises.note_if(constraints.articulation.is_strained, Compromise::StrainedJoint);
    totals.compromises.note_if(constraints.articulation.has_stiff_spring, Compromise::StiffSpring);
}

pub fn begin_relaxing_links(
    mut links: ResMut<Links>,
    mut bodies: ResMut<Bodies>,
    substep: Res<Substep>,
) {
    let Links { joints, constraints, .. } = &mut *links;
    constraints.distance.begin_relaxing(joints, &mut bodies.all, &substep.rules);
    constraints.articulation.begin_relaxing(&mut bodies.all, &substep.rules);
}
