//! The arrow keys, which tilt a bottle about the middle of its base, and run the motors that obey them.

use std::f64::consts::{PI, TAU};

use bevy::math::DVec3;
use bevy::prelude::*;

use crate::editor::{self, Edit, Rework};
use crate::model::{Bottle, Clock, Id, Item, Link, Playback, Rank, Selection, Throttle};

/// In radians.
const TAP: f64 = 0.02;
/// Real seconds after which a press is no longer a tap.
const HOLD: f64 = 0.15;

/// The arrow that is down.
#[derive(Resource, Default)]
pub struct Tilting(Option<Held>);

struct Held {
    /// 1 is anticlockwise.
    way: f64,
    seconds: f64,
    /// The scene's time at the last frame.
    clock: f64,
}

pub fn press(world: &mut World, way: f64) {
    let clock = world.resource::<Clock>().time;
    world.insert_resource(Tilting(Some(Held { way, seconds: 0.0, clock })));
    tilt(world, |_| way * TAP);
    if has_motors(world) {
        editor::edit(world, Edit::Drive(Throttle(-way)));
    }
}

pub fn has_motors(world: &mut World) -> bool {
    world.query::<&Link>().iter(world).any(|link| link.settings().arrow_keys)
}

pub fn release(world: &mut World, way: f64) {
    world.resource_mut::<Tilting>().0.take_if(|held| held.way == way);
}

/// Once a frame. The rate is by the scene's time, so it is the same in slow motion.
pub fn keep_tilting(world: &mut World) {
    if world.resource::<Tilting>().0.is_none() {
        world.resource_mut::<Throttle>().0 = 0.0;
    }
    let (frame, now) =
        (world.resource::<Time<Real>>().delta_secs_f64(), world.resource::<Clock>().time);
    let (paused, mut tilting) =
        (world.resource::<Playback>().paused, world.resource_mut::<Tilting>());
    let Some(held) = &mut tilting.0 else { return };
    let (passed, way) = (now - std::mem::replace(&mut held.clock, now), held.way);
    let is_held = held.seconds >= HOLD;
    held.seconds += frame;
    if is_held {
        tilt(world, |bottle| way * bottle.tilt_rate * if paused { frame } else { passed.max(0.0) });
    }
}

/// Turns the selected bottle, or else the first, by an angle. A free one is left alone.
fn tilt(world: &mut World, angle: impl Fn(&Bottle) -> f64) {
    let (selected, time) = (world.resource::<Selection>().only(), world.resource::<Clock>().time);
    let mut bottles = world.query::<(&Rank, &Bottle)>();
    let held = bottles.iter(world).filter(|(_, bottle)| !bottle.free);
    let chosen =
        held.min_by_key(|&(rank, bottle)| (bottle.id.map(Item::Bottle) != selected, *rank));
    let Some((_, bottle)) = chosen else { return };
    let (id, from) =
        (bottle.id.unwrap_or_default(), bottle.motion.goal.unwrap_or(bottle.place(time)));
    // Whole turns do not count, and from beyond the limit it may only come back.
    let lean = if bottle.max_tilt < PI { from.z - TAU * (from.z / TAU).round() } else { from.z };
    let new = (lean + angle(bottle)).clamp(lean.min(-bottle.max_tilt), lean.max(bottle.max_tilt));
    if new != lean {
        steer(world, id, from.with_z(from.z + new - lean));
    }
}

/// Takes a bottle toward a place, or while paused sets it down there.
pub fn steer(world: &mut World, bottle: Id, place: DVec3) {
    let paused = world.resource::<Playback>().paused;
    editor::edit(
        world,
        if paused {
            Edit::Rework(Rework::Place(bottle, place))
        } else {
            Edit::Steer(bottle, place)
        },
    );
}

/// Lets go of the free bottles, which fly on as they were moving.
pub fn let_go(world: &mut World) {
    for mut bottle in world.query::<&mut Bottle>().iter_mut(world).filter(|bottle| bottle.free) {
        bottle.motion.goal = None;
    }
}
