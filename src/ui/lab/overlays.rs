//! Chooses what is laid over a chart.

use bevy::math::DVec2;
use bevy::prelude::*;
use bevy_egui::egui::{DragValue, Ui};

use super::choices;
use super::import::{Destination, Target};
use crate::formula::Formula;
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
    formula(ui, &mut overlays.formula);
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

/// One with a mistake stays in its box, to be mended.
fn formula(ui: &mut Ui, formula: &mut String) {
    let id = ui.id().with("mistake");
    let mut mistake: Option<(String, String)> = ui.data(|data| data.get_temp(id)).flatten();
    let shown = mistake.clone().map_or(formula.clone(), |(typed, _)| typed);
    if let Some(typed) =
        ui.horizontal(|ui| choices::words(ui, "plot-formula", shown, f32::INFINITY)).inner
    {
        let cause = Formula::of_plot(&typed, 0.0).err().filter(|_| !typed.trim().is_empty());
        mistake = cause.map(|cause| (typed.clone(), cause));
        if mistake.is_none() {
            *formula = typed;
        }
        ui.data_mut(|data| data.insert_temp(id, mistake.clone()));
    }
    if let Some((_, cause)) = mistake {
        ui.colored_label(ui.visuals().error_fg_color, cause);
    }
}
