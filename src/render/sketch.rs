//! What a tool is about to do.

use bevy::prelude::*;

use super::canvas::{Canvas, Paint};
use super::palette;
use super::scene::WALL_WIDTH;
use crate::model::Id;
use crate::scene::spawn::Counters;
use crate::tools::{Arrow, Erase, InputClaims, NextBall, Pointer, Sketch, Spray, Stir, Tool};

pub fn draw_sketch(sketch: Res<Sketch>, counters: Res<Counters>, mut canvas: Canvas) {
    for (index, &place) in sketch.path.iter().enumerate() {
        let fading = 1.0 - 0.7 * index as f32 / sketch.path.len() as f32;
        canvas.dot(place, 4.5, Paint(palette::INK, fading));
    }
    if let Some(ball) = &sketch.ghost {
        let color = palette::of_ball(Id(counters.ball), &ball.appearance, &ball.roles);
        canvas.ball(
            ball.position,
            ball.radius,
            ball.turning.angle,
            ball.roles.pinned,
            Paint(color, 0.75),
        );
    }
    let paint = Paint(palette::ACCENT, 1.0);
    if let Some(Arrow { from, to, .. }) = sketch.arrow {
        canvas.arrow(from, to, 3.5, paint);
    }
    canvas.polyline(&sketch.line, WALL_WIDTH, paint);
}

/// The reach of the brush, the eraser or the spoon.
pub fn draw_tool_tip(
    (tool, next): (Res<Tool>, Res<NextBall>),
    (pointer, claims): (Res<Pointer>, Res<InputClaims>),
    mut canvas: Canvas,
) {
    let Some(pixel) = pointer.over_scene(&claims) else { return };
    let (radius, color) = match *tool {
        Tool::Brush => (Spray::radius(&canvas.viewport, &next), palette::ACCENT),
        Tool::Erase => (Erase::radius(&canvas.viewport), palette::ALARM),
        Tool::Stir => (Stir::radius(&canvas.viewport), palette::ACCENT),
        _ => return,
    };
    canvas.ring(canvas.viewport.place_at(pixel), radius, Paint(color, 0.7));
}
