//! What the ties' kicks did to their balls, and to the ledger.

use super::Ties;
use crate::kernels::body::Body;
use crate::kernels::links::Bond;
use crate::kernels::rules::Rules;
use crate::model::{Account, LinkKind, Work};

/// In smooth motion the work of a tie's two kicks cancels. If more than this share of it is left,
/// the tie was jerked. Less is the method's error, and is not booked.
const JERK: f64 = 0.05;

impl Ties {
    /// Books the kick that the sweeps have settled. Returns what dampers, jerks and breaking took.
    pub fn book(&mut self, bonds: &mut [Bond], balls: &mut [Body], rules: &Rules) -> Work {
        let (h, mut work) = (rules.substep, Work::default());
        for (tie, row) in self.ties.iter_mut().zip(&self.rows) {
            let (bond, mut kick) = (&mut bonds[tie.bond as usize], 0.0);
            bond.impulse += row.impulse;
            for (end, pull) in row.ends.into_iter().zip(row.span.pulls) {
                let ball = &mut balls[end as usize];
                ball.link_impulse += pull * row.impulse;
                kick +=
                    row.impulse * pull.dot(ball.coasting.velocity.midpoint(ball.motion.velocity));
                if !self.holding {
                    ball.support.acceleration += pull * (bond.tension.load * ball.inverse_mass);
                }
            }
            if self.holding {
                (bond.tension.load, bond.tension.stretching) =
                    (row.impulse / (rules.lead * h), None);
                tie.held_work = kick;
            } else if !bond.broken {
                bond.broken =
                    bond.tension.load.abs() > bond.strongest || row.span.length > bond.longest;
                let (stretch, both) = (row.span.length - bond.length, tie.held_work + kick);
                if bond.kind == LinkKind::Spring {
                    work[Account::Dampers] -= tie.damping * (stretch - tie.stretch).powi(2) / h;
                } else if both.abs() > JERK * (tie.held_work.abs() + kick.abs()) {
                    work[Account::Impacts] += both;
                }
                if bond.broken {
                    work[Account::Impacts] -= bond.stiffness * stretch * stretch / 2.0;
                }
            }
        }
        work
    }
}
