//! Draws lines, markers and words as SVG, in pixels from the top left.

use std::error::Error;

use bevy::math::DVec2;
use plotters::coord::Shift;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::lettering::printable;
use crate::lab::chart::{Marker, Style};
use crate::model::Rgb;

/// The drawing has whole coordinates, so it is made so many times too large and then scaled down.
const FINE: f64 = 10.0;
const MARKER_RADIUS: f64 = 3.8;

pub type Drawn = Result<(), Box<dyn Error>>;

pub struct Pen<'a>(DrawingArea<SVGBackend<'a>, Shift>);

/// Where words stand beside their point. They are centred on its height.
#[derive(Clone, Copy)]
pub enum Anchor {
    Start,
    Middle,
    End,
    /// Centred, and read upward.
    Upright,
}

pub fn page(size: [u32; 2], draw: impl FnOnce(&Pen) -> Drawn) -> Result<String, Box<dyn Error>> {
    let (mut svg, fine) = (String::new(), size.map(|side| side * FINE as u32));
    let pen = Pen(SVGBackend::with_string(&mut svg, fine.into()).into_drawing_area());
    pen.0.fill(&WHITE)?;
    draw(&pen)?;
    pen.0.present()?;
    drop(pen);
    let opening = |[width, height]: [u32; 2]| format!(r#"<svg width="{width}" height="{height}""#);
    Ok(svg.replacen(&opening(fine), &opening(size), 1))
}

fn at(pixel: DVec2) -> (i32, i32) {
    (pixel * FINE).round().as_ivec2().into()
}

fn color([red, green, blue]: Rgb) -> RGBColor {
    RGBColor(red, green, blue)
}

impl Pen<'_> {
    pub fn line(&self, points: &[DVec2], ink: Rgb, width: f64) -> Drawn {
        let points: Vec<_> = points.iter().copied().map(at).collect();
        Ok(self
            .0
            .draw(&PathElement::new(points, color(ink).stroke_width((width * FINE) as u32)))?)
    }

    /// Theory has long dashes, a fit has short ones, and the rest are solid.
    pub fn curve(&self, points: &[DVec2], ink: Rgb, style: Style) -> Drawn {
        let (dash, gap) = match style {
            Style::Theory => (9.0, 5.0),
            Style::Fit => (2.5, 3.0),
            _ => return self.line(points, ink, 2.0),
        };
        let (points, stroke) =
            (points.iter().copied().map(at), color(ink).stroke_width(2 * FINE as u32));
        Ok(self.0.draw(&plotters::element::DashedPathElement::new(
            points,
            dash * FINE,
            gap * FINE,
            stroke,
        ))?)
    }

    pub fn block(&self, corners: [DVec2; 2], ink: Rgb) -> Drawn {
        let corners = [corners[0].min(corners[1]), corners[0].max(corners[1])];
        Ok(self.0.draw(&Rectangle::new(corners.map(at), color(ink).filled()))?)
    }

    pub fn marker(&self, middle: DVec2, marker: Marker, ink: Rgb, is_hollow: bool) -> Drawn {
        let layers = [(MARKER_RADIUS + f64::from(is_hollow), ink), (MARKER_RADIUS - 0.6, [255; 3])];
        for (radius, ink) in layers.into_iter().take(1 + usize::from(is_hollow)) {
            let corners: Vec<_> =
                marker.corners().into_iter().map(|corner| at(middle + corner * radius)).collect();
            self.0.draw(&Polygon::new(corners, color(ink).filled()))?;
        }
        Ok(())
    }

    pub fn words(
        &self,
        words: &str,
        (pixel, anchor): (DVec2, Anchor),
        size: f64,
        ink: Rgb,
    ) -> Drawn {
        // `plotters` takes a font's size for that of its line, which is 1.24 times larger.
        let font = ("sans-serif", 1.24 * size * FINE).into_font();
        let (font, side) = match anchor {
            Anchor::Start => (font, HPos::Left),
            Anchor::Middle => (font, HPos::Center),
            Anchor::End => (font, HPos::Right),
            Anchor::Upright => (font.transform(FontTransform::Rotate270), HPos::Center),
        };
        Ok(self.0.draw_text(
            &printable(words),
            &font.color(&color(ink)).pos(Pos::new(side, VPos::Center)),
            at(pixel),
        )?)
    }
}
