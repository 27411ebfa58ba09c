//! Walls and the arena.

use bevy::math::DVec2;
use bevy::prelude::{Component, Deref, DerefMut, Resource};

use super::Surface;

/// The points of a wall: a polyline of no thickness.
#[derive(Component, Clone, Debug, Deref)]
pub struct Outline(pub Vec<DVec2>);

/// A closed box with its lower left corner at the origin.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Arena {
    pub size: DVec2,
    pub surface: Surface,
}

impl Default for Arena {
    fn default() -> Self {
        Self { size: DVec2::new(16.0, 10.0), surface: Surface::default() }
    }
}

impl Arena {
    /// Anticlockwise, so that the inside is on the left of each side.
    pub fn outline(&self) -> [DVec2; 5] {
        let DVec2 { x, y } = self.size;
        [DVec2::ZERO, DVec2::new(x, 0.0), self.size, DVec2::new(0.0, y), DVec2::ZERO]
    }

    pub fn contains(&self, point: DVec2) -> bool {
        point.cmpge(DVec2::ZERO).all() && point.cmple(self.size).all()
    }
}

/// The arena, or `None` in open space.
#[derive(Resource, Clone, Copy, Debug, Default, Deref, DerefMut)]
pub struct Enclosure(pub Option<Arena>);
