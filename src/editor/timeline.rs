//! Rewinding. The physics repeats exactly, so the past is kept as a keyframe now and then, and what
//! lies between is stepped through again.

mod keyframes;
#[cfg(test)]
mod tests;
mod touches;

use std::sync::Arc;

use bevy::prelude::*;
pub use keyframes::BUDGET_BYTES;
use keyframes::{Keyframe, Keyframes};
use touches::{Touch, Touches};

use super::history;
use super::snapshot::Snapshot;
use crate::measure::{self, Recording};
use crate::model::{About, Clock, Lab, Playback, SolverSettings, ViewSettings};
use crate::physics::{self, Fault};

/// Steps between keyframes, and between those just short of a time that is sought.
const STRIDE: (f64, f64) = (30.0, 6.0);
/// A keyframe of more bytes than this costs as much as a step, so they come so many steps apart.
const HEAVY: (usize, f64) = (512 << 10, 90.0);

#[derive(Resource, Clone, Default)]
pub struct Timeline {
    frames: Keyframes,
    touches: Touches,
    /// The latest time that this run has reached.
    end: f64,
    /// Whether the world has had an edit that no keyframe holds.
    edited: bool,
    /// Whether one state of this scene is more than the whole budget.
    pub too_large: bool,
    /// The time that it is on its way to.
    pub sought: Option<f64>,
    /// Counts the times that a recorded stretch was given up.
    pub branches: u64,
}

impl Timeline {
    /// For a run that will never be rewound.
    pub fn without_keyframes() -> Self {
        Self { too_large: true, ..default() }
    }

    /// The first and the last time that it can go to, once a step has been taken.
    pub fn span(&self) -> Option<[f64; 2]> {
        self.frames.first().map(|first| [first.time, self.end]).filter(|span| span[0] < span[1])
    }

    /// Whether a step has been taken, even one that it could not keep.
    pub fn has_begun(&self) -> bool {
        self.span().is_some() || self.too_large
    }

    pub fn bytes(&self) -> usize {
        self.frames.bytes()
    }
}

fn now(world: &World) -> f64 {
    world.resource::<Clock>().time
}

/// Whether the world has been rewound, and has yet to catch up.
pub fn has_future(world: &World) -> bool {
    now(world) < world.resource::<Timeline>().end
}

fn step_length(world: &World) -> f64 {
    world.resource::<SolverSettings>().step
}

/// Call when the user acts on the world. What lay ahead is given up, and its curves become ghosts.
pub(super) fn branch(world: &mut World) {
    let (time, mut timeline) = (now(world), world.resource_mut::<Timeline>());
    let had_future = time < timeline.end;
    timeline.frames.keep(|frame| frame <= time);
    timeline.touches.forget_from(time);
    (timeline.end, timeline.sought) = (time, None);
    timeline.branches += u64::from(had_future);
    // A keyframe at this time may have lost the edit that came after it.
    timeline.edited |= had_future;
    let kept = if timeline.has_begun() { time } else { f64::NEG_INFINITY };
    world.resource_mut::<Recording>().branch(kept, had_future);
}

/// Likewise, for a change that a replay could not make by hand.
pub(super) fn note_edit(world: &mut World) {
    branch(world);
    world.resource_mut::<Timeline>().edited = true;
}

/// Call when an undo or a reset has put the world at some other time. It keeps the past only if
/// that led here.
pub(super) fn note_jump(world: &mut World, same_past: bool) {
    let (time, mut timeline) = (now(world), world.resource_mut::<Timeline>());
    if !same_past || timeline.span().is_none_or(|[start, end]| !(start..=end).contains(&time)) {
        let had_run = timeline.has_begun();
        *timeline = Timeline { branches: timeline.branches + 1, ..default() };
        world.resource_mut::<Recording>().branch(f64::NEG_INFINITY, had_run);
    }
    note_edit(world);
}

/// Takes a keyframe, if the world was edited or the last is so many steps ago.
fn keep_frame(world: &mut World, stride: f64) {
    let (time, timeline) = (now(world), world.resource::<Timeline>());
    let (last, edited) = (timeline.frames.at(time), timeline.edited);
    let is_due = last.is_none_or(|last| time - last.time > (stride - 0.5) * step_length(world));
    if timeline.too_large || !(edited || is_due) {
        return;
    }
    let reach = last.filter(|_| !edited).map_or(f64::INFINITY, |last| last.reach);
    let mut snapshot = Snapshot::capture(world);
    let instruments = snapshot.scene.lab.apparatus().cloned().collect();
    let about = About { seed: snapshot.scene.about.seed, ..default() };
    (snapshot.scene.lab, snapshot.scene.about) = (Lab { instruments, ..default() }, about);
    let mut timeline = world.resource_mut::<Timeline>();
    timeline.frames.keep(|frame| frame != time);
    timeline.too_large = !timeline.frames.insert(Keyframe::new(snapshot, edited, reach));
    (timeline.edited, timeline.end) = (false, timeline.end.max(time));
}

/// How the scene is looked at stays as it is now.
fn restore(world: &mut World, snapshot: Arc<Snapshot>) {
    let mut snapshot = Arc::unwrap_or_clone(snapshot);
    snapshot.scene.view = *world.resource::<ViewSettings>();
    snapshot.scene.about = About {
        seed: snapshot.scene.about.seed,
        ..std::mem::take(&mut world.resource_mut::<About>())
    };
    let apparatus = snapshot.scene.lab.apparatus().cloned().collect();
    snapshot.scene.lab = std::mem::take(&mut world.resource_mut::<Lab>());
    snapshot.scene.lab.lay_apparatus(apparatus);
    snapshot.restore(world);
}

/// Takes a step and records it. After a rewind, it does again what the user did.
pub fn advance(world: &mut World) -> Result<(), Fault> {
    let (time, Timeline { sought, frames, .. }) = (now(world), world.resource());
    let is_near = sought.is_some_and(|sought| sought - time < STRIDE.0 * step_length(world));
    let usual =
        if frames.at(time).is_some_and(|last| last.bytes > HEAVY.0) { HEAVY.1 } else { STRIDE.0 };
    keep_frame(world, if is_near { STRIDE.1 } else { usual });
    measure::record(world);
    if time < world.resource::<Timeline>().end {
        replay_step(world)?;
    } else {
        let touch = Touch::of(world);
        physics::step(world)?;
        measure::audit(world);
        let (end, mut timeline) = (now(world), world.resource_mut::<Timeline>());
        timeline.end = end;
        if let Some(oldest) = timeline.touches.note(time, touch) {
            timeline.frames.keep(|frame| frame >= oldest);
        }
    }
    measure::record(world);
    Ok(())
}

fn replay_step(world: &mut World) -> Result<(), Fault> {
    let (time, timeline) = (now(world), world.resource::<Timeline>());
    let reach = timeline.frames.at(time).map_or(f64::INFINITY, |last| last.reach);
    let next = timeline.frames.after(time).cloned();
    timeline.touches.at(time).during(world, physics::step)?;
    measure::audit(world);
    if let Some(next) =
        next.filter(|next| now(world) >= reach || next.edited && now(world) >= next.time)
    {
        restore(world, next.snapshot);
    }
    Ok(())
}

/// Sets out for the step that ends nearest to a time. [`pursue`] gets there.
pub fn seek(world: &mut World, time: f64) {
    keep_frame(world, f64::INFINITY);
    let (present, half_step) = (now(world), step_length(world) / 2.0);
    let timeline = world.resource::<Timeline>();
    let Some([start, end]) = timeline.span() else { return };
    let time = time.clamp(start, end);
    // Forces are those of the last step, so it takes at least one.
    let frame = timeline.frames.at(time - half_step).or(timeline.frames.first()).cloned();
    if let Some(frame) = frame.filter(|frame| !(frame.time..time + half_step).contains(&present)) {
        restore(world, frame.snapshot);
    }
    world.resource_mut::<Timeline>().sought = Some(time);
}

/// Steps toward the time that is sought, for as long as `may_go_on`.
pub fn pursue(world: &mut World, may_go_on: impl Fn() -> bool) {
    while may_go_on() && step_toward_sought(world) {}
}

/// Returns whether any time was sought.
pub fn step_toward_sought(world: &mut World) -> bool {
    let Timeline { sought: Some(sought), end, .. } = *world.resource() else { return false };
    let has_come = now(world) >= (sought - step_length(world) / 2.0).min(end);
    if has_come || advance(world).is_err() {
        world.resource_mut::<Timeline>().sought = None;
    }
    true
}

/// Pauses, and goes to a time.
pub fn rewind(world: &mut World, time: f64) {
    history::remember_start(world);
    world.resource_mut::<Playback>().paused = true;
    seek(world, time);
}

pub fn step_back(world: &mut World) {
    let timeline = world.resource::<Timeline>();
    let time = timeline.sought.unwrap_or(now(world)) - step_length(world);
    // Steps after a forgotten edit cannot be had, so it goes to the last before that.
    let reach = timeline.frames.at(time).map_or(f64::INFINITY, |frame| frame.reach);
    rewind(world, time.min(reach - step_length(world)));
}

/// A world with no window, and with the same present, past and recording.
pub fn copy(world: &mut World) -> World {
    let mut copy = Snapshot::capture(world).into_world();
    copy.insert_resource(Timeline { sought: None, ..world.resource::<Timeline>().clone() });
    copy.insert_resource(world.resource::<Recording>().clone());
    copy
}
