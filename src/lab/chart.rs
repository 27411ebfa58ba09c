//! A plot as plain curves and words, for the panel and for export alike.

use bevy::math::DVec2;
use bevy::prelude::*;

use super::periods::NoPeriod;
use super::{names, periods, speeds};
use crate::measure::{Axes, Imbalance, Recording, Sample, noise};
use crate::model::{
    BALL_COLORS, Clock, Plot, PlotKind, Quantity, Rgb, ViewSettings, WorldSettings,
};
use crate::scene::built_in;
use crate::text::{AxisUnit, duration, text};

pub const SKETCH_POINTS: usize = 2000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    Line,
    /// An earlier run, or what lies ahead after a rewind.
    Ghost,
    /// A formula or a fit.
    Theory,
    Dots,
    /// Of equal widths, from x = 0.
    Bars,
}

#[derive(Clone, Debug)]
pub struct Series {
    pub name: String,
    pub unit: &'static str,
    pub style: Style,
    /// Which colour of the palette, unless it has that of its body.
    pub hue: usize,
    pub color: Option<Rgb>,
    pub points: Vec<DVec2>,
}

#[derive(Clone, Debug, Default)]
pub struct Chart {
    pub title: String,
    pub x_name: String,
    pub x_unit: &'static str,
    pub series: Vec<Series>,
    /// Figures that were measured on it.
    pub notes: Vec<String>,
    /// Of the first so many series.
    pub periods: Vec<Option<f64>>,
    /// What all its quantities have in common, such as "Velocity x" or "Energy".
    pub y_name: String,
    /// Its curves are steady if they vary by no more than this.
    pub noise: f64,
    /// Why it is not to be trusted.
    pub warning: Option<String>,
    /// For each series, enough of its points to show it whole in a panel. [`Self::sketch`] picks them.
    pub sketches: Vec<Vec<DVec2>>,
}

impl Chart {
    pub fn of(world: &mut World, plot: &Plot) -> Self {
        let mut chart = match plot.kind {
            PlotKind::Curves | PlotKind::Reading => curves(world, plot),
            PlotKind::Speeds => speeds::histogram(world),
        };
        if !plot.title.is_empty() {
            chart.title = built_in::translated(&plot.title);
        }
        chart.lay_over(
            &plot.overlays,
            world.resource(),
            world.resource::<WorldSettings>().gravity.length(),
        );
        chart
    }

    /// For a figure of the world's own run, which will be seen without the window's warning.
    pub fn with_warning(self, world: &mut World) -> Self {
        Self { warning: Imbalance::of(world).map(|imbalance| imbalance.to_string()), ..self }
    }

    pub fn sketch(&mut self) {
        self.sketches =
            self.series.iter().map(|series| thinned(&series.points, SKETCH_POINTS)).collect();
    }

    /// The least and the greatest value along x (0) or y (1). Noise is not stretched to fill it.
    pub fn range(&self, axis: usize) -> [f64; 2] {
        let has_bars = self.series.iter().any(|series| series.style == Style::Bars);
        let values = self.series.iter().flat_map(|series| &series.points).map(|point| point[axis]);
        let ends = values.chain(has_bars.then_some(0.0)).map(|value| [value, value]);
        let [low, high] =
            ends.reduce(|all, one| [all[0].min(one[0]), all[1].max(one[1])]).unwrap_or([0.0, 1.0]);
        let (size, noise) = (low.abs().max(high.abs()), [0.0, self.noise][axis].max(1e-200));
        let margin = match high - low {
            spread if spread > noise.max(1e-6 * size) => 0.0,
            _ if size > noise => (0.1 * size).max(noise),
            // A steady zero has no size of its own.
            _ if noise < 1e-6 => 1.0,
            _ => 5.0 * noise,
        };
        [low - margin, high + margin]
    }

    /// The unit that an axis is numbered in, and its label.
    pub fn axis(&self, axis: usize) -> (AxisUnit, String) {
        let [low, high] = self.range(axis);
        let (name, unit) = match &self.series[..] {
            _ if axis == 0 => (&self.x_name, self.x_unit.to_owned()),
            [first, ..] if self.y_name.is_empty() => (&first.name, self.y_units()),
            _ => (&self.y_name, self.y_units()),
        };
        let unit = AxisUnit::suiting(low.abs().max(high.abs()), &unit);
        let label = names::with_unit(name, &unit.name);
        (unit, label)
    }

    fn y_units(&self) -> String {
        let mut units: Vec<&str> =
            self.series.iter().map(|series| series.unit).filter(|unit| !unit.is_empty()).collect();
        units.sort_unstable();
        units.dedup();
        units.join(", ")
    }
}

fn curves(world: &mut World, plot: &Plot) -> Chart {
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
            Series { name, unit: y.unit(), style, hue, color, points }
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
    chart
}

/// At most about so many of points whose x rises, with the lowest and the highest of each run of
/// them, so that no spike is lost.
pub fn thinned(points: &[DVec2], most: usize) -> Vec<DVec2> {
    // A curve that doubles back would be cut across its bends.
    if points.len() <= most || !points.is_sorted_by(|a, b| a.x <= b.x) {
        return points.to_vec();
    }
    let extremes = points.chunks(points.len().div_ceil(most / 2)).flat_map(|run| {
        let by_height = |a: &usize, b: &usize| run[*a].y.total_cmp(&run[*b].y);
        let [low, high] = [(0..run.len()).min_by(by_height), (0..run.len()).max_by(by_height)]
            .map(Option::unwrap_or_default);
        [run[low.min(high)], run[low.max(high)]]
    });
    extremes.chain(points.last().copied()).collect()
}
