//! Experiments: what to record, the charts of it, measured tables, and sweeps.

pub mod chart;
pub mod job;
pub mod live;
pub mod names;
mod overlays;
pub mod periods;
mod speeds;
pub mod sweep;
pub mod table;
#[cfg(test)]
mod tests;
pub mod traces;
pub mod trial;

use bevy::prelude::*;

use crate::editor;

pub fn plugin(app: &mut App) {
    app.add_systems(
        Update,
        (
            traces::choose.before(editor::play),
            (traces::backfill, periods::watch_plots).chain().after(editor::play),
        ),
    );
}
