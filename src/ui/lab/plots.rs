//! The tab of live plots.

use bevy::prelude::*;
use bevy_egui::egui::{self, Align, Label, Ui};

use super::import::Target;
use super::{calibration, chart, choices, export, figure, overlays};
use crate::editor;
use crate::lab::calibration::Target as Compared;
use crate::lab::chart::Chart;
use crate::lab::{live, names};
use crate::measure::Recording;
use crate::model::{Lab, Plot, PlotKind, Quantity, Statistic};
use crate::text::text;
use crate::tools::{Layout, Panel};
use crate::ui::theme;
use crate::ui::widgets::{IconButton, button};
use bevy::math::DVec2;

pub fn any_docked(world: &World) -> bool {
    world.resource::<Lab>().plots.iter().any(|plot| plot.place.is_none())
}

pub fn show(ui: &mut Ui, world: &mut World) {
    if !world.resource::<Layout>().presenting {
        add(ui, world);
    }
    if world.resource::<Lab>().plots.is_empty() {
        ui.weak(text!("no-plots"));
    }
    each(world, false, |world, id, index, plot| {
        ui.push_id(id, |ui| docked(ui, world, index, plot)).inner
    });
}

/// Shows the plots that float, or else the others. `show` returns each as the user has left it, unless they closed it.
pub fn each(
    world: &mut World,
    floating: bool,
    mut show: impl FnMut(&mut World, egui::Id, usize, Plot) -> Option<Plot>,
) {
    let plots = world.resource::<Lab>().plots.clone();
    for (index, old) in
        plots.iter().enumerate().filter(|(_, plot)| plot.place.is_some() == floating)
    {
        // A plot of other quantities starts with a fresh zoom.
        let new = show(
            world,
            egui::Id::new((plots.len() - index, old.x, old.y.first())),
            index,
            old.clone(),
        );
        if new.as_ref() != Some(old) {
            let is_closed = new.is_none();
            editor::edit_lab(world, |lab| drop(lab.plots.splice(index..=index, new)));
            if is_closed {
                return;
            }
        }
    }
}

fn add(ui: &mut Ui, world: &mut World) {
    ui.horizontal_wrapped(|ui| {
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
}

/// The title and the buttons of a plot. Returns whether it stays.
pub fn header(ui: &mut Ui, world: &mut World, plot: &mut Plot, chart: &Chart) -> bool {
    let row = ui.horizontal(|ui| {
        let buttons = ui.with_layout(egui::Layout::right_to_left(Align::Center), |ui| {
            let is_closed =
                !world.resource::<Layout>().presenting && buttons(ui, world, plot, chart);
            let title = if plot.kind == PlotKind::Reading && plot.title.is_empty() {
                &text!("time-period")
            } else {
                &chart.title
            };
            ui.with_layout(egui::Layout::left_to_right(Align::Center), |ui| {
                ui.add(Label::new(theme::bold(title, theme::BODY)).truncate())
            });
            !is_closed
        });
        buttons.inner
    });
    row.inner
}

/// Returns whether it was closed.
fn buttons(ui: &mut Ui, world: &mut World, plot: &mut Plot, chart: &Chart) -> bool {
    let (button, usual) = (|message| IconButton::new(message).small(), Plot::default().width);
    let is_closed = button("close-plot").icon("close").clicked(ui);
    if plot.place.is_some() && button("dock-plot").clicked(ui) {
        (plot.place, world.resource_mut::<Layout>().panel) = (None, Some(Panel::Plots));
    } else if plot.place.is_none() && button("float-plot").clicked(ui) {
        let floating =
            world.resource::<Lab>().plots.iter().filter(|plot| plot.place.is_some()).count();
        (plot.place, plot.width) =
            (Some(DVec2::new(0.66, 0.12) + DVec2::new(-0.04, 0.1) * (floating % 6) as f64), usual);
    }
    if button("enlarge-plot").clicked(ui) {
        let is_large = plot.place.is_some() && plot.width > 2.0 * usual;
        (plot.place, plot.width) = if is_large {
            (Some(DVec2::new(0.66, 0.12)), usual)
        } else {
            (Some(DVec2::new(0.1, 0.05)), 0.8)
        };
    }
    export::chart_menu(ui, world, None, |world| chart.clone().with_warning(world));
    // The panel has nothing more to show once its last plot has gone over the scene.
    let docked = world.resource::<Lab>().plots.iter().filter(|plot| plot.place.is_none());
    if docked.count() == 1 && plot.place.is_some() && ui.layer_id() == egui::LayerId::background() {
        world.resource_mut::<Layout>().panel = None;
    }
    is_closed
}

/// Its curves at a height, or its readings.
pub fn body(ui: &mut Ui, plot: &mut Plot, chart: &Chart, height: Option<f32>) {
    if plot.kind == PlotKind::Reading {
        chart::readings(ui, chart);
    } else if plot.kind == PlotKind::Spectrum {
        chart::show(ui, chart, None, height);
    } else {
        plot.overlays.stretch =
            chart::show(ui, chart, plot.overlays.stretch, height).or(plot.overlays.stretch);
    }
}

fn docked(ui: &mut Ui, world: &mut World, index: usize, mut plot: Plot) -> Option<Plot> {
    let chart = live::chart(world, index, &plot);
    ui.separator();
    let stays = header(ui, world, &mut plot, &chart);
    body(ui, &mut plot, &chart, None);
    if world.resource::<Layout>().presenting {
        return Some(plot);
    }
    ui.collapsing(text!("plot-options"), |ui| {
        if plot.kind != PlotKind::Speeds {
            ui.horizontal(|ui| {
                for (kind, message) in [
                    (PlotKind::Curves, "kind-curves"),
                    (PlotKind::Reading, "kind-reading"),
                    (PlotKind::Spectrum, "kind-spectrum"),
                ] {
                    ui.selectable_value(&mut plot.kind, kind, text!(message));
                }
            });
            curves(ui, world, &mut plot);
            measures(ui, &mut plot.measures);
        }
        overlays::show(ui, world, &mut plot.overlays, &chart, Target::Plot(index));
        if let Some(&y) =
            plot.y.first().filter(|_| plot.kind == PlotKind::Curves && plot.x == Quantity::TIME)
        {
            calibration::show(ui, world, Target::Plot(index), &plot.overlays, |scene| {
                scene.path_of(y).map(Compared::Curve)
            });
        }
    });
    figure::show(ui, &mut plot.title, &mut plot.figure, &chart);
    stays.then_some(plot)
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
    let typed = choices::expression(ui, world, "add-expression").filter(|y| !plot.y.contains(y));
    plot.y.extend(typed);
    let against = text!("against", x = names::of_quantity(world, plot.x));
    plot.x = choices::quantity(ui, world, against).unwrap_or(plot.x);
    plot.x = choices::expression(ui, world, "against-expression").unwrap_or(plot.x);
}

fn measures(ui: &mut Ui, measures: &mut Vec<String>) {
    ui.horizontal_wrapped(|ui| {
        ui.label(text!("plot-measures")).on_hover_text(text!("plot-measures.help"));
        for name in Statistic::of_curves().skip(1).map(Statistic::name) {
            let (is_on, message) =
                (measures.iter().any(|word| word == name), format!("statistic-{name}"));
            if ui
                .selectable_label(is_on, text!(&message))
                .on_hover_text(text!(&format!("{message}.help")))
                .clicked()
            {
                measures.retain(|word| word != name);
                measures.extend((!is_on).then(|| name.to_owned()));
            }
        }
    });
}
