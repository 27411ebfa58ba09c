//! A chart as SVG: its title, its axes, and under them its legend, notes, warning and small print.

use std::io;

use bevy::math::{DVec2, dvec2};

use super::lettering::wrapped;
use super::pen::{self, Anchor, Drawn, Pen};
use crate::lab::axis::{self, Axis};
use crate::lab::chart::{Chart, Series, Style, thinned};
use crate::model::Rgb;
use crate::render::{Palette, palette};

const PALETTE: Palette = Palette::LIGHT;
const MOST_POINTS: usize = 6000;
/// The markers along a curve that has others beside it.
const MARKERS_ON_CURVE: usize = 8;
/// In pixels: the margin of the page, a line of notes, and the room beside and under the axes.
const MARGIN: f64 = 20.0;
const LINE: f64 = 19.0;
const LEFT: f64 = 84.0;
const UNDER: f64 = 52.0;
const COLOR_BAR: f64 = 96.0;

pub fn svg(chart: &Chart, size: [u32; 2]) -> io::Result<String> {
    pen::page(size, |pen| draw(pen, chart, size.map(f64::from).into()))
        .map_err(|error| io::Error::other(error.to_string()))
}

fn draw(pen: &Pen, chart: &Chart, size: DVec2) -> Drawn {
    let titles = wrapped(&chart.title, (0.75 * (size.x - 2.0 * MARGIN)) as u32);
    for (line, title) in (0..2).zip(&titles) {
        pen.words(
            title,
            (dvec2(size.x / 2.0, 22.0 + 22.0 * f64::from(line)), Anchor::Middle),
            17.0,
            PALETTE.ink,
        )?;
    }
    let (legend, lines) = (legend_places(chart, size.x), footnotes(chart, size));
    let legend_height = legend.last().map_or(0.0, |entry| entry.2.y + LINE + 4.0).min(size.y / 4.0);
    let bottom = size.y - 6.0 - legend_height - lines.iter().map(|line| line.1 + 6.0).sum::<f64>();
    let (top, right) = (
        20.0 + 22.0 * titles.len().min(2) as f64,
        size.x - MARGIN - if chart.map().is_some() { COLOR_BAR } else { 0.0 },
    );
    let lowest = (bottom - UNDER).max(top + 20.0);
    let split = if chart.residuals.is_some() { top + 0.72 * (lowest - top) } else { lowest };
    let main =
        Frame::new([dvec2(LEFT, top), dvec2(right, split)], [chart.axis(0), chart.axis(1)], chart);
    main.draw(pen, chart, chart.residuals.is_none())?;
    if let Some(residuals) = &chart.residuals {
        let frame = Frame::new(
            [dvec2(LEFT, split + 12.0), dvec2(right, lowest)],
            [chart.axis(0), residuals.axis(1)],
            residuals,
        );
        frame.draw(pen, residuals, true)?;
    }
    for (index, name, place) in legend.into_iter().filter(|entry| entry.2.y < legend_height) {
        draw_key(pen, chart, index, &name, place + dvec2(0.0, bottom + LINE / 2.0))?;
    }
    let mut height = bottom + legend_height;
    for (words, size, ink) in lines {
        pen.words(&words, (dvec2(MARGIN, height + size / 2.0 + 3.0), Anchor::Start), size, ink)?;
        height += size + 6.0;
    }
    Ok(())
}

/// Each series with its name and its place, in rows that fit the page.
fn legend_places(chart: &Chart, width: f64) -> Vec<(usize, String, DVec2)> {
    let mut next = dvec2(MARGIN, 0.0);
    let place = |(index, name): (usize, String)| {
        let room = 60.0 + 7.0 * textwrap::core::display_width(&name) as f64;
        let place = if next.x > MARGIN && next.x + room > width {
            dvec2(MARGIN, next.y + LINE)
        } else {
            next
        };
        next = place + DVec2::X * room;
        (index, name, place)
    };
    chart.legend().into_iter().filter(|_| chart.has_legend()).map(place).collect()
}

/// A sample of a series, as it is drawn, and its name.
fn draw_key(pen: &Pen, chart: &Chart, index: usize, name: &str, start: DVec2) -> Drawn {
    let (series, middle) = (&chart.series[index], start + DVec2::X * 16.0);
    let ink = PALETTE.of_series(series);
    match series.style {
        Style::Dots | Style::Measured | Style::Map => {}
        Style::Bars => pen.block([middle - 6.0, middle + 6.0], ink)?,
        style => pen.curve(&[start, start + DVec2::X * 32.0], ink, style)?,
    }
    if let Some(marker) = chart.marker(index) {
        pen.marker(middle, marker, ink, series.style == Style::Measured)?;
    }
    pen.words(name, (start + DVec2::X * 38.0, Anchor::Start), 13.0, PALETTE.ink)
}

/// Each line with its size and its colour. Each kind has its own share of the page, so notes never push out a warning.
fn footnotes(chart: &Chart, size: DVec2) -> Vec<(String, f64, Rgb)> {
    let lines = |texts: &[String], letters: f64, ink: Rgb, share: f64| {
        let wrap = |text: &String| wrapped(text, ((size.x - 2.0 * MARGIN) * 13.0 / letters) as u32);
        let all = texts
            .iter()
            .filter(|text| !text.is_empty())
            .flat_map(wrap)
            .map(|line| (line, letters, ink));
        all.take((share * size.y / (letters + 6.0)) as usize).collect::<Vec<_>>()
    };
    let small_print =
        if chart.figure.conditions { std::slice::from_ref(&chart.small_print) } else { &[] };
    [
        lines(&chart.notes, 12.0, PALETTE.ink, 0.28),
        lines(chart.warning.as_slice(), 12.0, PALETTE.alarm, 0.2),
        lines(small_print, 10.0, PALETTE.faint_ink, 0.12),
    ]
    .concat()
}

/// A pair of axes on the page.
struct Frame {
    top_left: DVec2,
    size: DVec2,
    axes: [Axis; 2],
}

impl Frame {
    fn new([top_left, bottom_right]: [DVec2; 2], mut axes: [Axis; 2], chart: &Chart) -> Self {
        for Axis { ends: [low, high], .. } in axes.iter_mut().filter(|_| chart.map().is_none()) {
            let margin = 0.05 * (*high - *low);
            (*low, *high) = (*low - margin, *high + margin);
        }
        Self { top_left, size: (bottom_right - top_left).max(DVec2::ONE), axes }
    }

    fn pixel(&self, place: DVec2) -> DVec2 {
        self.top_left
            + self.size * dvec2(self.axes[0].share(place.x), 1.0 - self.axes[1].share(place.y))
    }

    fn draw(&self, pen: &Pen, chart: &Chart, numbers_x: bool) -> Drawn {
        if let Some(shades) = chart.shade_axis() {
            self.draw_map(pen, chart, &shades)?;
        }
        self.draw_axes(pen, numbers_x, chart.map().is_none())?;
        // Points lie over curves, and those over ghosts.
        let mut order: Vec<usize> = (0..chart.series.len()).collect();
        order.sort_by_key(|&index| {
            [
                Style::Ghost,
                Style::Bars,
                Style::Line,
                Style::Theory,
                Style::Fit,
                Style::Measured,
                Style::Dots,
            ]
            .iter()
            .position(|&style| style == chart.series[index].style)
        });
        order.into_iter().try_for_each(|index| self.draw_series(pen, chart, index))
    }

    fn draw_axes(&self, pen: &Pen, numbers_x: bool, has_grid: bool) -> Drawn {
        let ([x, y], DVec2 { x: left, y: top }, DVec2 { x: right, y: bottom }) =
            (&self.axes, self.top_left, self.top_left + self.size);
        let grid = |ends: [DVec2; 2]| {
            if has_grid { pen.line(&ends, PALETTE.outside, 1.0) } else { Ok(()) }
        };
        for (place, number) in x.ticks(x.ends, 0.7 * self.size.x, true) {
            let foot = dvec2(left + self.size.x * x.share(place), bottom);
            grid([foot, foot.with_y(top)])?;
            pen.line(&[foot, foot + dvec2(0.0, 5.0)], PALETTE.ink, 1.0)?;
            if numbers_x {
                pen.words(&number, (foot + dvec2(0.0, 15.0), Anchor::Middle), 13.0, PALETTE.ink)?;
            }
        }
        for (place, number) in y.ticks(y.ends, self.size.y.min(100.0 + 0.4 * self.size.y), false) {
            let foot = dvec2(left, bottom - self.size.y * y.share(place));
            grid([foot, foot.with_x(right)])?;
            pen.line(&[foot, foot - dvec2(5.0, 0.0)], PALETTE.ink, 1.0)?;
            pen.words(&number, (foot - dvec2(8.0, 0.0), Anchor::End), 13.0, PALETTE.ink)?;
        }
        pen.line(&[dvec2(left, top), dvec2(left, bottom), dvec2(right, bottom)], PALETTE.ink, 1.0)?;
        if numbers_x {
            pen.words(
                &x.label,
                (dvec2(left.midpoint(right), bottom + 36.0), Anchor::Middle),
                15.0,
                PALETTE.ink,
            )?;
        }
        pen.words(
            &y.label,
            (dvec2(MARGIN - 2.0, top.midpoint(bottom)), Anchor::Upright),
            fitting(&y.label, self.size.y),
            PALETTE.ink,
        )
    }

    fn draw_series(&self, pen: &Pen, chart: &Chart, index: usize) -> Drawn {
        let series @ Series { style, .. } = &chart.series[index];
        let (ink, marker) = (PALETTE.of_series(series), chart.marker(index));
        for tips in axis::error_bars(series, &self.axes).into_iter().take(MOST_POINTS) {
            let tips = tips.map(|tip| self.pixel(tip));
            for ends in [tips]
                .into_iter()
                .chain(tips.map(|tip| [tip - 3.5 * DVec2::X, tip + 3.5 * DVec2::X]))
            {
                pen.line(&ends, ink, 1.2)?;
            }
        }
        for run in axis::placed(&thinned(&series.points, MOST_POINTS), &self.axes) {
            let pixels: Vec<DVec2> = run.into_iter().map(|place| self.pixel(place)).collect();
            match style {
                Style::Dots | Style::Measured | Style::Map => {}
                Style::Bars => self.draw_bars(pen, &pixels, ink)?,
                _ => pen.curve(&pixels, ink, *style)?,
            }
            // Those of different curves are staggered.
            let stride =
                if *style == Style::Line { pixels.len().div_ceil(MARKERS_ON_CURVE) } else { 1 };
            for (&pixel, marker) in pixels
                .iter()
                .skip(stride * (1 + 2 * index) / 7 % stride)
                .step_by(stride)
                .zip(marker.into_iter().cycle())
            {
                pen.marker(pixel, marker, ink, *style == Style::Measured)?;
            }
        }
        Ok(())
    }

    fn draw_bars(&self, pen: &Pen, tops: &[DVec2], ink: Rgb) -> Drawn {
        let half = 0.46
            * tops.windows(2).map(|pair| pair[1].x - pair[0].x).fold(self.size.x / 10.0, f64::min);
        let base = self.pixel(DVec2::Y * self.axes[1].place(0.0).max(self.axes[1].ends[0])).y;
        tops.iter().try_for_each(|top| {
            pen.block([dvec2(top.x - half, top.y), dvec2(top.x + half, base)], ink)
        })
    }

    /// With its colour bar on the right.
    fn draw_map(&self, pen: &Pen, chart: &Chart, shades: &Axis) -> Drawn {
        const BANDS: u32 = 48;
        for (corners, value) in chart.cells() {
            // Cells that only touched would show seams.
            let [low, high] = corners.map(|corner| self.pixel(corner));
            pen.block([low, high + dvec2(0.5, -0.5)], palette::shade(shades.share(value)))?;
        }
        let (left, bottom) = (self.top_left.x + self.size.x + 14.0, self.top_left.y + self.size.y);
        let level = |share: f64| bottom - self.size.y * share;
        for share in (0..BANDS).map(|band| f64::from(band) / f64::from(BANDS)) {
            pen.block(
                [dvec2(left, level(share)), dvec2(left + 16.0, level(1.0))],
                palette::shade(share + 0.5 / f64::from(BANDS)),
            )?;
        }
        for (place, number) in shades.ticks(shades.ends, 0.6 * self.size.y, false) {
            pen.words(
                &number,
                (dvec2(left + 21.0, level(shades.share(place))), Anchor::Start),
                13.0,
                PALETTE.ink,
            )?;
        }
        pen.words(
            &shades.label,
            (dvec2(left + COLOR_BAR - 14.0, level(0.5)), Anchor::Upright),
            fitting(&shades.label, self.size.y),
            PALETTE.ink,
        )
    }
}

/// The size of type in which the label of an axis is no longer than that.
fn fitting(label: &str, length: f64) -> f64 {
    (2.0 * length / textwrap::core::display_width(label) as f64).clamp(10.0, 15.0)
}
