//! Where the search for a fit starts.
//!
//! Each built-in law is linear in all but one or two of its constants. Those few are scanned over a wide range, and the
//! rest follow by linear least squares.

use std::f64::consts::TAU;

use bevy::math::{DMat3, DVec2, DVec3};

use super::Law;
use crate::maths;
use crate::measure::{curve, spectrum};
use crate::model::{Constants, Fit};
use crate::text::{exact, rounded};

/// The starts that are tried for a user's formula.
const STARTS: u32 = 40;
/// A scan uses about so many of the points.
const SCANNED_POINTS: usize = 2000;

/// `None` if the points do not have two different x.
pub fn law(kind: Fit, points: &[DVec2]) -> Option<Law> {
    let [first, last] = curve::range(points).filter(|ends| ends[0] < ends[1])?;
    let span = last - first;
    // Far from x = 0, the amplitude there would say nothing about the points.
    let origin = if first.abs() > 0.25 * span { rounded(first, 6) } else { 0.0 };
    let x = match origin {
        0.0 => "x".to_owned(),
        _ => format!("(x {} {})", if origin > 0.0 { '−' } else { '+' }, exact(origin.abs())),
    };
    let stride = points.len().div_ceil(SCANNED_POINTS);
    let sample: Vec<DVec2> =
        points.iter().step_by(stride).map(|&point| point - DVec2::X * origin).collect();
    // From a change by a twentieth over the span, to one by e^200.
    let rates = (-9..=16)
        .map(|step| libm::exp2(f64::from(step) / 2.0) / span)
        .flat_map(|rate| [rate, -rate]);
    let (typed, guesses) = match kind {
        Fit::Parabola => ("a x² + b x + c".to_owned(), vec![0.0; 3]),
        Fit::Exponential => {
            let (rate, factors) =
                best(&sample, rates, |rate, x| DVec3::new(libm::exp(-rate * x), 1.0, 0.0))?;
            (format!("A exp(−k {x}) + c"), vec![factors.x, rate, factors.y])
        }
        Fit::PowerLaw => {
            let powers = (-24..=24).map(|step| f64::from(step) / 4.0);
            let (power, factors) =
                best(&sample, powers, |power, x| DVec3::X * libm::pow((x + origin) / last, power))?;
            ("A x^n".to_owned(), vec![factors.x / libm::pow(last, power), power])
        }
        Fit::DampedCosine => {
            let peak = spectrum::strongest_frequency(points)?;
            // The spectrum of a swing that dies quickly peaks only roughly at its frequency.
            let frequencies =
                (-3..=3).map(|step| peak + f64::from(step) * (0.15 / span).min(0.2 * peak));
            let rates: Vec<f64> = rates.step_by(3).chain([0.0]).collect();
            let pairs =
                frequencies.flat_map(|frequency| rates.iter().map(move |&rate| (frequency, rate)));
            let basis = |(frequency, rate): (f64, f64), x: f64| {
                (maths::direction(TAU * frequency * x) * libm::exp(-rate * x)).extend(1.0)
            };
            let ((frequency, rate), factors) = best(&sample, pairs, basis)?;
            // a cos θ + b sin θ = A cos(θ + φ)
            let phasor = DVec2::new(factors.x, -factors.y);
            (
                format!("A exp(−γ {x}) cos(2π f {x} + φ) + c"),
                vec![phasor.length(), rate, frequency, maths::angle_of(phasor), factors.z],
            )
        }
        Fit::Line | Fit::None | Fit::Formula => ("a x + b".to_owned(), vec![0.0; 2]),
    };
    let mut law = Law::read(&typed, "", (&Constants::default(), 0.0)).ok()?;
    law.guesses = guesses.into_iter().map(Some).collect();
    (law.is_built_in, law.is_polynomial) = (true, matches!(kind, Fit::Line | Fit::Parabola));
    Some(law)
}

/// The candidate whose three basis functions come nearest to the points, and their factors.
fn best<T: Copy>(
    points: &[DVec2],
    candidates: impl Iterator<Item = T>,
    basis: impl Fn(T, f64) -> DVec3,
) -> Option<(T, DVec3)> {
    let tried = candidates.map(|candidate| {
        let rows: Vec<(DVec3, f64)> =
            points.iter().map(|point| (basis(candidate, point.x), point.y)).collect();
        // The normal equations. The tiny diagonal leaves the factor of an unused function at zero.
        let (mut matrix, mut sums) = (DMat3::from_diagonal(DVec3::splat(1e-60)), DVec3::ZERO);
        for &(row, y) in &rows {
            matrix += DMat3::from_cols(row * row.x, row * row.y, row * row.z);
            sums += row * y;
        }
        let factors = matrix.inverse() * sums;
        (
            rows.iter().map(|(row, y)| (row.dot(factors) - y).powi(2)).sum::<f64>(),
            (candidate, factors),
        )
    });
    tried.filter(|each| each.0.is_finite()).min_by(|a, b| a.0.total_cmp(&b.0)).map(|each| each.1)
}

/// The given guesses with 1 for the rest, and then mixtures of the sizes that the points suggest.
pub fn scattered(guesses: &[Option<f64>], points: &[DVec2]) -> Vec<Vec<f64>> {
    let size = points.iter().map(|point| point.abs()).fold(DVec2::splat(1e-30), DVec2::max);
    let frequency = spectrum::strongest_frequency(points).unwrap_or(1.0);
    let sizes = [
        size.y,
        size.x.recip(),
        TAU * frequency,
        frequency,
        frequency.recip(),
        size.x,
        1.0,
        -size.y,
    ];
    let is_all_given = guesses.iter().all(Option::is_some);
    let start = |number: u32| {
        let each = (0..).zip(guesses).map(|(place, guess): (u32, _)| {
            // Multiples of irrational numbers spread the choices evenly.
            let share = (f64::from(number) * libm::cbrt(f64::from(2 + 7 * place))).fract();
            match *guess {
                _ if number == 0 => guess.unwrap_or(1.0),
                Some(guess) if is_all_given => guess * libm::exp10(2.0 * share - 1.0),
                Some(guess) => guess,
                None => sizes[(share * sizes.len() as f64) as usize],
            }
        });
        each.collect()
    };
    // In turn, each constant is also tried as the frequency of the points, with the rest at their plainest.
    let tuned = (0..guesses.len()).filter(|&place| guesses[place].is_none()).flat_map(|place| {
        sizes[2..5].iter().map(move |&size| {
            let mut guess: Vec<f64> = start(0);
            guess[place] = size;
            guess
        })
    });
    [start(0)].into_iter().chain(tuned).chain((1..STARTS).map(start)).collect()
}
