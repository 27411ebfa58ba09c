//! Water in tanks, and among walls and balls.

use std::f64::consts::PI;

use crate::harness::*;

pub fn block(from: impl Into<DVec2>, to: impl Into<DVec2>, gap: f64) -> String {
    let (from, to) = (from.into(), to.into());
    let count = ((to - from).element_product() / (gap * gap)).round();
    format!("[[water]]\nfrom = {from}\nto = {to}\nparticles = {count}\n")
}

const TANK: &str = "[arena]\nsize = [1, 1]\n";

fn half_full() -> String {
    TANK.to_owned() + &block([0.0, 0.0], [1.0, 0.5], 0.02)
}

#[test]
fn still_water_keeps_its_level_and_lies_still_at_any_scale() {
    for size in [0.03_f64, 1.0, 300.0] {
        let solver =
            format!("[solver]\nstep = {}\n[arena]\nsize = [{size}, {size}]\n", size.sqrt() / 60.0);
        let end = after(
            &(solver + &block([0.0, 0.0], [size, size / 2.0], size / 50.0)),
            4.0 * size.sqrt(),
        );
        near(end.water_mass() / (500.0 * size * size), 1.0, 1e-12);
        near(end.centre().y / (size / 4.0), 1.0, 0.006);
        assert!(end.rms_flow() < 0.003 * (G * size).sqrt(), "{}", end.rms_flow());
    }
}

#[test]
fn a_thin_wall_lets_through_neither_water_nor_pressure() {
    let divider = wall([[0.5, 0.0], [0.5, 1.0]]);
    let water = block([0.0, 0.0], [0.5, 0.8], 0.02) + &block([0.5, 0.0], [1.0, 0.2], 0.02);
    let end = after(&format!("{TANK}{divider}{water}"), 4.0);
    let low: Vec<_> = end.water.iter().filter(|drop| drop.at.x > 0.5).collect();
    assert_eq!(low.len(), 250);
    near_vector(low.iter().map(|drop| drop.at).sum::<DVec2>() / 250.0, [0.75, 0.1], 2e-3);
    assert!(end.rms_flow() < 0.01);
}

#[test]
fn water_lies_still_round_the_free_end_of_a_wall() {
    let end = after(
        &(half_full() + &wall([[0.5, 0.0], [0.5, 0.3]]) + &wall([[0.05, 0.1], [0.3, 0.33]])),
        5.0,
    );
    assert!(end.rms_flow() < 0.02, "{}", end.rms_flow());
}

#[test]
fn water_finds_one_level_under_a_wall() {
    let scene = format!(
        "[world]\nviscosity = 5\n{TANK}{}{}",
        wall([[0.5, 0.15], [0.5, 1.0]]),
        block([0.0, 0.0], [0.5, 0.8], 0.025)
    );
    near_vector(after(&scene, 14.0).centre(), [0.5, 0.2], 0.008);
}

#[test]
fn blocks_that_overlap_each_other_a_wall_or_a_ball_fill_only_the_free_space() {
    let more = block([0.3, 0.2], [1.4, 0.5], 0.02) + &wall([[0.0, 0.213], [0.3, 0.213]]);
    let frames =
        film(&(half_full() + &more + &still([0.6, 0.25], "radius = 0.1; pinned = true")), 2.0, 0.1);
    near(frames[0].water_mass(), 500.0 - 10.0 * PI, 0.5);
    assert!(frames.iter().all(|frame| frame.rms_flow() < 0.04));
}

#[test]
fn a_count_is_rounded_by_no_more_than_a_tenth() {
    for (size, count) in
        [([1.0, 1.0], 1), ([1.0, 1.0], 7), ([9.0, 0.01], 30), ([0.01, 9.0], 30), ([3.0, 1.0], 55)]
    {
        let scene = format!("[[water]]\nfrom = [0, 0]\nto = {size:?}\nparticles = {count}");
        let start = after(&scene, 0.0);
        near(start.water.len() as f64 / f64::from(count), 1.0, 0.1);
        near(start.water_mass(), 1000.0 * size[0] * size[1], 1e-6);
    }
}

#[test]
fn a_ball_that_is_put_into_water_displaces_it_quietly() {
    let folder = Folder::with(&half_full());
    let saved = folder.run("run scene.toml --seconds 0 --save -");
    folder.write("with.toml", saved + &still([0.5, 0.25], "radius = 0.12; pinned = true"));
    let frames = folder.frames("with.toml --seconds 3 --every 0.1");
    assert!(frames.iter().all(|frame| frame.rms_flow() < 0.12));
    assert!(frames[30].water.iter().all(|drop| drop.at.distance(dvec2(0.5, 0.25)) > 0.12));
}

#[test]
fn a_ball_far_lighter_than_water_floats_calmly_and_a_heavy_one_lies_on_the_floor() {
    let balls = still([0.25, 0.58], "radius = 0.08; mass = 0.1")
        + &still([0.7, 0.3], "radius = 0.1; mass = 90");
    // Plain water would go on sloshing from the fall of the heavy one.
    let frames = film(&format!("[world]\nviscosity = 3\n{}{balls}", half_full()), 10.0, 0.05);
    let (end, last) = (&frames[200], &frames[161..]);
    let bobbing = last.iter().map(|frame| frame.balls[0].v.y.powi(2)).sum::<f64>() / 40.0;
    assert!(
        end.balls[0].at.y > 0.54 && bobbing.sqrt() < 0.03 && end.rms_flow() < 0.03,
        "{:?}",
        end.balls
    );
    near(end.balls[1].at.y, 0.1, 1e-3);
}

#[test]
fn a_ball_that_hits_a_blob_in_space_shares_its_momenta_and_gains_no_energy() {
    let scene = SPACE.to_owned()
        + &ball([-0.3, 0.1], [8.0, 0.0], "radius = 0.1; mass = 20")
        + &block([0.0, -0.3], [0.6, 0.3], 0.02);
    let frames = film(&scene, 0.5, 0.1);
    near_vector(frames[5].momentum, [160.0, 0.0], 1e-3);
    near(frames[5].angular_momentum, -16.0, 0.3);
    assert!(frames[5].balls[0].v.x < 2.0 && frames.iter().all(|frame| frame.kinetic <= 640.0));
}

#[test]
fn water_that_slams_into_a_floor_neither_leaks_nor_explodes() {
    for speed in [3.5, 30.0] {
        let water =
            block([0.0, 0.2], [0.065, 0.26], 0.003) + &format!("velocity = [0.5, {}]\n", -speed);
        let scene =
            format!("[arena]\nsize = [0.065, 0.4]\n{}{water}", wall([[0.0, 0.1], [0.065, 0.1]]));
        let frames = film(&scene, 0.5, STEP);
        assert!(frames.iter().all(|frame| frame.energy <= 1.05 * frames[0].energy));
        assert!(frames[30].water.iter().all(|drop| drop.at.y > 0.1));
    }
}

#[test]
fn a_save_holds_each_particle_and_threads_change_nothing() {
    let folder = Folder::with(
        &("[arena]\nsize = [3, 2]\n".to_owned() + &block([0.0, 0.0], [1.0, 1.0], 0.01)),
    );
    let run = |flags: &str| folder.run(&format!("run {flags} --bodies -"));
    let whole = run("scene.toml --seconds 0.1 --threads 1 --save saved.toml");
    assert!(whole == run("scene.toml --seconds 0.1 --threads 3"));
    assert!(whole.ends_with(run("saved.toml --seconds 0").split_once('\n').unwrap().1));
}

#[test]
fn water_starts_without_ringing_in_a_tank_of_a_centimetre_or_a_hundred_metres() {
    for size in [0.01_f64, 100.0] {
        let scene = format!("[arena]\nsize = [{size}, {size}]\n")
            + &block([0.0, 0.0], [size, size / 2.0], size / 50.0);
        for frame in film(&scene, size.sqrt(), size.sqrt() / 6.0) {
            near(frame.centre().y / (size / 4.0), 1.0, 0.005);
            assert!(frame.rms_flow() < 0.003 * (G * size).sqrt(), "{}", frame.rms_flow());
        }
    }
}

#[test]
fn a_solid_rod_dams_water_and_floats_what_is_at_its_ends() {
    let rod = link("rod", 0, 1, "solid = true");
    let posts = still([0.5, 0.005], "radius = 0.02; pinned = true")
        + &still([0.5, 0.9], "radius = 0.02; pinned = true");
    let dammed = after(&format!("{TANK}{posts}{rod}{}", block([0.0, 0.0], [0.48, 0.6], 0.02)), 2.0);
    assert!(dammed.water.iter().all(|drop| drop.at.x < 0.48) && dammed.rms_flow() < 0.01);
    near(dammed.centre().x, 0.24, 0.003);
    // Each ball is half again as dense as water, and would sink alone.
    let raft = still([0.3, 0.56], "radius = 0.05; mass = 12")
        + &still([0.7, 0.56], "radius = 0.05; mass = 12");
    assert!(after(&(half_full() + &raft + &rod), 4.0).balls.iter().all(|ball| ball.at.y > 0.5));
}

#[test]
fn a_fine_tank_keeps_its_period_beside_a_coarse_one() {
    let tank = |x: f64, width: f64, particles: u32| {
        let keys = format!(
            "shape = 'box'; position = [{x}, 0]; size = [{width}, {width}]; fill = 0.5; particles = {particles}"
        );
        table("bottle", &(keys + "; tilt = [[0, 0], [0.15, 2], [0.3, 0]]"))
    };
    let [period] =
        measured(&(tank(0.0, 0.2, 600) + &tank(3.0, 1.0, 300)), 4.0, ["bottle.0.water_x:period"]);
    near(period * (G * PI / 0.2 * (PI / 2.0).tanh()).sqrt() / (2.0 * PI), 1.0, 0.01);
}

#[test]
fn a_bowl_holds_its_water_alike_with_a_hundred_points_or_three_thousand() {
    let [coarse, fine] = [100, 3000].map(|count| {
        let points =
            (0..=count).map(|point| -DVec2::from_angle(PI * f64::from(point) / f64::from(count)));
        after(&(wall(points) + &block([-0.4, -0.9], [0.4, -0.6], 0.025)), 0.3).centre()
    });
    near_vector(fine, coarse, 2e-3);
}

#[test]
fn a_ball_that_lies_on_the_bottom_adds_no_error_to_the_ledger() {
    let [error] =
        measured(&(half_full() + &still([0.5, 0.1], "radius = 0.1; mass = 90")), 2.0, ["error"]);
    near(error, 0.0, 0.1);
}
