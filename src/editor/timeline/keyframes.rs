//! Whole states of the world, from which the steps between them can be taken again.

use std::sync::Arc;

use crate::editor::snapshot::Snapshot;

pub const BUDGET_BYTES: usize = 256 << 20;
const MOST: usize = 2048;
/// An edit cannot be worked out again, so its keyframe is worth so many others.
const EDIT_WORTH: f64 = 16.0;

#[derive(Clone)]
pub struct Keyframe {
    pub time: f64,
    pub snapshot: Arc<Snapshot>,
    /// Whether an edit led to it, and not a step.
    pub edited: bool,
    /// Steps from it are true until this time, at which came an edit that has been forgotten.
    pub reach: f64,
    pub bytes: usize,
}

impl Keyframe {
    pub fn new(snapshot: Snapshot, edited: bool, reach: f64) -> Self {
        let (time, bytes) = (snapshot.scene.clock.time, snapshot.bytes());
        Self { time, snapshot: Arc::new(snapshot), edited, reach, bytes }
    }
}

/// In the order of time.
#[derive(Clone)]
pub struct Keyframes {
    all: Vec<Keyframe>,
    pub budget: usize,
}

impl Default for Keyframes {
    fn default() -> Self {
        Self { all: Vec::new(), budget: BUDGET_BYTES }
    }
}

impl Keyframes {
    fn count_until(&self, time: f64) -> usize {
        self.all.partition_point(|frame| frame.time <= time)
    }

    pub fn first(&self) -> Option<&Keyframe> {
        self.all.first()
    }

    /// The latest at or before a time.
    pub fn at(&self, time: f64) -> Option<&Keyframe> {
        self.all[..self.count_until(time)].last()
    }

    pub fn after(&self, time: f64) -> Option<&Keyframe> {
        self.all.get(self.count_until(time))
    }

    pub fn bytes(&self) -> usize {
        self.all.iter().map(|frame| frame.bytes).sum()
    }

    pub fn keep(&mut self, wanted: impl Fn(f64) -> bool) {
        self.all.retain(|frame| wanted(frame.time));
    }

    /// Adds one, and thins the rest to stay in the budget. Returns whether it fits at all.
    pub fn insert(&mut self, frame: Keyframe) -> bool {
        let now = frame.time;
        self.all.insert(self.count_until(now), frame);
        while self.all.len() > MOST || self.bytes() > self.budget {
            self.drop_one(now);
        }
        !self.all.is_empty()
    }

    /// The one that leaves the smallest gap for how long ago it is, so the recent past stays dense.
    fn drop_one(&mut self, now: f64) {
        let loss = |&index: &usize| {
            let [before, frame, after] = [index - 1, index, index + 1].map(|at| &self.all[at]);
            (after.time - before.time) / (frame.time - now).abs()
                * if frame.edited { EDIT_WORTH } else { 1.0 }
        };
        let inner = 1..self.all.len() - 1;
        let index = inner.min_by(|a, b| loss(a).total_cmp(&loss(b))).unwrap_or(0);
        let dropped = self.all.remove(index);
        if let Some(before) = self.all[..index].last_mut() {
            before.reach =
                before.reach.min(if dropped.edited { dropped.time } else { dropped.reach });
        }
    }
}
