//! Where a script has a bottle at any time.

use std::f64::consts::TAU;

use bevy::math::{DVec2, DVec3};

use crate::model::{Script, Shake};

/// Rises from 0 to 1 with no slope at either end.
fn smoothstep(share: f64) -> f64 {
    let share = share.clamp(0.0, 1.0);
    share * share * (3.0 - 2.0 * share)
}

impl Script {
    pub fn is_empty(&self) -> bool {
        self.tilt.is_empty() && self.poses.is_empty() && self.shake.amplitude == DVec2::ZERO
    }

    /// What it adds to x, y and the angle.
    pub fn at(&self, time: f64) -> DVec3 {
        shaken(&self.shake, time).extend(tilted(&self.tilt, time)) + posed(&self.poses, time)
    }

    /// How fast that is about to change.
    pub fn rate(&self, time: f64) -> DVec3 {
        let moment = 1e-6 * self.shake.frequency.recip().min(1.0);
        (4.0 * self.at(time + moment) - self.at(time + 2.0 * moment) - 3.0 * self.at(time))
            / (2.0 * moment)
    }
}

fn tilted(entries: &[DVec2], time: f64) -> f64 {
    let passed = entries.partition_point(|entry| entry.x <= time);
    match (entries[..passed].last(), entries.get(passed)) {
        (Some(from), Some(to)) => {
            from.y + (to.y - from.y) * smoothstep((time - from.x) / (to.x - from.x))
        }
        (from, to) => from.or(to).map_or(0.0, |entry| entry.y),
    }
}

/// Eased in over its first period, and out over its last.
fn shaken(shake: &Shake, time: f64) -> DVec2 {
    let ending = shake.until.map_or(1.0, |until| smoothstep((until - time) * shake.frequency));
    shake.amplitude
        * (smoothstep(time * shake.frequency) * ending * libm::sin(TAU * shake.frequency * time))
}

/// A cubic between each two rows (Hermite's), which passes each at the speed of the parabola through
/// it and its neighbours.
fn posed(rows: &[[f64; 4]], time: f64) -> DVec3 {
    let passed = rows.partition_point(|row| row[0] <= time);
    let pose = |index: usize| DVec3::from_slice(&rows[index][1..]);
    if passed == 0 || passed == rows.len() {
        return if rows.is_empty() { DVec3::ZERO } else { pose(passed.saturating_sub(1)) };
    }
    let lasts = |index: usize| rows[index + 1][0] - rows[index][0];
    let slope = |index: usize| (pose(index + 1) - pose(index)) / lasts(index);
    // Over three times the slope on either side, the cubic would swing wide of the rows there.
    let within = |speed: DVec3, slope: DVec3| speed.min(3.0 * slope.abs()).max(-3.0 * slope.abs());
    let speed = |index: usize| match index {
        // It is at rest before and after the table, unless the table starts with the scene.
        0 if rows[0][0] <= 0.0 && rows.len() > 2 => {
            within(slope(0).lerp(slope(1), -lasts(0) / (lasts(0) + lasts(1))), slope(0))
        }
        _ if index == 0 || index + 1 == rows.len() => DVec3::ZERO,
        _ => {
            let (before, after) = (slope(index - 1), slope(index));
            let share = lasts(index - 1) / (lasts(index - 1) + lasts(index));
            within(before.lerp(after, share), before.abs().min(after.abs()))
        }
    };
    let from = passed - 1;
    let share = (time - rows[from][0]) / lasts(from);
    let bends = speed(from) * (1.0 - share) - speed(passed) * share;
    pose(from).lerp(pose(passed), smoothstep(share)) + bends * (lasts(from) * share * (1.0 - share))
}
