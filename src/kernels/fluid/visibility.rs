//! Visibility of walls: which part of a wall segment a particle sees past the other segments.

use bevy::math::DVec2;

use super::solids;
use crate::kernels::collision::walls::Walls;
use crate::kernels::geometry::Segment;

/// Walls closer than this, in support radii, count as one: the later hides the earlier.
const COINCIDENCE_TOLERANCE: f64 = 1e-6;
/// The same tolerance for walls of two different solids, one of which may sink a little into the
/// other.
const CONTACT_TOLERANCE: f64 = 0.1;

/// A straight piece of wall, or a solid link. The links are numbered after the walls' pieces.
#[derive(Clone, Copy)]
pub struct WallSegment {
    pub piece: u32,
    /// A link belongs to no one solid.
    pub solid: Option<u32>,
    /// A link's surface is this far from its axis.
    radius: f64,
    from: DVec2,
    along: DVec2,
    length: f64,
}

/// A wall segment relative to one particle, in support radii.
#[derive(Clone, Copy)]
pub struct WallView {
    pub piece: u32,
    pub solid: Option<u32>,
    pub is_from_left: bool,
    /// The unit normal toward the segment's line, which is `distance` away.
    pub normal: DVec2,
    pub distance: f64,
    /// Its ends, measured anticlockwise from the foot of the normal.
    ends: [f64; 2],
}

impl WallSegment {
    pub fn of_wall(piece: u32, walls: &Walls) -> Self {
        Self::new(piece, Some(solids::of_piece(piece, walls)), walls.segment(piece), 0.0)
    }

    pub fn new(piece: u32, solid: Option<u32>, Segment { from, to }: Segment, radius: f64) -> Self {
        let (along, length) = (to - from).normalize_and_length();
        Self { piece, solid, radius, from, along, length }
    }

    /// A point's distance to the left of the segment, and the offset along it from the point to its
    /// start.
    fn local_coordinates(&self, point: DVec2) -> (f64, f64) {
        (self.along.perp_dot(point - self.from), self.along.dot(self.from - point))
    }

    pub fn distance_squared(&self, point: DVec2) -> f64 {
        let (height, start) = self.local_coordinates(point);
        let beside = (start + self.length / 2.0).abs() - self.length / 2.0;
        (height.abs() - self.radius).max(0.0).powi(2)
            + if beside > 0.0 { beside * beside } else { 0.0 }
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
            distance: (height.abs() - self.radius).max(0.0) * scale,
            ends,
        }
    }
}

/// An angular sweep: only segments that lie in the same directions from a particle can hide each other. A wall
/// of very many points so costs in proportion to them, and not to their square.
#[derive(Default)]
pub struct Sweep {
    /// The directions that each view spans, and its index.
    spans: Vec<([f64; 2], usize)>,
    intervals: Vec<[f64; 2]>,
}

/// A full turn, in the units of [`pseudo_angle`].
const TURN: f64 = 4.0;

/// It grows with the angle of a direction, and needs no trigonometry.
fn pseudo_angle(direction: DVec2) -> f64 {
    let x = direction.x / direction.abs().element_sum().max(f64::MIN_POSITIVE);
    if direction.y >= 0.0 { 1.0 - x } else { 3.0 + x }
}

impl Sweep {
    /// The interval of each of these segments that the others do not hide.
    pub fn visible_intervals(&mut self, views: &[WallView]) -> &[[f64; 2]] {
        let Self { spans, intervals } = self;
        intervals.clear();
        intervals.extend(views.iter().map(|view| view.ends));
        if views.len() < 2 {
            return intervals;
        }
        spans.clear();
        spans.extend(views.iter().map(|view| view.endpoints().map(pseudo_angle)).zip(0..));
        spans.sort_by(|a, b| a.0[0].total_cmp(&b.0[0]));
        for (order, &([start, end], first)) in spans.iter().enumerate() {
            let end = if end < start { end + TURN } else { end };
            let later = spans[order + 1..].iter().take_while(|span| span.0[0] < end);
            let wrapped = spans[..order].iter().take_while(|span| span.0[0] + TURN < end);
            for &(_, second) in later.chain(wrapped) {
                for (index, other) in [(first, second), (second, first)] {
                    let depth = views[index].hidden_within(&views[other], other > index);
                    intervals[index] =
                        views[index].clip_by_shadow(intervals[index], &views[other], depth);
                }
            }
        }
        intervals
    }
}

impl WallView {
    pub fn endpoints(&self) -> [DVec2; 2] {
        self.ends.map(|end| self.normal.rotate(DVec2::new(self.distance, end)))
    }

    /// The depth within which another segment hides it. Where a bottle stands on the floor, the water
    /// must not be pushed twice. The bottle comes later in the list, so it hides the floor.
    fn hidden_within(&self, other: &Self, is_later: bool) -> f64 {
        let tolerance =
            if other.solid == self.solid { COINCIDENCE_TOLERANCE } else { CONTACT_TOLERANCE };
        self.distance + if is_later { tolerance } else { -tolerance }
    }

    /// Clips the interval `ends` by the shadow of the part of `other` that is nearer than `depth`,
    /// and keeps the longer remainder.
    fn clip_by_shadow(&self, ends: [f64; 2], other: &Self, depth: f64) -> [f64; 2] {
        let [a, b] = other
            .endpoints()
            .map(|corner| DVec2::new(self.normal.dot(corner), self.normal.perp_dot(corner)));
        let (near, far) = if a.x < b.x { (a, b) } else { (b, a) };
        // Only what lies in front of the particle casts a shadow, and very near a wall nothing does.
        if near.x >= depth || far.x.min(depth) <= COINCIDENCE_TOLERANCE {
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_particle_sees_the_side_of_a_box_on_the_floor_however_near_it_is() {
        let piece = |number: u32, from: [f64; 2], to: [f64; 2]| {
            let segment = Segment { from: from.into(), to: to.into() };
            WallSegment::new(number, Some(number), segment, 0.0)
        };
        let pieces = [piece(0, [-5.0, 0.0], [5.0, 0.0]), piece(1, [0.0, 5.0], [0.0, -0.001])];
        for distance in [0.01, 0.08, 0.1, 0.12, 0.5] {
            let views = pieces.map(|each| each.view_from(DVec2::new(-distance, 0.5), 1.0));
            let [from, to] = Sweep::default().visible_intervals(&views)[1];
            assert!((to - from - 1.5).abs() < 0.01, "{distance}: {from} to {to}");
        }
    }
}
