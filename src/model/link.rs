//! The components of a link between two bodies: a spring, a rod, a string or a joint.

use bevy::math::{DVec2, DVec3};
use bevy::prelude::{Component, Resource};

use super::{Id, Rgb, Subject};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum LinkKind {
    #[default]
    Spring,
    /// Keeps its length.
    Rod,
    /// Keeps within its length, and goes slack.
    String,
    Hinge,
    Slider,
    Weld,
    Gear,
}

impl LinkKind {
    pub const ALL: [Self; 7] =
        [Self::Spring, Self::Rod, Self::String, Self::Hinge, Self::Slider, Self::Weld, Self::Gear];

    /// Whether it has no length. Two bodies that share a joint do not collide.
    pub fn is_joint(self) -> bool {
        self >= Self::Hinge
    }

    /// Whether it holds a length.
    pub fn is_inextensible(self) -> bool {
        matches!(self, Self::Rod | Self::String)
    }

    /// As a scene spells it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Spring => "spring",
            Self::Rod => "rod",
            Self::String => "string",
            Self::Hinge => "hinge",
            Self::Slider => "slider",
            Self::Weld => "weld",
            Self::Gear => "gear",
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
    /// The ids of its two bodies. The first of a joint may be [`Id::WORLD`].
    pub ends: [Id; 2],
    /// A point on each, from its centre of mass in its own axes.
    pub anchors: [DVec2; 2],
    /// The balls that a string runs over, from its first end to its second.
    pub pulleys: Vec<Pulley>,
    /// Only a joint has these.
    pub joint: Option<Box<JointSettings>>,
    /// At rest, in m.
    pub length: f64,
    /// Of a spring, in N/m and N·s/m, or of the torsion spring of a hinge, in N·m/rad and N·m·s/rad.
    pub stiffness: f64,
    pub damping: f64,
    /// Whether other balls hit it.
    pub solid: bool,
    pub breaking_strain: Option<f64>,
    pub breaking_force: Option<f64>,
    pub look: Look,
    pub color: Option<Rgb>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pulley {
    pub ball: Id,
    /// The radians that the string winds round it, anticlockwise from the body before it to the body after.
    pub wrap: f64,
}

/// What a hinge, a slider, a weld or a gear is set to. A joint's *travel* is the angle that a hinge has
/// turned, in radians, or the distance that a slider has gone.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct JointSettings {
    /// The second body's angle less the first's, when the joint was made.
    pub rest_angle: f64,
    /// The direction of a slider, in the first body's axes.
    pub along: DVec2,
    /// The least and the most travel.
    pub limits: Option<DVec2>,
    /// The rate of travel that its motor keeps up, and the most torque or force that it has for that.
    pub speed: Option<f64>,
    pub strength: Option<f64>,
    /// Whether the motor runs only while an arrow key is held.
    pub arrow_keys: bool,
    /// Steady, in N·m.
    pub torque: f64,
    /// A torque of this size the way that the hinge is turning, as in a clock.
    pub escapement: f64,
    /// The second body's spin over the first's, in a gear.
    pub ratio: f64,
}

impl Link {
    pub fn of_kind(kind: LinkKind) -> Self {
        Self { kind, joint: kind.is_joint().then(Box::default), ..Self::default() }
    }

    /// The bodies without which it cannot be.
    pub fn bodies(&self) -> impl Iterator<Item = Id> {
        let ends = self.ends.into_iter().filter(|&end| end != Id::WORLD);
        ends.chain(self.pulleys.iter().map(|pulley| pulley.ball))
    }

    pub fn subject(&self) -> Subject {
        if self.kind.is_joint() { Subject::Joint(self.id) } else { Subject::Link(self.id) }
    }

    pub fn settings(&self) -> JointSettings {
        self.joint.as_deref().copied().unwrap_or_default()
    }

    /// Whether it runs straight from centre to centre, and so turns nothing.
    pub fn is_central(&self) -> bool {
        !self.kind.is_joint() && self.pulleys.is_empty() && self.anchors == [DVec2::ZERO; 2]
    }
}

/// The way that the arrow keys are driving the motors that obey them: 1 for right, −1 for left.
#[derive(Resource, Clone, Copy, Debug, Default, PartialEq)]
pub struct Throttle(pub f64);

/// What a link last carried. The solver takes this from one step to the next.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq)]
pub struct Tension {
    /// In N, as a mean over the last step. It is negative in compression.
    pub mean: f64,
    /// The same in the last substep, which is the first guess of the next.
    pub warm_start: f64,
    /// The relative velocity of a spring's ends a substep ago, in m/s.
    pub last_velocity: Option<DVec2>,
    /// The mean force and torque of a joint on its second body. The torque is about the joint.
    pub reaction: DVec3,
}
