//! Chooses what is laid over a chart.

use bevy::math::DVec2;
use bevy::prelude::*;
use bevy_egui::egui::{DragValue, Ui};

use super::choices;
use super::import::{Destination, Target};
use crate::formula::Vocabulary;
use crate::lab::chart::Chart;
use crate::measure::curve;
use crate::model::{Fit, Overlays};
use crate::text::text;
use crate::ui::Dialog;
use crate::ui::widgets::button;

pub fn show(
    ui: &mut Ui,
    world: &mut World,
    overlays: &mut Overlays,
    chart: &Chart,
    target: Target,
) {
    formula(ui, world, &mut overlays.formula);
    ui.horizontal(|ui| {
        ui.label(text!("plot-fit")).on_hover_text(text!("plot-fit.help"));
        for (fit, message) in
            [(Fit::None, "fit-none"), (Fit::Line, "fit-line"), (Fit::Parabola, "fit-parabola")]
        {
            ui.selectable_value(&mut overlays.fit, fit, text!(message));
        }
    });
    let whole = DVec2::from(
        chart.series.first().and_then(|series| curve::range(&series.points)).unwrap_or([0.0, 1.0]),
    );
    ui.horizontal(|ui| {
        let mut ends = overlays.stretch.unwrap_or(whole);
        if choices::number(ui, world, "stretch-from", &mut ends.x)
            | choices::number(ui, world, "stretch-to", &mut ends.y)
        {
            overlays.stretch = Some(ends);
        }
        if button(ui, "stretch-all", overlays.stretch.is_some()) {
            overlays.stretch = None;
        }
    });
    ui.horizontal(|ui| {
        if button(ui, "open-table", true) {
            let units = [chart.x_unit, chart.series.first().map_or("", |series| series.unit)];
            world.insert_resource(Dialog::open_table(world, Destination { target, units }));
        }
        if !overlays.measured.is_empty() && button(ui, "remove-table", true) {
            (overlays.measured, overlays.offset) = default();
        }
    });
    if !overlays.measured.is_empty() {
        ui.horizontal(|ui| {
            choices::number(ui, world, "plot-offset", &mut overlays.offset);
            let nudge = DragValue::new(&mut overlays.offset)
                .speed((whole.y - whole.x) / 500.0)
                .max_decimals(12);
            ui.add(nudge.custom_formatter(|_, _| text!("offset-drag")));
        });
    }
}

fn formula(ui: &mut Ui, world: &World, formula: &mut String) {
    let vocabulary = Vocabulary {
        variables: Vocabulary::OF_PLOT,
        constants: world.resource(),
        gravity: Some(0.0),
    };
    let typed = choices::formula(ui, ("plot-formula", formula.clone()), &vocabulary, |typed| {
        vocabulary.read(typed).err()
    });
    *formula = typed.unwrap_or(formula.clone());
}
