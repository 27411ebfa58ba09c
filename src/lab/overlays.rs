//! Lays a formula, a fit and a measured table over a chart.

use bevy::math::DVec2;
use bevy::prelude::default;

use super::chart::{Chart, Series, Style};
use crate::formula::Formula;
use crate::maths;
use crate::measure::fit::{self, Fitted};
use crate::measure::{curve, least_squares};
use crate::model::{BALL_COLORS, Constants, Figure, Fit, Overlays, Track};
use crate::scene::excerpt;
use crate::text::{human, text};

/// Straight pieces in the curve of a formula.
const PIECES: u32 = 600;
/// A fit that accounts for less than this share of the variance is a poor one.
const POOR: f64 = 0.5;

impl Chart {
    /// `known` is the scene's constants, and the size of its gravity.
    pub fn lay_over(&mut self, overlays: &Overlays, known: (&Constants, f64)) {
        let Some(first) = self.series.first() else { return self.note_hidden() };
        if *overlays == Overlays::default() {
            return self.note_hidden();
        }
        // The uncertainties of runs differ by orders of magnitude, and are no measure of their weight in a fit.
        let errors = if first.style == Style::Measured { first.errors.clone() } else { Vec::new() };
        let (whole, tracks) = (
            Track { points: first.points.clone(), errors, ..default() },
            overlays.measured_tracks(),
        );
        let counted = whole.within(overlays);
        if let Ok(formula) = Formula::of_plot(&overlays.formula, known.0, known.1) {
            let over = if whole.points.is_empty() {
                &tracks.first().unwrap_or(&whole).points
            } else {
                &whole.points
            };
            let at = |x| formula.at(&[x, x]);
            self.add(text!("series-formula"), Style::Theory, self.graph(over, at));
            self.note_difference(
                &text!("series-formula"),
                curve::rms_difference(&counted.points, at),
            );
        }
        if overlays.fit != Fit::None {
            let measured = tracks
                .first()
                .filter(|_| overlays.fit_measured)
                .map(|track| track.within(overlays));
            self.fit(overlays, &measured.unwrap_or(counted), known);
        }
        let mut rising = whole.points;
        if self.series[0].style == Style::Dots {
            rising.sort_by(|a, b| a.x.total_cmp(&b.x));
        }
        let rising = curve::rising(rising);
        self.notes
            .extend((rising.is_none() && !tracks.is_empty()).then(|| text!("note-doubles-back")));
        for track in tracks {
            let name = if track.name.is_empty() {
                text!("series-measured")
            } else {
                text!("series-measured-track", name = excerpt(&track.name))
            };
            if let Some(rising) = &rising {
                self.note_difference(
                    &name,
                    curve::rms_difference(&track.within(overlays).points, |x| {
                        curve::interpolate(rising, x)
                    }),
                );
            }
            self.add(name, Style::Measured, track.points).errors = track.errors;
        }
        self.note_hidden();
    }

    /// Of a function, from the least to the greatest x of some points.
    fn graph(&self, points: &[DVec2], function: impl Fn(f64) -> Option<f64>) -> Vec<DVec2> {
        let is_log = self.figure.log_x;
        let shown: Vec<DVec2> =
            points.iter().copied().filter(|point| point.x > 0.0 || !is_log).collect();
        let Some([from, to]) = curve::range(&shown) else { return Vec::new() };
        let places = (0..=PIECES).map(f64::from).map(|piece| match is_log {
            true => from * libm::pow(to / from, piece / f64::from(PIECES)),
            false => from + (to - from) * piece / f64::from(PIECES),
        });
        places.filter_map(|x| Some(DVec2::new(x, function(x)?))).collect()
    }

    fn add(&mut self, name: String, style: Style, points: Vec<DVec2>) -> &mut Series {
        let taken = |series: &Series| {
            let of_body = BALL_COLORS.iter().position(|&color| Some(color) == series.color);
            of_body.unwrap_or(series.hue)
        };
        let hue = self.series.iter().map(|series| taken(series) + 1).max().unwrap_or_default();
        let unit = self.series[0].unit;
        self.series.push_mut(Series { name, unit, style, hue, points, ..default() })
    }

    fn note_difference(&mut self, name: &str, difference: Option<(f64, usize)>) {
        let unit = self.series[0].unit;
        self.notes.push(match difference {
            Some((rms, count)) => {
                text!("note-rms", name = name, rms = human(rms, 4), unit = unit, count = count)
            }
            None => text!("note-no-overlap", name = name),
        });
    }

    fn note_hidden(&mut self) {
        let Figure { log_x, log_y, .. } = self.figure;
        let points = self
            .series
            .iter()
            .filter(|series| {
                (log_x || log_y) && !matches!(series.style, Style::Theory | Style::Fit)
            })
            .flat_map(|series| &series.points);
        let count =
            points.filter(|point| log_x && point.x < 0.0 || log_y && point.y <= 0.0).count();
        self.notes.extend((count > 0).then(|| text!("note-hidden", count = count)));
    }

    fn fit(&mut self, overlays: &Overlays, track: &Track, known: (&Constants, f64)) {
        let fitted = match fit::of_overlays(overlays, track, known) {
            Ok(fitted) => fitted,
            Err(cause) => return self.notes.push(text!("note-no-fit", cause = cause)),
        };
        let law = if fitted.law.is_polynomial {
            polynomial(&fitted, &track.points)
        } else {
            fitted.law.typed.clone()
        };
        self.notes.push(text!("note-fit", sum = law));
        let constants = fitted
            .law
            .names
            .iter()
            .zip(&fitted.constants)
            .map(|(name, estimate)| format!("{name} = {estimate}").replace(' ', "\u{a0}"));
        self.notes.push(constants.collect::<Vec<_>>().join(",  "));
        self.add(text!("series-fit"), Style::Fit, self.graph(&fitted.residuals, |x| fitted.at(x)));
        self.note_difference(
            &text!("series-fit"),
            curve::rms_difference(&fitted.residuals, |_| Some(0.0)),
        );
        self.notes.extend(cautions(&fitted));
        if overlays.residuals {
            let is_measured = overlays.fit_measured && !overlays.measured.is_empty();
            let errors = if track.errors.len() == fitted.residuals.len() {
                track.errors.clone()
            } else {
                Vec::new()
            };
            let of_first = &self.series[0];
            let style = if is_measured { Style::Measured } else { of_first.style };
            let (hue, color) = if is_measured {
                (self.series[self.series.len() - 1].hue + 1, None)
            } else {
                (of_first.hue, of_first.color)
            };
            let series = Series {
                name: text!("series-residuals"),
                unit: of_first.unit,
                style,
                hue,
                color,
                points: fitted.residuals,
                errors,
                ..default()
            };
            let figure = Figure {
                x_label: self.figure.x_label.clone(),
                log_x: self.figure.log_x,
                ..default()
            };
            let (x_name, x_unit) = (self.x_name.clone(), self.x_unit);
            self.residuals = Some(Box::new(Chart {
                x_name,
                x_unit,
                series: vec![series],
                noise: self.noise,
                figure,
                ..default()
            }));
        }
    }
}

/// How well it fits, where that is worth saying.
pub fn cautions(fitted: &Fitted) -> Vec<String> {
    let chi_squared =
        fitted.reduced_chi_squared.map(|value| text!("note-chi-squared", value = human(value, 3)));
    let caution = match () {
        () if fitted.explained < POOR && !fitted.law.is_polynomial => {
            Some(text!("fit-poor", share = human(100.0 * fitted.explained.max(0.0), 2)))
        }
        () if least_squares::has_pattern(fitted.autocorrelation(), fitted.residuals.len()) => {
            Some(text!("fit-pattern"))
        }
        () => None,
    };
    chi_squared.into_iter().chain(caution).collect()
}

/// With its numbers in place. A term that is only rounding beside the points is left out.
fn polynomial(fitted: &Fitted, points: &[DVec2]) -> String {
    let size = points.iter().map(|point| point.abs()).fold(DVec2::ZERO, DVec2::max);
    let terms = (0..3).zip(fitted.constants.iter().rev()).zip(["", " x", " x²"]);
    let terms = terms.filter(|((power, factor), _)| {
        (factor.value * maths::power(size.x, *power)).abs() > 1e-11 * size.y
    });
    let mut terms: Vec<_> =
        terms.map(|((_, factor), power)| human(factor.value, 4) + power).collect();
    terms.reverse();
    terms.extend(terms.is_empty().then(|| human(0.0, 4)));
    terms.join(" + ").replace("+ −", "− ")
}
