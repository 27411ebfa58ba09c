//! Ties: rods, strings, and springs too quick to follow.
//!
//! Like a resting contact, a tie gets its impulse in two kicks (the RATTLE scheme). The first
//! *holds*: it gives the tie the right length at the end of the flight. The second *relaxes*: it
//! stops the ends moving along the tie. The scheme runs backward as it runs forward, so a pendulum
//! keeps its energy.
//!
//! Each kick takes the tie's force from where the kick leads, and not from where it starts. So no
//! stiffness can overshoot: ringing that is too fast to follow dies away, and Hooke's law stays.

mod booking;
mod layout;
mod position_correction;

use bevy::math::DVec2;

use super::Joint;
use super::chains::{self, Row};
use super::graph::Graph;
use super::span::Span;
use crate::kernels::body::Body;
use crate::kernels::rules::Rules;
use crate::kernels::solver::resting::Residual;
use crate::model::LinkKind;

/// The share of a kick by which even a rod falls short. Without it, a rope that is straight between
/// two pins would need an infinite tension.
const RIGID_COMPLIANCE: f64 = 1e-4;
/// Under tension T, a ball between ties of length L rings sideways at up to ω² = 4 T / (m L). A tie
/// yields before (ω h)² passes this, since that ringing would grow from 4 on.
const WILDEST: f64 = 2.0;

#[derive(Clone, Copy, Debug, Default)]
struct DistanceConstraint {
    joint: u32,
    /// Σ (ties at the ball) / m over its two balls, which is the 4 / m above along a rope.
    crowding: f64,
    stiffness: f64,
    damping: f64,
    /// At the start of the substep.
    stretch: f64,
    /// The mean rate of stretch at which the first kick would be nothing.
    restoring: f64,
    /// What the first kick did.
    held_work: f64,
}

#[derive(Default)]
pub struct DistanceConstraints {
    constraints: Vec<DistanceConstraint>,
    /// One for each tie.
    pub(super) rows: Vec<Row>,
    /// Of the rods and the springs, by row.
    pub(super) rods: Graph,
    /// A trial velocity for each ball, which is zero between uses.
    pub(super) trial: Vec<DVec2>,
    holding: bool,
}

impl DistanceConstraint {
    /// As stiff as the substep allows.
    fn rigid(row: &Row, rules: &Rules) -> f64 {
        (RIGID_COMPLIANCE * row.inverse_mass() * rules.lead * rules.substep.powi(2)).recip()
    }

    /// The part of a rod's or a string's wrong length that its load does not explain.
    fn length_error(joint: &Joint, row: &Row, rules: &Rules) -> f64 {
        let (error, elastic) =
            (row.span.length - joint.length, joint.tension.load / Self::rigid(row, rules));
        error - error.max(elastic.min(0.0)).min(elastic.max(0.0))
    }

    fn bounds(&self, joint: &Joint, row: &Row, rules: &Rules) -> [f64; 2] {
        let most = WILDEST * row.span.length / (self.crowding * rules.substep) * rules.lead;
        match joint.kind {
            _ if joint.broken => [0.0; 2],
            LinkKind::String => [0.0, most],
            LinkKind::Rod | LinkKind::Spring => [-most, most],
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
        self.holding = true;
        for (constraint, row) in self.constraints.iter_mut().zip(&mut self.rows) {
            let (joint, rigid) =
                (&joints[constraint.joint as usize], DistanceConstraint::rigid(row, rules));
            row.span = row.span_in(joint, balls);
            let error = row.span.length - joint.length;
            (constraint.stiffness, constraint.damping, constraint.stretch) = match joint.kind {
                LinkKind::Spring => {
                    (joint.stiffness.min(rigid), joint.damping.min(rigid * h), error)
                }
                LinkKind::String if error < 0.0 => (rigid, 0.0, error),
                _ => (rigid, 0.0, error - DistanceConstraint::length_error(joint, row, rules)),
            };
            let resistance = constraint.stiffness * h + constraint.damping;
            constraint.restoring = -constraint.stiffness * constraint.stretch / resistance;
            row.restart(
                0.0,
                (rules.lead * h * resistance).recip(),
                constraint.bounds(joint, row, rules),
            );
            // A spring's stretch already remembers its load, and to remember it twice would ring.
            if joint.kind != LinkKind::Spring {
                row.pull(row.within_bounds(joint.tension.load * rules.lead * h), balls);
            }
        }
    }

    pub fn iterate(&mut self, balls: &mut [Body], h: f64) -> Residual {
        if self.holding {
            for (constraint, row) in self.constraints.iter().zip(&mut self.rows) {
                let ends = row.ends.map(|end| &balls[end as usize]);
                // What matters is the mean velocity of the flight, which is ½ a h more than its first.
                let gained = row.span.stretching(ends.map(|ball| ball.acceleration)) * h / 2.0;
                let swings = row.span.swings(ends.map(|ball| ball.velocity_at(h / 2.0)));
                let opening: f64 = swings.map(|(arm, speed)| drawn_in(arm, speed * h)).iter().sum();
                row.target = constraint.restoring - gained - opening / h;
            }
        }
        chains::iterate(&mut self.rows, balls)
    }

    pub fn extrapolate(&mut self, balls: &mut [Body], momentum: f64) {
        chains::extrapolate(&mut self.rows, balls, momentum);
    }

    /// After the flight, starts the second kick: the tension that the first one led to, and more
    /// for any stretching that is left.
    pub fn begin_relaxing(&mut self, joints: &[Joint], balls: &mut [Body], rules: &Rules) {
        let (h, rest) = (rules.substep, rules.substep * (1.0 - rules.lead));
        self.holding = false;
        for (constraint, row) in self.constraints.iter().zip(&mut self.rows) {
            let joint = &joints[constraint.joint as usize];
            let stretch =
                constraint.stretch + h * (constraint.restoring + row.compliance * row.impulse);
            let elastic = constraint.stiffness * stretch * rest;
            row.span = row.span_in(joint, balls);
            let compliance = ((constraint.stiffness * h + constraint.damping) * h / 2.0).recip();
            let slack =
                if joint.kind == LinkKind::String { joint.length - row.span.length } else { 0.0 };
            row.restart(
                slack.max(0.0) / h - compliance * elastic,
                compliance,
                constraint.bounds(joint, row, rules),
            );
            if joint.kind != LinkKind::Spring {
                row.pull(row.within_bounds(elastic), balls);
            }
        }
    }

    /// In radians a second: the fastest that a tie swings, and that tension rings a ball sideways.
    pub fn rates(&self, joints: &[Joint], balls: &[Body]) -> (f64, f64) {
        let (mut swinging, mut ringing) = (0.0, 0.0);
        for (constraint, row) in self.constraints.iter().zip(&self.rows) {
            let swings = row.span.swings(row.ends.map(|end| balls[end as usize].motion.velocity));
            for (arm, speed) in swings.into_iter().filter(|swing| swing.0 > 0.0) {
                swinging = f64::max(swinging, speed.abs() / arm);
                ringing = f64::max(
                    ringing,
                    joints[constraint.joint as usize].tension.load.abs() * constraint.crowding
                        / arm,
                );
            }
        }
        (swinging, ringing.sqrt())
    }
}

impl Row {
    fn span_in(&self, joint: &Joint, balls: &[Body]) -> Span {
        // A chain may run through a link backward.
        let mut span = joint.span(balls);
        if self.ends != joint.ends {
            span.pulls.reverse();
            span.arms.iter_mut().for_each(|arms| arms.reverse());
        }
        span
    }
}

/// How far the end of an arm must come in, to stay on its circle while it moves so far sideways:
/// L − √(L² − s²). A swing too wide for one substep counts as a narrower one.
fn drawn_in(arm: f64, sideways: f64) -> f64 {
    let squared = (sideways * sideways).min(arm * arm / 4.0);
    if squared > 0.0 { squared / (arm + (arm * arm - squared).sqrt()) } else { 0.0 }
}
