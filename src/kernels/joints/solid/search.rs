//! Which balls are near enough to a solid link to meet it.

use std::collections::BTreeMap;
use std::ops::ControlFlow;

use bevy::math::DVec2;

use super::{Candidate, Touch};
use crate::kernels::body::Body;
use crate::kernels::collision::grid::{Circle, Grid};
use crate::kernels::geometry::Segment;
use crate::kernels::joints::Joint;
use crate::kernels::joints::graph::Graph;

/// The force between a link and a ball, by their ids.
pub type Grips = BTreeMap<(u32, u32), DVec2>;

#[derive(Default)]
pub struct Solids {
    /// Each solid link's id and ends.
    links: Vec<(u32, [u32; 2])>,
    graph: Graph,
    /// Balls of one piece pass through that piece's own links.
    pieces: Vec<u32>,
    /// For each ball, the circle that its centre is expected to stay in.
    ranges: Vec<Circle>,
    pub(super) candidates: Vec<Candidate>,
    pub(super) touches: Vec<Touch>,
}

impl Solids {
    pub fn new(joints: &[Joint], balls: &[Body]) -> Self {
        let solid = joints.iter().filter(|joint| joint.solid && joint.pulley.is_none());
        let mut links: Vec<_> = solid.map(|joint| (joint.id, joint.ends)).collect();
        if links.is_empty() {
            return Self::default();
        }
        let graph = Graph::new(balls.len(), links.iter().copied());
        let pieces = graph.pieces();
        // With no ball outside a link's own piece, there is nothing for it to meet.
        let mut present =
            balls.iter().zip(&pieces).filter(|(ball, _)| ball.collides).map(|(_, piece)| *piece);
        let first = present.next();
        if present.all(|piece| Some(piece) == first) {
            links.retain(|(_, ends)| first.is_some_and(|piece| piece != pieces[ends[0] as usize]));
        }
        Self { links, graph, pieces, ..Self::default() }
    }

    pub fn is_empty(&self) -> bool {
        self.links.is_empty()
    }

    pub fn holds(&self, ball: u32) -> bool {
        !self.graph.at(ball).is_empty()
    }

    /// Whether every ball will still be in its range at the end of a substep `h` long.
    pub fn is_current(&self, balls: &[Body], h: f64) -> bool {
        let within = |(ball, range): (&Body, &Circle)| {
            ball.position_at(h).distance_squared(range.centre) <= range.radius.powi(2) / 2.0
        };
        !self.ranges.is_empty() && balls.iter().zip(&self.ranges).all(within)
    }

    /// Lists the balls and links that may meet within `time`, and gives them their loads.
    pub fn search(&mut self, balls: &[Body], time: f64, grips: &Grips) {
        let range = |ball: &Body| Circle {
            centre: ball.position,
            radius: ball.radius + 2.0 * ball.motion.velocity.length() * time,
        };
        self.ranges = balls.iter().map(range).collect();
        let reach = |ball: u32| self.ranges[ball as usize].radius + balls[ball as usize].radius;
        let bar = |[a, b]: [u32; 2]| {
            let line = Segment { from: balls[a as usize].position, to: balls[b as usize].position };
            (line, reach(a).max(reach(b)))
        };
        let mut grid = Grid::default();
        grid.rebuild(self.links.iter().map(|&(_, ends)| {
            let (line, room) = bar(ends);
            let radius = line.from.distance(line.to) / 2.0 + room;
            (Circle { centre: line.from.midpoint(line.to), radius }, true)
        }));
        let piece_of = |ends: [u32; 2]| self.pieces[ends[0] as usize];
        let first = piece_of(self.links[0].1);
        let only_piece = self.links.iter().all(|link| piece_of(link.1) == first).then_some(first);
        self.candidates.clear();
        for ((index, ball), &piece) in (0..).zip(balls).zip(&self.pieces) {
            if !ball.collides || only_piece == Some(piece) {
                continue;
            }
            grid.overlapping(Circle { centre: ball.position, radius: reach(index) }, |found| {
                let (link, ends) = self.links[found as usize];
                if piece_of(ends) != piece {
                    let (line, room) = bar(ends);
                    if line.distance(ball.position) <= room + reach(index) {
                        let load = grips.get(&(link, ball.id)).copied().unwrap_or_default();
                        self.candidates.push(Candidate { ball: index, link, ends, load });
                    }
                }
                ControlFlow::Continue(())
            });
        }
    }

    pub fn grips(&self, balls: &[Body]) -> Grips {
        let loaded = self.candidates.iter().filter(|candidate| candidate.load.x > 0.0);
        loaded.map(|each| ((each.link, balls[each.ball as usize].id), each.load)).collect()
    }
}
