//! Splits the graph of distance constraints into layers, each of which is a forest that can be solved directly.

use std::collections::VecDeque;

use bevy::math::DVec2;

use super::{DistanceConstraint, DistanceConstraints};
use crate::kernels::body::Body;
use crate::kernels::graph::Graph;
use crate::kernels::joints::Joint;
use crate::kernels::joints::forests::{Node, Row};
use crate::model::LinkKind;

/// So many spanning forests hold nearly all of any net whose links do not cross.
const FORESTS: u32 = 3;

/// A joint's place among the rows.
#[derive(Clone, Copy)]
struct Branch {
    joint: u32,
    /// The child and the parent.
    ends: [u32; 2],
    layer: u32,
    /// The index of one of its tree's joints.
    tree: u32,
}

impl DistanceConstraints {
    /// Makes a distance constraint of each of the `chosen` joints.
    pub fn new(chosen: &[u32], joints: &[Joint], balls: &[Body]) -> Self {
        if chosen.is_empty() {
            return Self::default();
        }
        let mut degrees = vec![0.0; balls.len()];
        let ends = chosen.iter().flat_map(|&index| joints[index as usize].ends);
        ends.for_each(|end| degrees[end as usize] += 1.0);
        let with_row = |&Branch { joint, ends, layer, tree }: &Branch| {
            let mut row = Row::new(ends, balls, [layer, tree]);
            row.span = row.span_in(&joints[joint as usize], balls);
            let of_end = |end: usize| degrees[ends[end] as usize] * row.inverse_masses[end];
            let transverse_inverse_mass = of_end(0) + of_end(1);
            (DistanceConstraint { joint, transverse_inverse_mass, ..Default::default() }, row)
        };
        let layers = layers(chosen, joints, balls);
        let (constraints, rows) = layers.iter().map(with_row).unzip();
        let rods = (0..).zip(&layers).filter_map(|(row, &Branch { joint, ends, .. })| {
            (joints[joint as usize].kind != LinkKind::String).then_some((row, ends))
        });
        Self {
            constraints,
            rows,
            rods: Graph::new(balls.len(), rods),
            trial_velocities: vec![DVec2::ZERO; balls.len()],
            nodes: vec![Node::UNUSED; balls.len()],
            ..Self::default()
        }
    }
}

/// The `chosen` joints, in the order in which they are solved.
fn layers(chosen: &[u32], joints: &[Joint], balls: &[Body]) -> Vec<Branch> {
    let alone =
        |&joint: &u32| Branch { joint, ends: joints[joint as usize].ends, layer: 0, tree: joint };
    let mut rest: Vec<Branch> = chosen.iter().map(alone).collect();
    let mut layers = Vec::with_capacity(chosen.len());
    for layer in 0..FORESTS {
        let forest = take_spanning_forest(&mut rest, balls).into_iter().rev();
        layers.extend(forest.map(|branch| Branch { layer, ..branch }));
    }
    // Each of the rest is a layer by itself.
    let apart = rest.into_iter().zip(FORESTS..);
    layers.extend(apart.map(|(branch, layer)| Branch { layer, ..branch }));
    layers
}

/// Takes out as many links as close no loop, by breadth-first search, and returns them from the roots to the leaves. A
/// pinned ball passes nothing on, so it is a leaf of each tree that reaches it, as often as it does.
fn take_spanning_forest(links: &mut Vec<Branch>, balls: &[Body]) -> Vec<Branch> {
    if links.is_empty() {
        return Vec::new();
    }
    let graph = Graph::new(balls.len(), (0..).zip(links.iter().map(|link| link.ends)));
    let is_movable = |ball: u32| balls[ball as usize].is_movable();
    let (mut is_reached, mut is_taken) = (vec![false; balls.len()], vec![false; links.len()]);
    let (mut forest, mut queue) = (Vec::new(), VecDeque::new());
    // A tree that grows from beside a pin follows the shortest ways by which a load can reach it.
    let pinned = links.iter().filter(|link| !link.ends.into_iter().all(is_movable));
    for root in pinned.chain(&*links).flat_map(|link| link.ends).filter(|&ball| is_movable(ball)) {
        if !std::mem::replace(&mut is_reached[root as usize], true) {
            queue.push_back(root);
        }
        let mut tree = None;
        while let Some(parent) = queue.pop_front() {
            for edge in graph.at(parent) {
                let (link, child) = (edge.link as usize, edge.far_end);
                if is_movable(child) {
                    if std::mem::replace(&mut is_reached[child as usize], true) {
                        continue;
                    }
                    queue.push_back(child);
                }
                is_taken[link] = true;
                let tree = *tree.get_or_insert(links[link].joint);
                forest.push(Branch { ends: [child, parent], tree, ..links[link] });
            }
        }
    }
    let mut is_taken = is_taken.into_iter();
    links.retain(|_| is_taken.next() == Some(false));
    forest
}
