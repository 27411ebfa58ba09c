//! Solid links, as the water sees them.
//!
//! A link is a wall, as thick as the smaller of its two balls. It has no mass of its own, so each contact with it
//! is split between those balls by the lever rule. Their velocities are thus interpolated, and the added
//! mass is lumped at the ends.

use std::ops::ControlFlow;

use bevy::math::DVec2;

use super::solids::Solid;
use super::visibility::WallSegment;
use crate::kernels::collision::grid::{Circle, Grid};
use crate::kernels::geometry::Segment;

/// A link is made this much thicker, so that it surely hides a knot of its own size.
const SWELLING: f64 = 1.001;

#[derive(Clone, Copy, Debug)]
pub struct WetLink {
    /// The solids at its ends.
    pub ends: [u32; 2],
    /// Whether another solid link goes on from each.
    pub goes_on: [bool; 2],
}

impl WetLink {
    pub fn axis(&self, solids: &[Solid]) -> Segment {
        let [from, to] = self.ends.map(|end| solids[end as usize].centre);
        Segment { from, to }
    }

    /// The end that sets its thickness.
    pub fn smaller_end(&self, solids: &[Solid]) -> u32 {
        let [a, b] = self.ends;
        if solids[a as usize].radius <= solids[b as usize].radius { a } else { b }
    }

    pub fn radius(&self, solids: &[Solid]) -> f64 {
        solids[self.smaller_end(solids) as usize].radius
    }

    /// Each end, with its share of a force at this point.
    pub fn shares(&self, solids: &[Solid], point: DVec2) -> [(u32, f64); 2] {
        let share = self.axis(solids).nearest_share(point);
        [(self.ends[0], 1.0 - share), (self.ends[1], share)]
    }

    /// Its sides stop at the surface of a larger ball. Where a rope goes on they overlap, so that a bend opens no gap.
    fn sides(&self, piece: u32, solids: &[Solid]) -> Option<WallSegment> {
        let (Segment { from, to }, radius) = (self.axis(solids), self.radius(solids));
        let [start, end] = [0, 1].map(|end| {
            let buried = (solids[self.ends[end] as usize].radius.powi(2) - radius * radius).sqrt();
            if self.goes_on[end] { buried - radius } else { buried }
        });
        let along = (to - from).try_normalize().filter(|_| from.distance(to) > start + end)?;
        let axis = Segment { from: from + along * start, to: to - along * end };
        Some(WallSegment::new(piece, None, axis, radius * SWELLING))
    }
}

#[derive(Default)]
pub struct WetLinks {
    pub each: Vec<WetLink>,
    /// The number of the first, among the pieces of wall.
    first_piece: u32,
    /// Where each was at the start of the substep.
    pub starts: Vec<Segment>,
    grid: Grid,
}

impl WetLinks {
    pub fn locate(&mut self, solids: &[Solid], first_piece: u32) {
        self.first_piece = first_piece;
        self.starts.clear();
        self.starts.extend(self.each.iter().map(|link| link.axis(solids)));
        self.grid.rebuild(self.each.iter().zip(&self.starts).map(
            |(link, Segment { from, to })| {
                let radius = from.distance(*to) / 2.0 + 2.0 * link.radius(solids);
                (Circle { centre: from.midpoint(*to), radius }, true)
            },
        ));
    }

    pub fn of_piece(&self, piece: u32) -> &WetLink {
        &self.each[(piece - self.first_piece) as usize]
    }

    /// The indices of those that may have met this circle at the start of the substep, in order.
    pub fn near(&self, circle: Circle) -> Vec<usize> {
        let mut found = Vec::new();
        if !self.each.is_empty() {
            self.grid.overlapping(circle, |link| {
                found.push(link as usize);
                ControlFlow::Continue(())
            });
        }
        found.sort_unstable();
        found
    }

    pub fn sides_near(
        &self,
        circle: Circle,
        solids: &[Solid],
    ) -> impl Iterator<Item = WallSegment> {
        let sides = |link: usize| self.each[link].sides(self.first_piece + link as u32, solids);
        self.near(circle).into_iter().filter_map(sides)
    }

    /// The farthest that an end has moved in this substep.
    pub fn moved(&self, solids: &[Solid]) -> f64 {
        let distances = self.each.iter().zip(&self.starts).map(|(link, start)| {
            let now = link.axis(solids);
            now.from.distance(start.from).max(now.to.distance(start.to))
        });
        distances.fold(0.0, f64::max)
    }
}
