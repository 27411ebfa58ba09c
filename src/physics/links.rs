//! Springs, rods and strings. `kernels::links` explains which are forces and which are ties.

use bevy::math::DVec2;
use bevy::prelude::*;

use super::workspace::*;
use crate::kernels::links::springs::{self, Knot};
use crate::model::Source;

/// F = k · stretch + c · (rate of stretch), along the spring.
///
/// Like attraction, it is taken where the balls will be halfway through the substep.
pub fn apply_springs(
    mut links: ResMut<Links>,
    (substep, bodies): (Res<Substep>, Res<Bodies>),
    (mut balls, mut tally): (ResMut<Accumulators>, ResMut<Tally>),
) {
    let Links { springs, knots, .. } = &mut *links;
    knots.clear();
    if springs.is_empty() {
        return;
    }
    let (h, ahead) = (substep.rules.substep, 1.0 - substep.rules.lead);
    knots.extend(bodies.iter().map(|body| {
        let velocity = body.motion.velocity;
        Knot { position: body.position + velocity * (h * ahead), velocity, force: DVec2::ZERO }
    }));
    tally.work += springs::pull(springs, knots, h, ahead);
    for (slot, knot) in knots.iter().enumerate() {
        balls.add(slot, Source::Link, knot.force, h);
    }
}

pub fn realign_ties(
    mut links: ResMut<Links>,
    mut bodies: ResMut<Bodies>,
    (walls, substep): (Res<SolidWalls>, Res<Substep>),
) {
    let Links { bonds, ties, .. } = &mut *links;
    ties.realign(bonds, &mut bodies, &walls, &substep.rules);
}

pub fn begin_holding_links(
    mut links: ResMut<Links>,
    mut bodies: ResMut<Bodies>,
    (substep, memory): (Res<Substep>, Res<SolverMemory>),
) {
    let (Links { bonds, ties, solids, .. }, rules) = (&mut *links, &substep.rules);
    ties.begin_holding(bonds, &mut bodies, rules);
    if !solids.is_empty() && !solids.is_current(&bodies, rules.substep) {
        let grips = if substep.number == 1 { memory.grips.clone() } else { solids.grips(&bodies) };
        solids.search(&bodies, substep.step_left, &grips);
    }
    solids.begin_holding(&mut bodies, rules);
}

pub fn pull_links(
    mut links: ResMut<Links>,
    mut bodies: ResMut<Bodies>,
    substep: Res<Substep>,
    mut sweeps: ResMut<Sweeps>,
) {
    let of_ties = links.ties.sweep(&mut bodies, substep.rules.substep);
    let of_touches = links.solids.sweep(&mut bodies, sweeps.softness);
    sweeps.correction = sweeps.correction.and(of_ties).and(of_touches);
}

pub fn extrapolate_links(
    mut links: ResMut<Links>,
    mut bodies: ResMut<Bodies>,
    sweeps: Res<Sweeps>,
) {
    links.ties.extrapolate(&mut bodies, sweeps.momentum());
    links.solids.extrapolate(&mut bodies, sweeps.momentum());
}

pub fn book_links(
    mut links: ResMut<Links>,
    mut bodies: ResMut<Bodies>,
    substep: Res<Substep>,
    mut tally: ResMut<Tally>,
) {
    let Links { bonds, ties, solids, .. } = &mut *links;
    tally.work += ties.book(bonds, &mut bodies, &substep.rules);
    tally.add_contact_work(solids.book(&mut bodies));
}

pub fn begin_relaxing_links(
    mut links: ResMut<Links>,
    mut bodies: ResMut<Bodies>,
    substep: Res<Substep>,
    mut tally: ResMut<Tally>,
) {
    let Links { bonds, ties, solids, .. } = &mut *links;
    ties.begin_relaxing(bonds, &mut bodies, &substep.rules);
    tally.impacts += solids.begin_relaxing(&mut bodies, &substep.rules);
}

pub fn keep_link_loads(
    mut links: ResMut<Links>,
    mut bodies: ResMut<Bodies>,
    substep: Res<Substep>,
) {
    links.solids.keep_loads(&mut bodies, &substep.rules);
}
