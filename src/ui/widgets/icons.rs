//! Paints the icons of `assets/icon/buttons.toml`, sharp at any size.

use std::sync::LazyLock;

use bevy_egui::egui::emath::GuiRounding;
use bevy_egui::egui::{self, Color32, ColorImage, Painter, Rect, TextureHandle};
use resvg::tiny_skia::Pixmap;

use crate::publish::paint_svg;

static DRAWINGS: LazyLock<toml::Table> = LazyLock::new(|| {
    include_str!("../../../assets/icon/buttons.toml").parse().expect("it is valid TOML")
});

/// In white, so many pixels each way.
fn picture(name: &str, pixels: u32) -> Option<Pixmap> {
    let drawing = DRAWINGS.get(name)?.as_str()?;
    let svg = format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="24" height="24" fill="none" stroke="white"
        stroke-width="1.7" stroke-linecap="round" stroke-linejoin="round">
        <style>.tint {{ fill: white; fill-opacity: 0.34 }} .solid {{ fill: white }}</style>{drawing}</svg>"#
    );
    let mut picture = Pixmap::new(pixels, pixels)?;
    paint_svg(&svg, pixels as f32 / 24.0, &mut picture).ok().map(|()| picture)
}

pub fn paint_icon(painter: &Painter, name: &str, square: Rect, color: Color32) {
    let (context, scale) = (painter.ctx(), painter.pixels_per_point());
    let pixels = (square.width() * scale).round().max(1.0);
    let id = egui::Id::new((name, pixels as u32));
    let texture = context.data(|data| data.get_temp::<TextureHandle>(id)).unwrap_or_else(|| {
        let picture = picture(name, pixels as u32).expect("each button has an icon");
        let image = ColorImage::from_rgba_premultiplied([pixels as usize; 2], picture.data());
        let texture = context.load_texture(name, image, Default::default());
        context.data_mut(|data| data.insert_temp(id, texture.clone()));
        texture
    });
    let on_pixels =
        Rect::from_min_size(square.min.round_to_pixels(scale), egui::Vec2::splat(pixels / scale));
    painter.image(
        texture.id(),
        on_pixels,
        Rect::from_min_max(egui::Pos2::ZERO, egui::pos2(1.0, 1.0)),
        color,
    );
}

#[test]
fn every_icon_draws_something_of_its_own() {
    let pictures: Vec<_> = DRAWINGS.keys().map(|name| picture(name, 24).unwrap().take()).collect();
    for (index, (name, picture)) in DRAWINGS.keys().zip(&pictures).enumerate() {
        assert!(
            picture.iter().any(|&byte| byte > 128) && !pictures[..index].contains(picture),
            "{name}"
        );
    }
}
