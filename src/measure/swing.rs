//! How high a swing is, and how quickly it dies.

use bevy::math::DVec2;

use super::fit::{self, Fitted};
use super::{Estimate, curve};
use crate::model::{Fit, Track};
use crate::text::text;

/// The place of γ among the constants of the damped cosine.
const RATE: usize = 1;

/// Half the height from trough to crest, as the mean over whole cycles of points in the order of time.
pub fn amplitude(points: &[DVec2], period: f64) -> Option<Estimate> {
    let [first, last] = curve::range(points)?;
    let index_at =
        |cycles: u32| points.partition_point(|point| point.x < first + f64::from(cycles) * period);
    let of_cycle = |cycle: u32| {
        let extreme = |sign: f64| {
            let height = |index: &usize| sign * points[*index].y;
            let index = (index_at(cycle)..index_at(cycle + 1))
                .max_by(|a, b| height(a).total_cmp(&height(b)))?;
            // A smooth crest lies between the samples.
            let three = index.checked_sub(1).and_then(|before| points[before..].first_chunk());
            let turning = three.filter(|[before, middle, after]| {
                sign * middle.y >= (sign * before.y).max(sign * after.y)
            });
            Some(turning.map_or(points[index], |&three| curve::vertex(three)).y)
        };
        Some((extreme(1.0)? - extreme(-1.0)?) / 2.0)
    };
    let heights: Vec<f64> = (0..((last - first) / period) as u32).filter_map(of_cycle).collect();
    (!heights.is_empty()).then(|| Estimate::of_mean(&heights))
}

/// The γ of the damped cosine, A e^(−γ t) cos(2π f t + φ) + c, that fits best. It must account for a share
/// `least_explained` of the variance.
pub fn decay(points: &[DVec2], least_explained: f64) -> Result<Estimate, String> {
    let fit = |points: &[DVec2]| {
        fit::built_in(Fit::DampedCosine, &Track { points: points.to_vec(), ..Track::default() })
    };
    let whole = fit(points)
        .ok()
        .filter(|fitted| fitted.explained >= least_explained)
        .ok_or_else(|| text!("no-decay"))?;
    // A swing that dies as an exponential has the same rate early and late. Once it has gone, nothing more can be told.
    let (start, rate) = (points[0].x, whole.constants[RATE].value);
    let alive = points.partition_point(|point| rate * (point.x - start) < 3.0);
    let parts = [&points[..2 * alive / 3], &points[alive / 3..alive]]
        .map(|part| fit(part).map(|fitted| fitted.constants[RATE].value));
    let drift = if let [Ok(early), Ok(late)] = parts { (early - late).abs() / 2.0 } else { 0.0 };
    Ok(Estimate::new(
        rate,
        whole.constants[RATE].uncertainty * samples_per_independent(&whole).sqrt(),
    )
    .widened(drift))
}

/// The residuals of a simulation are smooth, so neighbours tell no more than one. This is the integrated
/// autocorrelation time (1 + ρ) / (1 − ρ), and at most the samples in half a cycle.
fn samples_per_independent(fitted: &Fitted) -> f64 {
    let (likeness, residuals) = (fitted.autocorrelation().max(0.0), &fitted.residuals);
    let cycles = (residuals[residuals.len() - 1].x - residuals[0].x)
        * fitted.constants[RATE + 1].value.abs();
    ((1.0 + likeness) / (1.0 - likeness)).min(residuals.len() as f64 / cycles / 2.0).max(1.0)
}
