//! Undo, redo and reset.

use std::collections::VecDeque;
use std::sync::Arc;

use bevy::prelude::*;

use super::Notice;
use super::document::Document;
use super::snapshot::Snapshot;
use super::timeline::{self, Timeline};
use crate::measure::Recording;
use crate::model::{Clock, Game, Link, Support, ViewSettings};
use crate::physics;
use crate::scene::field::Section;
use crate::scene::{Ball, Scene};
use crate::text::text;

/// Beyond this, the oldest steps can no longer be undone.
const BUDGET_BYTES: usize = 512 << 20;

struct Entry {
    state: Snapshot,
    resets: u64,
    start: Option<Arc<Snapshot>>,
    /// Whether only the view, the plots or the words were changed. To undo that leaves the run alone.
    looks_only: bool,
    /// Whether it changed anything that needs saving, unlike a reset or a move in a game.
    is_work: bool,
    /// What an undo gave up, for a redo to bring back.
    run: Option<(Timeline, Recording)>,
}

#[derive(Resource, Default)]
pub struct History {
    undo: VecDeque<Entry>,
    redo: Vec<Entry>,
    /// What a reset goes back to. `None` while no step has been taken since that state.
    start: Option<Arc<Snapshot>>,
    /// Whether the present gesture has its entry in `undo`.
    recorded: bool,
    /// Counts them, since each begins another run.
    resets: u64,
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

    /// Makes the next edits part of the last gesture, so that undoing that takes them back too.
    pub fn join_gesture(&mut self) {
        self.recorded = self.can_undo();
    }
}

fn present(world: &mut World) -> Entry {
    let (state, history) = (Snapshot::capture(world), world.resource::<History>());
    Entry {
        state,
        resets: history.resets,
        start: history.start.clone(),
        looks_only: false,
        is_work: false,
        run: None,
    }
}

fn go_to(world: &mut World, mut entry: Entry) {
    // The camera stays where the user has it.
    let ViewSettings { center, size, .. } = *world.resource();
    (entry.state.scene.view.center, entry.state.scene.view.size) = (center, size);
    world.resource_mut::<History>().recorded = false;
    if entry.is_work {
        world.resource_mut::<Document>().mark_edited();
    }
    if entry.looks_only {
        let Scene { view, about, lab, .. } = entry.state.scene;
        world.insert_resource(view);
        world.insert_resource(about);
        return super::edit::set_lab(world, lab);
    }
    entry.state.restore(world);
    let mut history = world.resource_mut::<History>();
    history.start = entry.start;
    if let Some((timeline, recording)) = entry.run {
        history.resets = entry.resets;
        world.insert_resource(timeline);
        world.insert_resource(recording);
    } else {
        let same_run = history.resets == entry.resets;
        timeline::note_jump(world, same_run);
    }
}

/// Call before changing the world.
pub(super) fn record(world: &mut World, looks_only: bool, is_work: bool) {
    let mut history = world.resource_mut::<History>();
    if history.recorded {
        if let Some(entry) = history.undo.back_mut() {
            entry.looks_only &= looks_only;
            entry.is_work |= is_work;
        }
        return;
    }
    let entry = Entry { looks_only, is_work, ..present(world) };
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
        let run = (world.resource::<Timeline>().clone(), world.resource::<Recording>().clone());
        let left = Entry {
            looks_only: entry.looks_only,
            is_work: entry.is_work,
            run: Some(run),
            ..present(world)
        };
        world.resource_mut::<History>().redo.push(left);
        go_to(world, entry);
    }
}

pub fn redo(world: &mut World) {
    if let Some(entry) = world.resource_mut::<History>().redo.pop() {
        let left = Entry { looks_only: entry.looks_only, is_work: entry.is_work, ..present(world) };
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

/// Call before taking a step, or making a move in a game.
pub fn remember_start(world: &mut World) {
    if world.resource::<History>().start.is_none() {
        let start = Arc::new(Snapshot::capture(world));
        world.resource_mut::<History>().start = Some(start);
    }
}

/// Whether the present is what a reset goes back to, and not a moment of a run.
pub fn is_at_start(world: &World) -> bool {
    start(world).is_none_or(|start| start.scene.clock == *world.resource::<Clock>())
}

/// What a reset goes back to, unless no step has been taken since.
pub(super) fn start(world: &World) -> Option<Arc<Snapshot>> {
    world.resource::<History>().start.clone()
}

pub(super) fn change_start(world: &mut World, start: Snapshot) {
    world.resource_mut::<History>().start = Some(Arc::new(start));
}

/// Call before bodies are added, moved or removed while paused. Only at the start does that change the set-up.
pub(super) fn note_arranging(world: &mut World) {
    if is_at_start(world) {
        world.resource_mut::<History>().start = None;
    } else {
        Notice::inform(world, text!("edit-of-run"));
    }
}

/// Makes the present the set-up.
pub fn start_from_here(world: &mut World) {
    record(world, false, true);
    world.resource_mut::<History>().start = None;
    world.resource_mut::<Document>().mark_edited();
}

/// Carries a change to a ball back to the start, so that it outlasts a reset.
pub(super) fn tune_start(world: &mut World, old: &Ball, new: &Ball) {
    let mut history = world.resource_mut::<History>();
    let Some(start) = history.start.as_mut().map(Arc::make_mut) else { return };
    let mut balls = start.scene.balls.iter_mut().zip(&mut start.supports);
    let Some((ball, support)) = balls.find(|(ball, _)| ball.id == new.id) else { return };
    let before = ball.clone();
    carry_properties(old, new, ball);
    if !ball.moves_like(&before) {
        *support = Support::default();
    }
}

/// Likewise for a link.
pub(super) fn tune_start_link(world: &mut World, old: &Link, new: &Link) {
    let mut history = world.resource_mut::<History>();
    let Some(start) = history.start.as_mut().map(Arc::make_mut) else { return };
    if let Some(link) = start.scene.links.iter_mut().find(|link| link.id == new.id) {
        carry_changes(old, new, link);
    }
}

/// Carries a change to a ball's properties, but not to its motion.
pub(super) fn carry_properties(old: &Ball, new: &Ball, kept: &mut Ball) {
    let Ball { position, velocity, turning, roll, .. } = *old;
    carry_changes(old, &Ball { position, velocity, turning, roll, ..new.clone() }, kept);
}

/// Gives `kept` each field in which `new` differs from `old`.
pub fn carry_changes<T: Section>(old: &T, new: &T, kept: &mut T) {
    let (mut old, mut new) = (old.clone(), new.clone());
    let mut kept = kept.fields();
    for (old, new) in
        old.fields().iter().zip(new.fields()).filter(|(old, new)| old.slot.get() != new.slot.get())
    {
        // A ball and a box, or a wall and an arc, have only some keys in common.
        if let Some(kept) = kept.iter_mut().find(|kept| kept.key == old.key) {
            kept.slot.set(new.slot.get());
        }
    }
}

/// Puts the bodies, the links and the clock back. The settings and the walls stay as they are.
pub fn reset(world: &mut World) {
    let Some(start) = at_start(world) else { return };
    record(world, false, false);
    start.restore(world);
    world.resource_mut::<History>().start = None;
    begin_run(world, true);
}

/// Call once the clock has been put back. The timeline is kept if the `same_past` led here.
pub(super) fn begin_run(world: &mut World, same_past: bool) {
    physics::open_ledger(world);
    world.resource_mut::<History>().resets += 1;
    timeline::note_jump(world, same_past);
}

/// The scene as a reset would leave it.
pub fn starting_scene(world: &mut World) -> Scene {
    at_start(world).map_or_else(|| Scene::capture(world), |start| start.scene)
}

/// What a save holds of the set-up, in the middle of a run.
pub fn setup_to_save(world: &mut World) -> Option<Scene> {
    let is_due = world.contains_resource::<History>() && !is_at_start(world);
    let setup = is_due.then(|| starting_scene(world))?;
    // These are the same in the run, so the file has them once.
    let (about, view, walls, lab) = default();
    Some(Scene { about, view, walls, lab, ..setup })
}

fn at_start(world: &mut World) -> Option<Snapshot> {
    let mut start = Snapshot::clone(world.resource::<History>().start.as_ref()?);
    let now = Scene::capture(world);
    let same_arena = now.arena.map(|arena| arena.size) == start.scene.arena.map(|arena| arena.size);
    for ball in &mut start.scene.balls {
        ball.settle();
        if let Some(arena) = now.arena.filter(|arena| !same_arena || !arena.contains(ball.position))
        {
            ball.move_inside(&arena);
        }
    }
    start
        .scene
        .particles
        .retain(|each| now.arena.is_none_or(|arena| arena.contains(each.position)));
    let Scene { balls, links, bottles, particles, clock, game, .. } = start.scene;
    // A game begins again, with the opponent, the cue and the record as they are now.
    let game = game.zip(now.game.clone()).map(|(start, Game { computer, tip, best, .. })| Game {
        computer,
        tip,
        best,
        ..start
    });
    start.scene = Scene { balls, links, bottles, particles, clock, game, ..now };
    Some(start)
}
