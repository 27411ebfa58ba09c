//! The lab's panels, and the plots that float over the scene.

pub mod calibration;
pub mod chart;
mod choices;
pub mod export;
mod figure;
pub mod floating;
pub mod import;
pub mod ledger;
mod legend;
mod overlays;
pub mod plots;
pub mod see;
pub mod sweep;

use bevy::prelude::*;
pub use see::{Stopwatch, seconds};

use crate::editor::document::Document;
use crate::lab::live::Charts;
use crate::model::{Lab, Match};
use crate::render::Peaks;
use crate::tools::camera::Viewport;
use crate::tools::{Layout, Panel};

/// A window of fewer points has too little room for the scene beside a panel.
const CRAMPED: f64 = 1000.0;

/// Each scene that is opened gets a clean bench, and the results of its sweep or else its plots are shown. In a game or a small window,
/// they wait to be asked for.
pub fn set_up(world: &mut World, mut served: Local<Option<u64>>, mut was_cramped: Local<bool>) {
    let width = world.resource::<Viewport>().window.x / world.resource::<Layout>().text_size;
    let (number, cramped) = (world.resource::<Document>().number, (2.0..CRAMPED).contains(&width));
    if served.replace(number) != Some(number) {
        world.insert_resource(Stopwatch::default());
        world.insert_resource(Peaks::default());
        world.insert_resource(Charts::default());
        world.insert_resource(sweep::Bench::default());
        world.insert_resource(calibration::Bench::default());
        let is_game = world.resource::<Match>().is_some();
        let has_results = world
            .resource::<Lab>()
            .sweep
            .as_ref()
            .is_some_and(|plan| !plan.findings.results.is_empty());
        let panel = has_results
            .then_some(Panel::Sweep)
            .or(plots::any_docked(world).then_some(Panel::Plots))
            .filter(|_| !cramped && !is_game);
        let mut layout = world.resource_mut::<Layout>();
        (layout.panel, layout.menu, layout.described) = (panel, None, !is_game);
    }
    if !std::mem::replace(&mut *was_cramped, cramped) && cramped {
        world.resource_mut::<Layout>().panel = None;
    }
}
