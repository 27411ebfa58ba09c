//! The fields that users write as formulas. `kernels::fields` gives the law.
//!
//! Their forces are taken in the middle of the substep. A magnetic field turns a free body's velocity by half its angle
//! before the flight and by half after, as in Boris's method, so it cannot change a speed, whatever the body hits on the
//! way. A contact or a link would take that turning for a blow, so a body that they hold feels q v × B as a force.

pub mod steps;

use bevy::math::DVec2;
use bevy::prelude::*;
use rayon::prelude::*;

use crate::formula::ROWS;
use crate::kernels::body::Body;
use crate::kernels::fields::edges::{self, Flight, Inside};
use crate::kernels::fields::{Effect, Field, Scratch, TestBody};
use crate::kernels::geometry::Region;
use crate::kernels::parallel::{self, BLOCK, Results};
use crate::maths;
use crate::model::{Account, Clock, Id, Ledger, Source};
use crate::physics::state::fields::{ExternalField, Member};
use crate::physics::state::*;

pub fn apply_fields(
    (mut fields, mut balls, mut totals): (ResMut<Fields>, ResMut<Accumulators>, ResMut<StepTotals>),
    (bodies, substep, clock): (Res<Bodies>, Res<Substep>, Res<Clock>),
) {
    let (ahead, h) = (substep.to_middle(), substep.rules.substep);
    let middle = Middle { bodies: &bodies.all, time: substep.start(&clock) + ahead, ahead };
    for ExternalField { id, field, members, .. } in &mut fields.external {
        let faults = for_each_block(members, &mut balls, |members, balls, first| {
            let room = &mut Room::default();
            members.chunks_mut(ROWS).find_map(|some| {
                let fault = middle.evaluate(field, some, (balls, first), room);
                for member in some.iter_mut().filter(|member| member.is_inside) {
                    let force = middle.force_on(member, &balls[member.slot - first]);
                    balls[member.slot - first].force += force;
                    member.impulse += force * h;
                }
                fault
            })
        });
        let fault = faults.into_iter().flatten().next();
        totals.fault =
            totals.fault.or(fault.map(|(body, part)| Fault::Formula { law: *id, part, body }));
    }
}

/// Shares the members among the cores. `work` gets a block of them, the stretch of `items` that their slots span, and the first slot in that.
fn for_each_block<T: Send, R: Send>(
    members: &mut [Member],
    mut items: &mut [T],
    work: impl Fn(&mut [Member], &mut [T], usize) -> R + Sync,
) -> Results<R> {
    let mut end = 0;
    let blocks = members.chunks_mut(BLOCK).map(|block| {
        let first = std::mem::replace(&mut end, block[block.len() - 1].slot + 1);
        (block, items.split_off_mut(..end - first).expect("the slots rise"), first)
    });
    parallel::map(blocks.collect::<Vec<_>>().into_par_iter(), 1, |(block, items, first)| {
        work(block, items, first)
    })
}

/// For the evaluation of a few members at a time.
#[derive(Default)]
struct Room {
    tests: Vec<TestBody>,
    effects: Vec<Effect>,
    scratch: Scratch,
}

/// The middle of the substep, which is so long `ahead` of the bodies.
struct Middle<'a> {
    bodies: &'a [Body],
    time: f64,
    ahead: f64,
}

impl Middle<'_> {
    /// A body's velocity then, under the forces so far, what holds it, and one more force.
    fn velocity(&self, member: &Member, ball: &Accumulator, more: DVec2) -> DVec2 {
        let body = &self.bodies[member.slot];
        let acceleration = (ball.force + more) * body.inverse_mass + body.support.acceleration;
        (body.motion.velocity + acceleration * self.ahead)
            / (1.0 + ball.drag() * body.inverse_mass * self.ahead)
    }

    /// Gives each member its effect. Returns a body for which a formula has no value, and the place of that formula.
    fn evaluate(
        &self,
        field: &Field,
        members: &mut [Member],
        (balls, first): (&[Accumulator], usize),
        Room { tests, effects, scratch }: &mut Room,
    ) -> Option<(Id, usize)> {
        tests.resize(members.len(), TestBody::default());
        effects.resize(members.len(), Effect::default());
        let is_magnetic = field.has_magnetic();
        for (member, test) in members.iter_mut().zip(&mut *tests) {
            let body = &self.bodies[member.slot];
            member.is_inside = field.contains(body.position);
            member.is_held = is_magnetic
                && (body.is_hindered
                    || body.support.contacts > 0
                    || body.support.acceleration != DVec2::ZERO);
            let position = body.position + body.motion.velocity * self.ahead;
            *test = TestBody { position, ..member.as_test_body(body, self.time) };
        }
        field.effects(tests, effects, scratch);
        // The midpoint method: the first evaluation serves only to find the velocity in the middle.
        if field.depends_on(&["vx", "vy"]) {
            for ((test, member), effect) in tests.iter_mut().zip(&*members).zip(&*effects) {
                let force = effect.force() + test.velocity.perp() * (member.mass * effect.gyration);
                if effect.is_finite() {
                    test.velocity = self.velocity(member, &balls[member.slot - first], force);
                }
            }
            field.effects_at_new_velocities(tests, effects, scratch);
        }
        let mut fault = None;
        for ((member, &effect), &test) in members.iter_mut().zip(&*effects).zip(&*tests) {
            member.effect = if effect.is_finite() { effect } else { Effect::default() };
            if member.is_inside && !effect.is_finite() && fault.is_none() {
                fault = Some((Id(self.bodies[member.slot].id), field.part_at_fault(test)));
            }
        }
        fault
    }

    fn force_on(&self, member: &Member, ball: &Accumulator) -> DVec2 {
        let Effect { gyration, .. } = member.effect;
        if !member.is_held || gyration == 0.0 {
            return member.effect.force();
        }
        // The velocity in the middle is itself turned by this force, which is the implicit midpoint rule.
        let (unturned, turn) =
            (self.velocity(member, ball, member.effect.force()), gyration * self.ahead);
        let velocity = (unturned + unturned.perp() * turn) / (1.0 + turn * turn);
        member.effect.force() + velocity.perp() * (member.mass * gyration)
    }
}

fn turn_by_half(member: &mut Member, body: &mut Body, h: f64) {
    if member.is_inside && !member.is_held && member.effect.gyration != 0.0 {
        let turned =
            maths::direction(member.effect.gyration * h / 2.0).rotate(body.motion.velocity);
        member.impulse += member.mass * (turned - body.motion.velocity);
        body.motion.velocity = turned;
    }
}

pub fn turn_before_flight(
    (mut fields, mut bodies): (ResMut<Fields>, ResMut<Bodies>),
    substep: Res<Substep>,
) {
    for each in fields.external.iter_mut().filter(|each| each.field.has_magnetic()) {
        for_each_block(&mut each.members, &mut bodies.all, |members, bodies, first| {
            for member in members {
                turn_by_half(member, &mut bodies[member.slot - first], substep.rules.substep);
            }
        });
    }
}

/// Takes the bodies over the fields' edges, gives them the rest of their turning, and books the work.
pub fn finish_flight_in_fields(
    (mut fields, mut bodies): (ResMut<Fields>, ResMut<Bodies>),
    (balls, substep, clock): (Res<Accumulators>, Res<Substep>, Res<Clock>),
) {
    let (h, time) = (substep.rules.substep, substep.start(&clock));
    for ExternalField { field, members, work, .. } in &mut fields.external {
        let works = for_each_block(members, &mut bodies.all, |members, bodies, first| {
            let mut work = 0.0;
            for member in members {
                let (body, start) = (&mut bodies[member.slot - first], balls[member.slot].start);
                let way = cross_edges(field, member, body, (start, time, h));
                work += member.effect.driving.dot(way);
            }
            work
        });
        *work += works.iter().sum::<f64>();
    }
    for each in &mut fields.external {
        if each.field.has_magnetic() {
            for_each_block(&mut each.members, &mut bodies.all, |members, bodies, first| {
                for member in members {
                    let body = &mut bodies[member.slot - first];
                    turn_by_half(member, body, h);
                    body.coasting.velocity = body.motion.velocity;
                }
            });
        }
    }
}

/// Returns the body's displacement while it was inside the field.
fn cross_edges(
    field: &Field,
    member: &mut Member,
    body: &mut Body,
    (start, time, h): (DVec2, f64, f64),
) -> DVec2 {
    let end = Flight {
        position: body.position,
        velocity: body.motion.velocity,
        acceleration: body.acceleration,
    };
    let is_crossed = |region: &Region| {
        region.contains(end.position) != member.is_inside
            || body.impacts == 0
                && end.after(-h).next_crossing(*region, member.is_inside, h).is_some()
    };
    let Some(region) = field.region.filter(is_crossed) else {
        return if member.is_inside { end.position - start } else { DVec2::ZERO };
    };
    let (test, scratch) = (member.as_test_body(body, time), &mut Scratch::default());
    // `steps::refract_linked_bodies` takes such a one over the step.
    let is_linked = body.is_hindered;
    let inside_at = |position: DVec2| {
        let potential =
            field.effect(TestBody { position, ..test }, scratch).potential / member.mass;
        let (acceleration, gyration) =
            (member.effect.force() / member.mass, member.effect.gyration);
        Inside {
            acceleration,
            gyration,
            potential: if potential.is_finite() && !is_linked { potential } else { 0.0 },
        }
    };
    let passage = edges::cross(region, (end, h), member.is_inside, inside_at);
    (body.position, body.motion.velocity) = (passage.end.position, passage.end.velocity);
    body.coasting.velocity = body.motion.velocity;
    member.impulse += member.mass * (passage.end.velocity - end.velocity);
    // After an impact, the flight that was gone over again did not begin at the start.
    passage.way_inside + if member.is_inside { end.after(-h).position - start } else { DVec2::ZERO }
}

/// At the end of a step.
pub fn book_fields(
    mut fields: ResMut<Fields>,
    mut balls: ResMut<Accumulators>,
    mut ledger: ResMut<Ledger>,
) {
    for each in &mut fields.external {
        if !each.members.is_empty() {
            for_each_block(
                &mut each.members,
                balls.impulses_of(Source::Fields),
                |members, impulses, first| {
                    members
                        .iter()
                        .for_each(|member| impulses[member.slot - first] += member.impulse)
                },
            );
        }
        ledger.work[Account::Fields] += each.work;
    }
    ledger.add_to_fields(fields.external.iter().map(|each| (each.id, each.work)));
}
