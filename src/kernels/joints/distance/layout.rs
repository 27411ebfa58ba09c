//! Splits the graph of distance constraints into chains, each of which has a tridiagonal system.

use bevy::math::DVec2;

use super::{DistanceConstraint, DistanceConstraints};
use crate::kernels::body::Body;
use crate::kernels::graph::Graph;
use crate::kernels::joints::Joint;
use crate::kernels::joints::chains::Row;
use crate::model::LinkKind;

impl DistanceConstraints {
    /// Makes a distance constraint of each of the `chosen` joints.
    pub fn new(chosen: &[u32], joints: &[Joint], balls: &[Body]) -> Self {
        let mut constraints = Self::default();
        if chosen.is_empty() {
            return constraints;
        }
        let numbered = chosen.iter().map(|&index| (index, joints[index as usize].ends));
        let graph = Graph::new(balls.len(), numbered);
        let mut used = vec![false; joints.len()];
        // The chain that last passed through each ball, by the number of its first row.
        let mut passed = vec![usize::MAX; balls.len()];
        // So many of each ball's first edges are used. Skipping them keeps a hub of n rods from costing n².
        let mut skipped = vec![0; balls.len()];
        let mut open_edges = |ball: u32, used: &[bool]| {
            let (edges, skipped) = (graph.at(ball), &mut skipped[ball as usize]);
            *skipped +=
                edges[*skipped..].iter().take_while(|edge| used[edge.link as usize]).count();
            &edges[*skipped..]
        };
        // A chain that starts at a loose end or a pin runs the whole length of a rope.
        let is_end =
            |ball: u32| graph.at(ball).len() % 2 == 1 || !balls[ball as usize].is_movable();
        let ends = chosen.iter().flat_map(|&index| joints[index as usize].ends);
        for start in ends.clone().filter(|&ball| is_end(ball)).chain(ends) {
            while let Some(first) = open_edges(start, &used).first() {
                let (chain, kind) = (constraints.rows.len(), joints[first.link as usize].kind);
                let (mut ball, mut next) = (start, Some(first));
                while let Some(edge) = next {
                    let row = Row::new([ball, edge.far_end], balls, constraints.rows.len() > chain);
                    constraints.add(edge.link, row, &graph, joints, balls);
                    (used[edge.link as usize], passed[ball as usize]) = (true, chain);
                    ball = edge.far_end;
                    // A string may go slack, which would cut a chain, so each string is a chain by
                    // itself.
                    let goes_on = kind != LinkKind::String && balls[ball as usize].is_movable();
                    next = open_edges(ball, &used).iter().take_while(|_| goes_on).find(|edge| {
                        !used[edge.link as usize]
                            && joints[edge.link as usize].kind == kind
                            && passed[edge.far_end as usize] != chain
                    });
                }
            }
        }
        let rods = (0..).zip(constraints.constraints.iter().zip(&constraints.rows));
        let rods = rods.filter(|(_, (constraint, _))| {
            joints[constraint.joint as usize].kind != LinkKind::String
        });
        constraints.rods = Graph::new(balls.len(), rods.map(|(index, (_, row))| (index, row.ends)));
        constraints.trial_velocities = vec![DVec2::ZERO; balls.len()];
        constraints
    }

    fn add(&mut self, joint: u32, mut row: Row, graph: &Graph, joints: &[Joint], balls: &[Body]) {
        let of_end = |end: usize| graph.at(row.ends[end]).len() as f64 * row.inverse_masses[end];
        self.constraints.push(DistanceConstraint {
            joint,
            transverse_inverse_mass: of_end(0) + of_end(1),
            ..DistanceConstraint::default()
        });
        row.span = row.span_in(&joints[joint as usize], balls);
        self.rows.push(row);
    }
}
