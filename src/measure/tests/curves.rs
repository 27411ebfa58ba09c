//! Periods, spectra, decays and the thinning of traces.

use std::f64::consts::TAU;

use bevy::math::{DVec2, dvec2};

use crate::measure::{Sample, Trace, spectrum, swing};

fn period(points: &[DVec2]) -> Option<f64> {
    crate::measure::period(points, 0.0)
}

fn sampled(seconds: f64, function: impl Fn(f64) -> f64) -> Vec<DVec2> {
    (0..=(60.0 * seconds) as u32)
        .map(|step| f64::from(step) / 60.0)
        .map(|t| dvec2(t, function(t)))
        .collect()
}

#[test]
fn a_period_is_found_through_an_offset_a_decay_and_a_ripple() {
    let swing = |t: f64| (TAU * t / 1.3 + 0.4).sin();
    let cases: [(&dyn Fn(f64) -> f64, f64); 4] = [
        (&|t| 1e4 + swing(t), 1e-5),
        (&|t| swing(t) * (-0.4 * t).exp(), 5e-3),
        (&|t| swing(t) + 0.05 * (71.0 * t).sin(), 3e-3),
        (&|t| (t % 1.3) * (1.3 - t % 1.3), 1e-5),
    ];
    for (function, tolerance) in cases {
        let found = period(&sampled(9.0, function)).unwrap();
        assert!((found / 1.3 - 1.0).abs() < tolerance, "{found}");
    }
}

#[test]
fn what_does_not_repeat_has_no_period() {
    let cases: [fn(f64) -> f64; 4] =
        [|_| 3.0, |t| t * t, |t| 5.0 + 1e-13 * (9.0 * t).sin(), |t| (t * t).sin()];
    cases.into_iter().for_each(|function| assert_eq!(period(&sampled(9.0, function)), None));
    assert_eq!(period(&[]), None);
    // A fall, one bounce and rest cross the mean like one cycle, as a swing and a half does.
    let bounce = |t: f64| (8.0 - 4.9 * t * t).max(2.0 - 4.9 * (t - 1.92).powi(2)).max(0.0);
    assert_eq!(period(&sampled(6.0, bounce)), None);
    // So does a curve that dives, and then happens to swing once.
    let dive = |t: f64| (TAU * t).cos() + 8.0 * (-30.0 * t).exp();
    assert_eq!(period(&sampled(1.4, dive)), None);
    assert!(
        period(&sampled(1.5, |t| (TAU * t).cos())).is_some_and(|found| (found - 1.0).abs() < 1e-6)
    );
}

#[test]
fn a_spectrum_has_each_sine_at_its_frequency_and_amplitude() {
    let spectrum = spectrum::amplitudes(&sampled(20.0, |t| {
        7.0 + 2.0 * (TAU * 1.37 * t).sin() + 0.01 * (TAU * 4.21 * t).cos()
    }));
    let upper = &spectrum[spectrum.partition_point(|point| point.x < 3.0)..];
    for (part, expected) in [(&spectrum[..], dvec2(1.37, 2.0)), (upper, dvec2(4.21, 0.01))] {
        let peak = spectrum::peak(part).unwrap();
        assert!((peak / expected - 1.0).abs().max_element() < 1e-3, "{peak}");
    }
}

#[test]
fn a_decay_is_found_beside_a_second_mode_and_its_uncertainty_covers_the_error() {
    for (rate, second) in [(0.02, 0.0), (0.02, 0.1), (0.5, 0.1), (-0.1, 0.02)] {
        let points = sampled(8.0, |t| {
            3.0 + (-rate * t).exp() * ((6.6 * t + 1.0).sin() + second * (12.4 * t).cos())
        });
        let found = swing::decay(&points, 0.5).unwrap();
        assert!(
            (found.value - rate).abs() <= 2.0 * found.uncertainty + 1e-12
                && found.uncertainty < 0.02_f64.max(0.1 * rate),
            "{rate}: {found}"
        );
    }
    // Dry friction takes the same from each swing, so there is no one rate.
    let steady_loss =
        swing::decay(&sampled(8.0, |t| (1.0 - t / 9.0) * (6.6 * t).sin()), 0.5).unwrap();
    assert!(steady_loss.uncertainty > 0.1 * steady_loss.value, "{steady_loss}");
    assert!(swing::decay(&sampled(8.0, |t| (t * t * t).sin()), 0.5).is_err());
}

#[test]
fn a_long_trace_keeps_its_recent_steps_and_spreads_the_rest() {
    let mut trace = Trace::default();
    (0..1_000_000).map(f64::from).for_each(|time| trace.push(Sample { time, point: DVec2::ZERO }));
    let gaps: Vec<f64> = trace.windows(2).map(|pair| pair[1].time - pair[0].time).collect();
    assert!(trace.len() <= 16_384 && trace[0].time == 0.0);
    assert!(
        gaps.iter().all(|&gap| gap < 1000.0) && gaps.iter().rev().take(8000).all(|&gap| gap == 1.0)
    );
}

#[test]
fn a_thinned_trace_shows_no_false_period_and_still_finds_a_slow_one() {
    for period in [0.444, 1.405, 700.0] {
        let mut trace = Trace::default();
        sampled(3600.0, |t| (TAU * t / period).sin())
            .into_iter()
            .for_each(|point| trace.push(Sample { time: point.x, point }));
        assert!((trace.period((3600.0, 0.0), |_| true).unwrap() / period - 1.0).abs() < 1e-4);
        assert_eq!(trace.period((2000.0, 0.0), |_| true).is_some(), period > 100.0);
    }
}
