//! The edits of bottles and water that are worked out on the scene as a whole.

use bevy::math::{DVec2, DVec3};
use bevy::prelude::*;

use super::history;
use super::snapshot::Snapshot;
use crate::kernels::geometry::Pose;
use crate::kernels::polygon;
use crate::maths;
use crate::model::{Bottle, BottleMotion, Id, Support};
use crate::scene::filling::{Block, Contents, Filler, Resolution};
use crate::scene::spawn::Counters;
use crate::scene::{InputError, Scene, validate};

#[derive(Clone)]
pub enum Rework {
    /// Gives the bottle with the same id these properties, and these contents if they are new. With
    /// no id, it is added.
    Bottle(Box<Bottle>, Option<Contents>),
    /// Sets a bottle down at an x, y and angle, with all that it holds.
    Place(Id, DVec3),
    Block(Block),
    /// Stands a free bottle upright at a place with fresh contents, and gives it and them one motion:
    /// a velocity of their centre of mass, and a spin about that.
    Throw {
        bottle: Id,
        from: DVec2,
        contents: Contents,
        motion: DVec3,
    },
}

impl Rework {
    /// The world as it would be afterward.
    pub(super) fn try_on(&self, world: &mut World) -> Result<Snapshot, InputError> {
        let mut snapshot = Snapshot::capture(world);
        self.change(&mut snapshot, world.resource::<Counters>().ball)?;
        Ok(snapshot)
    }

    /// Makes a change of properties at the start too, so that it outlasts a reset.
    pub(super) fn tune_start(&self, world: &mut World) {
        if matches!(self, Self::Bottle(bottle, _) if bottle.id.is_some()) {
            let next = world.resource::<Counters>().ball;
            history::change_start(world, |start| {
                let mut tuned = start.clone();
                if self.change(&mut tuned, next).is_ok() {
                    *start = tuned;
                }
            });
        }
    }

    fn change(&self, snapshot: &mut Snapshot, next_id: u32) -> Result<(), InputError> {
        let (scene, ids) = (&mut snapshot.scene, &mut (next_id..).map(Id));
        let balls = scene.balls.clone();
        match self {
            Self::Bottle(bottle, contents) => set_bottle(scene, *bottle.clone(), *contents, ids)?,
            Self::Throw { bottle, from, contents, motion } => {
                throw(scene, *bottle, (*from, *motion), *contents, ids)?
            }
            Self::Place(id, place) => set_down(scene, *id, *place),
            Self::Block(block) => {
                let planned = [(block.area(), block.particles)];
                let each = Resolution::of_fills(scene, &planned).particle_area(0);
                Filler::new(scene, ids)
                    .fill_block(block, each)
                    .map_err(|cause| InputError::new("water", cause))?;
            }
        }
        if scene.balls != balls {
            snapshot.supports = vec![Support::default(); scene.balls.len()];
            snapshot.tensions.clear();
        }
        Ok(())
    }
}

fn set_bottle(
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

fn set_down(scene: &mut Scene, id: Id, place: DVec3) {
    let (time, arena) = (scene.clock.time, scene.arena);
    let Some(bottle) = scene.bottles.iter_mut().find(|bottle| bottle.id == Some(id)) else {
        return;
    };
    let (from, to, outline) = (bottle.pose(time), Pose::of(place), bottle.outline(time));
    let shift = place - bottle.place(time);
    bottle.motion.position += shift.truncate();
    bottle.motion.angle = maths::storable(bottle.motion.angle + shift.z);
    bottle.motion.goal = None;
    let balls =
        scene.balls.iter_mut().filter(|ball| !ball.roles.pinned).map(|ball| &mut ball.position);
    let water = scene.particles.iter_mut().map(|particle| &mut particle.position);
    for position in balls.chain(water).filter(|position| polygon::contains(&outline, **position)) {
        let moved = to.place(from.own(*position));
        *position = arena.map_or(moved, |arena| moved.clamp(default(), arena.size));
    }
}

fn throw(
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
