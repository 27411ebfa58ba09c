//! The substeps that links ask for, and which springs those can follow.
//!
//! A spring of angular frequency ω is a stable explicit force while ω h < 2. One that would need too
//! many substeps for that becomes a soft distance constraint, which is stable at any stiffness.

use bevy::prelude::*;

use crate::kernels::body::Body;
use crate::kernels::joints::Joint;
use crate::kernels::joints::distance::DistanceConstraints;
use crate::kernels::joints::island::BlowBudget;
use crate::kernels::joints::springs::NaturalRates;
use crate::kernels::joints::swinging::Rates;
use crate::model::{LinkKind, SolverSettings};
use crate::physics::state::{Bodies, Compromise, Links, Quality, StepTotals, Substep};

/// The largest ω h of an explicit spring in a small scene, where its energy would be seen to ripple.
const MAX_ANGLE_AMONG_FEW: f64 = 0.3;
/// The same in a large net, whose highest modes are never excited.
const MAX_ANGLE: f64 = 1.5;
/// The largest ω h of the transverse oscillation of a taut rope.
const MAX_TRANSVERSE_ANGLE: f64 = 0.5;
const MIN_SUBSTEPS: f64 = 4.0;
/// Once a spring is a constraint, more substeps than this buy little.
const SUBSTEPS_FOR_CONSTRAINTS: f64 = 32.0;
/// A constraint and its iterations cost about as much as this many explicit springs.
const CONSTRAINT_COST: f64 = 20.0;

/// The substeps that would be accurate, and those that can be afforded.
#[derive(Default)]
pub struct Request {
    wanted: f64,
    pub granted: f64,
    /// More that are granted for the next substep alone, as a count for a whole step. Were they kept after a whip,
    /// they would cost more time, and the energy would drift more, since the scheme would be further from reversible.
    pub for_whip: f64,
}

impl Request {
    /// At a tenth of the wanted count, a frequency is off by about 0.4%.
    pub fn is_far_short(&self) -> bool {
        self.wanted > 10.0 * self.granted.max(self.for_whip)
    }
}

/// The substeps that can be spent on the links' accuracy.
fn affordable(links: &Links, balls: &[Body], quality: &Quality) -> f64 {
    within_work(links, quality).min(quality.substeps(balls.len()))
}

fn within_work(links: &Links, quality: &Quality) -> f64 {
    quality.link_work / (links.entities.len() + links.ball_count) as f64
}

pub fn for_springs(links: &Links, balls: &[Body], step: f64, quality: &Quality) -> Request {
    let joints = &links.joints;
    if joints.is_empty() {
        return Request::default();
    }
    let (affordable, rates) =
        (affordable(links, balls, quality), NaturalRates::of_balls(joints, balls));
    let stable = |rates: &NaturalRates| step * rates.rate_for_stability(0.95 * MAX_ANGLE);
    let mut most = (8.0 * affordable).clamp(1.5 * SUBSTEPS_FOR_CONSTRAINTS, quality.max_substeps);
    if affordable < quality.max_substeps {
        // Explicit springs are kept for as long as they cost less than constraints would.
        let stiff =
            rates.iter().filter(|rates| stable(rates) > most).count() as f64 / balls.len() as f64;
        most = most.max(SUBSTEPS_FOR_CONSTRAINTS * (1.0 + CONSTRAINT_COST * stiff));
    }
    let mut request = Request { granted: MIN_SUBSTEPS, ..default() };
    for rates in &rates {
        let accurate = step * rates.rate_for_accuracy(quality.link_angle);
        if stable(rates) > most {
            request.granted = request.granted.max(SUBSTEPS_FOR_CONSTRAINTS);
        } else {
            request.wanted = request.wanted.max(accurate);
            request.granted = request.granted.max(stable(rates)).max(accurate.min(affordable));
        }
    }
    request
}

/// For the present motion and tension of the distance constraints.
pub fn for_constraints(links: &Links, balls: &[Body], step: f64, quality: &Quality) -> Request {
    let of_links = links.constraints.distance.rates(&links.joints, balls);
    with_joints(of_links, links, balls, step, quality)
}

/// Those granted before the step's distance constraints are made. A body may have been thrown since the last step.
pub fn for_swinging(links: &Links, balls: &[Body], step: f64, quality: &Quality) -> f64 {
    let rate = |joint: &Joint| {
        let span = joint.span(balls);
        let speed = span.swinging(joint.bodies(balls).map(|ball| ball.motion.velocity));
        speed.abs() / span.length.max(joint.length)
    };
    let rigid = links.joints.iter().filter(|joint| joint.kind != LinkKind::Spring);
    let turning = rigid.map(rate).fold(0.0, f64::max);
    with_joints(Rates { turning, ..default() }, links, balls, step, quality).granted
}

/// Takes the rates of the distance constraints, and adds those of the articulations.
fn with_joints(
    of_links: Rates,
    links: &Links,
    balls: &[Body],
    step: f64,
    quality: &Quality,
) -> Request {
    let affordable = affordable(links, balls, quality);
    let of_joints = links.constraints.articulations.each.iter().map(|each| each.rates(balls));
    let Rates { turning, whipping, transverse } = of_joints.fold(of_links, Rates::max);
    let most = (4.0 * affordable).max(SUBSTEPS_FOR_CONSTRAINTS);
    let stable = step * turning.max(transverse) / MAX_TRANSVERSE_ANGLE;
    let [accurate, for_whip] = [turning, whipping].map(|rate| step * rate / quality.link_angle);
    Request {
        wanted: stable.max(accurate).max(for_whip),
        granted: stable.min(most).max(accurate.min(affordable)),
        for_whip: for_whip.min(within_work(links, quality)).min(most),
    }
}

/// Makes each link an explicit spring or a constraint, now that the step's substeps are planned.
pub fn sort_links(
    mut links: ResMut<Links>,
    (mut substep, mut totals): (ResMut<Substep>, ResMut<StepTotals>),
    (bodies, solver, quality): (Res<Bodies>, Res<SolverSettings>, Res<Quality>),
) {
    let (bodies, rate) = (&bodies.all[..], f64::from(substep.planned) / solver.step);
    let few =
        affordable(&links, bodies, &quality) == quality.max_substeps && solver.substeps.is_none();
    let Links { joints, springs, constraints, .. } = &mut *links;
    let follows = |rates: NaturalRates| {
        rates.rate_for_stability(MAX_ANGLE) <= rate
            && !(few && rates.rate_for_accuracy(MAX_ANGLE_AMONG_FEW) > rate)
    };
    let linked = if joints.is_empty() { &[] } else { bodies };
    let followed: Vec<bool> =
        NaturalRates::of_balls(joints, linked).into_iter().map(follows).collect();
    let (mut explicit, mut constrained) = (Vec::new(), Vec::new());
    for (index, joint) in (0..).zip(&*joints) {
        let (is_spring, idle) =
            (joint.kind == LinkKind::Spring, joint.stiffness + joint.damping == 0.0);
        if is_spring && (idle || joint.ends.iter().all(|&end| followed[end as usize])) {
            explicit.push(index);
        } else if joint.bodies(bodies).iter().any(|ball| ball.is_movable()) {
            totals.compromises.note_if(is_spring, Compromise::StiffSpring);
            constrained.push(index);
        }
    }
    let affordable =
        quality.constraint_work / (constrained.len() * substep.planned as usize).max(1);
    substep.budget = substep.budget.min(quality.min_iterations.max(affordable as u32));
    substep.rules.budget = substep.rules.budget.min(substep.budget);
    springs.replace(&explicit, joints, bodies.len());
    constraints.distance = DistanceConstraints::new(&constrained, joints, bodies);
    constraints.distance.blow_budget = BlowBudget {
        small_island: quality.small_island,
        left: quality.island_work,
        has_run_out: false,
    };
}
