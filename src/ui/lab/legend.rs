//! The key under a chart: a sample of each series as it is drawn, or the colour bar of a map.

use bevy_egui::egui::{
    Color32, Painter, Pos2, Rect, RichText, Sense, Shape, Stroke, TextStyle, Ui, vec2,
};

use crate::lab::axis::Axis;
use crate::lab::chart::{Chart, Style};
use crate::render::palette;
use crate::text::{human, text};
use crate::ui::theme::{self, color};

/// In points.
const SAMPLE_WIDTH: f32 = 24.0;

pub fn show(ui: &mut Ui, chart: &Chart) {
    if let Some(shades) = chart.shade_axis() {
        color_bar(ui, &shades);
    } else if chart.has_legend() {
        ui.horizontal_wrapped(|ui| {
            let (ghosts, rest): (Vec<_>, Vec<_>) = chart
                .legend()
                .into_iter()
                .partition(|entry| chart.series[entry.0].style == Style::Ghost);
            rest.into_iter().for_each(|(index, name)| entry(ui, chart, index, name));
            if !ghosts.is_empty() {
                ui.label(RichText::new(text!("key-ghosts").replace(' ', "\u{a0}")).small().weak());
            }
        });
    }
}

/// A sample and its name are one widget, so that a line never breaks between them.
fn entry(ui: &mut Ui, chart: &Chart, index: usize, name: String) {
    let ink = color(theme::palette(ui).of_series(&chart.series[index]));
    let words = ui.painter().layout(
        name.clone(),
        TextStyle::Small.resolve(ui.style()),
        ink,
        ui.max_rect().width() - SAMPLE_WIDTH - 4.0,
    );
    let (room, response) =
        ui.allocate_exact_size(words.size() + vec2(SAMPLE_WIDTH + 4.0, 0.0), Sense::hover());
    response.widget_info(|| {
        bevy_egui::egui::WidgetInfo::labeled(bevy_egui::egui::WidgetType::Label, true, &name)
    });
    sample(ui.painter(), chart, index, room.left_center(), ink);
    ui.painter().galley(room.min + vec2(SAMPLE_WIDTH + 4.0, 0.0), words, ink);
}

fn sample(painter: &Painter, chart: &Chart, index: usize, start: Pos2, ink: Color32) {
    let (ends, middle, stroke) = (
        [start, start + vec2(SAMPLE_WIDTH, 0.0)],
        start + vec2(SAMPLE_WIDTH / 2.0, 0.0),
        Stroke::new(1.8, ink),
    );
    let corners = || {
        chart
            .marker(index)
            .iter()
            .flat_map(|marker| marker.corners())
            .map(|corner| middle + 3.2 * vec2(corner.x as f32, corner.y as f32))
            .collect()
    };
    painter.extend(match chart.series[index].style {
        Style::Theory => Shape::dashed_line(&ends, stroke, 8.0, 5.0),
        Style::Fit => Shape::dashed_line(&ends, stroke, 3.0, 2.0),
        Style::Dots => vec![Shape::convex_polygon(corners(), ink, Stroke::NONE)],
        Style::Measured => vec![Shape::closed_line(corners(), Stroke::new(1.0, ink))],
        Style::Bars | Style::Map => {
            vec![Shape::rect_filled(Rect::from_center_size(middle, vec2(10.0, 10.0)), 0.0, ink)]
        }
        Style::Line | Style::Ghost => vec![Shape::line_segment(ends, stroke)],
    });
}

fn color_bar(ui: &mut Ui, shades: &Axis) {
    const BANDS: u16 = 32;
    ui.small(&shades.label);
    ui.horizontal(|ui| {
        let [low, high] = shades.ends.map(|end| human(shades.in_unit(end), 4));
        ui.small(low);
        let (bar, _) = ui.allocate_exact_size(vec2(160.0, 12.0), Sense::hover());
        for share in (0..BANDS).map(|band| f32::from(band) / f32::from(BANDS)) {
            ui.painter().rect_filled(
                bar.with_min_x(bar.left() + share * bar.width()),
                0.0,
                color(palette::shade(share.into())),
            );
        }
        ui.small(high);
    });
}
