//! The tabs on the right, and the panel that one of them opens.

use bevy::prelude::World;
use bevy_egui::egui::{self, Align, ScrollArea, Ui};

use crate::text::text;
use crate::tools::{Layout, Panel};
use crate::ui::theme::{self, UNIT};
use crate::ui::widgets::{Form, IconButton};
use crate::ui::{constants, lab, world_panel};

const WIDTH: f32 = 344.0;

type Show = fn(&mut Ui, &mut World, Form);

const TABS: [(Panel, &str, Show); 6] = [
    (Panel::World, "heading-world", world_panel::show),
    (Panel::Plots, "tab-plots", |ui, world, _| lab::plots::show(ui, world)),
    (Panel::See, "tab-see", lab::see::show),
    (Panel::Ledger, "tab-ledger", |ui, world, _| lab::ledger::show(ui, world)),
    (Panel::Sweep, "tab-sweep", |ui, world, _| lab::sweep::show(ui, world)),
    (Panel::Export, "tab-export", |ui, world, _| lab::export::show(ui, world)),
];

pub fn tabs(ui: &mut Ui, world: &mut World) {
    let side =
        (ui.available_height() / TABS.len() as f32 - UNIT / 2.0).clamp(4.0 * UNIT, 6.0 * UNIT);
    (0..TABS.len()).for_each(|index| tab(ui, world, index, side));
}

/// The same tabs in a row.
pub fn tab_strip(ui: &mut Ui, world: &mut World) {
    ui.spacing_mut().item_spacing.x = 0.0;
    ui.columns(TABS.len(), |columns| {
        columns.iter_mut().enumerate().for_each(|(index, ui)| tab(ui, world, index, 5.5 * UNIT))
    });
}

fn tab(ui: &mut Ui, world: &mut World, index: usize, side: f32) {
    let ((panel, message, _), mut layout) = (TABS[index], world.resource_mut::<Layout>());
    if IconButton::new(message)
        .side(side)
        .captioned_below()
        .on(layout.panel == Some(panel))
        .clicked(ui)
    {
        layout.toggle(panel);
    }
}

/// A presentation keeps the plots, and no other panel.
pub fn show(ui: &mut Ui, world: &mut World) {
    let Layout { panel, presenting, .. } = *world.resource();
    let panel = panel
        .filter(|&panel| !presenting || (panel == Panel::Plots && lab::plots::any_docked(world)));
    let Some((_, message, show)) = TABS.into_iter().find(|tab| Some(tab.0) == panel) else {
        return;
    };
    let (widest, frame) =
        ((ui.available_width() - 160.0).max(WIDTH), theme::bar(ui).inner_margin(UNIT));
    let height = ui.available_height();
    let place = if super::is_upright(ui) {
        egui::Panel::bottom("sheet")
            .resizable(true)
            .default_size(0.55 * height)
            .size_range(0.3 * height..=0.85 * height)
    } else {
        egui::Panel::right("side").default_size(WIDTH).size_range(WIDTH..=widest)
    };
    place.frame(frame).show(ui, |ui| {
        if !presenting {
            ui.horizontal(|ui| {
                ui.heading(text!(message));
                ui.with_layout(egui::Layout::right_to_left(Align::Center), |ui| {
                    if IconButton::new("close").small().key("Esc").clicked(ui) {
                        world.resource_mut::<Layout>().panel = None;
                    }
                });
            });
        }
        let list = ScrollArea::vertical().id_salt(message).auto_shrink(false);
        list.show(ui, |ui| {
            if matches!(panel, Some(Panel::World | Panel::Plots)) {
                constants::sliders(ui, world, Form::of(world));
            }
            show(ui, world, Form::of(world));
        });
    });
}
