//! Balls that rest on balls. `kernels::resting` explains the two kicks.

use bevy::prelude::*;

use super::workspace::{Contacts, Sweeps, Tally};
use crate::kernels::resting::{self, Correction};

pub fn find_pair_contacts(mut contacts: Contacts) {
    contacts.sized(
        |group| 8 * group.loose.len(),
        |sides, group, rules| {
            resting::find(sides, group, rules);
            // Balls that are about to become one need not be held apart.
            if rules.merging {
                group.contacts.clear();
            }
        },
    );
}

pub fn push_pairs_apart(mut contacts: Contacts, mut sweeps: ResMut<Sweeps>) {
    let softness = sweeps.softness;
    let corrections = contacts.between_balls(|sides, group, rules| {
        resting::sweep(sides, &mut group.contacts, softness, rules.overshoot())
    });
    sweeps.correction = corrections.into_iter().fold(sweeps.correction, Correction::and);
}

pub fn extrapolate_pairs(mut contacts: Contacts, sweeps: Res<Sweeps>) {
    contacts.between_balls(|sides, group, _| {
        resting::extrapolate(sides, &mut group.contacts, sweeps.momentum())
    });
}

pub fn book_pairs(mut contacts: Contacts, mut tally: ResMut<Tally>) {
    let work = contacts.between_balls(|sides, group, _| resting::book(sides, &mut group.contacts));
    tally.add_contact_work(work.into_iter().sum());
}

pub fn begin_relaxing_pairs(mut contacts: Contacts) {
    contacts.between_balls(|sides, group, rules| resting::begin_relaxing(sides, group, rules));
}

pub fn keep_pair_loads(mut contacts: Contacts, mut tally: ResMut<Tally>) {
    let work =
        contacts.between_balls(|sides, group, rules| resting::keep_loads(sides, group, rules));
    tally.add_contact_work(work.into_iter().sum());
}
