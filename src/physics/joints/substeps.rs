//! The substeps that links ask for, and which springs those can follow.

use bevy::prelude::*;

use crate::kernels::body::Body;
use crate::kernels::joints::Joint;
use crate::kernels::joints::distance::DistanceConstraints;
use crate::kernels::joints::springs::{NaturalRates, Spring};
use crate::model::{LinkKind, SolverSettings};
use crate::physics::state::{Bodies, Links, Substep};

/// The radians that a spring's ringing, or a tie's swing, turns in a substep where that is cheap.
const FINE: f64 = 0.03;
/// The most that a spring may turn and still be a plain force: among few, whose energy would be seen
/// to ripple, and among many, whose quickest ringing is never stirred.
const COARSE: (f64, f64) = (0.3, 1.5);
/// The most that tension's sideways ringing should turn.
const TAUT: f64 = 0.5;
const FEWEST: f64 = 4.0;
const FOR_STIFF: f64 = 32.0;
const MOST: f64 = 256.0;
/// The sweeps in a step, times the ties in each.
const MOST_WORK: usize = 200_000;

/// The substeps that a scene of this size can spend on accuracy.
fn affordable(joints: &[Joint], balls: &[Body]) -> f64 {
    (40_000.0 / (joints.len() + balls.len()) as f64).min(MOST)
}

/// How many substeps the springs ask for.
pub fn for_springs(joints: &[Joint], balls: &[Body], step: f64) -> f64 {
    if joints.is_empty() {
        return 0.0;
    }
    let affordable = affordable(joints, balls);
    let needed = |rates: NaturalRates| {
        let stable = step * rates.rate_for_stability(0.95 * COARSE.1);
        let accurate = step * rates.rate_for_accuracy(FINE);
        let most = (8.0 * affordable).clamp(48.0, MOST);
        // One that cannot be followed becomes a tie, and then more substeps buy little.
        if stable > most { FOR_STIFF } else { stable.max(accurate.min(affordable)) }
    };
    NaturalRates::of_balls(joints, balls).into_iter().map(needed).fold(FEWEST, f64::max)
}

/// How many substeps the ties ask for just now.
pub fn for_constraints(links: &Links, balls: &[Body], step: f64) -> f64 {
    let affordable = affordable(&links.joints, balls);
    let (swinging, ringing) = links.constraints.rates(&links.joints, balls);
    let stable = (step * swinging.max(ringing) / TAUT).min((4.0 * affordable).max(32.0));
    stable.max((step * swinging / FINE).min(affordable))
}

/// Makes each link a plain force or a tie, now that the step's substeps are planned.
pub fn sort_links(
    mut links: ResMut<Links>,
    mut substep: ResMut<Substep>,
    (bodies, solver): (Res<Bodies>, Res<SolverSettings>),
) {
    let Links { joints, springs, constraints, .. } = &mut *links;
    let rate = f64::from(substep.planned) / solver.step;
    let few = affordable(joints, &bodies) == MOST && solver.substeps.is_none();
    let follows = |rates: NaturalRates| {
        rates.rate_for_stability(COARSE.1) <= rate
            && !(few && rates.rate_for_accuracy(COARSE.0) > rate)
    };
    let linked = if joints.is_empty() { &[] } else { &bodies[..] };
    let followed: Vec<bool> =
        NaturalRates::of_balls(joints, linked).into_iter().map(follows).collect();
    let mut constrained = Vec::new();
    springs.clear();
    for (index, joint) in (0..).zip(&*joints) {
        let idle = joint.stiffness + joint.damping == 0.0;
        if joint.kind == LinkKind::Spring
            && (idle || joint.ends.iter().all(|&end| followed[end as usize]))
        {
            springs.push(Spring::new(index, joint));
        } else if joint.bodies(&bodies).iter().any(|ball| ball.is_movable()) {
            constrained.push(index);
        }
    }
    let affordable = MOST_WORK / (constrained.len() * substep.planned as usize).max(1);
    substep.rules.budget = substep.rules.budget.min(affordable.max(8) as u32);
    *constraints = DistanceConstraints::new(&constrained, joints, &bodies);
}
