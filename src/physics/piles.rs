//! Balls that rest on balls deep in a large pile. `kernels::pile` explains how they differ.

use bevy::math::DVec2;
use bevy::prelude::*;

use super::workspace::{Bodies, Heap, Links, Nearby, Substep, Sweeps, Tally};

pub fn is_open(pile: Res<Heap>) -> bool {
    pile.is_open
}

/// Call once all other contacts of the substep have been found.
pub fn begin_holding_pile(
    (mut pile, mut bodies): (ResMut<Heap>, ResMut<Bodies>),
    (nearby, links, substep): (Res<Nearby>, Res<Links>, Res<Substep>),
) {
    let touched = nearby.groups().iter().flat_map(|group| {
        let balls = if group.is_walls() { 1 } else { 2 };
        group.contacts.iter().flat_map(move |contact| contact.sides().into_iter().take(balls))
    });
    pile.set_fringe(touched.chain(links.ties.balls()).chain(links.solids.balls()));
    pile.begin_holding(&mut bodies, &substep.rules);
}

pub fn push_pile_apart(
    mut pile: ResMut<Heap>,
    mut bodies: ResMut<Bodies>,
    substep: Res<Substep>,
    mut sweeps: ResMut<Sweeps>,
) {
    pile.sweep(&mut bodies, sweeps.softness, substep.rules.overshoot());
    // Its sweeps are too few to settle, so it does not measure them.
    sweeps.correction.size = f64::INFINITY;
}

pub fn book_pile(
    mut pile: ResMut<Heap>,
    mut bodies: ResMut<Bodies>,
    substep: Res<Substep>,
    mut tally: ResMut<Tally>,
) {
    tally.add_contact_work(pile.end_holding(&mut bodies, &substep.rules));
}

pub fn begin_relaxing_pile(
    (mut pile, mut bodies): (ResMut<Heap>, ResMut<Bodies>),
    substep: Res<Substep>,
) {
    pile.begin_relaxing(&mut bodies, &substep.rules);
}

pub fn keep_pile_loads(
    (mut pile, mut bodies): (ResMut<Heap>, ResMut<Bodies>),
    substep: Res<Substep>,
    mut tally: ResMut<Tally>,
) {
    tally.add_contact_work(DVec2::X * pile.end_relaxing(&mut bodies, &substep.rules));
}

pub fn close_pile(mut pile: ResMut<Heap>, mut bodies: ResMut<Bodies>, mut nearby: ResMut<Nearby>) {
    pile.close(&mut nearby, &mut bodies);
}
