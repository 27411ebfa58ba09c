//! Turns real time into whole steps. Frames decide only when a step is taken, never what it does.

use std::time::Duration;

use bevy::platform::time::Instant;
use bevy::prelude::*;

use super::timeline::{self, Timeline};
use super::{Notice, history};
use crate::model::{Playback, SolverSettings, ViewSettings};

/// A frame starts no new step after this, so that the panel stays alive under any load.
const FRAME_BUDGET: Duration = Duration::from_millis(25);
/// The like for the way to a time on the timeline, whose steps nobody wants to watch.
const SEEK_BUDGET: Duration = Duration::from_millis(100);
/// In seconds.
const SLOW_STEP: f64 = 0.05;
/// Of a replay, as a share of the usual speed.
const REPLAY_SPEED: f64 = 0.15;
/// A longer frame was a stall, and is not caught up on.
const LONGEST_FRAME: f64 = 0.25;
/// The share of a shown figure that each new reading replaces.
const SMOOTHING: f64 = 0.1;

pub fn play(world: &mut World, mut last_step: Local<Option<Instant>>) {
    let mut playback = world.resource::<Playback>().clone();
    let started = Instant::now();
    timeline::pursue(world, || started.elapsed() < SEEK_BUDGET);
    if world.resource::<Timeline>().sought.is_some() {
        world.resource_mut::<Playback>().blend = 1.0;
        return;
    }
    if playback.paused || playback.waiting {
        for _ in 0..playback.steps_requested {
            take_step(world, &mut playback);
        }
        (playback.blend, playback.speed_share) = (1.0, 1.0);
    } else {
        keep_time(world, &mut playback, &mut last_step);
    }
    playback.steps_requested = 0;
    world.insert_resource(playback);
}

fn keep_time(world: &mut World, playback: &mut Playback, last_step: &mut Option<Instant>) {
    let frame = world.resource::<Time<Real>>().delta_secs_f64();
    playback.is_replaying &= timeline::has_future(world);
    let speed = world.resource::<ViewSettings>().speed
        * if playback.is_replaying { REPLAY_SPEED } else { 1.0 };
    let steps_a_second = speed / world.resource::<SolverSettings>().step;
    let (started, before, mut taken) = (Instant::now(), playback.blend, 0.0);
    let mut owed = before + frame.min(LONGEST_FRAME) * steps_a_second;
    // While the user is at a panel, slow steps leave it as much time as they take.
    let is_slow = playback.step_cost > SLOW_STEP && playback.is_attended;
    let yields =
        is_slow && last_step.is_some_and(|end| end.elapsed().as_secs_f64() < playback.step_cost);
    while owed > 1.0 && !playback.paused && !yields && started.elapsed() < FRAME_BUDGET {
        take_step(world, playback);
        *last_step = Some(Instant::now());
        (owed, taken) = (owed - 1.0, taken + 1.0);
    }
    // What is still owed is dropped, and the scene runs in slow motion.
    playback.blend = owed.min(1.0);
    if frame > 0.0 {
        let share = (taken + playback.blend - before) / (frame * steps_a_second);
        playback.speed_share += SMOOTHING * (share - playback.speed_share);
    }
}

fn take_step(world: &mut World, playback: &mut Playback) {
    history::remember_start(world);
    let started = Instant::now();
    if let Err(fault) = timeline::advance(world) {
        playback.paused = true;
        let message = fault.describe(world);
        Notice::complain(world, message);
    }

    let weight = if playback.step_cost > 0.0 { SMOOTHING } else { 1.0 };
    playback.step_cost += weight * (started.elapsed().as_secs_f64() - playback.step_cost);
}
