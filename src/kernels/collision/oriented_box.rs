//! An oriented bounding box, which rejects most pairs of plates before their vertices are looked at.
//!
//! By the separating axis theorem, two boxes are apart if their projections on one of their four axes are.

use bevy::math::DVec2;

use crate::kernels::geometry::{Pose, Region};

#[derive(Clone, Copy, Debug)]
pub struct OrientedBox {
    centre: DVec2,
    /// The unit vector along its width.
    axis: DVec2,
    half_size: DVec2,
}

impl OrientedBox {
    /// From a rectangle in a body's own axes.
    #[inline]
    pub fn of(own: Region, pose: Pose) -> Self {
        Self { centre: pose.place(own.centre()), axis: pose.turn, half_size: own.size() / 2.0 }
    }

    #[inline(always)]
    pub fn is_apart(&self, other: &Self, margin: f64) -> bool {
        self.stays_apart(other, [DVec2::ZERO; 2], margin)
    }

    /// Whether one axis keeps them more than `margin` apart, while the other box is moved along a straight line
    /// between these two displacements.
    #[inline(always)]
    pub fn stays_apart(&self, other: &Self, displacements: [DVec2; 2], margin: f64) -> bool {
        let along = |axis: DVec2, way: DVec2| DVec2::new(axis.dot(way), axis.perp_dot(way));
        let [first, last] = displacements.map(|moved| other.centre - self.centre + moved);
        // The cosine and the sine of the angle between them, without their signs.
        let turn = along(self.axis, other.axis).abs();
        let is_separated_by = |own: &Self, far: DVec2| {
            let reach = own.half_size + turn * far.x + DVec2::new(turn.y, turn.x) * far.y + margin;
            let (first, last) = (along(own.axis, first), along(own.axis, last));
            let beyond = first.min(last).max(-first.max(last)) - reach;
            beyond.max_element() > 0.0
        };
        is_separated_by(self, other.half_size) | is_separated_by(other, self.half_size)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::kernels::polygon;

    /// Its corners too. The numbers are from −1 to 1.
    fn placed([x, y, angle, width, height]: [f64; 5]) -> (OrientedBox, Vec<DVec2>) {
        let own = Region::between(DVec2::splat(-0.1), DVec2::new(width, height).abs());
        let pose = Pose::new(DVec2::new(x, y), 4.0 * angle);
        let corners = [own.min, own.min.with_x(own.max.x), own.max, own.max.with_x(own.min.x)];
        (OrientedBox::of(own, pose), corners.map(|corner| pose.place(corner)).to_vec())
    }

    fn overlap(a: &[DVec2], b: &[DVec2]) -> bool {
        let crosses = |side: crate::kernels::geometry::Segment| {
            polygon::sides(b).any(|other| other.is_crossed(side.from, side.to))
        };
        polygon::sides(a).any(crosses) || polygon::contains(a, b[0]) || polygon::contains(b, a[0])
    }

    proptest! {
        #![proptest_config(crate::testing::seeded())]

        #[test]
        fn two_boxes_are_apart_unless_their_outlines_overlap(
            boxes in prop::array::uniform2(prop::array::uniform5(-1.0..1.0)),
        ) {
            let [a, b] = boxes.map(placed);
            prop_assert_eq!(a.0.is_apart(&b.0, 0.0), !overlap(&a.1, &b.1));
        }
    }

    #[test]
    fn a_box_that_passes_through_another_does_not_stay_apart_and_one_that_passes_by_does() {
        let (square, _) = placed([0.0, 0.0, 0.0, 0.9, 0.9]);
        let passing_at = |y: f64| [DVec2::new(-5.0, y), DVec2::new(5.0, y)];
        assert!(!square.stays_apart(&square, passing_at(0.99), 0.0));
        assert!(square.stays_apart(&square, passing_at(1.01), 0.0));
        assert!(!square.stays_apart(&square, passing_at(1.01), 0.02));
    }
}
