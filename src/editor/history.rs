//! Undo, redo and reset.

use std::collections::{HashMap, VecDeque};
use std::sync::Arc;

use bevy::prelude::*;

use super::document::Document;
use super::snapshot::Snapshot;
use crate::model::{Support, ViewSettings};
use crate::scene::{Ball, Scene};

/// Beyond this, the oldest steps can no longer be undone.
const BUDGET_BYTES: usize = 512 << 20;

struct Entry {
    state: Snapshot,
    start: Option<Arc<Snapshot>>,
}

#[derive(Resource, Default)]
pub struct History {
    undo: VecDeque<Entry>,
    redo: Vec<Entry>,
    /// What a reset goes back to. `None` while no step has been taken since that state.
    start: Option<Arc<Snapshot>>,
    /// Whether the present gesture has its entry in `undo`.
    recorded: bool,
}

impl History {
    pub fn can_undo(&self) -> bool {
        !self.undo.is_empty()
    }

    pub fn can_redo(&self) -> bool {
        !self.redo.is_empty()
    }

    /// Edits are undone a gesture at a time: all those from one press of a button or a key to the
    /// next, such as a whole stroke of the brush or drag of a slider.
    pub fn begin_gesture(&mut self) {
        self.recorded = false;
    }

    /// Makes the present arrangement the one that a reset goes back to.
    pub(super) fn start_from_here(&mut self) {
        self.start = None;
    }
}

fn present(world: &mut World) -> Entry {
    Entry { state: Snapshot::capture(world), start: world.resource::<History>().start.clone() }
}

fn go_to(world: &mut World, mut entry: Entry) {
    // The camera stays where the user has it.
    let ViewSettings { center, size, .. } = *world.resource();
    (entry.state.scene.view.center, entry.state.scene.view.size) = (center, size);
    entry.state.restore(world);
    let mut history = world.resource_mut::<History>();
    (history.start, history.recorded) = (entry.start, false);
    world.resource_mut::<Document>().mark_edited();
}

/// Call before changing the world.
pub(super) fn record(world: &mut World) {
    if world.resource::<History>().recorded {
        return;
    }
    let entry = present(world);
    let mut history = world.resource_mut::<History>();
    history.recorded = true;
    history.redo.clear();
    history.undo.push_back(entry);
    let mut bytes: usize = history.undo.iter().map(|entry| entry.state.bytes()).sum();
    while bytes > BUDGET_BYTES && history.undo.len() > 1 {
        bytes -= history.undo.pop_front().map_or(0, |entry| entry.state.bytes());
    }
}

pub fn undo(world: &mut World) {
    if let Some(entry) = world.resource_mut::<History>().undo.pop_back() {
        let left = present(world);
        world.resource_mut::<History>().redo.push(left);
        go_to(world, entry);
    }
}

pub fn redo(world: &mut World) {
    if let Some(entry) = world.resource_mut::<History>().redo.pop() {
        let left = present(world);
        world.resource_mut::<History>().undo.push_back(left);
        go_to(world, entry);
    }
}

/// Takes back whatever the present gesture has done.
pub fn cancel_gesture(world: &mut World) {
    if world.resource::<History>().recorded {
        undo(world);
        world.resource_mut::<History>().redo.clear();
    }
}

/// Call before taking a step.
pub(super) fn remember_start(world: &mut World) {
    if world.resource::<History>().start.is_none() {
        let start = Arc::new(Snapshot::capture(world));
        world.resource_mut::<History>().start = Some(start);
    }
}

/// Puts the balls and the clock back. What was tuned since stays: the settings, the walls, and each
/// ball's properties other than its motion.
pub fn reset(world: &mut World) {
    let Some(start) = world.resource::<History>().start.clone() else { return };
    record(world);
    let (mut start, now) = (Snapshot::clone(&start), Scene::capture(world));
    let tuned: HashMap<_, _> = now.balls.into_iter().map(|ball| (ball.id, ball)).collect();
    let same_arena = now.arena.map(|arena| arena.size) == start.scene.arena.map(|arena| arena.size);
    for (ball, support) in start.scene.balls.iter_mut().zip(&mut start.supports) {
        let Ball { position, velocity, turning, .. } = *ball;
        let mut reset =
            Ball { position, velocity, turning, ..tuned.get(&ball.id).unwrap_or(ball).clone() };
        reset.obey_pin();
        if let Some(arena) = now.arena.filter(|arena| !same_arena || !arena.contains(position)) {
            reset.move_inside(&arena);
        }
        if !reset.moves_like(ball) {
            *support = Support::default();
        }
        *ball = reset;
    }
    let Scene { balls, clock, .. } = start.scene;
    start.scene = Scene { balls, clock, ..now };
    start.restore(world);
}
