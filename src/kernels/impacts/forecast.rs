//! Foresees the events of a substep, and decides which touches are impacts.

use crate::kernels::body::Body;
use crate::kernels::collision::neighbours::{Group, Neighbours, Pair, PairKey, State};
use crate::kernels::collision::time_of_impact::{self, Touch};
use crate::kernels::collision::walls::Walls;
use crate::kernels::prefetch::{AHEAD, prefetch};
use crate::kernels::rules::{self, Rules};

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
    LeavingSkin(u32),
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
    #[inline(always)]
    fn bodies(&self, key: PairKey) -> (&Body, &Body) {
        self.neighbours.bodies(key, self.balls, self.walls)
    }

    pub fn still_holds(&self, event: &Event) -> bool {
        let (a, b) = match event.happening {
            Happening::Impact(key) => self.bodies(key),
            Happening::LeavingSkin(ball) => {
                (&self.balls[ball as usize], &self.balls[ball as usize])
            }
        };
        a.impacts + b.impacts == event.impacts
    }

    /// What a group's pairs and its block's balls will do, as the substep begins. Resting pairs are
    /// left out: their kick has just put them right.
    pub fn first(&self, group: &Group) -> Vec<Event> {
        // In this order, which fetches the block's balls in the order that they lie in.
        let mut events = Vec::with_capacity(group.balls.len() / 4);
        for ball in group.balls.clone() {
            self.balls[ball].stream_flight();
            self.neighbours.stream_bound(ball as u32);
            events.extend(self.leaving_skin(ball as u32, 0.0));
        }
        for (order, &index) in group.loose.iter().enumerate() {
            group
                .loose
                .get(order + AHEAD)
                .inspect(|&&later| prefetch(&group.pairs[later as usize]));
            let (key, pair) = (group.key(index), &group.pairs[index as usize]);
            if pair.state == State::Free && self.may_meet(pair.a, (pair.b, key), 0.0) {
                events.extend(self.impact(key, 0.0));
            }
        }

        if !events.is_empty() {
            group.expect_impacts();
        }
        events
    }

    /// Adds the impacts of a ball whose flight has just changed. Returns how many partners it has.
    pub fn again(&self, ball: u32, now: f64, events: &mut Vec<Event>) -> usize {
        let mut count = 0;
        self.neighbours.for_each_partner(
            ball,
            #[inline(always)]
            |other, key| {
                if self.may_meet(ball, (other, key), now) {
                    events.extend(self.impact(key, now));
                }
                count += 1;
            },
        );
        count
    }

    #[inline(always)]
    fn may_meet(&self, ball: u32, (other, key): (u32, PairKey), now: f64) -> bool {
        key.is_wall()
            || time_of_impact::may_touch(
                &self.balls[ball as usize],
                &self.balls[other as usize],
                now,
                self.rules.substep,
            )
    }

    pub fn impact(&self, key: PairKey, now: f64) -> Option<Event> {
        let (pair, (a, b)) = (self.neighbours.pair(key), self.bodies(key));
        if pair.state == State::Packed && self.is_too_slow_to_pierce(a, b, now) {
            return None;
        }
        let touch = if key.is_wall() {
            self.touch_of_wall(pair, now)?
        } else {
            time_of_impact::of_balls(a, b, now, self.rules.substep)?
        };
        (touch.approach > self.slowest_impact(key, a, b, &touch))
            .then(|| Event::new(touch.time, Happening::Impact(key), a, b))
    }

    /// A struck ball touches most of its neighbours in a pile, but is fast enough for few of them.
    #[inline]
    fn is_too_slow_to_pierce(&self, a: &Body, b: &Body, now: f64) -> bool {
        let gained = (b.acceleration - a.acceleration).abs().element_sum() * self.rules.substep;
        let room = self.rules.tunnelling_speed(a, b) - gained;
        room > 0.0 && a.velocity_at(now).distance_squared(b.velocity_at(now)) < room * room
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
        let mut sunk = 0.0_f64;
        self.neighbours.for_each_partner(pair.a, |piece, key| {
            if key.is_wall() && piece != pair.b && self.neighbours.pair(key).state == State::Resting
            {
                let gap = walls.segment_at(piece, ball.time).gap(ball.position, ball.radius);
                sunk = sunk.max(-gap.width);
            }
        });
        if sunk > 0.0 {
            touch_at(ball.radius - (2.0 * sunk).min(0.1 * ball.radius))
        } else {
            Some(touch)
        }
    }

    /// A slower touch is left to sink in a little, and rests from the next substep.
    fn slowest_impact(&self, key: PairKey, a: &Body, b: &Body, touch: &Touch) -> f64 {
        let rules = self.rules;
        let piercing = rules.tunnelling_speed(a, b);
        let collapsing =
            rules.is_spent(a) && rules.is_spent(b) && rules.material(a, b).restitution < 1.0;
        let slowest = match self.jam {
            Jam::Crushed => f64::INFINITY,
            Jam::Deadened => piercing,
            Jam::None if collapsing => piercing,
            Jam::None => match self.neighbours.pair(key).state {
                // Half of what it takes to start resting, so that no touch falls between the two.
                State::Free => (rules.resting_speed(a, b, touch.normal) / 2.0).min(piercing),
                State::Resting => self
                    .neighbours
                    .contact(key)
                    .map_or(piercing, |contact| contact.calm.min(piercing)),
                State::Packed => piercing,
            },
        };
        slowest.max(rules::rounding_speed(a, b))
    }

    #[inline(always)]
    pub fn leaving_skin(&self, index: u32, now: f64) -> Option<Event> {
        let ball = &self.balls[index as usize];

        let bound = self.neighbours.bound(index);
        let margin = bound.radius - ball.radius;
        let time =
            time_of_impact::of_leaving_skin(ball, bound.centre, margin, now, self.rules.substep)?;
        (ball.collides || ball.hits_walls)
            .then(|| Event::new(time, Happening::LeavingSkin(index), ball, ball))
    }
}
