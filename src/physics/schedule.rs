//! The order of a step. It is stated here and nowhere else.
//!
//! Each run of `FixedUpdate` is one step. It copies the entities into flat arrays, runs the
//! [`SubstepSchedule`] once for each substep, and copies the result back. The substeps have a schedule
//! of their own, so that an app's other `FixedUpdate` systems still run once a step.

#[cfg(test)]
mod tests;
mod workload;

use bevy::ecs::schedule::{LogLevel, ScheduleBuildSettings, ScheduleLabel, SingleThreadedExecutor};
use bevy::ecs::system::ScheduleSystem;
use bevy::prelude::*;

use super::collision::{contacts, impacts, merging, piles, walls};
use super::conditions::{self, Only};
use super::fluid::added_mass::{self, Phase};
use super::fluid::plumbing;
use super::forces::{
    self, charges, drag, driving, fields, gravitation, gravity, hand, magnets, pairs, wind,
};
use super::state::{Fault, Fluid, Iterations, SolverMemory, StepTotals, Substep, memory};
use super::user_systems::{self, PhysicsSet};
use super::{bottles, emitters, fluid, gather, integration, joints, paths, scatter, substeps};
use crate::kernels::parallel;
use crate::model::WorldSettings;

#[derive(ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
pub struct BeginStep;

#[derive(ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
pub struct SubstepSchedule;

/// One more iteration of the solver.
#[derive(ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
struct Iteration;

#[derive(ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
pub struct EndStep;

/// For those who watch a step that has ended well, such as a referee. They must not change the bodies.
#[derive(ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
pub struct AfterStep;

/// The system in `FixedUpdate` that takes the step.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub struct Stepping;

/// The places where a plugin of this crate may add systems that work on the flat arrays.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Hook {
    Gather,
    Forces,
    AfterImpacts,
    EndOfSubstep,
    Scatter,
}

pub fn plugin(app: &mut App) {
    let labels = [
        BeginStep.intern(),
        SubstepSchedule.intern(),
        Iteration.intern(),
        EndStep.intern(),
        AfterStep.intern(),
    ];
    for label in labels {
        let mut schedule = Schedule::new(label);
        // The systems run in one line. The cores share the balls within each system.
        schedule.set_executor(SingleThreadedExecutor::new());
        let ambiguity_detection = LogLevel::Error;
        schedule.set_build_settings(ScheduleBuildSettings { ambiguity_detection, ..default() });
        app.add_schedule(schedule);
    }
    use PhysicsSet::*;
    let stages = || (Forces, Integration, WallCollisions, PairCollisions).chain();
    app.configure_sets(FixedUpdate, stages())
        .configure_sets(SubstepSchedule, stages())
        .configure_sets(
            SubstepSchedule,
            (WallCollisions, PairCollisions).run_if(StepTotals::is_sound),
        )
        .add_systems(FixedUpdate, take_step.in_set(Stepping).in_set(PairCollisions));
    conditions::configure(app, [SubstepSchedule.intern(), Iteration.intern()]);
    user_systems::lift_into_substeps(app, Stepping);
    add_gathering(app);
    add_forces(app);
    add_integration(app);
    add_collisions(app);
    add_scattering(app);
}

fn add_gathering(app: &mut App) {
    let systems = (
        gather::rebuild_walls,
        bottles::transfer::gather_bottles,
        gather::gather_balls,
        gather::gather_plates,
        gather::gather_roughness,
        gather::gather_fields,
        paths::gather_paths,
        joints::transfer::gather_links,
        fluid::transfer::gather_water,
        (
            fluid::prepare::find_wet_bodies,
            fluid::prepare::choose_sound,
            fluid::surfaces::gather_linings,
            fluid::surfaces::find_frames,
        )
            .chain()
            .run_if(Fluid::is_wet),
    );
    app.add_systems(BeginStep, systems.chain().before(Hook::Gather));
}

fn add_forces(app: &mut App) {
    let at_a_distance = (
        charges::apply_coulomb,
        magnets::apply_magnets,
        pairs::apply_pair_potentials,
        fields::apply_fields,
    );
    let on_balls = (
        // The first substep finds them clear.
        forces::clear_forces.run_if(not(Substep::is_to_come)),
        gravity::apply_gravity,
        wind::apply_wind,
        driving::apply_own_forces,
        drag::apply_drag,
        // The forces that change along the way need to know how long it is.
        substeps::fields::choose_field_rate.in_set(Only::WithFields),
        substeps::choose_substep,
        joints::substeps::sort_links.run_if(Substep::is_first),
        paths::drive_followers.in_set(Only::WithBottlesOrPaths),
        joints::correct_positions.in_set(Only::WithConstraints),
        gravitation::apply_attraction,
        joints::apply_springs,
        driving::apply_drives,
        at_a_distance.chain().in_set(Only::WithFields),
        user_systems::run(PhysicsSet::Forces).in_set(Only::WithUserSystems),
    );
    // These depend on the other forces: the hand bears them, and drag and water feel the acceleration.
    let reactions = (
        hand::apply_hand,
        drag::apply_quadratic_drag,
        bottles::drive_bottles.in_set(Only::WithBottlesOrPaths),
    );
    let of_water = (
        fluid::find_water_neighbours,
        fluid::find_boundary,
        fluid::update_water_pressure,
        fluid::apply_gravity_to_water,
        fluid::find_cohesion,
        fluid::find_films,
        fluid::apply_pressure_and_viscosity,
        fluid::apply_spoon,
        user_systems::push_water,
        fluid::apply_boundary_forces,
    );
    let last = (reactions.chain(), of_water.chain().in_set(Only::WithWater)).chain();
    add_around(app, PhysicsSet::Forces, (on_balls.chain(), Hook::Forces, last));
}

fn add_integration(app: &mut App) {
    let systems = (
        fields::turn_before_flight.in_set(Only::WithFields),
        integration::integrate,
        bottles::integrate_bottles.in_set(Only::WithBottlesOrPaths),
        fluid::integrate_water.in_set(Only::WithWater),
        user_systems::run(PhysicsSet::Integration).in_set(Only::WithUserSystems),
        added_mass::add_to_bodies.in_set(Only::WithWater),
    );
    app.add_systems(SubstepSchedule, systems.chain().in_set(PhysicsSet::Integration));
}

/// Contacts and joints get a kick, the bodies fly and meet in the order of time, and then they get a
/// second kick (the RATTLE scheme). Each kick solves joints, walls and pairs by turns until they agree.
fn add_collisions(app: &mut App) {
    let with_walls = || {
        let complete = added_mass::complete_response.in_set(Only::WithWater);
        (
            complete,
            joints::solve_links.in_set(Only::WithConstraints),
            contacts::solve_wall_contacts.in_set(Only::WithContacts),
        )
            .chain()
    };
    let between_balls = || {
        (
            contacts::solve_pair_contacts.in_set(Only::WithContacts),
            piles::solve_pile.in_set(Only::WithPile),
        )
            .chain()
    };
    let iteration = || (with_walls(), between_balls()).chain();

    let prepare = (
        contacts::place_plates,
        gather::find_neighbours,
        contacts::spread_hindrance.run_if(Substep::is_first).in_set(Only::WithConstraints),
        contacts::prepare_contacts,
        joints::prepare_links.in_set(Only::WithConstraints),
        piles::prepare_pile.in_set(Only::WithPile),
    );
    let first = (
        prepare.chain(),
        with_walls(),
        user_systems::run(PhysicsSet::WallCollisions).in_set(Only::WithUserSystems),
    );
    app.add_systems(SubstepSchedule, first.chain().in_set(PhysicsSet::WallCollisions));

    let first_kick = (
        between_balls(),
        iterate_until_converged,
        piles::book_pile.in_set(Only::WithPile),
        joints::book_links.in_set(Only::WithConstraints),
        added_mass::note_corners.in_set(Only::WithWater),
        contacts::book_contacts.in_set(Only::WithContacts),
        added_mass::share_impulses.with_input(Phase::FirstKick).in_set(Only::WithWater),
        impacts::take_impacts,
    );
    let flight = (
        walls::stop_at_walls,
        integration::finish_flight,
        fields::finish_flight_in_fields.in_set(Only::WithFields),
        paths::finish_followers_flight.in_set(Only::WithBottlesOrPaths),
        bottles::finish_bottle_flight.in_set(Only::WithBottlesOrPaths),
        contacts::correct_overlaps.in_set(Only::WithContacts),
        fields::steps::refract_linked_bodies.in_set(Only::WithFields),
        contacts::place_plates,
        added_mass::share_impulses.with_input(Phase::Flight).in_set(Only::WithWater),
        fluid::resolve_water_penetration.in_set(Only::WithWater),
    );
    let second_kick = (
        contacts::begin_relaxing_contacts,
        joints::begin_relaxing_links.in_set(Only::WithConstraints),
        piles::begin_relaxing_pile.in_set(Only::WithPile),
        iteration(),
        iterate_until_converged,
        piles::store_pile_impulses.in_set(Only::WithPile),
        joints::book_links.in_set(Only::WithConstraints),
        added_mass::note_corners.in_set(Only::WithWater),
        contacts::book_contacts.in_set(Only::WithContacts),
        contacts::store_contact_impulses.in_set(Only::WithContacts),
        bottles::store_bottle_impulses.in_set(Only::WithBottlesOrPaths),
        paths::book_paths.in_set(Only::WithBottlesOrPaths),
        added_mass::share_impulses.with_input(Phase::SecondKick).in_set(Only::WithWater),
        user_systems::run(PhysicsSet::PairCollisions).in_set(Only::WithUserSystems),
    );
    let rest = (flight.chain(), second_kick.chain()).chain().before(Hook::EndOfSubstep);
    add_around(app, PhysicsSet::PairCollisions, (first_kick.chain(), Hook::AfterImpacts, rest));
    app.configure_sets(SubstepSchedule, Hook::EndOfSubstep.in_set(PhysicsSet::PairCollisions));

    let extrapolate = (
        contacts::extrapolate_contacts.in_set(Only::WithContacts),
        joints::extrapolate_links.in_set(Only::WithConstraints),
    );
    app.add_systems(
        Iteration,
        (extrapolate.chain().run_if(not(Substep::has_pile)), iteration()).chain(),
    );
}

fn add_scattering(app: &mut App) {
    let check = (
        piles::close_pile.run_if(piles::is_open),
        scatter::check_balls,
        bottles::transfer::check_bottles,
        fluid::transfer::check_water,
    );
    let copy_back = (
        memory::note_calm,
        fields::book_fields,
        scatter::scatter_balls,
        joints::transfer::scatter_links,
        bottles::transfer::scatter_bottles,
        fluid::transfer::scatter_water,
        scatter::close_step,
    );
    let merge = merging::merge_balls.run_if(|world: Res<WorldSettings>| world.merge);
    let plumbing = (plumbing::empty_drains, plumbing::run_taps).chain().run_if(plumbing::is_laid);
    let come_and_go = (merge, plumbing, emitters::run_emitters.run_if(emitters::any))
        .chain()
        .after(Hook::Scatter);
    let if_sound =
        (copy_back.chain().before(Hook::Scatter), come_and_go).run_if(StepTotals::is_sound);
    app.configure_sets(EndStep, Hook::Scatter.run_if(StepTotals::is_sound))
        .add_systems(EndStep, (check.chain(), if_sound).chain());
}

/// Fills a stage of the substep with systems on both sides of a hook.
fn add_around<A, B>(
    app: &mut App,
    stage: PhysicsSet,
    (before, hook, after): (
        impl IntoScheduleConfigs<ScheduleSystem, A>,
        Hook,
        impl IntoScheduleConfigs<ScheduleSystem, B>,
    ),
) {
    app.configure_sets(SubstepSchedule, hook.in_set(stage)).add_systems(
        SubstepSchedule,
        (before.before(hook), after.after(hook)).chain().in_set(stage),
    );
}

/// Advances the world by one step. After a fault the world is as it was before.
pub fn step(world: &mut World) -> Result<(), Fault> {
    world.run_schedule(FixedUpdate);
    last_fault(world).map_or(Ok(()), Err)
}

/// Why the last step could not be taken, if it could not.
pub fn last_fault(world: &World) -> Option<Fault> {
    world.resource::<StepTotals>().fault
}

fn take_step(world: &mut World) {
    let run = |world: &mut World| {
        user_systems::begin_step(world);
        world.run_schedule(BeginStep);
        world.schedule_scope(SubstepSchedule, |world, substep| {
            while !world.resource::<Substep>().is_last() && last_fault(world).is_none() {
                substep.run(world);
            }
        });
        world.run_schedule(EndStep);
        match last_fault(world) {
            // The lists of a step that failed are not to be gone on with.
            Some(_) => world.resource_mut::<SolverMemory>().kept = default(),
            None => world.run_schedule(AfterStep),
        }
    };
    parallel::with_cores_awake(workload::blocks(world), || run(world));
}

fn iterate_until_converged(world: &mut World) {
    if world.resource::<Iterations>().residual.has_converged() {
        return;
    }
    let allowed = substeps::iterations_allowed(world);
    world.schedule_scope(Iteration, |world, iteration| {
        while world.resource_mut::<Iterations>().another(allowed) {
            iteration.run(world);
        }
    });
}
