//! Elastic impacts never end if a body is jammed, with no room to move. An impact has *stalled* if it follows another
//! of the same bodies with no movement between. Once too many have, the bodies of the jam lose their bounce for
//! the rest of the substep.

use crate::kernels::body::Body;
use crate::kernels::rules::Rules;

/// A body that has had fewer impacts than this in the substep is no part of a jam.
const FEW_IMPACTS: u32 = 8;
/// An impact that rods or joints pass on, or that takes all its iterations, is about as much work as so many of two balls.
pub const COST_IF_HARD: usize = 32;
/// One of a corner is more still, since every pair of two whole outlines is then predicted again.
pub const COST_OF_CORNER: usize = 256;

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
        let is_caught = |body: &Body| !body.is_movable() || body.impacts >= FEW_IMPACTS;
        if self != Self::None && bodies.into_iter().all(is_caught) { self } else { Self::None }
    }
}

#[inline]
pub fn stalled_impacts_allowed(bodies: usize, rules: &Rules) -> usize {
    rules.stalled_impacts.max(2048 * rules.impact_budget as usize) + 32 * bodies
}
