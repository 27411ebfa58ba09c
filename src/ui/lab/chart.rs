//! Shows a chart. A drag pans it, Ctrl and the wheel zoom it, and a double click shows it all.

use bevy::math::DVec2;
use bevy_egui::egui::{RichText, Stroke, Ui};
use egui_plot::{
    Bar, BarChart, GridInput, GridMark, HoverPosition, Line, LineStyle, Plot, PlotPoints, PlotUi,
    Points, Span,
};

use crate::lab::chart::{Chart, SKETCH_POINTS, Series, Style, thinned};
use crate::measure::curve;
use crate::render::palette;
use crate::text::{readable, round_up, text};
use crate::ui::theme::color;

/// While Shift is held, a drag marks a stretch of x, which it returns.
pub fn show(ui: &mut Ui, chart: &Chart, stretch: Option<DVec2>) -> Option<DVec2> {
    let marking = ui.input(|input| input.modifiers.shift);
    let tick = |mark: GridMark, _: &_| {
        readable(if mark.value.abs() < 1e-6 * mark.step_size { 0.0 } else { mark.value }, 6)
    };
    let width = ui.available_width();
    let height = (0.5 * width).min(380.0);
    let mut plot = Plot::new("chart")
        .height(height)
        .x_axis_label(RichText::new(chart.x_label()).small())
        .y_axis_label(RichText::new(chart.y_units()).small())
        .y_axis_min_width(44.0)
        .x_grid_spacer(marks(width / 80.0))
        .y_grid_spacer(marks(height / 42.0))
        .x_axis_formatter(tick)
        .y_axis_formatter(tick)
        .grid_color(color(palette::mix(palette::FLOOR, palette::INK, 0.22)))
        .allow_scroll(false)
        .allow_drag(!marking)
        .label_formatter(|hover| Some(read_out(chart, hover)));
    // What varies by a millionth is steady, and is not magnified to fill the plot.
    let heights: Vec<_> = chart.sketches.iter().flatten().map(|point| DVec2::X * point.y).collect();
    if let Some([low, high]) =
        curve::range(&heights).filter(|[low, high]| high - low < 1e-6 * high.abs())
    {
        plot = plot.include_y(0.9 * low).include_y(1.1 * high);
    }
    let shown = plot.show(ui, |plot| {
        if let Some(ends) = stretch {
            let fill = color(palette::ACCENT).gamma_multiply(0.1);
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
        ghosts.into_iter().chain(rest).for_each(|(series, sketch)| draw(plot, series, sketch));
    });
    if chart.series.len() > 1 {
        ui.horizontal_wrapped(|ui| {
            for series in chart.series.iter().filter(|series| series.style != Style::Ghost) {
                let unbroken = format!("■ {}", series.name).replace(' ', "\u{a0}");
                ui.label(RichText::new(unbroken).small().color(color(palette::of_series(series))));
            }
            if chart.series.iter().any(|series| series.style == Style::Ghost) {
                ui.label(RichText::new(text!("key-ghosts").replace(' ', "\u{a0}")).small().weak());
            }
        });
    }
    chart.notes.iter().for_each(|note| drop(ui.small(note)));
    if let Some(warning) = &chart.warning {
        ui.label(RichText::new(warning).small().color(color(palette::ALARM)));
    }
    let ends = ui.input(|input| input.pointer.press_origin().zip(input.pointer.latest_pos()));
    let ends = ends.filter(|_| marking && shown.response.dragged())?;
    Some(DVec2::from([ends.0, ends.1].map(|end| shown.transform.value_from_position(end).x)))
}

/// About so many lines, at round numbers.
fn marks(most: f32) -> impl Fn(GridInput) -> Vec<GridMark> {
    move |GridInput { bounds: (low, high), .. }| {
        let spacing = round_up((high - low) / f64::from(most) / 1.6);
        let values =
            (0..=2 * most as u32).map(|line| ((low / spacing).ceil() + f64::from(line)) * spacing);
        // A mark that claims a wide step is always numbered.
        values
            .filter(|&value| value <= high)
            .map(|value| GridMark { value, step_size: 2.0 * spacing })
            .collect()
    }
}

fn read_out(chart: &Chart, hover: &HoverPosition) -> String {
    let (name, at) = match *hover {
        HoverPosition::NearDataPoint { plot_name, position, .. } => (plot_name, position),
        HoverPosition::Elsewhere { position } => ("", position),
    };
    let series = chart.series.iter().find(|series| series.name == name);
    let (name, unit) =
        series.map_or((chart.y_label(), ""), |series| (series.name.clone(), series.unit));
    format!(
        "{}: {} {}\n{name}: {} {unit}",
        chart.x_name,
        readable(at.x, 5),
        chart.x_unit,
        readable(at.y, 5)
    )
}

fn draw(plot: &mut PlotUi, series: &Series, sketch: &[DVec2]) {
    let (name, hue, all) = (&*series.name, color(palette::of_series(series)), &series.points);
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
