//! The broad phase of solid links: which balls are near enough to a solid link to meet it.

use std::ops::ControlFlow;

use super::{Candidate, LinkPoint};
use crate::kernels::body::Body;
use crate::kernels::collision::contact::Contact;
use crate::kernels::collision::grid::{Circle, Grid};
use crate::kernels::collision::warm_start::{ContactId, WarmStart};
use crate::kernels::geometry::Segment;
use crate::kernels::joints::Joint;
use crate::kernels::joints::graph::Graph;

#[derive(Default)]
pub struct Solids {
    /// Each solid link's id and ends.
    links: Vec<(u32, [u32; 2])>,
    graph: Graph,
    /// Each ball's connected component. Balls pass through their own component's links.
    components: Vec<u32>,
    /// For each ball, the circle that its centre is expected to stay in.
    ranges: Vec<Circle>,
    pub(super) candidates: Vec<Candidate>,
    pub(super) contacts: Vec<Contact<LinkPoint>>,
}

impl Solids {
    pub fn new(joints: &[Joint], balls: &[Body]) -> Self {
        let solid = joints.iter().filter(|joint| joint.solid && joint.pulley.is_none());
        let mut links: Vec<_> = solid.map(|joint| (joint.id, joint.ends)).collect();
        if links.is_empty() {
            return Self::default();
        }
        let graph = Graph::new(balls.len(), links.iter().copied());
        let components = graph.components();
        // With no ball outside a link's own component, there is nothing for it to meet.
        let mut present = balls
            .iter()
            .zip(&components)
            .filter(|(ball, _)| ball.collides)
            .map(|(_, component)| *component);
        let first = present.next();
        if present.all(|component| Some(component) == first) {
            links.retain(|(_, ends)| {
                first.is_some_and(|component| component != components[ends[0] as usize])
            });
        }
        Self { links, graph, components, ..Self::default() }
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

    /// Lists the balls and links that may meet within `time`, and gives them their warm starts.
    pub fn search(&mut self, balls: &[Body], time: f64, warm_start: &WarmStart) {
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
        let component_of = |ends: [u32; 2]| self.components[ends[0] as usize];
        let first = component_of(self.links[0].1);
        let only_component =
            self.links.iter().all(|link| component_of(link.1) == first).then_some(first);
        self.candidates.clear();
        for ((index, ball), &component) in (0..).zip(balls).zip(&self.components) {
            if !ball.collides || only_component == Some(component) {
                continue;
            }
            grid.overlapping(Circle { centre: ball.position, radius: reach(index) }, |found| {
                let (link, ends) = self.links[found as usize];
                if component_of(ends) != component {
                    let (line, room) = bar(ends);
                    if line.distance(ball.position) <= room + reach(index) {
                        let warm_start = warm_start.force(ContactId::new(link, ball.id, 0));
                        self.candidates.push(Candidate { ball: index, link, ends, warm_start });
                    }
                }
                ControlFlow::Continue(())
            });
        }
    }

    pub fn store_forces(&self, warm_start: &mut WarmStart, balls: &[Body]) {
        warm_start.replace(self.candidates.iter().map(|each| {
            (ContactId::new(each.link, balls[each.ball as usize].id, 0), each.warm_start)
        }));
    }
}
