//! A period is right, or else there is none, with the true reason.

use std::f64::consts::TAU;

use crate::harness::*;

/// A mass of 1 kg on a spring, 1 cm beyond its rest.
fn oscillator(period: f64, more: &str) -> String {
    let spring = format!("stiffness = {}; length = 2; {more}", (TAU / period).powi(2));
    [
        SPACE,
        &still([0.0, 0.0], "pinned = true"),
        &still([2.01, 0.0], ""),
        &link("spring", 0, 1, &spring),
    ]
    .concat()
}

/// The period, or what was said instead.
fn period_of(scene: &str, flags: &str, quantity: &str) -> Result<f64, String> {
    let outcome = Folder::with(scene).try_to(&format!("run {flags} --measure {quantity}:period"));
    assert_eq!(outcome.status, Some(0), "{}", outcome.err);
    outcome.out.lines().nth(1).unwrap().split(',').next().unwrap().parse().map_err(|_| outcome.err)
}

#[track_caller]
fn has_none(found: Result<f64, String>, reason: &str) {
    assert!(found.as_ref().is_err_and(|said| said.contains(reason)), "{found:?}");
}

#[test]
fn a_swing_too_quick_for_the_step_is_never_reported_as_a_slower_one() {
    for steps in [0.23, 0.49, 0.52, 0.8, 0.97, 1.05, 1.3, 1.6, 1.95, 2.5, 3.5] {
        let scene = oscillator(steps * STEP, "");
        for quantity in ["ball.1.x", "ball.1.vx", "spring.0.length"] {
            has_none(period_of(&scene, "scene.toml --seconds 4", quantity), "too quickly");
        }
        let finer =
            period_of(&scene, "scene.toml --seconds 1 --set solver.step=0.0005", "ball.1.x");
        near(finer.unwrap() / (steps * STEP), 1.0, 2e-3);
    }
}

#[test]
fn a_swing_of_four_steps_or_more_has_its_period() {
    for steps in [4.2, 5.0, 7.7, 30.0] {
        for quantity in ["ball.1.x", "ball.1.ax", "spring.0.tension"] {
            let found =
                period_of(&oscillator(steps * STEP, ""), "scene.toml --seconds 4", quantity);
            near(found.unwrap() / (steps * STEP), 1.0, 2e-3);
        }
    }
}

#[test]
fn other_kinds_of_quick_swing_are_caught_too() {
    let run = "scene.toml --seconds 6";
    // This one has died away long before the end.
    has_none(period_of(&oscillator(1.1 * STEP, "damping = 6"), run, "ball.1.x"), "too quickly");
    // Energy swings twice in a cycle.
    has_none(period_of(&oscillator(2.2 * STEP, ""), run, "kinetic"), "too quickly");
    let rattle = format!("{SPACE}[arena]\nsize = [0.6, 1]\n{}", ball([0.3, 0.5], [11.0, 0.0], ""));
    has_none(period_of(&rattle, run, "ball.0.x"), "too quickly");
    let driven = SPACE.to_owned() + &still([0.0, 0.0], "drive = [1, 0]; drive_frequency = 57");
    has_none(period_of(&driven, run, "ball.0.vx"), "too quickly");
}

#[test]
fn a_slow_swing_keeps_its_period_through_quick_ringing_and_through_impacts() {
    let pendulum = [
        still([0.0, 0.0], "pinned = true; radius = 0.01"),
        still([0.1, -1.0], "radius = 0.01"),
        link("spring", 0, 1, "stiffness = 2e5"),
    ];
    near(
        period_of(&pendulum.concat(), "scene.toml --seconds 9", "ball.1.x").unwrap(),
        2.012,
        0.003,
    );
    let bouncing = room(2.0, 2.0, 1.0, 0.0) + &still([1.0, 1.25], "");
    for quantity in ["ball.0.y", "ball.0.vy", "kinetic"] {
        near(
            period_of(&bouncing, "scene.toml --seconds 9", quantity).unwrap(),
            2.0 * (2.0 / G).sqrt(),
            0.003,
        );
    }
}

#[test]
fn still_water_has_no_period() {
    let keys = ["left_height", "right_height", "water_x", "water_y", "fx", "fy", "torque"];
    let paths = keys.map(|key| format!("bottle.bottle.{key}"));
    let paths = paths.iter().map(String::as_str).chain(["kinetic", "energy", "px", "py"]);
    let measures: String = paths.map(|path| format!(" --measure {path}:period")).collect();
    let words = "sweep bottle --seconds 3 --set bottle.bottle.particles=500 --vary bottle.bottle.fill=0.1:0.7:7";
    let outcome = Folder::with("").try_to(&format!("{words}{measures}"));
    for row in rows(&outcome.out) {
        assert_eq!(row.values().filter(|cell| !cell.is_empty()).count(), 1, "{row:?}");
    }
    assert_eq!(
        outcome.err.matches("left_height:period: it has no steady period; it stays still").count(),
        7,
        "{}",
        outcome.err
    );
}

#[test]
fn a_real_slosh_keeps_its_period_and_the_sound_in_still_water_has_none() {
    for quantity in ["bottle.0.water_x", "bottle.0.fx", "probe.0.height"] {
        near(period_of("", "tank --seconds 5", quantity).unwrap(), 0.951, 0.02);
    }
    // The edge moves by whole particles, and this wave is about one high.
    near(period_of("", "tank --seconds 5", "bottle.0.left_height").unwrap(), 0.951, 0.04);
    let still = "tank --seconds 2 --set bottle.0.tilt=[] --set bottle.0.fill=0.8";
    has_none(period_of("", still, "probe.0.pressure"), "noise");
}

#[test]
fn rounding_has_no_period_even_about_zero() {
    let pair = [
        SPACE,
        &still([0.0, 0.0], "mass = 3"),
        &still([2.5, 0.7], ""),
        &link("spring", 0, 1, "stiffness = 30; length = 2"),
    ];
    has_none(period_of(&pair.concat(), "scene.toml --seconds 9", "px"), "noise");
}

#[test]
fn what_is_at_rest_is_not_said_to_swing() {
    let stack = room(2.0, 3.0, 0.3, 0.3)
        + &(0..4).map(|row| still([1.0, 0.25 + 0.5 * f64::from(row)], "")).collect::<String>();
    for (scene, quantity) in [
        ("scene.toml", "ball.0.y"),
        ("scene.toml", "ball.3.y"),
        ("beads", "ball.7.y"),
        ("beads", "kinetic"),
    ] {
        let said = period_of(&stack, &format!("{scene} --seconds 3"), quantity).unwrap_err();
        assert!(said.contains("no steady period"), "{scene} {quantity}: {said}");
    }
}

#[test]
fn a_plot_gives_the_same_reason() {
    let folder =
        Folder::with(&(oscillator(1.1 * STEP, "damping = 6") + "[[plot]]\ny = 'ball.1.x'"));
    folder.run("render scene.toml --seconds 6 --plot 0 --out a.svg");
    assert!(folder.read("a.svg").contains("too quickly"));
}
