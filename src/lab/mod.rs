//! Experiments: what to record, the charts of it, measured tables, sweeps, and fitting a scene to data.

pub mod axis;
pub mod calibration;
pub mod chart;
mod curves;
mod event;
pub mod job;
pub mod live;
pub mod measure;
pub mod names;
pub mod overlays;
pub mod periods;
mod speeds;
pub mod sweep;
pub mod table;
mod tally;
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
