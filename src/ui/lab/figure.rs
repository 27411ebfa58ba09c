//! Edits how a chart is lettered and scaled.

use bevy_egui::egui::Ui;

use super::choices;
use crate::lab::chart::{Chart, Style};
use crate::model::Figure;
use crate::scene::built_in;
use crate::text::text;
use crate::ui::widgets::text_entry;

const WIDTH: f32 = 200.0;

pub fn show(ui: &mut Ui, title: &mut String, figure: &mut Figure, chart: &Chart) {
    ui.collapsing(text!("figure-options"), |ui| {
        for (message, words) in [
            ("plot-title", title),
            ("plot-x_label", &mut figure.x_label),
            ("plot-y_label", &mut figure.y_label),
        ] {
            let typed = ui
                .horizontal(|ui| choices::words(ui, message, built_in::translated(words), WIDTH))
                .inner;
            *words = typed.unwrap_or(std::mem::take(words));
        }
        let entries = chart
            .legend()
            .into_iter()
            .take_while(|entry| !matches!(chart.series[entry.0].style, Style::Ghost | Style::Map));
        for (place, (_, name)) in entries.enumerate() {
            ui.horizontal(|ui| {
                let label = ui.label(text!("legend-entry", number = place + 1));
                let (response, typed) =
                    text_entry::show(ui, ui.id().with(("legend", place)), name, WIDTH, 1);
                response.labelled_by(label.id);
                if let Some(typed) = typed {
                    figure.legend.resize(figure.legend.len().max(place + 1), String::new());
                    figure.legend[place] = typed;
                }
            });
        }
        ui.horizontal_wrapped(|ui| {
            for (message, flag) in [
                ("plot-log_x", &mut figure.log_x),
                ("plot-log_y", &mut figure.log_y),
                ("plot-conditions", &mut figure.conditions),
            ] {
                choices::tick(ui, message, flag);
            }
        });
    });
}
