//! Paints words, in the window's own font, and in the system's for the letters that it lacks.

use std::io;
use std::sync::LazyLock;

use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};
use resvg::tiny_skia::{Pixmap, Transform};
use resvg::usvg::{self, FontdbResolver, fontdb};

use crate::render::Label;
use crate::text::CHINESE_FONT;

static FONTS: LazyLock<FontdbResolver> = LazyLock::new(|| {
    FontdbResolver::new(|| {
        let mut fonts = fontdb::Database::new();
        fonts.load_font_data(epaint_default_fonts::UBUNTU_LIGHT.to_vec());
        let own = fonts.faces().find_map(|face| Some(face.families.first()?.0.clone()));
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

pub fn paint_labels(labels: &[Label], picture: &mut Pixmap) -> io::Result<()> {
    let mut svg = String::new();
    let page =
        SVGBackend::with_string(&mut svg, (picture.width(), picture.height())).into_drawing_area();
    for Label { pixel, text, color: [red, green, blue] } in labels {
        let font = ("sans-serif", 18).into_font().color(&RGBColor(*red, *green, *blue));
        let font = font.pos(Pos::new(HPos::Center, VPos::Center));
        page.draw_text(&printable(text), &font, (pixel.x as i32, pixel.y as i32))
            .map_err(io::Error::other)?;
    }
    page.present().map_err(io::Error::other)?;
    drop(page);
    // The font is thin, and a pale edge keeps it legible over the scene.
    let edged = svg.replace(
        "<text ",
        r#"<text stroke="white" stroke-opacity="0.8" stroke-width="4" stroke-linejoin="round" "#,
    );
    [edged, svg.clone(), svg].iter().try_for_each(|layer| paint_svg(layer, 1.0, picture))
}
