//! Reads the formulas of the fields, and finds the bodies that each acts on.

use bevy::math::DVec2;
use bevy::prelude::*;
use rayon::prelude::*;

use crate::kernels::fields::Field;
use crate::kernels::fields::pairs::PairPotential;
use crate::kernels::parallel::{self, BLOCK};
use crate::model::*;
use crate::physics::state::fields::{ActingPair, ExternalField, Magnet, Member};
use crate::physics::state::*;

pub fn gather_fields(
    poles: Query<(&Slot, &Poles)>,
    names: Query<(&Slot, &Id, &Appearance)>,
    (lab, constants, world): (Res<Lab>, Res<Constants>, Res<WorldSettings>),
    (bodies, balls): (Res<Bodies>, Res<Accumulators>),
    mut fields: ResMut<Fields>,
) {
    let mut with_poles: Vec<(usize, Poles)> = poles
        .iter()
        .filter(|each| *each.1 != default())
        .map(|(slot, poles)| (slot.0 as usize, *poles))
        .collect();
    with_poles.sort_unstable_by_key(|each| each.0);
    let charges: Vec<_> = with_poles
        .iter()
        .map(|(slot, poles)| (*slot, poles.charge))
        .filter(|each| each.1 != 0.0)
        .collect();
    let magnets = with_poles.iter().filter(|each| each.1.magnet != DVec2::ZERO);
    let magnets = magnets
        .map(|&(slot, poles)| Magnet { slot, moment: poles.magnet, angular_impulse: 0.0 })
        .collect();

    let slots_of = |law: &Law| -> Vec<usize> {
        if law.on.is_none() {
            return (0..bodies.ball_count).collect();
        }
        let named = names.iter().filter(|(_, id, look)| law.acts_on(**id, &look.name));
        let mut slots: Vec<usize> = named.map(|each| each.0.0 as usize).collect();
        slots.sort_unstable();
        slots
    };
    // The lists of the last step are filled again.
    let (mut spare, gravity) =
        (std::mem::take(&mut fields.external).into_iter(), world.gravity.length());
    let external =
        lab.of_kind(InstrumentKind::Field).filter_map(|Instrument { id, law, .. }| {
            let field = Field::read(law, &constants, gravity).ok()?;
            let (mut members, is_mechanical) =
                (spare.next().map(|old| old.members).unwrap_or_default(), field.is_mechanical());
            let charge_of = |slot: usize| {
                charges
                    .binary_search_by_key(&slot, |each| each.0)
                    .map_or(0.0, |place| charges[place].1)
            };
            let feels_it = |member: &Member| {
                balls[member.slot].is_movable && (is_mechanical || member.charge != 0.0)
            };
            let slots = slots_of(law);
            members.resize(slots.len(), default());
            let blocks = members.par_chunks_mut(BLOCK).zip(slots.par_chunks(BLOCK));
            let do_all_feel_it = parallel::map(blocks, 1, |(members, slots)| {
                for (member, &slot) in members.iter_mut().zip(slots) {
                    *member = Member {
                        slot,
                        mass: balls[slot].mass,
                        charge: charge_of(slot),
                        was_inside: field.region.is_some()
                            && field.contains(bodies.all[slot].position),
                        ..default()
                    };
                }
                members.iter().all(feels_it)
            });
            if do_all_feel_it.contains(&false) {
                members.retain(feels_it);
            }
            Some(ExternalField { id: *id, field, members, work: 0.0 })
        });
    let pairs = lab.of_kind(InstrumentKind::Pair).filter_map(|Instrument { id, law, .. }| {
        Some(ActingPair {
            id: *id,
            potential: PairPotential::read(law, &constants, gravity).ok()?,
            slots: slots_of(law),
        })
    });
    *fields = Fields {
        external: external.collect(),
        pairs: pairs.collect(),
        charges,
        magnets,
        rate: 0.0,
        holds_until: 0,
    };
}
