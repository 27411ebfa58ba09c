//! The island of an impact: the balls that rods join to a struck one.
//!
//! A rigid rod transmits an impulse instantly. If the struck ball took it alone, the rods would
//! then have to stop that ball, and even an elastic impact would lose energy. So the rods' reaction
//! is solved with the impact, such that no rod's rate of stretch changes.

use std::collections::{BTreeMap, BTreeSet};

use bevy::math::{DVec2, DVec3};

use super::Reaction;
use super::distance::DistanceConstraints;
use super::forests::{self, Row};
use super::span::Span;
use crate::kernels::body::Body;

/// In a larger island, the struck ball takes the impulse alone.
const MAX_RODS: usize = 256;
const MAX_ITERATIONS: u32 = 64;
/// A relative compliance that keeps redundant rods from causing a division by zero.
const REGULARISATION: f64 = 1e-9;

impl DistanceConstraints {
    /// The rods that join any of these balls to others, with their indices, as they lie at the time `now`.
    fn island(
        &self,
        struck: &[u32],
        balls: &[Body],
        now: f64,
    ) -> Option<(BTreeSet<usize>, Vec<Row>)> {
        if struck.iter().all(|&ball| self.rods.at(ball).is_empty()) {
            return None;
        }
        let (mut members, mut rows, mut stack) =
            (BTreeSet::new(), BTreeSet::new(), struck.to_vec());
        while let Some(ball) = stack.pop() {
            if balls[ball as usize].is_movable() && members.insert(ball) {
                let is_rigid_link = |link: u32| is_rigid(&self.rows[link as usize]);
                for edge in self.rods.at(ball).iter().filter(|edge| is_rigid_link(edge.link)) {
                    rows.insert(edge.link as usize);
                    stack.push(edge.far_end);
                }
            }
            if rows.len() > MAX_RODS {
                return None;
            }
        }
        let row = |&index: &usize| {
            let mut row = self.rows[index];
            row.span = Span::between(row.ends.map(|end| balls[end as usize].position_at(now)));
            row.restart(
                0.0,
                REGULARISATION * row.inverse_mass(),
                [f64::NEG_INFINITY, f64::INFINITY],
            );
            row
        };
        let copies = rows.iter().map(row).collect();
        Some((rows, copies))
    }

    /// Adds the impulses with which the rods answer a blow.
    pub(super) fn react(
        &mut self,
        blow: &[(u32, DVec3)],
        balls: &[Body],
        now: f64,
        reaction: &mut Reaction,
    ) {
        let held = blow.iter().filter(|part| !self.rods.at(part.0).is_empty());
        let struck: Vec<u32> = held.clone().map(|part| part.0).collect();
        let Some((indices, mut rows)) = self.island(&struck, balls, now) else { return };
        for &(ball, impulse) in held {
            self.trial_velocities[ball as usize] +=
                impulse.truncate() * balls[ball as usize].inverse_mass;
        }
        forests::solve(&mut rows, &mut self.trial_velocities, &mut self.nodes, MAX_ITERATIONS);
        let mut impulses: BTreeMap<u32, DVec3> = BTreeMap::new();
        for (index, row) in indices.into_iter().zip(&rows) {
            self.note_load(index, row.impulse, reaction);
            for (end, direction) in row.ends.into_iter().zip(row.span.directions) {
                *impulses.entry(end).or_default() += (direction * row.impulse).extend(0.0);
            }
        }
        impulses
            .keys()
            .chain(&struck)
            .for_each(|&ball| self.trial_velocities[ball as usize] = DVec2::ZERO);
        reaction.impulses.extend(impulses);
    }
}

/// Whether it is an unbroken rod, or a spring that is nearly as stiff.
fn is_rigid(row: &Row) -> bool {
    row.bounds[0] < 0.0 && row.compliance < 0.02 * row.inverse_mass()
}
