//! All the components of one body, as plain data.

use bevy::math::DVec2;

use super::*;

/// A ball, or by its `build` a box or a polygon.
#[derive(Clone, Debug, PartialEq)]
pub struct Ball {
    /// `None` until the ball is part of a scene.
    pub id: Option<Id>,
    pub position: DVec2,
    pub velocity: DVec2,
    pub turning: Turning,
    pub roll: DVec2,
    pub radius: f64,
    pub mass: f64,
    pub inertia: Inertia,
    pub force: DVec2,
    pub drive: Drive,
    pub poles: Poles,
    pub surface: Surface,
    pub roles: Roles,
    pub appearance: Appearance,
    pub build: Build,
}

impl Default for Ball {
    fn default() -> Self {
        Self {
            id: None,
            position: DVec2::ZERO,
            velocity: DVec2::ZERO,
            turning: Turning::default(),
            roll: DVec2::ZERO,
            radius: 0.25,
            mass: 1.0,
            inertia: Inertia::Disc,
            force: DVec2::ZERO,
            drive: Drive::default(),
            poles: Poles::default(),
            surface: Surface::default(),
            roles: Roles::default(),
            appearance: Appearance::default(),
            build: Build::default(),
        }
    }
}
