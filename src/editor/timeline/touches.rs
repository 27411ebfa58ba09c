//! What the user's hand did in each step, so that a replay can do it again.

use bevy::math::DVec3;
use bevy::prelude::*;

use crate::model::{Bottle, BottleMotion, Clock, Grip, Hand, Id, Spoon, Stroke, Throttle};

/// Half an hour of unbroken handling.
const MOST: usize = 100_000;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Touch {
    grip: Option<Grip>,
    stroke: Option<Stroke>,
    throttle: Throttle,
    goals: Vec<(Option<Id>, DVec3)>,
}

impl Touch {
    pub fn of(world: &mut World) -> Self {
        let goals = |bottles: Query<&Bottle>| {
            bottles
                .iter()
                .filter_map(|bottle| Some((bottle.id, bottle.motion.goal?)))
                .collect::<Vec<_>>()
        };
        let goals = world.run_system_cached(goals).expect("it only queries");
        Self {
            grip: world.resource::<Hand>().0,
            stroke: world.resource::<Spoon>().0,
            throttle: *world.resource(),
            goals,
        }
    }

    /// Takes a step with this hand in the place of the user's own.
    pub fn during<R>(self, world: &mut World, step: impl FnOnce(&mut World) -> R) -> R {
        let time = world.resource::<Clock>().time;
        for mut bottle in world.query::<&mut Bottle>().iter_mut(world) {
            match self.goals.iter().find(|goal| goal.0 == bottle.id) {
                Some(&(_, goal)) => {
                    bottle.motion = BottleMotion { goal: Some(goal), ..bottle.taken_in_hand(time) }
                }
                None => bottle.motion.goal = None,
            }
        }
        let hand = std::mem::replace(&mut world.resource_mut::<Hand>().0, self.grip);
        let spoon = std::mem::replace(&mut world.resource_mut::<Spoon>().0, self.stroke);
        let throttle = std::mem::replace(&mut *world.resource_mut::<Throttle>(), self.throttle);
        let outcome = step(world);
        world.insert_resource(throttle);
        world.insert_resource(Hand(hand));
        world.insert_resource(Spoon(spoon));
        outcome
    }
}

/// Each change, with the time from which it holds.
#[derive(Clone, Default)]
pub struct Touches(Vec<(f64, Touch)>);

impl Touches {
    pub fn at(&self, time: f64) -> Touch {
        let earlier = &self.0[..self.0.partition_point(|entry| entry.0 <= time)];
        earlier.last().map(|entry| entry.1.clone()).unwrap_or_default()
    }

    /// Returns the time before which it has had to forget, if it has just done so.
    pub fn note(&mut self, time: f64, touch: Touch) -> Option<f64> {
        if touch != self.at(time) {
            self.0.push((time, touch));
        }
        (self.0.len() > MOST).then(|| {
            self.0.drain(..MOST / 4);
            self.0[0].0
        })
    }

    pub fn forget_from(&mut self, time: f64) {
        self.0.truncate(self.0.partition_point(|entry| entry.0 < time));
    }
}
