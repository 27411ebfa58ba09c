//! Resting contacts, between bodies of any shape. `kernels::solver` explains the two kicks.

use crate::model::Account;
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

use super::wet_places::WetPlaces;
use crate::kernels::body::Body;
use crate::kernels::collision::neighbours::{BALLS, Group, PLATES};
use crate::kernels::collision::shapes::Shapes;
use crate::kernels::graph;
use crate::kernels::rules::Rules;
use crate::kernels::solver::convergence::{self, Residual};
use crate::kernels::solver::formulas::Relaxation;
use crate::kernels::solver::{iteration, kicks, narrow_phase, resting, wedging};
use crate::physics::state::*;

#[derive(SystemParam)]
pub struct Contacts<'w> {
    bodies: ResMut<'w, Bodies>,
    shapes: Res<'w, BodyShapes>,
    broad_phase: ResMut<'w, BroadPhase>,
    substep: Res<'w, Substep>,
}

/// A contact is many times the work of a ball.
fn size_of_contacts(group: &Group) -> usize {
    16 * group.contacts.len()
}

impl Contacts<'_> {
    /// Works on each group of pairs, on all cores if the sum of their `size` makes that pay. `take` gets the results.
    fn map<R: Send>(
        &mut self,
        size: fn(&Group) -> usize,
        work: impl Fn(&mut [Body], &mut Group, &Shapes, &Rules) -> R + Sync,
        mut take: impl FnMut(R),
    ) {
        let work = |bodies: &mut [Body], group: &mut Group| {
            work(bodies, group, &self.shapes, &self.substep.rules)
        };
        for group in self.broad_phase.of_other_shapes() {
            take(work(&mut self.bodies.all, group));
        }
        for kind in [PLATES, BALLS] {
            self.broad_phase.solve_groups((kind, &mut self.bodies.all), size, work, &mut take);
        }
    }

    fn for_each(
        &mut self,
        size: fn(&Group) -> usize,
        work: impl Fn(&mut [Body], &mut Group, &Shapes, &Rules) + Sync,
    ) {
        self.map(size, work, |()| {});
    }

    /// The narrow phase of the plates, for these pairs of each group.
    fn find_manifolds(&mut self, indices: fn(&Group) -> Vec<u32>) {
        narrow_phase::find_manifolds(
            &mut self.broad_phase,
            (&self.shapes, &self.bodies.all),
            indices,
        );
    }

    /// One iteration of the contacts of plates, or of those between balls.
    fn iterate(&mut self, kind: usize, soft: Relaxation, residual: &mut Residual) {
        let solve = |bodies: &mut [Body], group: &mut Group| {
            iteration::iterate(bodies, &mut group.contacts, soft)
        };
        let add = |of_group| *residual = residual.and(of_group);
        self.broad_phase.solve_groups((kind, &mut self.bodies.all), size_of_contacts, solve, add);
    }
}

pub fn place_plates(mut shapes: ResMut<BodyShapes>, bodies: Res<Bodies>) {
    shapes.plates.place_all(&bodies.all);
}

/// A ball that lies deep in one that a link holds may be wedged with it. So it is hindered too, and so is any that lies deep in it.
pub fn spread_hindrance(mut bodies: ResMut<Bodies>, broad_phase: Res<BroadPhase>) {
    let is_deep = |ends: &[u32; 2]| {
        let [a, b] = ends.map(|ball| &bodies.all[ball as usize]);
        let deep = a.radius + b.radius - resting::DEEP * a.radius.min(b.radius);
        a.position.distance_squared(b.position) < deep * deep
    };
    let groups = broad_phase.groups().iter().filter(|group| group.is_of_balls());
    let pairs = groups.flat_map(|group| &group.pairs).map(|pair| [pair.a, pair.b]);
    let deep: Vec<[u32; 2]> = pairs.filter(is_deep).collect();
    let incidence = (0..).zip(&deep).flat_map(|(pair, ends)| ends.map(|ball| (ball, pair)));
    let lumps = graph::islands(deep.len(), incidence);
    let members = || lumps.iter().zip(&deep).flat_map(|(&lump, ends)| ends.map(|end| (lump, end)));
    let mut is_hindered = vec![false; deep.len()];
    for (lump, ball) in members() {
        is_hindered[lump as usize] |= bodies.all[ball as usize].is_hindered;
    }
    for (lump, ball) in members() {
        bodies.all[ball as usize].is_hindered = is_hindered[lump as usize];
    }
}

pub fn prepare_contacts(mut contacts: Contacts, mut iterations: ResMut<Iterations>) {
    *iterations = Iterations::new(resting::softness(&contacts.substep.rules));
    contacts.find_manifolds(|group| group.unpacked.clone());
    contacts.for_each(
        |group| 8 * group.unpacked.len(),
        |bodies, group, shapes, rules| {
            kicks::prepare(bodies, group, shapes, rules);
            // Balls that are about to become one need not be held apart.
            if rules.merging && group.is_of_balls() {
                group.contacts.clear();
            }
        },
    );
}

/// One iteration of the contacts with walls, bottles, solid links and plates.
pub fn solve_wall_contacts(mut contacts: Contacts, mut iterations: ResMut<Iterations>) {
    let soft = Relaxation::new(iterations.softness, contacts.substep.rules.over_relaxation());
    let ([corners, balls], bodies) =
        (contacts.broad_phase.of_other_shapes(), &mut contacts.bodies.all);
    let mut residual = iteration::iterate(bodies, &mut corners.contacts, Relaxation::new(0.0, 1.0));
    // Five digits will do, because two corners can share their friction in endless ways.
    residual.scale *= 1e6;
    let of_balls = iteration::iterate(bodies, &mut balls.contacts, soft);
    iterations.residual = iterations.residual.and(residual).and(of_balls);
    contacts.iterate(PLATES, soft, &mut iterations.residual);
}

/// One iteration of the contacts between balls.
pub fn solve_pair_contacts(mut contacts: Contacts, mut iterations: ResMut<Iterations>) {
    let soft = Relaxation::new(iterations.softness, contacts.substep.rules.over_relaxation());
    contacts.iterate(BALLS, soft, &mut iterations.residual);
}

pub fn extrapolate_contacts(mut contacts: Contacts, iterations: Res<Iterations>) {
    contacts.for_each(size_of_contacts, |bodies, group, _, _| {
        convergence::extrapolate(bodies, &mut group.contacts, iterations.momentum());
    });
}

pub fn book_contacts(mut contacts: Contacts, mut totals: ResMut<StepTotals>) {
    contacts.map(
        size_of_contacts,
        |bodies, group, _, _| kicks::book(bodies, group),
        |work| totals.work += work,
    );
}

pub fn begin_relaxing_contacts(mut contacts: Contacts, mut iterations: ResMut<Iterations>) {
    *iterations = Iterations::new(0.0);
    contacts.find_manifolds(|group| group.contacts.iter().map(|contact| contact.pair).collect());
    contacts.for_each(size_of_contacts, kicks::begin_relaxing);
}

pub fn store_contact_impulses(mut contacts: Contacts) {
    contacts.for_each(size_of_contacts, |bodies, group, _, rules| {
        kicks::store_impulses(bodies, group, rules)
    });
}

/// Position projection, for the overlaps of plates, and of balls that links or water hold.
pub fn correct_overlaps(
    mut contacts: Contacts,
    (links, fluid): (Res<Links>, Res<Fluid>),
    mut totals: ResMut<StepTotals>,
) {
    let starts = WetPlaces::of(&fluid, &contacts.bodies);
    if links.entities.is_empty() && contacts.shapes.plates.is_empty() && starts.is_empty() {
        return;
    }
    for group in contacts.broad_phase.groups() {
        totals.work[Account::Impacts] +=
            wedging::correct_overlaps(&mut contacts.bodies.all, group, &contacts.shapes);
    }
    let limit = fluid.push_out_speed * contacts.substep.rules.substep;
    totals.work[Account::Impacts] -= starts.limit_shifts(&mut contacts.bodies, limit);
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{take_steps, world_of};

    #[test]
    fn a_whole_row_of_balls_that_lie_deep_in_each_other_is_hindered_by_a_link_at_either_end() {
        let ball = |x: f64| format!("[[ball]]\nposition = [{x}, 1]\nradius = 0.1\n");
        let balls: String = [0.0, 0.15, 0.3, 0.45, 0.6, 2.0, 2.15, 5.0].map(ball).concat();
        for end in [0, 4] {
            let mut world = world_of(&format!("{balls}[[rod]]\nbetween = [{end}, 7]"));
            take_steps(&mut world, 1);
            for ball in world.resource::<Bodies>().balls() {
                assert_eq!(ball.is_hindered, ![5, 6].contains(&ball.id), "ball {}", ball.id);
            }
        }
    }
}
