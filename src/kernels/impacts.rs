//! Event-driven collisions, as in hard-sphere molecular dynamics (Alder and Wainwright, 1959): the
//! impacts of a substep are resolved in order of time, each at its exact time of impact.
//!
//! Every ball is on a known parabola, x + v t + ½ a t², so each pair's next impact can be predicted
//! and put in an event queue. The earliest is resolved by an impulse. That changes two parabolas,
//! so the events of those two balls are predicted again. Their stale events stay in the queue, and
//! are discarded when they reach its front. Impacts at one instant that share a body are resolved together.
//!
//! In a *busy* substep, with thousands of impacts, the cores share them out by [`regions`].

mod coupled;
mod impulse;
mod jam;
mod prediction;
mod queue;
mod regions;
mod resolution;
mod tally;

use bevy::math::DVec2;
use rayon::prelude::*;

use super::body::Body;
use super::collision::neighbours::{Group, Neighbours};
use super::collision::shapes::Shapes;
use super::collision::swept_circle::SweptCircle;
use super::joints::Constraints;
use super::parallel::{self, BLOCK, Results};
use super::rules::Rules;
use crate::model::Work;
pub use impulse::strike;
use jam::Jam;
use prediction::{Event, EventKind, Predictor};
use queue::EventQueue;
pub use regions::Regions;
use tally::Tally;

/// Impacts within this share of a substep of each other are at the same instant.
const SAME_INSTANT: f64 = 1e-7;
/// In radians. The search for a time of impact takes four advances for each.
const MAX_TURN_IN_SUBSTEP: f64 = 32.0;

#[derive(Clone, Copy, Debug, Default)]
pub struct Outcome {
    pub impacts: u64,
    pub skin_renewals: u64,
    pub work: Work,
    /// Whether a [`Jam`] has taken the bounce from any impacts.
    pub has_jammed: bool,
    /// Whether the impulses of any [`coupled`] impacts are far from having converged.
    pub is_unconverged: bool,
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
    constraints: &'a mut Constraints,
    rules: &'a mut Rules,
    /// How many bodies have had an impact.
    struck: u32,
    /// The impacts that have stalled, as [`jam`] counts them.
    stalled: usize,
    outcome: Outcome,
    /// One for each body.
    swept: Vec<SweptCircle>,
    /// In a busy substep, one for each event, which stand in for the `outcome`.
    tallies: Option<Vec<Tally>>,
    /// If this is set, each impact is recorded in it.
    pub log: Option<&'a mut Vec<Impact>>,
}

impl<'a> Impacts<'a> {
    pub fn new(
        bodies: &'a mut [Body],
        shapes: &'a mut Shapes,
        neighbours: &'a mut Neighbours,
        constraints: &'a mut Constraints,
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
            swept: Vec::new(),
            tallies: None,
            log: None,
        }
    }

    /// Leaves each ball at its last impact, on the parabola that it then follows. `step_left` is
    /// the time from the start of this substep to the end of the step, and `earlier` the step's impacts so far.
    pub fn take_all(
        mut self,
        regions: &mut Regions,
        step_left: f64,
        earlier: u64,
    ) -> Result<Outcome, Runaway> {
        if self.neighbours.is_idle {
            return Ok(self.outcome);
        }
        if let Some(body) = self.too_fast_to_follow() {
            return Err(Runaway(body as u32));
        }
        let in_substep = 10_000_000 + 500 * self.bodies.len();
        let max_events = in_substep.min((8 * in_substep).saturating_sub(earlier as usize));
        self.swept = std::mem::take(&mut regions.swept);
        match self.expected_if_busy() {
            Some(expected) => regions.take_all(&mut self, expected, step_left, max_events)?,
            None => self.take_in_order(step_left, max_events)?,
        }
        self.outcome.has_jammed = self.predictor().jam != Jam::None;
        self.rules.has_jammed = self.outcome.has_jammed;
        if self.outcome.has_jammed {
            self.rules.stalled_impacts = 0;
        }
        regions.swept = self.swept;
        Ok(self.outcome)
    }

    /// Sweeps each body's circle, and predicts the events as the substep begins.
    fn initial_events(&mut self) -> Results<Vec<Event>> {
        let mut swept = std::mem::take(&mut self.swept);
        swept.resize(self.bodies.len(), SweptCircle::default());
        let (predictor, grain) = (self.predictor(), parallel::grain(swept.len()));
        let blocks = swept.par_chunks_mut(BLOCK).enumerate();
        let mut events = parallel::map(blocks, grain, |(block, circles)| {
            let mut events = Vec::new();
            for (index, circle) in (block * BLOCK..).zip(circles) {
                *circle = SweptCircle::of(&predictor.bodies[index], predictor.rules.substep);
                events.extend(predictor.leaving_skin(index as u32, 0.0));
            }
            events
        });
        self.swept = swept;
        let predictor = self.predictor();
        events.extend(self.neighbours.map_groups(|group| predictor.initial_impacts(group)));
        events
    }

    /// The event loop.
    fn take_in_order(&mut self, step_left: f64, mut events_left: usize) -> Result<(), Runaway> {
        let mut queue = EventQueue::new(&self.initial_events(), self.rules.substep);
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
                    // In a pile or a busy substep no single blow is seen, and each is taken by itself.
                    let until = if self.rules.is_piled() || self.tallies.is_some() {
                        -1.0
                    } else {
                        now + SAME_INSTANT * self.rules.substep
                    };
                    keys.push(key);
                    while let Some(also) = queue.pop_impact_until(until) {
                        if let EventKind::Impact(key) = also.kind
                            && self.predictor().is_valid(&also)
                        {
                            keys.push(key);
                        }
                    }
                    self.resolve(&mut keys, now, &mut changed);
                    self.tally(self.neighbours.pair(key).a);
                    keys.clear();
                    for body in changed.iter().map(|&body| body as usize) {
                        self.swept[body] = SweptCircle::of(&self.bodies[body], self.rules.substep);
                    }
                    for &body in &changed {
                        pairs_tested += self.predictor().list_candidates(body, now, &mut keys);
                    }
                }
                EventKind::LeavingSkin(ball) => {
                    let scene = (&*self.bodies, &*self.shapes);
                    self.outcome.skin_renewals += 1;
                    self.neighbours.renew(ball, scene, (now, step_left), &mut keys);
                    self.tally(ball);
                    changed.push(ball);
                    pairs_tested = keys.len();
                    let (predictor, left) = (self.predictor(), 1.0 - now / self.rules.substep);
                    keys.retain(|&key| {
                        !key.is_of_balls()
                            || predictor.may_touch([ball, self.neighbours.pair(key).b], left)
                    });
                }
            }
            let predictor = self.predictor();
            predictor.predict(&keys, now, &mut events);
            events.extend(changed.iter().filter_map(|&ball| predictor.leaving_skin(ball, now)));
            events.drain(..).for_each(|event| queue.push(event));
            events_left = events_left.saturating_sub(1 + pairs_tested / 32);
            if events_left == 0 {
                return Err(Runaway(changed.first().copied().unwrap_or_default()));
            }
        }
        Ok(())
    }

    /// A plate or an outline that turns several times in a substep, while there is something to meet.
    fn too_fast_to_follow(&self) -> Option<usize> {
        let plates = self.shapes.plates.bodies();
        let mut turning = plates.chain(self.shapes.walls.first_mover()..self.bodies.len());
        let turn = |index: usize| self.bodies[index].motion.spin.abs() * self.rules.substep;
        turning.find(|&index| turn(index) > MAX_TURN_IN_SUBSTEP).filter(|_| {
            let may_meet = |group: &Group| !group.pairs.is_empty();
            self.neighbours.map_groups(may_meet).contains(&true)
        })
    }

    #[inline]
    fn predictor(&self) -> Predictor<'_> {
        let jam = Jam::after(self.stalled, self.bodies.len(), self.rules);
        let Self { bodies, swept, shapes, neighbours, rules, .. } = self;
        Predictor { bodies, swept, shapes, neighbours, rules, jam }
    }
}
