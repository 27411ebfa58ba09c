//! Rope, cloth and soft bodies, and the balls that meet their solid links.

use crate::harness::*;

const CLOTH: &str = "[[cloth]]\nfrom = [0, 0]\nto = [4, 1]\ncolumns = 17\nrows = 5\n";

fn saved(scene: &str, seconds: f64) -> String {
    Folder::with(scene).run(&format!("run scene.toml --seconds {seconds} --save -"))
}

#[test]
fn a_rope_settles_into_a_catenary() {
    let rope = "[world]\ndrag = 0.1\n[[rope]]\npoints = [[-2, 0], [2, 0]]\nsag = 1.5\nlinks = 40\npin = 'ends'";
    let knots = after(rope, 20.0).balls;
    let length: f64 = knots.windows(2).map(|ends| ends[0].at.distance(ends[1].at)).sum();
    // Its length is 2 a sinh(2 / a).
    let a = (0..200).fold(1.0, |a: f64, _| 2.0 / (length / (2.0 * a)).asinh());
    for knot in knots {
        near(knot.at.y, a * ((knot.at.x / a).cosh() - (2.0 / a).cosh()), 2e-3);
    }
}

#[test]
fn a_rope_that_is_straight_between_pins_stays_nearly_so() {
    for frame in film("[[rope]]\npoints = [[0, 0], [4, 0]]\npin = 'ends'", 3.0, 0.1) {
        assert!(frame.top_speed() < 0.7 && frame.balls[10].at.y > -0.04, "{}", frame.top_speed());
    }
}

#[test]
fn a_rope_ties_itself_to_the_ball_at_its_end() {
    let scene = still([0.0, -2.0], "mass = 50") + "[[rope]]\npoints = [[0, 0], [0, -2]]";
    near_vector(after(&scene, 2.0).balls[0].at, [0.0, -2.0], 1e-3);
}

#[test]
fn a_cloth_has_its_three_kinds_of_spring_and_its_pins() {
    let scene = saved(&format!("{CLOTH}pin = 'corners'\npin_at = [[2.05, 0]]"), 0.0);
    let (structural, shear, bending) = (16 * 5 + 17 * 4, 2 * 16 * 4, 15 * 5 + 17 * 3);
    assert_eq!(scene.matches("[[spring]]").count(), structural + shear + bending);
    assert_eq!(scene.matches("pinned = true").count(), 3);
    assert!(!scene.contains("[[cloth]]"));
}

#[test]
fn a_hanging_cloth_stretches_by_hookes_law_even_when_very_stiff() {
    for (stiffness, drag) in [(20.0, 0.3), (1e7, 0.0)] {
        let scene = format!(
            "[world]\ndrag = {drag}\n{CLOTH}stiffness = {stiffness:e}\nshear = 0\nbending = 0"
        );
        let stretch = (1.0 + 2.0 + 3.0 + 4.0) * G / 85.0 / stiffness;
        near(after(&scene, 4.0).balls[76].at.y, -stretch, 2e-3 * stretch);
    }
}

#[test]
fn a_large_cloth_of_any_stiffness_swings_and_gains_no_energy() {
    let cloth =
        "[[cloth]]\nfrom = [0, 0]\nto = [5, 5]\ncolumns = 46\nrows = 46\npin = 'left'\nshear = 0\n";
    let frames = film(&format!("{cloth}bending = 0\nstiffness = 1e15"), 0.5, 0.1);
    assert!(frames.iter().all(|frame| frame.top_speed() < 8.0), "{}", frames[5].top_speed());
}

#[test]
fn a_solid_cloth_catches_a_small_fast_ball_and_an_open_one_does_not() {
    let height = |solid: bool, x: f64, speed: f64| {
        let bead = ball([x, 1.5], [0.0, -speed], "radius = 0.02; mass = 0.005");
        let frames = film(&format!("{bead}{CLOTH}pin = 'sides'\nsolid = {solid}"), 0.5, STEP);
        frames.iter().map(|frame| frame.balls[0].at.y).fold(f64::INFINITY, f64::min)
    };
    for (x, speed) in [(2.125, 0.0), (1.1, 30.0), (2.0, 30.0), (3.04, 200.0)] {
        assert!(height(true, x, speed) > 0.3, "{x} {speed}");
    }
    assert!(height(false, 2.125, 5.0) < -1.0);
}

#[test]
fn a_heavy_ball_tears_through_a_cloth_that_can_break() {
    let scene = format!("{}{CLOTH}pin = 'sides'\n", ball([2.0, 1.5], [0.0, -8.0], "mass = 10"));
    assert!(after(&scene, 1.0).balls[0].at.y > -1.5);
    assert!(after(&(scene + "breaking_strain = 0.2"), 1.0).balls[0].at.y < -3.0);
}

#[test]
fn a_ball_bounces_off_a_solid_rod_by_the_lever_rule() {
    let ends = still([-1.0, 0.0], "radius = 0.05") + &still([1.0, 0.0], "radius = 0.05");
    let scene = format!("{SPACE}{ends}{}", ball([0.5, 1.0], [0.0, -2.0], "radius = 0.1"));
    let end = after(&(scene + &link("rod", 0, 1, "solid = true")), 0.45);
    let impulse = 2.0 * 2.0 / (1.0 + 0.25 * 0.25 + 0.75 * 0.75);
    near(end.balls[2].v.y, impulse - 2.0, 0.01);
    near(end.balls[0].v.y, -0.25 * impulse, 0.01);
    near_vector(end.momentum, [0.0, -2.0], 1e-9);
    near(end.kinetic, 2.0, 0.01);
    assert_eq!(end.collisions, 1);
}

#[test]
fn a_solid_rod_is_met_at_the_true_moment() {
    let pins = [[-1.0, 0.0], [1.0, 0.0]].map(|at| still(at, "radius = 0.05; pinned = true"));
    let rod = pins.concat() + &link("rod", 0, 1, "solid = true");
    // A start that is higher by under a substep's flight must end lower by just as much.
    let height = |start: f64| {
        let bead = ball([0.2, start], [0.0, -2.0], "radius = 0.1");
        after(&format!("{SPACE}{rod}{bead}"), 1.0).balls[2].at.y
    };
    near(height(1.0) - height(1.0013), 0.0013, 1e-9);
}

#[test]
fn a_disc_rolls_down_a_solid_rod_as_down_a_ramp() {
    let pins =
        [[0.0, 0.0], [40.0, -30.0]].map(|at| still(at, "radius = 0.05; pinned = true")).concat();
    let scene = format!("[world]\nfriction = 1\n{pins}{}", still([0.98, -0.36], ""));
    let end = after(&(scene + &link("rod", 0, 1, "solid = true")), 2.0);
    near(end.balls[2].v.length(), 2.0 * 0.6 * G / 1.5, 1e-3);
}

#[test]
fn a_soft_body_lands_keeps_its_shape_and_bears_another() {
    let bodies = "[[soft_body]]\nposition = [1.1, 1.5]\n[[soft_body]]\nposition = [1.1, 4]";
    let end = after(&format!("[world]\ndrag = 0.05\n[arena]\nsize = [2.2, 6]\n{bodies}"), 8.0);
    let [lower, upper] = [end.balls[18].at.y, end.balls[37 + 18].at.y];
    assert!((0.85..1.05).contains(&lower) && (2.7..3.1).contains(&upper), "{lower} {upper}");
    assert!(end.top_speed() < 0.1, "{}", end.top_speed());
}

#[test]
fn nets_give_the_same_bytes_on_any_number_of_threads() {
    let folder = Folder::with(
        &(ball([-0.4, 2.0], [5.0, 0.0], "")
            + &CLOTH.replace("17", "500").replace("[4, 1]", "[400, 4]")),
    );
    let run = |threads| {
        folder.run(&format!("run scene.toml --seconds 0.3 --threads {threads} --bodies -"))
    };
    assert!(run(1) == run(3));
}
