//! A short circular arc, given by its chord and its curvature κ. With κ = 0 it is the chord itself.
//!
//! Nothing here uses the centre of the circle, which is far away when the arc is nearly straight. In
//! axes at the arc's middle, with x along the chord, a point's height to the left of the circle is
//!
//! ```text
//! (2 y − κ (x² + y²)) / (1 + |N|)      N = (−κ x, 1 − κ y) is along the normal
//! ```

use bevy::math::DVec2;

use super::geometry::{Gap, Segment};

#[derive(Clone, Copy, Debug)]
pub struct CircularArc {
    pub chord: Segment,
    /// In 1/m, and positive if it bends to the left.
    pub curvature: f64,
}

impl CircularArc {
    /// The cosine and the sine of half the angle through which it turns.
    pub fn half_turn(&self) -> DVec2 {
        let sine = self.curvature * self.chord.from.distance(self.chord.to) / 2.0;
        DVec2::new((1.0 - sine * sine).max(0.0).sqrt(), sine)
    }

    /// How far its middle lies to the right of the chord.
    pub fn sagitta(&self) -> f64 {
        let half = self.half_turn();
        self.chord.from.distance(self.chord.to) / 2.0 * half.y / (1.0 + half.x)
    }

    /// The point at which it has turned by this sine of an angle from the direction of its chord.
    pub fn point_at(&self, sine: f64) -> DVec2 {
        let (left, rise) = (self.chord.left(), sine / (1.0 + (1.0 - sine * sine).sqrt()));
        self.middle() + (left * rise - left.perp()) * (sine / self.curvature)
    }

    pub fn middle(&self) -> DVec2 {
        self.chord.from.midpoint(self.chord.to) - self.chord.left() * self.sagitta()
    }

    /// A point in the axes at its middle.
    fn own(&self, point: DVec2) -> DVec2 {
        let (left, offset) = (self.chord.left(), point - self.middle());
        DVec2::new(offset.perp_dot(left), offset.dot(left))
    }

    /// Where a point falls along it: from 0 to 1 if it is abreast of the arc.
    pub fn share(&self, point: DVec2) -> f64 {
        if self.curvature == 0.0 {
            return self.chord.share(point);
        }
        let (own, length) = (self.own(point), self.chord.from.distance(self.chord.to));
        0.5 + own.x * self.half_turn().x / (length * (1.0 - self.curvature * own.y).max(1e-9))
    }

    /// A point's height to the left of the whole circle, and N in the world's axes.
    pub fn height(&self, point: DVec2) -> (f64, DVec2) {
        let (own, left) = (self.own(point), self.chord.left());
        let normal = DVec2::Y - own * self.curvature;
        let height =
            (2.0 * own.y - self.curvature * own.length_squared()) / (1.0 + normal.length());
        (height, (-left.perp()).rotate(normal))
    }

    /// The gap from a disc to it.
    pub fn gap(&self, centre: DVec2, radius: f64) -> Gap {
        self.gap_from_side(centre, radius, centre)
    }

    /// Likewise, for a disc that belongs on the same side as `inner`, and may have sunk through.
    #[inline]
    pub fn gap_from_side(&self, centre: DVec2, radius: f64, inner: DVec2) -> Gap {
        if self.curvature == 0.0 && inner == centre {
            return self.chord.gap(centre, radius);
        }
        let share = self.share(centre);
        if !(0.0..=1.0).contains(&share) {
            let end = if share < 0.0 { self.chord.from } else { self.chord.to };
            return Gap::across(end - centre, radius, || -self.chord.left());
        }
        let ((height, normal), side) = (self.height(centre), self.height(inner).0.signum());
        let scale = normal.length().max(1e-9).recip();
        Gap {
            normal: -side * scale * normal,
            width: side * height - radius,
            curvature: -side * scale * self.curvature,
        }
    }

    pub fn distance(&self, point: DVec2) -> f64 {
        if self.curvature == 0.0 { self.chord.distance(point) } else { self.gap(point, 0.0).width }
    }

    /// Whether a short, straight path passes from one side of it to the other.
    pub fn is_crossed(&self, start: DVec2, end: DVec2) -> bool {
        if self.curvature == 0.0 {
            return self.chord.is_crossed(start, end);
        }
        let (before, after) = (self.height(start).0, self.height(end).0);
        (before >= 0.0) != (after >= 0.0)
            && (0.0..=1.0).contains(&self.share(start.lerp(end, before / (before - after))))
    }
}
