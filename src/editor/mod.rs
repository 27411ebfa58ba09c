//! The scene that is open: editing it, undoing, playing it, and keeping it safe.

mod bottles;
pub mod document;
mod edit;
pub mod history;
mod items;
pub mod keeper;
mod notice;
#[cfg(test)]
mod pile_tests;
mod playback;
pub mod preferences;
pub mod recovery;
pub mod reload;
mod rework;
mod rules;
mod snapshot;
pub mod timeline;

use bevy::prelude::*;

pub use edit::{Edit, as_move, edit, edit_lab};
pub use items::{assembly, ball, bottle, link, part, wall};
pub use notice::Notice;
pub use playback::play;
pub use rework::Rework;
pub use snapshot::Snapshot;

use crate::measure::Recording;
use crate::model::{Playback, Selection};

pub fn plugin(app: &mut App) {
    app.init_resource::<document::Document>()
        .init_resource::<history::History>()
        .init_resource::<recovery::Recovery>()
        .init_resource::<keeper::Keeper>()
        .init_resource::<Recording>()
        .init_resource::<timeline::Timeline>()
        .init_resource::<Notice>()
        .init_resource::<preferences::Preferences>()
        .init_resource::<reload::Watch>()
        .init_resource::<Playback>()
        .init_resource::<Selection>()
        .add_systems(Update, (reload::open_if_changed, playback::play).chain())
        .add_systems(Last, recovery::keep_up);
}
