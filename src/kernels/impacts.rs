//! Takes the impacts of a substep in the order of time, each at its true moment.
//!
//! Every ball is on a known parabola, so the next touch of each pair can be foreseen and queued.
//! The earliest one is taken. That changes two parabolas, so the forecasts for those two balls are
//! made again, and the old ones are dropped when they come up.

mod forecast;

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use bevy::math::DVec2;

use super::body::Body;
use super::impulse;
use super::neighbours::{Neighbours, Pair, PairKey};
use super::parallel;
use super::rules::Rules;
use super::sides::{BallAndWall, Sides, TwoBalls};
use super::walls::Walls;
use forecast::{Event, Forecaster, Happening, Jam};

#[derive(Clone, Copy, Debug, Default)]
pub struct Outcome {
    pub impacts: u64,
    /// Done along the normal, and by friction.
    pub work: DVec2,
}

/// The index of a ball that meets things too often to be followed.
#[derive(Clone, Copy, Debug)]
pub struct Runaway(pub u32);

pub struct Impacts<'a> {
    balls: &'a mut [Body],
    walls: &'a mut Walls,
    neighbours: &'a mut Neighbours,
    rules: &'a Rules,
    queue: BinaryHeap<Reverse<Event>>,
    /// Impacts that followed another of the same balls with no movement between.
    stalled: usize,
    outcome: Outcome,
}

impl<'a> Impacts<'a> {
    pub fn new(
        balls: &'a mut [Body],
        walls: &'a mut Walls,
        neighbours: &'a mut Neighbours,
        rules: &'a Rules,
    ) -> Self {
        let (queue, outcome) = (BinaryHeap::new(), Outcome::default());
        Self { balls, walls, neighbours, rules, queue, stalled: 0, outcome }
    }

    /// Leaves each ball at its last impact, on the parabola that it then follows. `step_left` is
    /// the time from the start of this substep to the end of the step.
    pub fn take_all(mut self, step_left: f64) -> Result<Outcome, Runaway> {
        self.queue = self.first_forecasts();
        let mut events_left = 10_000_000 + 500 * self.balls.len();
        let (mut keys, mut events) = (Vec::new(), Vec::new());
        while let Some(Reverse(event)) = self.queue.pop() {
            if !self.forecaster().still_holds(&event) {
                continue;
            }
            let now = event.time();
            keys.clear();
            let changed = match event.happening {
                Happening::Impact(key) => {
                    let struck = self.strike(key, now);
                    keys.extend(struck.iter().flatten().flat_map(|&b| self.neighbours.pairs_of(b)));
                    struck
                }
                Happening::Straying(ball) => {
                    let scene = (&*self.balls, &*self.walls);
                    self.neighbours.renew(ball, scene, (now, step_left), &mut keys);
                    [Some(ball), None]
                }
            };
            let forecaster = self.forecaster();
            events.extend(keys.iter().filter_map(|&key| forecaster.impact(key, now)));
            events.extend(changed.iter().flatten().filter_map(|&b| forecaster.straying(b, now)));
            self.queue.extend(events.drain(..).map(Reverse));
            events_left -= 1;
            if events_left == 0 {
                return Err(Runaway(changed.into_iter().flatten().next().unwrap_or_default()));
            }
        }
        Ok(self.outcome)
    }

    fn forecaster(&self) -> Forecaster<'_> {
        let jam = match self.stalled / self.rules.stalled_impacts_allowed(self.balls.len()) {
            0 => Jam::None,
            1 => Jam::Deadened,
            _ => Jam::Crushed,
        };
        let Self { balls, walls, neighbours, rules, .. } = self;
        Forecaster { balls, walls, neighbours, rules, jam }
    }

    /// Resting pairs are left out: their kick has just put them right.
    fn first_forecasts(&self) -> BinaryHeap<Reverse<Event>> {
        let forecaster = self.forecaster();
        let impacts: Vec<Vec<Event>> = self.neighbours.map_groups(|pairs| {
            let free = pairs.filter(|(_, pair)| pair.calm.is_none());
            free.filter_map(|(key, _)| forecaster.impact(key, 0.0)).collect()
        });
        let strayings: Vec<Vec<Event>> = parallel::map_ranges(self.balls.len(), |balls| {
            balls.filter_map(|ball| forecaster.straying(ball as u32, 0.0)).collect()
        });
        impacts.into_iter().chain(strayings).flatten().map(Reverse).collect()
    }

    /// Takes one impact, and returns the balls whose flight it changed.
    fn strike(&mut self, key: PairKey, now: f64) -> [Option<u32>; 2] {
        let Pair { a, b, .. } = *self.neighbours.pair(key);
        self.neighbours.pair_mut(key).met = true;
        let dead = self.forecaster().jam != Jam::None || (self.rules.merging && !key.is_wall());
        let (work, stalled) = if key.is_wall() {
            let mut sides = BallAndWall { balls: self.balls, walls: self.walls };
            bounce(&mut sides, (a, b), now, self.rules, dead)
        } else {
            bounce(&mut TwoBalls { block: self.balls, first: 0 }, (a, b), now, self.rules, dead)
        };
        self.outcome.impacts += 1;
        self.outcome.work += work;
        self.stalled += usize::from(stalled);
        [Some(a), (!key.is_wall()).then_some(b)]
            .map(|ball| ball.filter(|&ball| self.balls[ball as usize].is_movable()))
    }
}

/// Flies two bodies to their impact and gives them its impulse. Returns its work, and whether they
/// had barely moved since the last one.
fn bounce(
    sides: &mut impl Sides,
    (first, second): (u32, u32),
    now: f64,
    rules: &Rules,
    dead: bool,
) -> (DVec2, bool) {
    let (a, b) = sides.bodies(first, second);
    let waited = now - a.time.max(b.time);
    for body in [a, b].into_iter().filter(|body| body.is_movable()) {
        body.fly_to(now);
        body.impacts += 1;
    }
    let axes = sides.gap(first, second).axes;
    let (a, b) = sides.bodies(first, second);
    let mut material = rules.material(a, b);
    if dead {
        material.restitution = 0.0;
    }
    let before = a.motion.relative(&b.motion, axes);
    let approach = before.min(DVec2::new(0.0, f64::INFINITY));
    let impulse = impulse::of_impact(approach, impulse::contact_mass(a, b, axes), material);
    impulse::apply(a, b, axes, impulse);
    let stalled = -before.x * waited < 1e-6 * a.radius.min(b.radius);
    (impulse::book(a, b, axes, impulse, before), stalled)
}
