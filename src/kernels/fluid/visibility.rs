//! Visibility of walls: which part of a wall segment a particle sees past the other segments.

use bevy::math::DVec2;

use super::solids::GROUND;
use crate::kernels::collision::walls::Walls;
use crate::kernels::geometry::Segment;

/// Walls closer than this, in support radii, count as one: the later hides the earlier.
const COINCIDENCE_TOLERANCE: f64 = 1e-6;
/// The same tolerance for walls of two different solids, one of which may sink a little into the
/// other.
const CONTACT_TOLERANCE: f64 = 0.1;

/// A straight piece of wall.
#[derive(Clone, Copy)]
pub struct WallSegment {
    pub piece: u32,
    pub solid: u32,
    from: DVec2,
    along: DVec2,
    length: f64,
}

/// A wall segment relative to one particle, in support radii.
#[derive(Clone, Copy)]
pub struct WallView {
    pub piece: u32,
    pub solid: u32,
    pub is_from_left: bool,
    /// The unit normal toward the segment's line, which is `distance` away.
    pub normal: DVec2,
    pub distance: f64,
    /// Its ends, measured anticlockwise from the foot of the normal.
    ends: [f64; 2],
}

impl WallSegment {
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

    /// A point's distance to the left of the segment, and the offset along it from the point to its
    /// start.
    fn local_coordinates(&self, point: DVec2) -> (f64, f64) {
        (self.along.perp_dot(point - self.from), self.along.dot(self.from - point))
    }

    pub fn distance_squared(&self, point: DVec2) -> f64 {
        let (height, start) = self.local_coordinates(point);
        let beside = (start + self.length / 2.0).abs() - self.length / 2.0;
        height * height + if beside > 0.0 { beside * beside } else { 0.0 }
    }

    /// `scale` is the reciprocal of the support radius.
    pub fn view_from(&self, point: DVec2, scale: f64) -> WallView {
        let (height, start) = self.local_coordinates(point);
        let [from, to] = [start, start + self.length].map(|end| (end * scale).clamp(-1.0, 1.0));
        let is_from_left = height >= 0.0;
        let (normal, ends) = if is_from_left {
            (-self.along.perp(), [from, to])
        } else {
            (self.along.perp(), [-to, -from])
        };
        WallView {
            piece: self.piece,
            solid: self.solid,
            is_from_left,
            normal,
            distance: height.abs() * scale,
            ends,
        }
    }
}

/// The interval of one of these segments that the others do not hide. Where a bottle stands on the
/// floor, the water must not be pushed twice. The bottle comes later in the list, so it hides the
/// floor.
pub fn visible_interval(views: &[WallView], index: usize) -> [f64; 2] {
    let (view, others) = (&views[index], views.iter().enumerate().filter(|other| other.0 != index));
    others.fold(view.ends, |ends, (other_index, other)| {
        let tolerance =
            if other.solid == view.solid { COINCIDENCE_TOLERANCE } else { CONTACT_TOLERANCE };
        view.clip_by_shadow(
            ends,
            other,
            view.distance + if other_index > index { tolerance } else { -tolerance },
        )
    })
}

impl WallView {
    pub fn endpoints(&self) -> [DVec2; 2] {
        self.ends.map(|end| self.normal.rotate(DVec2::new(self.distance, end)))
    }

    /// Clips the interval `ends` by the shadow of the part of `other` that is nearer than `depth`,
    /// and keeps the longer remainder.
    fn clip_by_shadow(&self, ends: [f64; 2], other: &Self, depth: f64) -> [f64; 2] {
        let [a, b] = other
            .endpoints()
            .map(|corner| DVec2::new(self.normal.dot(corner), self.normal.perp_dot(corner)));
        let (near, far) = if a.x < b.x { (a, b) } else { (b, a) };
        if near.x >= depth || far.x <= COINCIDENCE_TOLERANCE {
            return ends;
        }
        let at_depth = |x: f64| near.lerp(far, (x - near.x) / (far.x - near.x));
        let endpoints = [
            if near.x < COINCIDENCE_TOLERANCE { at_depth(COINCIDENCE_TOLERANCE) } else { near },
            if far.x > depth { at_depth(depth) } else { far },
        ];
        let [a, b] = endpoints.map(|corner| corner.y / corner.x * self.distance);
        let (before, after) = ([ends[0], a.min(b).min(ends[1])], [a.max(b).max(ends[0]), ends[1]]);
        if before[1] - before[0] > after[1] - after[0] { before } else { after }
    }

    pub fn hides(&self, point: DVec2) -> bool {
        let [from, to] = self.endpoints();
        Segment { from, to }.is_crossed(DVec2::ZERO, point)
    }
}
