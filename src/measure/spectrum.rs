//! The amplitude of a curve at each frequency, by the fast Fourier transform.

use std::f64::consts::PI;

use bevy::math::DVec2;
use rustfft::FftPlanner;
use rustfft::num_complex::Complex;

use super::curve;

/// Zeros are added to make the transform at least so many times as long, which draws its peaks smoothly.
const PADDING: usize = 4;
const FEWEST_POINTS: usize = 4;

/// Frequencies and amplitudes, for points whose x rises. A steady sine gives a peak as high as its amplitude. The Hann
/// window keeps a strong peak from hiding a weak one.
pub fn amplitudes(points: &[DVec2]) -> Vec<DVec2> {
    transform(points, |share| libm::sin(PI * share).powi(2))
}

/// For points in any order. It uses no window, which would hide a swing that dies early.
pub fn strongest_frequency(points: &[DVec2]) -> Option<f64> {
    let mut sorted = points.to_vec();
    sorted.sort_by(|a, b| a.x.total_cmp(&b.x));
    peak(&transform(&sorted, |_| 1.0)).map(|peak| peak.x)
}

/// The highest point above zero frequency.
pub fn peak(spectrum: &[DVec2]) -> Option<DVec2> {
    let tops = spectrum
        .array_windows()
        .filter(|[before, top, after]| top.y > before.y && top.y >= after.y);
    tops.max_by(|a, b| a[1].y.total_cmp(&b[1].y)).map(|&three| curve::vertex(three))
}

fn transform(points: &[DVec2], window: fn(f64) -> f64) -> Vec<DVec2> {
    let Some([first, last]) =
        curve::range(points).filter(|ends| ends[0] < ends[1] && points.len() >= FEWEST_POINTS)
    else {
        return Vec::new();
    };
    // The transform needs evenly spaced samples. Each is a weight and a value.
    let gaps = (points.len() - 1) as f64;
    let sample = |index: usize| {
        let share = index as f64 / gaps;
        (
            window(share),
            curve::interpolate(points, (first + (last - first) * share).min(last))
                .unwrap_or_default(),
        )
    };
    let samples: Vec<(f64, f64)> = (0..points.len()).map(sample).collect();
    let weight: f64 = samples.iter().map(|each| each.0).sum();
    let mean = samples.iter().map(|each| each.0 * each.1).sum::<f64>() / weight;
    let mut terms: Vec<Complex<f64>> =
        samples.iter().map(|each| (each.0 * (each.1 - mean)).into()).collect();
    let length = (PADDING * terms.len()).next_power_of_two();
    terms.resize(length, Complex::default());
    FftPlanner::new().plan_fft_forward(length).process(&mut terms);
    let spacing = gaps / (last - first) / length as f64;
    (0..=length / 2)
        .map(|bin| DVec2::new(bin as f64 * spacing, 2.0 * terms[bin].norm_sqr().sqrt() / weight))
        .collect()
}
