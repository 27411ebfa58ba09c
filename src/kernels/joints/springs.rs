//! Springs as explicit forces, by Hooke's law with a linear damper:
//!
//! ```text
//! tension = k (L − L₀) + c dL/dt
//! ```
//!
//! The force is taken at the middle of the substep, which makes the leapfrog scheme.

use bevy::math::DVec2;
use rayon::prelude::*;

use super::Joint;
use crate::kernels::body::Body;
use crate::model::{Account, LinkKind, Work};

/// The springs are shared among the cores in at most so many parts, of at least so many each.
const SHARES: (usize, usize) = (4, 8192);

/// What a substep needs of a [`Joint`], kept small for the cache.
#[derive(Clone, Copy, Debug)]
pub struct Spring {
    joint: u32,
    ends: [u32; 2],
    broken: bool,
    has_past: bool,
    length: f64,
    stiffness: f64,
    damping: f64,
    longest: f64,
    /// Of its second end relative to its first, in the last substep.
    last_velocity: DVec2,
    impulse: f64,
}

impl Spring {
    pub fn new(index: u32, joint: &Joint) -> Self {
        let Joint { ends, length, stiffness, damping, longest, tension, .. } = *joint;
        Self {
            joint: index,
            ends,
            broken: false,
            has_past: tension.last_velocity.is_some(),
            length,
            stiffness,
            damping,
            longest,
            last_velocity: tension.last_velocity.unwrap_or_default(),
            impulse: 0.0,
        }
    }

    /// Tells its joint what the step did to it.
    pub fn report(&self, joints: &mut [Joint]) {
        let joint = &mut joints[self.joint as usize];
        (joint.broken, joint.impulse) = (self.broken, self.impulse);
        (joint.tension.last_velocity, joint.tension.warm_start) = (Some(self.last_velocity), 0.0);
    }
}

/// What the springs need of a ball.
#[derive(Clone, Copy, Debug)]
pub struct Node {
    /// Where the forces are taken.
    pub position: DVec2,
    pub velocity: DVec2,
    pub force: DVec2,
}

/// Adds each spring's force to its nodes, for a substep `h` long. The nodes' positions lie `ahead`
/// of their velocities by that share of it. Returns what dampers and breaking took.
pub fn pull(springs: &mut [Spring], nodes: &mut [Node], h: f64, ahead: f64) -> Work {
    let share = springs.len().div_ceil((springs.len() / SHARES.1).clamp(1, SHARES.0)).max(1);
    let shares: Vec<_> =
        springs.par_chunks_mut(share).map(|some| forces(some, nodes, h, ahead)).collect();
    let mut work = Work::default();
    for (forces, done) in shares {
        nodes.iter_mut().zip(forces).for_each(|(node, force)| node.force += force);
        work += done;
    }
    work
}

fn forces(springs: &mut [Spring], nodes: &[Node], h: f64, ahead: f64) -> (Vec<DVec2>, Work) {
    let (mut forces, mut work) = (vec![DVec2::ZERO; nodes.len()], Work::default());
    for spring in springs.iter_mut().filter(|spring| !spring.broken) {
        let [a, b] = spring.ends.map(|end| end as usize);
        let offset = nodes[b].position - nodes[a].position;
        let length = offset.length();
        if length > spring.longest {
            spring.broken = true;
            work[Account::Impacts] -= spring.stiffness * (length - spring.length).powi(2) / 2.0;
            continue;
        }
        let along = if length > 0.0 { offset * length.recip() } else { DVec2::X };
        let velocity = nodes[b].velocity - nodes[a].velocity;
        // The damper must not lag behind the spring, so the velocity is extrapolated. That is done
        // on the vector, because the rate of stretch jumps when the ends pass through each other.
        let trend = if spring.has_past { velocity - spring.last_velocity } else { DVec2::ZERO };
        (spring.last_velocity, spring.has_past) = (velocity, true);
        let rate = along.dot(velocity + trend * ahead);
        let tension = spring.stiffness * (length - spring.length) + spring.damping * rate;
        work[Account::Dampers] -= spring.damping * rate * rate * h;
        spring.impulse += tension * h;
        // A stretched spring pulls its ends together.
        forces[a] += along * tension;
        forces[b] -= along * tension;
    }
    (forces, work)
}

/// Upper bounds on the natural frequency and the damping rate that its springs give a ball.
#[derive(Clone, Copy, Debug, Default)]
pub struct NaturalRates {
    /// ω², in 1/s².
    frequency_squared: f64,
    /// In 1/s.
    damping: f64,
}

impl NaturalRates {
    /// For each ball: Σ k / m and Σ c / m, doubled where the far end can swing against it.
    pub fn of_balls(joints: &[Joint], balls: &[Body]) -> Vec<Self> {
        let mut all = vec![Self::default(); balls.len()];
        for joint in joints.iter().filter(|joint| joint.kind == LinkKind::Spring) {
            let [a, b] = joint.bodies(balls);
            for (end, ball, other) in [(joint.ends[0], a, b), (joint.ends[1], b, a)] {
                let weight = ball.inverse_mass * if other.is_movable() { 2.0 } else { 1.0 };
                all[end as usize].frequency_squared += joint.stiffness * weight;
                all[end as usize].damping += joint.damping * weight;
            }
        }
        all
    }

    /// The rate r of substeps at which (ω / r)² + 4 γ / r comes to `turn`². The explicit force
    /// is stable for a turn under 2, and accurate for one far smaller.
    pub fn rate_for_stability(self, turn: f64) -> f64 {
        let damping = 2.0 * self.damping / turn;
        (damping + (damping * damping + self.frequency_squared).sqrt()) / turn
    }

    /// The rate of substeps at which it turns by `turn` radians, or decays by that share, in each.
    pub fn rate_for_accuracy(self, turn: f64) -> f64 {
        (self.frequency_squared.sqrt() + self.damping / 4.0) / turn
    }
}
