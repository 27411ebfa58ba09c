//! Billiards and the bottle flip. The physics is the ordinary one: a move is an edit, and a referee
//! only watches each step. So a game can be saved, undone, rewound and measured like any scene.

pub mod aim;
pub mod billiards;
mod eight_ball;
pub mod flip;
pub mod opponent;
#[cfg(test)]
mod tests;

use bevy::prelude::*;

use crate::editor;
use crate::physics::AfterStep;

pub fn plugin(app: &mut App) {
    app.add_plugins(referees).init_resource::<opponent::Opponent>().add_systems(
        Update,
        (opponent::take_turn.before(editor::play), flip::pause_at_verdict.after(editor::play)),
    );
}

/// All that a game needs to be judged, with no window.
pub fn referees(app: &mut App) {
    app.add_systems(AfterStep, (billiards::watch, flip::watch).chain());
}

/// An empty world that can be stepped, and whose game is judged.
pub fn refereed_world() -> World {
    let mut app = App::empty();
    app.add_plugins((crate::simulation::plugin, referees));
    std::mem::take(app.world_mut())
}
