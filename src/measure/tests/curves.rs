//! Periods, fits, formulas and the thinning of traces.

use std::f64::consts::{PI, TAU};

use bevy::math::{DVec2, dvec2};

use crate::measure::curve::Polynomial;
use crate::measure::{Formula, Sample, Trace, period};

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
fn a_fit_recovers_its_polynomial_far_from_the_origin() {
    let parabola = |x: f64| 3.0 + 2.0 * x - 4.905 * x * x;
    let points: Vec<_> =
        (0..50).map(|step| 100.0 + f64::from(step) / 60.0).map(|x| dvec2(x, parabola(x))).collect();
    let [constant, slope, bend] = Polynomial::fit(&points, 2).unwrap().coefficients();
    assert!(
        (bend + 4.905).abs() < 1e-8 && (slope - 2.0).abs() < 1e-6 && (constant - 3.0).abs() < 1e-4
    );
    let line = Polynomial::fit(&[dvec2(0.0, 0.0), dvec2(1.0, 2.0), dvec2(2.0, 1.0)], 1).unwrap();
    assert_eq!(line.coefficients(), [0.5, 0.5, 0.0]);
    assert!(
        Polynomial::fit(&points[..2], 2).is_none() && Polynomial::fit(&points[..1], 1).is_none()
    );
}

#[test]
fn a_formula_reads_as_mathematics_does() {
    let cases = [
        ("-x^2", -9.0),
        ("2^-x", 0.125),
        ("1 - -x^2", 10.0),
        ("18/-x^2", -2.0),
        ("exp(-x²)", (-9.0_f64).exp()),
        ("10 - x - 1", 6.0),
        ("12/x/2", 2.0),
        ("12/x*2", 8.0),
        ("1 - x + 4", 2.0),
        ("2x(1 + x)", 24.0),
        ("1e-3 t", 0.003),
        ("sin(x)^2", 3.0_f64.sin().powi(2)),
        ("-sin(x)^2", -3.0_f64.sin().powi(2)),
        ("2^sqrt(x + 1)", 4.0),
        ("g x**2 / 2", 45.0),
        ("k = 1 + 1; ω = k pi; y = ω x", 6.0 * PI),
        ("g = 2; g", 2.0),
        ("(2^x)^2", 64.0),
        ("ｋ＝２；\u{3000}k（x – 1）", 4.0),
        ("x + 2 * 3 - 1 / 2", 8.5),
    ];
    for (typed, value) in cases {
        let found = Formula::parse(typed, 10.0).unwrap().at(3.0).unwrap();
        assert!((found - value).abs() < 1e-12, "{typed} gives {found}");
    }
    assert_eq!(Formula::parse("sqrt(-x)", 0.0).unwrap().at(1.0), None);
}

#[test]
fn a_doubtful_formula_is_refused_with_its_cause() {
    let deep = "(".repeat(5000);
    let cases = [
        ("2^3^2", "two readings"),
        ("0,5 x", "point"),
        ("sin x", "brackets"),
        ("(x", "unfinished"),
        ("x)", "unfinished"),
        ("x +", "unfinished"),
        ("q x", "`q`"),
        ("1 000", "`000`"),
        (&deep, "too long"),
    ];
    for (typed, cause) in cases {
        assert!(Formula::parse(typed, 0.0).err().unwrap().contains(cause), "{typed}");
    }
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
        assert!((trace.period(3600.0, |_| true).unwrap() / period - 1.0).abs() < 1e-4);
        assert_eq!(trace.period(2000.0, |_| true).is_some(), period > 100.0);
    }
}
