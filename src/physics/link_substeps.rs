//! The substeps that links ask for, and which springs those can follow.

use bevy::prelude::*;

use super::workspace::{Bodies, Links, Substep};
use crate::kernels::body::Body;
use crate::kernels::links::Bond;
use crate::kernels::links::springs::{Quickness, Spring};
use crate::kernels::links::ties::Ties;
use crate::model::{LinkKind, SolverSettings};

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
fn affordable(bonds: &[Bond], balls: &[Body]) -> f64 {
    (40_000.0 / (bonds.len() + balls.len()) as f64).min(MOST)
}

/// How many substeps the springs ask for.
pub fn for_springs(bonds: &[Bond], balls: &[Body], step: f64) -> f64 {
    if bonds.is_empty() {
        return 0.0;
    }
    let affordable = affordable(bonds, balls);
    let needed = |quickness: Quickness| {
        let stable = step * quickness.rate_for_stability(0.95 * COARSE.1);
        let accurate = step * quickness.rate_for_accuracy(FINE);
        let most = (8.0 * affordable).clamp(48.0, MOST);
        // One that cannot be followed becomes a tie, and then more substeps buy little.
        if stable > most { FOR_STIFF } else { stable.max(accurate.min(affordable)) }
    };
    Quickness::of_balls(bonds, balls).into_iter().map(needed).fold(FEWEST, f64::max)
}

/// How many substeps the ties ask for just now.
pub fn for_ties(links: &Links, balls: &[Body], step: f64) -> f64 {
    let affordable = affordable(&links.bonds, balls);
    let (swinging, ringing) = links.ties.quickness(&links.bonds, balls);
    let stable = (step * swinging.max(ringing) / TAUT).min((4.0 * affordable).max(32.0));
    stable.max((step * swinging / FINE).min(affordable))
}

/// Makes each link a plain force or a tie, now that the step's substeps are planned.
pub fn sort_links(
    mut links: ResMut<Links>,
    mut substep: ResMut<Substep>,
    (bodies, solver): (Res<Bodies>, Res<SolverSettings>),
) {
    let Links { bonds, springs, ties, .. } = &mut *links;
    let rate = f64::from(substep.planned) / solver.step;
    let few = affordable(bonds, &bodies) == MOST && solver.substeps.is_none();
    let follows = |quickness: Quickness| {
        quickness.rate_for_stability(COARSE.1) <= rate
            && !(few && quickness.rate_for_accuracy(COARSE.0) > rate)
    };
    let linked = if bonds.is_empty() { &[] } else { &bodies[..] };
    let followed: Vec<bool> = Quickness::of_balls(bonds, linked).into_iter().map(follows).collect();
    let mut tied = Vec::new();
    springs.clear();
    for (index, bond) in (0..).zip(&*bonds) {
        let idle = bond.stiffness + bond.damping == 0.0;
        if bond.kind == LinkKind::Spring
            && (idle || bond.ends.iter().all(|&end| followed[end as usize]))
        {
            springs.push(Spring::new(index, bond));
        } else if bond.bodies(&bodies).iter().any(|ball| ball.is_movable()) {
            tied.push(index);
        }
    }
    let affordable = MOST_WORK / (tied.len() * substep.planned as usize).max(1);
    substep.rules.effort = substep.rules.effort.min(affordable.max(8) as u32);
    *ties = Ties::new(&tied, bonds, &bodies);
}
