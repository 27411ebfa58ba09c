//! Balls that rest on balls. `kernels::solver` explains the two kicks.

use bevy::prelude::*;

use crate::kernels::solver::formulas::Relaxation;
use crate::kernels::solver::iteration::{self, Residual};
use crate::kernels::solver::resting;
use crate::physics::state::*;

pub fn find_pair_contacts(mut contacts: Contacts) {
    contacts.sized(
        |group| 8 * group.unpacked.len(),
        |sides, group, rules| {
            resting::find(sides, group, rules);
            // Balls that are about to become one need not be held apart.
            if rules.merging {
                group.contacts.clear();
            }
        },
    );
}

pub fn solve_pair_contacts(mut contacts: Contacts, mut iterations: ResMut<Iterations>) {
    let softness = iterations.softness;
    let residuals = contacts.between_balls(|sides, group, rules| {
        iteration::iterate(
            sides,
            &mut group.contacts,
            Relaxation::new(softness, rules.over_relaxation()),
        )
    });
    iterations.residual = residuals.into_iter().fold(iterations.residual, Residual::and);
}

pub fn extrapolate_pairs(mut contacts: Contacts, iterations: Res<Iterations>) {
    contacts.between_balls(|sides, group, _| {
        iteration::extrapolate(sides, &mut group.contacts, iterations.momentum())
    });
}

pub fn book_pairs(mut contacts: Contacts, mut totals: ResMut<StepTotals>) {
    let work =
        contacts.between_balls(|sides, group, _| iteration::book(sides, &mut group.contacts));
    totals.add_contact_work(work.into_iter().sum());
}

pub fn begin_relaxing_pairs(mut contacts: Contacts) {
    contacts.between_balls(|sides, group, rules| resting::begin_relaxing(sides, group, rules));
}

pub fn store_pair_impulses(mut contacts: Contacts, mut totals: ResMut<StepTotals>) {
    let work =
        contacts.between_balls(|sides, group, rules| resting::store_impulses(sides, group, rules));
    totals.add_contact_work(work.into_iter().sum());
}

/// Position projection, for the overlaps of balls that links or water hold.
pub fn correct_overlaps(
    mut bodies: ResMut<Bodies>,
    (walls, broad_phase, substep): (Res<SolidWalls>, Res<BroadPhase>, Res<Substep>),
    (links, fluid): (Res<Links>, Res<Fluid>),
) {
    let immersed = if fluid.entities.is_empty() { &[] } else { &fluid.immersed[..] };
    if links.joints.is_empty() && immersed.is_empty() {
        return;
    }
    let starts: Vec<_> = immersed.iter().map(|&(slot, _)| (slot, bodies[slot].position)).collect();
    for group in broad_phase.groups() {
        resting::correct_overlaps(group, &mut bodies, &walls);
    }
    links.solids.correct_overlaps(&mut bodies, &walls);
    // A ball that was moved quickly through water would strike it like a piston.
    let farthest = fluid.push_out_speed * substep.rules.substep;
    for (slot, start) in starts {
        bodies[slot].position = start + (bodies[slot].position - start).clamp_length_max(farthest);
    }
}
