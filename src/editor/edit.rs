//! The one path by which tools and panels change the world. An edit meets the same rules as a file,
//! is made whole or not at all, and can be undone.

use std::collections::HashSet;

use bevy::math::DVec3;
use bevy::prelude::*;

use super::document::Document;
use super::items::{self, entities_of, entity_of};
use super::snapshot::Snapshot;
use super::timeline::{self, Timeline};
use super::{Notice, Rework, history};
use crate::measure::Recording;
use crate::model::*;
use crate::physics;
use crate::scene::nets::Net;
use crate::scene::spawn::{self, BallParts};
use crate::scene::{Ball, Particle, Scene};

pub enum Edit {
    AddBalls(Vec<Ball>),
    /// Its links know its balls by the ids that come next.
    AddNet(Net),
    AddWall(Wall),
    Remove(Vec<Item>),
    /// Replaces the ball with the same id.
    Ball(Ball),
    Wall(Wall),
    Link(Link),
    World(WorldSettings),
    Arena(Option<Arena>),
    Solver(SolverSettings),
    View(ViewSettings),
    About(About),
    Lab(Lab),
    /// Changes the state of the game, and none of the bodies.
    Game(Game),
    /// Puts the hand on a ball, which then moves by the hand's force.
    Grab(Grip),
    /// Puts the hand on a bottle, to take it to an x, y and angle. That ends its script.
    Steer(Id, DVec3),
    Stir(Stroke),
    /// Runs the motors that obey the arrow keys.
    Drive(Throttle),
    AddWater(Vec<Particle>),
    Rework(Rework),
    /// What a rework becomes once it is checked: it, and the world that it leads to.
    Reworked(Rework, Box<Snapshot>),
}

/// Makes an edit, or tells the user why not. Returns whether it was made.
pub fn edit(world: &mut World, mut edit: Edit) -> bool {
    if let Err(error) = edit.prepare(world) {
        Notice::complain(world, error);
        return false;
    }
    let looks_only = match &edit {
        Edit::Lab(lab) => lab.apparatus().eq(world.resource::<Lab>().apparatus()),
        Edit::About(about) => about.seed == world.resource::<About>().seed,
        other => matches!(other, Edit::View(_)),
    };
    let is_work =
        !matches!(edit, Edit::Game(_) | Edit::Drive(_)) && !world.resource::<Document>().is_in_move;
    history::record(world, looks_only, is_work);
    if world.resource::<Playback>().paused && edit.arranges(world) {
        history::note_arranging(world);
    }
    match edit {
        _ if looks_only => edit.apply(world),
        // These work through forces, which book themselves.
        Edit::Grab(_) | Edit::Stir(_) | Edit::Drive(_) | Edit::Steer(..) => {
            timeline::branch(world);
            edit.apply(world);
        }
        // Each throw is a run of its own, so that the plots show it alone, beside the ghost of the last.
        Edit::Reworked(Rework::Throw { motion, .. }, _) if motion != DVec3::ZERO => {
            edit.apply(world);
            world.insert_resource(Clock::default());
            history::begin_run(world, false);
        }
        _ => {
            timeline::note_edit(world);
            as_the_hand(world, edit);
        }
    }
    if is_work {
        world.resource_mut::<Document>().mark_edited();
    }
    true
}

/// Makes the edits of a move in a game, which are no work that needs saving.
pub fn as_move(world: &mut World, make: impl FnOnce(&mut World)) {
    world.resource_mut::<Document>().is_in_move = true;
    make(world);
    world.resource_mut::<Document>().is_in_move = false;
}

/// Whatever energy an edit adds or removes is the user's doing, unless the run has yet to begin.
fn as_the_hand(world: &mut World, edit: Edit) {
    if world.resource::<Timeline>().has_begun() {
        physics::book_change(world, Account::Hand, |world| edit.apply(world));
    } else {
        edit.apply(world);
        physics::open_ledger(world);
    }
}

/// Changes the plots or the instruments.
pub fn edit_lab(world: &mut World, change: impl FnOnce(&mut Lab)) -> bool {
    let mut lab = world.resource::<Lab>().clone();
    change(&mut lab);
    edit(world, Edit::Lab(lab))
}

/// What a probe read is no longer true once it has been moved.
pub(super) fn set_lab(world: &mut World, lab: Lab) {
    let old = std::mem::replace(&mut *world.resource_mut::<Lab>(), lab.clone());
    for instrument in old.instruments.iter().filter(|old| !lab.instruments.contains(old)) {
        world.resource_mut::<Recording>().forget(Subject::Probe(instrument.id));
    }
}

impl Edit {
    /// Whether it changes which bodies and links there are or how they move, and does not merely tune them.
    fn arranges(&self, world: &mut World) -> bool {
        let motion = |ball: &Ball| (ball.position, ball.velocity, ball.turning, ball.roll);
        match self {
            Self::AddBalls(_) | Self::AddNet(_) | Self::AddWater(_) => true,
            Self::Reworked(Rework::Bottle(bottle, _), _) => bottle.id.is_none(),
            Self::Reworked(Rework::Table(..) | Rework::Constants(_), _) => false,
            Self::Reworked(Rework::Replace(_) | Rework::Motion(..), after) => {
                let poses = |scene: &Scene| -> Vec<_> {
                    let bottles = scene.bottles.iter().map(|bottle| &bottle.motion);
                    (scene
                        .balls
                        .iter()
                        .map(|ball| (ball.position, ball.velocity, ball.turning.angle)))
                    .chain(bottles.map(|motion| (motion.position, motion.velocity, motion.angle)))
                    .collect()
                };
                let before = Scene::capture(world);
                // A change of length moves a bob, but is carried to the start.
                let is_resized = before
                    .links
                    .iter()
                    .zip(&after.scene.links)
                    .any(|(old, new)| old.length != new.length);
                !is_resized && poses(&before) != poses(&after.scene)
            }
            Self::Reworked(..) => true,
            Self::Remove(items) => {
                items.iter().any(|item| !matches!(item, Item::Wall(_) | Item::Instrument(_)))
            }
            Self::Ball(new) => new
                .id
                .and_then(|id| items::ball(world, id))
                .is_some_and(|old| motion(&old) != motion(new)),
            _ => false,
        }
    }

    fn apply(self, world: &mut World) {
        match self {
            Self::AddBalls(balls) => {
                spawn::add_balls(world, balls.into_iter().map(|ball| (ball, Support::default())));
            }
            Self::AddNet(net) => {
                Self::AddBalls(net.balls).apply(world);
                spawn::add_links(
                    world,
                    net.links.into_iter().map(|link| (link, Tension::default())),
                );
            }
            Self::AddWall(wall) => spawn::add_wall(world, wall),
            Self::Remove(items) => {
                let items: HashSet<Item> = items.into_iter().collect();
                let entities = entities_of(world, |item| items.contains(&item));
                physics::remove(world, entities);
                let mut lab = world.resource::<Lab>().clone();
                lab.remove_instruments(|id| items.contains(&Item::Instrument(id)));
                set_lab(world, lab);
            }
            Self::Ball(ball) => {
                if let Some(old) = ball.id.and_then(|id| items::ball(world, id)) {
                    history::tune_start(world, &old, &ball);
                }
                if let Some(entity) = ball.id.and_then(|id| entity_of(world, Item::Ball(id))) {
                    change_ball(world, entity, |old| *old = ball);
                }
            }
            Self::Wall(wall) => {
                if let Some(entity) = wall.id.and_then(|id| entity_of(world, Item::Wall(id))) {
                    world.entity_mut(entity).insert(wall.components());
                }
            }
            Self::Link(link) => {
                if let Some((old, entity)) =
                    items::link(world, link.id).zip(entity_of(world, Item::Link(link.id)))
                {
                    history::tune_start_link(world, &old, &link);
                    world.entity_mut(entity).insert(link);
                }
            }
            Self::Arena(arena) => set_arena(world, arena),
            Self::World(settings) => {
                for (parcel, mut mass) in world.query::<(&Parcel, &mut Mass)>().iter_mut(world) {
                    mass.0 = parcel.mass(settings.thickness);
                }
                world.insert_resource(settings);
            }
            Self::Game(game) => world.insert_resource(Match(Some(game))),
            Self::Solver(settings) => world.insert_resource(settings),
            Self::View(settings) => world.insert_resource(settings),
            Self::About(about) => world.insert_resource(about),
            Self::Lab(lab) => set_lab(world, lab),
            Self::Grab(grip) => world.insert_resource(Hand(Some(grip))),
            Self::Steer(id, goal) => {
                let (time, mut bottles) =
                    (world.resource::<Clock>().time, world.query::<&mut Bottle>());
                if let Some(mut bottle) =
                    bottles.iter_mut(world).find(|bottle| bottle.id == Some(id))
                {
                    bottle.motion = BottleMotion { goal: Some(goal), ..bottle.taken_in_hand(time) };
                }
            }
            Self::Stir(stroke) => world.insert_resource(Spoon(Some(stroke))),
            Self::Drive(throttle) => world.insert_resource(throttle),
            Self::AddWater(particles) => spawn::add_water(world, particles),
            Self::Rework(_) => unreachable!("it has been prepared"),
            Self::Reworked(rework, outcome) => {
                rework.tune_start(world);
                set_lab(world, outcome.scene.lab.clone());
                outcome.restore(world);
            }
        }
    }
}

fn change_ball(world: &mut World, entity: Entity, change: impl FnOnce(&mut Ball)) {
    let Ok(old) = world.entity(entity).get_components::<BallParts>().map(|ball| ball.record())
    else {
        return;
    };
    let mut new = old.clone();
    change(&mut new);
    if !new.moves_like(&old) {
        // What it rested on no longer holds, so that a ball thrown at the floor bounces.
        world.entity_mut(entity).insert(Support::default());
    }
    if new != old {
        new.put_on(world.entity_mut(entity));
    }
}

/// An arena that is new, or smaller than it was, takes the balls inside. Water outside it is gone.
fn set_arena(world: &mut World, arena: Option<Arena>) {
    let old = std::mem::replace(&mut world.resource_mut::<Enclosure>().0, arena);
    if let Some(arena) = arena.filter(|new| old.is_none_or(|old| new.size.cmplt(old.size).any())) {
        for entity in entities_of(world, |item| matches!(item, Item::Ball(_))) {
            change_ball(world, entity, |ball| ball.move_inside(&arena));
        }
        let mut water = world.query_filtered::<(Entity, &Position), With<Parcel>>();
        let outside: Vec<_> =
            water.iter(world).filter(|(_, at)| !arena.contains(at.0)).map(|each| each.0).collect();
        for entity in outside {
            world.despawn(entity);
        }
    }
}
