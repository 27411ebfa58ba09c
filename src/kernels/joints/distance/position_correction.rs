//! Position correction, or post-stabilisation: it restores the length of a rod or a string that was
//! created or knocked out of it.
//!
//! The solver of forests finds displacements, weighted by inverse mass, that cancel each length error.
//! They change only positions, so the balls gain no speed. Rods that contradict each other then
//! settle at a compromise, where a force would grow without limit.

use super::{DistanceConstraint, DistanceConstraints, RIGID_COMPLIANCE};
use crate::kernels::body::Body;
use crate::kernels::collision::walls::Walls;
use crate::kernels::joints::{Joint, forests};
use crate::kernels::rules::Rules;
use crate::model::LinkKind;

/// The most that a length is corrected in a step, as a share of it.
pub const MAX_CORRECTION: f64 = 0.1;
/// An error below this fraction of the length is left alone.
pub const TOLERANCE: f64 = 1e-9;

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
            let max_correction = MAX_CORRECTION * size * rules.substep / rules.step;
            let length_error =
                DistanceConstraint::length_error(joint, row, rules).min(max_correction);
            let (length_error, violation, min_impulse) = match joint.kind {
                LinkKind::String => (length_error, length_error.max(0.0), 0.0),
                _ => (
                    length_error.max(-max_correction),
                    length_error.abs().min(max_correction),
                    f64::NEG_INFINITY,
                ),
            };
            needed |= violation > TOLERANCE * size;
            // A correction along nearly collinear rods would overshoot sideways, so their
            // compliance grows with the error (Levenberg–Marquardt damping).
            let compliance =
                constraint.transverse_inverse_mass * (RIGID_COMPLIANCE + 2.0 * violation / size);
            row.restart(-length_error, compliance, [min_impulse, f64::INFINITY]);
        }
        if !needed {
            return;
        }
        forests::solve(
            &mut self.rows,
            &mut self.trial_velocities,
            &mut self.nodes,
            rules.budget.min(8),
        );
        for end in self.rows.iter().flat_map(|row| row.ends) {
            let displacement = std::mem::take(&mut self.trial_velocities[end as usize]);
            let ball = &mut balls[end as usize];
            walls.displace(
                ball,
                displacement,
                if ball.plate.is_some() { 0.0 } else { ball.radius },
            );
        }
    }
}
