//! The period of a swing, from the times at which it crosses its mean.

use bevy::math::DVec2;

use super::{Estimate, curve};
use crate::kernels::simd::Real;

/// A crossing counts once the curve has gone on by this share of its range, so that noise makes none.
const CLEARANCE: f64 = 0.04;
/// A cycle that differs from the median by more than this share is a start or a stumble.
const STRAY: f64 = 0.1;
/// So many cycles that agree give a period even if they are outnumbered, as long as they fill most of the time.
const FEWEST_OUTNUMBERED: usize = 6;

/// The periods that a curve has shown, each with whether it was found to be an alias: the slow beat
/// that a quick swing makes when it is read only once a step.
#[derive(Clone, Debug, Default)]
pub struct AliasChecks {
    pub found: Vec<(f64, bool)>,
    /// The time of the last look at the curve.
    pub looked_at: f64,
}

impl AliasChecks {
    /// `None` if no period like this one has been checked.
    pub fn is_alias(&self, period: f64) -> Option<bool> {
        self.found.iter().find(|found| (period / found.0 - 1.0).abs() <= STRAY).map(|found| found.1)
    }
}

/// Of points in the order of time. `None` unless it has a whole cycle, and most of its cycles agree.
/// It must also be found in the cycles that go farther than `noise` to both sides of the mean.
pub fn period(points: &[DVec2], noise: f64) -> Option<f64> {
    let clear = mean_cycle(points, noise)?;
    // A swing that is dying into the noise still adds its later cycles, if they agree.
    let all = (noise > 0.0).then(|| mean_cycle(points, 0.0)).flatten();
    all.filter(|all| (all / clear - 1.0).abs() <= STRAY).or(Some(clear))
}

/// The standard error of the mean of the cycles that agree with a period. A lone cycle has no scatter, and is taken to
/// be known to one sample.
pub fn period_uncertainty(points: &[DVec2], period: f64) -> f64 {
    let cycles = cycles(points, 0.0).unwrap_or_default().0;
    let agreeing: Vec<f64> =
        cycles.into_iter().filter(|cycle| (cycle / period - 1.0).abs() <= STRAY).collect();
    match (agreeing.len(), points) {
        (0 | 1, [first, second, ..]) => second.x - first.x,
        // Each stretch of time was counted twice, between rises and between falls.
        _ => Estimate::of_mean(&agreeing).uncertainty * std::f64::consts::SQRT_2,
    }
}

/// The lengths of its cycles, and the start of a lone one.
fn cycles(points: &[DVec2], noise: f64) -> Option<(Vec<f64>, f64)> {
    let span = points.last()?.x - points.first()?.x;
    let area = |pair: &[DVec2]| (pair[1].x - pair[0].x) * pair[0].y.midpoint(pair[1].y);
    let mean = points.windows(2).map(area).sum::<f64>() / span;
    let (low, high) = points
        .iter()
        .fold((mean, mean), |(low, high), point| (point.y.at_most(low), point.y.at_least(high)));
    // What varies only by rounding is steady.
    let clearance = (CLEARANCE * (high - low)).max(1e-9 * mean.abs()).max(noise);
    if high - low <= clearance {
        return Some((Vec::new(), 0.0));
    }
    // A swing that dies away rises through the mean ever later and falls ever sooner, or the
    // reverse. Taking both ways cancels that.
    let (mut cycles, mut start) = (Vec::new(), 0.0);
    for way in [1.0, -1.0] {
        let times = crossings(points, |point| way * (point.y - mean), clearance);
        if let [first, _] = times[..] {
            start = first;
        }
        cycles.extend(times.windows(2).map(|pair| pair[1] - pair[0]));
    }
    Some((cycles, start))
}

fn mean_cycle(points: &[DVec2], noise: f64) -> Option<f64> {
    let (mut cycles, start) = cycles(points, noise)?;
    if let [only] = cycles[..] {
        return repeats_around(points, start, only).then_some(only);
    }
    cycles.sort_by(f64::total_cmp);
    // A flurry of quick cycles, as of sound after a knock, may outnumber the rest but takes little of the time.
    majority(&cycles, |_| 1.0, 1).or_else(|| majority(&cycles, |cycle| cycle, FEWEST_OUTNUMBERED))
}

/// The mean of the sorted cycles that agree with their weighted median, if there are so many and they have most of the weight.
fn majority(cycles: &[f64], weight: fn(f64) -> f64, fewest: usize) -> Option<f64> {
    let (half, mut so_far) = (cycles.iter().copied().map(weight).sum::<f64>() / 2.0, 0.0);
    let median = cycles.iter().find(|&&cycle| {
        so_far += weight(cycle);
        so_far > half
    })?;
    let agreeing: Vec<f64> =
        cycles.iter().copied().filter(|cycle| (cycle / median - 1.0).abs() <= STRAY).collect();
    let is_most =
        agreeing.len() >= fewest && agreeing.iter().copied().map(weight).sum::<f64>() > half;
    is_most.then(|| agreeing.iter().sum::<f64>() / agreeing.len() as f64)
}

/// A lone cycle has no other to agree with, so what comes before and after it must look like it.
fn repeats_around(points: &[DVec2], start: f64, length: f64) -> bool {
    let cycle: Vec<DVec2> =
        points.iter().copied().filter(|point| (start..start + length).contains(&point.x)).collect();
    let heights: Vec<DVec2> = cycle.iter().map(|point| DVec2::X * point.y).collect();
    [-length, length].into_iter().all(|shift| {
        curve::rms_difference(&cycle, |time| curve::interpolate(points, time + shift))
            .zip(curve::range(&heights))
            .is_none_or(|((rms, _), [low, high])| rms < 2.0 * STRAY * (high - low))
    })
}

/// When `height` rises through zero, on its way from under −`clearance` to over it.
fn crossings(points: &[DVec2], height: impl Fn(DVec2) -> f64, clearance: f64) -> Vec<f64> {
    let (mut times, mut was_low, mut latest) = (Vec::new(), false, 0.0);
    for pair in points.windows(2) {
        let (before, after) = (height(pair[0]), height(pair[1]));
        was_low |= before < -clearance;
        if before < 0.0 && after >= 0.0 {
            latest = pair[0].x + (pair[1].x - pair[0].x) * before / (before - after);
        }
        if was_low && after > clearance {
            times.push(latest);
            was_low = false;
        }
    }
    times
}
