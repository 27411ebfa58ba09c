//! Fits a formula with free constants to points. Its derivatives by those constants are exact.

mod first_guess;
mod law;
#[cfg(test)]
mod tests;

use std::collections::VecDeque;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::{Mutex, PoisonError};

use bevy::math::DVec2;
use nalgebra::DMatrix;

pub use law::{Law, guesses};

use super::Estimate;
use super::least_squares::{self, Model, NoFit, Settings, Solution, sum_of_squares};
use crate::model::{Constants, Fit, Overlays, Track};
use crate::text::text;

/// Other first guesses are tried on about so many of the points.
const SAMPLE: usize = 300;
/// So many of the latest fits are remembered, since a plot asks for its own in every frame.
const REMEMBERED: usize = 16;

#[derive(Clone, Debug)]
pub struct Fitted {
    pub law: Law,
    /// In the order of the law's names.
    pub constants: Vec<Estimate>,
    /// Each point's x, and its y less the fit's.
    pub residuals: Vec<DVec2>,
    /// χ² for each degree of freedom, if the points have error bars.
    pub reduced_chi_squared: Option<f64>,
    /// R²: the share of the variance of the points that it accounts for.
    pub explained: f64,
}

impl Fitted {
    pub fn at(&self, x: f64) -> Option<f64> {
        let constants: Vec<f64> = self.constants.iter().map(|constant| constant.value).collect();
        self.law.at(x, &constants)
    }

    /// How alike each residual is to the next, from −1 to 1. Standard errors assume 0. Rounding has no pattern.
    pub fn autocorrelation(&self) -> f64 {
        let products: f64 = self.residuals.windows(2).map(|pair| pair[0].y * pair[1].y).sum();
        let squares: f64 = self.residuals.iter().map(|residual| residual.y.powi(2)).sum();
        if self.explained < 1.0 - 1e-15 { products / squares } else { 0.0 }
    }
}

struct Problem<'a> {
    law: &'a Law,
    points: &'a [DVec2],
    /// None, or one for each point.
    errors: &'a [f64],
}

impl Model for Problem<'_> {
    fn residuals(&self, constants: &[f64]) -> Option<Vec<f64>> {
        let residual = |(row, point): (usize, &DVec2)| {
            Some((self.law.at(point.x, constants)? - point.y) / self.error(row))
        };
        self.points.iter().enumerate().map(residual).collect()
    }

    fn jacobian(&self, constants: &[f64]) -> Option<DMatrix<f64>> {
        let mut jacobian = DMatrix::zeros(self.points.len(), constants.len());
        for (row, point) in self.points.iter().enumerate() {
            for (column, slope) in self.law.slopes_at(point.x, constants)?.enumerate() {
                // The slope of xⁿ by n is xⁿ ln x, which tends to 0 at x = 0.
                jacobian[(row, column)] =
                    if slope.is_finite() { slope / self.error(row) } else { 0.0 };
            }
        }
        Some(jacobian)
    }
}

impl Problem<'_> {
    fn error(&self, row: usize) -> f64 {
        self.errors.get(row).copied().unwrap_or(1.0)
    }

    fn settings(&self) -> Settings {
        Settings {
            tolerance: 1e-14,
            patience: 300,
            precision: 1e-12,
            is_weighted: !self.errors.is_empty(),
            is_linear: self.law.is_polynomial,
        }
    }

    /// From the first guesses. If some are missing, or those lead nowhere, it starts from the best of many others.
    fn solve(&self) -> Result<Solution, NoFit> {
        let solve = |guess: &[f64]| least_squares::solve(self, guess, self.settings());
        let given: Option<Vec<f64>> = self.law.guesses.iter().copied().collect();
        let first = given.as_deref().map(solve);
        match first {
            Some(outcome) if outcome.is_ok() || self.law.is_built_in => outcome,
            Some(Err(reason)) => solve(&self.best_start()).map_err(|_| reason),
            _ => solve(&self.best_start()),
        }
    }

    fn best_start(&self) -> Vec<f64> {
        let points: Vec<DVec2> =
            self.points.iter().copied().step_by(self.points.len().div_ceil(SAMPLE)).collect();
        let (sample, hasty) = (
            Problem { law: self.law, points: &points, errors: &[] },
            Settings { tolerance: 1e-6, patience: 20, ..self.settings() },
        );
        let starts = first_guess::scattered(&self.law.guesses, self.points);
        let reached = starts.iter().filter_map(|start| {
            let constants = least_squares::search(&sample, start, hasty).ok()?.0;
            Some((sum_of_squares(&self.residuals(&constants)?), constants))
        });
        // Of ends that are equally good, such as k and −k in cos(k x), the one from the plainest start is kept.
        let best = reached.reduce(|best, next| {
            if next.0 < 0.999 * best.0 - 1e-20 * points[0].y.powi(2) { next } else { best }
        });
        best.map_or_else(|| starts[0].clone(), |best| best.1)
    }
}

/// The fit that a plot asks for. `known` is the scene's constants, and the size of its gravity.
pub fn of_overlays(
    overlays: &Overlays,
    track: &Track,
    known: (&Constants, f64),
) -> Result<Fitted, String> {
    if overlays.fit != Fit::Formula {
        return built_in(overlays.fit, track);
    }
    if overlays.fit_formula.trim().is_empty() {
        return Err(text!("fit-no-formula"));
    }
    let law = Law::read(&overlays.fit_formula, &overlays.guesses, known)?;
    let numbers: Vec<u64> =
        known.0.iter().map(|each| each.1).chain([known.1]).map(f64::to_bits).collect();
    remembered((&overlays.fit_formula, &overlays.guesses, numbers), track, || of_law(law, track))
}

/// It finds its own first guesses.
pub fn built_in(kind: Fit, track: &Track) -> Result<Fitted, String> {
    remembered(kind, track, || {
        // A power law has no value left of zero.
        let stretch = (kind == Fit::PowerLaw).then_some(DVec2::new(f64::MIN_POSITIVE, f64::MAX));
        let track = track.within(&Overlays { stretch, ..Overlays::default() });
        of_law(first_guess::law(kind, &track.points).ok_or_else(|| text!("fit-too-few"))?, &track)
    })
}

pub fn of_law(law: Law, Track { points, errors, .. }: &Track) -> Result<Fitted, String> {
    if law.names.is_empty() {
        return Err(text!("fit-no-constants"));
    }
    if points.len() < law.names.len() + usize::from(!law.is_polynomial) {
        return Err(text!("fit-too-few"));
    }
    let errors = if errors.iter().all(|&error| error > 0.0) { &errors[..] } else { &[] };
    let problem = Problem { law: &law, points, errors };
    let Solution { constants, residuals: weighted } =
        problem.solve().map_err(|reason| reason.message(&law.names))?;
    let rows = points.iter().zip(&weighted).enumerate();
    let residuals: Vec<DVec2> =
        rows.map(|(row, (point, residual))| point.with_y(-residual * problem.error(row))).collect();
    let mean = points.iter().map(|point| point.y).sum::<f64>() / points.len() as f64;
    let squares = |points: &[DVec2], about: f64| {
        points.iter().map(|point| (point.y - about).powi(2)).sum::<f64>()
    };
    let freedom = (points.len() - constants.len()) as f64;
    Ok(Fitted {
        reduced_chi_squared: (!errors.is_empty() && freedom > 0.0)
            .then(|| sum_of_squares(&weighted) / freedom),
        explained: 1.0 - squares(&residuals, 0.0) / squares(points, mean),
        law,
        constants,
        residuals,
    })
}

fn remembered(
    request: impl Hash,
    track: &Track,
    fit: impl FnOnce() -> Result<Fitted, String>,
) -> Result<Fitted, String> {
    static LATEST: Mutex<VecDeque<(u64, Result<Fitted, String>)>> = Mutex::new(VecDeque::new());
    let latest = || LATEST.lock().unwrap_or_else(PoisonError::into_inner);
    let mut hasher = DefaultHasher::new();
    (request, crate::text::Language::current().tag()).hash(&mut hasher);
    let numbers = track.points.iter().flat_map(DVec2::to_array).chain(track.errors.iter().copied());
    numbers.for_each(|number| number.to_bits().hash(&mut hasher));
    let key = hasher.finish();
    if let Some((_, outcome)) = latest().iter().find(|each| each.0 == key) {
        return outcome.clone();
    }
    let (outcome, mut latest) = (fit(), latest());
    latest.truncate(REMEMBERED - 1);
    latest.push_front((key, outcome.clone()));
    outcome
}
