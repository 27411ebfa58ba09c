//! The forces that the physics reports, and what is measured from them.

mod curves;

use bevy::math::DVec2;
use bevy::prelude::*;

use crate::model::*;
use crate::testing::{take_steps, world_of};

const EVERYTHING: &str = "[world]\nwind = [2, 0]\ndrag = 0.3\nrestitution = 0.5\n[arena]\nsize = [6, 9]\n\
    [[wall]]\npoints = [[0, 3], [3, 2]]\n[[scatter]]\ncount = 80\nspeed = 4\nforce = [0, 1]";

fn first_parts(world: &mut bevy::prelude::World) -> BySource<DVec2> {
    let slot = *world.query::<&crate::physics::Slot>().iter(world).next().unwrap();
    crate::physics::ForceParts::read(world, slot)
}

#[test]
fn force_is_mass_times_the_mean_acceleration_through_any_contact() {
    let mut world = world_of(EVERYTHING);
    let mut balls = world.query::<(&Velocity, &Mass, &MeanForce)>();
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
    let parts = first_parts(&mut world);
    assert!(parts[Source::Gravity].distance(DVec2::new(0.0, -9.81)) < 1e-9);
    assert!(parts[Source::Contact].distance(DVec2::new(0.6, 0.8) * 9.81 * 0.8) < 1e-6);
    assert!(parts[Source::Friction].distance(DVec2::new(-0.8, 0.6) * 9.81 * 0.6 / 3.0) < 1e-6);
}

#[test]
fn links_book_their_forces() {
    let links = "[[rope]]\npoints = [[1, 7], [5, 7]]\n[[spring]]\nbetween = [30, 31]\nstiffness = 20\n\
        damping = 1\n[[rod]]\nbetween = [32, 33]\n[[string]]\nbetween = [33, 34]";
    let mut world = world_of(&format!("{EVERYTHING}\n{links}"));
    let mut balls = world.query::<(&Velocity, &Mass, &MeanForce)>();
    for _ in 0..200 {
        let before: Vec<DVec2> = balls.iter(&world).map(|ball| ball.0.0).collect();
        take_steps(&mut world, 1);
        for ((velocity, mass, force), before) in balls.iter(&world).zip(before) {
            assert!(force.distance(mass.0 * (velocity.0 - before) * 60.0) < 1e-7);
        }
    }
}

#[test]
fn the_tension_in_an_atwood_machine_is_twice_the_reduced_weight() {
    let mut world =
        world_of(include_str!("../../scenes/atwood.toml").trim_start_matches("format = 1"));
    take_steps(&mut world, 30);
    let tension = world.query::<&Tension>().single(&world).unwrap().mean;
    assert!((tension - 2.0 * 9.81 * 1.1 / 2.1).abs() < 1e-6);
}

#[test]
fn a_submerged_ball_is_pushed_up_by_the_weight_that_it_displaces() {
    let tank = "[arena]\nsize = [1, 1]\n[[water]]\nfrom = [0, 0]\nto = [1, 0.6]\n";
    let ball = "[[ball]]\nposition = [0.5, 0.3]\nradius = 0.12\n";
    let pin = "[[ball]]\nposition = [0.5, 0.01]\nradius = 0.01\npinned = true\ncollides = false\n";
    let mut world = world_of(&format!("{tank}{ball}{pin}[[string]]\nbetween = [0, 1]"));
    take_steps(&mut world, 180);
    let parts = first_parts(&mut world);
    let share = parts[Source::Water].y / (9810.0 * std::f64::consts::PI * 0.12 * 0.12);
    assert!((share - 1.0).abs() < 0.03, "{share}");
}

#[test]
fn a_tilted_bottle_reads_its_level_its_weight_and_its_torque() {
    let mut world = world_of(
        "[[bottle]]\nposition = [2, 1]\nsize = [0.6, 1]\nshape = 'box'\nangle = 20\nfill = 0.4",
    );
    take_steps(&mut world, 180);
    let (bottle, reaction) =
        world.query::<(&Bottle, &Reaction)>().single(&world).map(|(a, b)| (a.clone(), *b)).unwrap();
    let gauge = super::Gauge::of(&bottle, 3.0, world.query::<(&Position, &Parcel)>().iter(&world));
    let (rise, weight) = (0.3 * 20_f64.to_radians().tan(), 240.0 * 9.81);
    assert!(
        DVec2::from(gauge.heights).distance(DVec2::new(0.4 + rise, 0.4 - rise)) < 0.02,
        "{gauge:?}"
    );
    assert!(reaction.force.distance(DVec2::NEG_Y * weight) < 0.005 * weight, "{reaction:?}");
    assert!((reaction.torque / (weight * (2.0 - gauge.centre.unwrap().x)) - 1.0).abs() < 0.01);
    assert_eq!(gauge.spilled, 0.0);
}

#[test]
fn every_quantity_has_a_name_a_value_and_a_place_in_the_manual() {
    let bottle = "[[bottle]]\nposition = [0, 0]\nsize = [1, 1]\nfill = 0.5\nparticles = 200\nid = 9\n[[probe]]\nposition = [0, 0.2]";
    let mut world = world_of(&format!(
        "[[ball]]\nposition = [5, 0]\n[[ball]]\nposition = [6, 0]\n[[rod]]\nbetween = [0, 1]\n{bottle}"
    ));
    take_steps(&mut world, 1);
    for subject in [
        Subject::World,
        Subject::Ball(Id(1)),
        Subject::Link(Id(0)),
        Subject::Bottle(Id(9)),
        Subject::Probe(Id(0)),
    ] {
        for (key, _) in super::quantities::keys(subject) {
            assert!(super::read(&mut world, &[Quantity { subject, key }])[0].is_finite(), "{key}");
            assert!(!crate::lab::names::of_key(key).starts_with("quantity"), "{key}");
            assert!(include_str!("../../docs/lab.md").contains(&format!("`{key}`")), "{key}");
        }
    }
}

#[test]
fn energy_from_nothing_is_an_imbalance_however_it_is_booked() {
    use crate::model::{Account, Ledger};
    // Each is a gain in J that is booked to impacts, to friction, and nowhere.
    for (gains, is_flagged) in [
        ([1e6, -1e6, 0.0], false),
        ([1e6, -1e6, 40.0], true),
        ([40.0, 0.0, 0.0], true),
        ([1.0, 0.0, 0.0], false),
    ] {
        let mut world = crate::testing::world_of("[[ball]]\nposition = [0, 0]\nvelocity = [3, 0]");
        let mut ledger = world.resource_mut::<Ledger>();
        (ledger.work[Account::Impacts], ledger.work[Account::Friction]) = (gains[0], gains[1]);
        ledger.opening -= gains.iter().sum::<f64>();
        assert_eq!(super::Imbalance::of(&mut world).is_some(), is_flagged, "{gains:?}");
    }
}
