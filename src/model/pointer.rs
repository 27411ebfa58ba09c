//! What the user is pointing at or holding.

use std::collections::BTreeSet;

use bevy::math::DVec2;
use bevy::prelude::{Deref, DerefMut, Resource};

use super::Id;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Item {
    Ball(Id),
    Wall(Id),
    Link(Id),
    Bottle(Id),
    Water(Id),
    Instrument(Id),
}

#[derive(Resource, Clone, Debug, Default, PartialEq, Deref, DerefMut)]
pub struct Selection(pub BTreeSet<Item>);

impl Selection {
    pub fn of(items: impl IntoIterator<Item = Item>) -> Self {
        Self(items.into_iter().collect())
    }

    /// What is selected, if that is just one thing.
    pub fn only(&self) -> Option<Item> {
        self.first().copied().filter(|_| self.len() == 1)
    }

    pub fn toggle(&mut self, item: Item) {
        if !self.remove(&item) {
            self.insert(item);
        }
    }
}

/// A ball being pulled toward the pointer.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Grip {
    pub ball: Id,
    /// Where it is held, from its centre in its own axes.
    pub anchor: DVec2,
    pub target: DVec2,
    /// Beyond this distance from the target the pull grows no stronger.
    pub reach: f64,
}

#[derive(Resource, Clone, Copy, Debug, Default, Deref, DerefMut)]
pub struct Hand(pub Option<Grip>);

/// A spoon on its way through the water.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stroke {
    pub centre: DVec2,
    pub radius: f64,
    pub velocity: DVec2,
}

#[derive(Resource, Clone, Copy, Debug, Default, Deref, DerefMut)]
pub struct Spoon(pub Option<Stroke>);
