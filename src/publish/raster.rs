//! Paints shapes as `assets/shaders/shapes.wgsl` does.

use std::io;

use bevy::math::Vec2;
use resvg::tiny_skia::{
    Color, FillRule, LineCap, Paint, Path, PathBuilder, Pixmap, Rect, Stroke, Transform,
};

use crate::model::Rgb;
use crate::render::{Kind, Shape, Shapes, palette};

pub fn blank([width, height]: [u32; 2], [red, green, blue]: Rgb) -> io::Result<Pixmap> {
    let mut picture = Pixmap::new(width, height).ok_or(io::ErrorKind::OutOfMemory)?;
    picture.fill(Color::from_rgba8(red, green, blue, 255));
    Ok(picture)
}

pub fn paint(shapes: &Shapes, picture: &mut Pixmap) {
    let middle = Vec2::new(picture.width() as f32, picture.height() as f32) / 2.0;
    let mut brush =
        Brush { picture, upright: Transform::from_row(1.0, 0.0, 0.0, -1.0, middle.x, middle.y) };
    for shape in shapes.each() {
        let (from, to, radius) = (Vec2::from(shape.from), Vec2::from(shape.to), shape.radius);
        let is = |kind: Kind| shape.kind == kind as u32;
        if is(Kind::Stroke) {
            brush.stroke([from, to], radius, shape.color);
        } else if is(Kind::Ring) {
            brush.outline(PathBuilder::from_circle(from.x, from.y, radius), 2.2, shape.color);
        } else if is(Kind::Slab) {
            let slab = Rect::from_ltrb(from.x, from.y - radius.abs(), to.x, to.y + radius.abs());
            brush.fill(slab.map(PathBuilder::from_rect), shape.color, false);
        } else if is(Kind::Triangle) {
            // Smooth edges would show as seams between the triangles of a sheet.
            brush.fill(through(&[from, to, Vec2::new(radius, shape.angle)]), shape.color, false);
        } else {
            brush.ball(&shape, is(Kind::PinnedBall));
        }
    }
}

fn through(points: &[Vec2]) -> Option<Path> {
    let mut path = PathBuilder::new();
    path.move_to(points[0].x, points[0].y);
    points[1..].iter().for_each(|point| path.line_to(point.x, point.y));
    path.finish()
}

fn solid([red, green, blue, opacity]: [u8; 4], anti_alias: bool) -> Paint<'static> {
    let mut paint = Paint { anti_alias, ..Paint::default() };
    paint.set_color_rgba8(red, green, blue, opacity);
    paint
}

struct Brush<'a> {
    picture: &'a mut Pixmap,
    /// Shapes count from the middle, with y up.
    upright: Transform,
}

impl Brush<'_> {
    fn fill(&mut self, path: Option<Path>, color: [u8; 4], smooth: bool) {
        if let Some(path) = path {
            self.picture.fill_path(
                &path,
                &solid(color, smooth),
                FillRule::Winding,
                self.upright,
                None,
            );
        }
    }

    fn outline(&mut self, path: Option<Path>, width: f32, color: [u8; 4]) {
        if let Some(path) = path {
            let stroke = Stroke { width, line_cap: LineCap::Round, ..Stroke::default() };
            self.picture.stroke_path(&path, &solid(color, true), &stroke, self.upright, None);
        }
    }

    fn stroke(&mut self, [from, to]: [Vec2; 2], radius: f32, color: [u8; 4]) {
        if from == to {
            self.fill(PathBuilder::from_circle(from.x, from.y, radius), color, true);
        } else {
            self.outline(through(&[from, to]), 2.0 * radius, color);
        }
    }

    /// With a darker rim and a mark, unless it is a speck.
    fn ball(&mut self, shape: &Shape, pinned: bool) {
        let (centre, radius, [red, green, blue, opacity]) =
            (Vec2::from(shape.from), shape.radius, shape.color);
        if radius < 4.0 {
            return self.stroke([centre; 2], radius, shape.color);
        }
        let [dark_red, dark_green, dark_blue] = palette::mix([red, green, blue], [0; 3], 0.2);
        self.stroke([centre; 2], radius, [dark_red, dark_green, dark_blue, opacity]);
        self.stroke([centre; 2], radius - (0.07 * radius).clamp(0.8, 2.5), shape.color);
        let mark = if green > 200 { [90, 90, 90, 200] } else { [255, 255, 255, 215] };
        let (ends, width) = if pinned { ([0.0; 2], 0.22) } else { ([0.25, 0.68], 0.085) };
        self.stroke(
            ends.map(|share| centre + Vec2::from_angle(shape.angle) * share * radius),
            width * radius,
            mark,
        );
    }
}
