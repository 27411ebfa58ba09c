//! The forces of pair potentials. `kernels::fields::pairs` gives the law.

use bevy::math::DVec2;
use bevy::prelude::*;

use crate::kernels::body::Body;
use crate::kernels::fields::pairs::Failure;
use crate::model::{Id, Law, Source};
use crate::physics::state::fields::ActingPair;
use crate::physics::state::*;

impl ActingPair {
    /// Where its bodies will be after coasting for so long.
    pub fn places(&self, bodies: &[Body], ahead: f64) -> Vec<DVec2> {
        self.slots
            .iter()
            .map(|&slot| bodies[slot].position + bodies[slot].motion.velocity * ahead)
            .collect()
    }
}

pub fn apply_pair_potentials(
    (mut fields, mut balls, mut totals): (ResMut<Fields>, ResMut<Accumulators>, ResMut<StepTotals>),
    (bodies, substep): (Res<Bodies>, Res<Substep>),
) {
    for pair in &mut fields.pairs {
        let places = pair.places(&bodies.all, substep.to_middle());
        let mut forces = vec![DVec2::ZERO; places.len()];
        match pair.potential.add_forces(&places, &mut forces) {
            Ok(()) => {
                let each = pair.slots.iter().zip(forces);
                each.for_each(|(&slot, force)| {
                    balls.add(slot, Source::Pairs, force, substep.rules.substep)
                });
            }
            Err(Failure::TooManyPairs) => totals.fault = Some(Fault::TooManyPairs(pair.id)),
            Err(Failure::NotFinite(index)) => {
                let body = Id(bodies.all[pair.slots[index]].id);
                totals.fault = Some(Fault::Formula { law: pair.id, part: Law::POTENTIAL, body });
            }
        }
    }
}
