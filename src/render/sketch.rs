//! What a tool is about to do.

use bevy::prelude::*;

use super::canvas::{Canvas, Paint};
use super::scene::WALL_WIDTH;
use crate::kernels::geometry::Region;
use crate::model::Counters;
use crate::model::Id;
use crate::tools::{
    Arrow, Corners, Erase, Handle, Handles, InputClaims, NextBall, Pointer, Sketch, Spray, Stir,
    Tool,
};
use bevy::math::DVec2;

pub fn draw_sketch(sketch: Res<Sketch>, counters: Res<Counters>, mut canvas: Canvas) {
    for (index, &place) in sketch.path.iter().enumerate() {
        let fading = 1.0 - 0.7 * index as f32 / sketch.path.len() as f32;
        canvas.dot(place, 4.5, Paint(canvas.palette.ink, fading));
    }
    if let Some(ball) = &sketch.ghost {
        let color = ball.appearance.color_of(Id(counters.ball), &ball.roles);
        canvas.ball(
            ball.position,
            ball.radius,
            ball.turning.angle,
            ball.roles.pinned,
            Paint(color, 0.75),
        );
    }
    let paint = Paint(canvas.palette.accent, 1.0);
    if let Some(Arrow { from, to, .. }) = sketch.arrow {
        canvas.arrow(from, to, 3.5, paint);
    }
    canvas.polyline(&sketch.line, WALL_WIDTH, paint);
    if let Some(region) = sketch.selecting {
        canvas.rectangle(region, Paint(paint.0, 0.12));
        canvas.polyline(&region.outline(), 1.2, paint);
    }
    if let Some(place) = sketch.snapped {
        canvas.target(place, paint);
    }
    if let Some((place, words)) = &sketch.reading {
        let clear = *place + DVec2::ONE * canvas.viewport.metres(14.0);
        canvas.label(clear, DVec2::ONE, words.clone(), paint.0);
    }
}

/// Those that have been clicked out so far, and the side that the next click would add.
pub fn draw_corners(
    (corners, pointer, claims): (Res<Corners>, Res<Pointer>, Res<InputClaims>),
    mut canvas: Canvas,
) {
    let next = pointer.over_scene(&claims).map(|pixel| canvas.viewport.place_at(pixel));
    let paint = Paint(canvas.palette.accent, 1.0);
    if !corners.points.is_empty() {
        canvas.polyline(&corners.preview(next), WALL_WIDTH, paint);
        corners.points.iter().for_each(|&corner| canvas.dot(corner, 9.0, paint));
    }
}

/// The frame round the selection, and the handles that turn it, resize it or move its points.
pub fn draw_handles(handles: Res<Handles>, mut canvas: Canvas) {
    let (paint, pale) = (Paint(canvas.palette.accent, 1.0), Paint(canvas.palette.floor, 1.0));
    if let Some(frame) = handles.frame {
        canvas.polyline(&frame.outline(), 1.0, Paint(paint.0, 0.7));
    }
    for &(handle, place) in &handles.all {
        if let (Handle::Turn, Some(frame)) = (handle, handles.frame) {
            canvas.line(place, place.with_y(frame.max.y), 1.0, paint);
        }
        if handle == Handle::Corner {
            let square =
                |half: f64| Region::around(place, DVec2::splat(canvas.viewport.metres(half)));
            let [outer, inner] = [5.0, 3.0].map(square);
            canvas.rectangle(outer, paint);
            canvas.rectangle(inner, pale);
        } else {
            canvas.dot(place, 13.0, paint);
            canvas.dot(place, 8.0, pale);
        }
    }
}

/// The reach of the brush, the eraser or the spoon.
pub fn draw_tool_tip(
    (tool, next): (Res<Tool>, Res<NextBall>),
    (pointer, claims): (Res<Pointer>, Res<InputClaims>),
    mut canvas: Canvas,
) {
    let Some(pixel) = pointer.over_scene(&claims) else { return };
    let (radius, color) = match *tool {
        Tool::Brush => (Spray::radius(&canvas.viewport, &next), canvas.palette.accent),
        Tool::Erase => (Erase::radius(&canvas.viewport), canvas.palette.alarm),
        Tool::Stir => (Stir::radius(&canvas.viewport), canvas.palette.accent),
        _ => return,
    };
    canvas.ring(canvas.viewport.place_at(pixel), radius, Paint(color, 0.7));
}
