//! Predicts the events of a substep, and decides which collisions are fast enough to be impacts.

mod turning;

use bevy::math::DVec2;
use rayon::prelude::*;

use super::jam::Jam;
use crate::kernels::body::Body;
use crate::kernels::collision::corners;
use crate::kernels::collision::neighbours::{Group, Neighbours, Pair, PairKey, State};
use crate::kernels::collision::plates::{self, Moment, PlatePair};
use crate::kernels::collision::shapes::Shapes;
use crate::kernels::collision::swept_circle::SweptCircle;
use crate::kernels::collision::time_of_impact::{self, TimeOfImpact};
use crate::kernels::collision::walls::Piece;
use crate::kernels::filter::{WORD, passing};
use crate::kernels::parallel;
use crate::kernels::rules::{MAX_PENETRATION, Rules};

/// Events sort by time, and simultaneous ones by the ids of their bodies.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Event {
    /// The bits of a non-negative float sort in the same order as its value.
    time_bits: u64,
    ids: [u32; 2],
    pub kind: EventKind,
    /// How many impacts its bodies had had when it was predicted. Any more make it stale.
    impact_count: u32,
}

impl Event {
    fn new(time: f64, kind: EventKind, [a, b, far_end]: [&Body; 3]) -> Self {
        let ids = [a.id.min(b.id), a.id.max(b.id)];
        Self {
            time_bits: time.abs().to_bits(),
            ids,
            kind,
            impact_count: a.impacts + b.impacts + far_end.impacts,
        }
    }

    pub fn time(&self) -> f64 {
        f64::from_bits(self.time_bits)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum EventKind {
    Impact(PairKey),
    /// This ball may be about to leave its skin in the Verlet list.
    LeavingSkin(u32),
}

pub struct Predictor<'a> {
    pub bodies: &'a [Body],
    /// One for each body.
    pub swept: &'a [SweptCircle],
    pub shapes: &'a Shapes,
    pub neighbours: &'a Neighbours,
    pub rules: &'a Rules,
    pub jam: Jam,
}

impl Predictor<'_> {
    /// A pair's first body, and then its second twice or the two ends of its capsule.
    #[inline(always)]
    pub fn indices_of(&self, key: PairKey) -> [u32; 3] {
        let pair @ &Pair { a, b, .. } = self.neighbours.pair(key);
        if key.is_of_plates() {
            return PlatePair::from(pair).bodies(self.shapes);
        }
        if key.is_of_corners() {
            let [corner, side] = corners::bodies_of(pair, &self.shapes.walls);
            return [corner, side, side];
        }
        let [near, far] = if key.is_on_capsule() { self.shapes.bodies(b) } else { [b; 2] };
        [a, near, far]
    }

    #[inline(always)]
    fn bodies_of(&self, key: PairKey) -> [&Body; 3] {
        let [a, near, far] = self.indices_of(key);
        [&self.bodies[a as usize], &self.bodies[near as usize], &self.bodies[far as usize]]
    }

    #[inline(always)]
    pub fn is_valid(&self, event: &Event) -> bool {
        let [a, b, far_end] = match event.kind {
            EventKind::Impact(key) => self.indices_of(key),
            EventKind::LeavingSkin(ball) => [ball; 3],
        };
        let impacts = |body: u32| self.swept[body as usize].impacts;
        impacts(a) + impacts(b) + impacts(far_end) == event.impact_count
    }

    /// The impacts of a group's pairs at the start of the substep. Resting pairs are left out, because
    /// the contact solver has just corrected their velocities.
    pub fn initial_impacts(&self, group: &Group) -> Vec<Event> {
        let events = if group.is_of_balls() {
            self.initial_impacts_of_balls(group)
        } else {
            let tasks = group.unpacked.par_chunks(plates::PAIRS_PER_TASK);
            parallel::map(tasks, 1, |some| self.initial_impacts_of_shapes(group, some)).concat()
        };
        if !events.is_empty() {
            group.expect_impacts();
        }
        events
    }

    fn initial_impacts_of_balls(&self, group: &Group) -> Vec<Event> {
        let may_meet = |index: u32| {
            let pair = &group.pairs[index as usize];
            (pair.state == State::Free) & self.may_touch([pair.a, pair.b], 1.0)
        };
        let mut events = Vec::with_capacity(group.unpacked.len() / 8);
        for some in group.unpacked.chunks(WORD) {
            events.extend(
                passing(some, may_meet).filter_map(|index| self.impact(group.key(index), 0.0)),
            );
        }
        events
    }

    fn initial_impacts_of_shapes(&self, group: &Group, indices: &[u32]) -> Vec<Event> {
        let is_free = |index: u32| group.pairs[index as usize].state == State::Free;
        if !group.is_of_plates() {
            let free = indices.iter().filter(|&&index| is_free(index));
            return free.filter_map(|&index| self.impact(group.key(index), 0.0)).collect();
        }
        // The first of a plate's two points stands for both.
        let first_of = |index: u32| index - PlatePair::from(&group.pairs[index as usize]).slot;
        let may_meet = |index: u32| {
            let (pair, first) = (PlatePair::from(&group.pairs[index as usize]), first_of(index));
            (first == index || !is_free(first))
                && is_free(index)
                && self.plates_may_touch(pair, 1.0)
        };
        let passed = indices.chunks(WORD).flat_map(|some| passing(some, may_meet));
        passed.filter_map(|index| self.impact(group.key(first_of(index)), 0.0)).collect()
    }

    /// Adds those of a body's pairs that may yet meet. Returns how many it has in all.
    #[inline(always)]
    pub fn list_candidates(&self, body: u32, now: f64, keys: &mut Vec<PairKey>) -> usize {
        let (left, mut count) = (1.0 - now / self.rules.substep, 0);
        self.neighbours.for_each_partner(
            body,
            #[inline(always)]
            |other, key| {
                let is_rejected = if key.is_of_balls() {
                    !self.may_touch([body, other], left)
                } else {
                    key.is_of_plates()
                        && !self.plates_may_touch(self.neighbours.pair(key).into(), left)
                };
                // Taking it out again costs less than a branch would.
                keys.push(key);
                keys.truncate(keys.len() - usize::from(is_rejected));
                count += 1;
            },
        );
        count
    }

    /// Adds the impacts of these pairs.
    #[inline(always)]
    pub fn predict(&self, keys: &[PairKey], now: f64, events: &mut Vec<Event>) {
        for &key in keys.iter().filter(|key| key.is_of_balls()) {
            let &Pair { a, b, .. } = self.neighbours.pair(key);
            self.bodies[a as usize].prefetch_flight();
            self.bodies[b as usize].prefetch_flight();
        }
        events.extend(keys.iter().filter_map(|&key| self.impact(key, now)));
    }

    /// `left` is the share of the substep that is left.
    #[inline(always)]
    pub fn may_touch(&self, [a, b]: [u32; 2], left: f64) -> bool {
        self.swept[a as usize].may_touch(&self.swept[b as usize], left)
    }

    pub fn impact(&self, key: PairKey, now: f64) -> Option<Event> {
        let (pair, bodies @ [a, b, _]) = (self.neighbours.pair(key), self.bodies_of(key));
        if pair.state == State::Packed && key.is_of_balls() && self.is_too_slow_to_tunnel(a, b, now)
        {
            return None;
        }
        let is_curved = |piece: &Piece| piece.arc.curvature != 0.0;
        let is_plain = key.is_of_balls()
            || key.is_on_capsule()
                && self.shapes.is_fixed(pair.b)
                && !is_curved(&self.shapes.walls.pieces[pair.b as usize]);
        if !is_plain {
            let hit = if key.is_of_plates() {
                self.plate_time_of_impact(key, now)
            } else if key.is_of_corners() {
                self.corner_time_of_impact(key, now)
            } else {
                self.capsule_time_of_impact(key, now)
            };
            return hit.map(|hit| Event::new(hit.time, EventKind::Impact(key), bodies));
        }
        let hit = if key.is_on_capsule() {
            self.past_seams(pair, |radius| {
                time_of_impact::of_wall(
                    a,
                    radius,
                    &self.shapes.walls.segment(pair.b),
                    now,
                    self.rules.substep,
                )
            })?
        } else {
            time_of_impact::of_balls(a, b, now, self.rules.substep)?
        };
        // No threshold is higher than this, and the rest of the test would fetch more of each body.
        let sure = self.rules.tunnelling_speed(a, b).max(self.rules.rounding_speed(a, b));
        let is_impact = self.jam != Jam::SkipImpacts && hit.approach > sure
            || hit.approach
                > self.impact_threshold(key, [a, b], hit.normal, (0.0, a.radius.min(b.radius)));
        is_impact.then(|| Event::new(hit.time, EventKind::Impact(key), bodies))
    }

    /// A struck ball touches most of its neighbours in a pile, but is fast enough to tunnel into
    /// few of them. This test saves computing a time of impact for the rest.
    #[inline]
    fn is_too_slow_to_tunnel(&self, a: &Body, b: &Body, now: f64) -> bool {
        let speed_gain = (b.acceleration - a.acceleration).abs().element_sum() * self.rules.substep;
        let speed_limit = self.rules.tunnelling_speed(a, b) - speed_gain;
        speed_limit > 0.0
            && a.velocity_at(now).distance_squared(b.velocity_at(now)) < speed_limit * speed_limit
    }

    /// A ball penetrates slightly into the wall that it rests on, and would catch on the end of the
    /// next piece (a ghost collision). So it is tested against other pieces with its radius reduced
    /// by twice that penetration, up to a tenth.
    fn past_seams(
        &self,
        pair: &Pair,
        hit_at: impl Fn(f64) -> Option<TimeOfImpact>,
    ) -> Option<TimeOfImpact> {
        let (ball, shapes) = (&self.bodies[pair.a as usize], self.shapes);
        let hit = hit_at(ball.radius)?;
        let mut penetration = 0.0_f64;
        self.neighbours.for_each_partner(pair.a, |shape, key| {
            let rests = |other: &Pair| other.a == pair.a && other.state == State::Resting;
            if key.is_on_capsule() && shape != pair.b && rests(self.neighbours.pair(key)) {
                let capsule =
                    shapes.capsule(shape, self.bodies, ball.position, Moment::Flying(ball.time));
                penetration =
                    penetration.max(-capsule.against(ball.position, ball.radius).gap.width);
            }
        });
        if penetration > 0.0 {
            hit_at(ball.radius - (2.0 * penetration).min(0.1 * ball.radius))
        } else {
            Some(hit)
        }
    }

    /// The approach speed above which a collision is an impact. A slower pair penetrates a little,
    /// and becomes a resting contact in the next substep. `pressing` and `size` are as in a `Manifold`.
    fn impact_threshold(
        &self,
        key: PairKey,
        [a, b]: [&Body; 2],
        normal: DVec2,
        (pressing, size): (f64, f64),
    ) -> f64 {
        let rules = self.rules;
        let tunnelling = MAX_PENETRATION * size / rules.substep;
        let collapsing = rules.is_collapsing(a)
            && rules.is_collapsing(b)
            && rules.material(a, b).restitution < 1.0;
        let threshold = match self.jam.between([a, b]) {
            Jam::SkipImpacts => f64::INFINITY,
            Jam::Inelastic => tunnelling,
            Jam::None if collapsing => tunnelling,
            Jam::None => match self.neighbours.pair(key).state {
                // Half the resting speed, so that every collision either bounces or rests.
                State::Free => {
                    ((rules.resting_speed(a, b, normal) + rules.smallest_bounce(pressing)) / 2.0)
                        .min(tunnelling)
                }
                State::Resting => self
                    .neighbours
                    .contact(key)
                    .map_or(tunnelling, |contact| contact.restitution_threshold.min(tunnelling)),
                State::Packed => tunnelling,
            },
        };
        threshold.max(rules.rounding_speed(a, b))
    }

    #[inline(always)]
    pub fn leaving_skin(&self, index: u32, now: f64) -> Option<Event> {
        let ball = self.bodies[..self.shapes.walls.first_body].get(index as usize)?;
        let bounding_circle = self.neighbours.bounding_circle(index);
        let skin = bounding_circle.radius - ball.radius;
        let time = time_of_impact::of_leaving_skin(
            ball,
            bounding_circle.centre,
            skin,
            now,
            self.rules.substep,
        )?;
        (ball.collides || ball.hits_walls || self.shapes.links.holds(index))
            .then(|| Event::new(time, EventKind::LeavingSkin(index), [ball; 3]))
    }
}
