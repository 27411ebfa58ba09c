//! Many links or joints on one body, and frames that they close into many loops.

use std::f64::consts::TAU;

use proptest::collection::vec;
use proptest::prelude::*;

use crate::harness::*;

const SPACE: &str = "[world]\ngravity = [0, 0]\ncollisions = false\n";

/// A ring of balls that turns at 1 rad/s, 3 m from the origin.
fn ring(count: usize) -> String {
    let places = (0..count).map(|index| 3.0 * DVec2::from_angle(TAU * index as f64 / count as f64));
    places.map(|at| ball(at, at.perp(), "radius = 0.01")).collect()
}

/// From ball 0 to each of so many after it.
fn spokes(kind: &str, count: usize) -> String {
    (1..=count).map(|end| link(kind, 0, end, "")).collect()
}

#[test]
fn a_light_hub_that_whirls_a_thousand_balls_keeps_their_energy() {
    let balls = SPACE.to_owned() + &still([0.0, 0.0], "mass = 0.1") + &ring(1000);
    let rim: String = (1..=1000).map(|from| link("rod", from, from % 1000 + 1, "")).collect();
    for links in [spokes("rod", 1000), spokes("string", 1000), spokes("rod", 1000) + &rim] {
        keeps_energy(&film(&(balls.clone() + &links), 0.3, 0.1), 1e-6);
    }
}

#[test]
fn a_fan_of_pendulums_on_one_swinging_ball_keeps_its_energy() {
    let hub = "[world]\ncollisions = false\n".to_owned() + &still([0.0, 0.0], "");
    let bob = |index: i32| still(3.0 * DVec2::from_angle(-0.3 - f64::from(index) / 40.0), "");
    let balls = hub + &(0..100).map(bob).collect::<String>() + &still([0.0, 3.0], "pinned = true");
    for kind in ["rod", "string"] {
        keeps_energy(&film(&(balls.clone() + &spokes(kind, 101)), 1.0, 0.1), 1e-4);
    }
}

#[test]
fn a_ball_that_a_thousand_rods_hold_to_pins_is_stopped() {
    let pin =
        |index: i32| still(3.0 * DVec2::from_angle(f64::from(index) / 160.0), "pinned = true");
    let pins: String = (0..1000).map(pin).collect();
    let scene = SPACE.to_owned() + &ball([0.0, 0.0], [1.0, 0.0], "") + &pins + &spokes("rod", 1000);
    assert!(after(&scene, 0.2).top_speed() < 1e-6);
}

#[test]
fn a_free_disc_with_a_hundred_hinged_weights_shares_its_spin_with_them() {
    let places = || (0..100).map(|index| DVec2::from_angle(TAU * f64::from(index) / 100.0));
    let weights: String = places().map(|at| still(at, "radius = 0.01; mass = 0.01")).collect();
    let hinge = |(end, at): (usize, DVec2)| link("hinge", 0, end, &format!("at = {at}"));
    let hinges: String = (1..).zip(places()).map(hinge).collect();
    let disc = still([0.0, 0.0], "radius = 2; mass = 1; spin = 90");
    // The disc's moment of inertia is 2 kg·m², and the weights add 1.
    let end = after(&(SPACE.to_owned() + &disc + &weights + &hinges), 0.5);
    near(end.balls[0].spin, (90.0_f64 * 2.0 / 3.0).to_radians(), 1e-6);
    end.balls[1..].iter().for_each(|weight| near(weight.at.length(), 1.0, 1e-8));
}

#[test]
fn each_of_many_doors_stops_at_its_limit_as_one_alone_does() {
    let door = |id: usize| {
        let at = dvec2(5.0 * id as f64, 0.0);
        block(at + DVec2::X, [2.0, 0.1], "")
            + &table("hinge", &format!("between = [{id}]; at = {at}; limits = [-30, 30]"))
    };
    let settings = "[solver]\nsubsteps = 8\n";
    let alone = after(&(settings.to_owned() + &door(0)), 0.6).plates[0];
    near(alone.angle.to_degrees(), -30.0, 1e-4);
    for each in after(&(settings.to_owned() + &(0..300).map(door).collect::<String>()), 0.6).plates
    {
        near(each.angle, alone.angle, 1e-6);
    }
}

/// Boxes in a square, each welded to those beside it. The lowest are 1.05 m above the origin.
fn welded_square(side: usize) -> String {
    let place = |id: usize| dvec2((id % side) as f64, (id / side) as f64) * 0.5 + 1.25;
    let boxes = (0..side * side).map(|id| block(place(id), [0.4, 0.4], ""));
    let across = (0..side * side).filter(|id| id % side > 0).map(|id| link("weld", id - 1, id, ""));
    let up = (side..side * side).map(|id| link("weld", id - side, id, ""));
    boxes.chain(across).chain(up).collect()
}

#[test]
fn a_square_of_welded_boxes_lands_and_rests_in_one_piece() {
    let end = after(&(room(10.0, 10.0, 0.1, 0.5) + &welded_square(7)), 1.0);
    near_vector(end.plates[0].at, [1.25, 0.2], 1e-3);
    near_vector(end.plates[48].at - end.plates[0].at, [3.0, 3.0], 1e-5);
    assert!(end.kinetic < 1e-6);
}

#[test]
fn welds_that_repeat_each_other_are_not_stressed_by_a_landing() {
    // The whole square weighs 250 N, and it is set down from a tenth of a millimetre.
    let square = welded_square(5).replace("[[weld]]", "[[weld]]\nbreaking_force = 2000");
    let floor = wall([[0.0, 1.0499], [1.3, 1.0499]]);
    let saved = Folder::with(&("[world]\nrestitution = 0\n".to_owned() + &floor + &square))
        .run("run scene.toml --seconds 0.5 --save -");
    assert_eq!(saved.matches("[[weld]]").count(), 40);
}

#[test]
fn an_elastic_box_that_a_hinge_jams_against_the_floor_soon_stops() {
    let bar = block([2.0, 0.1], [1.0, 0.2], "spin = 90")
        + &table("hinge", "between = [0]; at = [2, 0.1]");
    let end = after(&(room(4.0, 4.0, 1.0, 0.0) + &bar), 0.1);
    assert!(end.kinetic < 1e-6 && end.collisions < 100_000, "{} impacts", end.collisions);
}

proptest! {
    #![proptest_config(seeded(12))]

    #[test]
    fn no_frame_of_rods_and_strings_gains_energy(
        masses in vec(-1.0..1.0_f64, 1..5),
        links in vec((0..150_usize, 0..150_usize, any::<bool>()), 0..200),
    ) {
        let hub = |(index, power): (usize, &f64)| still([0.4 * index as f64, 0.1], &format!("mass = {}", power.exp2().powi(3)));
        let (hubs, count) = (masses.iter().enumerate().map(hub).collect::<String>(), masses.len());
        let spokes = (0..150).map(|end| link("rod", end % count, count + end, ""));
        let across = links.iter().filter(|each| each.0 != each.1).map(|&(from, to, is_rod)| {
            link(if is_rod { "rod" } else { "string" }, count + from, count + to, "")
        });
        let frames = film(&(SPACE.to_owned() + &hubs + &ring(150) + &spokes.chain(across).collect::<String>()), 0.5, 0.1);
        for frame in &frames {
            prop_assert!(frame.energy < 1.001 * frames[0].energy, "{} J at {} s", frame.energy, frame.t);
        }
    }
}
