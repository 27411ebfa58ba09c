//! Archimedes' law where the gap to another solid is thinner than a particle.

use std::f64::consts::PI;

use crate::harness::*;
use crate::joints::hinge;

/// A tank 1 m wide, with water 0.6 m deep.
fn tank() -> String {
    "[arena]\nsize = [1, 1]\n".to_owned() + &crate::water::block([0.0, 0.0], [1.0, 0.6], 0.02)
}

/// Densities are relative to that of water.
pub fn slab(at: [f64; 2], [width, height]: [f64; 2], density: f64, angle: f64) -> String {
    let mass = 1000.0 * density * width * height;
    block(at, [width, height], &format!("mass = {mass}; angle = {angle}"))
}

fn disc(at: [f64; 2], v: [f64; 2], radius: f64, density: f64) -> String {
    ball(at, v, &format!("radius = {radius}; mass = {}", 1000.0 * density * PI * radius * radius))
}

/// Where the scene's one box or ball is.
fn place(frame: &Frame) -> DVec2 {
    frame.plates.first().unwrap_or_else(|| &frame.balls[0]).at
}

#[test]
fn what_is_lighter_than_water_leaves_the_floor_or_a_corner() {
    let (sine, cosine) = 25f64.to_radians().sin_cos();
    let leaning = [1.0 - 0.2 * cosine - 0.05 * sine, 0.2 * sine + 0.05 * cosine];
    let planks = [0.5, 0.503, 0.51, 0.8].map(|x| slab([x, 0.05], [0.4, 0.1], 0.7, 0.0));
    let others = [
        slab(leaning, [0.4, 0.1], 0.5, 25.0),
        slab([0.5, 0.015], [0.4, 0.03], 0.5, 0.0),
        slab([0.5, 0.1], [0.2, 0.2], 0.9, 0.0),
        slab([0.9, 0.1], [0.2, 0.2], 0.9, 0.0),
        disc([0.5, 0.1], [0.0; 2], 0.1, 0.5),
        disc([0.5, 0.1], [0.0; 2], 0.1, 0.95),
        disc([0.85, 0.15], [0.0; 2], 0.15, 0.95),
    ];
    for body in planks.iter().chain(&others) {
        let frames = film(&(tank() + body), 4.0, 0.5);
        assert!(frames.iter().any(|frame| place(frame).y > 0.4), "{body}");
    }
}

#[test]
fn a_cork_is_at_the_surface_in_two_seconds_and_a_plank_stays_there() {
    assert!(place(&after(&(tank() + &disc([0.5, 0.1], [0.0; 2], 0.1, 0.5)), 2.0)).y > 0.5);
    assert!(place(&after(&(tank() + &slab([0.5, 0.05], [0.4, 0.1], 0.7, 0.0)), 9.0)).y > 0.5);
}

#[test]
fn what_is_a_little_denser_stays_down_or_gets_there() {
    for x in [0.5, 0.8] {
        near(
            place(&after(&(tank() + &slab([x, 0.05], [0.4, 0.1], 1.05, 0.0)), 4.0)).y,
            0.05,
            0.002,
        );
    }
    near(place(&after(&(tank() + &disc([0.5, 0.3], [0.0; 2], 0.1, 1.03)), 12.0)).y, 0.1, 0.005);
}

#[test]
fn an_upturned_cup_and_a_flat_wedge_leave_the_floor_if_they_are_light() {
    let cup = "[[0.3, 0], [0.36, 0], [0.36, 0.14], [0.64, 0.14], [0.64, 0], [0.7, 0], [0.7, 0.2], [0.3, 0.2]]";
    for (points, mass) in [(cup, 25), ("[[0.3, 0], [0.7, 0], [0.5, 0.1]]", 12)] {
        let body = table("polygon", &format!("points = {points}; mass = {mass}"));
        assert!(place(&after(&(tank() + &body), 4.0)).y > 0.45, "{body}");
    }
}

#[test]
fn the_air_s_pressure_changes_nothing_for_a_plank_on_the_floor() {
    let tank = "[world]\nair_pressure = 101325\n".to_owned() + &tank();
    let end = |density| after(&(tank.clone() + &slab([0.5, 0.05], [0.4, 0.1], density, 0.0)), 5.0);
    near(place(&end(1.2)).y, 0.05, 0.002);
    assert!(place(&end(0.6)).y > 0.5);
}

#[test]
fn a_box_against_the_wall_floats_up_in_water_that_does_not_cover_it() {
    let puddle = crate::water::block([0.0, 0.0], [1.0, 0.2], 0.02);
    let scene =
        format!("[arena]\nsize = [1, 1]\n{puddle}") + &slab([0.85, 0.15], [0.3, 0.3], 0.3, 0.0);
    // There is 0.7 × 0.2 m² of water, and the box displaces 0.3 × 0.09.
    near(place(&after(&scene, 6.0)).y, 0.14 + 0.027 - 0.09 + 0.15, 0.015);
}

#[test]
fn a_ball_that_slides_along_the_floor_is_slowed() {
    let frames = film(&(tank() + &disc([0.2, 0.1], [0.2, 0.0], 0.1, 1.2)), 4.0, 0.5);
    assert!(frames[2..].iter().all(|frame| frame.balls[0].v.length() < 0.12));
}

#[test]
fn the_water_holds_a_light_plug_on_its_drain() {
    let basin =
        wall([[0.0, 1.0], [0.0, 0.0], [0.4, 0.0]]) + &wall([[0.6, 0.0], [1.0, 0.0], [1.0, 1.0]]);
    let water = crate::water::block([0.0, 0.1], [1.0, 0.6], 0.02)
        + &crate::water::block([0.0, 0.0], [0.3, 0.1], 0.02)
        + &crate::water::block([0.7, 0.0], [1.0, 0.1], 0.02);
    let end = after(&(basin + &water + &slab([0.5, 0.05], [0.4, 0.1], 0.3, 0.0)), 3.0);
    near(place(&end).y, 0.05, 0.002);
    assert!(end.water.iter().all(|particle| particle.at.y > 0.0));
}

#[test]
fn a_cork_in_a_falling_bottle_feels_no_buoyancy_and_the_momentum_is_kept() {
    let bottle = "shape = 'box'; position = [0, 0]; size = [0.6, 0.6]; fill = 0.8; particles = 700; free = true; mass = 20";
    let frames = film(&(table("bottle", bottle) + &disc([0.1, 0.1], [0.0; 2], 0.1, 0.5)), 1.0, 0.5);
    // The water starts under its own weight, which lifts the cork for a moment.
    near(frames[2].balls[0].v.y - frames[1].balls[0].v.y, -G / 2.0, 0.05);
    near(frames[2].momentum.x, 0.0, 1e-4);
}

#[test]
fn water_that_is_pinched_in_a_heap_is_not_booked_as_a_source_of_energy() {
    let heap = (0..12).map(|index| {
        let at = [0.14 + 0.24 * f64::from(index % 4), 0.15 + 0.16 * f64::from(index / 4)];
        slab(at, [0.18, 0.1], 2.5, 20.0 * f64::from(index % 3) - 15.0)
    });
    let folder = Folder::with(&(tank() + &heap.collect::<String>()));
    let books = rows(&folder.run("run scene.toml --seconds 8 --every 8 --totals -"));
    let [energy, loss, error] = ["energy", "numerical_loss", "error"]
        .map(|column| [0, 1].map(|row| books[row][column].parse::<f64>().unwrap()));
    assert!((0.0..energy[0] - energy[1]).contains(&loss[1]), "{energy:?} {loss:?}");
    near(error[1], 0.0, 0.005 * (energy[0] - energy[1]));
}

#[test]
fn bodies_that_float_together_or_lie_together_let_the_water_come_to_rest() {
    let tank = "[arena]\nsize = [1.4, 1]\n".to_owned()
        + &table("water", "from = [0, 0]; to = [1.4, 0.6]; particles = 2100");
    let afloat = disc([0.12, 0.12], [0.0; 2], 0.12, 0.6)
        + &slab([1.2, 0.05], [0.4, 0.1], 0.7, 0.0)
        + &slab([0.6, 0.05], [0.3, 0.1], 1.2, 0.0);
    let sunk = disc([0.24, 0.8], [0.0; 2], 0.07, 1.1)
        + &slab([0.7, 0.045], [0.33, 0.09], 1.2, 0.0)
        + &slab([1.16, 0.8], [0.2, 0.14], 1.1, 0.0);
    for (bodies, air_pressure) in [(&afloat, 0), (&afloat, 101_325), (&sunk, 0), (&sunk, 101_325)] {
        let world = format!("[world]\nfriction = 0\nair_pressure = {air_pressure}\n");
        let frames = film(&(world + &tank + bodies), 22.0, 0.5);
        let mut least = f64::INFINITY;
        for frame in &frames[8..] {
            least = least.min(frame.energy);
            assert!(frame.energy < 1.01 * least, "{air_pressure} {bodies}");
        }
    }
}

#[test]
fn welded_boxes_that_overlap_displace_their_water_once() {
    // Each is 0.75 as dense as water, and together they are 1.2 as dense.
    let boxes = [0.45, 0.55].map(|x| slab([x, 0.75], [0.4, 0.2], 0.75, 0.0)).concat();
    let end = after(&(tank() + &boxes + &link("weld", 0, 1, "")), 8.0);
    near(place(&end).y, 0.1, 0.03);
}

#[test]
fn a_cork_leaves_the_floor_of_a_lift_that_speeds_up() {
    let lift =
        "position = [0, 0]; shape = 'box'; size = [0.6, 1]; fill = 0.6; path.y = '4.905 t^2'";
    let end = after(&(table("bottle", lift) + &disc([0.0, 0.1], [0.0; 2], 0.1, 0.7)), 4.0);
    near(place(&end).y - 4.905 * 16.0, 0.58, 0.06);
}

#[test]
fn water_lies_still_behind_a_gate_that_a_joint_holds_and_the_ledger_shows_nothing() {
    let water = crate::water::block([0.0, 0.0], [0.6, 0.5], 0.02);
    let gate = |more: &str| block([0.65, 0.402], [0.1, 0.796], more);
    let wheel = still([0.6, 0.3], "radius = 0.2; mass = 0.5")
        + &wall([[0.6, 0.0], [0.6, 0.098]])
        + &wall([[0.6, 0.502], [0.6, 1.0]]);
    for dam in [
        gate("mass = 20") + &table("weld", "between = [0]"),
        gate("mass = 0.05") + &hinge("0", [0.65, 0.8], "limits = [-90, 0]"),
        gate("force = [-1226, 0]") + &table("slider", "between = [0]; along = [1, 0]"),
        wheel + &hinge("0", [0.6, 0.3], ""),
    ] {
        let [kinetic, loss, error] = measured(
            &format!("[arena]\nsize = [1.5, 1]\n{water}{dam}"),
            6.0,
            ["kinetic:mean@4..6", "impact_loss", "error"],
        );
        assert!(
            kinetic < 0.02 && loss.abs() < 0.5 && error.abs() < 0.5,
            "{dam}: {kinetic} {loss} {error}"
        );
    }
}

#[test]
fn a_light_plug_holds_on_a_drain_that_is_just_above_the_floor() {
    let basin = wall([[0.0, 0.3], [0.35, 0.3]]) + &wall([[0.65, 0.3], [1.0, 0.3]]);
    let water = crate::water::block([0.0, 0.3], [1.0, 0.8], 0.025);
    let plug = slab([0.5, 0.35], [0.4, 0.1], 0.25, 0.0);
    let end = after(&format!("[arena]\nsize = [1, 1]\n{basin}{water}{plug}"), 2.0);
    near(place(&end).y, 0.35, 0.002);
}
