//! The Rope tool, which lays a rope along the stroke, and the Cloth tool, which drags out a sheet.

use bevy::math::DVec2;
use bevy::prelude::*;

use super::camera::Viewport;
use super::{Drag, NextBall, Sketch, pick};
use crate::editor::{self, Edit, Notice};
use crate::kernels::geometry::Region;
use crate::model::Counters;
use crate::model::{Enclosure, Id, Playback};
use crate::scene::Ball;
use crate::scene::nets::{Cloth, Fabric, Rope, Weave};

/// The pixels between knots.
const SPACING: f64 = 18.0;
const MOST_ACROSS: f64 = 40.0;
const MOST_ALONG: f64 = 200.0;
/// A new cloth tears at this strain.
const TEARING: f64 = 1.5;

/// Adds a net, which may tie itself to these balls.
fn add(world: &mut World, table: &impl Weave, others: &[Ball]) {
    match table.weave(others, &mut (world.resource::<Counters>().ball..).map(Id)) {
        Ok(net) => drop(editor::edit(world, Edit::AddNet(net))),
        Err(cause) => Notice::inform(world, cause),
    }
}

/// The nearest place where a knot may be.
fn inside(world: &World, place: DVec2) -> DVec2 {
    let margin = DVec2::splat(world.resource::<Viewport>().metres(SPACING / 5.0));
    world.resource::<Enclosure>().map_or(place, |arena| {
        let margin = margin.min(arena.size / 2.0);
        place.clamp(margin, arena.size - margin)
    })
}

pub struct LayRope {
    points: Vec<DVec2>,
}

impl LayRope {
    pub fn start(world: &mut World, at: DVec2) -> Self {
        // The balls stand still, so that it can be tied to them.
        world.resource_mut::<Playback>().waiting = true;
        Self { points: vec![inside(world, at)] }
    }
}

impl Drag for LayRope {
    fn moved(&mut self, world: &mut World, to: DVec2) {
        let to = inside(world, to);
        if self.points.last().is_some_and(|&last| pick::is_drag(world, last, to)) {
            self.points.push(to);
            world.resource_mut::<Sketch>().line.clone_from(&self.points);
        }
    }

    fn released(&mut self, world: &mut World, at: DVec2) {
        let [first, .., last] = &mut self.points[..] else {
            pick::select_at(world, at);
            return;
        };
        let mut tied = Vec::new();
        for end in [first, last] {
            if let Some(ball) = pick::ball_at(world, *end).and_then(|id| editor::ball(world, id)) {
                *end = ball.position;
                tied.push(ball);
            }
        }
        let length: f64 = self.points.windows(2).map(|ends| ends[0].distance(ends[1])).sum();
        let links =
            (length / world.resource::<Viewport>().metres(SPACING)).round().clamp(2.0, MOST_ALONG);
        let fabric = Fabric { mass: world.resource::<NextBall>().mass * links / 20.0, ..default() };
        add(
            world,
            &Rope { points: self.points.clone(), links: links as u64, fabric, ..default() },
            &tied,
        );
    }
}

pub struct LayCloth {
    corner: DVec2,
}

impl LayCloth {
    pub fn start(world: &World, at: DVec2) -> Self {
        Self { corner: inside(world, at) }
    }
}

impl Drag for LayCloth {
    fn held(&mut self, world: &mut World, at: DVec2) {
        world.resource_mut::<Sketch>().line =
            Region::between(self.corner, inside(world, at)).outline().into();
    }

    fn released(&mut self, world: &mut World, at: DVec2) {
        let (from, to) = (self.corner, inside(world, at));
        let size = (to - from).abs();
        let spacing =
            world.resource::<Viewport>().metres(SPACING).max(size.max_element() / MOST_ACROSS);
        let knots = (size / spacing).round() + 1.0;
        if knots.min_element() < 2.0 {
            pick::select_at(world, at);
            return;
        }
        let mass = world.resource::<NextBall>().mass * knots.element_product() / 50.0;
        let fabric = Fabric { mass, breaking_strain: Some(TEARING), ..default() };
        add(
            world,
            &Cloth { from, to, columns: knots.x as u64, rows: knots.y as u64, fabric, ..default() },
            &[],
        );
    }
}
