use std::f64::consts::TAU;

use bevy::math::dvec2;

use super::*;
use crate::scene::Random;

fn track(from: f64, to: f64, count: u32, mut function: impl FnMut(f64) -> f64) -> Track {
    let places =
        (0..count).map(|index| from + (to - from) * f64::from(index) / f64::from(count - 1));
    Track { points: places.map(|x| dvec2(x, function(x))).collect(), ..Track::default() }
}

fn own(typed: &str, guesses: &str, track: &Track) -> Result<Fitted, String> {
    of_law(Law::read(typed, guesses, (&Constants::default(), 9.81))?, track)
}

#[track_caller]
fn has(fitted: Result<Fitted, String>, expected: &[f64], tolerance: f64) {
    let found = fitted.unwrap().constants;
    let agrees = |(found, expected): (&Estimate, &f64)| {
        (found.value - expected).abs() <= tolerance * expected.abs().max(1e-3)
    };
    assert!(
        found.len() == expected.len() && found.iter().zip(expected).all(agrees),
        "{found:?} against {expected:?}"
    );
}

#[test]
fn it_finds_nists_certified_values_and_standard_errors_from_both_starts() {
    let sets: toml::Table = include_str!("../../../tests/fixtures/nist.toml").parse().unwrap();
    assert_eq!(sets.len(), 26);
    for (name, set) in sets {
        let [x, y] = ["x", "y"].map(|key| set[key].clone().try_into::<Vec<f64>>().unwrap());
        let track =
            Track { points: x.into_iter().zip(y).map(DVec2::from).collect(), ..Track::default() };
        let rows: Vec<[f64; 4]> = set["constants"].clone().try_into().unwrap();
        for start in [0, 1] {
            let guesses: String = (1..)
                .zip(&rows)
                .map(|(number, row)| format!("b{number} = {};", row[start]))
                .collect();
            let fitted = own(set["formula"].as_str().unwrap(), &guesses, &track)
                .unwrap_or_else(|cause| panic!("{name} from {start}: {cause}"));
            for (constant, found) in fitted.law.names.iter().zip(fitted.constants) {
                let [.., value, error] = rows[constant[1..].parse::<usize>().unwrap() - 1];
                // The residuals of Lanczos1 are 10⁻¹³, so rounding leaves its errors three digits.
                let tolerance = if name == "Lanczos1" { 2e-3 } else { 1e-4 };
                assert!(
                    (found.value / value - 1.0).abs() < 1e-5
                        && (found.uncertainty / error - 1.0).abs() < tolerance,
                    "{name} from {start}, {constant}: {found:?} against {value} ± {error}"
                );
            }
        }
    }
}

#[test]
fn a_polynomial_is_recovered_far_from_the_origin_and_through_two_points() {
    has(
        built_in(Fit::Parabola, &track(100.0, 100.8, 50, |x| 3.0 + 2.0 * x - 4.905 * x * x)),
        &[-4.905, 2.0, 3.0],
        1e-4,
    );
    let two = track(0.0, 2.0, 2, |x| 0.5 * x + 1.0);
    has(built_in(Fit::Line, &two), &[0.5, 1.0], 1e-12);
    assert!(built_in(Fit::Parabola, &two).unwrap_err().contains("too few"));
}

#[test]
fn the_built_in_laws_find_their_own_first_guesses_at_any_scale() {
    for (length, size) in [(1.0, 1.0), (1e-4, 3e5), (3e6, 1e-2)] {
        for (rate, cycles) in [(0.1, 2.2), (3.0, 40.0), (12.0, 6.0), (-1.0, 5.0)] {
            let swing = |x: f64| {
                size * (0.7 + (-rate * x / length).exp() * (TAU * cycles * x / length - 2.0).cos())
            };
            let expected = [size, rate / length, cycles / length, -2.0, 0.7 * size];
            has(built_in(Fit::DampedCosine, &track(0.0, length, 400, swing)), &expected, 1e-7);
            let fall = track(0.0, length, 30, |x| size * (2.0 - (-rate * x / length).exp()));
            has(built_in(Fit::Exponential, &fall), &[-size, rate / length, 2.0 * size], 1e-6);
        }
        for power in [0.5, -2.0, 3.3] {
            let law = track(0.0, length, 12, |x| -size * (x / length).powf(power));
            has(built_in(Fit::PowerLaw, &law), &[-size / length.powf(power), power], 1e-7);
        }
    }
}

#[test]
fn a_users_formula_needs_no_guesses_and_a_guess_frees_gravity() {
    has(
        own("a sin(w t) + c", "", &track(0.0, 5.0, 200, |x| 0.02 * (17.0 * x).sin() + 4.0)),
        &[0.02, 17.0, 4.0],
        1e-8,
    );
    has(
        own("v tanh(g t / v)", "", &track(0.0, 9.0, 40, |x| 35.0 * (9.81 * x / 35.0).tanh())),
        &[35.0],
        1e-8,
    );
    has(
        own("w = sqrt(g / x); 2 pi / w", "g = 5", &track(0.1, 2.0, 8, |x| TAU * (x / 1.62).sqrt())),
        &[1.62],
        1e-8,
    );
}

#[test]
fn standard_errors_are_the_true_scatter_with_and_without_error_bars() {
    let mut random = Random::new(1);
    for has_bars in [false, true] {
        let error = |x: f64| if has_bars { 0.01 + 0.05 * x } else { 0.03 };
        let pulls = (0..300).map(|_| {
            let mut noisy =
                track(0.0, 4.0, 60, |x| 2.0 * (-0.8 * x).exp() + error(x) * random.normal());
            noisy.errors =
                noisy.points.iter().map(|point| error(point.x)).filter(|_| has_bars).collect();
            let rate = built_in(Fit::Exponential, &noisy).unwrap().constants[1];
            ((rate.value - 0.8) / rate.uncertainty).powi(2)
        });
        let rms = (pulls.sum::<f64>() / 300.0).sqrt();
        assert!((0.85..1.15).contains(&rms), "{rms}");
    }
}

#[test]
fn what_the_points_cannot_tell_gets_no_number() {
    let mut random = Random::new(2);
    let line = track(1.0, 5.0, 40, |x| 2.0 * x + 0.01 * random.normal());
    assert!(own("a b x + c", "", &line).unwrap_err().contains("a, b"));
    assert!(own("a x + 0 b", "", &line).unwrap_err().contains("do not fix b"));
    assert!(own("a sqrt(-x)", "", &line).unwrap_err().contains("no value"));
    assert!(own("2 x", "", &line).unwrap_err().contains("no free"));
    assert!(
        built_in(Fit::Exponential, &line).is_err() && built_in(Fit::DampedCosine, &line).is_err()
    );
}
