//! The motion of a body or a wall that follows a path.

use bevy::math::{DVec2, DVec3};

use super::geometry::{Pose, Region};
use crate::formula::Formula;
use crate::model::{Course, Outline, Wall, WallShape};

/// A path is sampled so many times in a step, to see how quickly it changes. No usual frequency is a
/// multiple of it.
const SAMPLES: u32 = 23;

/// The formulas of a path, ready to evaluate.
#[derive(Clone, Debug, Default)]
pub struct Trajectory([Option<Formula>; 3]);

impl Course {
    pub const KEYS: [&str; 3] = ["path.x", "path.y", "path.angle"];

    /// On failure, returns the key at fault and the cause.
    pub fn read(&self) -> Result<Trajectory, (&'static str, String)> {
        let [x, y, angle] = [0, 1, 2].map(|part| {
            let text = Some(self.parts()[part]).filter(|text| !text.is_empty());
            text.map(|text| Formula::of("t", text, &self.constants))
                .transpose()
                .map_err(|cause| (Self::KEYS[part], cause))
        });
        Ok(Trajectory([x?, y?, angle?]))
    }

    /// That of a path that has been validated.
    pub fn trajectory(&self) -> Trajectory {
        self.read().unwrap_or_default()
    }
}

impl Trajectory {
    /// What it adds to x, y and the angle in radians. A part that has no value is not a number.
    pub fn at(&self, time: f64) -> DVec3 {
        let [x, y, degrees] = self.0.each_ref().map(|part| {
            part.as_ref().map_or(0.0, |formula| formula.at(&[time]).unwrap_or(f64::NAN))
        });
        DVec3::new(x, y, degrees.to_radians())
    }

    /// Its time derivative, by a second-order difference over the next 2 `dt`, which may be negative.
    pub fn rate(&self, time: f64, dt: f64) -> DVec3 {
        let now = self.at(time);
        (4.0 * (self.at(time + dt) - now) - (self.at(time + 2.0 * dt) - now)) / (2.0 * dt)
    }

    /// Its angular frequency ω over a step. For a sinusoid, the second differences of samples δ apart are
    /// (ω δ)² times their distance from the mean. The same holds between the fourth and the second.
    pub fn frequency(&self, time: f64, step: f64) -> f64 {
        let spacing = step / f64::from(SAMPLES);
        let samples: Vec<DVec3> =
            (0..=SAMPLES).map(|sample| self.at(time + spacing * f64::from(sample))).collect();
        let differences = |values: &[DVec3]| -> Vec<DVec3> {
            values.windows(3).map(|three| three[0] - 2.0 * three[1] + three[2]).collect()
        };
        let largest = |values: &[DVec3]| {
            values.iter().fold(DVec3::splat(f64::MIN_POSITIVE), |most, value| most.max(value.abs()))
        };
        let (second, rounding) = (differences(&samples), 1e-13 * largest(&samples));
        let fourth =
            (largest(&differences(&second)) - rounding - f64::MIN_POSITIVE).max(DVec3::ZERO);
        (fourth / largest(&second)).max_element().sqrt() / spacing
    }
}

impl Wall {
    /// The point that a path turns it about: the centre of an arc, or else its middle.
    pub fn pivot(&self, outline: &Outline) -> DVec2 {
        match self.shape {
            WallShape::Arc { centre, .. } => centre,
            _ => Region::of_points(outline.points.iter().copied()).unwrap_or_default().centre(),
        }
    }

    /// The points of its outline, where its path has taken them.
    pub fn points_at(&self, outline: &Outline, time: f64) -> Vec<DVec2> {
        if !self.path.is_set() {
            return outline.points.clone();
        }
        let pivot = self.pivot(outline);
        let pose = Pose::of(pivot.extend(0.0) + self.path.trajectory().at(time));
        outline.points.iter().map(|&point| pose.place(point - pivot)).collect()
    }
}
