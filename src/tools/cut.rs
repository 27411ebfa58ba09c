//! The Cut tool: removes every link that its stroke crosses.

use bevy::math::DVec2;
use bevy::prelude::*;

use super::{Drag, Sketch, pick};
use crate::editor::{self, Edit};
use crate::model::Item;

/// How many of the stroke's latest points are shown.
const TRAIL: usize = 12;

pub struct Cut {
    last: DVec2,
}

impl Cut {
    pub fn start(world: &mut World, at: DVec2) -> Self {
        world.resource_mut::<Sketch>().line = vec![at];
        Self { last: at }
    }
}

impl Drag for Cut {
    fn moved(&mut self, world: &mut World, to: DVec2) {
        let from = std::mem::replace(&mut self.last, to);
        let line = &mut world.resource_mut::<Sketch>().line;
        line.push(to);
        line.drain(..line.len().saturating_sub(TRAIL));
        let crossed = pick::links_where(world, |_, stretch| stretch.is_crossed(from, to));
        if !crossed.is_empty() {
            editor::edit(world, Edit::Remove(crossed.into_iter().map(Item::Link).collect()));
        }
    }
}
