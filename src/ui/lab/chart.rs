//! Shows a chart. A drag pans it, Ctrl and the wheel zoom it, and a double click shows it all.

use bevy::math::DVec2;
use bevy_egui::egui::{Label, RichText, Stroke, Ui};
use egui_plot::{
    Bar, BarChart, GridInput, GridMark, HoverPosition, Line, LineStyle, MarkerShape, Plot,
    PlotPoints, PlotUi, Points, Polygon, Span,
};

use super::legend;
use crate::lab::axis::{self, Axis};
use crate::lab::chart::{Chart, Marker, SKETCH_POINTS, Style, thinned};
use crate::render::{Palette, palette};
use crate::text::{figure, text};
use crate::ui::theme::{self, color};

/// With more, a series is drawn without its error bars, which would only blacken it.
const MOST_ERROR_BARS: usize = 1000;

/// While Shift is held, a drag marks a stretch of x, which it returns. Its height follows its width unless it is given.
pub fn show(
    ui: &mut Ui,
    chart: &Chart,
    stretch: Option<DVec2>,
    height: Option<f32>,
) -> Option<DVec2> {
    let height = height.unwrap_or((0.58 * ui.available_width()).min(380.0));
    let marked = show_axes(ui, chart, stretch, height);
    if let Some(residuals) = &chart.residuals {
        ui.push_id("residuals", |ui| show_axes(ui, residuals, None, (0.4 * height).max(120.0)));
    }
    legend::show(ui, chart);
    chart.notes.iter().for_each(|note| drop(ui.small(note)));
    if let Some(warning) = &chart.warning {
        ui.label(RichText::new(warning).small().color(color(theme::palette(ui).alarm)));
    }
    marked
}

/// egui is given places, so a logarithmic axis is a plain one to it.
fn show_axes(ui: &mut Ui, chart: &Chart, stretch: Option<DVec2>, height: f32) -> Option<DVec2> {
    let (marking, palette) = (ui.input(|input| input.modifiers.shift), theme::palette(ui));
    let axes @ [x, y] = &[0, 1].map(|axis| chart.axis(axis));
    let lengths = [ui.available_width() - 70.0, height - 44.0].map(f64::from);
    let ticks = |axis: usize, (low, high): (f64, f64)| {
        axes[axis].ticks([low, high], lengths[axis], axis == 0)
    };
    // A mark that claims a wide step is always numbered.
    let marks = |axis: usize| {
        move |GridInput { bounds, .. }| {
            ticks(axis, bounds)
                .into_iter()
                .map(|(value, _)| GridMark { value, step_size: bounds.1 - bounds.0 })
                .collect()
        }
    };
    let numbers =
        |axis: usize| move |mark: GridMark, _: &_| axes[axis].number(mark.value, mark.step_size);
    let mut plot = Plot::new(("chart", x.is_log, y.is_log))
        .height(height)
        .x_axis_label(RichText::new(&x.label).small())
        .y_axis_label(RichText::new(&y.label).small())
        .y_axis_min_width(36.0)
        .x_grid_spacer(marks(0))
        .y_grid_spacer(marks(1))
        .x_axis_formatter(numbers(0))
        .y_axis_formatter(numbers(1))
        .grid_color(color(palette::mix(palette.floor, palette.ink, 0.18)))
        .include_y(y.ends[0])
        .include_y(y.ends[1])
        .allow_scroll(false)
        .allow_drag(!marking)
        .label_formatter(|hover| Some(read_out(chart, axes, hover)));
    if chart.series.iter().all(|series| series.points.len() < 2) {
        plot = plot
            .include_x(if x.ends[1] > 0.0 && !x.is_log { x.ends[0].max(0.0) } else { x.ends[0] })
            .include_x(x.ends[1]);
    }
    let shown = plot.show(ui, |plot| {
        if let Some(ends) = stretch {
            let span = Span::new(
                "",
                x.place(ends.min_element()).max(x.ends[0])
                    ..=x.place(ends.max_element()).max(x.ends[0]),
            );
            plot.span(span.fill(color(palette.accent).gamma_multiply(0.1)).border(Stroke::NONE));
        }
        draw_map(plot, chart);
        let (ghosts, rest): (Vec<_>, Vec<_>) =
            (0..chart.sketches.len()).partition(|&index| chart.series[index].style == Style::Ghost);
        ghosts.into_iter().chain(rest).for_each(|index| draw(plot, chart, index, axes, &palette));
    });
    let ends = ui.input(|input| input.pointer.press_origin().zip(input.pointer.latest_pos()));
    let ends = ends.filter(|_| marking && shown.response.dragged())?;
    Some(DVec2::from(
        [ends.0, ends.1].map(|end| x.value(shown.transform.value_from_position(end).x)),
    ))
}

fn read_out(chart: &Chart, [x, y]: &[Axis; 2], hover: &HoverPosition) -> String {
    let (name, at) = match *hover {
        HoverPosition::NearDataPoint { plot_name, position, .. } => (plot_name, position),
        HoverPosition::Elsewhere { position } => ("", position),
    };
    let series = chart.series.iter().find(|series| series.name == name).or(chart.series.first());
    let (name, unit) = (
        if name.is_empty() { &chart.y_name } else { name },
        series.map_or("", |series| series.unit),
    );
    let place = DVec2::new(at.x, at.y);
    let cell = chart
        .cells()
        .into_iter()
        .find(|([low, high], _)| low.cmple(place).all() && place.cmplt(*high).all());
    let shade = cell
        .map(|(_, value)| format!("\n{}: {}", chart.shade.0, figure(value, chart.shade.1)))
        .unwrap_or_default();
    format!(
        "{}: {}\n{name}: {}{shade}",
        chart.x_name,
        figure(x.value(at.x), chart.x_unit),
        figure(y.value(at.y), unit)
    )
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

fn draw_map(plot: &mut PlotUi, chart: &Chart) {
    let Some(shades) = chart.shade_axis() else { return };
    for ([low, high], value) in chart.cells() {
        let (corners, fill) = (
            vec![[low.x, low.y], [high.x, low.y], [high.x, high.y], [low.x, high.y]],
            color(palette::shade(shades.share(value))),
        );
        plot.polygon(
            Polygon::new("", corners)
                .fill_color(fill)
                .stroke(Stroke::new(0.5, fill))
                .allow_hover(false),
        );
    }
}

fn draw(plot: &mut PlotUi, chart: &Chart, index: usize, axes: &[Axis; 2], palette: &Palette) {
    let series = &chart.series[index];
    let (name, hue, all) = (&*series.name, color(palette.of_series(series)), &series.points);
    // Zoomed in, it spends all its points on what is in view.
    let is_zoomed = !plot.auto_bounds().all() && series.style != Style::Bars;
    let zoomed = is_zoomed.then(|| {
        if !all.is_sorted_by(|a, b| a.x <= b.x) {
            return all.clone();
        }
        let bounds = plot.plot_bounds();
        let [first, last] = [bounds.min()[0], bounds.max()[0]]
            .map(|x| all.partition_point(|point| point.x < axes[0].value(x)));
        thinned(&all[first.saturating_sub(1)..all.len().min(last.max(first) + 1)], SKETCH_POINTS)
    });
    let listed = |places: &[DVec2]| places.iter().map(DVec2::to_array).collect::<PlotPoints>();
    for tips in axis::error_bars(series, axes).iter().filter(|_| all.len() <= MOST_ERROR_BARS) {
        plot.line(Line::new("", listed(tips)).color(hue).width(1.2).allow_hover(false));
    }
    for places in axis::placed(zoomed.as_deref().unwrap_or(&chart.sketches[index]), axes) {
        let line = || Line::new(name, listed(&places)).color(hue).width(1.8);
        match series.style {
            Style::Line | Style::Ghost => plot.line(line()),
            Style::Theory => plot.line(line().style(LineStyle::Dashed { length: 8.0 })),
            Style::Fit => plot.line(line().style(LineStyle::Dashed { length: 3.0 })),
            Style::Dots | Style::Measured => {
                let shape = match chart.marker(index) {
                    Some(Marker::Square) => MarkerShape::Square,
                    Some(Marker::Up) => MarkerShape::Up,
                    Some(Marker::Diamond) => MarkerShape::Diamond,
                    Some(Marker::Down) => MarkerShape::Down,
                    Some(Marker::Circle) | None => MarkerShape::Circle,
                };
                let is_filled = series.style == Style::Dots;
                plot.points(
                    Points::new(name, listed(&places))
                        .color(hue)
                        .shape(shape)
                        .filled(is_filled)
                        .radius(if is_filled { 3.0 } else { 5.0 }),
                )
            }
            Style::Bars => {
                let width = 0.9
                    * places
                        .windows(2)
                        .map(|pair| pair[1].x - pair[0].x)
                        .reduce(f64::min)
                        .unwrap_or_default();
                let bars = places.iter().map(|top| Bar::new(top.x, top.y).width(width).fill(hue));
                plot.bar_chart(BarChart::new(name, bars.collect()).color(hue));
            }
            Style::Map => {}
        }
    }
}
