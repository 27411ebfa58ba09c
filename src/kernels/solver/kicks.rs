//! What every contact does before and after the iterations of each kick.

use bevy::math::DVec2;

use super::narrow_phase::NarrowPhase;
use super::resting;
use crate::kernels::body::Body;
use crate::kernels::collision::contact::Contact;
use crate::kernels::collision::neighbours::{Group, State};
use crate::kernels::collision::shapes::Shapes;
use crate::kernels::collision::walls::Walls;
use crate::kernels::filter::{WORD, passing};
use crate::kernels::rules::Rules;
use crate::model::{Account, Work};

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
        resting::hold_hooked(bodies, &mut group.contacts);
    }
}

/// Books the impulses and the work of the kick that has just been solved.
pub fn book(bodies: &mut [Body], group: &mut Group) -> Work {
    let mut work = Work::default();
    for Contact { point, impulse, booked, rolling, .. } in &mut group.contacts {
        let kick = *impulse - std::mem::replace(booked, *impulse);
        if point.kind.is_stop() {
            // A wall has stopped the hand, whose own energy is not in the ledger.
            continue;
        }
        point.record(bodies, kick);
        let before = point.relative(bodies, |body| body.coasting);
        point.book(kick, before.midpoint(point.relative(bodies, |body| body.motion)), &mut work);
        if rolling.arm > 0.0 {
            let twist = rolling.impulse - std::mem::replace(&mut rolling.booked, rolling.impulse);
            for (body, twist) in point.bodies.into_iter().zip([-twist, twist]) {
                let body = &mut bodies[body as usize];
                body.angular_impulse += twist;
                work[Account::Friction] += twist * body.coasting.spin.midpoint(body.motion.spin);
            }
        }
    }
    work
}

/// After the flight, moves wedged balls a little way out of their overlaps. They gain no speed.
/// Returns the work that this did against the forces on them.
pub fn correct_overlaps(bodies: &mut [Body], group: &Group, walls: &Walls) -> f64 {
    let mut work = 0.0;
    let balls = walls.first_body - group.balls.start;
    let bodies = &mut bodies[group.balls.start..];
    for Contact { point, mass, correction, .. } in
        group.contacts.iter().filter(|contact| contact.correction > 0.0)
    {
        point.distribute(DVec2::X * correction * mass.normal, |body, part| {
            if let Some(ball) = bodies[..balls].get_mut(body as usize) {
                if ball.plate.is_some() {
                    ball.angle += part.z * ball.inverse_inertia;
                }
                // Near a pinned end of a link, the lever would move the other end very far.
                let way = (part.truncate() * ball.inverse_mass).clamp_length_max(*correction);
                let start = ball.position;
                walls.displace(ball, way);
                if ball.position != start {
                    work -= ball.pull.dot(way) / ball.inverse_mass;
                }
            }
        });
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
