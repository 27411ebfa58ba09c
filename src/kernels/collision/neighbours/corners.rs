//! The corners' part of the Verlet list. Two outlines meet where a corner of one meets a piece of the
//! other.

use bevy::math::{DMat3, DVec2};

use super::Pair;
use crate::kernels::body::Body;
use crate::kernels::collision::walls::Walls;
use crate::kernels::geometry::Segment;

/// A corner may sink this far through a piece, as a share of the smaller body's radius.
pub const CORNER_MARGIN: f64 = 0.01;

/// The start of a piece, or the end of an outline's last piece. It is twice the piece's index, and one
/// more for an end.
#[derive(Clone, Copy)]
pub struct Corner(pub u32);

impl Corner {
    pub fn piece(self) -> u32 {
        self.0 / 2
    }

    pub fn position(self, walls: &Walls) -> DVec2 {
        let Segment { from, to } = walls.segment(self.piece());
        if self.0 % 2 == 1 { to } else { from }
    }

    /// The unit vectors along the one or two pieces that meet at it. That of its own piece comes first.
    pub fn edges(self, walls: &Walls) -> impl Iterator<Item = DVec2> {
        let end = self.0 as usize % 2;
        let other = walls.pieces[self.piece() as usize].neighbours[end];
        let pieces = [(self.piece(), end)].into_iter().chain(other.map(|other| (other, 1 - end)));
        pieces.map(|(piece, end)| {
            let Segment { from, to } = walls.segment(piece);
            (if end == 0 { to - from } else { from - to }).normalize_or_zero()
        })
    }

    fn of_piece(piece: u32, walls: &Walls) -> impl Iterator<Item = Self> {
        (2 * piece..=2 * piece + u32::from(walls.is_last(piece))).map(Self)
    }
}

/// Each corner and piece that may meet before the skins are renewed.
pub fn pairs(bodies: &[Body], walls: &Walls) -> Vec<Pair> {
    let mut pairs = Vec::new();
    let mover_of = |piece: u32| walls.mover_of(piece).map(|mover| &walls.movers[mover]);
    let stoppable = walls.movers.iter().zip(&bodies[walls.first_mover()..]);
    for (mover, body) in stoppable.filter(|(mover, _)| mover.mobility != DMat3::ZERO) {
        let (own, margin) = (&mover.pieces, CORNER_MARGIN * body.radius);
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
