//! The arena, the balls and the walls.

use bevy::math::DVec2;
use bevy::prelude::*;

use super::canvas::{Canvas, Paint};
use super::palette;
use crate::kernels::geometry::Region;
use crate::model::*;

pub const WALL_WIDTH: f64 = 3.0;

pub fn draw_floor(arena: Res<Enclosure>, mut canvas: Canvas) {
    let everywhere = Region::around(DVec2::ZERO, DVec2::splat(limits::LARGEST));
    let floor = arena.map_or(everywhere, |arena| Region::between(DVec2::ZERO, arena.size));
    canvas.rectangle(floor, Paint(palette::FLOOR, 1.0));
}

type Drawn<'a> =
    (&'a Id, &'a Position, &'a Turning, &'a PreviousPose, &'a Radius, &'a Appearance, &'a Roles);

pub fn draw_balls(
    balls: Query<Drawn>,
    playback: Res<Playback>,
    (selection, hand): (Res<Selection>, Res<Hand>),
    mut canvas: Canvas,
) {
    // A planet is far smaller than a pixel. Specks are drawn larger, the more so the fewer they are.
    let least = canvas.viewport.metres((40.0 / (balls.iter().len() as f64).sqrt()).clamp(1.0, 4.0));
    let mut selected = None;
    for (&id, position, turning, previous, radius, appearance, roles) in &balls {
        let centre = previous.toward(position, playback.blend);
        let angle = previous.angle + (turning.angle - previous.angle) * playback.blend;
        let paint = Paint(palette::of_ball(id, appearance, roles), 1.0);
        let radius = radius.max(least);
        canvas.ball(centre, radius, angle, roles.pinned, paint);
        if selection.0 == Some(Item::Ball(id)) {
            selected = Some((centre, radius));
        }
    }
    if let Some((centre, radius)) = selected {
        let paint = Paint(palette::ACCENT, 1.0);
        canvas.ring(centre, radius + canvas.viewport.metres(4.0), paint);
        if let Some(grip) = hand.0 {
            canvas.line(centre, grip.target, 2.0, paint);
        }
    }
}

pub fn draw_walls(
    walls: Query<(&Id, &Outline)>,
    arena: Res<Enclosure>,
    selection: Res<Selection>,
    mut canvas: Canvas,
) {
    if let Some(arena) = arena.0 {
        canvas.polyline(&arena.outline(), WALL_WIDTH, Paint(palette::INK, 1.0));
    }
    for (&id, outline) in &walls {
        let selected = selection.0 == Some(Item::Wall(id));
        let (width, color) =
            if selected { (5.0, palette::ACCENT) } else { (WALL_WIDTH, palette::INK) };
        canvas.polyline(outline, width, Paint(color, 1.0));
    }
}
