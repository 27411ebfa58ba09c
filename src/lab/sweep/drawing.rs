//! The chart of a sweep: points with error bars for one parameter, and a colour map for two.

use bevy::math::DVec2;
use bevy::prelude::*;

use super::{Range, parameters};
use crate::lab::chart::{Chart, Series, Style};
use crate::lab::measure::Measure;
use crate::lab::names;
use crate::measure::Estimate;
use crate::model::{Findings, Quantity, Runs, Statistic, SweepPlan};
use crate::scene::{Scene, built_in, excerpt};
use crate::text::text;

/// The name and the unit of each parameter, and of the first measure.
#[derive(Clone, Default)]
pub struct Headings {
    pub parameters: Vec<(String, &'static str)>,
    pub result: (String, &'static str),
    /// The name of what that is a statistic of.
    pub quantity: String,
}

impl Headings {
    /// `world` holds the scene.
    pub fn of(runs: &Runs, scene: &Scene, world: &mut World) -> Self {
        let key =
            |written: &String| written.split('=').next().unwrap_or_default().trim().to_owned();
        let parameters = runs
            .vary
            .iter()
            .map(|written| parameters::name_of(world, scene, &key(written)))
            .collect();
        let measure = runs
            .measure
            .first()
            .and_then(|written| Measure::parse(written).ok())
            .unwrap_or_default();
        let quantity = scene.quantity(&measure.path).ok();
        let name = quantity
            .map_or_else(|| excerpt(&measure.path), |quantity| names::of_quantity(world, quantity));
        let result = (
            names::of_measure(measure.statistic, &name, &measure.condition),
            measure.statistic.unit(quantity.map_or("", Quantity::unit)),
        );
        Self { parameters, result, quantity: name }
    }

    /// Of the two axes, with one parameter.
    pub fn units(&self) -> [&'static str; 2] {
        [self.parameters.first().map_or("", |parameter| parameter.1), self.result.1]
    }
}

/// With the overlays of its plan. `world` has the constants that those may use.
pub fn chart(plan: &SweepPlan, findings: &Findings, headings: &Headings, world: &World) -> Chart {
    let (name, unit) = headings.result.clone();
    // With no parameter, the row at 0 is the result, and any others are the levels of its study.
    let (whole, rows): (Vec<[f64; 4]>, Vec<_>) =
        findings.results.iter().partition(|row| headings.parameters.is_empty() && row[0] == 0.0);
    let (x_name, x_unit) =
        headings.parameters.first().cloned().unwrap_or_else(|| (text!("refinement"), ""));
    let mut series = Series {
        name: name.clone(),
        unit,
        style: Style::Dots,
        errors: rows.iter().map(|row| row[3]).collect(),
        ..default()
    };
    series.points = rows.iter().map(|row| DVec2::new(row[0], row[2])).collect();
    let statistic = plan
        .runs
        .measure
        .first()
        .and_then(|written| Measure::parse(written).ok())
        .unwrap_or_default()
        .statistic;
    let y_name = if statistic.is_of_swing() {
        text!(&format!("statistic-{}", statistic.name()))
    } else {
        name.clone()
    };
    let mut chart = Chart {
        title: name.clone(),
        x_name,
        x_unit,
        y_name,
        figure: plan.figure.clone(),
        ..default()
    };
    let is_log = |axis: usize| {
        plan.runs
            .vary
            .as_slice()
            .get(axis)
            .and_then(|written| Range::parse(written).ok())
            .is_some_and(|range| range.values.is_log())
    };
    chart.figure.log_x |= is_log(0);
    if let Some((second, second_unit)) = headings.parameters.as_slice().get(1) {
        series.shades = rows.iter().map(|row| row[2]).collect();
        series.points = rows.iter().map(|row| DVec2::new(row[0], row[1])).collect();
        (series.style, series.name, series.unit) = (Style::Map, second.clone(), second_unit);
        (chart.y_name, chart.shade) = (second.clone(), (name.clone(), unit));
        chart.figure.log_y |= is_log(1);
    }
    chart.series.push(series);
    let reading = |row: &[f64; 4]| {
        text!("note-measure", name = name, value = Estimate::new(row[2], row[3]), unit = unit)
    };
    chart.notes.extend(whole.iter().map(reading));
    if !findings.results.is_empty() {
        chart.notes.push(meaning_of_bars(&plan.runs, statistic));
    }
    chart.warning = (!findings.remarks.is_empty()).then(|| findings.remarks.join("\n"));
    if !plan.title.is_empty() {
        chart.title = built_in::translated(&plan.title);
    }
    if headings.parameters.len() == 1 {
        chart.lay_over(&plan.overlays, names::known(world));
    }
    chart
}

fn meaning_of_bars(runs: &Runs, statistic: Statistic) -> String {
    let message = match runs.repeats {
        _ if runs.converge => "bars-converged",
        1 => "bars-reading",
        _ if statistic == Statistic::Success => "bars-rate",
        _ => "bars-repeats",
    };
    text!(message, count = runs.repeats)
}
