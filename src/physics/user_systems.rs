//! Runs a user's systems in each substep. They see components, and the solver works on flat arrays, so
//! this is where one is copied to the other. A world with no such system pays for no copy.

mod lifting;

use std::time::Duration;

use bevy::ecs::error::{ErrorContext, FallbackErrorHandler};
use bevy::ecs::schedule::SystemKey;
use bevy::ecs::system::RunSystemError;
use bevy::math::DVec2;
use bevy::prelude::*;
use lifting::{Lifted, Lifting};

use super::state::accumulators::Push;
use super::state::{Accumulators, Bodies, BottleStates, Fluid, Slot, Substep};
use crate::kernels::body::Body;
use crate::model::{Account, Clock, Force, Mass, Position, Source, Velocity};

/// The stages of a substep, in order. Add your systems to them in `FixedUpdate`.
///
/// A system in one of these sets runs in every substep, after the physics' own systems of that stage.
/// Its run conditions are asked once a step. While it runs, `Res<Time>` holds the scene's time and the
/// substep's length. It may read `Position` and `Velocity`, but what it writes to them is not kept:
/// to move a body by hand, use a system outside these sets.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum PhysicsSet {
    /// Add to [`Force`] here. `Position` and the time are those of the middle of the substep, which
    /// makes the integration Verlet's. The work of your forces goes to the ledger's `own_work`.
    Forces,
    /// The forces set each body on a parabola.
    Integration,
    /// Resting contacts are found, and walls and joints hold their bodies.
    WallCollisions,
    /// Balls hold each other. Then all bodies fly to the end of the substep, and bounce on the way.
    PairCollisions,
}

impl PhysicsSet {
    const ALL: [Self; 4] =
        [Self::Forces, Self::Integration, Self::WallCollisions, Self::PairCollisions];
}

/// What the user's program does in this step.
#[derive(Resource, Default)]
pub struct UserStep {
    /// The systems whose conditions held, in order.
    due: Vec<(PhysicsSet, SystemKey)>,
    /// What `Force` held as the step began.
    steady: Vec<(Entity, DVec2)>,
    /// The acceleration of each particle of water in this substep, by its `origin`.
    of_water: Vec<DVec2>,
}

impl UserStep {
    pub fn any(step: Res<Self>) -> bool {
        !step.due.is_empty() || !step.steady.is_empty()
    }
}

/// `stepping` holds the system that takes the step.
pub fn lift_into_substeps(app: &mut App, stepping: impl SystemSet) {
    let stepping = stepping.intern();
    app.init_resource::<Lifted>()
        .init_resource::<UserStep>()
        .edit_schedule(FixedUpdate, |schedule| {
            _ = schedule.add_build_pass(Lifting { stepping, members: default() })
        });
}

pub fn begin_step(world: &mut World) {
    let begin = |lifted: Res<Lifted>,
                 mut forces: Query<(Entity, &mut Force), Changed<Force>>,
                 mut step: ResMut<UserStep>| {
        let called = lifted.called.lock().map(|mut called| std::mem::take(&mut *called));
        let due = called.into_iter().flatten().map(|key| (lifted.systems[&key].0, key)).collect();
        let pushed = forces.iter_mut().filter(|(_, force)| force.0 != DVec2::ZERO);
        let steady =
            pushed.map(|(entity, mut force)| (entity, std::mem::take(&mut force.0))).collect();
        *step = UserStep { due, steady, of_water: Vec::new() };
    };
    world.run_system_cached(begin).expect("the physics has its resources");
}

/// The system that runs the user's systems of a stage.
pub fn run(stage: PhysicsSet) -> impl FnMut(&mut World) {
    move |world| {
        let UserStep { due, steady, .. } = world.resource();
        let keys: Vec<SystemKey> =
            due.iter().filter(|due| due.0 == stage).map(|due| due.1).collect();
        if keys.is_empty() && (steady.is_empty() || stage != PhysicsSet::Forces) {
            return;
        }
        let at_start = world.run_system_cached_with(show_state, stage).unwrap_or_default();
        let own_time = world.remove_resource::<Time>();
        world.insert_resource(time_of(world, stage));
        world.resource_scope(|world, mut lifted: Mut<Lifted>| {
            keys.iter().for_each(|key| {
                _ = lifted.systems.get_mut(key).map(|(_, system)| run_one(system, world))
            });
        });
        world.insert_resource(own_time.unwrap_or_default());
        if stage == PhysicsSet::Forces {
            world.run_system_cached(take_forces).expect("the physics has its resources");
        }
        world.run_system_cached_with(put_back, at_start).expect("it only queries");
    }
}

/// A failure goes to the app's error handler, as that of any system does.
fn run_one(system: &mut impl System<In = (), Out = ()>, world: &mut World) {
    if let Err(RunSystemError::Failed(error)) = system.run((), world) {
        let handler = world.get_resource::<FallbackErrorHandler>().copied().unwrap_or_default();
        handler.0(
            error,
            ErrorContext::System { name: system.name(), last_run: system.get_last_run() },
        );
    }
}

/// How far into the substep the state is that a stage is shown, in s.
fn elapsed(substep: &Substep, stage: PhysicsSet) -> f64 {
    match stage {
        PhysicsSet::Forces => substep.rules.substep * (1.0 - substep.rules.lead),
        PhysicsSet::PairCollisions => substep.rules.substep,
        PhysicsSet::Integration | PhysicsSet::WallCollisions => 0.0,
    }
}

fn time_of(world: &World, stage: PhysicsSet) -> Time {
    let substep = world.resource::<Substep>();
    let start = world.resource::<Clock>().time + substep.rules.step - substep.step_left;
    let [now, length] = [start + elapsed(substep, stage), substep.rules.substep]
        .map(|seconds| Duration::try_from_secs_f64(seconds).unwrap_or_default());
    let mut time = Time::default();
    time.advance_to(now.saturating_sub(length));
    time.advance_by(length.min(now));
    time
}

type State = Vec<(Entity, Position, Velocity)>;

/// Copies the flat arrays to the components, and returns what those held.
fn show_state(
    In(stage): In<PhysicsSet>,
    mut components: Query<(Entity, Option<&Slot>, &mut Position, &mut Velocity)>,
    (bodies, bottles, fluid): (Res<Bodies>, Res<BottleStates>, Res<Fluid>),
    substep: Res<Substep>,
) -> State {
    let before = components
        .iter()
        .map(|(entity, _, &position, &velocity)| (entity, position, velocity))
        .collect();
    let ahead = if stage == PhysicsSet::Forces { elapsed(&substep, stage) } else { 0.0 };
    let coasted =
        |body: &Body| (body.position + body.motion.velocity * ahead, body.motion.velocity);
    for (_, slot, mut position, mut velocity) in &mut components {
        if let Some(body) = slot.and_then(|slot| bodies.balls().get(slot.0 as usize)) {
            (position.0, velocity.0) = coasted(body);
        }
    }
    let of_bottles = bottles.entities.iter().copied().zip(bodies.bottles().iter().map(coasted));
    // The leapfrog takes water's forces where it now is.
    let of_water = fluid.water.particles().map(|particle| {
        (fluid.entities[particle.origin as usize], (particle.position, particle.velocity))
    });
    for (entity, state) in of_bottles.chain(of_water) {
        if let Ok((.., mut position, mut velocity)) = components.get_mut(entity) {
            (position.0, velocity.0) = state;
        }
    }
    before
}

/// The components keep the state at the start of the step until that has ended well.
fn put_back(In(state): In<State>, mut components: Query<(&mut Position, &mut Velocity)>) {
    for (entity, position, velocity) in state {
        if let Ok(mut now) = components.get_mut(entity) {
            (*now.0, *now.1) = (position, velocity);
        }
    }
}

/// Hands each `Force` to the solver, and clears it.
fn take_forces(
    mut forces: Query<(Option<&Slot>, &Mass, &mut Force)>,
    (mut step, fluid, mut balls): (ResMut<UserStep>, Res<Fluid>, ResMut<Accumulators>),
    mut bottles: ResMut<BottleStates>,
) {
    for &(entity, steady) in &step.steady {
        forces.get_mut(entity).into_iter().for_each(|(.., mut force)| force.0 += steady);
    }
    let acceleration = |&entity: &Entity| {
        forces.get(entity).map_or(DVec2::ZERO, |(_, mass, force)| force.0 / mass.0)
    };
    step.of_water = fluid.entities.iter().map(acceleration).collect();
    let BottleStates { each, entities } = &mut *bottles;
    for (bottle, (.., force)) in each.iter_mut().zip(forces.iter_many(&*entities)) {
        bottle.own_force = force.0;
    }
    for (slot, _, mut force) in forces.iter_mut().filter(|(.., force)| force.0 != DVec2::ZERO) {
        let force = std::mem::take(&mut force.0);
        if let Some(slot) = slot.map(|slot| slot.0 as usize).filter(|&slot| slot < balls.len()) {
            balls.push_from_outside(Push {
                slot,
                force,
                source: Source::OwnForce,
                account: Account::OwnForces,
            });
        }
    }
}

/// Water gets its share once its own forces have been summed.
pub fn push_water(step: Res<UserStep>, substep: Res<Substep>, mut fluid: ResMut<Fluid>) {
    for pool in fluid.water.iter_mut().filter(|_| !step.of_water.is_empty()) {
        pool.push(Account::OwnForces, substep.rules.substep, |particle| {
            step.of_water[particle.origin as usize]
        });
    }
}
