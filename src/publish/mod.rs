//! Makes files of plots and of the view. It paints on the processor, so it needs no graphics driver.

mod animation;
pub mod clip;
mod figure;
mod lettering;
mod movie;
mod pen;
mod raster;
mod spreadsheet;
pub mod studio;
#[cfg(test)]
mod tests;

use std::io::{self, Write};
use std::path::Path;

pub use lettering::paint_svg;
use resvg::tiny_skia::Pixmap;

use crate::lab::chart::Chart;
use crate::scene::{InputError, Source, carried};
use crate::text::text;

/// In pixels: the usual size of a figure, and the sides that any picture may have.
pub const FIGURE_SIZE: [u32; 2] = [800, 560];
pub const SIDES: std::ops::RangeInclusive<u32> = 200..=4096;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Csv,
    Svg,
    Png,
    Gif,
    Mp4,
}

impl Format {
    pub const OF_PLOTS: &[Self] = &[Self::Csv, Self::Svg, Self::Png];
    pub const OF_VIEWS: &[Self] = &[Self::Png, Self::Gif, Self::Mp4];

    pub fn allowed(is_plot: bool) -> &'static [Self] {
        if is_plot { Self::OF_PLOTS } else { Self::OF_VIEWS }
    }

    pub fn is_clip(self) -> bool {
        matches!(self, Self::Gif | Self::Mp4)
    }

    pub fn extension(self) -> &'static str {
        ["csv", "svg", "png", "gif", "mp4"][self as usize]
    }

    /// Which of these a file's name asks for.
    pub fn of(path: &Path, allowed: &[Self]) -> Result<Self, InputError> {
        let is_asked = |format: &Self| {
            path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case(format.extension()))
        };
        allowed.iter().copied().find(is_asked).ok_or_else(|| {
            let endings: Vec<_> =
                allowed.iter().map(|format| format!(".{}", format.extension())).collect();
            InputError::new(path.display(), text!("unknown-ending", endings = endings.join(", ")))
        })
    }
}

/// In one of [`Format::OF_PLOTS`]. A PNG has twice as many pixels each way as `size` says, for print. It and an SVG carry
/// the scene that made them.
pub fn write_chart(
    chart: &Chart,
    source: Option<&Source>,
    (format, size): (Format, [u32; 2]),
    out: &mut dyn Write,
) -> io::Result<()> {
    match format {
        Format::Csv => spreadsheet::write(chart, out),
        Format::Svg => {
            let ending = source.map(carried::svg_element).unwrap_or_default() + "</svg>";
            out.write_all(figure::svg(chart, size)?.replacen("</svg>", &ending, 1).as_bytes())
        }
        _ => write_png(&paint_chart(chart, size, 2.0)?, source, out),
    }
}

/// With `scale` pixels for each unit of `size`.
fn paint_chart(chart: &Chart, size: [u32; 2], scale: f32) -> io::Result<Pixmap> {
    let mut picture =
        raster::blank(size.map(|side| (side as f32 * scale).ceil() as u32), [255; 3])?;
    lettering::paint_svg(&figure::svg(chart, size)?, scale, &mut picture)?;
    Ok(picture)
}

/// Of a picture that is opaque all over.
fn write_png(picture: &Pixmap, source: Option<&Source>, out: &mut dyn Write) -> io::Result<()> {
    let mut encoder = png::Encoder::new(out, picture.width(), picture.height());
    encoder.set_color(png::ColorType::Rgba);
    let mut file = encoder.write_header()?;
    if let Some(source) = source {
        file.write_text_chunk(&carried::png_chunk(source))?;
    }
    file.write_image_data(picture.data())?;
    Ok(file.finish()?)
}
