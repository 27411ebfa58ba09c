//! Where the forces on the balls are added up. Every substep passes over this several times, so what
//! only a few balls or a few scenes need is kept apart.

use bevy::math::DVec2;
use bevy::prelude::*;

use crate::model::{Account, BySource, Drive, Source};

/// The forces on one ball.
#[derive(Clone, Copy, Debug, Default)]
pub struct Accumulator {
    /// Their sum in this substep.
    pub force: DVec2,
    /// The k of a force −k v, which the integrator takes exactly.
    pub drag: f64,
    pub mass: f64,
    pub radius: f64,
    /// Where the ball began this substep.
    pub start: DVec2,
    /// Received in this step.
    pub drag_impulse: DVec2,
    pub feels_gravity: bool,
    pub attracts: bool,
    /// Whether water meets it.
    pub wets: bool,
    /// Whether it can move and run into anything.
    pub touches: bool,
    pub is_buried: bool,
}

/// A ball that has a force of its own.
pub struct Powered {
    pub slot: usize,
    pub force: DVec2,
    pub drive: Drive,
}

/// A force on one ball that brings energy from outside the scene.
pub struct Push {
    pub slot: usize,
    pub force: DVec2,
    pub source: Source,
    pub account: Account,
}

#[derive(Resource, Default, Deref, DerefMut)]
pub struct Accumulators {
    /// One for each of the `Bodies`.
    #[deref]
    pub balls: Vec<Accumulator>,
    pub powered: Vec<Powered>,
    /// As they were in this step.
    pub gravity: DVec2,
    pub wind: DVec2,
    /// Whether any ball may have had a `drag` in this step. A force that adds one must set it.
    pub has_drag: bool,
    /// Those of this substep, which are booked once the balls have flown.
    pub pushes: Vec<Push>,
    /// What each ball has had in this step from each source that varies. It is empty for one that
    /// has not acted.
    pub impulses: BySource<Vec<DVec2>>,
}

impl Accumulators {
    /// Adds a force that lasts for a substep `h` long.
    pub fn add(&mut self, slot: usize, source: Source, force: DVec2, h: f64) {
        self.balls[slot].force += force;
        self.book(slot, source, force * h);
    }

    /// Notes an impulse that a ball has had.
    pub fn book(&mut self, slot: usize, source: Source, impulse: DVec2) {
        if self.impulses[source].is_empty() {
            self.impulses[source].resize(self.balls.len(), DVec2::ZERO);
        }
        self.impulses[source][slot] += impulse;
    }

    pub fn push_from_outside(&mut self, push: Push) {
        self.balls[push.slot].force += push.force;
        self.pushes.push(push);
    }
}
