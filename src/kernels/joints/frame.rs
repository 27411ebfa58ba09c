//! A frame: the balls that rods join to a struck one.
//!
//! A rigid rod passes a blow on at once. If the struck ball took it alone, the rods would then have
//! to stop it, and even an elastic impact would lose energy.

use std::collections::BTreeSet;

use bevy::math::DVec2;

use super::chains::{self, Row};
use super::distance::DistanceConstraints;
use super::span::Span;
use crate::kernels::body::Body;

/// In a larger frame the struck ball does take the blow alone.
const MOST_RODS: usize = 256;
const MOST_SWEEPS: u32 = 64;
/// Keeps rods that say the same thing twice from dividing by zero.
const GIVE: f64 = 1e-9;

pub struct Frame {
    /// Those that can move, in order.
    pub balls: Vec<u32>,
    rows: Vec<Row>,
}

impl DistanceConstraints {
    /// The frame of these balls as it stands at `now`, if rods hold any.
    pub fn frame(&self, struck: &[u32], balls: &[Body], now: f64) -> Option<Frame> {
        if struck.iter().all(|&ball| self.rods.at(ball).is_empty()) {
            return None;
        }
        let (mut members, mut rows, mut reached) =
            (BTreeSet::new(), BTreeSet::new(), struck.to_vec());
        while let Some(ball) = reached.pop() {
            if balls[ball as usize].is_movable() && members.insert(ball) {
                let whole = |link: u32| is_rigid(&self.rows[link as usize]);
                for edge in self.rods.at(ball).iter().filter(|edge| whole(edge.link)) {
                    rows.insert(edge.link as usize);
                    reached.push(edge.far_end);
                }
            }
            if rows.len() > MOST_RODS {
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
        (!rows.is_empty()).then(|| Frame { balls: members.into_iter().collect(), rows })
    }

    /// The velocity that the rods add to each of a frame's balls, when blows give some of them these.
    pub fn reaction(&mut self, frame: &mut Frame, impacts: &[(u32, DVec2)]) -> Vec<DVec2> {
        for row in &mut frame.rows {
            row.restart(0.0, GIVE * row.inverse_mass(), [f64::NEG_INFINITY, f64::INFINITY]);
        }
        impacts.iter().for_each(|&(ball, velocity)| self.trial[ball as usize] += velocity);
        chains::settle(&mut frame.rows, &mut self.trial, MOST_SWEEPS);
        impacts.iter().for_each(|&(ball, velocity)| self.trial[ball as usize] -= velocity);
        frame.balls.iter().map(|&ball| std::mem::take(&mut self.trial[ball as usize])).collect()
    }
}

/// Whether it is an unbroken rod, or a spring that is nearly as stiff.
fn is_rigid(row: &Row) -> bool {
    row.bounds[0] < 0.0 && row.compliance < 0.02 * row.inverse_mass()
}
