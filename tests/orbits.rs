//! Mutual attraction, against Kepler's laws.

use std::f64::consts::TAU;

use crate::harness::*;

fn space(attraction: f64) -> String {
    format!("{SPACE}attraction = {attraction}\n")
}

const SUN: &str = "[[ball]]\nposition = [0, 0]\nradius = 1e-7\npinned = true\n";

#[test]
fn an_ellipse_closes_on_keplers_period_and_keeps_its_energy_however_thin() {
    // The thinnest passes the sun at a 20,000th of its farthest distance.
    for (speed, tolerance) in [(1.0, 1e-5), (0.5, 1e-4), (0.01, 1e-3)] {
        let period = TAU * (2.0_f64 - speed * speed).powf(-1.5);
        let solver = format!("[solver]\nstep = {}\n", period / 100.0);
        let comet = ball([1.0, 0.0], [0.0, speed], "radius = 1e-7; mass = 1e-3");
        let frames = film(&(space(1.0) + &solver + &comet + SUN), 5.0 * period, period / 7.0);
        keeps_energy(&frames, tolerance);
        near_vector(frames.last().unwrap().balls[0].at, [1.0, 0.0], 10.0 * tolerance);
    }
}

#[test]
fn a_free_pair_keeps_both_momenta() {
    let pair = ball([1.0, 0.0], [0.3, 1.0], "radius = 0.01")
        + &still([0.0, 0.0], "radius = 0.01; mass = 3");
    let frames = film(&(space(1.0) + &pair), 20.0, 20.0);
    near_vector(frames[1].momentum, frames[0].momentum, 1e-11);
    near(frames[1].angular_momentum, frames[0].angular_momentum, 1e-10);
}

#[test]
fn the_force_and_the_potential_are_softened_and_a_ball_may_opt_out() {
    let scene = space(2.0)
        + "softening = 4\n"
        + &still([0.0, 0.0], "mass = 5; pinned = true")
        + &still([3.0, 0.0], "")
        + &still([0.0, 9.0], "attracts = false; mass = 1e6");
    let frames = film(&scene, STEP, STEP);
    near(frames[0].energy, -2.0 * 5.0 / 5.0, 1e-12);
    near_vector(frames[1].balls[1].v / STEP, [-2.0 * 5.0 * 3.0 / 125.0, 0.0], 1e-6);
    assert_eq!(frames[1].balls[2].v, DVec2::ZERO);
}

#[test]
fn burraus_three_bodies_keep_their_energy_through_every_near_miss() {
    let bodies = [([1.0, 3.0], 3), ([-2.0, -1.0], 4), ([1.0, -1.0], 5)];
    let bodies = bodies.map(|(at, mass)| still(at, &format!("mass = {mass}; collides = false")));
    let frames = film(&(space(1.0) + &bodies.concat()), 80.0, 5.0);
    keeps_energy(&frames, 1e-3);
    near_vector(frames[16].momentum, DVec2::ZERO, 1e-8);
}

#[test]
fn planets_bounce_or_come_to_rest_on_each_other() {
    let planets = still([0.0, 0.0], "radius = 1; mass = 50") + &still([3.0, 0.0], "");
    let frames = film(&(space(1.0) + &planets), 20.0, 1.0);
    assert!(frames[20].collisions > 5);
    keeps_energy(&frames, 1e-3);
    let end = after(&(space(1.0).replace("restitution = 1", "restitution = 0.5") + &planets), 10.0);
    near(end.balls[0].at.distance(end.balls[1].at), 1.25, 1e-4);
    assert!(end.top_speed() < 1e-6);
}

#[test]
fn bodies_on_one_spot_stay_finite_and_slow() {
    for (count, collides) in [(5, false), (5, true), (400, false)] {
        let end = after(
            &(space(0.01) + &still([0.0, 0.0], &format!("collides = {collides}")).repeat(count)),
            2.0,
        );
        assert!(end.top_speed() < 1.0, "{count}: {}", end.top_speed());
    }
}

#[test]
fn a_collapsing_cloud_keeps_its_energy_and_its_bytes_on_any_number_of_threads() {
    let cloud = "softening = 0.5\ncollisions = false\n[[scatter]]\ncount = 3000\nto = [40, 40]\nspeed = 3\n";
    let folder = Folder::with(&(space(1.0) + cloud));
    keeps_energy(&folder.frames("scene.toml --seconds 4 --every 1"), 5e-3);
    let run =
        |threads| folder.run(&format!("run scene.toml --seconds 0.3 --threads {threads} --save -"));
    assert!(run(1) == run(3));
}

#[test]
fn merging_keeps_mass_area_and_both_momenta() {
    let cloud = "merge = true\n[[scatter]]\ncount = 150\nto = [9, 9]\nmax_radius = 0.3\nradius = 0.1\nspeed = 1\nspin = 90\n";
    let sum = |frame: &Frame, of: fn(&Ball) -> f64| frame.balls.iter().map(of).sum::<f64>();
    // An impact takes a ball off the path for which that substep's attraction was worked out.
    for (attraction, angular_tolerance) in [(0.0, 1e-9), (0.5, 1e-3)] {
        let [start, end] = &film(&(space(attraction) + cloud), 6.0, 6.0)[..] else { panic!() };
        assert!(end.balls.len() < 75, "{}", end.balls.len());
        near(sum(end, |ball| ball.mass), sum(start, |ball| ball.mass), 1e-9);
        near(sum(end, |ball| ball.radius.powi(2)), sum(start, |ball| ball.radius.powi(2)), 1e-9);
        near_vector(end.momentum, start.momentum, 1e-8);
        near(end.angular_momentum, start.angular_momentum, angular_tolerance);
    }
}

#[test]
fn a_merger_counts_a_moment_of_inertia_that_was_given() {
    for (of_heavier, of_lighter) in
        [("moment = 1e-4", ""), ("", "moment = 3"), ("moment = 2", "moment = 3")]
    {
        let scene = space(0.0)
            + "merge = true\n"
            + &ball([0.0, 0.0], [1.0, 0.0], &format!("mass = 2; spin = 100; {of_heavier}"))
            + &ball([1.0, 0.3], [-1.0, 0.0], &format!("spin = -10; {of_lighter}"));
        let [start, end] = &film(&scene, 1.0, 1.0)[..] else { panic!() };
        assert!(end.balls.len() == 1 && end.energy < start.energy);
        near(end.angular_momentum, start.angular_momentum, 1e-12);
    }
}

#[test]
fn a_bullet_merges_with_what_it_hits_and_a_pinned_ball_stays_put() {
    let scene = format!("{SPACE}merge = true\n")
        + &ball([0.0, 0.0], [400.0, 0.0], "radius = 0.01")
        + &still([3.0, 0.0], "mass = 3")
        + &ball([0.0, 9.0], [5.0, 0.0], "mass = 9")
        + &still([3.0, 9.0], "pinned = true");
    let [target, pin] = after(&scene, 1.0).balls[..] else { panic!("two are left") };
    near_vector(target.at, [102.25, 0.0], 1e-9);
    assert_eq!((pin.at, pin.v, pin.mass), (dvec2(3.0, 9.0), DVec2::ZERO, 10.0));
}

#[test]
fn a_ball_on_a_path_absorbs_a_heavier_one_and_keeps_to_its_path() {
    let scene = format!("{SPACE}merge = true\n")
        + &still([0.0, 0.0], "path.x = '2 t'")
        + &ball([1.0, 1.0], [0.0, -2.0], "mass = 9");
    let [survivor] = after(&scene, 1.0).balls[..] else { panic!("one is left") };
    near_vector(survivor.at, [2.0, 0.0], 1e-9);
    assert_eq!(survivor.mass, 10.0);
    near(measured(&scene, 1.0, ["error"])[0], 0.0, 1e-6);
}
