//! Event-driven collisions, as in hard-sphere molecular dynamics (Alder and Wainwright, 1959): the
//! impacts of a substep are resolved in order of time, each at its exact time of impact.
//!
//! Every ball is on a known parabola, x + v t + ½ a t², so each pair's next impact can be predicted
//! and put in an event queue. The earliest is resolved by an impulse. That changes two parabolas,
//! so the events of those two balls are predicted again. Their stale events stay in the queue, and
//! are discarded when they reach its front.

mod prediction;
mod queue;
mod through_rods;

use bevy::math::DVec2;

use super::body::Body;
use super::collision::neighbours::{Neighbours, Pair, PairKey};
use super::joints::distance::DistanceConstraints;
use super::solver::impulse;

use super::collision::sides::{BallAndWall, Sides, TwoBalls};
use super::collision::walls::Walls;
use super::rules::Rules;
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
    balls: &'a mut [Body],
    walls: &'a mut Walls,
    neighbours: &'a mut Neighbours,
    constraints: &'a mut DistanceConstraints,
    rules: &'a Rules,

    /// Impacts that followed another of the same balls with no movement between.
    stalled: usize,
    outcome: Outcome,
    /// If this is set, each impact is recorded in it.
    pub log: Option<&'a mut Vec<Impact>>,
}

impl<'a> Impacts<'a> {
    pub fn new(
        balls: &'a mut [Body],
        walls: &'a mut Walls,
        neighbours: &'a mut Neighbours,
        constraints: &'a mut DistanceConstraints,
        rules: &'a Rules,
    ) -> Self {
        Self {
            balls,
            walls,
            neighbours,
            constraints,
            rules,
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
        let mut events_left = 10_000_000 + 500 * self.balls.len();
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
                        .map(|&ball| predictor.events_of_ball(ball, now, &mut events))
                        .sum::<usize>();
                    keys.extend(self.pairs_of_struck_bottle(key));
                }
                EventKind::LeavingSkin(ball) => {
                    let scene = (&*self.balls, &*self.walls);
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
        let allowed = self.rules.stalled_impacts_allowed(self.balls.len());
        let jam = match self.stalled {
            stalled if stalled < allowed => Jam::None,
            stalled if stalled < 2 * allowed => Jam::Inelastic,
            _ => Jam::SkipImpacts,
        };
        let Self { balls, walls, neighbours, rules, .. } = self;
        Predictor { balls, walls, neighbours, rules, jam }
    }

    /// Resolves one impact, and lists the balls whose trajectories it changed.
    fn resolve_impact(&mut self, key: PairKey, now: f64, changed: &mut Vec<u32>) {
        let Pair { a: first, b: second, .. } = *self.neighbours.pair(key);
        self.neighbours.pair_mut(key).met = true;
        let (a, b) = self.neighbours.bodies(key, self.balls, self.walls);
        let (waited, size) =
            (now - if key.is_wall() { a.time } else { a.time.max(b.time) }, a.radius.min(b.radius));
        let (jam, mut material) = (self.predictor().jam, self.rules.material(a, b));
        if jam != Jam::None || (self.rules.merging && !key.is_wall()) {
            material.restitution = 0.0;
        }
        let struck = &[first, second][..if key.is_wall() { 1 } else { 2 }];
        let island = self.constraints.island(struck, self.balls, now).filter(|_| jam == Jam::None);
        let moved = island.as_ref().map_or(struck, |island| &island.balls);
        changed.extend(moved.iter().filter(|&&ball| self.balls[ball as usize].is_movable()));
        for &ball in &*changed {
            self.balls[ball as usize].fly_to(now);
            self.balls[ball as usize].impacts += 1;
        }
        if let Some(mover) = key.is_wall().then(|| self.walls.mover_of(second)).flatten() {
            self.walls.fly_to(mover, now);
            let bottle = &mut self.walls.moving_mut()[mover];
            bottle.impacts += u32::from(bottle.is_movable());
        }
        let axes = self.with_sides(key, |sides, a, b| sides.gap(a, b).axes);
        let (a, b) = self.neighbours.bodies(key, self.balls, self.walls);
        let before = a.motion.relative(&b.motion, axes);
        let through_rods = island
            .and_then(|mut island| self.resolve_through_rods(key, &mut island, axes, material));
        let work = through_rods.unwrap_or_else(|| {
            self.with_sides(key, |sides, a, b| {
                let (a, b) = sides.bodies(a, b);
                let approach = before.min(DVec2::new(0.0, f64::INFINITY));
                let impulse = impulse::of_impact(a, b, axes, approach, material);
                impulse::apply(a, b, axes, impulse);
                impulse::book(a, b, axes, impulse, before)
            })
        });
        if let Some(log) = &mut self.log {
            log.push(Impact {
                ball: first,
                other: (!key.is_wall()).then_some(second),
                normal: axes.normal,
            });
        }
        self.outcome.impacts += 1;
        self.outcome.work += work;
        self.stalled += usize::from(-before.x * waited < 1e-6 * size);
    }

    /// An impact on a free bottle changes the motion of all its walls, so all their pairs need new
    /// predictions.
    fn pairs_of_struck_bottle(&self, key: PairKey) -> impl Iterator<Item = PairKey> {
        let piece = self.neighbours.pair(key).b;
        let struck = (key.is_wall() && self.walls.body(piece).is_movable()).then(|| {
            let on_it =
                move |pair: &Pair| self.walls.mover_of(pair.b) == self.walls.mover_of(piece);
            self.neighbours.walls().keyed().filter(move |(_, pair)| on_it(pair)).map(|(key, _)| key)
        });
        struck.into_iter().flatten()
    }

    fn with_sides<R>(
        &mut self,
        key: PairKey,
        act: impl FnOnce(&mut dyn Sides, u32, u32) -> R,
    ) -> R {
        let Pair { a, b, .. } = *self.neighbours.pair(key);
        if key.is_wall() {
            act(&mut BallAndWall { balls: self.balls, walls: self.walls }, a, b)
        } else {
            act(&mut TwoBalls { block: self.balls, first: 0 }, a, b)
        }
    }
}
