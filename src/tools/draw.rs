//! The Wall tool: a drag draws a straight wall, or with Shift a freehand one. A click selects.

use bevy::math::DVec2;
use bevy::prelude::*;

use super::camera::Viewport;
use super::{Drag, Pointer, Sketch, pick};
use crate::editor::{self, Edit};
use crate::scene::Wall;

/// The pixels between the corners of a freehand wall.
const STRIDE: f64 = 12.0;

pub struct Draw {
    /// The corners so far. The pointer adds the last.
    corners: Vec<DVec2>,
}

impl Draw {
    pub fn start(at: DVec2) -> Self {
        Self { corners: vec![at] }
    }

    fn points(&self, world: &World, end: DVec2) -> Vec<DVec2> {
        let apart = self.corners.last().is_some_and(|&last| pick::is_drag(world, last, end));
        self.corners.iter().copied().chain(apart.then_some(end)).collect()
    }
}

impl Drag for Draw {
    fn moved(&mut self, world: &mut World, to: DVec2) {
        let stride = world.resource::<Viewport>().metres(STRIDE);
        let far = self.corners.last().is_some_and(|last| last.distance(to) >= stride);
        if far && world.resource::<Pointer>().shift {
            self.corners.push(to);
        }
    }

    fn held(&mut self, world: &mut World, at: DVec2) {
        world.resource_mut::<Sketch>().line = self.points(world, at);
    }

    fn released(&mut self, world: &mut World, at: DVec2) {
        let points = self.points(world, at);
        if points.len() > 1 {
            editor::edit(world, Edit::AddWall(Wall { points, ..default() }));
        } else {
            pick::select_at(world, at);
        }
    }
}
