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
pub mod swinging;

use bevy::math::DVec3;

use super::body::Body;
use super::rules::Rules;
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
    pub weakest: Option<Overload>,
    /// The impulse through each row.
    loads: Vec<(RowIndex, f64)>,
}

/// A row of this articulation, or else of the distance constraints.
#[derive(Clone, Copy, Debug)]
struct RowIndex {
    articulation: Option<u32>,
    row: usize,
}

/// A link that can break, or a motor of limited strength, is rigid only up to the impulse that its greatest force
/// gives in a substep.
#[derive(Clone, Copy, Debug)]
pub struct Overload {
    /// What a blow asks of it, as a share of that impulse.
    pub share: f64,
    index: RowIndex,
}

impl Reaction {
    fn note(&mut self, index: RowIndex, impulse: f64, share: f64) {
        self.loads.push((index, impulse));
        if share > self.weakest.map_or(0.0, |weakest| weakest.share) {
            self.weakest = Some(Overload { share, index });
        }
    }
}

/// A kick may pass this many times a link's breaking force, which breaks it, and no more.
const MAX_OVERLOAD: f64 = 1.001;

impl Constraints {
    pub fn is_empty(&self) -> bool {
        self.distance.is_empty() && self.articulations.each.is_empty()
    }

    /// Whether rods or joints may pass on a blow to this body.
    #[inline]
    pub fn holds(&self, body: u32) -> bool {
        !self.distance.rods.at(body).is_empty() || self.articulations.holds(body)
    }

    /// To these impulses on bodies, at a time of the flight. A joint's limit can only push, so it answers only a blow
    /// that `is_one_way`.
    pub fn reaction(
        &mut self,
        blow: &[(u32, DVec3)],
        is_one_way: bool,
        (bodies, now): (&[Body], f64),
        rules: &Rules,
    ) -> Reaction {
        let mut reaction = self.articulations.reaction(blow, is_one_way, bodies, rules.substep);
        self.distance.react(blow, bodies, now, &mut reaction);
        reaction
    }

    /// Adds a reaction, to a blow of this size, to the forces that its links report.
    pub fn record(&mut self, reaction: &Reaction, size: f64) {
        for &(RowIndex { articulation, row }, impulse) in &reaction.loads {
            match articulation {
                Some(number) => {
                    self.articulations.each[number as usize].record_blow(row, impulse * size)
                }
                None => self.distance.record_blow(row, impulse * size),
            }
        }
    }

    /// It passes on no more blows in this flight. A link then breaks at the end of the substep.
    pub fn give_way(&mut self, overload: Overload) {
        let RowIndex { articulation, row } = overload.index;
        match articulation {
            Some(number) => self.articulations.each[number as usize].give_way(row),
            None => self.distance.give_way(row),
        }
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
    /// The most that one kick may pass through it.
    fn breaking_impulse(&self, rules: &Rules) -> f64 {
        MAX_OVERLOAD * self.strongest * rules.lead * rules.substep
    }

    pub fn bodies<'a>(&self, balls: &'a [Body]) -> [&'a Body; 2] {
        [&balls[self.ends[0] as usize], &balls[self.ends[1] as usize]]
    }

    pub fn span(&self, balls: &[Body]) -> Span {
        Span::between(self.bodies(balls).map(|ball| ball.position))
    }
}
