//! Records the impulses of the distance constraints on their balls, and their work in the ledger.

use super::DistanceConstraints;
use crate::kernels::body::Body;
use crate::kernels::joints::Joint;
use crate::kernels::rules::Rules;
use crate::model::{Account, LinkKind, Work};

/// In smooth motion the work of a constraint's two kicks cancels. If more than this fraction is
/// left, the link was jerked, and the work is booked as an impact. Less is discretisation error,
/// and is not booked.
pub const JERK_THRESHOLD: f64 = 0.05;

impl DistanceConstraints {
    /// Books the kick that has just been solved. Returns the work of dampers, jerks and breaking.
    pub fn book(&mut self, joints: &mut [Joint], balls: &mut [Body], rules: &Rules) -> Work {
        let (h, mut work) = (rules.substep, Work::default());
        for (constraint, row) in self.constraints.iter_mut().zip(&self.rows) {
            let (joint, mut kick_work) = (&mut joints[constraint.joint as usize], 0.0);
            joint.impulse += row.impulse + std::mem::take(&mut constraint.by_blows);
            for (end, pull) in row.ends.into_iter().zip(row.span.directions) {
                let ball = &mut balls[end as usize];
                ball.link_impulse += pull * row.impulse;
                kick_work +=
                    row.impulse * pull.dot(ball.coasting.velocity.midpoint(ball.motion.velocity));
                if !self.is_first_kick {
                    ball.support.acceleration +=
                        pull * (joint.tension.warm_start * ball.inverse_mass);
                }
            }
            if self.is_first_kick {
                (joint.tension.warm_start, joint.tension.last_velocity) =
                    (row.impulse / (rules.lead * h), None);
                constraint.first_kick_work = kick_work;
            } else if !joint.broken {
                joint.broken = constraint.is_overloaded
                    || joint.tension.warm_start.abs() > joint.strongest
                    || row.span.length > joint.longest;
                let (stretch, net_work) =
                    (row.span.length - joint.length, constraint.first_kick_work + kick_work);
                if joint.kind == LinkKind::Spring {
                    work[Account::Dampers] -=
                        constraint.damping * (stretch - constraint.stretch).powi(2) / h;
                } else if net_work.abs()
                    > JERK_THRESHOLD * (constraint.first_kick_work.abs() + kick_work.abs())
                {
                    work[Account::Impacts] += net_work;
                }
                if joint.broken {
                    work[Account::Impacts] -= joint.stiffness * stretch * stretch / 2.0;
                }
            }
        }
        work
    }
}
