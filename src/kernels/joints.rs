//! Springs, rods and strings.
//!
//! A spring that the substeps can follow is an explicit force, in [`springs`]. A rod, a string or a
//! stiffer spring is a distance constraint: its force is whatever gives it the right length at the
//! end of the substep, and [`distance`] solves for that.

pub mod chains;
pub mod distance;
pub mod island;
pub mod span;
pub mod springs;

use super::body::Body;
use crate::model::{LinkKind, Tension};
use span::{Pulley, Span};

/// A link as the solver sees it during a step.
#[derive(Clone, Copy, Debug)]
pub struct Joint {
    pub id: u32,
    pub kind: LinkKind,
    /// Indices of bodies.
    pub ends: [u32; 2],
    pub pulley: Option<Pulley>,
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
        self.ends.map(|end| &balls[end as usize])
    }

    pub fn span(&self, balls: &[Body]) -> Span {
        Span::between(self.bodies(balls).map(|ball| ball.position), self.pulley)
    }
}
