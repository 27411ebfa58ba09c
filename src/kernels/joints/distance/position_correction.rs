//! Brings a rod or a string back to its length, when it was made or knocked out of it.
//!
//! The balls are moved and not pushed, so they gain no speed. Rods that contradict each other then
//! come to rest at a compromise, where a force would grow without end.

use bevy::math::DVec2;

use super::{DistanceConstraint, DistanceConstraints, RIGID_COMPLIANCE};
use crate::kernels::body::Body;
use crate::kernels::collision::walls::Walls;
use crate::kernels::joints::{Joint, chains};
use crate::kernels::rules::Rules;
use crate::model::LinkKind;

/// The most that a length is corrected in a step, as a share of it.
const FASTEST: f64 = 0.1;
/// A misfit under this share of the length is left alone.
const NEGLIGIBLE: f64 = 1e-9;

impl DistanceConstraints {
    pub fn correct_lengths(
        &mut self,
        joints: &[Joint],
        balls: &mut [Body],
        walls: &Walls,
        rules: &Rules,
    ) {
        let mut needed = false;
        for (constraint, row) in self.constraints.iter().zip(&mut self.rows) {
            let joint = &joints[constraint.joint as usize];
            if joint.broken || joint.kind == LinkKind::Spring {
                row.restart(0.0, 0.0, [0.0; 2]);
                continue;
            }
            let size = row.span.length.max(joint.length);
            let most = FASTEST * size * rules.substep / rules.step;
            let length_error = DistanceConstraint::length_error(joint, row, rules).min(most);
            let (length_error, wrong, least) = match joint.kind {
                LinkKind::String => (length_error, length_error.max(0.0), 0.0),
                _ => (length_error.max(-most), length_error.abs().min(most), f64::NEG_INFINITY),
            };
            needed |= wrong > NEGLIGIBLE * size;
            // A move along nearly straight rods would overshoot sideways, unless they give more
            // the more is asked of them (the Levenberg–Marquardt method).
            let compliance = constraint.crowding * (RIGID_COMPLIANCE + 2.0 * wrong / size);
            row.restart(-length_error, compliance, [least, f64::INFINITY]);
        }
        if !needed {
            return;
        }
        chains::settle(&mut self.rows, &mut self.trial, rules.budget.min(8));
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
