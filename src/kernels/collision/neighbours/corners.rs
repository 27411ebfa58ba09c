//! The corners' part of the Verlet list.

use bevy::math::DMat3;

use super::Pair;
use crate::kernels::body::Body;
use crate::kernels::collision::corners::{self, Corner};
use crate::kernels::collision::walls::Walls;
use crate::kernels::geometry::Segment;

/// Each corner and piece that may meet before the skins are renewed.
pub fn pairs(bodies: &[Body], walls: &Walls) -> Vec<Pair> {
    let mut pairs = Vec::new();
    let mover_of = |piece: u32| walls.mover_of(piece).map(|mover| &walls.movers[mover]);
    let stoppable = walls.movers.iter().zip(&bodies[walls.first_mover()..]);
    for (mover, body) in stoppable.filter(|(mover, _)| mover.mobility != DMat3::ZERO) {
        let (own, margin) = (&mover.pieces, corners::MARGIN * corners::size([body; 2]));
        // Two that can be stopped find each other twice, and the earlier takes the pair.
        let is_taken = |piece: u32| {
            piece < own.end && mover_of(piece).is_some_and(|other| other.mobility != DMat3::ZERO)
        };
        let mut near: Vec<u32> = walls
            .near(body.position, body.radius + mover.skin + margin)
            .filter(|&piece| !is_taken(piece))
            .collect();
        if !body.is_movable() {
            // A held body that was put across a wall can be taken off it.
            let is_across = |other: u32| {
                own.clone().any(|piece| cross(walls.segment(piece), walls.segment(other), margin))
            };
            let across: Vec<u32> = near
                .iter()
                .filter(|&&other| is_across(other))
                .map(|&other| walls.body_of(other))
                .collect();
            near.retain(|&other| !across.contains(&walls.body_of(other)));
        }
        for other in near {
            let reach = mover.skin + mover_of(other).map_or(0.0, |other| other.skin) + margin;
            for (first, second) in own.clone().flat_map(|piece| [(piece, other), (other, piece)]) {
                let is_near = |corner: &Corner| {
                    walls.segment(second).distance(corner.position(walls)) <= reach
                };
                pairs.extend(
                    Corner::of_piece(first, walls)
                        .filter(is_near)
                        .map(|corner| Pair::new(corner.0, second)),
                );
            }
        }
    }
    pairs
}

/// Whether two segments cross, and each sticks out by more than `margin` on both sides of the other.
fn cross(a: Segment, b: Segment, margin: f64) -> bool {
    [(a, b), (b, a)].iter().all(|(line, other)| {
        let [from, to] = [other.from, other.to].map(|end| line.left().dot(end - line.from));
        from.min(to) < -margin && from.max(to) > margin
    })
}
