//! The order of a step. It is stated here and nowhere else.
//!
//! A step copies the entities into flat arrays, runs `FixedUpdate` once for each substep, and
//! copies the result back.

use bevy::app::FixedMainScheduleOrder;
use bevy::ecs::schedule::{LogLevel, ScheduleBuildSettings, ScheduleLabel, SingleThreadedExecutor};
use bevy::prelude::*;

use super::Fault;
use super::workspace::{Bodies, Pool, SolverMemory, Substep, Sweeps, Tally};
use super::{
    attraction, bottle_transfer, bottles, flight, forces, gather, impacts, link_substeps,
    link_transfer, links, memory, merging, pair_collisions, piles, scatter, substeps, tabletop,
    wall_collisions, water, water_transfer,
};
use crate::kernels::parallel::{self, BLOCK};
use crate::model::WorldSettings;

#[derive(ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
struct BeginStep;

#[derive(ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
struct EndStep;

/// For those who watch a step that has ended well, such as a referee. They must not change the bodies.
#[derive(ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
pub struct AfterStep;

/// One more round of corrections to the resting contacts.
#[derive(ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
struct Sweep;

/// The stages of a substep, in order.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Stage {
    /// Each force adds itself to each ball.
    Forces,
    /// The forces set each ball on its parabola.
    Integration,
    /// Resting contacts are found, and start from the force that they last carried.
    Touching,
    /// Rods and strings hold their ends, and solid links hold off other balls.
    Linking,
    /// Walls hold the balls that rest on them.
    WallCollisions,
    /// Balls hold the balls that rest on them.
    PairCollisions,
    /// Those three take turns until they agree.
    Settling,
    /// The balls fly, and meet walls and each other in the order of time.
    Impacts,
    /// Resting contacts and ties stop what motion along them is left.
    Relaxing,
}

pub fn plugin(app: &mut App) {
    // Bevy would run `FixedUpdate` by real time. Here `step` runs it, by scene time.
    if let Some(mut order) = app.world_mut().get_resource_mut::<FixedMainScheduleOrder>() {
        order.labels.retain(|label| *label != FixedUpdate.intern());
    }
    for label in [
        BeginStep.intern(),
        FixedUpdate.intern(),
        Sweep.intern(),
        EndStep.intern(),
        AfterStep.intern(),
    ] {
        let mut schedule = Schedule::new(label);
        // The systems run in one line. The cores share the balls within each system.
        schedule.set_executor(SingleThreadedExecutor::new());
        let ambiguity_detection = LogLevel::Error;
        schedule.set_build_settings(ScheduleBuildSettings { ambiguity_detection, ..default() });
        app.add_schedule(schedule);
    }

    use Stage::*;
    let collisions =
        (Touching, Linking, WallCollisions, PairCollisions, Settling, Impacts, Relaxing);
    app.configure_sets(
        FixedUpdate,
        (Forces, Integration, collisions.chain().run_if(Tally::is_sound)).chain(),
    );
    add_transfers(app);
    add_forces(app);
    add_contacts(app);
}

fn add_transfers(app: &mut App) {
    app.add_systems(
        BeginStep,
        (
            gather::rebuild_walls,
            bottle_transfer::gather_bottles,
            gather::gather_balls,
            tabletop::gather_rolls.run_if(tabletop::is_laid),
            link_transfer::gather_links,
            water_transfer::gather_water,
            water_transfer::prepare_water,
        )
            .chain(),
    );
    let merge = (merging::merge_balls, link_transfer::drop_loose_links).chain();
    app.add_systems(
        EndStep,
        (
            piles::close_pile.run_if(piles::is_open),
            scatter::check_balls.run_if(scatter::may_be_kicked),
            bottle_transfer::check_bottles,
            water_transfer::check_water,
            (
                memory::note_calm,
                scatter::scatter_balls,
                link_transfer::scatter_links,
                bottle_transfer::scatter_bottles,
                water_transfer::scatter_water,
                scatter::close_step,
                (tabletop::scatter_table, link_transfer::drop_loose_links)
                    .chain()
                    .run_if(tabletop::is_laid),
                merge.run_if(|world: Res<WorldSettings>| world.merge),
            )
                .chain()
                .run_if(Tally::is_sound),
        )
            .chain(),
    );
}

fn add_forces(app: &mut App) {
    let on_balls = (
        // The first substep finds them clear.
        forces::clear_forces.run_if(not(Substep::is_to_come)),
        forces::apply_gravity,
        forces::apply_wind,
        forces::apply_own_forces,
        forces::apply_drag,
        // The forces that change along the way need to know how long it is.
        substeps::choose_substep,
        link_substeps::sort_links.run_if(Substep::is_first),
        links::realign_ties,
        attraction::apply_attraction,
        links::apply_springs,
        forces::apply_drives,
        tabletop::apply_cloth_friction.run_if(tabletop::is_laid),
        forces::apply_hand,
        forces::apply_quadratic_drag,
    );
    // Water comes last, since its push on a solid depends on how that is accelerating.
    let of_water = (
        water::find_water_neighbours,
        water::find_shore,
        water::compress_water,
        water::apply_gravity_to_water,
        water::apply_pressure_and_viscosity,
        water::apply_spoon,
        water::press_solids,
    );
    app.add_systems(
        FixedUpdate,
        (
            (on_balls.chain(), bottles::drive_bottles, of_water.chain().run_if(Pool::is_wet))
                .chain()
                .in_set(Stage::Forces),
            (flight::integrate, bottles::integrate_bottles, water::integrate_water)
                .chain()
                .in_set(Stage::Integration),
        ),
    );
}

fn add_contacts(app: &mut App) {
    use Stage::*;
    let touching = (
        gather::find_neighbours,
        wall_collisions::find_wall_contacts,
        pair_collisions::find_pair_contacts,
        links::begin_holding_links,
        bottles::begin_landing,
        piles::begin_holding_pile.run_if(piles::is_open),
    );
    let off_walls = || (bottles::push_bottles_off_walls, wall_collisions::push_off_walls).chain();
    let apart = || {
        (pair_collisions::push_pairs_apart, piles::push_pile_apart.run_if(piles::is_open)).chain()
    };
    let sweep = || (links::pull_links, off_walls(), apart()).chain();
    let settling = (
        sweep_until_settled,
        piles::book_pile.run_if(piles::is_open),
        links::book_links,
        wall_collisions::book_walls,
        pair_collisions::book_pairs,
        bottles::book_landing,
        water::jolt_skins::<true>.run_if(Pool::is_wet),
    );
    let flying = (
        impacts::take_impacts,
        tabletop::grip_at_cushions.run_if(tabletop::is_laid),
        wall_collisions::stop_at_walls,
        flight::finish_flight,
        bottles::finish_bottle_flight,
        water::stop_water.run_if(Pool::is_wet),
    );
    let relaxing = (
        wall_collisions::begin_relaxing_walls,
        pair_collisions::begin_relaxing_pairs,
        links::begin_relaxing_links,
        bottles::begin_relaxing_bottles,
        piles::begin_relaxing_pile.run_if(piles::is_open),
        sweep(),
        sweep_until_settled,
        piles::keep_pile_loads.run_if(piles::is_open),
        links::book_links,
        links::keep_link_loads,
        wall_collisions::keep_wall_loads,
        pair_collisions::keep_pair_loads,
        bottles::book_landing,
        bottles::keep_bottle_loads,
        water::jolt_skins::<false>.run_if(Pool::is_wet),
        tabletop::drop_into_pockets.run_if(tabletop::is_laid),
    );
    app.add_systems(
        FixedUpdate,
        (
            touching.chain().in_set(Touching),
            links::pull_links.in_set(Linking),
            off_walls().in_set(WallCollisions),
            apart().in_set(PairCollisions),
            settling.chain().in_set(Settling),
            flying.chain().in_set(Impacts),
            relaxing.chain().in_set(Relaxing),
        ),
    );
    let extrapolate = (
        wall_collisions::extrapolate_walls,
        pair_collisions::extrapolate_pairs,
        links::extrapolate_links,
    );
    app.add_systems(Sweep, (extrapolate.chain().run_if(not(Substep::has_pile)), sweep()).chain());
}

/// Advances the world by one step. After a fault the world is as it was before.
pub fn step(world: &mut World) -> Result<(), Fault> {
    let run = |world: &mut World| {
        world.run_schedule(BeginStep);
        while !world.resource::<Substep>().is_last() && world.resource::<Tally>().fault.is_none() {
            world.run_schedule(FixedUpdate);
        }
        world.run_schedule(EndStep);
        if let Some(fault) = world.resource::<Tally>().fault {
            // The lists of a step that failed are not to be gone on with.
            world.resource_mut::<SolverMemory>().kept = default();
            return Err(fault);
        }
        world.run_schedule(AfterStep);
        Ok(())
    };
    // A particle of water is about four times the work of a ball.
    let size = world.resource::<Bodies>().len().max(4 * world.resource::<Pool>().entities.len());
    parallel::with_cores_awake(size.div_ceil(BLOCK), || run(world))
}

fn sweep_until_settled(world: &mut World) {
    let allowed = world.resource::<Substep>().rules.sweeps();
    while world.resource_mut::<Sweeps>().another(allowed) {
        world.run_schedule(Sweep);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_substep_runs_forces_then_integration_then_walls_then_pairs() {
        let mut world = crate::physics::headless_world();
        step(&mut world).unwrap();
        let schedule = world.resource::<Schedules>().get(FixedUpdate).unwrap();
        let order: Vec<_> = schedule.systems().unwrap().map(|(_, s)| s.system_type()).collect();
        fn id<M>(system: impl IntoSystem<(), (), M>) -> std::any::TypeId {
            system.system_type_id()
        }
        let places = [
            id(forces::clear_forces),
            id(forces::apply_gravity),
            id(forces::apply_wind),
            id(forces::apply_own_forces),
            id(forces::apply_drag),
            id(attraction::apply_attraction),
            id(links::apply_springs),
            id(water::apply_pressure_and_viscosity),
            id(flight::integrate),
            id(water::integrate_water),
            id(wall_collisions::push_off_walls),
            id(pair_collisions::push_pairs_apart),
            id(piles::push_pile_apart),
            id(impacts::take_impacts),
        ]
        .map(|id| order.iter().position(|system| *system == id).unwrap());
        assert!(places.is_sorted(), "{places:?}");
    }
}
