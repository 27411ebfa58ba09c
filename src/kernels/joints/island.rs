//! The island of an impact: the balls that rods join to a struck one.
//!
//! A rigid rod transmits an impulse instantly. If the struck ball took it alone, the rods would
//! then have to stop that ball, and even an elastic impact would lose energy. So the rods' reaction
//! is solved with the impact, such that no rod's rate of stretch changes.

use std::collections::BTreeSet;

use bevy::math::DVec2;

use super::chains::{self, Row};
use super::distance::DistanceConstraints;
use super::span::Span;
use crate::kernels::body::Body;

/// In a larger island, the struck ball takes the impulse alone.
const MAX_RODS: usize = 256;
const MAX_ITERATIONS: u32 = 64;
/// A relative compliance that keeps redundant rods from causing a division by zero.
const REGULARISATION: f64 = 1e-9;

pub struct Island {
    /// Its movable balls, in order of index.
    pub balls: Vec<u32>,
    rows: Vec<Row>,
}

impl DistanceConstraints {
    /// The island of these balls at the time `now`, if rods hold any of them.
    pub fn island(&self, struck: &[u32], balls: &[Body], now: f64) -> Option<Island> {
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
            row.continues = row.continues && rows.contains(&(index - 1));
            row.span =
                Span::between(row.ends.map(|end| balls[end as usize].position_at(now)), None);
            row
        };
        let rows: Vec<Row> = rows.iter().map(row).collect();
        (!rows.is_empty()).then(|| Island { balls: members.into_iter().collect(), rows })
    }

    /// The velocity that the rods add to each of an island's balls, when an impact gives some of
    /// them these changes of velocity.
    pub fn reaction(
        &mut self,
        island: &mut Island,
        velocity_changes: &[(u32, DVec2)],
    ) -> Vec<DVec2> {
        for row in &mut island.rows {
            row.restart(
                0.0,
                REGULARISATION * row.inverse_mass(),
                [f64::NEG_INFINITY, f64::INFINITY],
            );
        }
        velocity_changes
            .iter()
            .for_each(|&(ball, velocity)| self.trial_velocities[ball as usize] += velocity);
        chains::solve(&mut island.rows, &mut self.trial_velocities, MAX_ITERATIONS);
        velocity_changes
            .iter()
            .for_each(|&(ball, velocity)| self.trial_velocities[ball as usize] -= velocity);
        island
            .balls
            .iter()
            .map(|&ball| std::mem::take(&mut self.trial_velocities[ball as usize]))
            .collect()
    }
}

/// Whether it is an unbroken rod, or a spring that is nearly as stiff.
fn is_rigid(row: &Row) -> bool {
    row.bounds[0] < 0.0 && row.compliance < 0.02 * row.inverse_mass()
}
