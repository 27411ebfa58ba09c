//! The Box tool and the Arc tool.

use bevy::math::DVec2;
use bevy::prelude::*;

use super::camera::Viewport;
use super::{Drag, NextBall, Sketch, pick, snap};
use crate::editor::{self, Edit};
use crate::kernels::geometry::{Region, Segment};
use crate::maths;
use crate::model::Counters;
use crate::model::{Build, Curve, Id, Item, Plate, Selection, Wall, WallShape};
use crate::scene::{Ball, Scene};
use crate::text::{human, round_up, rounded};

/// The size of a box that a click makes, in radii of the next ball.
const CLICKED: DVec2 = DVec2::new(4.0, 2.8);

/// A box or a polygon with the next ball's mass and materials.
pub fn plate(world: &World, plate: Plate, position: DVec2) -> Ball {
    let Ball { mass, surface, roles, .. } = world.resource::<NextBall>().0;
    Ball {
        position,
        mass,
        surface,
        roles,
        build: Build { plate: Some(plate), ..default() },
        ..default()
    }
}

pub fn add_body(world: &mut World, body: Ball) {
    let id = Id(world.resource::<Counters>().ball);
    if editor::edit(world, Edit::AddBalls(vec![body])) {
        world.insert_resource(Selection::of([Item::Ball(id)]));
    }
}

pub fn add_wall(world: &mut World, shape: WallShape) {
    let id = Id(world.resource::<Counters>().wall);
    if editor::edit(world, Edit::AddWall(Wall { shape, ..default() })) {
        world.insert_resource(Selection::of([Item::Wall(id)]));
    }
}

/// A parabola in the middle of the view, whose card then has its formulas.
pub fn add_formula_curve(world: &mut World) {
    let viewport = world.resource::<Viewport>();
    let (scale, middle) = (
        round_up(viewport.size().min_element() / 10.0),
        viewport.place_at(viewport.stage.centre()),
    );
    let position = ((middle / scale).round() * scale).map(|part| rounded(part, 12));
    add_wall(
        world,
        WallShape::Curve(Curve {
            constants: default(),
            x: "s".into(),
            y: "s^2 / 4".into(),
            range: DVec2::new(-3.0, 3.0),
            scale,
            angle: 0.0,
            position,
        }),
    );
}

/// A drag goes from corner to corner. A click makes a usual box, and lays it on any surface that is near.
pub struct DragOutBox {
    press: DVec2,
    corner: DVec2,
}

impl DragOutBox {
    pub fn start(world: &mut World, at: DVec2) -> Self {
        Self { press: at, corner: snap::place(world, at) }
    }

    fn body(&self, world: &mut World, at: DVec2) -> Ball {
        let [width, height] = snap::typed(world);
        if !pick::is_drag(world, self.press, at) && width.is_none() {
            let size = (CLICKED * world.resource::<NextBall>().radius).map(|side| rounded(side, 2));
            return laid(plate(world, Plate::Box(size), self.corner), size, &Scene::capture(world));
        }
        let across = snap::place(world, at) - self.corner;
        let size = DVec2::new(
            width.unwrap_or(rounded(across.x, 3)),
            height.unwrap_or(rounded(across.y, 3)),
        )
        .abs();
        world.resource_mut::<Sketch>().reading =
            Some((at, format!("{} × {} m", human(size.x, 3), human(size.y, 3))));
        plate(world, Plate::Box(size), self.corner + size.copysign(across) / 2.0)
    }
}

/// Sets a box of this size flat on the nearest wall or face, if that is within its height.
fn laid(mut body: Ball, size: DVec2, scene: &Scene) -> Ball {
    let of_walls = scene.walls.iter().map(|wall| wall.points_at(&wall.outline(), scene.clock.time));
    let of_plates = scene
        .balls
        .iter()
        .filter_map(Ball::corners)
        .map(|corners| [&corners, &corners[..1]].concat());
    let lines: Vec<Vec<DVec2>> = of_walls
        .chain(of_plates)
        .chain(scene.arena.map(|arena| arena.outline().to_vec()))
        .collect();
    let gaps = lines
        .iter()
        .flat_map(|line| Segment::along(line))
        .map(|side| side.gap(body.position, size.y / 2.0));
    if let Some(gap) = gaps
        .filter(|gap| gap.curvature == 0.0 && gap.width < size.y / 2.0)
        .min_by(|a, b| a.width.total_cmp(&b.width))
    {
        // A click on the line itself means on top of it.
        let is_under = gap.normal.y > 0.0 && gap.width < -0.4 * size.y;
        let (down, distance) =
            if is_under { (-gap.normal, -gap.width - size.y) } else { (gap.normal, gap.width) };
        body.position += down * distance;
        body.turning.angle = maths::storable(maths::angle_between(DVec2::NEG_Y, down));
    }
    body
}

impl Drag for DragOutBox {
    fn held(&mut self, world: &mut World, at: DVec2) {
        let corners = self.body(world, at).corners().unwrap_or_default();
        world.resource_mut::<Sketch>().line = [&corners, &corners[..1]].concat();
    }

    fn released(&mut self, world: &mut World, at: DVec2) {
        if !pick::is_drag(world, self.press, at)
            && !snap::has_length(world)
            && pick::ball_at(world, at).is_some()
        {
            return pick::select_at(world, at);
        }
        let body = self.body(world, at);
        add_body(world, body);
    }

    fn takes_figures(&self) -> bool {
        true
    }
}

/// The arc runs from the press to the pointer, and bulges as far as the stroke between them did.
pub struct DrawArc {
    stroke: Vec<DVec2>,
}

impl DrawArc {
    pub fn start(world: &mut World, at: DVec2) -> Self {
        Self { stroke: vec![snap::place(world, at)] }
    }

    fn shape(&self, world: &mut World, at: DVec2) -> Option<WallShape> {
        let (from, to, around) = (
            self.stroke[0],
            snap::place(world, at),
            Region::of_points(self.stroke.iter().copied())?,
        );
        let (chord, extent) = (Segment { from, to }, around.size().length());
        if !pick::is_drag(world, around.min, around.max) {
            return None;
        }
        if from.distance(to) < 0.2 * extent {
            let radius = rounded(around.size().element_sum() / 4.0, 3);
            return Some(WallShape::Arc {
                centre: around.centre(),
                radius,
                from: 0.0,
                to: std::f64::consts::TAU,
            });
        }
        let (half, heights) = (
            from.distance(to) / 2.0,
            self.stroke.iter().map(|point| chord.left().dot(point - from)),
        );
        let bulge = heights.max_by(|a, b| a.abs().total_cmp(&b.abs()))?;
        // A straight drag makes a bowl.
        let bulge = if bulge.abs() < 0.1 * half { -half.copysign(chord.left().y) } else { bulge };
        let centre =
            from.midpoint(to) + chord.left() * (bulge * bulge - half * half) / (2.0 * bulge);
        let [from, to] = if bulge < 0.0 { [from, to] } else { [to, from] }
            .map(|end| maths::storable(maths::angle_of(end - centre)));
        Some(WallShape::Arc { centre, radius: centre.distance(chord.from), from, to })
    }
}

impl Drag for DrawArc {
    fn moved(&mut self, _: &mut World, to: DVec2) {
        self.stroke.push(to);
    }

    fn held(&mut self, world: &mut World, at: DVec2) {
        let Some(shape @ WallShape::Arc { radius, .. }) = self.shape(world, at) else { return };
        let mut sketch = world.resource_mut::<Sketch>();
        (sketch.line, sketch.reading) = (
            Wall { shape, ..default() }.outline().points,
            Some((at, format!("R = {} m", human(radius, 3)))),
        );
    }

    fn released(&mut self, world: &mut World, at: DVec2) {
        match self.shape(world, at) {
            Some(shape) => add_wall(world, shape),
            None => pick::select_at(world, at),
        }
    }
}
