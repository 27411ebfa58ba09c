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
        let bodies = group.contacts.iter().flat_map(|contact| contact.point.all_bodies());
        bodies.map(|body| body + group.balls.start as u32)
    });
    let touched = touched.filter(|&body| (body as usize) < bodies.ball_count);
    let jointed = links
        .constraints
        .articulations
        .each
        .iter()
        .flat_map(|each| each.bodies())
        .filter(|&body| (body as usize) < bodies.ball_count);
    pile.set_fringe(touched.chain(links.constraints.distance.balls()).chain(jointed));
    pile.prepare(bodies.balls_mut(), &substep.rules);
}

pub fn solve_pile(
    mut pile: ResMut<PileSolver>,
    mut bodies: ResMut<Bodies>,
    substep: Res<Substep>,
    mut iterations: ResMut<Iterations>,
) {
    pile.iterate(
        bodies.balls_mut(),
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
    totals.work.add_contact(pile.finish_first_kick(bodies.balls_mut(), &substep.rules));
}

pub fn begin_relaxing_pile(
    (mut pile, mut bodies): (ResMut<PileSolver>, ResMut<Bodies>),
    substep: Res<Substep>,
) {
    pile.begin_relaxing(bodies.balls_mut(), &substep.rules);
}

pub fn store_pile_impulses(
    (mut pile, mut bodies): (ResMut<PileSolver>, ResMut<Bodies>),
    substep: Res<Substep>,
    mut totals: ResMut<StepTotals>,
) {
    totals.work.add_contact(DVec2::X * pile.end_relaxing(bodies.balls_mut(), &substep.rules));
}

pub fn close_pile(
    mut pile: ResMut<PileSolver>,
    mut bodies: ResMut<Bodies>,
    mut broad_phase: ResMut<BroadPhase>,
) {
    pile.close(&mut broad_phase, bodies.balls_mut());
}
