//! The edits of a bottle, which take along what it holds.

use bevy::math::{DVec2, DVec3};
use bevy::prelude::*;

use crate::kernels::polygon;
use crate::maths;
use crate::model::{Bottle, BottleMotion, Constants, Id};
use crate::scene::filling::Contents;
use crate::scene::{InputError, Scene, validate};

fn check(bottle: &mut Bottle, constants: &Constants) -> Result<(), InputError> {
    bottle.motion.script.path.bind(constants);
    validate::section("bottle", bottle)?;
    validate::bottle(bottle).map_err(|(key, cause)| InputError::new(format!("bottle.{key}"), cause))
}

pub(super) fn set_bottle(
    scene: &mut Scene,
    mut bottle: Bottle,
    mut contents: Option<Contents>,
    ids: &mut dyn Iterator<Item = Id>,
) -> Result<(), InputError> {
    let refused = |cause| InputError::new("bottle", cause);
    validate::section("bottle", &mut (bottle.clone(), contents.unwrap_or_default()))?;
    if bottle.id.is_none() {
        validate::bottle_count(scene.bottles.len() + 1).map_err(refused)?;
        bottle.id = ids.next();
        scene.bottles.push(bottle.clone());
    }
    let Some(index) = scene.bottles.iter().position(|each| each.id == bottle.id) else {
        return Ok(());
    };
    let old = scene.bottles[index].clone();
    bottle.motion = old.motion.clone();
    if bottle.free != old.free {
        bottle.motion = old.taken_in_hand(scene.clock.time);
    }
    check(&mut bottle, &scene.constants)?;
    let (held, was_bead) = (scene.contents(&old), scene.is_bead_of(&old));
    for ball in scene.balls.iter_mut().filter(|_| bottle.bead_restitution != old.bead_restitution) {
        if was_bead(&&*ball) {
            ball.surface.restitution = Some(bottle.bead_restitution);
        }
    }
    // What it held no longer fits, so it is filled again.
    if bottle.inside() != old.inside() || bottle.bead_radius != old.bead_radius {
        scene.set_beads(&old, 0, ids).map_err(refused)?;
        contents = contents.or(Some(held));
    }
    scene.bottles[index] = bottle.clone();
    contents.map_or(Ok(()), |contents| scene.refill(&bottle, contents, ids)).map_err(refused)
}

/// Changes how a bottle stands or moves. What it holds keeps its place in it, and shares any new velocity.
pub(super) fn set_motion(
    scene: &mut Scene,
    id: Id,
    change: impl FnOnce(&Bottle, f64) -> BottleMotion,
) -> Result<(), InputError> {
    let (time, arena) = (scene.clock.time, scene.arena);
    let Some(bottle) = scene.bottles.iter_mut().find(|bottle| bottle.id == Some(id)) else {
        return Ok(());
    };
    let (old, motion) = (bottle.clone(), change(bottle, time));
    bottle.motion = BottleMotion { goal: None, ..motion };
    check(bottle, &scene.constants)?;
    let (from, to, outline) = (old.pose(time), bottle.pose(time), old.outline(time));
    let (old_flow, new_flow) = (old.flow(time), bottle.flow(time));
    let balls = scene.balls.iter_mut().filter(|ball| !ball.roles.pinned);
    let balls = balls.map(|ball| (&mut ball.position, &mut ball.velocity));
    let water = scene.particles.iter_mut().map(|each| (&mut each.position, &mut each.velocity));
    for (position, velocity) in
        balls.chain(water).filter(|each| polygon::contains(&outline, *each.0))
    {
        let moved = to.place(from.own(*position));
        *velocity += new_flow(moved) - old_flow(*position);
        *position = arena.map_or(moved, |arena| moved.clamp(default(), arena.size));
    }
    Ok(())
}

/// Its motion once it has been set down at an x, y and angle.
pub(super) fn set_down(bottle: &Bottle, time: f64, place: DVec3) -> BottleMotion {
    let (motion, shift) = (bottle.motion.clone(), place - bottle.place(time));
    BottleMotion {
        position: motion.position + shift.truncate(),
        angle: maths::storable(motion.angle + shift.z),
        ..motion
    }
}

pub(super) fn throw(
    scene: &mut Scene,
    id: Id,
    (from, motion): (DVec2, DVec3),
    mut contents: Contents,
    ids: &mut dyn Iterator<Item = Id>,
) -> Result<(), InputError> {
    validate::section("bottle", &mut contents)?;
    let Some(index) = scene.bottles.iter().position(|bottle| bottle.id == Some(id)) else {
        return Ok(());
    };
    let old = scene.bottles[index].clone();
    scene.set_beads(&old, 0, ids).map_err(|cause| InputError::new("bottle", cause))?;
    let mut bottle =
        Bottle { motion: BottleMotion { position: from, ..default() }, free: true, ..old };
    scene.bottles[index] = bottle.clone();
    scene.refill(&bottle, contents, ids).map_err(|cause| InputError::new("bottle", cause))?;

    let (thickness, is_bead) = (scene.world.thickness, scene.is_bead_of(&bottle));
    let shell = bottle.shell(thickness);
    let water = scene.particles.iter_mut().filter(|each| each.parcel.bottle == Some(id));
    let water = water.map(|each| (each.parcel.mass(thickness), each.position, &mut each.velocity));
    let beads = scene
        .balls
        .iter_mut()
        .filter(|ball| is_bead(&&**ball))
        .map(|ball| (ball.mass, ball.position, &mut ball.velocity));
    let parts: Vec<_> = water
        .chain(beads)
        .chain([(shell.mass, from + shell.centre, &mut bottle.motion.velocity)])
        .collect();
    let moment: DVec3 = parts.iter().map(|(mass, place, _)| place.extend(1.0) * *mass).sum();
    for (_, place, velocity) in parts {
        *velocity = motion.truncate() + (place - moment.truncate() / moment.z).perp() * motion.z;
    }
    maths::store_angle(&mut bottle.motion.spin, motion.z);
    validate::section("bottle", &mut bottle)?;
    scene.bottles[index] = bottle;
    Ok(())
}
