//! What the systems share during a step.

pub mod accumulators;
mod fault;
pub mod fields;
pub mod force_parts;
pub mod memory;
mod quality;
mod surfaces;

use crate::kernels::fluid::solids::Lining;
use bevy::math::{DVec2, DVec3};
use bevy::prelude::*;
use std::sync::Arc;

pub use accumulators::{Accumulator, Accumulators, Torque};
pub use fault::Fault;
pub use fields::Fields;
pub use force_parts::Slot;
pub use memory::SolverMemory;
pub use quality::{Compromise, Compromises, Quality};
pub use surfaces::Surfaces;

use crate::kernels::body::Body;
use crate::kernels::collision::neighbours::Neighbours;
use crate::kernels::collision::shapes::Shapes;
use crate::kernels::collision::spatial_order::SpatialOrder;
use crate::kernels::fluid::pools::Pools;
use crate::kernels::impacts::{Impact, Regions};
use crate::kernels::joints::springs::Springs;
use crate::kernels::joints::{Constraints, Joint};
use crate::kernels::path::Trajectory;
use crate::kernels::plate::Hull;
use crate::kernels::rules::Rules;
use crate::kernels::solver::convergence::{Convergence, Residual};
use crate::kernels::solver::pile::Pile;
use crate::model::{Clock, Counters, Radius, Work};

pub fn plugin(app: &mut App) {
    app.register_required_components::<Radius, Slot>()
        .init_resource::<Counters>()
        .init_resource::<Quality>()
        .init_resource::<Bodies>()
        .init_resource::<Accumulators>()
        .init_resource::<BodyShapes>()
        .init_resource::<Links>()
        .init_resource::<BottleStates>()
        .init_resource::<Followers>()
        .init_resource::<Fluid>()
        .init_resource::<Fields>()
        .init_resource::<BroadPhase>()
        .init_resource::<PileSolver>()
        .init_resource::<ImpactRegions>()
        .init_resource::<Order>()
        .init_resource::<PluginNeeds>()
        .init_resource::<Substep>()
        .init_resource::<Iterations>()
        .init_resource::<StepTotals>()
        .init_resource::<SolverMemory>();
}

/// Every body: the balls and the plates in spatial order, the fixed walls, the walls that follow a path,
/// and then the bottles. In the solver, a plate counts among the balls.
#[derive(Resource, Default)]
pub struct Bodies {
    pub all: Vec<Body>,
    pub ball_count: usize,
    pub wall_count: usize,
    pub moving_wall_count: usize,
}

impl Bodies {
    pub fn balls(&self) -> &[Body] {
        &self.all[..self.ball_count]
    }

    pub fn balls_mut(&mut self) -> &mut [Body] {
        &mut self.all[..self.ball_count]
    }

    pub fn first_bottle(&self) -> usize {
        self.ball_count + self.wall_count + self.moving_wall_count
    }

    /// Which of the bottles a body is, if it is one.
    pub fn bottle_at(&self, index: usize) -> Option<usize> {
        index.checked_sub(self.first_bottle())
    }

    pub fn bottles(&self) -> &[Body] {
        &self.all[self.first_bottle()..]
    }

    pub fn bottles_mut(&mut self) -> &mut [Body] {
        let first = self.first_bottle();
        &mut self.all[first..]
    }
}

/// The links. Those that turn their bodies are in the articulations, and the rest are `joints`.
#[derive(Resource, Default)]
pub struct Links {
    pub joints: Vec<Joint>,
    /// Of those, and then of the articulations' connections.
    pub entities: Vec<Entity>,
    /// How many movable balls they hold that rest on nothing.
    pub ball_count: usize,
    /// The links that are explicit forces.
    pub springs: Springs,
    pub constraints: Constraints,
}

/// The water.
#[derive(Resource, Default)]
pub struct Fluid {
    pub water: Pools,
    /// By each particle's `origin`.
    pub entities: Vec<Entity>,
    /// The bodies that may get wet in this step: each that carries a moving outline, in the order of
    /// those, and then some balls.
    pub wet: Vec<WetBody>,
    /// The highest speed at which a solid approaches the water.
    pub impact_speed: f64,
    /// The fastest that a wet ball may grow, or be pushed out of an overlap.
    pub push_out_speed: f64,
    /// See [`Room`](crate::kernels::fluid::room::Room).
    pub overfill_pressure: f64,
}

pub struct WetBody {
    /// Among the [`Bodies`].
    pub index: usize,
    /// The radius that the water finds a ball to have.
    pub radius: f64,
    /// Those of the body itself, with no added mass.
    pub inverse_masses: DVec3,
    /// The part of its impulse in this step that its added mass has shared so far.
    pub shared_impulse: DVec3,
    /// The change that its corners have made to its motion in the last kick, until that is shared.
    pub by_corners: DVec3,
    /// Its motion when the present kick began, and what the rest of the matrix has added to that since.
    pub motion_before_kick: DVec3,
    pub early_response: DVec3,
    /// Whether it gets any such response in this substep.
    pub responds_early: bool,
    pub lining: Lining,
}

impl Fluid {
    pub fn is_wet(fluid: Res<Self>) -> bool {
        !fluid.entities.is_empty()
    }
}

/// A bottle's state, besides its body. Vectors of three hold x, y and an angular part.
#[derive(Clone, Copy, Debug, Default)]
pub struct BottleState {
    /// The shell's centre, from the middle of its base.
    pub centre: DVec2,
    pub is_scripted: bool,
    /// The frequency of its shake, if it has one.
    pub frequency: f64,
    /// Unless it is free: the base's place and its rate of change.
    pub place: DVec3,
    pub rate: DVec3,
    /// Its acceleration in this substep without contacts.
    pub acceleration: DVec3,
    /// The part of that acceleration that it has during the flight, and not as a kick before it.
    pub in_flight: DVec3,
    /// What a user's systems put on it in this substep, and where it began that.
    pub own_force: DVec2,
    pub start: DVec2,
    /// The force and the torque in this substep.
    pub by_water: DVec3,
    /// Received in this step.
    pub water_impulse: DVec3,
    pub ball_impulse: DVec3,
}

#[derive(Resource, Default)]
pub struct BottleStates {
    /// One of each for each bottle.
    pub each: Vec<BottleState>,
    pub entities: Vec<Entity>,
}

/// The convex parts of a box or a polygon, which are worked out once.
#[derive(Component, Clone, Deref)]
pub struct PlateHull(pub Arc<Hull>);

/// The bodies and the walls that follow a path.
#[derive(Resource, Default, Deref, DerefMut)]
pub struct Followers(pub Vec<Follower>);

pub struct Follower {
    pub body: usize,
    pub trajectory: Trajectory,
    /// The impulse that it has had in this step, as far as its work has been booked.
    pub booked: DVec3,
    /// Its mean velocity and spin in this substep.
    pub mean_motion: DVec3,
}

/// The shapes of the plates, the arena, the walls, the bottles and the solid links.
#[derive(Resource, Default, Deref, DerefMut)]
pub struct BodyShapes(pub Shapes);

#[derive(Resource, Default, Deref, DerefMut)]
pub struct BroadPhase(pub Neighbours);

/// The contacts deep in a large pile.
#[derive(Resource, Default, Deref, DerefMut)]
pub struct PileSolver(pub Pile);

#[derive(Resource, Default, Deref, DerefMut)]
pub struct ImpactRegions(pub Regions);

#[derive(Resource, Default, Deref, DerefMut)]
pub struct Order(pub SpatialOrder);

/// What the plugins on top ask of this step.
#[derive(Resource, Default)]
pub struct PluginNeeds {
    /// If there is a list, each impact is added to it.
    pub impacts: Option<Vec<Impact>>,
    /// Whether a ball may be taken away in the middle of the step, which a pile does not allow for.
    pub removes_balls: bool,
}

/// The substep under way.
#[derive(Resource, Default)]
pub struct Substep {
    pub rules: Rules,
    /// The iterations that a kick can afford in a substep of the planned length.
    pub budget: u32,
    /// How many balls contacts or links hold.
    pub crowd: usize,
    /// Counts from 1, and is 0 before the first.
    pub number: u32,
    /// How many the step needs, but for close passes.
    pub planned: u32,
    /// From the start of this substep to the end of the step.
    pub step_left: f64,
    /// The most that distance constraints have asked for in this step.
    pub for_constraints: f64,
}

impl Substep {
    /// Whether the first has yet to be chosen.
    pub fn is_to_come(substep: Res<Self>) -> bool {
        substep.number == 0
    }

    pub fn is_first(substep: Res<Self>) -> bool {
        substep.number == 1
    }

    pub fn has_pile(substep: Res<Self>) -> bool {
        substep.rules.is_piled()
    }

    /// The scene's time at which it begins.
    pub fn start(&self, clock: &Clock) -> f64 {
        clock.time + self.rules.step - self.step_left
    }

    /// How long after that its forces are taken. That is half of it, or none of it for Euler's method.
    pub fn to_middle(&self) -> f64 {
        self.rules.substep * (1.0 - self.rules.lead)
    }

    pub fn is_last(&self) -> bool {
        self.number > 0 && self.rules.substep == self.step_left
    }
}

/// The progress of the kick that is being solved.
#[derive(Resource, Default)]
pub struct Iterations {
    pub softness: f64,
    /// That of the iteration under way.
    pub residual: Residual,
    progress: Convergence,
}

impl Iterations {
    pub fn new(softness: f64) -> Self {
        Self { softness, ..default() }
    }

    pub fn momentum(&self) -> f64 {
        self.progress.momentum
    }

    /// Ends an iteration, and returns whether another is wanted and allowed.
    pub fn another(&mut self, allowed: u32) -> bool {
        self.progress.another(std::mem::take(&mut self.residual), allowed)
    }
}

/// What this step has done so far. It reaches the world only if the step ends well.
#[derive(Resource, Default)]
pub struct StepTotals {
    pub work: Work,
    pub impacts: u64,
    /// How often a ball left its skin in the Verlet list.
    pub skin_renewals: u64,
    /// How many balls end it resting on something.
    pub supported: usize,
    pub compromises: Compromises,
    pub fault: Option<Fault>,
}

impl StepTotals {
    pub fn is_sound(totals: Res<Self>) -> bool {
        totals.fault.is_none()
    }
}
