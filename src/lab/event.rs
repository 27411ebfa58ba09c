//! Finds the moment at which a condition comes true, far within a step, and a quantity's value just before it.
//!
//! Once a step has ended with the condition newly true, a copy of the world takes that step again, and its length is
//! bisected.

use bevy::prelude::*;

use crate::editor::Snapshot;
use crate::measure::{self, Estimate, noise};
use crate::model::{Quantity, SolverSettings};
use crate::physics::{self, Quality};
use crate::scene::Scene;
use crate::text::text;

/// The steps between snapshots, from which the copy is brought up to the event.
const STRIDE: u32 = 64;
const BISECTIONS: u32 = 24;

/// One quantity or formula against another, as in `ball.0.y < 0.5`.
#[derive(Clone, Copy)]
pub struct Condition {
    /// The side that must be the less comes first.
    sides: [Quantity; 2],
    or_equal: bool,
}

impl Condition {
    pub fn read(written: &str, scene: &Scene) -> Result<Self, String> {
        let plain =
            written.replace(['≤'], "<=").replace(['≥'], ">=").replace('＜', "<").replace('＞', ">");
        let (left, rest) =
            plain.split_once(['<', '>']).ok_or_else(|| text!("condition-missing"))?;
        let mut sides = [scene.quantity(left)?, scene.quantity(rest.trim_start_matches('='))?];
        if plain[left.len()..].starts_with('>') {
            sides.reverse();
        }
        Ok(Self { sides, or_equal: rest.starts_with('=') })
    }

    /// `None` if one of its sides has no value.
    pub fn holds(&self, world: &mut World) -> Option<bool> {
        let sides = measure::read(world, &self.sides);
        sides[0].partial_cmp(&sides[1]).map(|order| order.is_lt() || self.or_equal && order.is_eq())
    }
}

pub struct Event {
    condition: Condition,
    quantity: Quantity,
    held: bool,
    /// The last snapshot, and the steps since.
    past: (Snapshot, u32),
    pub found: Option<Estimate>,
}

impl Event {
    pub fn new(condition: Condition, quantity: Quantity, world: &mut World) -> Self {
        Self {
            condition,
            quantity,
            held: condition.holds(world) == Some(true),
            past: (Snapshot::capture(world), 0),
            found: None,
        }
    }

    /// Call after each step, with whether it lies in the time that counts.
    pub fn watch(&mut self, world: &mut World, counts: bool) {
        if self.found.is_some() {
            return;
        }
        let holds = self.condition.holds(world) == Some(true);
        if !std::mem::replace(&mut self.held, holds) && holds && counts {
            self.found = Some(self.bisect(world));
        }
        self.past.1 += 1;
        if self.past.1 == STRIDE {
            self.past = (Snapshot::capture(world), 0);
        }
    }

    fn bisect(&self, world: &mut World) -> Estimate {
        let (step, read) = (world.resource::<SolverSettings>().step, |world: &mut World| {
            measure::read(world, &[self.quantity])[0]
        });
        let mut copy = self.past.0.clone().into_world();
        copy.insert_resource(*world.resource::<Quality>());
        // These steps have been taken once, so they do not fail.
        let _ = (0..self.past.1).try_for_each(|_| physics::step(&mut copy));
        let (start, at_start) = (Snapshot::capture(&mut copy), read(&mut copy));
        let (mut early, mut late, mut value) = (0.0_f64, step, at_start);
        for _ in 0..BISECTIONS {
            let middle = early.midpoint(late);
            start.clone().restore(&mut copy);
            copy.resource_mut::<SolverSettings>().step = middle;
            if physics::step(&mut copy).is_err() || self.condition.holds(&mut copy) == Some(true) {
                late = middle;
            } else {
                (early, value) = (middle, read(&mut copy));
            }
        }
        // What it changes by in the time that is left open, at its rate before the event.
        let change = ((value - at_start) / early * (late - early)).abs();
        let value = if value.is_finite() { value } else { read(world) };
        Estimate::new(value, change).widened(noise::floor(world, self.quantity, 1.0))
    }
}
