//! The charts of the open plots. A long curve hardly changes in one step, so it is charted less often.

use std::sync::Arc;

use bevy::prelude::*;

use super::chart::Chart;
use crate::model::{Clock, Fit, Playback, Plot, PlotKind, Quantity, SolverSettings};

/// A chart lasts a step for each so many points of its first curve. Along an axis of time, that is about a pixel.
const POINTS_A_STEP: f64 = 500.0;
/// Along any other axis the curve's end may move fast, and the chart lasts at most so many steps.
const MOST_STEPS: f64 = 10.0;
/// One with a fit lasts longer still.
const POINTS_A_COSTLY_STEP: f64 = 30.0;

/// By the plot's place in the list, with the time that each was made at.
#[derive(Resource, Default)]
pub struct Charts(Vec<(Plot, f64, Arc<Chart>)>);

pub fn chart(world: &mut World, index: usize, plot: &Plot) -> Arc<Chart> {
    let (now, step) = (world.resource::<Clock>().time, world.resource::<SolverSettings>().step);
    let paused = world.resource::<Playback>().paused;
    if let Some((old, made, chart)) = world.get_resource_or_init::<Charts>().0.get(index) {
        let points = chart.series.first().map_or(0, |series| series.points.len());
        let is_costly = !plot.measures.is_empty() || plot.overlays.fit != Fit::None;
        let steps = if is_costly {
            MOST_STEPS.max(points as f64 / POINTS_A_COSTLY_STEP)
        } else if matches!(plot.kind, PlotKind::Speeds | PlotKind::Spectrum) {
            MOST_STEPS
        } else if plot.x == Quantity::TIME {
            points as f64 / POINTS_A_STEP
        } else {
            MOST_STEPS.min(points as f64 / POINTS_A_STEP)
        };
        if !paused && (*made..made + steps * step).contains(&now) && old == plot {
            return chart.clone();
        }
    }
    let mut chart = Chart::of(world, plot);
    chart.sketch();
    let (entry, mut charts) =
        ((plot.clone(), now, Arc::new(chart)), world.resource_mut::<Charts>());
    let count = charts.0.len().max(index + 1);
    charts.0.resize(count, entry.clone());
    charts.0[index] = entry;
    charts.0[index].2.clone()
}
