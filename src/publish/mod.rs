//! Makes files of plots and of the view. It paints on the processor, so it needs no graphics driver.

mod figure;
mod lettering;
mod raster;
mod spreadsheet;
pub mod studio;
#[cfg(test)]
mod tests;

use std::io::{self, Write};
use std::path::Path;

pub use lettering::paint_svg;

use crate::lab::chart::Chart;
use crate::scene::InputError;
use crate::text::text;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Csv,
    Svg,
    Png,
    Gif,
}

impl Format {
    pub const OF_PLOTS: &[Self] = &[Self::Csv, Self::Svg, Self::Png];
    pub const OF_VIEWS: &[Self] = &[Self::Png, Self::Gif];

    pub fn allowed(is_plot: bool) -> &'static [Self] {
        if is_plot { Self::OF_PLOTS } else { Self::OF_VIEWS }
    }

    pub fn extension(self) -> &'static str {
        ["csv", "svg", "png", "gif"][self as usize]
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

/// In one of [`Format::OF_PLOTS`]. A PNG has twice as many pixels each way as `size` says, for print.
pub fn write_chart(
    chart: &Chart,
    format: Format,
    size: [u32; 2],
    out: &mut dyn Write,
) -> io::Result<()> {
    match format {
        Format::Csv => spreadsheet::write(chart, out),
        Format::Svg => out.write_all(figure::svg(chart, size)?.as_bytes()),
        Format::Png | Format::Gif => {
            let mut picture = raster::blank(size.map(|side| 2 * side), [255; 3])?;
            lettering::paint_svg(&figure::svg(chart, size)?, 2.0, &mut picture)?;
            out.write_all(&picture.encode_png().map_err(io::Error::other)?)
        }
    }
}
