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
use crate::lab::live::Charts;
use crate::model::Lab;
use crate::render::Peaks;
use crate::text::text;
use crate::tools::Layout;
use crate::tools::camera::Viewport;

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

/// Whether the window has no room for the scene between this panel and the inspector.
pub fn is_cramped(width: f64) -> bool {
    (2.0..1000.0).contains(&width)
}

/// Each scene that is opened gets a clean bench. In a small window, the lab waits to be asked for.
pub fn set_up(world: &mut World, mut served: Local<Option<u64>>, mut was_cramped: Local<bool>) {
    let (number, cramped) =
        (world.resource::<Document>().number, is_cramped(world.resource::<Viewport>().window.x));
    if served.replace(number) != Some(number) {
        world.insert_resource(Tab::default());
        world.insert_resource(Stopwatch::default());
        world.insert_resource(Peaks::default());
        world.insert_resource(Charts::default());
        world.insert_resource(sweep::Bench::default());
        world.resource_mut::<Layout>().lab = !world.resource::<Lab>().plots.is_empty() && !cramped;
    }
    if !std::mem::replace(&mut *was_cramped, cramped) && cramped {
        world.resource_mut::<Layout>().lab = false;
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
