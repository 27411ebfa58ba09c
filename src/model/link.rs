//! The components of a link: a spring, a rod or a string between two balls.

use bevy::math::DVec2;
use bevy::prelude::Component;

use super::{Id, Rgb};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum LinkKind {
    #[default]
    Spring,
    /// Keeps its length.
    Rod,
    /// Keeps within its length, and goes slack.
    String,
}

impl LinkKind {
    pub const ALL: [Self; 3] = [Self::Spring, Self::Rod, Self::String];

    /// As a scene spells it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Spring => "spring",
            Self::Rod => "rod",
            Self::String => "string",
        }
    }
}

/// How a link is drawn.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Look {
    /// A coil, a bar or a cord, by its kind.
    #[default]
    Plain,
    Cord,
    /// Where three of these make a triangle, it is filled in.
    Sheet,
    Hidden,
}

/// A link has no mass.
#[derive(Component, Clone, Debug, Default, PartialEq)]
pub struct Link {
    /// A file does not hold it.
    pub id: Id,
    pub name: String,
    pub kind: LinkKind,
    /// The ids of its two balls.
    pub ends: [Id; 2],
    /// A pinned ball that a string runs over.
    pub pulley: Option<Id>,
    /// The radians that it winds round that, anticlockwise from its first end to its second.
    pub wrap: f64,
    /// At rest, in m.
    pub length: f64,
    /// Of a spring, in N/m and N·s/m.
    pub stiffness: f64,
    pub damping: f64,
    /// Whether other balls hit it.
    pub solid: bool,
    pub breaking_strain: Option<f64>,
    pub breaking_force: Option<f64>,
    pub look: Look,
    pub color: Option<Rgb>,
}

impl Link {
    /// The balls without which it cannot be.
    pub fn balls(&self) -> impl Iterator<Item = Id> {
        self.ends.into_iter().chain(self.pulley)
    }
}

/// What a link last carried. The solver takes this from one step to the next.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq)]
pub struct Tension {
    /// In N, as a mean over the last step. It is negative in compression.
    pub mean: f64,
    /// The same in the last substep, which is the first guess of the next.
    pub warm_start: f64,
    /// The relative velocity of a spring's ends a substep ago, in m/s.
    pub last_velocity: Option<DVec2>,
}
