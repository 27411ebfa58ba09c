//! Elastic impacts never end if a body is jammed, with no room to move. An impact has *stalled* if it follows another
//! of the same bodies with no movement between. Once too many have, the bodies of the jam lose their bounce for
//! the rest of the substep. In the next one, resting contacts join those of them that touch.

use crate::kernels::body::Body;
use crate::kernels::collision::neighbours::PairKey;
use crate::kernels::rules::{Rules, is_in_jam};

/// What it took to resolve some impacts together.
#[derive(Clone, Copy, Debug, Default)]
pub struct Effort {
    /// One for each contact in each iteration, and one for each body that its joints reach.
    pub corrections: usize,
    /// If rods or joints have passed them on, to how many bodies.
    pub reached: Option<usize>,
}

impl Effort {
    /// Stalled impacts are counted by their work, so that any jam is found in about the same time. The unit is a lone
    /// impact of two balls. One of a corner is the dearest, since every pair of two whole outlines is then predicted again.
    #[inline]
    pub fn cost(self, keys: &[PairKey]) -> usize {
        let of_prediction = |key: &PairKey| match key {
            _ if key.is_of_corners() => 256,
            _ if key.is_of_plates() => 4,
            _ => 1,
        };
        let of_joints = self.reached.map_or(0, |bodies| 32 + 8 * bodies);
        keys.iter().map(of_prediction).sum::<usize>() + of_joints + self.corrections / 8
    }
}

/// What is done about bodies that keep hitting each other.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Jam {
    None,
    /// Restitution is zero, and only impacts fast enough to tunnel are resolved.
    Inelastic,
    /// The jam persists, so the rest of the substep is left to the resting contacts.
    SkipImpacts,
}

impl Jam {
    /// After so many stalled impacts in a substep, among so many bodies.
    #[inline]
    pub fn after(stalled: usize, bodies: usize, rules: &Rules) -> Self {
        match stalled_impacts_allowed(bodies, rules) {
            allowed if stalled < allowed => Self::None,
            allowed if stalled < 2 * allowed => Self::Inelastic,
            _ => Self::SkipImpacts,
        }
    }

    /// As it applies to two bodies, so that a jam does not spoil the impacts far from it.
    #[inline]
    pub fn between(self, bodies: [&Body; 2]) -> Self {
        if self != Self::None && bodies.into_iter().all(is_in_jam) { self } else { Self::None }
    }
}

#[inline]
pub fn stalled_impacts_allowed(bodies: usize, rules: &Rules) -> usize {
    rules.stalled_impacts.max(2048 * rules.impact_budget as usize) + 32 * bodies
}
