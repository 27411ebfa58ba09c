//! What the systems share during a step.

pub mod accumulators;
mod fault;
pub mod force_parts;
pub mod memory;
mod quality;

use bevy::ecs::system::SystemParam;
use bevy::math::{DMat3, DVec2, DVec3};
use bevy::prelude::*;

pub use accumulators::{Accumulator, Accumulators};
pub use fault::Fault;
pub use force_parts::Slot;
pub use memory::SolverMemory;
pub use quality::{Compromise, Compromises, Quality};

use crate::kernels::body::Body;
use crate::kernels::impacts::Impact;
use crate::kernels::joints::Joint;
use crate::kernels::joints::distance::DistanceConstraints;
use crate::kernels::joints::solid::Solids;
use crate::kernels::joints::springs::{Node, Spring};
use crate::kernels::solver::bottle_contacts::BottleContacts;

use crate::kernels::collision::neighbours::{Group, Neighbours};
use crate::kernels::collision::sides::{BallAndWall, TwoBalls};
use crate::kernels::collision::spatial_order::SpatialOrder;
use crate::kernels::collision::walls::Walls;
use crate::kernels::fluid::Water;
use crate::kernels::rules::Rules;
use crate::kernels::solver::iteration::{Convergence, Residual};
use crate::kernels::solver::pile::Pile;

use crate::model::{Account, Radius, Work};

pub fn plugin(app: &mut App) {
    app.register_required_components::<Radius, Slot>()
        .init_resource::<Quality>()
        .init_resource::<Bodies>()
        .init_resource::<Accumulators>()
        .init_resource::<SolidWalls>()
        .init_resource::<Links>()
        .init_resource::<BottleStates>()
        .init_resource::<Fluid>()
        .init_resource::<BroadPhase>()
        .init_resource::<PileSolver>()
        .init_resource::<Order>()
        .init_resource::<PluginNeeds>()
        .init_resource::<Substep>()
        .init_resource::<Iterations>()
        .init_resource::<StepTotals>()
        .init_resource::<SolverMemory>();
}

/// The balls, in spatial order.
#[derive(Resource, Default, Deref, DerefMut)]
pub struct Bodies(pub Vec<Body>);

/// The links, in the scene's order.
#[derive(Resource, Default)]
pub struct Links {
    pub joints: Vec<Joint>,
    pub entities: Vec<Entity>,
    /// The links that are explicit forces, and their view of the balls.
    pub springs: Vec<Spring>,
    pub nodes: Vec<Node>,
    pub constraints: DistanceConstraints,
    pub solids: Solids,
}

/// The water.
#[derive(Resource, Default)]
pub struct Fluid {
    pub water: Water,
    /// By each particle's `origin`.
    pub entities: Vec<Entity>,
    /// The slot of each ball that may get wet, and the radius that the water finds it to have.
    pub immersed: Vec<(usize, f64)>,
    /// For each of those, how much of its impulse in this step its added mass has had a part in.
    pub shared_impulses: Vec<DVec2>,
    /// The fastest that one of them may be pushed out of an overlap.
    pub push_out_speed: f64,
}

impl Fluid {
    pub fn is_wet(fluid: Res<Self>) -> bool {
        !fluid.entities.is_empty()
    }
}

/// A bottle's state, besides its body among the walls. Vectors of three hold x, y and an angular part.
#[derive(Clone, Copy, Debug, Default)]
pub struct BottleState {
    /// The shell's centre, from the middle of its base.
    pub centre: DVec2,
    pub is_scripted: bool,
    /// The frequency of its shake, if it has one.
    pub frequency: f64,
    /// Unless it is free: the base's place and its rate of change, in degrees.
    pub place: DVec3,
    pub rate: DVec3,
    /// Its acceleration in this substep without contacts, and the velocity that it would then end at.
    pub acceleration: DVec3,
    pub unheld: DVec3,
    /// The part of that acceleration that it has during the flight, and not as a kick before it.
    pub in_flight: DVec3,
    /// One over the shell's own mass and moment, or zeros unless it is free.
    pub inverse_mass: DVec3,
    /// What has been passed on to its added mass so far: the change that walls made in its velocity in
    /// this substep, and the impulse of balls in this step.
    pub shared_landing: DVec3,
    pub shared_balls: DVec3,
    /// The impulse of colliding particles, which has yet to be passed on to its added mass.
    pub penetration_impulse: DVec3,
    /// The force and the torque in this substep.
    pub by_water: DVec3,
    /// Received in this step.
    pub water_impulse: DVec3,
    pub ball_impulse: DVec3,
}

#[derive(Resource, Default)]
pub struct BottleStates {
    /// One of each for each of the moving walls.
    pub each: Vec<BottleState>,
    pub entities: Vec<Entity>,
    /// The inverse of its mass matrix, with the added mass of the water that it carries.
    pub mobilities: Vec<DMat3>,
    pub contacts: BottleContacts,
}

/// The arena, every wall and every bottle.
#[derive(Resource, Default, Deref, DerefMut)]
pub struct SolidWalls(pub Walls);

#[derive(Resource, Default, Deref, DerefMut)]
pub struct BroadPhase(pub Neighbours);

/// The contacts deep in a large pile.
#[derive(Resource, Default, Deref, DerefMut)]
pub struct PileSolver(pub Pile);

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
    pub compromises: Compromises,
    pub fault: Option<Fault>,
}

impl StepTotals {
    pub fn is_sound(totals: Res<Self>) -> bool {
        totals.fault.is_none()
    }

    /// Books the work of contacts: x along their normals and y by friction.
    pub fn add_contact_work(&mut self, work: DVec2) {
        self.work[Account::Impacts] += work.x;
        self.work[Account::Friction] += work.y;
    }
}

/// All that a system needs in order to work on resting contacts.
#[derive(SystemParam)]
pub struct Contacts<'w> {
    bodies: ResMut<'w, Bodies>,
    walls: ResMut<'w, SolidWalls>,
    broad_phase: ResMut<'w, BroadPhase>,
    substep: Res<'w, Substep>,
}

impl Contacts<'_> {
    pub fn with_walls<R>(
        &mut self,
        work: impl FnOnce(&mut BallAndWall, &mut Group, &Rules) -> R,
    ) -> R {
        let mut sides = BallAndWall { balls: &mut self.bodies, walls: &mut self.walls };
        work(&mut sides, self.broad_phase.walls_mut(), &self.substep.rules)
    }

    /// Works on the contacts, on all cores, and returns a result for each group of pairs.
    pub fn between_balls<R: Send>(
        &mut self,
        work: impl Fn(&mut TwoBalls, &mut Group, &Rules) -> R + Sync,
    ) -> Vec<R> {
        // A contact is many times the work of a ball.
        self.sized(|group| 16 * group.contacts.len(), work)
    }

    /// Likewise, for work that grows as `size` does.
    pub fn sized<R: Send>(
        &mut self,
        size: fn(&Group) -> usize,
        work: impl Fn(&mut TwoBalls, &mut Group, &Rules) -> R + Sync,
    ) -> Vec<R> {
        let rules = &self.substep.rules;
        self.broad_phase
            .solve_ball_groups(&mut self.bodies, size, |sides, group| work(sides, group, rules))
    }

    pub fn rules(&self) -> &Rules {
        &self.substep.rules
    }
}
