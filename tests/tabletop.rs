//! Friction on a table that is seen from above.

use std::f64::consts::SQRT_2;

use crate::harness::*;

/// μ g
const DECELERATION: f64 = 0.25 * G;

fn on_table(bodies: &str) -> String {
    format!("{SPACE}[table]\nsliding = 0.25\nrolling = 0\n{bodies}")
}

fn square(keys: &str) -> String {
    on_table(&block([0.0, 0.0], [1.0, 1.0], keys))
}

/// A nearly round plate with a radius of 1 m.
fn disc(keys: &str) -> String {
    let corner = |k: i32| DVec2::from_angle(f64::from(k) * -3.6_f64.to_radians()).to_string();
    let corners: Vec<_> = (0..100).map(corner).collect();
    on_table(&table("polygon", &format!("points = [{}]; {keys}", corners.join(", "))))
}

#[test]
fn a_box_slides_to_rest_and_does_not_roll() {
    let [x, kinetic, loss] = measured(
        &square("velocity = [3, 0]; mass = 2"),
        2.0,
        ["box.0.x", "kinetic", "friction_loss"],
    );
    near(x, 9.0 / (2.0 * DECELERATION), 1e-4);
    near(kinetic, 0.0, 1e-20);
    near(loss, 9.0, 1e-9);
}

#[test]
fn what_cannot_roll_stays_put_until_the_force_passes_its_friction() {
    for share in [0.99, 1.5] {
        let force = format!("mass = 1; force = [{}, 0]", share * DECELERATION);
        let locked = on_table(&still([0.0, 0.0], &format!("{force}; inertia = 'none'")));
        for (scene, quantity) in [(square(&force), "box.0.x"), (locked, "ball.0.x")] {
            let [x] = measured(&scene, 2.0, [quantity]);
            near(x, 2.0 * DECELERATION * f64::max(share - 1.0, 0.0), 1e-9);
        }
    }
}

#[test]
fn a_spinning_plate_meets_the_friction_of_its_whole_underside() {
    // The mean distance from the centre and I / m, for a square and for a disc.
    let of_square = (square("spin = 900"), (SQRT_2 + 1_f64.asinh()) / 6.0, 1.0 / 6.0);
    for (scene, arm, gyration) in [of_square, (disc("spin = 900"), 2.0 / 3.0, 0.5)] {
        let frames = film(&scene, 1.0, 1.0);
        let slowing = frames[0].plates[0].spin - frames[1].plates[0].spin;
        near(slowing / (DECELERATION * arm / gyration), 1.0, 1e-3);
    }
}

#[test]
fn a_disc_that_slides_and_spins_stops_doing_both_at_once_and_in_a_set_ratio() {
    for spin in [60, 600] {
        let frames = film(&disc(&format!("velocity = [2, 0]; spin = {spin}")), 5.0, STEP);
        let mut states = frames.iter().map(|frame| &frame.plates[0]);
        assert!(states.clone().all(|disc| (disc.v.length() > 1e-12) == (disc.spin != 0.0)));
        // v / R ω tends to 0.653 from either side (Farkas, Bartels, Unger and Wolf, 2003).
        let ratio = |disc: &Ball| disc.v.length() / disc.spin;
        let (first, last) = (&frames[0].plates[0], states.rfind(|disc| disc.spin > 0.0).unwrap());
        let share_left = (ratio(last) - 0.653) / (ratio(first) - 0.653);
        assert!((0.0..0.5).contains(&share_left), "{share_left}");
    }
    let scene = disc(&format!("velocity = [6.53, 0]; spin = {}", 10_f64.to_degrees()));
    let later = &film(&scene, 4.0, 4.0)[1].plates[0];
    assert!(later.spin < 2.0);
    near(later.v.x / later.spin, 0.653, 2e-3);
}

#[test]
fn a_ball_with_a_moment_of_its_own_rolls_on_at_the_speed_of_theory() {
    // With I = k m r², it keeps 1 / (1 + k) of its speed and of its energy.
    let scene = on_table(&ball([0.0, 0.0], [2.0, 0.0], "mass = 1; radius = 0.5; moment = 0.2"));
    let [speed, kinetic, error] = measured(&scene, 1.0, ["ball.0.vx", "kinetic", "error"]);
    near(speed, 2.0 / 1.8, 1e-9);
    near(kinetic, 2.0 / 1.8, 1e-9);
    near(error, 0.0, 1e-9);
}
