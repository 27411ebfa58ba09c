//! A bound on a body's flight through the rest of a substep, which rejects most pairs before their time of impact is
//! sought. It is an eighth of the size of a [`Body`], so those of a large scene stay in the cache.

use bevy::math::{DVec2, Vec2};

use crate::kernels::body::Body;

/// A circle that moves along the tangent at the end of the body's parabola. The body strays from that line by
/// at most ½ a h², which is added to the radius.
#[derive(Clone, Copy, Default)]
#[repr(align(32))]
pub struct SweptCircle {
    end: DVec2,
    /// The velocity at the end, times the length of the substep.
    travel: Vec2,
    radius: f32,
    /// As in the body.
    pub impacts: u32,
}

impl Body {
    /// An upper bound on how far its centre moves between two times, as seen from another's.
    #[inline]
    pub fn travel_past(&self, other: &Self, [start, end]: [f64; 2]) -> f64 {
        let gained = (self.acceleration - other.acceleration).abs() * ((end - start) / 2.0);
        let velocity = self.velocity_at(start) - other.velocity_at(start);
        (velocity.abs() + gained).element_sum() * (end - start)
    }
}

impl SweptCircle {
    #[inline(always)]
    pub fn of(body: &Body, h: f64) -> Self {
        let (end, travel) = (body.position_at(h), body.velocity_at(h) * h);
        let radius = body.radius + body.acceleration.abs().element_sum() * (h * h / 2.0);
        let rounding =
            2e-7 * (radius + travel.abs().element_sum()) + 1e-15 * end.abs().element_sum();
        Self {
            end,
            travel: travel.as_vec2(),
            radius: (radius + rounding) as f32 + f32::MIN_POSITIVE,
            impacts: body.impacts,
        }
    }

    /// Whether the two overlap at any time in this last share of the substep. They are taken
    /// to, if a number is too large for an f32.
    #[inline(always)]
    pub fn may_touch(&self, other: &Self, left: f64) -> bool {
        let (offset, travel) =
            (other.end - self.end, other.travel.as_dvec2() - self.travel.as_dvec2());
        let reach_squared = f64::from(self.radius + other.radius).powi(2);
        // A share s before the end, their squared distance less `reach_squared` is a s² − 2 b s + c.
        let (a, b, c) =
            (travel.length_squared(), offset.dot(travel), offset.length_squared() - reach_squared);
        let are_apart_at_both_ends = (c > 0.0) & ((a * left - 2.0 * b) * left + c > 0.0);
        let overlap_between = (b > 0.0) & (b < a * left) & (b * b >= a * c);
        !are_apart_at_both_ends | overlap_between | (a == f64::INFINITY)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::kernels::body::Motion;
    use crate::kernels::collision::time_of_impact;

    fn ball([x, y, vx, vy, ax, ay]: [f64; 6], scale: f64) -> Body {
        Body {
            position: DVec2::new(x, y) * scale,
            motion: Motion { velocity: DVec2::new(vx, vy) * scale, spin: 0.0 },
            acceleration: DVec2::new(ax, ay) * scale,
            radius: 0.3 * scale,
            ..Body::default()
        }
    }

    proptest! {
        #![proptest_config(crate::testing::seeded())]

        #[test]
        fn no_impact_is_rejected_at_any_scale(
            flights in any::<[[i8; 6]; 2]>(),
            now in 0.0..1.0,
            power in -55..55,
        ) {
            let [a, b] = flights.map(|flight| ball(flight.map(|each| f64::from(each) / 128.0), 10_f64.powi(power)));
            let may_touch = SweptCircle::of(&a, 1.0).may_touch(&SweptCircle::of(&b, 1.0), 1.0 - now);
            prop_assert!(may_touch || time_of_impact::of_balls(&a, &b, now, 1.0).is_none());
        }
    }

    #[test]
    fn a_near_miss_is_rejected_and_so_is_a_meeting_in_the_past() {
        let still = SweptCircle::of(&ball([0.0; 6], 1.0), 1.0);
        let passing_at = |y: f64| SweptCircle::of(&ball([-2.0, y, 8.0, 0.0, 0.0, 0.0], 1.0), 1.0);
        assert!(still.may_touch(&passing_at(0.599), 1.0));
        assert!(!still.may_touch(&passing_at(0.601), 1.0));
        assert!(!still.may_touch(&passing_at(0.0), 0.5));
    }
}
