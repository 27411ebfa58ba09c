//! Springs, rods, strings and joints.
//!
//! A link from centre to centre turns nothing, and a cloth has thousands. If it is a spring that the
//! substeps can follow, it is an explicit force, in [`springs`]. A rod, a string or a stiffer spring is a
//! distance constraint: its force is whatever gives it the right length at the end of the substep, and
//! [`distance`] solves for that. Joints, and links with anchors or pulleys, also turn their bodies. Those
//! that are connected form an [`articulation`], which is solved by the same two kicks.

pub mod articulation;
pub mod articulations;
pub mod distance;
pub mod equations;
pub mod forests;
pub mod island;
pub mod route;
pub mod span;
pub mod springs;

use bevy::math::DVec3;

use super::body::Body;
use crate::model::{LinkKind, Tension};
use articulations::Articulations;
use distance::DistanceConstraints;
use span::Span;

#[derive(Default)]
pub struct Constraints {
    pub distance: DistanceConstraints,
    pub articulations: Articulations,
}

/// What rigid rods and joints do in answer to a blow.
#[derive(Clone, Debug, Default)]
pub struct Reaction {
    /// On each body: x, y and the moment.
    pub impulses: Vec<(u32, DVec3)>,
    /// The work that motors do to keep their speed.
    pub motor_work: f64,
}

impl Constraints {
    pub fn is_empty(&self) -> bool {
        self.distance.is_empty() && self.articulations.each.is_empty()
    }

    /// Whether rods or joints may pass on a blow to this body.
    #[inline]
    pub fn holds(&self, body: u32) -> bool {
        !self.distance.rods.at(body).is_empty() || self.articulations.holds(body)
    }

    /// To these impulses on bodies, at a time of the flight.
    pub fn reaction(&mut self, blow: &[(u32, DVec3)], bodies: &[Body], now: f64) -> Reaction {
        let mut reaction = self.articulations.reaction(blow);
        reaction.impulses.extend(self.distance.reaction(blow, bodies, now));
        reaction
    }
}

/// A link as the solver sees it during a step.
#[derive(Clone, Copy, Debug, Default)]
pub struct Joint {
    pub id: u32,
    pub kind: LinkKind,
    /// Indices of bodies.
    pub ends: [u32; 2],
    pub length: f64,
    pub stiffness: f64,
    pub damping: f64,
    pub solid: bool,
    /// A spring breaks beyond this length, and a rod or a string beyond this force.
    pub longest: f64,
    pub strongest: f64,
    pub broken: bool,
    pub tension: Tension,
    /// The impulse of its tension in this step.
    pub impulse: f64,
}

impl Joint {
    pub fn bodies<'a>(&self, balls: &'a [Body]) -> [&'a Body; 2] {
        [&balls[self.ends[0] as usize], &balls[self.ends[1] as usize]]
    }

    pub fn span(&self, balls: &[Body]) -> Span {
        Span::between(self.bodies(balls).map(|ball| ball.position))
    }
}
