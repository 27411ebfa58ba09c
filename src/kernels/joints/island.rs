//! The island of an impact: the balls that rods join to a struck one.
//!
//! A rigid rod transmits an impulse instantly. If the struck ball took it alone, the rods would
//! then have to stop that ball, and even an elastic impact would lose energy. So the rods' reaction
//! is solved with the impact, such that no rod's rate of stretch changes.

use std::collections::BTreeMap;

use bevy::math::{DVec2, DVec3};
use bevy::platform::collections::HashSet;

use super::Reaction;
use super::distance::DistanceConstraints;
use super::forests::{self, Row};
use super::span::Span;
use crate::kernels::body::Body;
use crate::kernels::graph::Edge;

const MAX_ITERATIONS: u32 = 64;
/// A relative compliance that keeps redundant rods from causing a division by zero.
const REGULARISATION: f64 = 1e-9;

/// The limit on the work of passing blows on in a step. Beyond it, a struck ball takes the impulse alone.
#[derive(Clone, Copy, Debug, Default)]
pub struct BlowBudget {
    /// An island of up to this many rods is always solved.
    pub small_island: usize,
    /// What is left for larger ones, in rods times iterations.
    pub left: usize,
    /// Whether a blow has not been passed on.
    pub has_run_out: bool,
}

impl DistanceConstraints {
    /// The rows of the rods that join any of these balls to others, in order. `None` if they are more than `most`.
    fn island(&self, struck: &[u32], balls: &[Body], most: usize) -> Option<Vec<usize>> {
        let (mut members, mut rows, mut stack) = (HashSet::new(), Vec::new(), struck.to_vec());
        while let Some(ball) = stack.pop() {
            if balls[ball as usize].is_movable() && members.insert(ball) {
                let is_new = |edge: &&Edge| {
                    is_rigid(&self.rows[edge.link as usize]) && !members.contains(&edge.far_end)
                };
                for edge in self.rods.at(ball).iter().filter(is_new) {
                    rows.push(edge.link as usize);
                    stack.push(edge.far_end);
                }
            }
            if rows.len() > most {
                return None;
            }
        }
        rows.sort_unstable();
        Some(rows)
    }

    /// A rigid copy of a row, as it lies at the time `now`.
    fn rigid_row(&self, index: usize, balls: &[Body], now: f64) -> Row {
        let mut row = self.rows[index];
        row.span = Span::between(row.ends.map(|end| balls[end as usize].position_at(now)));
        row.restart(0.0, REGULARISATION * row.inverse_mass(), [f64::NEG_INFINITY, f64::INFINITY]);
        row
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
        let BlowBudget { small_island, left, .. } = self.blow_budget;
        let Some(indices) = self.island(&struck, balls, small_island.max(left)) else {
            self.blow_budget = BlowBudget { small_island, left: 0, has_run_out: true };
            return;
        };
        let mut rows: Vec<Row> =
            indices.iter().map(|&index| self.rigid_row(index, balls, now)).collect();
        for &(ball, impulse) in held {
            self.trial_velocities[ball as usize] +=
                impulse.truncate() * balls[ball as usize].inverse_mass;
        }
        let iterations =
            forests::solve(&mut rows, &mut self.trial_velocities, &mut self.nodes, MAX_ITERATIONS);
        if rows.len() > small_island {
            self.blow_budget.left = left.saturating_sub(rows.len() * iterations as usize);
        }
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
