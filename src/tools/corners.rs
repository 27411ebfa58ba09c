//! The Polygon tool and the Curve tool. Each click adds a point, and a click on the first or the last one
//! ends the shape. A drag sketches a whole one.

use bevy::math::DVec2;
use bevy::prelude::*;

use super::camera::Viewport;
use super::{Drag, Sketch, Tool, pick, shapes, snap};
use crate::editor::document::Document;
use crate::measure::curve::simplified;
use crate::model::{Plate, Wall, WallShape};

/// The pixels by which a sketched shape may differ from the stroke.
const SKETCH_TOLERANCE: f64 = 3.0;
/// The pixels within which a click is on a point that is already there.
const REACH: f64 = 10.0;

/// The points that have been clicked out so far.
#[derive(Resource, Default)]
pub struct Corners {
    pub points: Vec<DVec2>,
    tool: Tool,
    document: u64,
}

impl Corners {
    /// The line that they make with one more.
    pub fn preview(&self, next: Option<DVec2>) -> Vec<DVec2> {
        let points = self.points.iter().copied().chain(next).collect();
        Wall { shape: WallShape::Line { points, smooth: self.tool == Tool::Curve }, ..default() }
            .outline()
            .points
    }
}

pub fn drop_if_abandoned(mut corners: ResMut<Corners>, tool: Res<Tool>, document: Res<Document>) {
    if !corners.points.is_empty() && (corners.tool, corners.document) != (*tool, document.number) {
        corners.points.clear();
    }
}

/// Makes the shape of the points so far.
pub fn finish(world: &mut World) {
    let Corners { points, tool, .. } = std::mem::take(&mut *world.resource_mut::<Corners>());
    if tool == Tool::Curve && points.len() > 1 {
        shapes::add_wall(world, WallShape::Line { points, smooth: true });
    } else if points.len() > 2 {
        shapes::add_body(world, shapes::plate(world, Plate::Polygon(points), DVec2::ZERO));
    }
}

pub struct Trace {
    tool: Tool,
    stroke: Vec<DVec2>,
}

impl Trace {
    pub fn start(tool: Tool, at: DVec2) -> Self {
        Self { tool, stroke: vec![at] }
    }

    /// Only a first stroke is a sketch. After a click, a drag places one more point.
    fn is_sketch(&self, world: &World) -> bool {
        world.resource::<Corners>().points.is_empty()
            && self.stroke.iter().any(|&point| pick::is_drag(world, self.stroke[0], point))
    }

    fn point(world: &mut World, at: DVec2) -> DVec2 {
        match world.resource::<Corners>().points.last() {
            Some(&from) => snap::Line { from, zero: DVec2::X }.end(world, at, &default()),
            None => snap::place(world, at),
        }
    }
}

impl Drag for Trace {
    fn moved(&mut self, _: &mut World, to: DVec2) {
        self.stroke.push(to);
    }

    fn held(&mut self, world: &mut World, at: DVec2) {
        if self.is_sketch(world) {
            world.resource_mut::<Sketch>().line.clone_from(&self.stroke);
        } else {
            Self::point(world, at);
        }
    }

    fn released(&mut self, world: &mut World, at: DVec2) {
        let (pixel, document) =
            (world.resource::<Viewport>().metres(1.0), world.resource::<Document>().number);
        let (is_sketch, mut points) =
            (self.is_sketch(world), world.resource::<Corners>().points.clone());
        let is_on = |point: Option<&DVec2>| {
            point.is_some_and(|point| point.distance(at) <= REACH * pixel)
                && !snap::has_length(world)
        };
        let (is_on_first, is_on_last) = (is_on(points.first()), is_on(points.last()));
        if is_sketch {
            points = simplified(&self.stroke, DVec2::splat(SKETCH_TOLERANCE * pixel));
            // A hand that closes an outline usually runs on a little past its start.
            while self.tool == Tool::Polygon
                && points.len() > 3
                && crate::kernels::polygon::self_crossing(&points)
                    .is_some_and(|sides| sides.1 + 2 >= points.len())
            {
                points.pop();
            }
        } else if is_on_first && !is_on_last && self.tool == Tool::Curve {
            points.push(points[0]);
        } else if !is_on_first && !is_on_last {
            points.push(Self::point(world, at));
        }
        world.insert_resource(Corners { points, tool: self.tool, document });
        if is_sketch || is_on_first || is_on_last {
            finish(world);
        }
    }

    fn takes_figures(&self) -> bool {
        true
    }
}
