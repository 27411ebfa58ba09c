//! Springs, rods and strings. `kernels::joints` explains which are forces and which are constraints.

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
    nodes.extend(bodies.iter().map(|body| {
        let velocity = body.motion.velocity;
        Node { position: body.position + velocity * (h * ahead), velocity, force: DVec2::ZERO }
    }));
    totals.work += springs::pull(springs, nodes, h, ahead);
    for (slot, node) in nodes.iter().enumerate() {
        balls.add(slot, Source::Link, node.force, h);
    }
}

pub fn correct_lengths(
    mut links: ResMut<Links>,
    mut bodies: ResMut<Bodies>,
    (walls, substep): (Res<SolidWalls>, Res<Substep>),
) {
    let Links { joints, constraints, .. } = &mut *links;
    constraints.correct_lengths(joints, &mut bodies, &walls, &substep.rules);
}

pub fn prepare_links(
    mut links: ResMut<Links>,
    mut bodies: ResMut<Bodies>,
    (substep, memory): (Res<Substep>, Res<SolverMemory>),
) {
    let (Links { joints, constraints, solids, .. }, rules) = (&mut *links, &substep.rules);
    constraints.prepare(joints, &mut bodies, rules);
    if !solids.is_empty() && !solids.is_current(&bodies, rules.substep) {
        let mut warm_start = memory.link_warm_start.clone();
        if substep.number > 1 {
            solids.store_forces(&mut warm_start, &bodies);
        }
        solids.search(&bodies, substep.step_left, &warm_start);
    }
    solids.prepare(&mut bodies, rules);
}

pub fn solve_links(
    mut links: ResMut<Links>,
    mut bodies: ResMut<Bodies>,
    substep: Res<Substep>,
    mut iterations: ResMut<Iterations>,
) {
    let of_constraints = links.constraints.iterate(&mut bodies, substep.rules.substep);
    let of_contacts = links.solids.iterate(&mut bodies, iterations.softness);
    iterations.residual = iterations.residual.and(of_constraints).and(of_contacts);
}

pub fn extrapolate_links(
    mut links: ResMut<Links>,
    mut bodies: ResMut<Bodies>,
    iterations: Res<Iterations>,
) {
    links.constraints.extrapolate(&mut bodies, iterations.momentum());
    links.solids.extrapolate(&mut bodies, iterations.momentum());
}

pub fn book_links(
    mut links: ResMut<Links>,
    mut bodies: ResMut<Bodies>,
    substep: Res<Substep>,
    mut totals: ResMut<StepTotals>,
) {
    let Links { joints, constraints, solids, .. } = &mut *links;
    totals.work += constraints.book(joints, &mut bodies, &substep.rules);
    totals.add_contact_work(solids.book(&mut bodies));
}

pub fn begin_relaxing_links(
    mut links: ResMut<Links>,
    mut bodies: ResMut<Bodies>,
    substep: Res<Substep>,
    mut totals: ResMut<StepTotals>,
) {
    let Links { joints, constraints, solids, .. } = &mut *links;
    constraints.begin_relaxing(joints, &mut bodies, &substep.rules);
    totals.impacts += solids.begin_relaxing(&mut bodies, &substep.rules);
}

pub fn store_link_impulses(
    mut links: ResMut<Links>,
    mut bodies: ResMut<Bodies>,
    substep: Res<Substep>,
) {
    links.solids.store_impulses(&mut bodies, &substep.rules);
}
