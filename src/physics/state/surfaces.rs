//! The surface of each body, read from the entities.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

use super::{Bodies, Slot};
use crate::model::{Bottle, Enclosure, Rank, Surface, Wall};

#[derive(SystemParam)]
pub struct Surfaces<'w, 's> {
    pub balls: Query<'w, 's, (&'static Slot, &'static Surface)>,
    walls: Query<'w, 's, (&'static Rank, &'static Wall)>,
    bottles: Query<'w, 's, (&'static Rank, &'static Bottle)>,
    arena: Res<'w, Enclosure>,
    bodies: Res<'w, Bodies>,
}

impl Surfaces<'_, '_> {
    /// Those of the arena, the walls and the bottles, in the order of their bodies.
    pub fn of_outlines(&self) -> impl Iterator<Item = Surface> {
        let mut walls: Vec<_> = self.walls.iter().collect();
        walls.sort_by_key(|&(rank, wall)| (wall.path.is_set(), *rank));
        (self.arena.iter().map(|arena| arena.surface))
            .chain(walls.into_iter().map(|(_, wall)| wall.surface))
            .chain(self.bottles.iter().sort::<&Rank>().map(|(_, bottle)| bottle.surface))
    }

    pub fn of_each_body(&self) -> Vec<Surface> {
        let mut each = vec![Surface::default(); self.bodies.ball_count];
        self.balls.iter().for_each(|(slot, &surface)| each[slot.0 as usize] = surface);
        each.extend(self.of_outlines());
        each
    }
}
