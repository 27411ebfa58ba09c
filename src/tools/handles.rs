//! The handles round the selection, which turn it, resize it and move its points.

use bevy::math::DVec2;
use bevy::prelude::*;

use super::camera::Viewport;
use super::{Drag, Pointer, Sketch, Tool, select, snap};
use crate::editor;
use crate::kernels::geometry::{Pose, Region};
use crate::maths;
use crate::model::{BodyKind, Id, Item, LinkKind, Plate, Playback, Selection};
use crate::scene::{Scene, Similarity};
use crate::text::{human, rounded};

/// In pixels: the room between the selection and its frame, and the stalk of the handle that turns it.
const MARGIN: f64 = 12.0;
const STALK: f64 = 26.0;
/// The pixels within which a pointer finds a handle, and a finger.
const REACH: (f64, f64) = (9.0, 16.0);
/// A wall of more points than this, such as a curve, has only its frame.
const MOST_POINTS: usize = 24;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Handle {
    Corner,
    Turn,
    /// Of a wall, a polygon or an instrument, by its place among them.
    Point(usize),
}

#[derive(Resource, Default)]
pub struct Handles {
    pub frame: Option<Region>,
    pub all: Vec<(Handle, DVec2)>,
}

/// The points of a part that is one wall or one instrument.
fn points(part: &mut Scene) -> Vec<&mut DVec2> {
    let is_alone = part.items().nth(1).is_none();
    let of_walls = part.walls.iter_mut().flat_map(|wall| wall.points_mut());
    let all = of_walls.chain(part.lab.instruments.iter_mut().flat_map(|each| each.handles()));
    all.filter(|_| is_alone).collect()
}

/// The corners of a part that is one polygon, in the world.
fn corners(part: &Scene) -> Option<Vec<DVec2>> {
    part.balls
        .first()
        .filter(|ball| ball.kind() == BodyKind::Polygon && part.items().nth(1).is_none())?
        .corners()
}

/// What a part turns about: its one pin, its hinge in the world, or else its middle.
pub fn pivot(part: &Scene, bounds: Region) -> DVec2 {
    let mut pins = part.balls.iter().filter(|ball| ball.roles.pinned);
    match (pins.next(), pins.next()) {
        (Some(pin), None) if !part.links.is_empty() => pin.position,
        _ => part
            .links
            .iter()
            .find(|link| link.kind == LinkKind::Hinge && link.ends[0] == Id::WORLD)
            .map_or(bounds.centre(), |hinge| hinge.anchors[0]),
    }
}

/// Once a frame. Only the Select tool has handles, and what is on the move has none.
pub fn place(world: &mut World) {
    world.insert_resource(Handles::default());
    let selection = world.resource::<Selection>();
    let is_fixed = |item: &Item| matches!(item, Item::Wall(_) | Item::Instrument(_));
    let is_still = world.resource::<Playback>().paused || selection.iter().all(is_fixed);
    if *world.resource::<Tool>() != Tool::Select || selection.is_empty() || !is_still {
        return;
    }
    let mut part = editor::assembly(world, &selection.clone());
    let (viewport, bounds) = (world.resource::<Viewport>(), part.bounds());
    let points: Vec<DVec2> = points(&mut part).into_iter().map(|point| *point).collect();
    // A line needs no frame, since its two ends turn it and resize it.
    let frame =
        bounds.filter(|_| points.is_empty() || (points.len() > 2 && !part.walls.is_empty()));
    let frame = frame.map(|bounds| {
        Region::around(bounds.centre(), bounds.size() / 2.0 + viewport.metres(MARGIN))
    });
    let (mut all, points) = (Vec::new(), corners(&part).unwrap_or(points));
    if (2..=MOST_POINTS).contains(&points.len()) {
        all.extend(
            points.into_iter().enumerate().map(|(index, point)| (Handle::Point(index), point)),
        );
    }
    if let Some(frame) = frame {
        all.extend(frame.outline()[..4].iter().map(|&corner| (Handle::Corner, corner)));
        all.push((Handle::Turn, frame.centre().with_y(frame.max.y + viewport.metres(STALK))));
    }
    world.insert_resource(Handles { frame, all });
}

pub(super) struct Pull {
    handle: Handle,
    /// As it was at the press.
    part: Scene,
    pivot: DVec2,
    press: DVec2,
    last: Option<Scene>,
}

impl Pull {
    pub fn start(world: &mut World, at: DVec2) -> Option<Self> {
        let pixels = if world.resource::<Pointer>().is_touch { REACH.1 } else { REACH.0 };
        let reach = world.resource::<Viewport>().metres(pixels);
        let near =
            world.resource::<Handles>().all.iter().filter(|(_, place)| place.distance(at) <= reach);
        let &(handle, _) = near.min_by(|a, b| a.1.distance(at).total_cmp(&b.1.distance(at)))?;
        let part = editor::assembly(world, &world.resource::<Selection>().clone());
        Some(Self { handle, pivot: pivot(&part, part.bounds()?), part, press: at, last: None })
    }

    fn pulled(&self, world: &mut World, at: DVec2) -> Scene {
        let (mut part, from, to) = (self.part.clone(), self.press - self.pivot, at - self.pivot);
        let (angle, scale, words) = match self.handle {
            Handle::Point(index) if let Some(corners) = corners(&part) => {
                let (from, moved) = (
                    corners[(index + corners.len() - 1) % corners.len()],
                    world.resource::<Selection>().clone(),
                );
                let (end, body) = (
                    snap::Line { from, zero: DVec2::X }.end(world, at, &moved),
                    &mut part.balls[0],
                );
                let own = Pose::of(body.place()).own(end);
                if let Some(Plate::Polygon(corners)) = &mut body.build.plate {
                    corners[index] = own;
                }
                return part;
            }
            Handle::Point(index) => {
                let (mut points, moved) =
                    (points(&mut part), world.resource::<Selection>().clone());
                let neighbour = *points[if index == 0 { 1 } else { index - 1 }];
                *points[index] =
                    snap::Line { from: neighbour, zero: DVec2::X }.end(world, at, &moved);
                return part;
            }
            Handle::Turn => {
                let angle = snap::angle(world, maths::angle_between(from, to), to.length());
                (angle, 1.0, format!("{}°", human(angle.to_degrees(), 3)))
            }
            Handle::Corner => {
                let scale = rounded((to.dot(from) / from.length_squared()).max(0.05), 2);
                (0.0, scale, format!("× {}", human(scale, 2)))
            }
        };
        world.resource_mut::<Sketch>().reading = Some((at, words));
        part.transformed(Similarity::about(self.pivot, angle, scale))
    }
}

impl Drag for Pull {
    fn held(&mut self, world: &mut World, at: DVec2) {
        if self.last.is_some() || super::pick::is_drag(world, self.press, at) {
            let part = self.pulled(world, at);
            select::put(world, part, &mut self.last);
        }
    }

    fn released(&mut self, world: &mut World, at: DVec2) {
        self.held(world, at);
    }

    fn takes_figures(&self) -> bool {
        matches!(self.handle, Handle::Point(_))
    }
}
