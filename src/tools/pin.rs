//! The Pin tool: a click pins a ball, or frees a pinned one.

use bevy::math::DVec2;
use bevy::prelude::*;

use super::pick;
use crate::editor::{self, Edit};

pub fn toggle(world: &mut World, at: DVec2) {
    if let Some(mut ball) = pick::ball_or_knot_at(world, at).and_then(|id| editor::ball(world, id))
    {
        ball.roles.pinned ^= true;
        editor::edit(world, Edit::Ball(ball));
    }
}
