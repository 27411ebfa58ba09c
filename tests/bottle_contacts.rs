//! Free bottles against walls and each other. An empty one of a box's shape must do what that box does.

use std::f64::consts::PI;

use proptest::collection::vec;
use proptest::prelude::*;

use crate::bottles::bottle;
use crate::harness::*;

const AS_A_BOX: &str = "shape = 'box'; free = true; mass = 1";

#[test]
fn an_empty_box_stands_up_to_the_angle_at_which_its_centre_passes_its_edge() {
    // That is atan(0.3 / 1) = 16.7°.
    for (degrees, settles) in [(15.0_f64, 0.0), (18.5, PI / 2.0)] {
        let at = [2.0, 0.15 * degrees.to_radians().sin()];
        let shell =
            bottle(at, [0.3, 1.0], &format!("shape = 'box'; free = true; angle = {degrees}"));
        let end = after(&(room(4.0, 3.0, 0.1, 0.8) + &shell), 6.0).bottles[0];
        near(end.angle, settles, 1e-3);
        near(end.v.length(), 0.0, 1e-4);
    }
}

#[test]
fn it_slides_down_a_wall_by_coulombs_law() {
    let slope = format!("[world]\nfriction = 0.5\n{}", wall([[-4.0, 3.0], [40.0, -30.0]]));
    let shell =
        bottle([0.0, 0.0], [1.0, 0.2], "shape = 'box'; free = true; angle = -36.86989764584402");
    near(after(&(slope + &shell), 2.0).bottles[0].v.length(), 2.0 * G * (0.6 - 0.5 * 0.8), 0.01);
}

#[test]
fn it_lands_on_another_as_a_box_does() {
    let (room, places) = (room(4.0, 3.0, 0.0, 0.8), [[2.0, 0.1], [2.2, 1.0]]);
    let bottles = places.map(|at| bottle(at, [1.0, 0.5], AS_A_BOX)).concat();
    // A thin frame has the moment of inertia m (width + height)² / 12.
    let boxes =
        places.map(|[x, y]| block([x, y + 0.25], [1.0, 0.5], "mass = 1; moment = 0.1875")).concat();
    let (bottle, block) =
        (after(&(room.clone() + &bottles), 2.0).bottles[1], after(&(room + &boxes), 2.0).plates[1]);
    near(bottle.at.y, 0.75, 1e-6);
    near_vector(bottle.at, block.at, 1e-4);
}

#[test]
fn a_smooth_bottle_slides_off_one_of_the_same_size() {
    let scene = room(4.0, 3.0, 0.8, 0.0)
        + &bottle([1.0, 0.0], [0.4, 0.6], AS_A_BOX)
        + &bottle([1.0, 0.6], [0.4, 0.6], &format!("{AS_A_BOX}; velocity = [0.1, 0]"));
    let bottles = after(&scene, 0.5).bottles;
    near_vector(dvec2(bottles[0].v.x, bottles[1].v.x), [0.0, 0.1], 1e-5);
}

/// Six empty ones in a small room.
fn thrown_bottles() -> impl Strategy<Value = String> {
    let needle = "profile = [[0, 1], [-1, 0], [1, 0], [0.01, 1]]";
    let shape =
        prop::sample::select(vec!["shape = 'bottle'", "shape = 'cup'", "shape = 'box'", needle]);
    let one = (shape, any::<bool>(), 0.3..3.0, [-4.0..4.0, -4.0..4.0], -300..300);
    let restitution = prop::sample::select(vec![0.3, 0.8, 1.0]);
    (restitution, 0.0..0.5, vec(one, 6)).prop_map(|(restitution, friction, all)| {
        let written = |(index, each): (u32, (&str, bool, f64, [f64; 2], i32))| {
            let (shape, sealed, mass, v, spin) = each;
            let at = [0.4 + 0.8 * f64::from(index % 3), 0.15 + 0.85 * f64::from(index / 3)];
            let keys = format!("{shape}; sealed = {sealed}; free = true; mass = {mass}");
            bottle(at, [0.35, 0.6], &format!("{keys}; velocity = {v:?}; spin = {spin}"))
        };
        room(2.4, 1.8, restitution, friction) + &(0..).zip(all).map(written).collect::<String>()
    })
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn bottles_that_hit_each_other_gain_no_energy_and_stay_in_the_room(scene in thrown_bottles()) {
        let frames = film(&scene, 2.0, STEP);
        for pair in frames.windows(2) {
            let gain = (pair[1].energy - pair[0].energy) / frames[0].kinetic;
            prop_assert!(gain < 5e-3, "{gain} at {} s", pair[1].t);
            prop_assert!(pair[1].bottles.iter().all(|each| each.at.min(dvec2(2.4, 1.8) - each.at).min_element() > 0.0));
        }
    }
}

#[test]
fn it_slides_over_the_seams_of_a_floor() {
    let in_one = wall([[-1.0, 0.0], [0.5, 0.0], [1.0, 0.0], [9.0, 0.0]]);
    let in_two = wall([[-1.0, 0.0], [0.5, 0.0]]) + &wall([[0.5, 0.0], [9.0, 0.0]]);
    for floor in [in_one, in_two] {
        let sliding = bottle([0.0; 2], [0.2; 2], &format!("{AS_A_BOX}; velocity = [2, 0]"));
        let end = after(&format!("world.friction = 0\n{floor}{sliding}"), 1.5).bottles[0];
        near_vector(end.v, [2.0, 0.0], 1e-6);
    }
}

#[test]
fn static_friction_holds_it_up_to_its_limit() {
    let floor = wall([[-1.0, 0.0], [9.0, 0.0]]) + &bottle([0.0; 2], [0.4, 0.2], AS_A_BOX);
    for (pull, acceleration) in [(4.9, 0.0), (5.1, 5.1 - 3.0)] {
        let world = format!(
            "world = {{ gravity = [{pull}, -10], friction = 0.3, static_friction = 0.5 }}\n"
        );
        near(after(&(world + &floor), 1.0).bottles[0].v.x, acceleration, 0.01);
    }
}

#[test]
fn it_keeps_its_energy_in_a_smooth_bowl() {
    // Its two lower corners are on the circle, 30° up the side.
    let distance = (4.0 - 0.01_f64).sqrt();
    let at = [distance / 2.0, 2.0 - distance * 0.75_f64.sqrt()];
    let scene = "world = { friction = 0, restitution = 0 }\n".to_owned()
        + &table("arc", "center = [0, 2]; radius = 2; from = 180; to = 360")
        + &bottle(at, [0.2; 2], &format!("{AS_A_BOX}; angle = 30"));
    keeps_energy(&film(&scene, 10.0, 0.5), 1e-3);
}

#[test]
fn elastic_bottles_keep_their_energy_among_a_ball_and_a_box() {
    let scene = room(3.0, 3.0, 1.0, 0.0).replace("[world]", "[world]\ngravity = [0, 0]")
        + &bottle(
            [0.8, 0.5],
            [0.35, 0.6],
            "free = true; mass = 0.6; velocity = [-6, -5]; spin = 110",
        )
        + &bottle(
            [2.2, 0.5],
            [0.35, 0.6],
            "free = true; mass = 4; velocity = [-3, 2]; shape = 'cup'",
        )
        + &ball([0.8, 2.2], [5.0, -1.0], "radius = 0.1; mass = 2")
        + &block([2.2, 2.2], [0.5, 0.2], "velocity = [1, -4]; mass = 0.3");
    let frames = film(&scene, 5.0, 0.5);
    assert!(frames[10].collisions > 100);
    keeps_energy(&frames, 1e-10);
}

#[test]
fn a_heavy_ball_does_not_drive_a_light_bottle_through_a_wall() {
    let scene = room(3.0, 2.0, 0.3, 0.0)
        + &bottle([0.5, 0.0], [0.35, 0.6], "shape = 'box'; free = true; mass = 0.1")
        + &ball([2.0, 0.25], [-3.0, 0.0], "radius = 0.25; mass = 1000");
    let frames = film(&scene, 1.0, STEP);
    assert!(
        frames
            .iter()
            .all(|frame| frame.bottles[0].at.x > 0.17 && frame.energy < 1.001 * frames[0].energy)
    );
    assert!(frames[60].balls[0].v.x > -1e-3);
}

#[test]
fn elastic_cups_that_jam_in_each_other_soon_stop_rattling() {
    let cups = [(1.18, 3.4), (1.21, 0.7), (1.19, 9.9), (1.21, 4.0), (1.19, 0.15)];
    let cup = |(level, (x, mass)): (u32, (f64, f64))| {
        let keys = format!("shape = 'cup'; sealed = false; free = true; mass = {mass}");
        bottle([x, 0.05 + 0.33 * f64::from(level)], [0.35, 0.3], &keys)
    };
    let scene = room(2.4, 1.8, 1.0, 0.4) + &(0..).zip(cups).map(cup).collect::<String>();
    let frames = film(&scene, 0.7, 0.1);
    assert!(frames.iter().all(|frame| frame.energy < 1.001 * frames[0].energy));
    assert!(frames[7].collisions < 100_000, "{} impacts", frames[7].collisions);
}

#[test]
fn a_lip_that_slides_into_the_corner_of_a_room_stops_there() {
    let keys = "profile = [[-1, 1], [-1, 0], [1, 0], [0.9, 0.1]]; sealed = false; free = true; velocity = [-2.4, 1.8]";
    let scene = room(2.4, 1.8, 0.0, 0.0).replace("[world]", "[world]\ngravity = [0, 0]")
        + &bottle([0.4, 1.0], [0.3, 0.5], keys);
    assert!(film(&scene, 2.0, 0.1).iter().all(|frame| frame.bottles[0].at.y < 1.8));
}

#[test]
fn it_tumbles_in_a_bowl_as_a_box_does() {
    let bowl = "world = { friction = 0, restitution = 0 }\n".to_owned()
        + &table("arc", "center = [3, 2.5]; radius = 2; from = 180; to = 360");
    let (size, keys) = ([0.4, 0.7], "angle = -15; velocity = [-1, -1.5]");
    let base = dvec2(3.0, 2.1) - DVec2::from_angle(75_f64.to_radians()) * 0.35;
    let shell = bottle(base.into(), size, &format!("{AS_A_BOX}; {keys}"));
    let solid = block([3.0, 2.1], size, &format!("mass = 1; moment = {}; {keys}", 1.21 / 12.0));
    near_vector(
        after(&(bowl.clone() + &shell), 1.2).bottles[0].at,
        after(&(bowl + &solid), 1.2).plates[0].at,
        1e-3,
    );
}

#[test]
fn the_ledger_closes_as_a_light_bottle_of_water_lands_or_is_landed_on() {
    let wet = "fill = 0.5; particles = 60; free = true";
    let tilted = bottle([1.5, 0.9], [0.39, 0.57], &format!("{wet}; mass = 0.2; angle = -55"));
    let struck = bottle([1.5, 0.0], [0.6, 0.85], &format!("{wet}; mass = 20"))
        + &block([1.55, 2.5], [0.55, 0.5], "mass = 50; angle = 36");
    for bodies in [tilted, struck] {
        let scene = room(3.0, 4.0, 1.0, 0.3) + &bodies;
        let [error] = measured(&scene, 1.5, ["error"]);
        near(error, 0.0, 0.02 * after(&scene, 0.0).energy);
    }
}

#[test]
fn a_fast_one_bounces_off_a_bottle_that_stands_still() {
    for gap in [0.5, 0.52, 0.54, 0.56] {
        let scene = "world = { gravity = [0, 0], restitution = 1 }\n".to_owned()
            + &bottle([0.0, 1.0 + gap], [0.2; 2], &format!("{AS_A_BOX}; velocity = [0, -40]"))
            + &bottle([0.0; 2], [1.0; 2], "shape = 'box'");
        near_vector(after(&scene, 0.1).bottles[0].v, [0.0, 40.0], 1e-9);
    }
}
