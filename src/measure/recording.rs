//! What the plots and the trails show: the curves of this run, and the ghosts of the one before.

use std::collections::{BTreeMap, BTreeSet};

use bevy::math::DVec2;
use bevy::prelude::*;

use super::{Sample, Trace, read};
use crate::model::{Clock, Id, Quantity, Subject};

/// One quantity against another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Axes {
    pub x: Quantity,
    pub y: Quantity,
}

impl Axes {
    /// For the plot among a bottle's figures.
    pub const KINETIC: Self = Self { x: Quantity::TIME, y: Quantity::of_world("kinetic") };

    /// A ball's y against its x.
    pub fn trail(ball: Id) -> Self {
        let [x, y] = ["x", "y"].map(|key| Quantity { subject: Subject::Ball(ball), key });
        Self { x, y }
    }
}

#[derive(Resource, Clone, Default)]
pub struct Recording {
    pub traces: BTreeMap<Axes, Trace>,
    pub ghosts: BTreeMap<Axes, Trace>,
    /// The traces that were asked for in the middle of the run, and lack its beginning.
    pub partial: BTreeSet<Axes>,
}

impl Recording {
    /// Records just these from now on. `late` is whether the run has begun.
    pub fn want(&mut self, wanted: &BTreeSet<Axes>, late: bool) {
        self.traces.retain(|axes, _| wanted.contains(axes));
        self.partial.retain(|axes| wanted.contains(axes) && late);
        for &axes in wanted {
            self.traces.entry(axes).or_insert_with(|| {
                self.partial.extend(late.then_some(axes));
                Trace::default()
            });
        }
    }

    /// The run takes a new course from this time. If it had gone further, it becomes the ghost.
    pub fn branch(&mut self, time: f64, had_future: bool) {
        if had_future {
            self.ghosts.clone_from(&self.traces);
        }
        self.traces.values_mut().for_each(|trace| trace.forget_after(time));
    }

    /// Drops what was measured of a subject, which is then measured again.
    pub fn forget(&mut self, subject: Subject) {
        self.traces.retain(|axes, _| axes.x.subject != subject && axes.y.subject != subject);
    }

    /// Puts the beginning that a trace lacked before what it has.
    pub fn complete(&mut self, axes: Axes, mut beginning: Trace) {
        if let Some(trace) = self.traces.get_mut(&axes) {
            trace.iter().for_each(|&sample| beginning.push(sample));
            *trace = beginning;
            self.partial.remove(&axes);
        }
    }
}

/// Adds the present to each trace that does not have it.
pub fn record(world: &mut World) {
    let time = world.resource::<Clock>().time;
    let is_due = |trace: &Trace| trace.last().is_none_or(|last| last.time < time);
    let due = world.resource::<Recording>().traces.iter().filter(|(_, trace)| is_due(trace));
    let quantities: Vec<Quantity> = due.flat_map(|(axes, _)| [axes.x, axes.y]).collect();
    if quantities.is_empty() {
        return;
    }
    let values = read(world, &quantities);
    let traces = world.resource_mut::<Recording>().into_inner().traces.values_mut();
    for (trace, point) in traces.filter(|trace| is_due(trace)).zip(values.chunks(2)) {
        trace.push(Sample { time, point: DVec2::from_slice(point) });
    }
}
