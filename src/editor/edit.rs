//! The one path by which tools and panels change the world. An edit meets the same rules as a file,
//! is made whole or not at all, and can be undone.

use std::collections::HashSet;

use bevy::prelude::*;

use super::document::Document;
use super::{Notice, history};
use crate::model::*;
use crate::scene::spawn::{self, BallParts, Counters, WallParts};
use crate::scene::{Ball, InputError, Wall, validate};

pub enum Edit {
    AddBalls(Vec<Ball>),
    AddWall(Wall),
    Remove(Vec<Item>),
    /// Replaces the ball with the same id.
    Ball(Ball),
    Wall(Wall),
    World(WorldSettings),
    Arena(Option<Arena>),
    Solver(SolverSettings),
    View(ViewSettings),
    About(About),
    /// Puts the hand on a ball, which then moves by the hand's force.
    Grab(Grip),
}

/// Makes an edit, or tells the user why not.
pub fn edit(world: &mut World, mut edit: Edit) {
    if let Err(error) = edit.prepare(world) {
        Notice::complain(world, error);
        return;
    }
    history::record(world);
    if world.resource::<Playback>().paused && edit.arranges_balls(world) {
        world.resource_mut::<history::History>().start_from_here();
    }
    edit.apply(world);
    world.resource_mut::<Document>().mark_edited();
}

pub fn ball(world: &mut World, id: Id) -> Option<Ball> {
    let entity = entity_of(world, Item::Ball(id))?;
    world.query::<BallParts>().get(world, entity).ok().map(|ball| ball.record())
}

pub fn wall(world: &mut World, id: Id) -> Option<Wall> {
    let entity = entity_of(world, Item::Wall(id))?;
    world.query::<WallParts>().get(world, entity).ok().map(|wall| wall.record())
}

fn entities_of(world: &mut World, wanted: impl Fn(Item) -> bool) -> Vec<Entity> {
    let mut items = world.query::<(Entity, &Id, Has<Outline>)>();
    let item = |id, is_wall| if is_wall { Item::Wall(id) } else { Item::Ball(id) };
    let found = items.iter(world).filter(|&(_, &id, is_wall)| wanted(item(id, is_wall)));
    found.map(|(entity, ..)| entity).collect()
}

fn entity_of(world: &mut World, item: Item) -> Option<Entity> {
    entities_of(world, |each| each == item).pop()
}

impl Edit {
    /// Gives new things their ids, and checks every rule.
    fn prepare(&mut self, world: &mut World) -> Result<(), InputError> {
        let (arena, next) =
            (world.resource::<Enclosure>().0, *world.get_resource_or_init::<Counters>());
        let check_ball = |ball: &mut Ball| {
            ball.obey_restraints();
            validate::section("ball", ball)?;
            validate::inside(ball, arena.as_ref())
                .map_err(|cause| InputError::new("ball.position", cause))
        };
        match self {
            Self::AddBalls(balls) => {
                let count = world.query::<&Radius>().iter(world).len() + balls.len();
                validate::ball_count(count as u64)
                    .map_err(|cause| InputError::new("ball", cause))?;
                balls.iter_mut().zip(next.ball..).try_for_each(|(ball, id)| {
                    ball.id = Some(Id(id));
                    check_ball(ball)
                })
            }
            Self::AddWall(wall) => {
                let points: usize =
                    world.query::<&Outline>().iter(world).map(|line| line.len()).sum();
                validate::wall_point_count(points + wall.points.len())
                    .map_err(|cause| InputError::new("wall", cause))?;
                wall.id = Some(Id(next.wall));
                validate::section("wall", wall)
            }
            Self::Ball(ball) => check_ball(ball),
            Self::Wall(wall) => validate::section("wall", wall),
            Self::World(settings) => validate::section("world", settings),
            Self::Arena(Some(arena)) => validate::section("arena", arena),
            Self::Solver(settings) => validate::section("solver", settings),
            Self::View(settings) => validate::section("view", settings),
            Self::About(about) => validate::section("scene", about),
            Self::Remove(_) | Self::Arena(None) | Self::Grab(_) => Ok(()),
        }
    }

    /// Whether it changes which balls there are or how they move, and does not merely tune them.
    fn arranges_balls(&self, world: &mut World) -> bool {
        let motion = |ball: &Ball| (ball.position, ball.velocity, ball.turning);
        match self {
            Self::AddBalls(_) => true,
            Self::Remove(items) => items.iter().any(|item| matches!(item, Item::Ball(_))),
            Self::Ball(new) => {
                new.id.and_then(|id| ball(world, id)).is_some_and(|old| motion(&old) != motion(new))
            }
            _ => false,
        }
    }

    fn apply(self, world: &mut World) {
        match self {
            Self::AddBalls(balls) => {
                spawn::add_balls(world, balls.into_iter().map(|ball| (ball, Support::default())));
            }
            Self::AddWall(wall) => spawn::add_wall(world, wall),
            Self::Remove(items) => {
                let items: HashSet<Item> = items.into_iter().collect();
                for entity in entities_of(world, |item| items.contains(&item)) {
                    world.despawn(entity);
                }
            }
            Self::Ball(ball) => {
                if let Some(old) = ball.id.and_then(|id| self::ball(world, id)) {
                    history::tune_start(world, old, &ball);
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
            Self::Arena(arena) => set_arena(world, arena),
            Self::World(settings) => world.insert_resource(settings),
            Self::Solver(settings) => world.insert_resource(settings),
            Self::View(settings) => world.insert_resource(settings),
            Self::About(about) => world.insert_resource(about),
            Self::Grab(grip) => world.insert_resource(Hand(Some(grip))),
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
        world.entity_mut(entity).insert(new.components());
    }
}

/// An arena that is new, or smaller than it was, takes the balls inside.
fn set_arena(world: &mut World, arena: Option<Arena>) {
    let old = std::mem::replace(&mut world.resource_mut::<Enclosure>().0, arena);
    if let Some(arena) = arena.filter(|new| old.is_none_or(|old| new.size.cmplt(old.size).any())) {
        for entity in entities_of(world, |item| matches!(item, Item::Ball(_))) {
            change_ball(world, entity, |ball| ball.move_inside(&arena));
        }
    }
}
