//! Continuous collision detection: the time of impact of two bodies that move on parabolas.
//!
//! Two balls with the same acceleration touch when |Δx + Δv t| = r₁ + r₂, which is a quadratic in
//! t. Every other case uses conservative advancement (Mirtich, 1996): it solves gap + (n·Δv) t + ½
//! (n·Δa) t² = 0 along the present normal n, advances by t, and repeats.

use bevy::math::DVec2;

use super::features::{Feature, Features, Frame, GRAZE, Rates};
use super::shapes::gap_between;
use crate::kernels::body::Body;
use crate::kernels::geometry::{Gap, Segment};

#[derive(Clone, Copy, Debug)]
pub struct TimeOfImpact {
    pub time: f64,
    pub normal: DVec2,
    /// The speed at which the gap is closing.
    pub approach: f64,
}

/// The time of impact of two balls between `now` and `end`. Balls that already overlap collide as
/// soon as they approach.
#[inline(always)]
pub fn of_balls(a: &Body, b: &Body, now: f64, end: f64) -> Option<TimeOfImpact> {
    let radius_sum = a.radius + b.radius;
    let offset = b.position_at(now) - a.position_at(now);
    let velocity = b.velocity_at(now) - a.velocity_at(now);
    let acceleration = b.acceleration - a.acceleration;
    let gap_at = |offset: DVec2| gap_between(a, b, offset);
    if acceleration.abs().max_element() * (end - now).powi(2) > 1e-13 * radius_sum {
        return conservative_advancement(now, end, velocity, acceleration, radius_sum, |moved| {
            gap_at(offset + moved)
        });
    }
    // With equal accelerations, the relative motion is straight: |offset + v t| = r₁ + r₂.
    let closing = -offset.dot(velocity);
    let clearance = (offset.length_squared() - radius_sum * radius_sum).max(0.0);
    let discriminant = closing * closing - velocity.length_squared() * clearance;
    if closing <= 0.0 || discriminant < 0.0 {
        return None;
    }
    let elapsed = clearance / (closing + discriminant.sqrt());
    (now + elapsed <= end).then(|| {
        let normal = gap_at(offset + velocity * elapsed).normal;
        TimeOfImpact { time: now + elapsed, normal, approach: -velocity.dot(normal) }
    })
}

/// The time of impact on a fixed wall between `now` and `end`, for a ball of the given `radius`.
pub fn of_wall(
    ball: &Body,
    radius: f64,
    wall: &Segment,
    now: f64,
    end: f64,
) -> Option<TimeOfImpact> {
    let start = ball.position_at(now);
    // Positions are relative to the ball, so a scene far from the origin loses no precision.
    let wall = Segment { from: wall.from - start, to: wall.to - start };
    let scale = radius + 1e-3 * wall.from.abs().max(wall.to.abs()).max_element();
    let (velocity, acceleration) = (-ball.velocity_at(now), -ball.acceleration);
    conservative_advancement(now, end, velocity, acceleration, scale, |moved| {
        wall.gap(-moved, radius)
    })
}

/// Two shapes whose gap is within this share of the smaller one's size have met.
pub const TOUCHING: f64 = 1e-9;

/// The radians that two shapes may turn, together, in one advance.
const MAX_TURN: f64 = 0.25;

/// The first impact of two shapes that turn or curve. `features_at` adds their features and gives their frames at a
/// time, and `threshold` the speed above which the approach of a feature is an impact.
///
/// No gap can close sooner than gap + u t − ½ A t² says, where A bounds its acceleration. So it is safe to
/// advance by the least such time, and near an impact that converges like Newton's method.
pub fn of_features(
    features_at: impl Fn(f64, &mut Features) -> [Frame; 2],
    threshold: impl Fn(&Feature, &Rates) -> f64,
    (size, touching): (f64, f64),
    (now, end): (f64, f64),
) -> Option<TimeOfImpact> {
    let (mut time, mut features) = (now, Features::new());
    for _ in 0..1024 {
        features.clear();
        let frames = features_at(time, &mut features);
        let mut advance =
            (MAX_TURN / (frames[0].motion.spin.abs() + frames[1].motion.spin.abs())).min(end);
        let longest = advance.min(end - time);
        for feature in &features {
            let rates @ Rates { parting, max_closing, .. } = feature.rates(frames, longest);
            let safe = if feature.gap.width > touching {
                time_to_close(feature.gap.width, parting, -max_closing).unwrap_or(f64::INFINITY)
            } else if feature.slot.is_none() {
                GRAZE * size / rates.speed
            } else {
                let spare = threshold(feature, &rates) + parting;
                if spare < 0.0 {
                    return Some(TimeOfImpact {
                        time,
                        normal: feature.normal(),
                        approach: -parting,
                    });
                }
                // They touch, and it takes this long for their approach to become an impact.
                (spare / max_closing).max(end / 64.0)
            };
            advance = advance.min(safe);
        }
        time += advance;
        if time > end {
            break;
        }
    }
    None
}

/// A convex shape lies wholly behind its tangent at the closest point, so nothing can touch before
/// that line is reached. Each iteration advances to it. One iteration is exact for a flat wall, and
/// a curved surface converges like Newton's method, without passing the first contact.
///
/// `velocity` and `acceleration` are the second body's relative to the first, and `gap_after` gives
/// the gap after a relative displacement.
fn conservative_advancement(
    now: f64,
    end: f64,
    velocity: DVec2,
    acceleration: DVec2,
    scale: f64,
    gap_after: impl Fn(DVec2) -> Gap,
) -> Option<TimeOfImpact> {
    let mut gap = gap_after(DVec2::ZERO);
    let overlap = gap.width.min(0.0);
    let mut elapsed = 0.0;
    for _ in 0..64 {
        let width = (gap.width - overlap).max(0.0);
        let separating_speed = (velocity + acceleration * elapsed).dot(gap.normal);
        if width <= 1e-12 * scale && separating_speed <= 0.0 {
            return Some(TimeOfImpact {
                time: now + elapsed,
                normal: gap.normal,
                approach: -separating_speed,
            });
        }
        elapsed += time_to_close(width, separating_speed, acceleration.dot(gap.normal))?;
        if now + elapsed > end {
            return None;
        }
        gap = gap_after((velocity + acceleration * (elapsed / 2.0)) * elapsed);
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

/// A lower bound on the time at which a ball gets farther than `skin` from `centre`, or `None` if
/// it cannot do so before `end`.
#[inline]
pub fn of_leaving_skin(ball: &Body, centre: DVec2, skin: f64, now: f64, end: f64) -> Option<f64> {
    let (start, last) = (ball.position_at(now) - centre, ball.position_at(end) - centre);
    let speed_gain = ball.acceleration.abs().element_sum() * (end - now);
    // A parabola bulges at most a t² / 8 from its chord.
    let chord_margin = skin - speed_gain * (end - now) / 8.0;
    if chord_margin > 0.0
        && start.length_squared().max(last.length_squared()) <= chord_margin * chord_margin
    {
        return None;
    }
    let max_speed = ball.velocity_at(now).length() + speed_gain;
    let time = now + ((skin - start.length()) / max_speed).max(0.0);
    (time < end).then_some(time)
}
