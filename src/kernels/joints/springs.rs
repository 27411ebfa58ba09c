//! Springs as explicit forces, by Hooke's law with a linear damper:
//!
//! ```text
//! tension = k (L − L₀) + c dL/dt
//! ```
//!
//! The force is taken at the middle of the substep, which makes the leapfrog scheme.
//!
//! An impact may reverse a ball in the middle of that, so a damper's work is not c (dL/dt)² h. With its force D on one
//! end, and that end's offset r from the other, it is D·r after the substep less D·r before it.

use bevy::math::DVec2;
use rayon::prelude::*;

use super::Joint;
use crate::kernels::body::Body;
use crate::kernels::graph::{Edge, Graph};
use crate::kernels::parallel::{self, BLOCK};
use crate::model::{Account, LinkKind, Work};

/// Each spring finds its force by itself, and then each ball adds up its own. So any number of cores can share both.
#[derive(Default)]
pub struct Springs {
    each: Vec<Spring>,
    /// Its edges are numbered as those are.
    graph: Graph,
    /// Each one's force on its end with the lower index.
    forces: Vec<DVec2>,
    /// One for each ball.
    nodes: Vec<Node>,
}

/// What a substep needs of a [`Joint`], kept small for the cache.
#[derive(Clone, Copy, Debug, Default)]
struct Spring {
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
    /// The damper's force on its second end, in the last substep.
    damper_force: DVec2,
    impulse: f64,
}

/// What the springs need of a ball.
#[derive(Clone, Copy, Debug, Default)]
struct Node {
    /// Where the forces are taken.
    position: DVec2,
    velocity: DVec2,
}

impl Springs {
    /// Takes in the `chosen` joints, among so many balls.
    pub fn replace(&mut self, chosen: &[u32], joints: &[Joint], balls: usize) {
        parallel::fill(&mut self.each, chosen.len(), |index| Spring::new(chosen[index], joints));
        self.forces.resize(chosen.len(), DVec2::ZERO);
        let ends = (0..).zip(self.each.iter().map(|spring| spring.ends));
        self.graph = if chosen.is_empty() { Graph::default() } else { Graph::new(balls, ends) };
    }

    pub fn is_empty(&self) -> bool {
        self.each.is_empty()
    }

    /// Finds the forces for a substep `h` long, where the balls will be after the share `ahead` of it. Returns what
    /// dampers and breaking took.
    pub fn pull(&mut self, balls: &[Body], h: f64, ahead: f64) -> Work {
        parallel::fill(&mut self.nodes, balls.len(), |slot| {
            let velocity = balls[slot].motion.velocity;
            Node { position: balls[slot].position + velocity * (h * ahead), velocity }
        });
        let beside = (self.forces.par_chunks_mut(BLOCK), parallel::grain(self.each.len()));
        let blocks = parallel::map_blocks(&mut self.each, beside, |_, springs, forces| {
            let mut work = Work::default();
            for (spring, force) in springs.iter_mut().zip(forces) {
                *force = spring.pull(&self.nodes, [h, ahead], &mut work);
            }
            work
        });
        blocks.into_iter().sum()
    }

    /// The sum of those on one ball.
    #[inline(always)]
    pub fn force_on(&self, ball: u32) -> DVec2 {
        let of_edge = |edge: &Edge| {
            self.forces[edge.link as usize] * if ball < edge.far_end { 1.0 } else { -1.0 }
        };
        self.graph.at(ball).iter().map(of_edge).sum()
    }

    /// Tells the joints what the step did to them. Returns the rest of the dampers' work.
    pub fn report(&mut self, joints: &mut [Joint], balls: &[Body]) -> Work {
        let mut work = Work::default();
        for spring in &mut self.each {
            let [a, b] = spring.ends.map(|end| balls[end as usize].position);
            spring.set_damper_force(DVec2::ZERO, b - a, &mut work);
            let joint = &mut joints[spring.joint as usize];
            (joint.broken, joint.impulse) = (spring.broken, spring.impulse);
            (joint.tension.last_velocity, joint.tension.warm_start) =
                (Some(spring.last_velocity), 0.0);
        }
        work
    }
}

impl Spring {
    fn new(index: u32, joints: &[Joint]) -> Self {
        let Joint { ends, length, stiffness, damping, longest, tension, .. } =
            joints[index as usize];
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
            damper_force: DVec2::ZERO,
            impulse: 0.0,
        }
    }

    /// Books the end of the old force's work and the start of the new one's, at this offset between the ends.
    #[inline(always)]
    fn set_damper_force(&mut self, force: DVec2, offset: DVec2, work: &mut Work) {
        work[Account::Dampers] += (self.damper_force - force).dot(offset);
        self.damper_force = force;
    }

    /// Its force on the end with the lower index.
    #[inline(always)]
    fn pull(&mut self, nodes: &[Node], [h, ahead]: [f64; 2], work: &mut Work) -> DVec2 {
        let [a, b] = self.ends.map(|end| &nodes[end as usize]);
        let (offset, velocity) = (b.position - a.position, b.velocity - a.velocity);
        let (length, at_start) = (offset.length(), offset - velocity * (h * ahead));
        if self.broken | (length > self.longest) {
            if !std::mem::replace(&mut self.broken, true) {
                work[Account::Impacts] -= self.stiffness * (length - self.length).powi(2) / 2.0;
                self.set_damper_force(DVec2::ZERO, at_start, work);
            }
            return DVec2::ZERO;
        }
        let along = if length > 0.0 { offset * length.recip() } else { DVec2::X };
        // The damper must not lag behind the spring, so the velocity is extrapolated. That is done
        // on the vector, because the rate of stretch jumps when the ends pass through each other.
        let trend = if self.has_past { velocity - self.last_velocity } else { DVec2::ZERO };
        (self.last_velocity, self.has_past) = (velocity, true);
        let rate = along.dot(velocity + trend * ahead);
        let tension = self.stiffness * (length - self.length) + self.damping * rate;
        self.set_damper_force(along * (-self.damping * rate), at_start, work);
        self.impulse += tension * h;
        // A stretched spring pulls its ends together.
        along * if self.ends[0] < self.ends[1] { tension } else { -tension }
    }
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
