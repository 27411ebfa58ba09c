//! Lists shapes for `assets/shaders/shapes.wgsl`.
//!
//! Places become pixels here, in f64. Only then are they cut to the f32 that the GPU wants, so a
//! scene far from the origin does not jitter.

use std::f64::consts::TAU;

use bevy::ecs::system::SystemParam;
use bevy::math::DVec2;
use bevy::prelude::*;
use bytemuck::{Pod, Zeroable};

use super::Palette;
use crate::kernels::collision::grid::Circle;
use crate::kernels::geometry::Region;
use crate::maths;
use crate::model::Rgb;
use crate::tools::Layout;
use crate::tools::camera::Viewport;

/// In pixels from the middle of the window, with y up.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Shape {
    pub from: [f32; 2],
    pub to: [f32; 2],
    pub radius: f32,
    pub angle: f32,
    pub color: [u8; 4],
    pub kind: u32,
}

/// Numbered as in the shader, where 0 draws nothing.
#[derive(Clone, Copy)]
pub enum Kind {
    Stroke = 1,
    Ball,
    PinnedBall,
    Ring,
    Slab,
    Triangle,
}

#[derive(Clone, Copy)]
pub struct Paint(pub Rgb, pub f32);

/// They are kept as bytes, which can go to the graphics device with no copy.
#[derive(Resource, Default, Deref, DerefMut)]
pub struct Shapes(Vec<[u8; size_of::<Shape>()]>);

impl Shapes {
    pub fn each(&self) -> impl Iterator<Item = Shape> {
        self.iter().map(|&bytes| bytemuck::cast(bytes))
    }

    /// Gives up the bytes of just so many shapes, of which any extra ones are blank, and starts anew.
    pub fn take_bytes(&mut self, count: usize) -> Vec<u8> {
        self.resize(count, [0; _]);
        std::mem::replace(&mut self.0, Vec::with_capacity(count)).into_flattened()
    }
}

/// Words over the shapes, centred on a pixel of the window.
pub struct Label {
    pub pixel: DVec2,
    pub text: String,
    pub color: Rgb,
    /// The height in pixels of bold words that are part of the scene. A reading has none, and is on a tag.
    pub size: Option<f64>,
}

#[derive(Resource, Default, Deref, DerefMut)]
pub struct Labels(Vec<Label>);

/// Takes places in the world, and widths in pixels.
#[derive(SystemParam)]
pub struct Canvas<'w> {
    shapes: ResMut<'w, Shapes>,
    labels: ResMut<'w, Labels>,
    layout: Option<Res<'w, Layout>>,
    pub viewport: Res<'w, Viewport>,
    pub palette: Res<'w, Palette>,
}

impl Canvas<'_> {
    #[inline(always)]
    fn pixel(&self, place: DVec2) -> DVec2 {
        (self.viewport.pixel_of(place) - self.viewport.window / 2.0) * DVec2::new(1.0, -1.0)
    }

    /// The window, and a margin around it.
    fn visible(&self, margin: f64) -> Region {
        Region::around(DVec2::ZERO, self.viewport.window / 2.0 + margin)
    }

    #[inline(always)]
    fn add(&mut self, kind: Kind, ends: [DVec2; 2], radius: f64, angle: f64, paint: Paint) {
        let Paint([red, green, blue], opacity) = paint;
        let [from, to] = ends.map(|end| end.as_vec2().to_array());
        let (radius, angle) = (radius as f32, angle as f32);
        let color = [red, green, blue, (opacity * 255.0) as u8];
        let shape = Shape { from, to, radius, angle, color, kind: kind as u32 };
        self.shapes.push(bytemuck::cast(shape));
    }

    #[inline(always)]
    fn round(&mut self, kind: Kind, centre: DVec2, pixels: f64, angle: f64, paint: Paint) {
        let centre = self.pixel(centre);
        if centre.abs().cmple(self.visible(pixels + 2.0).max).all() {
            self.add(kind, [centre; 2], pixels, angle, paint);
        }
    }

    #[inline(always)]
    pub fn ball(&mut self, centre: DVec2, radius: f64, angle: f64, pinned: bool, paint: Paint) {
        let kind = if pinned { Kind::PinnedBall } else { Kind::Ball };
        let pixels = radius * self.viewport.pixels_per_metre;
        // `%` is slow, even when it has nothing to take off.
        let angle = if angle.abs() < TAU { angle } else { angle % TAU };
        self.round(kind, centre, pixels, angle, paint);
    }

    pub fn ring(&mut self, centre: DVec2, radius: f64, paint: Paint) {
        self.round(Kind::Ring, centre, radius * self.viewport.pixels_per_metre, 0.0, paint);
    }

    pub fn dot(&mut self, centre: DVec2, width: f64, paint: Paint) {
        self.round(Kind::Stroke, centre, width / 2.0, 0.0, paint);
    }

    /// Cut to the window first, since its ends may be too far off for f32.
    pub fn line(&mut self, from: DVec2, to: DVec2, width: f64, paint: Paint) {
        let (start, window) = (self.pixel(from), self.visible(width));
        let way = self.pixel(to) - start;
        let (low, high) = ((window.min - start) / way, (window.max - start) / way);
        let (enters, leaves) =
            (low.min(high).max_element().max(0.0), low.max(high).min_element().min(1.0));
        if enters <= leaves {
            self.add(
                Kind::Stroke,
                [start + way * enters, start + way * leaves],
                width / 2.0,
                0.0,
                paint,
            );
        }
    }

    pub fn polyline(&mut self, points: &[DVec2], width: f64, paint: Paint) {
        points.windows(2).for_each(|ends| self.line(ends[0], ends[1], width, paint));
    }

    pub fn arrow(&mut self, from: DVec2, to: DVec2, width: f64, paint: Paint) {
        let back = (from - to).clamp_length_max(self.viewport.metres(4.0 * width));
        let barb = |turn: f64| to + maths::direction(turn).rotate(back);
        self.line(from, to, width, paint);
        self.polyline(&[barb(0.45), to, barb(-0.45)], width, paint);
    }

    /// A ring with a cross through it.
    pub fn target(&mut self, centre: DVec2, paint: Paint) {
        let arm = self.viewport.metres(9.0);
        self.ring(centre, 0.6 * arm, paint);
        [DVec2::X, DVec2::Y]
            .into_iter()
            .for_each(|way| self.line(centre - way * arm, centre + way * arm, 1.5, paint));
    }

    /// Of all type over the scene.
    pub fn magnification(&self) -> f64 {
        self.layout.as_ref().map_or(1.0, |layout| layout.zoom)
    }

    /// Bold words, centred on a place.
    pub fn inscription(&mut self, place: DVec2, text: String, size: f64, color: Rgb) {
        let pixel = self.viewport.pixel_of(place);
        if self.visible(size * columns(&text)).contains(self.pixel(place)) {
            self.labels.push(Label { pixel, text, color, size: Some(size) });
        }
    }

    /// A label beside a round body, with a line to it in the body's colour.
    pub fn label_of(&mut self, body: Circle, away: DVec2, text: String, [color, own]: [Rgb; 2]) {
        let (rim, count) = (body.centre + away * body.radius, self.labels.len());
        self.label(rim + away * self.viewport.metres(6.0), away, text, color);
        if let Some(label) = self.labels.get(count) {
            let edge = self.viewport.metres(8.0 * self.magnification());
            let end = self.viewport.place_at(label.pixel) - away * edge;
            self.line(rim, end, 2.0, Paint(self.palette.legible(own), 1.0));
        }
    }

    /// Just beyond a place, in the direction `away`, and above or below that if another label is there.
    pub fn label(&mut self, place: DVec2, away: DVec2, text: String, color: Rgb) {
        let size = self.magnification();
        let half_size = |text: &str| DVec2::new(3.7 * columns(text) + 4.0, 10.0) * size;
        let (away, half) = (away.normalize_or(DVec2::Y) * DVec2::new(1.0, -1.0), half_size(&text));
        let (foot, stage) = (self.viewport.pixel_of(place), self.viewport.stage);
        let mut wanted = foot + away * (half + 6.0);
        if stage.contains(foot) {
            // A panel would cover its end.
            wanted.x = wanted.x.min(stage.max.x + 20.0 - half.x).max(stage.min.x - 20.0 + half.x);
        }
        let window = Region::between(DVec2::ZERO, self.viewport.window);
        let is_free = |pixel: &DVec2| {
            let clashes = |other: &Label| {
                other.size.is_none()
                    && (other.pixel - *pixel).abs().cmplt(half + half_size(&other.text)).all()
            };
            window.contains(*pixel) && !self.labels.iter().any(clashes)
        };
        let shifts = (0..12)
            .chain((1..12).map(|step| -step))
            .map(|step| f64::from(step) * half.y.copysign(away.y));
        let pixel = shifts.map(|shift| wanted + DVec2::Y * shift).find(is_free).unwrap_or(wanted);
        if window.contains(wanted) {
            self.labels.push(Label { pixel, text, color, size: None });
        }
    }

    /// Its third corner rides in the place of a radius and an angle.
    pub fn triangle(&mut self, corners: [DVec2; 3], paint: Paint) {
        let [a, b, c] = corners.map(|corner| self.pixel(corner));
        if Region::between(a, b).union(Region::between(c, c)).meets(&self.visible(0.0)) {
            self.add(Kind::Triangle, [a, b], c.x, c.y, paint);
        }
    }

    pub fn rectangle(&mut self, region: Region, paint: Paint) {
        let window = self.visible(0.0);
        let [min, max] =
            [region.min, region.max].map(|at| self.pixel(at).clamp(window.min, window.max));
        let middle = min.midpoint(max).y;
        self.add(Kind::Slab, [min.with_y(middle), max.with_y(middle)], max.y - middle, 0.0, paint);
    }
}

/// A Chinese character is as wide as two letters.
fn columns(text: &str) -> f64 {
    text.chars().map(|letter| if letter < '\u{2e80}' { 1.0 } else { 2.0 }).sum()
}
