//! Lays a formula, a fit and a measured table over a chart.

use bevy::math::DVec2;

use super::chart::{Chart, Series, Style};
use crate::formula::Formula;
use crate::maths;
use crate::measure::curve::{self, Polynomial};
use crate::model::BALL_COLORS;
use crate::model::{Constants, Fit, Overlays};
use crate::text::{human, text};

/// Straight pieces in the curve of a formula.
const PIECES: u32 = 600;

impl Overlays {
    pub fn includes(&self, x: f64) -> bool {
        self.stretch.is_none_or(|ends| (ends.min_element()..=ends.max_element()).contains(&x))
    }

    fn within(&self, points: &[DVec2]) -> Vec<DVec2> {
        points.iter().copied().filter(|point| self.includes(point.x)).collect()
    }
}

fn graph([from, to]: [f64; 2], function: impl Fn(f64) -> Option<f64>) -> Vec<DVec2> {
    let places =
        (0..=PIECES).map(|piece| from + (to - from) * f64::from(piece) / f64::from(PIECES));
    places.filter_map(|x| Some(DVec2::new(x, function(x)?))).collect()
}

impl Chart {
    pub fn lay_over(&mut self, overlays: &Overlays, constants: &Constants, gravity: f64) {
        if *overlays == Overlays::default() || self.series.is_empty() {
            return;
        }
        let whole = self.series[0].points.clone();
        let counted = overlays.within(&whole);
        if let Some((formula, range)) =
            Formula::of_plot(&overlays.formula, constants, gravity).ok().zip(curve::range(&whole))
        {
            self.add("series-formula", Style::Theory, graph(range, |x| formula.at(&[x, x])));
            self.note_difference(
                "series-formula",
                curve::rms_difference(&counted, |x| formula.at(&[x, x])),
            );
        }
        if overlays.fit != Fit::None {
            self.fit(&counted, if overlays.fit == Fit::Line { 1 } else { 2 });
        }
        if !overlays.measured.is_empty() {
            let measured: Vec<_> =
                overlays.measured.iter().map(|&point| point + DVec2::X * overlays.offset).collect();
            let mut rising = whole;
            if rising.is_sorted_by(|a, b| a.x >= b.x) {
                rising.reverse();
            }
            if rising.is_sorted_by(|a, b| a.x <= b.x) {
                let simulated = |x| curve::interpolate(&rising, x);
                self.note_difference(
                    "series-measured",
                    curve::rms_difference(&overlays.within(&measured), simulated),
                );
            } else {
                self.notes.push(text!("note-doubles-back"));
            }
            self.add("series-measured", Style::Dots, measured);
        }
    }

    fn add(&mut self, message: &str, style: Style, points: Vec<DVec2>) {
        let taken = |series: &Series| {
            let of_body = BALL_COLORS.iter().position(|&color| Some(color) == series.color);
            of_body.unwrap_or(series.hue)
        };
        let hue = self.series.iter().map(|series| taken(series) + 1).max().unwrap_or_default();
        self.series.push(Series {
            name: text!(message),
            unit: self.series[0].unit,
            style,
            hue,
            color: None,
            points,
        });
    }

    fn note_difference(&mut self, message: &str, difference: Option<(f64, usize)>) {
        let (name, unit) = (text!(message), self.series[0].unit);
        self.notes.push(match difference {
            Some((rms, count)) => {
                text!("note-rms", name = name, rms = human(rms, 4), unit = unit, count = count)
            }
            None => text!("note-no-overlap", name = name),
        });
    }

    fn fit(&mut self, points: &[DVec2], degree: usize) {
        let Some((fit, range)) = Polynomial::fit(points, degree).zip(curve::range(points)) else {
            return self.notes.push(text!("note-no-fit"));
        };
        // A term that is only rounding beside the points is left out.
        let size = points.iter().map(|point| point.abs()).fold(DVec2::ZERO, DVec2::max);
        let terms = (0..3).zip(fit.coefficients()).zip(["", " x", " x²"]);
        let terms = terms.filter(|((power, factor), _)| {
            (factor * maths::power(size.x, *power)).abs() > 1e-11 * size.y
        });
        let mut terms: Vec<_> =
            terms.map(|((_, factor), power)| human(factor, 4) + power).collect();
        terms.reverse();
        terms.extend(terms.is_empty().then(|| human(0.0, 4)));
        self.notes.push(text!("note-fit", sum = terms.join(" + ").replace("+ −", "− ")));
        self.add("series-fit", Style::Theory, graph(range, |x| Some(fit.at(x))));
        self.note_difference("series-fit", curve::rms_difference(points, |x| Some(fit.at(x))));
    }
}
