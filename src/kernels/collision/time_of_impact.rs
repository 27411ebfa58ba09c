//! When two bodies in flight first touch.

use bevy::math::DVec2;

use super::sides::gap_between;
use crate::kernels::body::Body;
use crate::kernels::geometry::{Gap, Segment};

#[derive(Clone, Copy, Debug)]
pub struct Touch {
    pub time: f64,
    pub normal: DVec2,
    /// The speed at which the gap is closing.
    pub approach: f64,
}

/// A quick test that clears most pairs. Along a straight path the square of their distance falls
/// by at most 2 · closing · t, and their accelerations bend that path by at most ½ a t².
#[inline(always)]
pub fn may_touch(a: &Body, b: &Body, now: f64, end: f64) -> bool {
    let (offset, time) = (b.position_at(now) - a.position_at(now), end - now);
    let closing = offset.dot(a.velocity_at(now) - b.velocity_at(now));
    let bend = (b.acceleration - a.acceleration).abs().element_sum() * time * time / 2.0;
    let reach = (a.radius + b.radius + bend) * (1.0 + 1e-9);
    offset.length_squared() - (closing + closing.abs()) * time <= reach * reach
}

/// Between `now` and `end`. Balls that already overlap touch as soon as they approach.
#[inline(always)]
pub fn of_balls(a: &Body, b: &Body, now: f64, end: f64) -> Option<Touch> {
    let reach = a.radius + b.radius;
    let offset = b.position_at(now) - a.position_at(now);
    let velocity = b.velocity_at(now) - a.velocity_at(now);
    let acceleration = b.acceleration - a.acceleration;
    let gap_at = |offset: DVec2| gap_between(a, b, offset);
    if acceleration.abs().max_element() * (end - now).powi(2) > 1e-13 * reach {
        return advance(now, end, velocity, acceleration, reach, |moved| gap_at(offset + moved));
    }
    // Balls that fall together move straight as seen from each other: |offset + v t| = reach.
    let closing = -offset.dot(velocity);
    let clearance = (offset.length_squared() - reach * reach).max(0.0);
    let discriminant = closing * closing - velocity.length_squared() * clearance;
    if closing <= 0.0 || discriminant < 0.0 {
        return None;
    }
    let wait = clearance / (closing + discriminant.sqrt());
    (now + wait <= end).then(|| {
        let normal = gap_at(offset + velocity * wait).axes.normal;
        Touch { time: now + wait, normal, approach: -velocity.dot(normal) }
    })
}

/// Between `now` and `end`, for a ball taken to be of this radius.
pub fn of_wall(ball: &Body, radius: f64, wall: &Segment, now: f64, end: f64) -> Option<Touch> {
    let start = ball.position_at(now);
    // Measured from the ball, so that a scene far from the origin loses no digits on the way.
    let wall = Segment { from: wall.from - start, to: wall.to - start };
    let scale = radius + 1e-3 * wall.from.abs().max(wall.to.abs()).max_element();
    let (velocity, acceleration) = (-ball.velocity_at(now), -ball.acceleration);
    advance(now, end, velocity, acceleration, scale, |moved| wall.gap(-moved, radius))
}

/// The like for a wall of a bottle, which `wall_at` places at any time. It advances as below, but to
/// a tangent that turns with the bottle.
pub fn of_bottle(
    ball: &Body,
    radius: f64,
    bottle: &Body,
    wall_at: impl Fn(f64) -> Segment,
    now: f64,
    end: f64,
) -> Option<Touch> {
    let (spin, mut time, mut overlap) = (bottle.motion.rim_speed, now, None);
    let near_enough = 1e-9 * radius + 1e-14 * bottle.position.abs().max_element();
    for _ in 0..64 {
        let Gap { axes, width, .. } = wall_at(time).gap(ball.position_at(time), radius);
        let width = (width - *overlap.get_or_insert(width.min(0.0))).max(0.0);
        let offset = bottle.position_at(time) - ball.position_at(time);
        let velocity = bottle.velocity_at(time) - ball.velocity_at(time);
        let parting = axes.normal.dot(velocity) + spin * axes.normal.perp_dot(offset);
        if width <= near_enough && parting <= 0.0 {
            return Some(Touch { time, normal: axes.normal, approach: -parting });
        }
        let straight = (bottle.acceleration - ball.acceleration).dot(axes.normal);
        time += time_to_close(
            width,
            parting,
            straight + axes.turning_acceleration(spin, offset, velocity),
        )?;
        if time > end {
            return None;
        }
    }
    None
}

/// Conservative advancement. A convex shape lies wholly behind its tangent at the nearest point,
/// so nothing can touch before that line is reached. Go there and look again: one round is exact
/// for a flat wall, and a curved one converges like Newton's method, never past the first touch.
///
/// `velocity` and `acceleration` are the second body's relative to the first, and `gap_after`
/// gives the gap once it has moved so far.
fn advance(
    now: f64,
    end: f64,
    velocity: DVec2,
    acceleration: DVec2,
    scale: f64,
    gap_after: impl Fn(DVec2) -> Gap,
) -> Option<Touch> {
    let mut gap = gap_after(DVec2::ZERO);
    let overlap = gap.width.min(0.0);
    let mut wait = 0.0;
    for _ in 0..64 {
        let width = (gap.width - overlap).max(0.0);
        let parting = (velocity + acceleration * wait).dot(gap.axes.normal);
        if width <= 1e-12 * scale && parting <= 0.0 {
            return Some(Touch { time: now + wait, normal: gap.axes.normal, approach: -parting });
        }
        wait += time_to_close(width, parting, acceleration.dot(gap.axes.normal))?;
        if now + wait > end {
            return None;
        }
        gap = gap_after((velocity + acceleration * (wait / 2.0)) * wait);
    }
    None
}

/// The first t ≥ 0 at which width + speed t + ½ acceleration t² falls to zero. Each branch uses
/// the form of the quadratic formula that subtracts no near-equal numbers.
fn time_to_close(width: f64, speed: f64, acceleration: f64) -> Option<f64> {
    let discriminant = speed * speed - 2.0 * acceleration * width;
    if speed < 0.0 && discriminant >= 0.0 {
        Some(2.0 * width / (discriminant.sqrt() - speed))
    } else if acceleration < 0.0 {
        Some((speed + discriminant.sqrt()) / -acceleration)
    } else {
        None
    }
}

/// A time before which a ball is sure to stay within `margin` of `centre`, if it may stray by `end`.
#[inline]
pub fn of_leaving_skin(ball: &Body, centre: DVec2, margin: f64, now: f64, end: f64) -> Option<f64> {
    let (start, last) = (ball.position_at(now) - centre, ball.position_at(end) - centre);
    let gained = ball.acceleration.abs().element_sum() * (end - now);
    // A parabola bulges at most a t² / 8 from its chord.
    let room = margin - gained * (end - now) / 8.0;
    if room > 0.0 && start.length_squared().max(last.length_squared()) <= room * room {
        return None;
    }
    let fastest = ball.velocity_at(now).length() + gained;
    let time = now + ((margin - start.length()) / fastest).max(0.0);
    (time < end).then_some(time)
}
