//! Hinges, sliders, welds, gears, anchors and pulleys.

use std::f64::consts::TAU;

use crate::harness::*;

pub fn hinge(between: &str, at: impl Into<DVec2>, more: &str) -> String {
    table("hinge", &format!("between = [{between}]; at = {}; {more}", at.into()))
}

pub fn bar(more: &str) -> String {
    block([0.5, 0.0], [1.0, 0.1], more)
}

#[test]
fn a_hinged_bar_and_a_torsion_pendulum_have_their_periods() {
    let swinging =
        block([0.0, -0.5], [0.1, 1.0], "velocity = [0.01, 0]") + &hinge("0", [0.0, 0.0], "");
    let moment = 1.01 / 12.0 + 0.25;
    near(
        measured(&swinging, 8.0, ["hinge.0.angle:period"])[0],
        TAU * (moment / (0.5 * G)).sqrt(),
        1e-4,
    );
    let twisting = SPACE.to_owned()
        + &block([0.0, 0.0], [1.0, 1.0], "spin = 90; moment = 0.25")
        + &hinge("0", [0.0, 0.0], "stiffness = 4");
    near(measured(&twisting, 8.0, ["hinge.0.angle:period"])[0], TAU / 4.0, 1e-4);
    keeps_energy(&film(&twisting, 4.0, 0.1), 1e-4);
}

#[test]
fn two_hinged_bars_tumble_and_keep_their_energy() {
    let scene = bar("")
        + &block([1.5, 0.0], [1.0, 0.1], "")
        + &hinge("0", [0.0, 0.0], "")
        + &hinge("0, 1", [1.0, 0.0], "");
    film(&scene, 30.0, 0.5).iter().for_each(|frame| near(frame.energy, 0.0, 1e-3 * 2.0 * G));
}

#[test]
fn a_blow_on_a_hinged_bar_is_taken_by_the_hinge_too() {
    let scene = SPACE.to_owned()
        + &ball([-1.0, -1.5], [10.0, 0.0], "radius = 0.05")
        + &block([0.0, -1.0], [0.1, 2.0], "mass = 3")
        + &hinge("1", [0.0, 0.0], "");
    let (end, impulse) = (after(&scene, 0.3), 20.0 / (1.0 + 2.25 / 4.0025));
    near(end.balls[0].v.x, 10.0 - impulse, 1e-6);
    near(end.plates[0].spin, 1.5 * impulse / 4.0025, 1e-3);
}

#[test]
fn a_limit_stops_a_bar_and_bears_its_torque() {
    let [angle, torque, loss] = measured(
        &(bar("") + &hinge("0", [0.0, 0.0], "limits = [-30, 30]")),
        2.0,
        ["hinge.0.angle", "hinge.0.torque", "impact_loss"],
    );
    near(angle, -30.0, 1e-6);
    near(torque, 0.5 * G * 0.75_f64.sqrt(), 1e-6);
    near(loss, 0.25 * G, 1e-3);
}

#[test]
fn a_motor_keeps_its_speed_if_it_is_strong_enough_and_its_work_is_booked() {
    let lifting = |more: &str| {
        measured(
            &(bar("") + &hinge("0", [0.0, 0.0], &format!("speed = 30; {more}"))),
            1.0,
            ["hinge.0.angle", "motor_work", "error"],
        )
    };
    let [angle, work, error] = lifting("");
    near(angle, 30.0, 1e-5);
    near(work, 0.25 * G + (1.01 / 12.0 + 0.25) * 30_f64.to_radians().powi(2) / 2.0, 1e-3);
    near(error, 0.0, 1e-4);
    assert!(lifting("max_torque = 4.8")[0] < 0.0 && lifting("max_torque = 5.5")[0] > 20.0);
    let pushed = SPACE.to_owned()
        + &bar("mass = 4")
        + &table("slider", "between = [0]; along = [3, 4]; speed = 9; max_force = 2");
    near_vector(after(&pushed, 2.0).plates[0].v, [0.6, 0.8], 1e-9);
}

#[test]
fn welded_bodies_move_as_one_and_a_weld_breaks_beyond_its_strength() {
    let pair = |more: &str| {
        SPACE.to_owned()
            + &ball([0.0, 0.0], [0.0, 1.0], "")
            + &ball([0.3, 0.0], [0.0, -1.0], "")
            + &table("weld", &format!("between = [0, 1]; {more}"))
    };
    let frames = film(&pair(""), 2.0, 1.0);
    let end = &frames[2];
    near(end.balls[0].at.distance(end.balls[1].at), 0.3, 1e-8);
    near(end.balls[0].spin, -0.3 / (2.0 * (0.03125 + 0.0225)), 1e-4);
    near(end.angular_momentum, frames[0].angular_momentum, 1e-8);
    let broken = after(&pair("breaking_force = 0.5"), 2.0);
    assert!(broken.balls[0].at.distance(broken.balls[1].at) > 0.5);
}

#[test]
fn a_torque_spins_up_two_meshed_wheels() {
    let wheels = still([0.0, 0.0], "radius = 0.2") + &still([0.8, 0.0], "radius = 0.6; mass = 6");
    let joints = hinge("0", [0.0, 0.0], "torque = 0.5")
        + &hinge("1", [0.8, 0.0], "")
        + &table("gear", &format!("between = [0, 1]; ratio = {}", -1.0 / 3.0));
    let scene = wheels + &joints;
    near(after(&scene, 2.0).balls[1].spin, -1.0 / 0.14 / 3.0, 1e-6);
    let [work, kinetic] = measured(&scene, 2.0, ["motor_work", "kinetic"]);
    near(work, kinetic, 1e-6);
}

#[test]
fn a_string_spins_up_a_heavy_pulley() {
    let balls = still([-0.3, -5.0], "radius = 0.1; mass = 2")
        + &still([0.3, -5.0], "radius = 0.1")
        + &still([0.0, 0.0], "radius = 0.3; mass = 3");
    let end =
        after(&(balls + &hinge("2", [0.0, 0.0], "") + &link("string", 0, 1, "over = 2")), 1.0);
    near_vector(end.balls[1].v, [0.0, G / 4.5], 1e-6);
    near(end.balls[2].spin, G / 4.5 / 0.3, 1e-6);
}

#[test]
fn anchored_springs_turn_a_bar_and_a_string_carries_a_bottle() {
    let pins = still([-1.0, 1.0], "pinned = true") + &still([1.0, 1.0], "pinned = true");
    let springs = [(0, -1), (1, 1)]
        .map(|(pin, x)| {
            link("spring", pin, 2, &format!("stiffness = 10; anchors = [[0, 0], [{x}, 0]]"))
        })
        .concat();
    let scene = SPACE.to_owned()
        + &pins
        + &block([0.0, 0.0], [2.0, 0.1], "spin = 1; moment = 0.2")
        + &springs;
    near(measured(&scene, 4.0, ["box.0.angle:period"])[0], TAU / 10.0, 1e-4);

    let bottle = table("bottle", "position = [0, -1]; size = [0.1, 0.2]; free = true; mass = 0.5");
    let [tension] = measured(
        &(still([0.0, 0.0], "pinned = true") + &bottle + &link("string", 0, 1, "")),
        1.0,
        ["string.0.tension"],
    );
    near(tension, 0.5 * G, 1e-6);
}

#[test]
fn a_light_chain_swings_a_heavy_ball_without_parting() {
    let links = (0..10).map(|link| {
        block([0.2 * f64::from(link) + 0.1, 0.0], [0.2, 0.04], &format!("id = {link}"))
    });
    let hinges = (1..=10)
        .map(|link| hinge(&format!("{}, {link}", link - 1), [0.2 * f64::from(link), 0.0], ""));
    let scene = links.chain(hinges).collect::<String>()
        + &hinge("0", [0.0, 0.0], "")
        + &still([2.0, 0.0], "id = 10; radius = 0.1; mass = 1000");
    for frame in film(&scene, 3.0, 0.1) {
        assert!(frame.balls[0].at.length() < 2.0 + 1e-6);
        near(frame.energy, 0.0, 1e-3 * 2000.0 * G);
    }
}

#[test]
fn a_joint_that_is_saved_on_its_way_keeps_its_limits_and_its_spring() {
    let folder =
        Folder::with(&(bar("") + &hinge("0", [0.0, 0.0], "limits = [-50, 5]; stiffness = 6")));
    let whole = folder.frames("scene.toml --seconds 1").pop().unwrap();
    folder.run("run scene.toml --seconds 0.3 --save middle.toml");
    near(
        folder.frames("middle.toml --seconds 0.7")[1].plates[0].angle,
        whole.plates[0].angle,
        1e-6,
    );
    assert!(folder.run("run scene.toml --seconds 0 --save -").contains("at = [0, 0]"));
}

#[test]
fn joints_that_contradict_each_other_stay_finite() {
    let fight = bar("")
        + &hinge("0", [0.0, 0.0], "speed = 90")
        + &hinge("0", [1.0, 0.0], "speed = -90")
        + &table("slider", "between = [0]; along = [0, 1]; speed = 1");
    let end = after(&fight, 0.3);
    assert!(end.plates[0].at.distance(dvec2(0.5, 0.0)) < 1.0 && end.kinetic < 10.0);
}

#[test]
fn a_ball_winds_its_string_round_a_post_past_a_pulley_that_the_string_has_left() {
    let post = |at: [f64; 2]| still(at, "radius = 0.2; pinned = true");
    let scene = "[world]\ngravity = [0, 0]\n".to_owned()
        + &ball([-2.0, 0.2], [0.0, -3.0], "radius = 0.05")
        + &[[0.0, 10.0], [0.0, 0.0], [3.0, -3.0]].map(post).concat()
        + &link("string", 0, 3, "over = [1, 2]; wrap = [10, -225]");
    // On the involute of a circle, the free length follows L² = L₀² − 2 r v t.
    let free_squared = 4.0 - 2.0 * 0.2 * 3.0 * 2.0;
    near(after(&scene, 2.0).balls[0].at.length_squared(), free_squared + 0.2 * 0.2, 1e-4);
}
