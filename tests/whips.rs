//! A heavy load flings a light body across its links, and loses little energy by that.

use crate::harness::*;

/// The greatest change of energy, as a share of the greatest kinetic energy.
fn drift(scene: &str, seconds: f64) -> f64 {
    let frames = film(scene, seconds, STEP);
    let most = |of: &dyn Fn(&Frame) -> f64| frames.iter().map(of).fold(0.0, f64::max);
    most(&|frame| (frame.energy - frames[0].energy).abs()) / most(&|frame| frame.kinetic)
}

/// Its lower bob is so many times as heavy as its upper one.
fn double_pendulum(ratio: f64) -> String {
    "world.collisions = false\n".to_owned()
        + &still([0.0, 0.0], "pinned = true")
        + &still([0.6, 0.8], "mass = 1")
        + &still([1.4, 0.2], &format!("mass = {ratio}"))
        + &link("rod", 0, 1, "")
        + &link("rod", 1, 2, "")
}

#[test]
fn a_double_pendulum_with_a_heavy_lower_bob_keeps_its_energy() {
    for (ratio, bound) in [(1.0, 5e-4), (10.0, 3e-3), (100.0, 1e-2)] {
        near(drift(&double_pendulum(ratio), 10.0), 0.0, bound);
    }
}

#[test]
fn a_far_heavier_pendulum_beside_it_changes_nothing_in_that() {
    let other = still([9.0, 0.0], "pinned = true")
        + &still([10.0, 0.0], "mass = 1e6")
        + &link("rod", 3, 4, "");
    let end = after(&(double_pendulum(100.0) + &other), 10.0);
    let bobs = end.balls[1..3].iter();
    let energy: f64 =
        bobs.map(|bob| bob.mass * (bob.v.length_squared() / 2.0 + G * bob.at.y)).sum();
    near(energy, G * (0.8 + 100.0 * 0.2), 1e-2 * 100.0 * G * 2.2);
}

#[test]
fn the_ledger_calls_what_a_whip_loses_an_error_and_not_an_impact() {
    let [error, loss] = measured(&double_pendulum(100.0), 10.0, ["error", "impact_loss"]);
    assert!(loss.abs() < 0.1 * error.abs(), "{loss} J beside an error of {error} J");
}

#[test]
fn two_light_hinged_bars_that_swing_a_heavy_one_keep_their_energy() {
    let bar = |at: [f64; 2], angle: f64, mass: f64| {
        block(at, [1.0, 0.04], &format!("angle = {angle}; mass = {mass}"))
    };
    let scene = "world.collisions = false\n".to_owned()
        + &bar([0.5, 0.0], 0.0, 1.0)
        + &bar([1.0, 0.5], 90.0, 1.0)
        + &bar([1.5, 1.0], 0.0, 100.0)
        + &table("hinge", "between = [0]; at = [0, 0]")
        + &link("hinge", 0, 1, "at = [1, 0]")
        + &link("hinge", 1, 2, "at = [1, 1]");
    near(drift(&scene, 10.0), 0.0, 1e-2);
}

#[test]
fn a_light_ball_on_a_smooth_floor_swings_a_heavy_pendulum_and_keeps_its_energy() {
    let scene = "world = { restitution = 1, friction = 0 }\n".to_owned()
        + &wall([[-9.0, -0.1], [9.0, -0.1]])
        + &still([0.0, 0.0], "radius = 0.1; mass = 1")
        + &still([0.8, -0.6], "radius = 0.1; mass = 100")
        + &link("rod", 0, 1, "");
    near(drift(&scene, 5.0), 0.0, 1e-2);
}
