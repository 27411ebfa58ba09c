//! All that a world needs in order to be stepped: the physics, the plugins on top of it, and whatever
//! a user's program adds.

use std::sync::OnceLock;

use bevy::ecs::schedule::SingleThreadedExecutor;
use bevy::prelude::*;

use crate::model::{About, Lab, Match, ViewSettings};
use crate::{physics, tabletop};

/// It goes into every world, since a rewind, a sweep and a clip each step a copy of the scene.
pub static EXTENSION: OnceLock<fn(&mut App)> = OnceLock::new();

pub fn plugin(app: &mut App) {
    app.init_resource::<About>()
        .init_resource::<ViewSettings>()
        .init_resource::<Lab>()
        .init_resource::<Match>()
        .add_plugins((physics::plugin, tabletop::plugin));
    if let Some(extend) = EXTENSION.get() {
        extend(app);
    }
}

/// An empty world that can be stepped, with no window.
pub fn headless_world() -> World {
    let mut app = App::empty();
    app.add_plugins(plugin);
    app.edit_schedule(FixedUpdate, |schedule| {
        _ = schedule.set_executor(SingleThreadedExecutor::new())
    });
    std::mem::take(app.world_mut())
}
