//! Brings a rod or a string back to its length, when it was made or knocked out of it.
//!
//! The balls are moved and not pushed, so they gain no speed. Rods that contradict each other then
//! come to rest at a compromise, where a force would grow without end.

use bevy::math::DVec2;

use super::{RIGID_GIVE, Tie, Ties};
use crate::kernels::body::Body;
use crate::kernels::links::{Bond, chains};
use crate::kernels::rules::Rules;
use crate::kernels::walls::Walls;
use crate::model::LinkKind;

/// The most that a length is corrected in a step, as a share of it.
const FASTEST: f64 = 0.1;
/// A misfit under this share of the length is left alone.
const NEGLIGIBLE: f64 = 1e-9;

impl Ties {
    pub fn realign(&mut self, bonds: &[Bond], balls: &mut [Body], walls: &Walls, rules: &Rules) {
        let mut needed = false;
        for (tie, row) in self.ties.iter().zip(&mut self.rows) {
            let bond = &bonds[tie.bond as usize];
            if bond.broken || bond.kind == LinkKind::Spring {
                row.restart(0.0, 0.0, [0.0; 2]);
                continue;
            }
            let size = row.span.length.max(bond.length);
            let most = FASTEST * size * rules.substep / rules.step;
            let misfit = Tie::misfit(bond, row, rules).min(most);
            let (misfit, wrong, least) = match bond.kind {
                LinkKind::String => (misfit, misfit.max(0.0), 0.0),
                _ => (misfit.max(-most), misfit.abs().min(most), f64::NEG_INFINITY),
            };
            needed |= wrong > NEGLIGIBLE * size;
            // A move along nearly straight rods would overshoot sideways, unless they give more
            // the more is asked of them (the Levenberg–Marquardt method).
            let give = tie.crowding * (RIGID_GIVE + 2.0 * wrong / size);
            row.restart(-misfit, give, [least, f64::INFINITY]);
        }
        if !needed {
            return;
        }
        chains::settle(&mut self.rows, &mut self.trial, rules.effort.min(8));
        for end in self.rows.iter().flat_map(|row| row.ends) {
            let (ball, way) =
                (&mut balls[end as usize], std::mem::take(&mut self.trial[end as usize]));
            if way != DVec2::ZERO
                && !(ball.hits_walls && walls.bar(ball.position, way, ball.radius))
            {
                ball.position += way;
            }
        }
    }
}
