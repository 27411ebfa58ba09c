//! A chart as SVG.

use std::error::Error;
use std::io;
use std::ops::Range;

use bevy::math::DVec2;
use plotters::prelude::*;

use super::lettering::{printable, wrapped};
use crate::lab::chart::{Chart, Series, Style, thinned};
use crate::model::Rgb;
use crate::render::Palette;
use crate::text::human;

const FONT: &str = "sans-serif";
const MOST_POINTS: usize = 6000;
const LINE_HEIGHT: u32 = 20;
/// The drawing has whole coordinates, so it is made so many times too large and then scaled down.
const FINE: u32 = 10;

pub fn svg(chart: &Chart, size: [u32; 2]) -> io::Result<String> {
    let mut svg = String::new();
    draw(chart, size, &mut svg).map_err(|error| io::Error::other(error.to_string()))?;
    let sized =
        |factor: u32| format!(r#"<svg width="{}" height="{}""#, size[0] * factor, size[1] * factor);
    Ok(svg.replacen(&sized(FINE), &sized(1), 1))
}

fn color([red, green, blue]: Rgb) -> RGBColor {
    RGBColor(red, green, blue)
}

fn font(size: u32) -> TextStyle<'static> {
    // `plotters` takes a font's size for that of its line, which is 1.24 times larger.
    (FONT, 1.24 * f64::from(size * FINE)).into_font().color(&color(Palette::LIGHT.ink))
}

/// Of one axis, in its own unit and with a margin.
fn range(chart: &Chart, axis: usize) -> Range<f64> {
    let [low, high] = chart.range(axis).map(|end| end / chart.axis(axis).0.size);
    let margin = 0.04 * (high - low);
    low - margin..high + margin
}

fn draw(chart: &Chart, [width, height]: [u32; 2], svg: &mut String) -> Result<(), Box<dyn Error>> {
    let page = SVGBackend::with_string(svg, (width * FINE, height * FINE)).into_drawing_area();
    page.fill(&WHITE)?;
    let keyed = if chart.series.len() > 1 { &chart.series[..] } else { &[] };
    let lines = (keyed.len().max(chart.notes.len()) as u32).min(height / 3 / LINE_HEIGHT);
    let warning = chart.warning.iter().flat_map(|warning| wrapped(warning, width - 40));
    let warning: Vec<String> = warning.take((height / 4 / LINE_HEIGHT) as usize).collect();
    let (above, below) =
        page.split_vertically((height - (lines + warning.len() as u32) * LINE_HEIGHT - 8) * FINE);
    let mut axes = ChartBuilder::on(&above)
        .caption(printable(&chart.title), font(18))
        .margin(12 * FINE)
        .x_label_area_size(46 * FINE)
        .y_label_area_size(78 * FINE)
        .build_cartesian_2d(range(chart, 0), range(chart, 1))?;
    let number = |axis: usize| {
        // A tick at zero may come with some rounding.
        let Range { start, end } = range(chart, axis);
        move |value: &f64| human(if value.abs() > 1e-9 * (end - start) { *value } else { 0.0 }, 10)
    };
    let [(x_unit, x_label), (y_unit, y_label)] = [0, 1].map(|axis| chart.axis(axis));
    axes.configure_mesh()
        .x_desc(printable(&x_label))
        .y_desc(printable(&y_label))
        .label_style(font(13))
        .axis_desc_style(font(15))
        .x_label_formatter(&number(0))
        .y_label_formatter(&number(1))
        .set_all_tick_mark_size(5 * FINE)
        .max_light_lines(0)
        .bold_line_style(color(Palette::LIGHT.outside).stroke_width(FINE))
        .axis_style(color(Palette::LIGHT.ink).stroke_width(FINE))
        .draw()?;
    let ghosts_first = [true, false].map(|ghosts| {
        chart.series.iter().filter(move |series| (series.style == Style::Ghost) == ghosts)
    });
    for series in ghosts_first.into_iter().flatten() {
        let (points, pen) = (thinned(&series.points, MOST_POINTS), pen(series));
        let pairs = points.iter().map(|point| (point.x / x_unit.size, point.y / y_unit.size));
        match series.style {
            Style::Line | Style::Ghost => axes.draw_series(LineSeries::new(pairs, pen))?,
            Style::Theory => {
                axes.draw_series(DashedLineSeries::new(pairs, 8 * FINE, 5 * FINE, pen))?
            }
            Style::Dots => {
                axes.draw_series(pairs.map(|at| Circle::new(at, 7 * FINE / 2, pen.filled())))?
            }
            Style::Bars => {
                let half = 0.92 * points.first().unwrap_or(&DVec2::ZERO).x / x_unit.size;
                axes.draw_series(
                    pairs.map(|(x, y)| {
                        Rectangle::new([(x - half, 0.0), (x + half, y)], pen.filled())
                    }),
                )?
            }
        };
    }
    // Under the axes, the key is on the left and the notes are beside it.
    let at = |x: u32, line: u32, down: u32| {
        ((x * FINE) as i32, ((line * LINE_HEIGHT + down) * FINE) as i32)
    };
    for (line, series) in (0..lines).zip(keyed) {
        match series.style {
            Style::Dots => {
                below.draw(&Circle::new(at(32, line, 7), 7 * FINE / 2, pen(series).filled()))?
            }
            _ => below.draw(&PathElement::new([at(20, line, 7), at(44, line, 7)], pen(series)))?,
        }
        below.draw_text(&printable(&series.name), &font(13), at(52, line, 1))?;
    }
    for (line, note) in (0..lines).zip(&chart.notes) {
        below.draw_text(
            &printable(note),
            &font(13),
            at(if keyed.is_empty() { 20 } else { width * 2 / 5 }, line, 1),
        )?;
    }
    for (line, words) in (lines..).zip(&warning) {
        below.draw_text(
            &printable(words),
            &font(13).color(&color(Palette::LIGHT.alarm)),
            at(20, line, 1),
        )?;
    }
    Ok(page.present()?)
}

fn pen(series: &Series) -> ShapeStyle {
    color(Palette::LIGHT.of_series(series)).stroke_width(2 * FINE)
}
