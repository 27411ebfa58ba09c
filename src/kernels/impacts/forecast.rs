//! Foresees the events of a substep, and decides which touches are impacts.

use crate::kernels::body::Body;
use crate::kernels::neighbours::{Neighbours, Pair, PairKey};
use crate::kernels::rules::{self, Rules};
use crate::kernels::time_of_impact::{self, Touch};
use crate::kernels::walls::Walls;

/// Events sort by time, and simultaneous ones by the ids of their bodies.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Event {
    /// The bits of a float that is not negative sort as the float does.
    time_bits: u64,
    ids: [u32; 2],
    pub happening: Happening,
    /// How many impacts its bodies had had. Any more, and the forecast is out of date.
    impacts: u32,
}

impl Event {
    fn new(time: f64, happening: Happening, a: &Body, b: &Body) -> Self {
        let ids = [a.id.min(b.id), a.id.max(b.id)];
        Self { time_bits: time.abs().to_bits(), ids, happening, impacts: a.impacts + b.impacts }
    }

    pub fn time(&self) -> f64 {
        f64::from_bits(self.time_bits)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Happening {
    Impact(PairKey),
    /// This ball may be about to leave its bound.
    Straying(u32),
}

/// What is done about balls that keep hitting each other with no room to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Jam {
    None,
    /// Impacts lose their bounce, and only the fastest are taken.
    Deadened,
    /// That did not end it, so the rest of the substep is left to the resting contacts.
    Crushed,
}

pub struct Forecaster<'a> {
    pub balls: &'a [Body],
    pub walls: &'a Walls,
    pub neighbours: &'a Neighbours,
    pub rules: &'a Rules,
    pub jam: Jam,
}

impl Forecaster<'_> {
    fn bodies(&self, key: PairKey) -> (&Body, &Body) {
        self.neighbours.bodies(key, self.balls, self.walls)
    }

    pub fn still_holds(&self, event: &Event) -> bool {
        let (a, b) = match event.happening {
            Happening::Impact(key) => self.bodies(key),
            Happening::Straying(ball) => (&self.balls[ball as usize], &self.balls[ball as usize]),
        };
        a.impacts + b.impacts == event.impacts
    }

    pub fn impact(&self, key: PairKey, now: f64) -> Option<Event> {
        let (pair, (a, b)) = (self.neighbours.pair(key), self.bodies(key));
        let touch = if key.is_wall() {
            self.touch_of_wall(pair, now)?
        } else {
            time_of_impact::of_balls(a, b, now, self.rules.substep)?
        };
        (touch.approach > self.slowest_impact(pair, a, b, &touch))
            .then(|| Event::new(touch.time, Happening::Impact(key), a, b))
    }

    /// A ball sinks a hair into the wall that it rests on, and would trip over the end of the next
    /// piece in line. So it meets other pieces as a ball that much smaller.
    fn touch_of_wall(&self, pair: &Pair, now: f64) -> Option<Touch> {
        let ball = &self.balls[pair.a as usize];
        let (walls, end) = (self.walls, self.rules.substep);
        let touch_at = |radius: f64| match walls.mover_of(pair.b) {
            None => time_of_impact::of_wall(ball, radius, &walls.segment(pair.b), now, end),
            Some(_) => {
                let wall_at = |time: f64| walls.segment_at(pair.b, time);
                time_of_impact::of_bottle(ball, radius, walls.body(pair.b), wall_at, now, end)
            }
        };
        let touch = touch_at(ball.radius)?;
        let keys = self.neighbours.pairs_of(pair.a).filter(|key| key.is_wall());
        let sunk = (keys.map(|key| self.neighbours.pair(key)))
            .filter(|other| other.calm.is_some() && other.b != pair.b)
            .map(|other| {
                -walls.segment_at(other.b, ball.time).gap(ball.position, ball.radius).width
            })
            .fold(0.0, f64::max);
        if sunk > 0.0 {
            touch_at(ball.radius - (2.0 * sunk).min(0.1 * ball.radius))
        } else {
            Some(touch)
        }
    }

    /// A slower touch is left to sink in a little, and rests from the next substep.
    fn slowest_impact(&self, pair: &Pair, a: &Body, b: &Body, touch: &Touch) -> f64 {
        let rules = self.rules;
        let piercing = rules.piercing_speed(a, b);
        let collapsing =
            rules.is_spent(a) && rules.is_spent(b) && rules.material(a, b).restitution < 1.0;
        let slowest = match self.jam {
            Jam::Crushed => f64::INFINITY,
            Jam::Deadened => piercing,
            Jam::None if collapsing => piercing,
            // Half of what it takes to start resting, so that no touch falls between the two.
            Jam::None => pair
                .calm
                .unwrap_or_else(|| rules.calm_speed(a, b, touch.normal) / 2.0)
                .min(piercing),
        };
        slowest.max(rules::rounding_speed(a, b))
    }

    pub fn straying(&self, index: u32, now: f64) -> Option<Event> {
        let ball = &self.balls[index as usize];
        if !ball.collides && !ball.hits_walls {
            return None;
        }
        let bound = self.neighbours.bound(index);
        let margin = bound.radius - ball.radius;
        let time =
            time_of_impact::of_straying(ball, bound.centre, margin, now, self.rules.substep)?;
        Some(Event::new(time, Happening::Straying(index), ball, ball))
    }
}
