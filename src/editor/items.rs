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

pub fn bottle(world: &mut World, id: Id) -> Option<Bottle> {
    world.query::<&Bottle>().iter(world).find(|bottle| bottle.id == Some(id)).cloned()
}

pub(super) fn entities_of(world: &mut World, wanted: impl Fn(Item) -> bool) -> Vec<Entity> {
    let mut things =
        world.query::<(Entity, AnyOf<(&Id, &Link, &Bottle)>, Has<Outline>, Has<Parcel>)>();
    let items = things.iter(world).filter_map(|(entity, ids, is_wall, is_water)| {
        let item = match ids {
            (_, Some(link), _) => Item::Link(link.id),
            (.., Some(bottle)) => Item::Bottle(bottle.id?),
            (id, ..) if is_wall => Item::Wall(*id?),
            (id, ..) if is_water => Item::Water(*id?),
            (id, ..) => Item::Ball(*id?),
        };
        wanted(item).then_some(entity)
    });
    items.collect()
}

pub(super) fn entity_of(world: &mut World, item: Item) -> Option<Entity> {
    entities_of(world, |each| each == item).pop()
}
