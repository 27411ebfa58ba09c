//! A plot as plain curves and words, for the panel and for export alike.

use bevy::math::DVec2;
use bevy::prelude::*;

use super::periods::NoPeriod;
use super::{names, periods, speeds};
use crate::measure::{Axes, Imbalance, Recording, Sample};
use crate::model::{Clock, Plot, PlotKind, WorldSettings};
use crate::scene::built_in;
use crate::text::{brief, text};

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
    /// Which colour of the palette.
    pub hue: usize,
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
    /// Why it is not to be trusted.
    pub warning: Option<String>,
    /// For each series, enough of its points to show it whole in a panel. [`Self::sketch`] picks them.
    pub sketches: Vec<Vec<DVec2>>,
}

impl Chart {
    pub fn of(world: &mut World, plot: &Plot) -> Self {
        let mut chart = match plot.kind {
            PlotKind::Curves => curves(world, plot),
            PlotKind::Speeds => speeds::histogram(world),
        };
        if !plot.title.is_empty() {
            chart.title = built_in::translated(&plot.title);
        }
        chart.lay_over(&plot.overlays, world.resource::<WorldSettings>().gravity.length());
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

    pub fn x_label(&self) -> String {
        names::with_unit(&self.x_name, self.x_unit)
    }

    /// The name of its one quantity, or else the units of them all.
    pub fn y_label(&self) -> String {
        match &self.series[..] {
            [first, rest @ ..] if rest.iter().all(|series| series.style != Style::Line) => {
                names::with_unit(&first.name, first.unit)
            }
            _ => self.y_units(),
        }
    }

    pub fn y_units(&self) -> String {
        let mut units: Vec<&str> =
            self.series.iter().map(|series| series.unit).filter(|unit| !unit.is_empty()).collect();
        units.sort_unstable();
        units.dedup();
        units.join(", ")
    }
}

fn curves(world: &mut World, plot: &Plot) -> Chart {
    let titles: Vec<String> = plot.y.iter().map(|&y| names::of_quantity(world, y)).collect();
    let (x_name, x_unit) = (names::of_quantity(world, plot.x), plot.x.unit());
    let mut chart = Chart { title: titles.join(", "), x_name, x_unit, ..default() };
    let periods: Vec<_> = plot.y.iter().map(|&y| periods::of_plot(world, plot, y)).collect();
    let (recording, now) = (world.resource::<Recording>(), world.resource::<Clock>().time);
    let mut ghosts = Vec::new();
    for (hue, (&y, name)) in plot.y.iter().zip(titles).enumerate() {
        let axes = Axes { x: plot.x, y };
        let series = |name: String, style: Style, samples: &[Sample]| {
            let points = samples.iter().map(|sample| sample.point).collect();
            Series { name, unit: y.unit(), style, hue, points }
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
            [name.clone(), text!("series-ghost", name = name)].iter().zip(periods[hue])
        {
            chart.notes.extend(match period {
                Ok(period) => Some(text!("note-period", name = name, period = brief(period))),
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
