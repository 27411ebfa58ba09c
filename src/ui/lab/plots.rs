//! The tab of live plots.

use bevy::prelude::*;
use bevy_egui::egui::{Align, Label, Layout, RichText, Ui};

use super::import::Target;
use super::{chart, choices, export, overlays};
use crate::editor;
use crate::lab::chart::Chart;
use crate::lab::{live, names};
use crate::measure::Recording;
use crate::model::{Lab, Plot, PlotKind};
use crate::text::text;
use crate::ui::toolbar::button;

pub fn show(ui: &mut Ui, world: &mut World) {
    ui.horizontal(|ui| {
        let curves = choices::quantity(ui, world, text!("add-plot"))
            .map(|y| Plot { y: vec![y], ..default() });
        let speeds =
            button(ui, "add-speeds", true).then(|| Plot { kind: PlotKind::Speeds, ..default() });
        if let Some(plot) = curves.or(speeds) {
            editor::edit_lab(world, |lab| lab.plots.insert(0, plot));
        }
        if !world.resource::<Recording>().ghosts.is_empty() && button(ui, "forget-ghosts", true) {
            world.resource_mut::<Recording>().ghosts.clear();
        }
    });
    let plots = world.resource::<Lab>().plots.clone();
    if plots.is_empty() {
        ui.weak(text!("no-plots"));
    }
    for (index, old) in plots.iter().enumerate() {
        // A plot of other quantities starts with a fresh zoom.
        let new = ui
            .push_id((plots.len() - index, old.x, old.y.first()), |ui| {
                one(ui, world, index, old.clone())
            })
            .inner;
        if new.as_ref() != Some(old) {
            editor::edit_lab(world, |lab| drop(lab.plots.splice(index..=index, new)));
            return;
        }
    }
}

/// Returns the plot as the user has left it, unless they closed it.
fn one(ui: &mut Ui, world: &mut World, index: usize, mut plot: Plot) -> Option<Plot> {
    let (chart, mut closed) = (live::chart(world, index, &plot), false);
    ui.separator();
    ui.horizontal(|ui| {
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            closed = button(ui, "close-plot", true);
            export::chart_menu(ui, world, |world| Chart::clone(&chart).with_warning(world));
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                ui.add(Label::new(RichText::new(&chart.title).strong()).truncate())
            });
        });
    });
    plot.overlays.stretch =
        chart::show(ui, &chart, plot.overlays.stretch).or(plot.overlays.stretch);
    ui.collapsing(text!("plot-options"), |ui| {
        ui.horizontal(|ui| {
            plot.title = choices::words(ui, "plot-title", plot.title.clone(), 220.0)
                .unwrap_or(plot.title.clone())
        });
        if plot.kind == PlotKind::Curves {
            curves(ui, world, &mut plot);
        }
        overlays::show(ui, world, &mut plot.overlays, &chart, Target::Plot(index));
    });
    (!closed).then_some(plot)
}

fn curves(ui: &mut Ui, world: &mut World, plot: &mut Plot) {
    ui.horizontal_wrapped(|ui| {
        plot.y.retain(|&y| {
            !ui.button(format!("{} ×", names::of_quantity(world, y)))
                .on_hover_text(text!("remove-curve"))
                .clicked()
        });
        let added =
            choices::quantity(ui, world, text!("add-curve")).filter(|y| !plot.y.contains(y));
        plot.y.extend(added);
    });
    let against = text!("against", x = names::of_quantity(world, plot.x));
    plot.x = choices::quantity(ui, world, against).unwrap_or(plot.x);
}
