//! The panel on the left, which opens when it is asked for or when a scene has plots.

mod chart;
mod choices;
pub mod export;
pub mod import;
mod ledger;
mod overlays;
mod plots;
mod see;
mod sweep;
pub mod timeline;

use bevy::prelude::*;
use bevy_egui::egui::{ScrollArea, Ui};
pub use see::{Stopwatch, seconds};

use super::inspector;
use crate::editor::document::Document;
use crate::model::Lab;
use crate::render::Peaks;
use crate::text::text;
use crate::tools::Layout;

#[derive(Resource, Clone, Copy, Default, PartialEq)]
enum Tab {
    #[default]
    Plots,
    See,
    Ledger,
    Sweep,
    Export,
}

const TABS: [(Tab, &str); 5] = [
    (Tab::Plots, "tab-plots"),
    (Tab::See, "tab-see"),
    (Tab::Ledger, "tab-ledger"),
    (Tab::Sweep, "tab-sweep"),
    (Tab::Export, "tab-export"),
];

/// Each scene that is opened gets a clean bench.
pub fn set_up(world: &mut World, mut served: Local<Option<u64>>) {
    let number = world.resource::<Document>().number;
    if served.replace(number) != Some(number) {
        world.insert_resource(Tab::default());
        world.insert_resource(Stopwatch::default());
        world.insert_resource(Peaks::default());
        world.insert_resource(sweep::Bench::default());
        world.resource_mut::<Layout>().lab = !world.resource::<Lab>().plots.is_empty();
    }
}

pub fn show(ui: &mut Ui, world: &mut World) {
    let form = inspector::form(world);
    ui.add_space(8.0);
    ui.horizontal(|ui| {
        for (tab, message) in TABS {
            ui.selectable_value(&mut *world.resource_mut::<Tab>(), tab, text!(message))
                .on_hover_text(text!(&format!("{message}.help")));
        }
    });
    ui.separator();
    let tab = *world.resource::<Tab>();
    ScrollArea::vertical().id_salt(tab as u8).auto_shrink(false).show(ui, |ui| match tab {
        Tab::Plots => plots::show(ui, world),
        Tab::See => see::show(ui, world, form),
        Tab::Ledger => ledger::show(ui, world),
        Tab::Sweep => sweep::show(ui, world),
        Tab::Export => export::show(ui, world),
    });
}
