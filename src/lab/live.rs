//! The charts of the open plots. A long curve hardly changes in one step, so it is charted anew less often, and in
//! between only its newest points are added.

use std::sync::Arc;

use bevy::prelude::*;

use super::chart::Chart;
use crate::measure::{Axes, Recording};
use crate::model::{Clock, Fit, Playback, Plot, PlotKind, SolverSettings};

/// A chart lasts a step for each so many points of its first curve.
const POINTS_A_STEP: f64 = 250.0;
/// One with a fit or a measure lasts longer.
const POINTS_A_COSTLY_STEP: f64 = 30.0;
/// Such a one lasts at least so many steps, and a histogram or a spectrum lasts just so many.
const COSTLY_STEPS: f64 = 10.0;

/// By the plot's place in the list.
#[derive(Resource, Default)]
pub struct Charts(Vec<Charted>);

#[derive(Clone)]
struct Charted {
    plot: Plot,
    chart: Arc<Chart>,
    /// The times at which it was made, and of its newest points.
    made: f64,
    newest: f64,
}

impl Charted {
    fn has_curves(&self) -> bool {
        matches!(self.plot.kind, PlotKind::Curves | PlotKind::Reading)
    }

    fn steps_it_lasts(&self) -> f64 {
        let points = self.chart.series.first().map_or(0, |series| series.points.len()) as f64;
        if !self.plot.measures.is_empty() || self.plot.overlays.fit != Fit::None {
            COSTLY_STEPS.max(points / POINTS_A_COSTLY_STEP)
        } else if self.has_curves() {
            points / POINTS_A_STEP
        } else {
            COSTLY_STEPS
        }
    }

    /// The chart's first series are the plot's curves.
    fn extend(&mut self, recording: &Recording, now: f64) {
        let Chart { series, sketches, .. } = Arc::make_mut(&mut self.chart);
        for ((&y, series), sketch) in self.plot.y.iter().zip(series).zip(sketches) {
            let Some(trace) = recording.traces.get(&Axes { x: self.plot.x, y }) else { continue };
            for sample in &trace.until(now)[trace.until(self.newest).len()..] {
                series.points.push(sample.point);
                sketch.push(sample.point);
            }
        }
    }
}

pub fn chart(world: &mut World, index: usize, plot: &Plot) -> Arc<Chart> {
    let (now, step) = (world.resource::<Clock>().time, world.resource::<SolverSettings>().step);
    let paused = world.resource::<Playback>().paused;
    let mut charts = std::mem::take(&mut world.get_resource_or_init::<Charts>().0);
    let lasts = |old: &Charted| {
        !paused
            && (old.newest..old.made + old.steps_it_lasts() * step).contains(&now)
            && old.plot == *plot
    };
    if let Some(old) = charts.get_mut(index).filter(|old| lasts(old)) {
        if old.has_curves() {
            old.extend(world.resource(), now);
        }
        old.newest = now;
    } else {
        let mut chart = Chart::of(world, plot);
        chart.sketch();
        let new = Charted { plot: plot.clone(), chart: Arc::new(chart), made: now, newest: now };
        charts.resize(charts.len().max(index + 1), new.clone());
        charts[index] = new;
    }
    let chart = charts[index].chart.clone();
    world.resource_mut::<Charts>().0 = charts;
    chart
}
