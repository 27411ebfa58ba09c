//! A short circular arc, given by its chord and its curvature κ. With κ = 0 it is the chord itself.
//!
//! Nothing here uses the centre of the circle, which is far away when the arc is nearly straight. In
//! axes at the arc's middle, with x along the chord, a point's height to the left of the circle is
//!
//! ```text
//! (2 y − κ (x² + y²)) / (1 + |N|)      N = (−κ x, 1 − κ y) is along the normal
//! ```

use bevy::math::DVec2;

use super::geometry::{Gap, Region, Segment};

#[derive(Clone, Copy, Debug)]
pub struct CircularArc {
    pub chord: Segment,
    /// In 1/m, and positive if it bends to the left.
    pub curvature: f64,
    /// A straight one needs none.
    axes: Axes,
}

/// What every measurement from an arc begins with. Working it out takes longer than the measurement does.
#[derive(Clone, Copy, Debug, Default)]
struct Axes {
    middle: DVec2,
    left: DVec2,
    chord_length: f64,
    /// Of half the angle through which the arc turns.
    cosine: f64,
}

impl CircularArc {
    #[inline]
    pub fn new(chord: Segment, curvature: f64) -> Self {
        let arc = Self { chord, curvature, axes: Axes::default() };
        if curvature == 0.0 {
            return arc;
        }
        let (left, chord_length) = (chord.left(), chord.from.distance(chord.to));
        let middle = chord.from.midpoint(chord.to) - left * arc.sagitta();
        Self { axes: Axes { middle, left, chord_length, cosine: arc.half_turn().x }, ..arc }
    }

    pub fn bounds(&self) -> Region {
        let (chord, bulge) =
            (Region::between(self.chord.from, self.chord.to), self.sagitta().abs());
        Region { min: chord.min - bulge, max: chord.max + bulge }
    }

    /// The cosine and the sine of half the angle through which it turns.
    pub fn half_turn(&self) -> DVec2 {
        let sine = self.curvature * self.chord.from.distance(self.chord.to) / 2.0;
        DVec2::new((1.0 - sine * sine).max(0.0).sqrt(), sine)
    }

    /// How far its middle lies to the right of the chord.
    fn sagitta(&self) -> f64 {
        let half = self.half_turn();
        self.chord.from.distance(self.chord.to) / 2.0 * half.y / (1.0 + half.x)
    }

    /// The point at which it has turned by this sine of an angle from the direction of its chord.
    pub fn point_at(&self, sine: f64) -> DVec2 {
        let (Axes { middle, left, .. }, rise) =
            (self.axes, sine / (1.0 + (1.0 - sine * sine).sqrt()));
        middle + (left * rise - left.perp()) * (sine / self.curvature)
    }

    /// A point in the axes at its middle.
    fn own(&self, point: DVec2) -> DVec2 {
        let (left, offset) = (self.axes.left, point - self.axes.middle);
        DVec2::new(offset.perp_dot(left), offset.dot(left))
    }

    /// Where a point falls along it: from 0 to 1 if it is abreast of the arc.
    pub fn share(&self, point: DVec2) -> f64 {
        if self.curvature == 0.0 {
            return self.chord.share(point);
        }
        let (own, Axes { chord_length, cosine, .. }) = (self.own(point), self.axes);
        0.5 + own.x * cosine / (chord_length * (1.0 - self.curvature * own.y).max(1e-9))
    }

    /// A point's height to the left of the whole circle, and N in the world's axes.
    fn height(&self, point: DVec2) -> (f64, DVec2) {
        let (own, left) = (self.own(point), self.axes.left);
        let normal = DVec2::Y - own * self.curvature;
        let height =
            (2.0 * own.y - self.curvature * own.length_squared()) / (1.0 + normal.length());
        (height, (-left.perp()).rotate(normal))
    }

    /// The gap from its whole circle or line to a point that belongs on its left.
    #[inline]
    pub fn gap_to_the_left(&self, point: DVec2) -> Gap {
        if self.curvature == 0.0 {
            let normal = self.chord.left();
            return Gap { normal, width: normal.dot(point - self.chord.from), curvature: 0.0 };
        }
        let (width, normal) = self.height(point);
        let scale = normal.length().max(1e-9).recip();
        Gap { normal: normal * scale, width, curvature: -scale * self.curvature }
    }

    /// The gap from a disc to it.
    pub fn gap(&self, centre: DVec2, radius: f64) -> Gap {
        if self.curvature == 0.0 {
            return self.chord.gap(centre, radius);
        }
        self.gap_from_side(centre, radius, centre)
    }

    /// Likewise, for a disc that belongs on the same side as `inner`, and may have sunk through. It must be curved.
    #[inline]
    pub fn gap_from_side(&self, centre: DVec2, radius: f64, inner: DVec2) -> Gap {
        let share = self.share(centre);
        if !(0.0..=1.0).contains(&share) {
            let end = if share < 0.0 { self.chord.from } else { self.chord.to };
            return Gap::across(end - centre, radius, || -self.axes.left);
        }
        let gap = self.gap_to_the_left(centre).times(self.height(inner).0.signum());
        Gap { normal: -gap.normal, width: gap.width - radius, ..gap }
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
