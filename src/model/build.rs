//! What makes a body more than a plain ball: a shape with corners, a moment of its own, or a path.

use bevy::math::DVec2;
use bevy::prelude::Component;

use super::{Constants, Roles};

/// Few bodies have this component. A box or a polygon has all the components of a ball besides, and its
/// `Radius` reaches to its farthest corner.
#[derive(Component, Clone, Debug, Default, PartialEq)]
pub struct Build {
    pub plate: Option<Plate>,
    /// In kg·m² about the centre of mass, in place of the shape's own.
    pub moment: Option<f64>,
    pub path: Course,
}

pub fn follows_path(build: Option<&Build>) -> bool {
    build.is_some_and(|build| build.path.is_set())
}

impl Roles {
    /// Whether forces and contacts can move the body.
    pub fn is_movable(&self, build: Option<&Build>) -> bool {
        !self.pinned && !follows_path(build)
    }
}

/// A uniform plate, before it is turned.
#[derive(Clone, Debug, PartialEq)]
pub enum Plate {
    /// Its width and height.
    Box(DVec2),
    /// Its corners, from its centre of mass.
    Polygon(Vec<DVec2>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum BodyKind {
    Ball,
    Box,
    Polygon,
}

impl BodyKind {
    pub const ALL: [Self; 3] = [Self::Ball, Self::Box, Self::Polygon];

    pub fn of(build: Option<&Build>) -> Self {
        match build.and_then(|build| build.plate.as_ref()) {
            None => Self::Ball,
            Some(Plate::Box(_)) => Self::Box,
            Some(Plate::Polygon(_)) => Self::Polygon,
        }
    }

    /// As a scene spells it.
    pub fn name(self) -> &'static str {
        ["ball", "box", "polygon"][self as usize]
    }
}

/// A scene's `path`: formulas of `t` that are added to a pose, in m and degrees. An empty one adds nothing.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Course {
    pub x: String,
    pub y: String,
    pub angle: String,
    /// A copy of the scene's, if it is set.
    pub constants: Constants,
}

impl Course {
    pub fn parts(&self) -> [&str; 3] {
        [self.x.trim(), self.y.trim(), self.angle.trim()]
    }

    pub fn bind(&mut self, constants: &Constants) {
        self.constants = if self.is_set() { constants.clone() } else { Constants::default() };
    }

    pub fn is_set(&self) -> bool {
        self.parts() != [""; 3]
    }
}
