//! The chart of a plot's recorded curves, or of their spectra.

use bevy::math::DVec2;
use bevy::prelude::*;

use super::chart::{Chart, Series, Style};
use super::names;
use super::periods::{self, NoPeriod};
use super::tally::Tally;
use crate::measure::{Axes, Recording, Sample, curve, noise, spectrum};
use crate::model::{
    BALL_COLORS, Clock, Plot, PlotKind, Quantity, Rgb, SolverSettings, Statistic, ViewSettings,
};
use crate::text::{duration, figure, text};

/// A spectrum is shown up to twice the last frequency that has this share of the highest peak.
const NOTABLE: f64 = 0.003;

pub fn chart(world: &mut World, plot: &Plot) -> Chart {
    // Readings of one quantity differ only in what they belong to.
    let are_alike = plot.kind == PlotKind::Reading
        && matches!(&plot.y[..], [first, rest @ ..] if !rest.is_empty() && rest.iter().all(|y| y.key == first.key));
    let title = |&y: &Quantity| {
        if are_alike { names::of_subject(world, y.subject) } else { names::of_quantity(world, y) }
    };
    let titles: Vec<String> = plot.y.iter().map(title).collect();
    let (x_name, x_unit) = (names::of_quantity(world, plot.x), plot.x.unit());
    let y_name = names::in_common(&plot.y);
    let mut chart = Chart { title: titles.join(", "), x_name, x_unit, y_name, ..default() };
    let real_second = world.resource::<ViewSettings>().speed;
    let floors = plot.y.iter().map(|&y| noise::floor(world, y, real_second));
    chart.noise = floors.reduce(f64::min).unwrap_or_default();
    let mut colors: Vec<Option<Rgb>> = Vec::new();
    for y in &plot.y {
        // A second curve of the same body needs a colour of its own.
        let color =
            names::color_of(world, y.subject).filter(|&color| !colors.contains(&Some(color)));
        colors.push(color);
    }
    let periods: Vec<_> = plot.y.iter().map(|&y| periods::of_plot(world, plot, y)).collect();
    chart.periods = periods.iter().map(|both| both[0].ok()).collect();
    // A curve with no colour of its own passes over the hues that bodies have taken.
    let mut spare_hues = (0..)
        .filter(|&hue| BALL_COLORS.get(hue).is_none_or(|&color| !colors.contains(&Some(color))));
    let (recording, now) = (world.resource::<Recording>(), world.resource::<Clock>().time);
    let mut ghosts = Vec::new();
    for (index, (&y, name)) in plot.y.iter().zip(titles).enumerate() {
        let color = colors[index];
        let hue = if color.is_some() { 0 } else { spare_hues.next().unwrap_or_default() };
        let axes = Axes { x: plot.x, y };
        let series = |name: String, style: Style, samples: &[Sample]| {
            let points = samples.iter().map(|sample| sample.point).collect();
            Series { name, unit: y.unit(), style, hue, color, points, ..default() }
        };
        let all = recording.traces.get(&axes).map_or(&[][..], |trace| &trace[..]);
        let (past, ahead) = all.split_at(all.partition_point(|sample| sample.time <= now));
        let earlier = recording.ghosts.get(&axes).map_or(&[][..], |trace| &trace[..]);
        for (message, samples) in [("series-ahead", ahead), ("series-ghost", earlier)] {
            ghosts.extend(
                (!samples.is_empty())
                    .then(|| series(text!(message, name = name), Style::Ghost, samples)),
            );
        }
        if recording.partial.contains(&axes) && chart.notes.is_empty() {
            chart.notes.push(text!("note-backfill"));
        }
        for (name, period) in
            [name.clone(), text!("series-ghost", name = name)].iter().zip(periods[index])
        {
            chart.notes.extend(match period {
                Ok(period) => Some(text!("note-period", name = name, period = duration(period))),
                Err(reason @ NoPeriod::TooQuick) => {
                    Some(text!("note-no-period", name = name, reason = reason.message()))
                }
                Err(NoPeriod::Unsteady | NoPeriod::Noise) => None,
            });
        }
        chart.series.push(series(name, Style::Line, past));
    }
    chart.series.append(&mut ghosts);
    if let Some(&first) = plot.y.first() {
        let asked = Statistic::of_curves()
            .filter(|statistic| plot.measures.iter().any(|word| word == statistic.name()));
        chart.notes.extend(asked.map(|statistic| note_measure(world, plot, first, statistic)));
    }
    chart
}

/// A curve's times and values up to the present, within the stretch. Those that have been thinned are left out.
fn swing(world: &World, plot: &Plot, y: Quantity) -> Vec<DVec2> {
    let Some(trace) = world.resource::<Recording>().traces.get(&Axes { x: plot.x, y }) else {
        return Vec::new();
    };
    let rounding =
        DVec2::new(-1.0, 1.0) * super::trial::ROUNDING * world.resource::<SolverSettings>().step;
    let ends = plot.overlays.stretch.map_or(DVec2::new(f64::MIN, f64::MAX), |ends| {
        DVec2::new(ends.min_element(), ends.max_element()) + rounding
    });
    let counted = trace
        .unthinned(world.resource::<Clock>().time)
        .iter()
        .filter(|sample| (ends.x..=ends.y).contains(&sample.point.x));
    counted.map(|sample| sample.point.with_x(sample.time)).collect()
}

/// Just as `--measure` would give it.
fn note_measure(world: &mut World, plot: &Plot, y: Quantity, statistic: Statistic) -> String {
    let (points, axes) = (swing(world, plot, y), Axes { x: plot.x, y });
    let mut tally = Tally::new(statistic, y, curve::range(&points).unwrap_or_default());
    points.iter().for_each(|point| tally.take(point.x, point.y));
    tally.alias_checks = world
        .resource::<Recording>()
        .traces
        .get(&axes)
        .map(|trace| trace.alias_checks.clone())
        .unwrap_or_default();
    let name = text!(&format!("statistic-{}", statistic.name()));
    match tally.result(world) {
        Ok(estimate) => {
            text!("note-measure", name = name, value = estimate, unit = statistic.unit(y.unit()))
        }
        Err(cause) => text!("note-no-measure", name = name, cause = cause),
    }
}

pub fn spectra(world: &mut World, plot: &Plot) -> Chart {
    let mut chart = chart(world, plot);
    let is_quick =
        plot.y.iter().any(|&y| periods::of_plot(world, plot, y)[0] == Err(NoPeriod::TooQuick));
    chart.series.truncate(plot.y.len());
    chart.notes = Vec::from_iter(is_quick.then(|| NoPeriod::TooQuick.message()));
    let mut last_notable: f64 = 0.0;
    for (series, &y) in chart.series.iter_mut().zip(&plot.y) {
        series.points = spectrum::amplitudes(&swing(world, plot, y));
        if let Some(peak) = spectrum::peak(&series.points).filter(|peak| peak.y > chart.noise) {
            chart.notes.push(text!(
                "note-spectrum",
                name = series.name,
                frequency = figure(peak.x, "Hz"),
                amplitude = figure(peak.y, series.unit)
            ));
            last_notable = series
                .points
                .iter()
                .rfind(|point| point.y > NOTABLE * peak.y)
                .map_or(0.0, |point| point.x)
                .max(last_notable);
        }
    }
    // A logarithmic axis is there to show the rest.
    if last_notable > 0.0 && !plot.figure.log_y {
        chart
            .series
            .iter_mut()
            .for_each(|series| series.points.retain(|point| point.x <= 2.0 * last_notable));
    }
    let title = text!("spectrum-of", name = chart.title);
    Chart {
        title,
        x_name: text!("statistic-frequency"),
        x_unit: "Hz",
        y_name: text!("statistic-amplitude"),
        ..chart
    }
}
