//! What every contact does before and after the iterations of each kick.

use bevy::math::DVec2;

use super::{corners, resting};
use crate::kernels::body::{Body, Motion};
use crate::kernels::collision::contact::Contact;
use crate::kernels::collision::neighbours::{Group, Pair, State};
use crate::kernels::collision::shapes::{Manifold, Shapes};
use crate::kernels::collision::walls::Walls;
use crate::kernels::rules::Rules;
use crate::model::{Account, Work};

/// The narrow phase of a group's balls, which are counted from `first`.
#[derive(Clone, Copy)]
enum NarrowPhase<'a> {
    Balls { first: u32 },
    Capsules(&'a Shapes),
}

impl<'a> NarrowPhase<'a> {
    fn of(group: &Group, shapes: &'a Shapes) -> Self {
        if group.is_of_balls() {
            Self::Balls { first: group.balls.start as u32 }
        } else {
            Self::Capsules(shapes)
        }
    }

    #[inline(always)]
    fn are_apart(self, pair: &Pair, bodies: &[Body], rules: &Rules) -> bool {
        let Self::Balls { first } = self else { return false };
        rules.are_apart(&bodies[(pair.a - first) as usize], &bodies[(pair.b - first) as usize])
    }

    #[inline(always)]
    fn manifold(self, &Pair { a, b, .. }: &Pair, bodies: &[Body]) -> Option<Manifold> {
        match self {
            Self::Balls { first } => Some(Manifold::of_balls([a - first, b - first], bodies)),
            Self::Capsules(shapes) if shapes.is_hidden(b, bodies[a as usize].position, bodies) => {
                None
            }
            Self::Capsules(shapes) => Some(shapes.manifold([a, b], bodies)),
        }
    }
}

/// Finds a group's contacts, and warm starts their first kick.
pub fn prepare(bodies: &mut [Body], group: &mut Group, shapes: &Shapes, rules: &Rules) {
    let (narrow_phase, is_of_corners) = (NarrowPhase::of(group, shapes), group.is_of_corners());
    group.contacts.clear();
    for &index in &group.unpacked {
        let pair = &mut group.pairs[index as usize];
        pair.state = State::Free;
        if pair.warm_start.x == 0.0 && narrow_phase.are_apart(pair, bodies, rules) {
            continue;
        }
        let found = if is_of_corners {
            corners::contact(pair, bodies, &shapes.walls, rules)
        } else {
            narrow_phase
                .manifold(pair, bodies)
                .and_then(|manifold| resting::contact(pair, manifold, bodies, rules))
        };
        let Some(contact) = found else {
            pair.warm_start = DVec2::ZERO;
            continue;
        };
        (pair.state, pair.contact, pair.met) = (State::Resting, group.contacts.len() as u32, true);
        let contact = group.contacts.push_mut(Contact { pair: index, ..contact });
        contact.push(bodies, pair.warm_start * (rules.substep * rules.lead));
        group.has_warm_start = true;
    }
}

/// Books the kick that has just been solved. The work of its normal and friction parts is each
/// impulse times the mean of the relative velocity before and after.
pub fn book(bodies: &mut [Body], group: &mut Group) -> Work {
    let (mut work, is_of_corners) = (Work::default(), group.is_of_corners());
    for Contact { point, impulse, booked, .. } in &mut group.contacts {
        let kick = *impulse - std::mem::replace(booked, *impulse);
        if !is_of_corners {
            point.record(bodies, kick);
        } else if point.all_bodies().any(|body| bodies[body as usize].is_movable()) {
            // Whoever drives one bottle against another does work.
            let driven =
                |body: &Body| if body.is_movable() { Motion::default() } else { body.motion };
            work[Account::Bottles] -= kick.dot(point.relative(bodies, driven));
        } else {
            // A wall has stopped the hand, whose own energy is not in the ledger.
            continue;
        }
        let before = point.relative(bodies, |body| body.coasting);
        work.add_contact(kick * before.midpoint(point.relative(bodies, |body| body.motion)));
    }
    work
}

/// After the flight, moves wedged balls a little way out of their overlaps. They gain no speed.
pub fn correct_overlaps(bodies: &mut [Body], group: &Group, walls: &Walls) {
    let balls = walls.first_body - group.balls.start;
    let bodies = &mut bodies[group.balls.start..];
    for Contact { point, mass, correction, .. } in
        group.contacts.iter().filter(|contact| contact.correction > 0.0)
    {
        point.distribute(DVec2::X * correction * mass.normal, |body, part| {
            if let Some(ball) = bodies[..balls].get_mut(body as usize) {
                // Near a pinned end of a link, the lever would move the other end very far.
                walls.displace(
                    ball,
                    (part.truncate() * ball.inverse_mass).clamp_length_max(*correction),
                );
            }
        });
    }
}

/// After the flight, drops the contacts that have ended, and warm starts the second kick of the rest.
/// Returns how many of those are impacts.
pub fn begin_relaxing(
    bodies: &mut [Body],
    group: &mut Group,
    shapes: &Shapes,
    rules: &Rules,
) -> u64 {
    let (narrow_phase, is_of_corners) = (NarrowPhase::of(group, shapes), group.is_of_corners());
    let (Group { pairs, contacts, .. }, mut impacts) = (group, 0);
    contacts.retain_mut(|contact| {
        let pair = &mut pairs[contact.pair as usize];
        let warm_start = if is_of_corners {
            corners::after_flight(contact, pair, rules)
        } else {
            let manifold = narrow_phase.manifold(pair, bodies);
            manifold
                .and_then(|manifold| resting::after_flight(contact, pair, manifold, bodies, rules))
        };
        match warm_start {
            Some(impulse) => contact.push(bodies, impulse),
            None => pair.warm_start = DVec2::ZERO,
        }
        contact.trend = DVec2::ZERO;
        impacts += u64::from(warm_start.and(contact.rebound).is_some());
        warm_start.is_some()
    });
    impacts
}

/// Keeps each lasting contact's mean force as the next warm start, and notes how it supports its bodies.
pub fn store_impulses(bodies: &mut [Body], group: &mut Group, rules: &Rules) {
    let rate = rules.substep.recip();
    for contact in &group.contacts {
        let force = if contact.rebound.is_none() { contact.impulse * rate } else { DVec2::ZERO };
        group.pairs[contact.pair as usize].warm_start = force;
        if force.x > 0.0 {
            contact.point.distribute(force, |body, part| {
                let Body { support, inverse_mass, .. } = &mut bodies[body as usize];
                support.acceleration += part.truncate() * *inverse_mass;
                support.contacts = support.contacts.saturating_add(1);
            });
        }
    }
}
