//! The grid behind the scene.

use bevy::math::DVec2;
use bevy::prelude::*;

use super::canvas::{Canvas, Paint};
use crate::kernels::geometry::Region;
use crate::model::ViewSettings;
use crate::tools::camera::Viewport;

fn in_window(viewport: &Viewport) -> Region {
    Region::between(viewport.place_at(DVec2::ZERO), viewport.place_at(viewport.window))
}

/// The coordinates of the lines that cross an axis, 0 for x and 1 for y.
pub fn lines(viewport: &Viewport, axis: usize) -> impl Iterator<Item = f64> {
    let (spacing, window) = (viewport.grid_spacing(), in_window(viewport));
    let first = (window.min[axis] / spacing).ceil();
    let count = (window.size()[axis] / spacing).ceil().min(1000.0) as u32;
    (0..count).map(move |line| (first + f64::from(line)) * spacing)
}

pub fn draw_grid(view: Res<ViewSettings>, mut canvas: Canvas) {
    if !view.grid {
        return;
    }
    let viewport = canvas.viewport.clone();
    for axis in 0..2 {
        for coordinate in lines(&viewport, axis) {
            let Region { mut min, mut max } = in_window(&viewport);
            (min[axis], max[axis]) = (coordinate, coordinate);
            canvas.line(
                min,
                max,
                1.0,
                Paint(
                    canvas.palette.ink,
                    if coordinate == 0.0 { 0.3 } else { 0.1 }
                        * if canvas.palette.is_dark { 0.25 } else { 1.0 },
                ),
            );
        }
    }
}
