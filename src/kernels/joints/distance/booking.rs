//! What the ties' kicks did to their balls, and to the ledger.

use super::DistanceConstraints;
use crate::kernels::body::Body;
use crate::kernels::joints::Joint;
use crate::kernels::rules::Rules;
use crate::model::{Account, LinkKind, Work};

/// In smooth motion the work of a tie's two kicks cancels. If more than this share of it is left,
/// the tie was jerked. Less is the method's error, and is not booked.
const JERK: f64 = 0.05;

impl DistanceConstraints {
    /// Books the kick that the sweeps have settled. Returns what dampers, jerks and breaking took.
    pub fn book(&mut self, joints: &mut [Joint], balls: &mut [Body], rules: &Rules) -> Work {
        let (h, mut work) = (rules.substep, Work::default());
        for (constraint, row) in self.constraints.iter_mut().zip(&self.rows) {
            let (joint, mut kick) = (&mut joints[constraint.joint as usize], 0.0);
            joint.impulse += row.impulse;
            for (end, pull) in row.ends.into_iter().zip(row.span.pulls) {
                let ball = &mut balls[end as usize];
                ball.link_impulse += pull * row.impulse;
                kick +=
                    row.impulse * pull.dot(ball.coasting.velocity.midpoint(ball.motion.velocity));
                if !self.holding {
                    ball.support.acceleration += pull * (joint.tension.load * ball.inverse_mass);
                }
            }
            if self.holding {
                (joint.tension.load, joint.tension.stretching) =
                    (row.impulse / (rules.lead * h), None);
                constraint.held_work = kick;
            } else if !joint.broken {
                joint.broken =
                    joint.tension.load.abs() > joint.strongest || row.span.length > joint.longest;
                let (stretch, both) = (row.span.length - joint.length, constraint.held_work + kick);
                if joint.kind == LinkKind::Spring {
                    work[Account::Dampers] -=
                        constraint.damping * (stretch - constraint.stretch).powi(2) / h;
                } else if both.abs() > JERK * (constraint.held_work.abs() + kick.abs()) {
                    work[Account::Impacts] += both;
                }
                if joint.broken {
                    work[Account::Impacts] -= joint.stiffness * stretch * stretch / 2.0;
                }
            }
        }
        work
    }
}
