//! Finds a thing in the world by its id.

use std::collections::HashSet;

use bevy::prelude::*;

use crate::kernels::polygon;
use crate::model::*;
use crate::scene::spawn::BallParts;
use crate::scene::{Ball, Particle, Scene};

pub fn ball(world: &mut World, id: Id) -> Option<Ball> {
    let entity = entity_of(world, Item::Ball(id))?;
    world.query::<BallParts>().get(world, entity).ok().map(|ball| ball.record())
}

pub fn wall(world: &mut World, id: Id) -> Option<Wall> {
    world.query::<&Wall>().iter(world).find(|wall| wall.id == Some(id)).cloned()
}

pub fn link(world: &mut World, id: Id) -> Option<Link> {
    world.query::<&Link>().iter(world).find(|link| link.id == id).cloned()
}

pub fn bottle(world: &mut World, id: Id) -> Option<Bottle> {
    world.query::<&Bottle>().iter(world).find(|bottle| bottle.id == Some(id)).cloned()
}

/// What is selected, with the balls of its links, the links among its balls, and all that its bottles hold.
pub fn part(world: &mut World, selection: &Selection) -> Scene {
    let (clock, mut links) = (*world.resource::<Clock>(), world.query::<(&Rank, &Link)>());
    let ends: HashSet<Id> = (links.iter(world).map(|(_, link)| link))
        .filter(|link| selection.contains(&Item::Link(link.id)))
        .flat_map(Link::bodies)
        .collect();
    let bottles: Vec<Bottle> = (world.query::<(&Rank, &Bottle)>().iter(world).sort::<&Rank>())
        .filter(|(_, bottle)| {
            bottle.id.is_some_and(|id| selection.contains(&Item::Bottle(id)) || ends.contains(&id))
        })
        .map(|(_, bottle)| bottle.clone())
        .collect();
    let outlines: Vec<_> = bottles.iter().map(|bottle| bottle.outline(clock.time)).collect();
    let is_held = |at: &Position| outlines.iter().any(|outline| polygon::contains(outline, at.0));
    let mut all_balls = world.query::<BallParts>();
    let chosen = all_balls.iter(world).filter(|ball| {
        selection.contains(&Item::Ball(*ball.id))
            || ends.contains(ball.id)
            || (is_held(ball.position) && !ball.record().roles.pinned)
    });
    let mut balls: Vec<_> = chosen.map(|ball| ball.record()).collect();
    balls.sort_by_key(|ball| ball.id);
    let ids: HashSet<Id> = balls
        .iter()
        .map(|ball| ball.id)
        .chain(bottles.iter().map(|bottle| bottle.id))
        .flatten()
        .collect();
    let links = links.iter(world).sort::<&Rank>().map(|(_, link)| link);
    let links = links.filter(|link| link.bodies().all(|id| ids.contains(&id))).cloned().collect();

    let mut particles: Vec<_> = (world.query::<(&Id, &Position, &Velocity, &Parcel)>().iter(world))
        .filter(|(id, position, ..)| selection.contains(&Item::Water(**id)) || is_held(position))
        .map(|(&id, position, velocity, &parcel)| Particle {
            id: Some(id),
            position: position.0,
            velocity: velocity.0,
            parcel,
        })
        .collect();
    particles.sort_by_key(|particle| particle.id);
    let walls = (world.query::<(&Rank, &Id, &Wall)>().iter(world).sort::<&Rank>())
        .filter(|(_, id, _)| selection.contains(&Item::Wall(**id)))
        .map(|(.., wall)| wall.clone())
        .collect();
    let mut instruments = world.resource::<Lab>().instruments.clone();
    instruments.retain(|each| selection.contains(&Item::Instrument(each.id)));
    let lab = Lab { instruments, ..default() };
    let constants = world.resource::<Constants>().clone();
    Scene { clock, constants, walls, balls, links, bottles, particles, lab, ..default() }
}

/// The like with all that hinges, sliders and welds join to it, which must be moved together.
pub fn assembly(world: &mut World, selection: &Selection) -> Scene {
    let joints: Vec<Link> = world
        .query::<&Link>()
        .iter(world)
        .filter(|link| link.kind.is_joint() && link.kind != LinkKind::Gear)
        .cloned()
        .collect();
    let (mut selection, mut reached) = (selection.clone(), HashSet::new());
    let own = part(world, &selection);
    reached.extend(
        own.balls
            .iter()
            .map(|ball| ball.id)
            .chain(own.bottles.iter().map(|bottle| bottle.id))
            .flatten(),
    );
    let count = selection.len();
    while let Some(joint) = joints.iter().find(|joint| {
        !selection.contains(&Item::Link(joint.id)) && joint.bodies().any(|id| reached.contains(&id))
    }) {
        selection.insert(Item::Link(joint.id));
        reached.extend(joint.bodies());
    }
    if selection.len() == count { own } else { part(world, &selection) }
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
