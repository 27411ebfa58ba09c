//! What the user is pointing at or holding.

use bevy::math::DVec2;
use bevy::prelude::{Deref, DerefMut, Resource};

use super::Id;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Item {
    Ball(Id),
    Wall(Id),
    Link(Id),
    Bottle(Id),
    Water(Id),
}

#[derive(Resource, Clone, Copy, Debug, Default, Deref, DerefMut)]
pub struct Selection(pub Option<Item>);

/// A ball being pulled toward the pointer.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Grip {
    pub ball: Id,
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
