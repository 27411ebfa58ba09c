//! Records the impulses of the distance constraints on their balls, and their work in the ledger.

use super::DistanceConstraints;
use crate::kernels::body::Body;
use crate::kernels::joints::Joint;
use crate::kernels::rules::Rules;
use crate::model::{Account, LinkKind, Work};

/// In smooth motion the work of a constraint's two kicks cancels. If more than this fraction is
/// left, the link was jerked, and the work is booked as an impact. Less is discretisation error,
/// and is not booked.
pub const JERK_THRESHOLD: f64 = 0.25;
/// An error of this share of a link's length, or of a joint's size, is reported.
pub const STRAINED: f64 = 0.01;

/// A spring that is taken implicitly resists a rate of stretch with k h, beside its damper's c. This is the damper's part.
pub fn damper_share(damping: f64, of_spring: f64) -> f64 {
    if damping > 0.0 { damping / (damping + of_spring) } else { 0.0 }
}

impl DistanceConstraints {
    /// Books the kick that has just been solved. Returns the work of dampers, jerks and breaking.
    pub fn book(&mut self, joints: &mut [Joint], balls: &mut [Body], rules: &Rules) -> Work {
        let (h, mut work) = (rules.substep, Work::default());
        for (constraint, row) in self.constraints.iter_mut().zip(&self.rows) {
            let (joint, mut mean_closing) = (&mut joints[constraint.joint as usize], 0.0);
            joint.impulse += row.impulse + std::mem::take(&mut constraint.by_blows);
            for (end, pull) in row.ends.into_iter().zip(row.span.directions) {
                let ball = &mut balls[end as usize];
                ball.link_impulse += pull * row.impulse;
                mean_closing += pull.dot(ball.coasting.velocity.midpoint(ball.motion.velocity));
                if !self.is_first_kick {
                    ball.support.acceleration +=
                        pull * (joint.tension.warm_start * ball.inverse_mass);
                }
            }
            let kick_work = row.impulse * mean_closing;
            if !joint.broken {
                let share = damper_share(constraint.damping, constraint.stiffness * h);
                work[Account::Dampers] += share * (row.impulse - constraint.elastic) * mean_closing;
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
                let gross_work = constraint.first_kick_work.abs() + kick_work.abs();
                if joint.kind != LinkKind::Spring && net_work.abs() > JERK_THRESHOLD * gross_work {
                    work[Account::Impacts] += net_work;
                }
                if joint.broken {
                    work[Account::Impacts] -= joint.stiffness * stretch * stretch / 2.0;
                } else if joint.kind != LinkKind::Spring {
                    let error =
                        if joint.kind == LinkKind::String { stretch } else { stretch.abs() };
                    self.is_strained |= error > STRAINED * joint.length;
                }
            }
        }
        work
    }
}
