//! The components of a bottle: a rigid container with thin walls.

use bevy::math::{DVec2, DVec3};
use bevy::prelude::Component;

use super::{Course, Id, Surface};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Shape {
    #[default]
    Bottle,
    Box,
    Cup,
}

/// `amplitude` · sin(2π `frequency` t), in m and Hz.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Shake {
    pub amplitude: DVec2,
    pub frequency: f64,
    pub until: Option<f64>,
}

impl Default for Shake {
    fn default() -> Self {
        Self { amplitude: DVec2::ZERO, frequency: 1.0, until: None }
    }
}

/// Motions that are added to a bottle's position and angle.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Script {
    /// Seconds and radians.
    pub tilt: Vec<DVec2>,
    pub shake: Shake,
    /// Seconds, x, y and radians.
    pub poses: Vec<[f64; 4]>,
    pub path: Course,
}

#[derive(Component, Clone, Debug, PartialEq)]
pub struct Bottle {
    /// `None` until it is part of a scene.
    pub id: Option<Id>,
    pub name: String,
    pub motion: BottleMotion,
    pub size: DVec2,
    pub shape: Shape,
    /// Takes the place of the shape, unless it is empty.
    pub profile: Vec<DVec2>,
    pub sealed: bool,
    pub free: bool,
    /// Of the shell. Unset, it is that of a plastic bottle.
    pub mass: Option<f64>,
    pub moment: Option<f64>,
    pub surface: Surface,
    /// For the arrow keys, in radians and rad/s.
    pub max_tilt: f64,
    pub tilt_rate: f64,
    pub bead_radius: f64,
    pub bead_restitution: f64,
}

/// What a reset puts back.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct BottleMotion {
    /// Of the middle of the base, before the script is added.
    pub position: DVec2,
    pub angle: f64,
    /// Of the shell's centre of mass.
    pub velocity: DVec2,
    pub spin: f64,
    pub script: Script,
    /// The position and angle that the user's hand is taking it to. A file does not hold it.
    pub goal: Option<DVec3>,
}

impl Default for Bottle {
    fn default() -> Self {
        Self {
            id: None,
            name: String::new(),
            motion: BottleMotion::default(),
            size: DVec2::ONE,
            shape: Shape::default(),
            profile: Vec::new(),
            sealed: true,
            free: false,
            mass: None,
            moment: None,
            surface: Surface::default(),
            max_tilt: 0.7,
            tilt_rate: 0.6,
            bead_radius: 0.003,
            bead_restitution: 0.35,
        }
    }
}

impl Bottle {
    /// Whether forces move it just now.
    pub fn is_loose(&self) -> bool {
        self.free && self.motion.goal.is_none()
    }
}

/// What water and balls did to a bottle, as a mean over the last step. For one that is not free, that includes free bottles.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq)]
pub struct Reaction {
    /// In N.
    pub force: DVec2,
    /// In N·m, about the middle of its base.
    pub torque: f64,
}
