//! The Grab tool: carries a ball, and flings it if let go on the move.

use bevy::math::DVec2;
use bevy::prelude::*;

use super::camera::Viewport;
use super::{Drag, pick};
use crate::editor::{self, Edit};
use crate::kernels::body::{Body, Motion};
use crate::kernels::collision::time_of_impact;
use crate::kernels::collision::walls::Walls;
use crate::kernels::geometry::Pose;
use crate::model::{Grip, Hand, Id, Item, Playback, Selection};
use crate::physics::BodyShapes;
use crate::scene::Ball;

/// The pixels of stretch at which the hand pulls its hardest.
const REACH: f64 = 150.0;

pub struct Grab {
    ball: Id,
    press: DVec2,
    /// From the pointer to the ball's centre.
    offset: DVec2,
    /// A plate is held where it was pressed, and a ball by its centre.
    anchor: Option<DVec2>,
    dragged: bool,
}

impl Grab {
    pub fn start(world: &mut World, at: DVec2) -> Option<Self> {
        let item = pick::item_at(world, at);
        world.insert_resource(Selection::of(item));
        let ball = pick::ball_or_knot_at(world, at)?;
        world.insert_resource(Selection::of([Item::Ball(ball)]));
        let body = editor::ball(world, ball)?;
        let anchor = body.build.plate.is_some().then(|| Pose::of(body.place()).own(at));
        Some(Self { ball, press: at, offset: body.position - at, anchor, dragged: false })
    }
}

impl Drag for Grab {
    fn moved(&mut self, world: &mut World, to: DVec2) {
        self.dragged |= pick::is_drag(world, self.press, to);
    }

    fn held(&mut self, world: &mut World, at: DVec2) {
        let Some(ball) = editor::ball(world, self.ball) else { return };
        let target = at + self.offset;
        if !world.resource::<Playback>().paused && !ball.is_fixed() {
            let reach = world.resource::<Viewport>().metres(REACH);
            let (anchor, target) = self.anchor.map_or((DVec2::ZERO, target), |anchor| (anchor, at));
            editor::edit(world, Edit::Grab(Grip { ball: self.ball, anchor, target, reach }));
            return;
        }
        // No force can move it now, so it is placed.
        world.insert_resource(Hand::default());
        let walls = &world.resource::<BodyShapes>().walls;
        let position = if ball.roles.hits_walls && ball.build.plate.is_none() {
            slide(walls, &ball, target)
        } else {
            target
        };
        if self.dragged && position != ball.position {
            editor::edit(world, Edit::Ball(Ball { position, ..ball }));
        }
    }

    fn released(&mut self, world: &mut World, at: DVec2) {
        if self.dragged {
            self.held(world, at);
        }
    }
}

/// How near to `target` a ball gets by going straight, and sliding along the walls in its way.
fn slide(walls: &Walls, ball: &Ball, target: DVec2) -> DVec2 {
    let (mut position, mut way) = (ball.position, target - ball.position);
    for _ in 0..8 {
        let body = Body { position, motion: Motion { velocity: way, spin: 0.0 }, ..default() };
        let first = (walls.near_now(position, way.length() + ball.radius))
            .filter_map(|piece| {
                time_of_impact::of_wall(&body, ball.radius, &walls.segment(piece), 0.0, 1.0)
            })
            .filter(|touch| touch.approach > 1e-9 * way.length())
            .min_by(|a, b| a.time.total_cmp(&b.time));
        let Some(touch) = first else { return position + way };
        position += way * touch.time;
        way = (way * (1.0 - touch.time)).reject_from_normalized(touch.normal);
    }
    position
}
