//! Finds a thing in the world by its id.

use bevy::prelude::*;

use crate::model::*;
use crate::scene::spawn::{BallParts, WallParts};
use crate::scene::{Ball, Wall};

pub fn ball(world: &mut World, id: Id) -> Option<Ball> {
    let entity = entity_of(world, Item::Ball(id))?;
    world.query::<BallParts>().get(world, entity).ok().map(|ball| ball.record())
}

pub fn wall(world: &mut World, id: Id) -> Option<Wall> {
    let entity = entity_of(world, Item::Wall(id))?;
    world.query::<WallParts>().get(world, entity).ok().map(|wall| wall.record())
}

pub fn link(world: &mut World, id: Id) -> Option<Link> {
    world.query::<&Link>().iter(world).find(|link| link.id == id).cloned()
}

pub(super) fn entities_of(world: &mut World, wanted: impl Fn(Item) -> bool) -> Vec<Entity> {
    let mut things = world.query::<(Entity, AnyOf<(&Id, &Link)>, Has<Outline>)>();
    let items = things.iter(world).filter_map(|(entity, (id, link), is_wall)| {
        let item = match (link, is_wall) {
            (Some(link), _) => Item::Link(link.id),
            (None, true) => Item::Wall(*id?),
            (None, false) => Item::Ball(*id?),
        };
        wanted(item).then_some(entity)
    });
    items.collect()
}

pub(super) fn entity_of(world: &mut World, item: Item) -> Option<Entity> {
    entities_of(world, |each| each == item).pop()
}
