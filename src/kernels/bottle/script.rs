//! A bottle's scripted, kinematic motion: the sum of a shake, a tilt, a table of poses and a path.

use std::f64::consts::TAU;

use bevy::math::{DVec2, DVec3};

use crate::model::{Script, Shake};

/// Rises from 0 to 1 with no slope at either end.
fn smoothstep(fraction: f64) -> f64 {
    let fraction = fraction.clamp(0.0, 1.0);
    fraction * fraction * (3.0 - 2.0 * fraction)
}

impl Script {
    pub fn is_empty(&self) -> bool {
        self.tilt.is_empty()
            && self.poses.is_empty()
            && self.shake.amplitude == DVec2::ZERO
            && !self.path.is_set()
    }

    /// What it adds to x, y and the angle.
    pub fn at(&self, time: f64) -> DVec3 {
        shake_offset(&self.shake, time).extend(tilt_angle(&self.tilt, time))
            + interpolate_poses(&self.poses, time)
            + self.path.trajectory().at(time)
    }

    /// The time derivative of [`Self::at`], by a second-order forward difference.
    pub fn rate(&self, time: f64) -> DVec3 {
        let dt = 1e-6 * self.shake.frequency.recip().min(1.0);
        (4.0 * self.at(time + dt) - self.at(time + 2.0 * dt) - 3.0 * self.at(time)) / (2.0 * dt)
    }
}

fn tilt_angle(entries: &[DVec2], time: f64) -> f64 {
    let passed = entries.partition_point(|entry| entry.x <= time);
    match (entries[..passed].last(), entries.get(passed)) {
        (Some(from), Some(to)) => {
            from.y + (to.y - from.y) * smoothstep((time - from.x) / (to.x - from.x))
        }
        (from, to) => from.or(to).map_or(0.0, |entry| entry.y),
    }
}

/// A sinusoid that fades in over its first period, and out over its last.
fn shake_offset(shake: &Shake, time: f64) -> DVec2 {
    let ending = shake.until.map_or(1.0, |until| smoothstep((until - time) * shake.frequency));
    shake.amplitude
        * (smoothstep(time * shake.frequency) * ending * libm::sin(TAU * shake.frequency * time))
}

/// A cubic Hermite spline through the rows. Its slope at each row is that of the parabola through
/// the row and its two neighbours.
fn interpolate_poses(rows: &[[f64; 4]], time: f64) -> DVec3 {
    let passed = rows.partition_point(|row| row[0] <= time);
    let pose = |index: usize| DVec3::from_slice(&rows[index][1..]);
    if passed == 0 || passed == rows.len() {
        return if rows.is_empty() { DVec3::ZERO } else { pose(passed.saturating_sub(1)) };
    }
    let duration = |index: usize| rows[index + 1][0] - rows[index][0];
    let slope = |index: usize| (pose(index + 1) - pose(index)) / duration(index);
    // With more than three times the secant slope on either side, the cubic would overshoot
    // (Fritsch and Carlson, 1980).
    let limit = |speed: DVec3, slope: DVec3| speed.min(3.0 * slope.abs()).max(-3.0 * slope.abs());
    let speed = |index: usize| match index {
        // It is at rest before and after the table, unless the table starts with the scene.
        0 if rows[0][0] <= 0.0 && rows.len() > 2 => {
            limit(slope(0).lerp(slope(1), -duration(0) / (duration(0) + duration(1))), slope(0))
        }
        _ if index == 0 || index + 1 == rows.len() => DVec3::ZERO,
        _ => {
            let (before, after) = (slope(index - 1), slope(index));
            let fraction = duration(index - 1) / (duration(index - 1) + duration(index));
            limit(before.lerp(after, fraction), before.abs().min(after.abs()))
        }
    };
    let from = passed - 1;
    let fraction = (time - rows[from][0]) / duration(from);
    let tangent_terms = speed(from) * (1.0 - fraction) - speed(passed) * fraction;
    pose(from).lerp(pose(passed), smoothstep(fraction))
        + tangent_terms * (duration(from) * fraction * (1.0 - fraction))
}
