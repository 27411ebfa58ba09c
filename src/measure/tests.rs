//! The books that the physics keeps.

use bevy::math::DVec2;
use bevy::prelude::*;

use super::Totals;
use crate::model::*;
use crate::testing::{take_steps, world_of};

const EVERYTHING: &str = "[world]\nwind = [2, 0]\ndrag = 0.3\nrestitution = 0.5\n[arena]\nsize = [6, 9]\n\
    [[wall]]\npoints = [[0, 3], [3, 2]]\n[[scatter]]\ncount = 80\nspeed = 4\nforce = [0, 1]";

#[test]
fn the_work_of_all_sources_adds_up_to_the_kinetic_energy() {
    let mut world = world_of(EVERYTHING);
    let before = Totals::of(&mut world);
    take_steps(&mut world, 400);
    let (after, work) = (Totals::of(&mut world), *world.resource::<Work>());
    let gravity = work[Source::Gravity];
    assert!((gravity - (before.potential - after.potential)).abs() < 1e-9 * gravity);
    assert!(
        (work.0.0.iter().sum::<f64>() - (after.kinetic - before.kinetic)).abs() < 1e-8 * gravity,
        "{work:?}"
    );
    assert!(
        [Source::Drag, Source::Contact, Source::Friction].iter().all(|&source| work[source] < -1.0)
    );
}

#[test]
fn friction_takes_a_third_of_a_sliding_discs_energy() {
    let mut world =
        world_of("[arena]\nsize = [40, 2]\n[[ball]]\nposition = [1, 0.25]\nvelocity = [6, 0]");
    take_steps(&mut world, 120);
    let work = world.resource::<Work>();
    assert!(
        (work[Source::Friction] + 6.0).abs() < 1e-9 && work[Source::Contact].abs() < 1e-4,
        "{work:?}"
    );
}

#[test]
fn force_is_mass_times_the_mean_acceleration_through_any_contact() {
    let mut world = world_of(EVERYTHING);
    let mut balls = world.query::<(&Velocity, &Mass, &Force)>();
    for _ in 0..200 {
        let before: Vec<DVec2> = balls.iter(&world).map(|ball| ball.0.0).collect();
        take_steps(&mut world, 1);
        for ((velocity, mass, force), before) in balls.iter(&world).zip(before) {
            assert!(force.distance(mass.0 * (velocity.0 - before) * 60.0) < 1e-8);
        }
    }
}

#[test]
fn on_a_ramp_the_weight_splits_into_a_normal_force_and_friction() {
    let mut world = world_of(
        "[world]\nfriction = 1\n[[wall]]\npoints = [[-4, 3], [40, -30]]\n[[ball]]\nposition = [0.15, 0.2]",
    );
    take_steps(&mut world, 60);
    let parts = *world.query::<&ForceParts>().single(&world).unwrap();
    assert!(parts[Source::Gravity].distance(DVec2::new(0.0, -9.81)) < 1e-9);
    assert!(parts[Source::Contact].distance(DVec2::new(0.6, 0.8) * 9.81 * 0.8) < 1e-6);
    assert!(parts[Source::Friction].distance(DVec2::new(-0.8, 0.6) * 9.81 * 0.6 / 3.0) < 1e-6);
}

#[test]
fn links_book_their_forces_and_their_work() {
    let links = "[[rope]]\npoints = [[1, 7], [5, 7]]\n[[spring]]\nbetween = [30, 31]\nstiffness = 20\n\
        damping = 1\n[[rod]]\nbetween = [32, 33]\n[[string]]\nbetween = [33, 34]";
    let mut world = world_of(&format!("{EVERYTHING}\n{links}"));
    let (start, mut balls) = (Totals::of(&mut world), world.query::<(&Velocity, &Mass, &Force)>());
    for _ in 0..200 {
        let before: Vec<DVec2> = balls.iter(&world).map(|ball| ball.0.0).collect();
        take_steps(&mut world, 1);
        for ((velocity, mass, force), before) in balls.iter(&world).zip(before) {
            assert!(force.distance(mass.0 * (velocity.0 - before) * 60.0) < 1e-7);
        }
    }
    let (gained, work) =
        (Totals::of(&mut world).kinetic - start.kinetic, *world.resource::<Work>());
    assert!(
        (work.0.0.iter().sum::<f64>() - gained).abs() < 1e-7 * work[Source::Gravity],
        "{work:?}"
    );
}

#[test]
fn the_tension_in_an_atwood_machine_is_twice_the_reduced_weight() {
    let mut world =
        world_of(include_str!("../../scenes/atwood.toml").trim_start_matches("format = 1"));
    take_steps(&mut world, 30);
    let tension = world.query::<&Tension>().single(&world).unwrap().mean;
    assert!((tension - 2.0 * 9.81 * 1.1 / 2.1).abs() < 1e-6);
}
