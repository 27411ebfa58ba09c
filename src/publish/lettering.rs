//! Paints words, in the window's own font, and in the system's for the letters that it lacks.

use std::io;
use std::sync::LazyLock;

use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};
use resvg::tiny_skia::{Pixmap, Transform};
use resvg::usvg::{self, FontdbResolver, fontdb};

use crate::model::Rgb;
use crate::render::Label;
use crate::text::{BOLD_FONT, CHINESE_FONT, FONT};

static FONTS: LazyLock<FontdbResolver> = LazyLock::new(|| {
    FontdbResolver::new(|| {
        let mut fonts = fontdb::Database::new();
        fonts.load_font_data(FONT.to_vec());
        fonts.load_font_data(BOLD_FONT.to_vec());
        let own = fonts.faces().find_map(|face| Some(face.families.first()?.0.clone()));
        // For the minus sign.
        fonts.load_font_data(epaint_default_fonts::UBUNTU_LIGHT.to_vec());
        fonts.load_font_data(CHINESE_FONT.to_vec());
        // This sets a default family, which may not even be installed.
        fonts.load_system_fonts();
        fonts.set_sans_serif_family(own.unwrap_or_default());
        fonts
    })
});

/// Without the characters that XML cannot hold even when they are escaped.
pub fn printable(text: &str) -> String {
    let is_barred = |letter: char| letter.is_control() || matches!(letter, '\u{fffe}' | '\u{ffff}');
    text.chars().take(200).map(|letter| if is_barred(letter) { ' ' } else { letter }).collect()
}

/// In lines that fit so many pixels, in the type of a figure's notes.
pub fn wrapped(text: &str, pixels: u32) -> Vec<String> {
    /// Of a Latin letter, in pixels. A Chinese character counts as two.
    const LETTER_WIDTH: u32 = 7;
    let columns = (pixels / LETTER_WIDTH).min(180) as usize;
    textwrap::wrap(text, columns).into_iter().map(String::from).collect()
}

pub fn paint_svg(svg: &str, scale: f32, picture: &mut Pixmap) -> io::Result<()> {
    let resolvers = usvg::Resolvers { font: &*FONTS, ..Default::default() };
    let tree = usvg::Tree::from_str(svg, &usvg::Options::default(), &resolvers)
        .map_err(io::Error::other)?;
    resvg::render(&tree, Transform::from_scale(scale, scale), &mut picture.as_mut());
    Ok(())
}

/// A reading gets an edge in the colour of the `floor`, which keeps it legible over the scene.
pub fn paint_labels(labels: &[Label], floor: Rgb, picture: &mut Pixmap) -> io::Result<()> {
    let size = (picture.width(), picture.height());
    let readings = written(labels.iter().filter(|label| label.size.is_none()), size)?;
    let [red, green, blue] = floor;
    let edge = format!(
        r#"<text stroke="rgb({red},{green},{blue})" stroke-opacity="0.8" stroke-width="4" stroke-linejoin="round" "#
    );
    let layers = [readings.replace("<text ", &edge), written(labels.iter(), size)?];
    layers.iter().try_for_each(|layer| paint_svg(layer, 1.0, picture))
}

fn written<'a>(labels: impl Iterator<Item = &'a Label>, size: (u32, u32)) -> io::Result<String> {
    let mut svg = String::new();
    let page = SVGBackend::with_string(&mut svg, size).into_drawing_area();
    for Label { pixel, text, color: [red, green, blue], size } in labels {
        // `plotters` takes a font's size for that of its line, which is 1.24 times larger.
        let style = if size.is_some() { FontStyle::Bold } else { FontStyle::Normal };
        let font = ("sans-serif", 1.24 * size.unwrap_or(14.0), style).into_font();
        let font =
            font.color(&RGBColor(*red, *green, *blue)).pos(Pos::new(HPos::Center, VPos::Center));
        page.draw_text(&printable(text), &font, pixel.round().as_ivec2().into())
            .map_err(io::Error::other)?;
    }
    page.present().map_err(io::Error::other)?;
    drop(page);
    Ok(svg)
}
