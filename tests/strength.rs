//! Links that break, and limits, motors and dry friction, under jerks and blows.

use crate::harness::*;
use crate::joints::{bar, hinge};

#[test]
fn a_thread_breaks_without_stopping_the_weight_that_jerks_it() {
    let hung = still([0.0, 0.0], "pinned = true; radius = 0.01")
        + &still([0.0, -0.5], "mass = 10; radius = 0.1");
    let thread = link("string", 0, 1, "length = 1; breaking_force = 1");
    near(after(&(hung + &thread), 1.0).balls[1].v.y, -G, 1e-3);
}

#[test]
fn a_pane_that_is_weakly_held_takes_only_its_own_share_of_a_blow() {
    let bodies = ball([-1.0, 0.0], [10.0, 0.0], "id = 0; mass = 100; radius = 0.1")
        + &block([0.0, 0.0], [0.02, 1.0], "id = 1; mass = 0.1")
        + &still([3.0, 0.0], "id = 2; pinned = true; collides = false");
    for holder in [
        table("weld", "between = [1]; breaking_force = 1"),
        hinge("1", [0.0, 0.0], "breaking_force = 1"),
        table("slider", "between = [1]; along = [0, 1]; breaking_force = 1"),
        table("slider", "between = [1]; along = [1, 0]; speed = 0; breaking_force = 1"),
        link("rod", 1, 2, "breaking_force = 1"),
    ] {
        let end = after(&format!("{SPACE}{bodies}{holder}"), 0.2);
        near(end.balls[0].v.x, 10.0 * 99.9 / 100.1, 1e-4);
        near(end.plates[0].v.x, 10.0 * 200.0 / 100.1, 0.05);
    }
}

#[test]
fn a_weld_that_is_strong_enough_returns_a_blow() {
    let scene = SPACE.to_owned()
        + &ball([-1.0, 0.0], [10.0, 0.0], "radius = 0.1")
        + &block([0.0, 0.0], [0.02, 1.0], "mass = 0.1")
        + &table("weld", "between = [1]; breaking_force = 1e7");
    let end = after(&scene, 0.2);
    near(end.balls[0].v.x, -10.0, 1e-4);
    near_vector(end.plates[0].at, [0.0, 0.0], 1e-6);
}

#[test]
fn the_force_that_a_rod_or_a_weld_reports_counts_the_blow_that_it_passes_on() {
    let bodies = SPACE.to_owned()
        + &ball([-1.0, 0.0], [10.0, 0.0], "")
        + &still([0.0, 0.0], "")
        + &still([-3.0, 0.0], "pinned = true");
    let force =
        |holder: String, quantity| measured(&(bodies.clone() + &holder), 0.1, [quantity])[0];
    near(force(link("rod", 2, 1, ""), "rod.0.tension:peak"), 20.0 / STEP, 1e-3);
    near(force(table("weld", "between = [1]"), "weld.0.fx:min"), -20.0 / STEP, 1e-3);
}

#[test]
fn a_limit_a_strong_motor_and_strong_friction_each_bear_a_blow() {
    for holding in ["limits = [0, 90]", "speed = 0; max_torque = 1e7", "escapement = -1e7"] {
        let scene = SPACE.to_owned()
            + &ball([0.8, 1.0], [0.0, -5.0], "radius = 0.05")
            + &bar("")
            + &hinge("1", [0.0, 0.0], holding);
        near_vector(after(&scene, 0.4).balls[0].v, [0.0, 5.0], 1e-3);
    }
}

#[test]
fn a_limit_that_is_left_a_weak_motor_and_weak_friction_let_a_blow_pass() {
    let rebound = |holding: &str| {
        let scene = SPACE.to_owned()
            + &ball([0.8, 1.0], [0.0, -5.0], "radius = 0.05")
            + &bar("")
            + &hinge("1", [0.0, 0.0], holding);
        after(&scene, 0.2).balls[0].v.y
    };
    let bar_mass = (1.01 / 12.0 + 0.25) / 0.64;
    for holding in ["limits = [-90, 0]", "speed = 0; max_torque = 1e-3", "escapement = -1e-3"] {
        near(rebound(holding), -5.0 * (1.0 - bar_mass) / (1.0 + bar_mass), 1e-3);
    }
}

#[test]
fn dry_friction_in_a_hinge_holds_a_bar_and_stops_a_wheel_for_good() {
    let angle = |friction: f64| {
        let scene = bar("") + &hinge("0", [0.0, 0.0], &format!("escapement = {}", -friction));
        measured(&scene, 1.0, ["hinge.0.angle"])[0]
    };
    near(angle(0.51 * G), 0.0, 1e-3);
    assert!(angle(0.49 * G) < -1.0);

    let wheel = SPACE.to_owned()
        + &still([0.0, 0.0], "radius = 0.02; mass = 0.05; spin = 3600")
        + &hinge("0", [0.0, 0.0], "escapement = -0.01");
    let energy = 0.05 * 0.02 * 0.02 / 4.0 * 3600_f64.to_radians().powi(2);
    let [turned, kinetic, work] = measured(&wheel, 1.0, ["hinge.0.angle", "kinetic", "motor_work"]);
    near(turned, (energy / 0.01).to_degrees(), 0.05);
    near(kinetic, 0.0, 1e-12);
    near(work, -energy, 1e-3 * energy);
}
