//! Distance constraints: rods, strings, and springs too stiff for the substep to resolve.
//!
//! The method is RATTLE (Andersen, 1983), with soft constraints. Like a resting contact, a
//! constraint gets its impulse in two kicks. The first gives it the right length at the end of the
//! substep. The second, the relax pass, removes the relative velocity along it. The scheme is
//! time-reversible, so a pendulum keeps its energy.
//!
//! With stiffness k, damping c and stretch x, the kicks under velocity Verlet are
//!
//! ```text
//! J₁ = (k x + c ū) h / 2              ū is the mean rate of stretch in the substep
//! J₂ = (k x + (k h + c) u) h / 2      u is the rate of stretch after the kick
//! ```
//!
//! where x is taken at the end of the substep. Both are implicit, so no stiffness is unstable:
//! oscillations too fast to resolve are damped, and Hooke's law still holds.

mod booking;
mod layout;
mod position_correction;

use bevy::math::DVec2;

pub(super) use booking::{JERK_THRESHOLD, STRAINED, damper_share};
pub(super) use position_correction::{MAX_CORRECTION, TOLERANCE};

use super::forests::{self, Node, Row};
use super::island::BlowBudget;
use super::span::Span;
use super::swinging::{Rates, Swinging};
use super::{Joint, Reaction, RowIndex};
use crate::kernels::body::Body;
use crate::kernels::graph::Graph;
use crate::kernels::rules::Rules;
use crate::kernels::solver::convergence::Residual;
use crate::model::LinkKind;

/// The compliance of a rod, relative to its inverse effective mass. Without it, a rope that is
/// straight between two pins would need an infinite tension.
const RIGID_COMPLIANCE: f64 = 1e-4;
/// Under tension T, a ball between links of length L oscillates transversely at up to ω² = 4 T / (m
/// L). The tension is capped so that (ω h)² stays below this, because the oscillation is unstable
/// from 4 on.
pub const STABILITY_LIMIT: f64 = 2.0;

#[derive(Clone, Copy, Debug, Default)]
struct DistanceConstraint {
    joint: u32,
    /// Σ (constraints at the ball) / m over its two balls. Along a rope it is the 4 / m of
    /// [`STABILITY_LIMIT`].
    transverse_inverse_mass: f64,
    stiffness: f64,
    damping: f64,
    /// The stretch x₀ at the start of the substep.
    stretch: f64,
    /// The bias velocity, −k x₀ / (k h + c): the mean rate of stretch at which the first kick is
    /// zero.
    bias: f64,
    /// The impulse of the stretch alone, in this kick.
    elastic: f64,
    /// The work done by the first kick.
    first_kick_work: f64,
    /// The greatest impulse that it can pass on in a blow, and whether it has had a greater.
    strongest_blow: f64,
    is_overloaded: bool,
    /// The impulse of the blows that it has passed on in the flight.
    by_blows: f64,
}

#[derive(Default)]
pub struct DistanceConstraints {
    constraints: Vec<DistanceConstraint>,
    /// One row for each constraint.
    pub(super) rows: Vec<Row>,
    /// The graph of the rods and springs, whose edges are numbered by row.
    pub(super) rods: Graph,
    /// A trial velocity for each ball, which is zero between uses.
    pub(super) trial_velocities: Vec<DVec2>,
    /// One for each ball.
    pub(super) nodes: Vec<Node>,
    is_first_kick: bool,
    /// Whether a rod or a string has been far from its length.
    pub is_strained: bool,
    pub blow_budget: BlowBudget,
}

impl DistanceConstraint {
    /// The stiffness whose compliance in the first kick is [`RIGID_COMPLIANCE`].
    fn rigid_stiffness(row: &Row, rules: &Rules) -> f64 {
        (RIGID_COMPLIANCE * row.inverse_mass() * rules.lead * rules.substep.powi(2)).recip()
    }

    /// The part of a rod's or a string's stretch that its tension does not explain. Position
    /// correction removes it.
    fn length_error(joint: &Joint, row: &Row, rules: &Rules) -> f64 {
        let (error, elastic) = (
            row.span.length - joint.length,
            joint.tension.warm_start / Self::rigid_stiffness(row, rules),
        );
        error - error.max(elastic.min(0.0)).min(elastic.max(0.0))
    }

    fn bounds(&self, joint: &Joint, row: &Row, rules: &Rules) -> [f64; 2] {
        let max_impulse = STABILITY_LIMIT * row.span.length
            / (self.transverse_inverse_mass * rules.substep)
            * rules.lead;
        let max_impulse = max_impulse.min(joint.breaking_impulse(rules));
        match joint.kind {
            _ if joint.broken => [0.0; 2],
            LinkKind::String => [0.0, max_impulse],
            _ => [-max_impulse, max_impulse],
        }
    }
}

impl DistanceConstraints {
    pub fn is_empty(&self) -> bool {
        self.constraints.is_empty()
    }

    /// The balls at their ends.
    pub fn balls(&self) -> impl Iterator<Item = u32> {
        self.rows.iter().flat_map(|row| row.ends)
    }

    /// Starts the first kick: J = (k · stretch at the end + c · mean stretching) h / 2.
    pub fn prepare(&mut self, joints: &[Joint], balls: &mut [Body], rules: &Rules) {
        let h = rules.substep;
        self.is_first_kick = true;
        for (constraint, row) in self.constraints.iter_mut().zip(&mut self.rows) {
            // That of a ball in water changes with its added mass.
            row.inverse_masses = row.ends.map(|end| balls[end as usize].inverse_mass);
            let (joint, rigid_stiffness) = (
                &joints[constraint.joint as usize],
                DistanceConstraint::rigid_stiffness(row, rules),
            );
            row.span = row.span_in(joint, balls);
            constraint.strongest_blow = joint.strongest * h;
            let error = row.span.length - joint.length;
            (constraint.stiffness, constraint.damping, constraint.stretch) = match joint.kind {
                LinkKind::Spring => (
                    joint.stiffness.min(rigid_stiffness),
                    joint.damping.min(rigid_stiffness * h),
                    error,
                ),
                LinkKind::String if error < 0.0 => (rigid_stiffness, 0.0, error),
                _ => (
                    rigid_stiffness,
                    0.0,
                    error - DistanceConstraint::length_error(joint, row, rules),
                ),
            };
            let total_damping = constraint.stiffness * h + constraint.damping;
            constraint.bias = -constraint.stiffness * constraint.stretch / total_damping;
            constraint.elastic = constraint.stiffness * constraint.stretch * rules.lead * h;
            row.restart(
                0.0,
                (rules.lead * h * total_damping).recip(),
                constraint.bounds(joint, row, rules),
            );
            // Warm start. A spring has none: its stretch already carries its tension, and counting
            // that twice would make it oscillate.
            if joint.kind != LinkKind::Spring {
                row.apply_impulse(
                    row.clamp_impulse(joint.tension.warm_start * rules.lead * h),
                    balls,
                );
            }
        }
    }

    pub fn iterate(&mut self, balls: &mut [Body], h: f64) -> Residual {
        if self.is_first_kick {
            for (constraint, row) in self.constraints.iter().zip(&mut self.rows) {
                let ends = row.ends.map(|end| &balls[end as usize]);
                // The constraint is on the substep's mean velocity, which is the initial one plus ½
                // a h.
                let gained = row.span.stretching(ends.map(|ball| ball.acceleration)) * h / 2.0;
                let swing = row.span.swinging(ends.map(|ball| ball.velocity_at(h / 2.0)));
                let swing_stretch = sagitta(row.span.length, swing * h);
                row.target = constraint.bias - gained - swing_stretch / h;
            }
        }
        forests::iterate(&mut self.rows, balls, &mut self.nodes)
    }

    pub fn extrapolate(&mut self, balls: &mut [Body], momentum: f64) {
        forests::extrapolate(&mut self.rows, balls, momentum);
    }

    /// Starts the second kick, after the positions have advanced. It applies the tension at the
    /// stretch that the first kick led to, and opposes any rate of stretch that is left.
    pub fn begin_relaxing(&mut self, joints: &[Joint], balls: &mut [Body], rules: &Rules) {
        let (h, duration) = (rules.substep, rules.substep * (1.0 - rules.lead));
        self.is_first_kick = false;
        for (constraint, row) in self.constraints.iter_mut().zip(&mut self.rows) {
            let joint = &joints[constraint.joint as usize];
            let stretch = constraint.stretch + h * (constraint.bias + row.compliance * row.impulse);
            let elastic = constraint.stiffness * stretch * duration;
            (constraint.elastic, row.span) = (elastic, row.span_in(joint, balls));
            let compliance = ((constraint.stiffness * h + constraint.damping) * h / 2.0).recip();
            let slack =
                if joint.kind == LinkKind::String { joint.length - row.span.length } else { 0.0 };
            row.restart(
                slack.max(0.0) / h - compliance * elastic,
                compliance,
                constraint.bounds(joint, row, rules),
            );
            if joint.kind != LinkKind::Spring {
                row.apply_impulse(row.clamp_impulse(elastic), balls);
            }
        }
    }

    pub(super) fn note_load(&self, row: usize, impulse: f64, reaction: &mut Reaction) {
        let share = impulse.abs() / self.constraints[row].strongest_blow;
        reaction.note(RowIndex { articulation: None, row }, impulse, share);
    }

    pub(super) fn record_blow(&mut self, row: usize, impulse: f64) {
        self.constraints[row].by_blows += impulse;
    }

    pub(super) fn give_way(&mut self, row: usize) {
        (self.constraints[row].is_overloaded, self.rows[row].bounds) = (true, [0.0; 2]);
    }

    /// The highest of any tree.
    pub fn rates(&self, joints: &[Joint], balls: &[Body]) -> Rates {
        let (mut highest, mut constraints) = (Rates::default(), self.constraints.iter());
        for tree in self.rows.chunk_by(|a, b| a.tree == b.tree) {
            let (mut swinging, mut transverse) = (Swinging::default(), 0.0_f64);
            for (row, constraint) in tree.iter().zip(&mut constraints) {
                let (ends, arm) = (row.ends.map(|end| &balls[end as usize]), row.span.length);
                swinging.kinetic_energy += ends[0].translational_energy();
                if arm > 0.0 {
                    let tension = joints[constraint.joint as usize].tension.warm_start.abs();
                    let speed = row.span.swinging(ends.map(|ball| ball.motion.velocity));
                    // A tree that closes loops has only a part of the mass that it moves with.
                    swinging.add_arm(arm, speed / arm, if row.layer == 0 { tension } else { 0.0 });
                    transverse = transverse.max(tension * constraint.transverse_inverse_mass / arm);
                }
            }
            let root = &balls[tree[tree.len() - 1].ends[1] as usize];
            swinging.kinetic_energy += root.translational_energy();
            highest = highest.max(swinging.rates(transverse));
        }
        highest
    }
}

impl Row {
    fn span_in(&self, joint: &Joint, balls: &[Body]) -> Span {
        // Either of a link's ends may be the child.
        let mut span = joint.span(balls);
        if self.ends != joint.ends {
            span.directions.reverse();
        }
        span
    }
}

/// How far the end of an arm of length L must move inward to stay on its circle during a transverse
/// displacement s: L − √(L² − s²). A swing too wide for one substep is capped at s = L / 2.
fn sagitta(arm: f64, displacement: f64) -> f64 {
    let squared = (displacement * displacement).min(arm * arm / 4.0);
    if squared > 0.0 { squared / (arm + (arm * arm - squared).sqrt()) } else { 0.0 }
}
