//! What every contact does before and after the iterations of each kick.

use bevy::math::DVec2;

use super::narrow_phase::NarrowPhase;
use super::{resting, rolling, wedging};
use crate::kernels::body::Body;
use crate::kernels::collision::contact::Contact;
use crate::kernels::collision::neighbours::{Group, State};
use crate::kernels::collision::shapes::Shapes;
use crate::kernels::filter::{WORD, passing};
use crate::kernels::rules::Rules;
use crate::model::Work;

/// Finds a group's contacts, and warm starts their first kick.
pub fn prepare(bodies: &mut [Body], group: &mut Group, shapes: &Shapes, rules: &Rules) {
    let mut narrow_phase = NarrowPhase::of(group, shapes, rules);
    group.contacts.clear();
    for some in group.unpacked.chunks(WORD) {
        let may_rest = |index: u32| {
            let pair = &mut group.pairs[index as usize];
            pair.state = State::Free;
            (pair.warm_start.x != 0.0) | !narrow_phase.are_apart(pair, bodies, rules)
        };
        for index in passing(some, may_rest) {
            let pair = &mut group.pairs[index as usize];
            let found = narrow_phase
                .manifold(index, pair, bodies)
                .and_then(|manifold| resting::contact(pair, manifold, bodies, rules));
            let Some(contact) = found else {
                pair.warm_start = DVec2::ZERO;
                continue;
            };
            (pair.state, pair.contact, pair.met) =
                (State::Resting, group.contacts.len() as u32, true);
            let contact = group.contacts.push_mut(Contact { pair: index, ..contact });
            if !shapes.roughness.each.is_empty() {
                shapes.roughness.apply(contact, pair, (bodies, group.balls.start), rules);
            }
            contact.push(bodies, pair.warm_start * (rules.substep * rules.lead));
            group.has_warm_start = true;
        }
    }
    if group.is_of_corners() {
        wedging::hold_hooked(bodies, &mut group.contacts);
    }
}

/// Books the impulses and the work of the kick that has just been solved.
pub fn book(bodies: &mut [Body], group: &mut Group) -> Work {
    let mut work = Work::default();
    for contact in &mut group.contacts {
        let Contact { point, impulse, booked, .. } = contact;
        let kick = *impulse - std::mem::replace(booked, *impulse);
        if point.kind.is_stop() {
            // A wall has stopped the hand, whose own energy is not in the ledger.
            continue;
        }
        point.record(bodies, kick);
        let before = point.relative(bodies, |body| body.coasting);
        point.book(kick, before.midpoint(point.relative(bodies, |body| body.motion)), &mut work);
        if contact.rolling.arm > 0.0 {
            rolling::book(bodies, contact, &mut work);
        }
    }
    work
}

/// After the flight, drops the contacts that have ended, and warm starts the second kick of the rest.
pub fn begin_relaxing(bodies: &mut [Body], group: &mut Group, shapes: &Shapes, rules: &Rules) {
    let mut narrow_phase = NarrowPhase::of(group, shapes, rules);
    let Group { pairs, contacts, .. } = group;
    contacts.retain_mut(|contact| {
        let pair = &mut pairs[contact.pair as usize];
        let warm_start = narrow_phase
            .manifold(contact.pair, pair, bodies)
            .and_then(|manifold| resting::after_flight(contact, pair, manifold, bodies, rules));
        match warm_start {
            Some(impulse) => contact.push(bodies, impulse),
            None => pair.warm_start = DVec2::ZERO,
        }
        contact.trend = DVec2::ZERO;
        warm_start.is_some()
    });
}

/// Keeps each lasting contact's mean force as the next warm start, and notes how it supports its bodies.
pub fn store_impulses(bodies: &mut [Body], group: &mut Group, rules: &Rules) {
    let rate = rules.substep.recip();
    for contact in &group.contacts {
        let force = contact.impulse * rate;
        group.pairs[contact.pair as usize].warm_start = force;
        if force.x > 0.0 {
            contact.point.distribute(force, |body, part| {
                let acceleration = contact.point.response(bodies, body, part).truncate();
                let support = &mut bodies[body as usize].support;
                support.acceleration += acceleration;
                support.contacts = support.contacts.saturating_add(1);
            });
        }
    }
}
