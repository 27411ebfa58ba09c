//! How new things get their ids and their places in the scene's order.

use bevy::prelude::Resource;

use super::{Bottle, Id};

/// The next unused numbers. They only grow, so a removed ball's id does not pass to a new one.
#[derive(Resource, Clone, Copy, Default)]
pub struct Counters {
    /// Of bottles and water too.
    pub ball: u32,
    pub wall: u32,
    pub link: u32,
    pub rank: u64,
}

/// The first above all those of these bodies, which are balls, water or else bottles. Unlike a counter, it does not
/// depend on what a rewind has undone.
pub fn next_body_id<'a>(bodies: impl Iterator<Item = (Option<&'a Id>, Option<&'a Bottle>)>) -> u32 {
    let ids = bodies.filter_map(|(id, bottle)| id.copied().or_else(|| bottle?.id));
    ids.map(|id| id.0.saturating_add(1)).max().unwrap_or_default()
}
