//! What a scene already holds, for whatever is put into it next to keep clear of.

use std::ops::ControlFlow;

use bevy::math::DVec2;

use super::{Ball, Scene};
use crate::kernels::collision::grid::{Circle, Grid};
use crate::kernels::collision::walls::Walls;
use crate::kernels::polygon;
use crate::model::Outline;

#[derive(Default)]
pub struct Obstacles {
    circles: Grid,
    walls: Walls,
    /// The corners of each box and polygon.
    plates: Vec<Vec<DVec2>>,
}

impl Obstacles {
    pub fn of_circles(circles: impl Iterator<Item = Circle>) -> Self {
        let mut obstacles = Self::default();
        obstacles.circles.rebuild(circles.map(|circle| (circle, true)));
        obstacles
    }

    /// The balls that collide, the walls and the bottles.
    pub fn of_solids(scene: &Scene) -> Self {
        let balls = scene.balls.iter().filter(|ball| ball.roles.collides);
        let plates: Vec<_> = balls.clone().filter_map(Ball::corners).collect();
        let balls = Self::of_circles(
            balls
                .filter(|ball| ball.build.plate.is_none())
                .map(|ball| Circle { centre: ball.position, radius: ball.radius }),
        );
        let bottles = scene.bottles.iter().map(|bottle| bottle.outline(scene.clock.time));
        let walls =
            scene.walls.iter().map(|wall| wall.points_at(&wall.outline(), scene.clock.time));
        let closed = plates.iter().map(|corners| [corners, &corners[..1]].concat());
        let lines: Vec<Outline> =
            walls.chain(bottles).chain(closed).map(Outline::straight).collect();
        Self { walls: Walls::new(lines.iter().map(|line| (0, line, 0.0))), plates, ..balls }
    }

    fn circle_over(&self, circle: Circle) -> Option<Circle> {
        let mut found = None;
        self.circles.overlapping(circle, |index| {
            found = Some(self.circles.circle(index));
            ControlFlow::Break(())
        });
        found
    }

    pub fn block(&self, circle: Circle) -> bool {
        self.walls.obstruct(circle.centre, circle.radius)
            || self.circle_over(circle).is_some()
            || self.plates.iter().any(|corners| polygon::contains(corners, circle.centre))
    }

    /// Moves a point that is too near to something straight away from it.
    pub fn nudge(&self, mut point: DVec2, room: f64) -> DVec2 {
        if let Some(ball) = self.circle_over(Circle { centre: point, radius: room }) {
            let moved =
                ball.centre + (point - ball.centre).normalize_or(DVec2::Y) * (ball.radius + room);
            if !self.walls.bar(point, moved - point, room) {
                point = moved;
            }
        }
        for piece in self.walls.near_now(point, room) {
            let gap = self.walls.segment(piece).gap(point, room);
            let way = gap.normal * gap.width.min(0.0);
            if !self.walls.bar(point, way, 0.1 * room) {
                point += way;
            }
        }
        point
    }
}
