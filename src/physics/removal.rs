//! Takes things out of the world between steps.

use bevy::platform::collections::HashSet;
use bevy::prelude::*;

use super::state::Slot;
use crate::model::*;

/// Despawns these, and the links that they leave loose.
pub fn remove(world: &mut World, entities: impl IntoIterator<Item = Entity>) {
    for entity in entities {
        world.despawn(entity);
    }
    world.run_system_cached(drop_loose_links).expect("it only queries");
}

/// A link goes when one of its bodies has.
pub fn drop_loose_links(
    links: Query<(Entity, &Link)>,
    (balls, bottles): (Query<&Id, With<Slot>>, Query<&Bottle>),
    mut commands: Commands,
) {
    if links.is_empty() {
        return;
    }
    let present: HashSet<Id> =
        balls.iter().copied().chain(bottles.iter().filter_map(|bottle| bottle.id)).collect();
    for (entity, _) in
        links.iter().filter(|(_, link)| link.bodies().any(|id| !present.contains(&id)))
    {
        commands.entity(entity).despawn();
    }
}
