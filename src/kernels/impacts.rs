//! Event-driven collisions, as in hard-sphere molecular dynamics (Alder and Wainwright, 1959): the
//! impacts of a substep are resolved in order of time, each at its exact time of impact.
//!
//! Every ball is on a known parabola, x + v t + ½ a t², so each pair's next impact can be predicted
//! and put in an event queue. The earliest is resolved by an impulse. That changes two parabolas,
//! so the events of those two balls are predicted again. Their stale events stay in the queue, and
//! are discarded when they reach its front.

mod impulse;
mod prediction;
mod queue;
mod through_rods;

use bevy::math::DVec2;
use smallvec::{SmallVec, smallvec};

use super::body::Body;
use super::collision::neighbours::{Neighbours, Pair, PairKey};
use super::collision::shapes::{Manifold, Shapes};
use super::joints::distance::DistanceConstraints;
use super::rules::Rules;
pub use impulse::strike;
use prediction::{EventKind, Jam, Predictor};
use queue::EventQueue;

#[derive(Clone, Copy, Debug, Default)]
pub struct Outcome {
    pub impacts: u64,
    pub skin_renewals: u64,
    /// The work done along the normal, and by friction.
    pub work: DVec2,
}

/// An impact of a ball with another, or with a wall.
#[derive(Clone, Copy, Debug)]
pub struct Impact {
    pub ball: u32,
    pub other: Option<u32>,
    pub normal: DVec2,
}

/// The index of a ball that has too many events to simulate.
#[derive(Clone, Copy, Debug)]
pub struct Runaway(pub u32);

pub struct Impacts<'a> {
    bodies: &'a mut [Body],
    shapes: &'a mut Shapes,
    neighbours: &'a mut Neighbours,
    constraints: &'a mut DistanceConstraints,
    rules: &'a mut Rules,
    /// How many bodies have had an impact.
    struck: u32,
    /// Impacts that followed another of the same balls with no movement between.
    stalled: usize,
    outcome: Outcome,
    /// If this is set, each impact is recorded in it.
    pub log: Option<&'a mut Vec<Impact>>,
}

impl<'a> Impacts<'a> {
    pub fn new(
        bodies: &'a mut [Body],
        shapes: &'a mut Shapes,
        neighbours: &'a mut Neighbours,
        constraints: &'a mut DistanceConstraints,
        rules: &'a mut Rules,
    ) -> Self {
        Self {
            bodies,
            shapes,
            neighbours,
            constraints,
            rules,
            struck: 0,
            stalled: 0,
            outcome: Outcome::default(),
            log: None,
        }
    }

    /// Leaves each ball at its last impact, on the parabola that it then follows. `step_left` is
    /// the time from the start of this substep to the end of the step.
    pub fn take_all(mut self, step_left: f64) -> Result<Outcome, Runaway> {
        if self.neighbours.is_idle {
            return Ok(self.outcome);
        }
        let predictor = self.predictor();
        let predicted = self.neighbours.map_groups(|group| predictor.initial_events(group));
        let mut queue = EventQueue::new(&predicted, self.rules.substep);
        let mut events_left = 10_000_000 + 500 * self.bodies.len();
        let (mut changed, mut keys, mut events) = (Vec::new(), Vec::new(), Vec::new());
        while let Some(event) = queue.pop(&self.predictor()) {
            if !self.predictor().is_valid(&event) {
                continue;
            }
            let (now, mut pairs_tested) = (event.time(), 0);
            changed.clear();
            keys.clear();
            match event.kind {
                EventKind::Impact(key) => {
                    self.resolve_impact(key, now, &mut changed);
                    let predictor = self.predictor();
                    pairs_tested += changed
                        .iter()
                        .map(|&body| predictor.events_of_body(body, now, &mut events))
                        .sum::<usize>();
                }
                EventKind::LeavingSkin(ball) => {
                    let scene = (&*self.bodies, &*self.shapes);
                    self.outcome.skin_renewals += 1;
                    self.neighbours.renew(ball, scene, (now, step_left), &mut keys);
                    changed.push(ball);
                }
            }
            let predictor = self.predictor();
            events.extend(keys.iter().filter_map(|&key| predictor.impact(key, now)));
            events.extend(changed.iter().filter_map(|&ball| predictor.leaving_skin(ball, now)));
            events.drain(..).for_each(|event| queue.push(event));
            events_left = events_left.saturating_sub(1 + (pairs_tested + keys.len()) / 32);
            if events_left == 0 {
                return Err(Runaway(changed.first().copied().unwrap_or_default()));
            }
        }
        Ok(self.outcome)
    }

    #[inline]
    fn predictor(&self) -> Predictor<'_> {
        let allowed = self.rules.stalled_impacts_allowed(self.bodies.len());
        let jam = match self.stalled {
            stalled if stalled < allowed => Jam::None,
            stalled if stalled < 2 * allowed => Jam::Inelastic,
            _ => Jam::SkipImpacts,
        };
        let Self { bodies, shapes, neighbours, rules, .. } = self;
        Predictor { bodies, shapes, neighbours, rules, jam }
    }

    /// Resolves one impact, and lists the bodies whose trajectories it changed.
    fn resolve_impact(&mut self, key: PairKey, now: f64, changed: &mut Vec<u32>) {
        let Pair { a: first, b: second, .. } = *self.neighbours.pair(key);
        self.neighbours.pair_mut(key).met = true;
        let mut struck: SmallVec<[u32; 3]> = smallvec![first, second];
        if key.is_on_capsule() {
            let [near, far] = self.shapes.bodies(second);
            struck[1] = near;
            struck.extend((far != near).then_some(far));
        }
        let (jam, [a, b]) =
            (self.predictor().jam, [0, 1].map(|side| &self.bodies[struck[side] as usize]));
        let waited = now - if key.is_on_capsule() { a.time } else { a.time.max(b.time) };
        let size = a.radius.min(b.radius);
        let island =
            self.constraints.island(&struck, self.bodies, now).filter(|_| jam == Jam::None);
        let moved = island.as_ref().map_or(&struck[..], |island| &island.balls);
        changed.extend(moved.iter().filter(|&&body| self.bodies[body as usize].is_movable()));
        for &body in &*changed {
            self.shapes.walls.fly_to(self.bodies, body as usize, now);
            self.struck += u32::from(self.bodies[body as usize].impacts == 0);
            self.bodies[body as usize].impacts += 1;
        }
        let affordable = self.rules.contact_work / self.struck.max(1);
        self.rules.impact_budget = affordable.clamp(1, self.rules.impact_budget);
        let Manifold { point, .. } = if key.is_on_capsule() {
            // A kinematic body is not changed, but it too must be where it is struck.
            self.shapes.walls.fly_to(self.bodies, struck[1] as usize, now);
            self.shapes.manifold([first, second], self.bodies)
        } else {
            Manifold::of_balls([first, second], self.bodies)
        };
        let (a, b) = point.sides(self.bodies);
        let mut material = self.rules.material(a, b);
        if jam != Jam::None || (self.rules.merging && !key.is_on_capsule()) {
            material.restitution = 0.0;
        }
        let before = point.relative(self.bodies, |body| body.motion);
        let through_rods =
            island.and_then(|mut island| self.resolve_through_rods(&point, &mut island, material));
        self.outcome.work += through_rods.unwrap_or_else(|| strike(&point, self.bodies, material));
        if let Some(log) = self.log.as_mut().filter(|_| point.far_end.is_none()) {
            let other = (!key.is_on_capsule()).then_some(second);
            log.push(Impact { ball: first, other, normal: point.normal() });
        }
        self.outcome.impacts += 1;
        self.stalled += usize::from(-before.x * waited < 1e-6 * size);
    }
}
