//! The Grab tool on a bottle: a drag carries it, or with Shift turns it about the middle of its base.

use bevy::math::{DVec2, DVec3};
use bevy::prelude::*;

use super::{Drag, Pointer, pick, tilt};
use crate::editor;
use crate::kernels::geometry::{Pose, Region};
use crate::maths;
use crate::model::{Clock, Enclosure, Id, Item, Selection};

pub struct Carry {
    bottle: Id,
    /// Where the pointer would have it.
    place: DVec3,
    last: DVec2,
    dragged: bool,
}

impl Carry {
    pub fn start(world: &mut World, at: DVec2) -> Option<Self> {
        let bottle = pick::bottle_at(world, at)?;
        world.insert_resource(Selection::of([Item::Bottle(bottle)]));
        let place = editor::bottle(world, bottle)?.place(world.resource::<Clock>().time);
        Some(Self { bottle, place, last: at, dragged: false })
    }
}

impl Drag for Carry {
    fn moved(&mut self, world: &mut World, to: DVec2) {
        self.dragged |= pick::is_drag(world, self.last, to);
        let Some(bottle) = editor::bottle(world, self.bottle).filter(|_| self.dragged) else {
            return;
        };
        let (from, base) = (std::mem::replace(&mut self.last, to), self.place.truncate());
        if !world.resource::<Pointer>().shift {
            self.place += (to - from).extend(0.0);
        } else if pick::is_drag(world, base, from) && pick::is_drag(world, base, to) {
            self.place.z += maths::angle_between(from - base, to - base);
        }
        // While paused nothing stops the hand, so it is kept within the arena.
        let (pose, mut place) = (Pose::of(self.place), self.place);
        let outline = Region::of_points(bottle.inside().into_iter().map(|point| pose.place(point)));
        if let Some((arena, outline)) = world.resource::<Enclosure>().zip(outline) {
            place += (arena.size - outline.max).min(DVec2::ZERO).max(-outline.min).extend(0.0);
        }
        tilt::steer(world, self.bottle, place);
    }
}
