//! Where the forces on the balls are added up. Every substep passes over this several times, so what
//! only a few balls or a few scenes need is kept apart.

use bevy::math::DVec2;
use bevy::prelude::*;
use rayon::prelude::*;

use crate::kernels::body::Body;
use crate::kernels::parallel::{self, BLOCK};
use crate::model::{Account, BySource, Drive, Source, WorldSettings};

/// The forces on one ball.
#[derive(Clone, Copy, Debug, Default)]
pub struct Accumulator {
    /// Their sum in this substep.
    pub force: DVec2,
    /// The k of a force −k v, which the integrator takes exactly.
    drag: f64,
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
    pub is_movable: bool,
    pub is_buried: bool,
}

impl Accumulator {
    pub fn drag(&self) -> f64 {
        self.drag
    }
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

/// A torque on one body, in this substep.
pub struct Torque {
    pub slot: usize,
    /// τ h, and that over the moment of inertia.
    pub impulse: f64,
    pub spin_change: f64,
    /// Where its work is booked, if it brings energy from outside the scene.
    pub account: Option<Account>,
}

impl Torque {
    pub fn new(slot: usize, body: &Body, impulse: f64) -> Self {
        Self { slot, impulse, spin_change: impulse * body.inverse_inertia, account: None }
    }
}

/// A block of the balls, with the impulses that one source has given them.
pub struct Block<'a> {
    pub balls: &'a mut [Accumulator],
    impulses: &'a mut [DVec2],
    h: f64,
}

impl Block<'_> {
    pub fn add(&mut self, index: usize, force: DVec2) {
        self.balls[index].force += force;
        self.impulses[index] += force * self.h;
    }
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
    /// Whether any ball may have had a `drag` in this step.
    has_drag: bool,
    /// Those of this substep, which are booked once the balls have flown.
    pub pushes: Vec<Push>,
    pub torques: Vec<Torque>,
    /// What each ball has had in this step from each source that varies. It is empty for one that
    /// has not acted.
    pub impulses: BySource<Vec<DVec2>>,
    /// The sources that have acted, in their order.
    acting: Vec<Source>,
}

impl Accumulators {
    /// The balls themselves are filled in by the caller.
    pub fn begin_step(&mut self, world: &WorldSettings) {
        (self.gravity, self.wind, self.has_drag) = (world.gravity, world.wind, false);
        self.pushes.clear();
        self.torques.clear();
        self.impulses.0.iter_mut().for_each(Vec::clear);
        self.acting.clear();
    }

    pub fn begin_substep(&mut self) {
        self.pushes.clear();
        self.torques.clear();
        parallel::for_each(&mut self.balls, |ball| (ball.force, ball.drag) = default());
    }

    pub fn has_drag(&self) -> bool {
        self.has_drag
    }

    /// Adds a force −k v to each ball. `coefficient` gives the k for a slot.
    pub fn add_drag(&mut self, coefficient: impl Fn(usize, &Accumulator) -> f64 + Sync) {
        self.has_drag = true;
        let balls = self.balls.par_iter_mut().enumerate().with_min_len(2 * BLOCK);
        balls.for_each(|(slot, ball)| ball.drag += coefficient(slot, ball));
    }

    /// Adds a force that lasts for a substep `h` long, and whose energy is part of the scene's own.
    pub fn add(&mut self, slot: usize, source: Source, force: DVec2, h: f64) {
        self.balls[slot].force += force;
        self.book(slot, source, force * h);
    }

    /// Lets all cores [`Self::add`] forces, each to a block of the balls.
    pub fn blocks(
        &mut self,
        source: Source,
        h: f64,
    ) -> impl IndexedParallelIterator<Item = Block<'_>> {
        self.impulses_of(source);
        let blocks =
            (self.balls.par_chunks_mut(BLOCK), self.impulses[source].par_chunks_mut(BLOCK));
        blocks.into_par_iter().map(move |(balls, impulses)| Block { balls, impulses, h })
    }

    /// Notes an impulse that a ball has had.
    pub fn book(&mut self, slot: usize, source: Source, impulse: DVec2) {
        self.impulses_of(source)[slot] += impulse;
    }

    /// One for each ball.
    pub fn impulses_of(&mut self, source: Source) -> &mut [DVec2] {
        if self.impulses[source].is_empty() {
            self.impulses[source].resize(self.balls.len(), DVec2::ZERO);
            self.acting =
                Source::ALL.into_iter().filter(|&each| !self.impulses[each].is_empty()).collect();
        }
        &mut self.impulses[source]
    }

    /// Those of each source that has acted.
    #[inline]
    pub fn varying_impulses(&self) -> impl Iterator<Item = (Source, &[DVec2])> {
        self.acting.iter().map(|&source| (source, &self.impulses[source][..]))
    }

    /// Adds a force whose work the ledger is to book.
    pub fn push_from_outside(&mut self, push: Push) {
        self.balls[push.slot].force += push.force;
        self.pushes.push(push);
    }
}
