//! The Wall tool: a drag draws a straight wall, or with Shift a freehand one. A click selects.

use bevy::math::DVec2;
use bevy::prelude::*;

use super::camera::Viewport;
use super::{Drag, Pointer, Sketch, pick, snap};
use crate::editor::{self, Edit};
use crate::model::{Selection, Wall};

/// The pixels between the corners of a freehand wall.
const STRIDE: f64 = 12.0;

pub struct Draw {
    press: DVec2,
    /// The corners so far. The pointer adds the last.
    corners: Vec<DVec2>,
}

impl Draw {
    pub fn start(world: &mut World, at: DVec2) -> Self {
        Self { press: at, corners: vec![snap::place(world, at)] }
    }

    fn points(&self, world: &mut World, at: DVec2) -> Vec<DVec2> {
        let from = self.corners[self.corners.len() - 1];
        let end = match self.corners.len() {
            1 if !pick::is_drag(world, self.press, at) && !snap::has_length(world) => from,
            1 => snap::Line { from, zero: DVec2::X }.end(world, at, &Selection::default()),
            _ => {
                world.resource_mut::<Sketch>().reading = None;
                snap::place(world, at)
            }
        };
        let is_apart = pick::is_drag(world, from, end) || snap::has_length(world);
        self.corners.iter().copied().chain(is_apart.then_some(end)).collect()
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
            editor::edit(world, Edit::AddWall(Wall::through(points)));
        } else {
            pick::select_at(world, at);
        }
    }

    fn takes_figures(&self) -> bool {
        true
    }
}
