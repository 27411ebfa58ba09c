//! The physics in another Bevy app, as its programmer sees it.

use std::f64::consts::TAU;
use std::time::Duration;

use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use sloshbox::{Force, Mass, PhysicsPlugin, PhysicsSet, Position, Radius, Velocity};

use crate::harness::{DVec2, G, SPACE, dvec2, near, near_vector, period};

const TICK: f64 = 0.02;

/// One whose every frame is one tick of its fixed time.
fn host(scene: &str) -> App {
    let mut app = App::new();
    app.add_plugins((MinimalPlugins, PhysicsPlugin))
        .insert_resource(Time::<Fixed>::from_seconds(TICK))
        .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs_f64(TICK)));
    sloshbox::load_scene(app.world_mut(), &format!("format = 1\n{scene}")).unwrap();
    // The first frame takes no time.
    app.update();
    app
}

fn tick(app: &mut App, count: usize) {
    (0..count).for_each(|_| app.update());
}

fn measure(app: &mut App, quantity: &str) -> f64 {
    sloshbox::measure(app.world_mut(), quantity).unwrap()
}

fn spring(mut bodies: Query<(&Position, &mut Force)>) {
    bodies.iter_mut().for_each(|(position, mut force)| force.0 -= 50.0 * position.0);
}

#[test]
fn a_users_spring_has_the_period_of_theory_and_a_closed_ledger() {
    let mut app = host(SPACE);
    app.add_systems(FixedUpdate, spring.in_set(PhysicsSet::Forces));
    let bob = app.world_mut().spawn((Position(DVec2::X), Mass(2.0))).id();
    let mut swing = Vec::new();
    for _ in 0..1000 {
        app.update();
        let x = app.world().get::<Position>(bob).unwrap().x;
        swing.push((measure(&mut app, "t"), x));
        // The spring's work is the energy that it has given up.
        near(measure(&mut app, "own_work"), 25.0 * (1.0 - x * x), 2e-3);
        near(measure(&mut app, "error"), 0.0, 1e-10);
        near(measure(&mut app, "ball.0.fx"), -50.0 * x, 2.6);
    }
    near(period(swing.into_iter()) / (TAU / 5.0), 1.0, 1e-4);
    assert_eq!(app.world().get::<Force>(bob).unwrap().0, DVec2::ZERO);
}

#[derive(Resource, Default, Deref, DerefMut)]
struct Calls(Vec<(&'static str, f64)>);

fn note(name: &'static str) -> impl FnMut(ResMut<Calls>, Res<Time>) {
    move |mut calls, time| calls.push((name, time.delta_secs_f64()))
}

#[test]
fn the_hosts_own_systems_keep_their_rate_and_those_in_the_sets_run_each_substep_in_order() {
    let mut app = host("[solver]\nsubsteps = 2");
    let in_sets = (
        note("pairs").in_set(PhysicsSet::PairCollisions),
        (note("first"), note("second")).chain().in_set(PhysicsSet::Forces),
        note("never").run_if(|| false).in_set(PhysicsSet::Forces),
    );
    let own = (
        note("before").before(PhysicsSet::Forces),
        note("after").after(PhysicsSet::PairCollisions),
    );
    app.init_resource::<Calls>().add_systems(FixedUpdate, (in_sets, own));
    tick(&mut app, 10);
    let substep = ["first", "second", "pairs"].map(|name| (name, TICK / 2.0));
    let step = [&[("before", TICK)], &substep[..], &substep, &[("after", TICK)]].concat();
    assert_eq!(app.world().resource::<Calls>()[step.len()..], step.repeat(9));
    near(measure(&mut app, "t"), 10.0 * TICK, 1e-12);
}

#[test]
fn a_force_may_depend_on_the_time_or_be_set_between_steps() {
    let mut app = host(SPACE);
    let ramp = |time: Res<Time>, mut force: Single<&mut Force>| force.x += time.elapsed_secs_f64();
    app.add_systems(FixedUpdate, ramp.in_set(PhysicsSet::Forces));
    let body = app.world_mut().spawn((Mass(2.0), Force(DVec2::Y * 100.0))).id();
    tick(&mut app, 100);
    near_vector(app.world().get::<Velocity>(body).unwrap().0, [1.0, 50.0 * TICK], 1e-7);
}

#[test]
fn a_spawned_ball_meets_the_scene_and_what_the_host_does_to_it_is_booked() {
    let mut app = host("[world]\nrestitution = 0\n[arena]\nsize = [4, 4]");
    let ball = app.world_mut().spawn((Position(dvec2(1.0, 2.0)), Mass(1.0), Radius(0.5))).id();
    let point = app.world_mut().spawn((Position(dvec2(1.0, 3.0)), Mass(1.0))).id();
    tick(&mut app, 100);
    near(app.world().get::<Position>(ball).unwrap().y, 0.5, 1e-3);
    near(app.world().get::<Position>(point).unwrap().y, 3.0 - 2.0 * G, 1e-9);
    app.world_mut().despawn(point);
    app.world_mut().get_mut::<Position>(ball).unwrap().y = 3.0;
    tick(&mut app, 10);
    near(measure(&mut app, "error"), 0.0, 1e-3);
    assert!(sloshbox::measure(app.world_mut(), "kinetik").unwrap_err().contains("`kinetic`"));
}

#[test]
fn a_users_force_moves_water_too() {
    let mut app = host(&format!("{SPACE}[[water]]\nfrom = [0, 0]\nto = [1, 1]\nparticles = 100"));
    let push = |mut water: Query<(&Mass, &mut Force)>| {
        water.iter_mut().for_each(|(mass, mut force)| force.x += 3.0 * mass.0)
    };
    app.add_systems(FixedUpdate, push.in_set(PhysicsSet::Forces));
    tick(&mut app, 50);
    near(measure(&mut app, "px"), 3000.0, 1e-3);
    near(measure(&mut app, "own_work") / 4500.0, 1.0, 1e-6);
}

#[test]
fn a_free_bottle_is_a_body_like_any_other() {
    let bottle = "[[bottle]]\nposition = [1, -0.5]\nsize = [1, 1]\nshape = 'box'\nfill = 0\nfree = true\nmass = 2";
    let mut app = host(&format!("{SPACE}{bottle}"));
    app.add_systems(FixedUpdate, spring.in_set(PhysicsSet::Forces));
    tick(&mut app, 20);
    let mut bodies = app.world_mut().query::<(&Position, &Velocity, &Mass)>();
    let (position, velocity, mass) = bodies.single(app.world()).unwrap();
    let phase = 5.0 * 20.0 * TICK;
    near_vector(position.0, [phase.cos(), 0.0], 1e-4);
    near_vector(velocity.0, [-5.0 * phase.sin(), 0.0], 1e-3);
    assert_eq!(mass.0, 2.0);
    near(measure(&mut app, "error"), 0.0, 1e-10);
}
