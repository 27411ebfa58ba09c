//! How a piece of wall looks from a particle.

use bevy::math::DVec2;

use super::solids::GROUND;
use crate::kernels::collision::walls::Walls;
use crate::kernels::geometry::Segment;

/// Walls this near to each other, in reaches, are one: the later hides the earlier.
const SAME_WALL: f64 = 1e-6;
/// The like for two solids, one of which may sink a little into the other.
const IN_CONTACT: f64 = 0.1;

/// A piece of wall.
#[derive(Clone, Copy)]
pub struct Line {
    pub piece: u32,
    pub solid: u32,
    from: DVec2,
    along: DVec2,
    length: f64,
}

/// A piece as one particle sees it, in reaches.
#[derive(Clone, Copy)]
pub struct Sight {
    pub piece: u32,
    pub solid: u32,
    pub is_from_left: bool,
    /// Toward its line, and how far that is.
    pub normal: DVec2,
    pub distance: f64,
    /// Its ends, measured anticlockwise from the foot of the normal.
    ends: [f64; 2],
}

impl Line {
    pub fn new(piece: u32, walls: &Walls) -> Self {
        let Segment { from, to } = walls.segment(piece);
        let (along, length) = (to - from).normalize_and_length();
        Self {
            piece,
            solid: walls.mover_of(piece).map_or(GROUND, |mover| mover as u32 + 1),
            from,
            along,
            length,
        }
    }

    /// How far a point is to its left, and how far along from there it starts.
    fn bearings(&self, point: DVec2) -> (f64, f64) {
        (self.along.perp_dot(point - self.from), self.along.dot(self.from - point))
    }

    pub fn distance_squared(&self, point: DVec2) -> f64 {
        let (height, start) = self.bearings(point);
        let beside = (start + self.length / 2.0).abs() - self.length / 2.0;
        height * height + if beside > 0.0 { beside * beside } else { 0.0 }
    }

    /// `scale` is one over the reach.
    pub fn seen_from(&self, point: DVec2, scale: f64) -> Sight {
        let (height, start) = self.bearings(point);
        let [from, to] = [start, start + self.length].map(|end| (end * scale).clamp(-1.0, 1.0));
        let is_from_left = height >= 0.0;
        let (normal, ends) = if is_from_left {
            (-self.along.perp(), [from, to])
        } else {
            (self.along.perp(), [-to, -from])
        };
        Sight {
            piece: self.piece,
            solid: self.solid,
            is_from_left,
            normal,
            distance: height.abs() * scale,
            ends,
        }
    }
}

/// The stretch of one of these sights that the others do not hide. A bottle that stands on the floor
/// must not push twice, and it comes later, so it is the bottle that counts.
pub fn visible(sights: &[Sight], index: usize) -> [f64; 2] {
    let (sight, others) =
        (&sights[index], sights.iter().enumerate().filter(|other| other.0 != index));
    others.fold(sight.ends, |ends, (place, other)| {
        let slack = if other.solid == sight.solid { SAME_WALL } else { IN_CONTACT };
        sight.beside(ends, other, sight.distance + if place > index { slack } else { -slack })
    })
}

impl Sight {
    pub fn corners(&self) -> [DVec2; 2] {
        self.ends.map(|end| self.normal.rotate(DVec2::new(self.distance, end)))
    }

    /// What is left of the stretch `ends` beside the shadow of whatever part of `other` is nearer
    /// than `depth`.
    fn beside(&self, ends: [f64; 2], other: &Self, depth: f64) -> [f64; 2] {
        let [a, b] = other
            .corners()
            .map(|corner| DVec2::new(self.normal.dot(corner), self.normal.perp_dot(corner)));
        let (near, far) = if a.x < b.x { (a, b) } else { (b, a) };
        if near.x >= depth || far.x <= SAME_WALL {
            return ends;
        }
        let at_depth = |x: f64| near.lerp(far, (x - near.x) / (far.x - near.x));
        let corners = [
            if near.x < SAME_WALL { at_depth(SAME_WALL) } else { near },
            if far.x > depth { at_depth(depth) } else { far },
        ];
        let [a, b] = corners.map(|corner| corner.y / corner.x * self.distance);
        let (before, after) = ([ends[0], a.min(b).min(ends[1])], [a.max(b).max(ends[0]), ends[1]]);
        if before[1] - before[0] > after[1] - after[0] { before } else { after }
    }

    pub fn hides(&self, point: DVec2) -> bool {
        let [from, to] = self.corners();
        Segment { from, to }.is_crossed(DVec2::ZERO, point)
    }
}
