//! Balls that rest on walls. `kernels::solver` explains the two kicks.

use bevy::math::DVec2;
use bevy::prelude::*;

use crate::kernels::collision::sides::Sides;
use crate::kernels::solver::formulas::Relaxation;
use crate::kernels::solver::{impulse, iteration, resting};
use crate::physics::state::{Contacts, Iterations, StepTotals};

pub fn find_wall_contacts(mut contacts: Contacts, mut iterations: ResMut<Iterations>) {
    *iterations = Iterations::new(resting::softness(contacts.rules()));
    contacts.with_walls(|sides, group, rules| resting::find(sides, group, rules));
}

pub fn solve_wall_contacts(mut contacts: Contacts, mut iterations: ResMut<Iterations>) {
    let softness = iterations.softness;
    let residual = contacts.with_walls(|sides, group, rules| {
        iteration::iterate(
            sides,
            &mut group.contacts,
            Relaxation::new(softness, rules.over_relaxation()),
        )
    });
    iterations.residual = iterations.residual.and(residual);
}

pub fn extrapolate_walls(mut contacts: Contacts, iterations: Res<Iterations>) {
    contacts.with_walls(|sides, group, _| {
        iteration::extrapolate(sides, &mut group.contacts, iterations.momentum())
    });
}

pub fn book_walls(mut contacts: Contacts, mut totals: ResMut<StepTotals>) {
    let work = contacts.with_walls(|sides, group, _| iteration::book(sides, &mut group.contacts));
    totals.add_contact_work(work);
}

/// A resting contact yields under load, and a crushing one could press a ball through a thin wall.
/// So a ball that would sink deeper than half its radius stays where it is.
pub fn stop_at_walls(mut contacts: Contacts, mut totals: ResMut<StepTotals>) {
    contacts.with_walls(|sides, group, rules| {
        for pair in &group.pairs {
            let (walls, ball) = (&*sides.walls, &sides.balls[pair.a as usize]);
            if !ball.is_movable() {
                continue;
            }
            let wall = walls.segment_at(pair.b, rules.substep);
            let start = walls.carry(pair.b, ball.position, ball.time..rules.substep);
            let end = ball.position_at(rules.substep);
            let distance = wall.distance(end);
            let too_deep = distance < ball.radius / 2.0 && distance < wall.distance(start);
            if too_deep || wall.is_crossed(start, end) {
                let axes = walls.gap(pair.b, start, ball.radius).axes;
                let (ball, wall_body) = sides.bodies(pair.a, pair.b);
                ball.fly_to(rules.substep);
                ball.position = start;
                let before = ball.motion.relative(&wall_body.motion, axes);
                let stop = DVec2::X
                    * impulse::effective_mass(ball, wall_body, axes).normal
                    * -before.x.min(0.0);
                impulse::apply(ball, wall_body, axes, stop);
                totals.add_contact_work(impulse::book(ball, wall_body, axes, stop, before));
            }
        }
    });
}

pub fn begin_relaxing_walls(mut contacts: Contacts, mut iterations: ResMut<Iterations>) {
    *iterations = Iterations::new(0.0);
    contacts.with_walls(|sides, group, rules| resting::begin_relaxing(sides, group, rules));
}

pub fn store_wall_impulses(mut contacts: Contacts, mut totals: ResMut<StepTotals>) {
    let work =
        contacts.with_walls(|sides, group, rules| resting::store_impulses(sides, group, rules));
    totals.add_contact_work(work);
}
