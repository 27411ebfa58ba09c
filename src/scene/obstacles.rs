//! What a scene already holds, for whatever is put into it next to keep clear of.

use std::ops::ControlFlow;

use bevy::math::DVec2;

use super::Scene;
use crate::kernels::collision::grid::{Circle, Grid};
use crate::kernels::collision::walls::Walls;

#[derive(Default)]
pub struct Obstacles {
    circles: Grid,
    walls: Walls,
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
        let balls = Self::of_circles(
            balls.map(|ball| Circle { centre: ball.position, radius: ball.radius }),
        );
        let bottles: Vec<_> =
            scene.bottles.iter().map(|bottle| bottle.outline(scene.clock.time)).collect();
        let lines = scene.walls.iter().map(|wall| &wall.points).chain(&bottles);
        Self { walls: Walls::new(lines.map(|line| (0, &line[..]))), ..balls }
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
        self.walls.obstruct(circle.centre, circle.radius) || self.circle_over(circle).is_some()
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
