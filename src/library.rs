//! The physics as a library, for any Bevy app.

use bevy::prelude::*;

use crate::measure::read;
use crate::model::*;
use crate::physics::{self, PhysicsSet, Stepping, Totals};
use crate::scene::spawn;
use crate::scene::{Ball, Scene, Source};
use crate::simulation;

/// Adds the physics to an app, with or without a window.
///
/// Each run of `FixedUpdate` takes one step, as long as the app's `Time<Fixed>` says. Any entity with a
/// [`Mass`] is a body. The world starts as open space under the Earth's gravity, and [`load_scene`]
/// gives it anything else that a scene file can hold.
///
/// ```no_run
/// use bevy::math::DVec2;
/// use bevy::prelude::*;
/// use sloshbox::{Force, Mass, PhysicsPlugin, PhysicsSet, Position};
///
/// fn spring(mut bodies: Query<(&Position, &mut Force)>) {
///     for (position, mut force) in &mut bodies {
///         force.0 -= 40.0 * position.0;
///     }
/// }
///
/// let mut app = App::new();
/// app.add_plugins((MinimalPlugins, PhysicsPlugin)).add_systems(FixedUpdate, spring.in_set(PhysicsSet::Forces));
/// app.world_mut().spawn((Position(DVec2::X), Mass(2.0)));
/// app.run();
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct PhysicsPlugin;

impl Plugin for PhysicsPlugin {
    fn build(&self, app: &mut App) {
        let before = (follow_fixed_time, adopt_bodies, book_changes).chain();
        app.add_plugins(simulation::plugin)
            .init_resource::<Counters>()
            .init_resource::<LastEnergy>()
            .configure_sets(FixedUpdate, Preparing.before(Stepping).before(PhysicsSet::Forces))
            .add_systems(FixedUpdate, (before.in_set(Preparing), finish_step.after(Stepping)));
    }
}

#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
struct Preparing;

/// Of the world as the physics last left it.
#[derive(Resource, Default)]
struct LastEnergy(f64);

fn follow_fixed_time(time: Option<Res<Time<Fixed>>>, mut solver: ResMut<SolverSettings>) {
    solver.step = time.map_or(solver.step, |time| time.timestep().as_secs_f64());
}

type Spawned<'a> = (Entity, &'a Position, &'a Velocity, &'a Mass, Option<&'a Radius>);

/// Gives each body that the app has spawned the rest of a ball's components.
fn adopt_bodies(world: &mut World, spawned: &mut QueryState<Spawned, Without<Rank>>) {
    let ball = |(entity, position, velocity, mass, radius): (
        Entity,
        &Position,
        &Velocity,
        &Mass,
        Option<&Radius>,
    )| {
        let usual = Ball::default();
        let roles =
            Roles { collides: radius.is_some(), hits_walls: radius.is_some(), ..usual.roles };
        let radius = radius.map_or(usual.radius, |radius| radius.0);
        (
            entity,
            Ball {
                position: position.0,
                velocity: velocity.0,
                mass: mass.0,
                radius,
                roles,
                ..usual
            },
        )
    };
    for (entity, ball) in spawned.iter(world).map(ball).collect::<Vec<_>>() {
        spawn::adopt_ball(world, entity, ball);
    }
    // The app may also have taken a ball away.
    world.run_system_cached(physics::drop_loose_links).expect("it only queries");
}

/// Whatever the app has done to the bodies since the last step is booked as the work of the hand.
fn book_changes(world: &mut World) {
    let change = Totals::of(world).energy() - world.resource::<LastEnergy>().0;
    world.resource_mut::<Ledger>().work[Account::Hand] += change;
}

fn finish_step(world: &mut World, mut last_fault: Local<Option<physics::Fault>>) {
    let energy = Totals::of(world).energy();
    world.insert_resource(LastEnergy(energy));
    let fault = physics::last_fault(world);
    if std::mem::replace(&mut *last_fault, fault) != fault
        && let Some(fault) = fault
    {
        error!("{}", fault.describe(world));
    }
}

/// Replaces the bodies and the settings with those of a scene, given as the text of its file.
///
/// The app must have the [`PhysicsPlugin`], and its own fixed timestep stands in for `solver.step`.
///
/// # Errors
///
/// A message with the line and the cause. The world is then as it was.
pub fn load_scene(world: &mut World, text: &str) -> Result<(), String> {
    let scene = Source::new("scene", text).load().map_err(|error| error.to_string())?;
    world.insert_resource(Counters::default());
    scene.spawn(world);
    let energy = Totals::of(world).energy();
    world.insert_resource(LastEnergy(energy));
    Ok(())
}

/// The present value of any quantity that `--measure` takes, such as `kinetic`, `ball.0.fx`, or the
/// ledger's `own_work` and `error`. It is not a number while it has no value.
///
/// # Errors
///
/// A message that says what is wrong with the name.
pub fn measure(world: &mut World, quantity: &str) -> Result<f64, String> {
    let quantity = Scene::capture(world).quantity(quantity)?;
    Ok(read(world, &[quantity])[0])
}
