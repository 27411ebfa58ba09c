//! The bars round the scene: files above, tools on the left, panels on the right and time below.

mod rail;
mod side;
mod top;
mod transport;

use bevy::prelude::World;
use bevy_egui::egui::{Panel, Ui};

use super::theme::{self, UNIT};
use crate::tools::Layout;

pub fn show(ui: &mut Ui, world: &mut World) {
    let is_presenting = world.resource::<Layout>().presenting;
    let bar = |panel: Panel, ui: &Ui| panel.resizable(false).frame(theme::bar(ui));
    top::obey_keys(ui, world);
    if !is_presenting {
        bar(Panel::top("top"), ui).exact_size(5.0 * UNIT).show(ui, |ui| top::show(ui, world));
    }
    bar(Panel::bottom("transport"), ui)
        .exact_size(5.5 * UNIT)
        .show(ui, |ui| transport::show(ui, world));
    if !is_presenting {
        let narrow = theme::bar(ui).inner_margin(UNIT / 2.0);
        let width = rail::width(ui.available_height()) + UNIT;
        bar(Panel::left("rail"), ui)
            .frame(narrow)
            .exact_size(width)
            .show(ui, |ui| rail::show(ui, world));
        bar(Panel::right("tabs"), ui)
            .frame(narrow)
            .exact_size(7.0 * UNIT)
            .show(ui, |ui| side::tabs(ui, world));
    }
    side::show(ui, world);
}
