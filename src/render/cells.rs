//! The cells of the quadtree that sums the attraction.

use bevy::math::DVec2;
use bevy::prelude::*;

use super::canvas::{Canvas, Paint};
use crate::kernels::gravitation::{Attractor, divided_squares};
use crate::model::{Position, Roles, ViewSettings, WorldSettings};

pub fn draw_cells(
    (view, world): (Res<ViewSettings>, Res<WorldSettings>),
    balls: Query<(&Position, &Roles)>,
    mut canvas: Canvas,
) {
    if !view.cells || world.attraction == 0.0 {
        return;
    }
    let members = balls.iter().filter(|(_, roles)| roles.attracts);
    let bodies: Vec<_> = members.map(|(at, _)| Attractor::new(at.0, 1.0, 0.0, false)).collect();
    let (paint, smallest) = (Paint(canvas.palette.accent, 0.35), canvas.viewport.metres(6.0));
    for square in divided_squares(&bodies).into_iter().filter(|square| square.size().x > smallest) {
        for share in [0.0, 0.5, 1.0] {
            let at = square.min.lerp(square.max, share);
            canvas.line(DVec2::new(square.min.x, at.y), DVec2::new(square.max.x, at.y), 1.0, paint);
            canvas.line(DVec2::new(at.x, square.min.y), DVec2::new(at.x, square.max.y), 1.0, paint);
        }
    }
}
