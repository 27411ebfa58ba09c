//! The bars round the scene: files above, tools on the left, panels on the right and time below.

mod rail;
mod side;
mod top;
mod transport;

use bevy::prelude::World;
use bevy_egui::egui::{Panel, ScrollArea, Ui};

use super::theme::{self, UNIT};
use super::widgets::Form;
use crate::model::Constants;
use crate::tools::Layout;

pub fn show(ui: &mut Ui, world: &mut World) {
    let layout = *world.resource::<Layout>();
    let bar = |panel: Panel, ui: &Ui| panel.resizable(false).frame(theme::bar(ui));
    if !layout.embedded {
        top::obey_keys(ui, world);
    }
    if layout.has_tools() {
        bar(Panel::top("top"), ui).exact_size(5.0 * UNIT).show(ui, |ui| top::show(ui, world));
    }
    bar(Panel::bottom("transport"), ui)
        .exact_size(5.5 * UNIT)
        .show(ui, |ui| transport::show(ui, world));
    let tight =
        |panel: Panel, ui: &Ui| bar(panel, ui).frame(theme::bar(ui).inner_margin(UNIT / 2.0));
    if layout.has_tools() && is_upright(ui) {
        tight(Panel::top("tools"), ui).exact_size(6.0 * UNIT).show(ui, |ui| rail::strip(ui, world));
        tight(Panel::bottom("tab strip"), ui)
            .exact_size(6.5 * UNIT)
            .show(ui, |ui| side::tab_strip(ui, world));
    } else if layout.has_tools() {
        let width = rail::width(ui.available_height()) + UNIT;
        tight(Panel::left("rail"), ui).exact_size(width).show(ui, |ui| rail::show(ui, world));
        tight(Panel::right("tabs"), ui).exact_size(7.0 * UNIT).show(ui, |ui| side::tabs(ui, world));
    }
    if !layout.embedded {
        side::show(ui, world);
    } else if !world.resource::<Constants>().is_empty() {
        let height = ui.available_height() / 3.0;
        bar(Panel::bottom("sliders"), ui).show(ui, |ui| {
            let list = ScrollArea::vertical().max_height(height).min_scrolled_height(height);
            list.show(ui, |ui| super::constants::sliders(ui, world, Form::of(world)));
        });
    }
}

/// On a phone that is held upright, the tools lie above the scene, and the panels below it.
fn is_upright(ui: &Ui) -> bool {
    super::is_narrow(ui) && ui.ctx().viewport_rect().aspect_ratio() < 1.0
}
