//! Distances between discs and segments.

use bevy::math::{DVec2, DVec3};

use crate::maths;

/// The space between two surfaces, where they are nearest.
#[derive(Clone, Copy, Debug, Default)]
pub struct Gap {
    /// A unit vector from the first toward the second.
    pub normal: DVec2,
    /// Negative where they overlap.
    pub width: f64,
    /// How fast the normal turns for each metre of sliding: zero along a flat wall.
    pub curvature: f64,
}

impl Gap {
    /// With a `sign` of −1, it is measured from the other side of the surface.
    pub fn times(self, sign: f64) -> Self {
        Self {
            normal: self.normal * sign,
            width: self.width * sign,
            curvature: self.curvature * sign,
        }
    }

    /// The gap between two discs whose centres are `offset` apart and whose radii add up to `reach`.
    /// Discs on one spot have no line between them, and take the `fallback` normal.
    pub fn across(offset: DVec2, reach: f64, fallback: impl FnOnce() -> DVec2) -> Self {
        let distance = offset.length();
        if distance > 1e-12 * reach {
            let curvature = distance.recip();
            Self { normal: offset * curvature, width: distance - reach, curvature }
        } else {
            Self { normal: fallback(), width: -reach, curvature: 0.0 }
        }
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Segment {
    pub from: DVec2,
    pub to: DVec2,
}

impl Segment {
    /// The segments of a polyline, less any between repeated points.
    pub fn along(points: &[DVec2]) -> impl Iterator<Item = Self> {
        let segments = points.windows(2).map(|ends| Self { from: ends[0], to: ends[1] });
        segments.filter(|segment| segment.from.distance_squared(segment.to) > 0.0)
    }

    /// Where a point falls along the line: 0 at `from`, 1 at `to`.
    pub fn share(&self, point: DVec2) -> f64 {
        let run = self.to - self.from;
        (point - self.from).dot(run) / run.length_squared()
    }

    /// Likewise for the nearest point of the segment itself, which may have no length.
    pub fn nearest_share(&self, point: DVec2) -> f64 {
        let share = self.share(point);
        if share > 0.0 { share.min(1.0) } else { 0.0 }
    }

    pub fn distance(&self, point: DVec2) -> f64 {
        self.distance_squared(point).sqrt()
    }

    #[inline]
    pub fn distance_squared(&self, point: DVec2) -> f64 {
        self.from.lerp(self.to, self.nearest_share(point)).distance_squared(point)
    }

    /// From a body's own frame to the world.
    pub fn placed(self, pose: Pose) -> Self {
        Self { from: pose.place(self.from), to: pose.place(self.to) }
    }

    /// The unit normal on its left.
    pub fn left(&self) -> DVec2 {
        (self.to - self.from).perp().normalize_or(DVec2::Y)
    }

    /// The gap from a disc to this segment.
    pub fn gap(&self, centre: DVec2, radius: f64) -> Gap {
        let (left, share) = (self.left(), self.share(centre));
        if (0.0..=1.0).contains(&share) {
            // A centre exactly on the line counts as left of it, which is inside an arena.
            let height = (centre - self.from).dot(left);
            let normal = if height >= 0.0 { -left } else { left };
            Gap { normal, width: height.abs() - radius, curvature: 0.0 }
        } else {
            let end = if share < 0.0 { self.from } else { self.to };
            Gap::across(end - centre, radius, || -left)
        }
    }

    /// Whether a straight path passes from one side of this segment to the other.
    pub fn is_crossed(&self, start: DVec2, end: DVec2) -> bool {
        let height = |point: DVec2| (self.to - self.from).perp_dot(point - self.from);
        let (before, after) = (height(start), height(end));
        (before >= 0.0) != (after >= 0.0)
            && (0.0..=1.0).contains(&self.share(start.lerp(end, before / (before - after))))
    }
}

/// Where a rigid body is.
#[derive(Clone, Copy, Debug)]
pub struct Pose {
    pub position: DVec2,
    /// The cosine and the sine of its angle.
    pub turn: DVec2,
}

impl Pose {
    pub const IDENTITY: Self = Self { position: DVec2::ZERO, turn: DVec2::X };

    pub fn new(position: DVec2, radians: f64) -> Self {
        Self { position, turn: maths::direction(radians) }
    }

    /// From x, y and the angle.
    pub fn of(place: DVec3) -> Self {
        Self::new(place.truncate(), place.z)
    }

    /// From the body's own frame to the world.
    pub fn place(&self, point: DVec2) -> DVec2 {
        self.position + self.turn.rotate(point)
    }

    /// From the world to the body's own frame.
    pub fn own(&self, point: DVec2) -> DVec2 {
        self.turn.with_y(-self.turn.y).rotate(point - self.position)
    }

    /// The most by which a point within `reach` of the body differs between two poses.
    pub fn farthest_from(&self, other: &Self, reach: f64) -> f64 {
        self.position.distance(other.position) + reach * self.turn.distance(other.turn)
    }
}

/// A rectangle with upright sides.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Region {
    pub min: DVec2,
    pub max: DVec2,
}

impl Region {
    pub fn between(corner: DVec2, opposite: DVec2) -> Self {
        Self { min: corner.min(opposite), max: corner.max(opposite) }
    }

    /// The smallest that holds these points, if there are any.
    pub fn of_points(points: impl Iterator<Item = DVec2>) -> Option<Self> {
        points.map(|point| Self::between(point, point)).reduce(Self::union)
    }

    pub fn around(centre: DVec2, half_size: DVec2) -> Self {
        Self { min: centre - half_size, max: centre + half_size }
    }

    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    pub fn meets(&self, other: &Self) -> bool {
        self.min.cmple(other.max).all() && other.min.cmple(self.max).all()
    }

    pub fn contains(&self, point: DVec2) -> bool {
        self.meets(&Self::between(point, point))
    }

    /// Anticlockwise from the lower left corner, and back to it.
    pub fn outline(&self) -> [DVec2; 5] {
        let Self { min, max } = *self;
        [min, min.with_x(max.x), max, max.with_x(min.x), min]
    }

    pub fn centre(&self) -> DVec2 {
        self.min.midpoint(self.max)
    }

    pub fn size(&self) -> DVec2 {
        self.max - self.min
    }
}
