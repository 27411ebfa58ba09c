//! A plot as plain curves and words, for the panel and for export alike.

use std::hint::select_unpredictable;

use bevy::math::DVec2;
use bevy::prelude::*;

use super::{curves, names, speeds};
use crate::measure::{Imbalance, curve};
use crate::model::{Figure, Overlays, Plot, PlotKind, Rgb};
use crate::scene::built_in;
use crate::text::text;

pub const SKETCH_POINTS: usize = 2000;
/// A sketch strays from a curve that doubles back by at most this share of its width and height.
const SKETCH_ERROR: f64 = 5e-4;
/// Such a curve is simplified in pieces of so many points, since the work can grow as the square of their number.
const PIECE: usize = 128;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Style {
    #[default]
    Line,
    /// An earlier run, or what lies ahead after a rewind.
    Ghost,
    Theory,
    Fit,
    /// The results of runs.
    Dots,
    Measured,
    /// Of equal widths, from x = 0.
    Bars,
    /// A cell round each point, in the colour of its shade.
    Map,
}

/// With the styles of line, these tell series apart where there is no colour.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Marker {
    Circle,
    Square,
    Up,
    Diamond,
    Down,
}

impl Marker {
    /// Its outline, about as large as a circle of radius 1, with y down.
    pub fn corners(self) -> Vec<DVec2> {
        let (count, first, size): (u32, f64, f64) = match self {
            Self::Circle => (20, 0.0, 1.0),
            Self::Square => (4, 0.5, 1.3),
            Self::Up => (3, 0.25, 1.45),
            Self::Diamond => (4, 0.0, 1.35),
            Self::Down => (3, 0.75, 1.45),
        };
        let turn = std::f64::consts::TAU / f64::from(count);
        (0..count)
            .map(|corner| crate::maths::direction((f64::from(corner) + first) * turn) * size)
            .collect()
    }
}

#[derive(Clone, Debug, Default)]
pub struct Series {
    pub name: String,
    pub unit: &'static str,
    pub style: Style,
    /// Which colour of the palette, unless it has that of its body.
    pub hue: usize,
    pub color: Option<Rgb>,
    pub points: Vec<DVec2>,
    /// None, or one for each point: half the length of its error bar, and on a map its value.
    pub errors: Vec<f64>,
    pub shades: Vec<f64>,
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
    pub figure: Figure,
    /// The name and the unit of what a map's colours show.
    pub shade: (String, &'static str),
    /// The residuals of its fit, if they are asked for.
    pub residuals: Option<Box<Chart>>,
    /// Its x axis reaches at least over these.
    pub least_span: Option<[f64; 2]>,
    /// Whether it is a frame of a clip, in which markers would slide along the curves.
    pub is_growing: bool,
    /// The run's conditions, for an export.
    pub small_print: String,
    /// For each series, enough of its points to show it whole in a panel. [`Self::sketch`] picks them.
    pub sketches: Vec<Vec<DVec2>>,
}

impl Chart {
    pub fn of(world: &mut World, plot: &Plot) -> Self {
        let mut chart = match plot.kind {
            PlotKind::Curves | PlotKind::Reading => curves::chart(world, plot),
            PlotKind::Spectrum => curves::spectra(world, plot),
            PlotKind::Speeds => speeds::histogram(world),
        };
        if !plot.title.is_empty() {
            chart.title = built_in::translated(&plot.title);
        }
        chart.figure = plot.figure.clone();
        match plot.kind {
            // Its stretch is of the time that it was taken from.
            PlotKind::Spectrum => chart.lay_over(
                &Overlays { stretch: None, ..plot.overlays.clone() },
                names::known(world),
            ),
            _ => chart.lay_over(&plot.overlays, names::known(world)),
        }
        chart
    }

    /// For a figure of the world's own run, which will be seen without the window's warning.
    pub fn with_warning(self, world: &mut World) -> Self {
        Self { warning: Imbalance::of(world).map(|imbalance| imbalance.to_string()), ..self }
    }

    pub fn sketch(&mut self) {
        let is_linear = !self.figure.log_x && !self.figure.log_y;
        let sketch = |Series { points, style, .. }: &Series| {
            let few = thinned(points, SKETCH_POINTS);
            let is_line = matches!(style, Style::Line | Style::Ghost);
            if is_linear && is_line && few.len() > SKETCH_POINTS + 1 {
                straightened(&few)
            } else {
                few
            }
        };
        self.sketches = self.series.iter().map(sketch).collect();
        self.residuals.iter_mut().for_each(|residuals| residuals.sketch());
    }

    /// The series that the legend has, each with its place and its name there. Ghosts come last.
    pub fn legend(&self) -> Vec<(usize, String)> {
        let is_compared = self
            .series
            .iter()
            .any(|series| matches!(series.style, Style::Measured | Style::Theory));
        let is_alone = self
            .series
            .iter()
            .filter(|series| matches!(series.style, Style::Line | Style::Dots))
            .count()
            == 1;
        let usual = |series: &Series| match series.style {
            Style::Line | Style::Dots if is_compared && is_alone => text!("legend-simulation"),
            Style::Line | Style::Dots if is_compared => {
                text!("legend-simulation-of", name = series.name)
            }
            Style::Theory if series.name == text!("series-formula") => text!("legend-theory"),
            _ => series.name.clone(),
        };
        let mut order: Vec<usize> = (0..self.series.len()).collect();
        order.sort_by_key(|&index| self.series[index].style == Style::Ghost);
        let own = self
            .figure
            .legend
            .iter()
            .map(|name| Some(name).filter(|name| !name.is_empty()))
            .chain(std::iter::repeat(None));
        order
            .into_iter()
            .zip(own)
            .map(|(index, own)| {
                (
                    index,
                    own.map_or_else(|| usual(&self.series[index]), |own| built_in::translated(own)),
                )
            })
            .collect()
    }

    pub fn has_legend(&self) -> bool {
        self.series.len() > 1 || self.figure.legend.iter().any(|name| !name.is_empty())
    }

    /// Measured points have hollow ones. Among several curves, each has a few of its own.
    pub fn marker(&self, index: usize) -> Option<Marker> {
        const MARKERS: [Marker; 5] =
            [Marker::Circle, Marker::Square, Marker::Up, Marker::Diamond, Marker::Down];
        let style = self.series[index].style;
        let count =
            |series: &[Series]| series.iter().filter(|series| series.style == style).count();
        let before = count(&self.series[..index]);
        match style {
            Style::Dots => Some(Marker::Circle),
            Style::Measured => Some(MARKERS[1 + before % (MARKERS.len() - 1)]),
            Style::Line if count(&self.series) > 1 && !self.is_growing => {
                Some(MARKERS[before % MARKERS.len()])
            }
            _ => None,
        }
    }

    pub fn map(&self) -> Option<&Series> {
        self.series.first().filter(|series| series.style == Style::Map)
    }
}

/// At most about so many of points whose x rises, with the lowest and the highest of each run of
/// them, so that no spike is lost.
pub fn thinned(points: &[DVec2], most: usize) -> Vec<DVec2> {
    // A curve that doubles back would be cut across its bends.
    if points.len() <= most || !points.is_sorted_by(|a, b| a.x <= b.x) {
        return points.to_vec();
    }
    let extremes = points.chunks(points.len().div_ceil(most / 2)).flat_map(|run| {
        let (mut low, mut high) = ((0, run[0].y), (0, run[0].y));
        for (index, point) in run.iter().enumerate() {
            low = select_unpredictable(point.y < low.1, (index, point.y), low);
            high = select_unpredictable(point.y >= high.1, (index, point.y), high);
        }
        [run[low.0.min(high.0)], run[low.0.max(high.0)]]
    });
    extremes.chain(points.last().copied()).collect()
}

/// A line, less the points that make no bend that could be seen.
fn straightened(points: &[DVec2]) -> Vec<DVec2> {
    let ends = [DVec2::min, DVec2::max].map(|end| points.iter().copied().reduce(end));
    let tolerance = SKETCH_ERROR * (ends[1].unwrap_or_default() - ends[0].unwrap_or_default());
    points.chunks(PIECE).flat_map(|piece| curve::simplified(piece, tolerance)).collect()
}
