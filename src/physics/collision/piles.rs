//! Balls that rest on balls deep in a large pile. `kernels::solver::pile` explains the method.

use bevy::math::DVec2;
use bevy::prelude::*;

use crate::kernels::solver::formulas::Relaxation;
use crate::physics::state::{
    Bodies, BroadPhase, Iterations, Links, PileSolver, StepTotals, Substep,
};

pub fn is_open(pile: Res<PileSolver>) -> bool {
    pile.is_open
}

/// Call once all other contacts of the substep have been found.
pub fn prepare_pile(
    (mut pile, mut bodies): (ResMut<PileSolver>, ResMut<Bodies>),
    (broad_phase, links, substep): (Res<BroadPhase>, Res<Links>, Res<Substep>),
) {
    let touched = broad_phase.groups().iter().flat_map(|group| {
        let balls = if group.is_walls() { 1 } else { 2 };
        group
            .contacts
            .iter()
            .flat_map(move |contact| [contact.point.a, contact.point.b].into_iter().take(balls))
    });
    pile.set_fringe(touched.chain(links.constraints.balls()).chain(links.solids.balls()));
    pile.prepare(&mut bodies, &substep.rules);
}

pub fn solve_pile(
    mut pile: ResMut<PileSolver>,
    mut bodies: ResMut<Bodies>,
    substep: Res<Substep>,
    mut iterations: ResMut<Iterations>,
) {
    pile.iterate(
        &mut bodies,
        Relaxation::new(iterations.softness, substep.rules.over_relaxation()),
    );
    // It takes too few iterations to converge, so it does not measure its residual.
    iterations.residual.size = f64::INFINITY;
}

pub fn book_pile(
    mut pile: ResMut<PileSolver>,
    mut bodies: ResMut<Bodies>,
    substep: Res<Substep>,
    mut totals: ResMut<StepTotals>,
) {
    totals.add_contact_work(pile.finish_first_kick(&mut bodies, &substep.rules));
}

pub fn begin_relaxing_pile(
    (mut pile, mut bodies): (ResMut<PileSolver>, ResMut<Bodies>),
    substep: Res<Substep>,
) {
    pile.begin_relaxing(&mut bodies, &substep.rules);
}

pub fn store_pile_impulses(
    (mut pile, mut bodies): (ResMut<PileSolver>, ResMut<Bodies>),
    substep: Res<Substep>,
    mut totals: ResMut<StepTotals>,
) {
    totals.add_contact_work(DVec2::X * pile.end_relaxing(&mut bodies, &substep.rules));
}

pub fn close_pile(
    mut pile: ResMut<PileSolver>,
    mut bodies: ResMut<Bodies>,
    mut broad_phase: ResMut<BroadPhase>,
) {
    pile.close(&mut broad_phase, &mut bodies);
}
