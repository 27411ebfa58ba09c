//! The edits that are worked out on a copy of the whole scene, which then takes the scene's place.

use std::collections::HashMap;

use bevy::math::{DVec2, DVec3};
use bevy::prelude::*;

use super::snapshot::Snapshot;
use super::{bottles, history};
use crate::model::Counters;
use crate::model::{Bottle, BottleMotion, Constants, Game, Id, Support, Tabletop};
use crate::scene::filling::{Block, Contents, Filler, Resolution};
use crate::scene::{InputError, Scene, validate};

#[derive(Clone)]
pub enum Rework {
    /// Puts each thing of a part in the place of the one with its id.
    Replace(Box<Scene>),
    /// Adds a part under new ids.
    Insert(Box<Scene>),
    /// Gives the bottle with the same id these properties, and these contents if they are new. With
    /// no id, it is added.
    Bottle(Box<Bottle>, Option<Contents>),
    /// Sets a bottle down at an x, y and angle, with all that it holds.
    Place(Id, DVec3),
    /// Gives a bottle another pose, velocity or script.
    Motion(Id, BottleMotion),
    Block(Block),
    /// Stands a free bottle upright at a place with fresh contents, and gives it and them one motion:
    /// a velocity of their centre of mass, and a spin about that.
    Throw {
        bottle: Id,
        from: DVec2,
        contents: Contents,
        motion: DVec3,
    },
    /// Lays or clears a table, and begins or ends a game.
    Table(Tabletop, Option<Game>),
    Constants(Constants),
}

impl Rework {
    /// The world as it would be afterward.
    pub(super) fn try_on(&self, world: &mut World) -> Result<Snapshot, InputError> {
        let mut snapshot = Snapshot::capture(world);
        self.change(&mut snapshot, *world.resource())?;
        Ok(snapshot)
    }

    /// Makes a change of properties, but not of motion, at the start too, so that it outlasts a reset.
    /// Call it before the change is made.
    pub(super) fn tune_start(&self, world: &mut World) {
        let Some(start) = history::start(world) else { return };
        let tuning = match self {
            Self::Bottle(bottle, _) if bottle.id.is_some() => self.clone(),
            Self::Table(..) | Self::Constants(_) => self.clone(),
            Self::Motion(id, new) => {
                let old = start.scene.bottles.iter().find(|bottle| bottle.id == Some(*id));
                let Some(old) = old else { return };
                let is_same =
                    super::bottle(world, *id).is_some_and(|now| now.motion.script == new.script);
                let script = if is_same { &old.motion.script } else { &new.script }.clone();
                Self::Motion(*id, BottleMotion { script, ..old.motion.clone() })
            }
            Self::Replace(part) => {
                Self::Replace(Box::new(tuned(&Scene::capture(world), part, &start.scene)))
            }
            _ => return,
        };
        let mut start = Snapshot::clone(&start);
        if tuning.change(&mut start, *world.resource()).is_ok() {
            history::change_start(world, start);
        }
    }

    fn change(&self, snapshot: &mut Snapshot, next: Counters) -> Result<(), InputError> {
        let (scene, ids) = (&mut snapshot.scene, &mut (next.ball..).map(Id));
        let balls = scene.balls.clone();
        match self {
            Self::Replace(part) => scene.replace(*part.clone())?,
            Self::Insert(part) => scene.insert(*part.clone(), next)?,
            Self::Bottle(bottle, contents) => {
                bottles::set_bottle(scene, *bottle.clone(), *contents, ids)?
            }
            Self::Throw { bottle, from, contents, motion } => {
                bottles::throw(scene, *bottle, (*from, *motion), *contents, ids)?
            }
            Self::Place(id, place) => bottles::set_motion(scene, *id, |bottle, time| {
                bottles::set_down(bottle, time, *place)
            })?,
            Self::Motion(id, motion) => bottles::set_motion(scene, *id, |_, _| motion.clone())?,
            Self::Block(block) => {
                let planned = [(block.area(), block.particles)];
                let each = Resolution::of_fills(scene, &planned).particle_area(0);
                Filler::new(scene, ids)
                    .fill_block(block, each)
                    .map_err(|cause| InputError::new("water", cause))?;
            }
            Self::Constants(constants) => scene.set_constants(constants.clone())?,
            Self::Table(table, game) => set_table(scene, table.clone(), game.clone())?,
        }
        // What a changed ball rested on no longer holds.
        snapshot.supports.resize(scene.balls.len(), Support::default());
        for (index, (ball, support)) in scene.balls.iter().zip(&mut snapshot.supports).enumerate() {
            if !balls.get(index).is_some_and(|old| ball.moves_like(old)) {
                *support = Support::default();
            }
        }
        snapshot.tensions.resize(scene.links.len(), default());
        Ok(())
    }
}

/// The balls and the links of the `start`, with the changes that a `part` makes to those of `now`.
fn tuned(now: &Scene, part: &Scene, start: &Scene) -> Scene {
    let [balls_now, new_balls] = [now, part]
        .map(|scene| scene.balls.iter().map(|ball| (ball.id, ball)).collect::<HashMap<_, _>>());
    let [links_now, new_links] = [now, part]
        .map(|scene| scene.links.iter().map(|link| (link.id, link)).collect::<HashMap<_, _>>());
    let balls = start.balls.iter().filter_map(|kept| {
        let (old, new, mut kept) =
            (*balls_now.get(&kept.id)?, *new_balls.get(&kept.id)?, kept.clone());
        history::carry_properties(old, new, &mut kept);
        Some(kept)
    });
    let links = start.links.iter().filter_map(|kept| {
        let (old, new, mut kept) =
            (*links_now.get(&kept.id)?, *new_links.get(&kept.id)?, kept.clone());
        history::carry_changes(old, new, &mut kept);
        Some(kept)
    });
    Scene { balls: balls.collect(), links: links.collect(), ..default() }
}

fn set_table(
    scene: &mut Scene,
    mut table: Tabletop,
    mut game: Option<Game>,
) -> Result<(), InputError> {
    validate::pocket_count(table.pockets.len())
        .map_err(|cause| InputError::new("pocket", cause))?;
    table.pockets.iter_mut().try_for_each(|pocket| validate::section("pocket", pocket))?;
    table.cloth.iter_mut().try_for_each(|cloth| validate::section("table", cloth))?;
    game.iter_mut().try_for_each(|game| validate::section("game", game))?;
    // A game of the same kind goes on as it stands.
    scene.game = game.map(|new| {
        let old = scene.game.take().filter(|old| old.kind == new.kind);
        Game { kind: new.kind, computer: new.computer, home: new.home, ..old.unwrap_or_default() }
    });
    scene.tabletop = table;
    Ok(())
}
