//! Where an impact ends and a resting contact begins.
//!
//! No threshold here is in metres or seconds. Each follows from a radius, a force or the substep,
//! so that beads and planets behave alike.

use bevy::math::DVec2;

use super::body::{Body, Material};
use crate::model::Support;

/// Surfaces touch when the gap or overlap is within this share of the smaller radius.
pub const SLOP: f64 = 1e-3;

/// A bounce is too small to follow once it lasts less than this many substeps.
const SHORTEST_BOUNCE: f64 = 4.0;

/// The deepest that a resting contact may be entered in one substep, in radii.
pub const MAX_PENETRATION: f64 = 0.1;

/// A body that has had fewer impacts than this in the substep is no part of a jam.
const FEWEST_IN_JAM: u32 = 8;

/// What holds for every contact in a substep.
#[derive(Clone, Copy, Debug, Default)]
pub struct Rules {
    pub step: f64,
    pub substep: f64,
    /// The share of a substep's contact impulse that is given before the flight.
    pub lead: f64,
    /// The iterations that a kick can afford.
    pub budget: u32,
    /// The same figure, lowered as balls are struck in the substep. The limits on impacts follow from it.
    pub impact_budget: u32,
    /// The most that this may be, times the number of balls struck.
    pub contact_work: u32,
    /// How many impacts may follow each other in a substep with no movement between, at the least. It is zero after a jam.
    pub stalled_impacts: usize,
    /// Whether there were more of those in this substep.
    pub has_jammed: bool,
    /// The iterations that each kick needs, if its buried contacts are solved as a pile. It need not
    /// be whole, so that the pile's stiffness changes smoothly.
    pub pile_iterations: Option<f64>,
    pub world: Material,
    /// Balls that meet stick, until the end of the step makes them one.
    pub merging: bool,
}

impl Rules {
    pub fn is_piled(&self) -> bool {
        self.pile_iterations.is_some()
    }

    /// How many plain iterations those of a kick are worth. A contact's stiffness is in proportion.
    pub fn stiffness(&self) -> f64 {
        self.pile_iterations.map_or(self.budget.into(), |iterations| iterations * iterations)
    }

    pub fn material(&self, a: &Body, b: &Body) -> Material {
        a.material.meeting(b.material, self.world)
    }

    pub fn are_elastic(&self, a: &Body, b: &Body) -> bool {
        self.material(a, b).restitution >= 1.0
    }

    /// The speed of a bounce too small to follow, under an acceleration that presses two surfaces
    /// together. A bounce at speed v lasts 2 v / pressing.
    pub fn smallest_bounce(&self, pressing: f64) -> f64 {
        SHORTEST_BOUNCE / 2.0 * self.substep * pressing
    }

    /// The speed that sinks two bodies a tenth of a radius into each other in a substep. Anything
    /// faster must be an impact, or it might tunnel.
    pub fn tunnelling_speed(&self, a: &Body, b: &Body) -> f64 {
        MAX_PENETRATION * a.radius.min(b.radius) / self.substep
    }

    /// The restitution threshold: the speed below which two bodies settle and do not bounce.
    /// It is zero when nothing presses them together, so the slowest free collision is exact.
    pub fn resting_speed(&self, a: &Body, b: &Body, normal: DVec2) -> f64 {
        let threshold = self.smallest_bounce(pressing(a, b, normal)) + push_out_speed(a, b);
        // Deep in a lossy pile, a blow dies in countless tiny impacts that no one would see.
        if a.is_buried() && b.is_buried() && self.material(a, b).restitution < 1.0 {
            threshold.max(self.tunnelling_speed(a, b) / f64::from(self.budget).powi(2))
        } else {
            threshold
        }
    }

    /// A relative speed that rounding alone can explain: in the velocities of two bodies that move as one, or
    /// in their positions over a step. A blow leaves such speeds behind in a row, and they must not bounce.
    #[inline]
    pub fn rounding_speed(&self, a: &Body, b: &Body) -> f64 {
        let of_velocities = 1e-11 * (a.motion.velocity.abs() + b.motion.velocity.abs());
        (of_velocities + 1e-14 / self.step * (a.position.abs() + b.position.abs())).max_element()
    }

    /// Lossy impacts can crowd into infinitely many in a finite time ("inelastic collapse"). Once
    /// two bodies have each had their share in a substep, a resting contact takes over between them.
    pub fn is_collapsing(&self, body: &Body) -> bool {
        !body.is_movable() || body.impacts >= 4 * self.impact_budget
    }

    /// The relax pass records a body's support afresh. Its push-out speed halves in each substep, until it is negligible.
    #[inline]
    pub fn support_after_flight(&self, body: &Body) -> Support {
        let Support { push_out, is_wedged, .. } = body.support;
        let push_out =
            if push_out * self.substep > 1e-9 * body.radius { push_out / 2.0 } else { 0.0 };
        Support {
            push_out,
            is_wedged,
            is_collapsing: self.is_collapsing(body),
            is_jammed: self.has_jammed && is_in_jam(body),
            ..Support::default()
        }
    }
}

/// If a substep has a jam, whether a body is part of it.
#[inline]
pub fn is_in_jam(body: &Body) -> bool {
    !body.is_movable() || body.impacts >= FEWEST_IN_JAM
}

/// How fast two bodies accelerate toward each other, counting what holds them up: g for a ball
/// over a floor or a pile, and zero for two balls that fall together.
pub fn pressing(a: &Body, b: &Body, normal: DVec2) -> f64 {
    (held(a) - held(b)).dot(normal).max(0.0)
}

/// A body's acceleration, with what holds it up.
#[inline]
pub fn held(body: &Body) -> DVec2 {
    body.pull + body.support.acceleration
}

/// The speed that pushing out of overlaps may give two bodies, since the pushes add up along a row.
/// Such motion is not physical, and must not bounce.
pub fn push_out_speed(a: &Body, b: &Body) -> f64 {
    12.0 * (a.support.push_out + b.support.push_out)
}
