//! Shows a chart. A drag pans it, Ctrl and the wheel zoom it, and a double click shows it all.

use bevy::math::DVec2;
use bevy_egui::egui::{Label, RichText, Stroke, Ui};
use egui_plot::{
    Bar, BarChart, GridInput, GridMark, HoverPosition, Line, LineStyle, Plot, PlotPoints, PlotUi,
    Points, Span,
};

use crate::lab::chart::{Chart, SKETCH_POINTS, Series, Style, thinned};
use crate::render::{Palette, palette};
use crate::text::{AxisUnit, figure, round_up, text};
use crate::ui::theme::{self, color};

/// While Shift is held, a drag marks a stretch of x, which it returns. Its height follows its width unless it is given.
pub fn show(
    ui: &mut Ui,
    chart: &Chart,
    stretch: Option<DVec2>,
    height: Option<f32>,
) -> Option<DVec2> {
    let (marking, palette) = (ui.input(|input| input.modifiers.shift), theme::palette(ui));
    let width = ui.available_width();
    let height = height.unwrap_or((0.58 * width).min(380.0));
    let ([(x_unit, x_label), (y_unit, y_label)], [low, high]) =
        ([0, 1].map(|axis| chart.axis(axis)), chart.range(1));
    let tick = |unit: &AxisUnit| {
        let unit = unit.clone();
        move |mark: GridMark, _: &_| unit.tick(mark.value, mark.step_size)
    };
    let mut plot = Plot::new("chart")
        .height(height)
        .x_axis_label(RichText::new(x_label).small())
        .y_axis_label(RichText::new(y_label).small())
        .y_axis_min_width(36.0)
        .x_grid_spacer(marks(width - 70.0, x_unit.clone(), true))
        .y_grid_spacer(marks(height - 44.0, y_unit.clone(), false))
        .x_axis_formatter(tick(&x_unit))
        .y_axis_formatter(tick(&y_unit))
        .grid_color(color(palette::mix(palette.floor, palette.ink, 0.18)))
        .include_y(low)
        .include_y(high)
        .allow_scroll(false)
        .allow_drag(!marking)
        .label_formatter(|hover| Some(read_out(chart, hover)));
    if chart.series.iter().all(|series| series.points.len() < 2) {
        plot = plot.include_x(chart.range(0)[0].max(0.0)).include_x(chart.range(0)[1]);
    }
    let shown = plot.show(ui, |plot| {
        if let Some(ends) = stretch {
            let fill = color(palette.accent).gamma_multiply(0.1);
            plot.span(
                Span::new("", ends.min_element()..=ends.max_element())
                    .fill(fill)
                    .border(Stroke::NONE),
            );
        }
        let (ghosts, rest): (Vec<_>, Vec<_>) = chart
            .series
            .iter()
            .zip(&chart.sketches)
            .partition(|(series, _)| series.style == Style::Ghost);
        ghosts
            .into_iter()
            .chain(rest)
            .for_each(|(series, sketch)| draw(plot, series, sketch, &palette));
    });
    if chart.series.len() > 1 {
        ui.horizontal_wrapped(|ui| {
            for series in chart.series.iter().filter(|series| series.style != Style::Ghost) {
                let unbroken = format!("■ {}", series.name).replace(' ', "\u{a0}");
                ui.label(RichText::new(unbroken).small().color(color(palette.of_series(series))));
            }
            if chart.series.iter().any(|series| series.style == Style::Ghost) {
                ui.label(RichText::new(text!("key-ghosts").replace(' ', "\u{a0}")).small().weak());
            }
        });
    }
    chart.notes.iter().for_each(|note| drop(ui.small(note)));
    if let Some(warning) = &chart.warning {
        ui.label(RichText::new(warning).small().color(color(palette.alarm)));
    }
    let ends = ui.input(|input| input.pointer.press_origin().zip(input.pointer.latest_pos()));
    let ends = ends.filter(|_| marking && shown.response.dragged())?;
    Some(DVec2::from([ends.0, ends.1].map(|end| shown.transform.value_from_position(end).x)))
}

/// Lines at round numbers, far enough apart on an axis of so many points that their numbers do not overprint.
fn marks(points: f32, unit: AxisUnit, is_level: bool) -> impl Fn(GridInput) -> Vec<GridMark> {
    move |GridInput { bounds: (low, high), .. }| {
        let spacing_for = |room: f32| {
            round_up((high - low) / unit.size * f64::from(room / points.max(room))) * unit.size
        };
        let closest = spacing_for(if is_level { 40.0 } else { 22.0 });
        let letters =
            [(low / closest).ceil(), (low / closest).ceil() + 1.0, (high / closest).floor()]
                .map(|line| unit.tick(line * closest, closest).chars().count());
        let widest = 8.0 * letters.into_iter().max().unwrap_or_default() as f32 + 12.0;
        let spacing = if is_level { closest.max(spacing_for(widest)) } else { closest };
        let values = (0..200).map(|line| ((low / spacing).ceil() + f64::from(line)) * spacing);
        // A mark that claims a wide step is always numbered.
        values
            .take_while(|&value| value <= high)
            .map(|value| GridMark { value, step_size: 4.0 * spacing })
            .collect()
    }
}

fn read_out(chart: &Chart, hover: &HoverPosition) -> String {
    let (name, at) = match *hover {
        HoverPosition::NearDataPoint { plot_name, position, .. } => (plot_name, position),
        HoverPosition::Elsewhere { position } => ("", position),
    };
    let series = chart.series.iter().find(|series| series.name == name).or(chart.series.first());
    let (name, unit) = (
        if name.is_empty() { &chart.y_name } else { name },
        series.map_or("", |series| series.unit),
    );
    format!("{}: {}\n{name}: {}", chart.x_name, figure(at.x, chart.x_unit), figure(at.y, unit))
}

/// For each curve, its period in large type, and its present value.
pub fn readings(ui: &mut Ui, chart: &Chart) {
    let (palette, size) =
        (theme::palette(ui), (ui.available_width() / 10.0).clamp(theme::TITLE, 64.0));
    let (count, noise) = (chart.periods.len(), chart.noise);
    for (series, period) in chart.series.iter().zip(&chart.periods) {
        let now = series
            .points
            .last()
            .map_or(f64::NAN, |point| if point.y.abs() > noise { point.y } else { 0.0 });
        let ink = color(palette.of_series(series));
        let period = theme::bold(
            format!("T = {}", period.map_or("…".to_owned(), |period| figure(period, "s"))),
            size,
        );
        let value = Label::new(
            RichText::new(format!("{}: {}", series.name, figure(now, series.unit))).small(),
        )
        .truncate();
        if count == 1 {
            ui.label(period.color(ink));
            ui.add(value);
        } else {
            ui.horizontal(|ui| (ui.label(period.size(0.75 * size).color(ink)), ui.add(value)));
        }
    }
    if chart.periods.contains(&None) {
        ui.label(RichText::new(text!("period-pending")).small().weak());
    }
}

fn draw(plot: &mut PlotUi, series: &Series, sketch: &[DVec2], palette: &Palette) {
    let (name, hue, all) = (&*series.name, color(palette.of_series(series)), &series.points);
    // Zoomed in, it spends all its points on what is in view.
    let is_zoomed = !plot.auto_bounds().x && series.style != Style::Bars;
    let zoomed = (is_zoomed && all.is_sorted_by(|a, b| a.x <= b.x)).then(|| {
        let bounds = plot.plot_bounds();
        let [first, last] =
            [bounds.min()[0], bounds.max()[0]].map(|x| all.partition_point(|point| point.x < x));
        thinned(&all[first.saturating_sub(1)..all.len().min(last.max(first) + 1)], SKETCH_POINTS)
    });
    let points = zoomed.as_deref().unwrap_or(sketch);
    let listed = || points.iter().map(DVec2::to_array).collect::<PlotPoints>();
    match series.style {
        Style::Line | Style::Ghost => plot.line(Line::new(name, listed()).color(hue).width(1.8)),
        Style::Theory => plot
            .line(Line::new(name, listed()).color(hue).width(1.8).style(LineStyle::dashed_dense())),
        Style::Dots => plot.points(Points::new(name, listed()).color(hue).radius(3.0)),
        Style::Bars => {
            let bars =
                points.iter().map(|top| Bar::new(top.x, top.y).width(1.8 * points[0].x).fill(hue));
            plot.bar_chart(BarChart::new(name, bars.collect()).color(hue));
        }
    }
}
