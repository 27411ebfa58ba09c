//! Charges, magnets, emitters, and the forces that users write as formulas.

use std::f64::consts::{PI, TAU};

use crate::harness::*;

const COULOMB: f64 = 8.987_551_792_3e9;

fn field(keys: &str) -> String {
    table("field", keys)
}

#[test]
fn a_charge_gyrates_at_its_speed_and_drifts_across_an_electric_field() {
    for electric in [0.0, 4.0] {
        let scene = SPACE.to_owned()
            + &field(&format!("magnetic = 10; electric = [0, {electric}]"))
            + &ball([0.0, 0.0], [5.0, 0.0], "charge = 1");
        let (end, drift) = (after(&scene, 12.0), dvec2(electric / 10.0, 0.0));
        let (speed, angle) = (5.0 - drift.x, 120.0_f64);
        near_vector(
            end.balls[0].at,
            drift * 12.0 + dvec2(angle.sin(), angle.cos() - 1.0) * (speed / 10.0),
            2e-5,
        );
        near(
            end.balls[0].v.distance(drift) / speed,
            1.0,
            if electric == 0.0 { 1e-11 } else { 1e-6 },
        );
    }
}

#[test]
fn a_magnetic_field_does_no_work_on_a_gas_or_on_a_pendulum() {
    let magnet = field("magnetic = '3 + x'; from = [1, 1]; to = [4, 6]");
    let gas = format!("{SPACE}coulomb = 0\n[arena]\nsize = [5, 5]\n{magnet}")
        + &table("scatter", "count = 30; speed = 4; charge = 1");
    keeps_energy(&film(&gas, 5.0, 1.0), 1e-9);
    let pendulum = still([2.0, 5.0], "pinned = true")
        + &still([4.0, 5.0], "charge = 1")
        + &link("rod", 0, 1, "");
    keeps_energy(&film(&(magnet + &pendulum), 5.0, 0.5), 1e-4);
}

#[test]
fn a_body_crosses_the_edge_of_a_field_at_the_true_moment() {
    // The slab is thinner than the ball goes in a substep.
    let slab = field("force = [500, 0]; from = [1.003, -1]; to = [1.004, 1]");
    let [speed, work, error] = measured(
        &format!("{SPACE}{slab}{}", ball([0.0, 0.0], [3.0, 0.0], "")),
        1.0,
        ["ball.0.vx", "field.0.work", "error"],
    );
    near(speed, 10_f64.sqrt(), 1e-9);
    near_vector(dvec2(work, error), [0.5, 0.0], 1e-9);
    let magnet = field("magnetic = 20; from = [0.777, -1]; to = [2, 1]");
    let end = after(&format!("{SPACE}{magnet}{}", ball([0.0, 0.0], [3.0, 0.0], "charge = 1")), 1.0);
    near_vector(end.balls[0].at, [0.777 - 3.0 * (1.0 - 0.259 - PI / 20.0), -0.3], 2e-5);
}

#[test]
fn a_step_in_the_potential_refracts_a_fast_ball_and_reflects_a_slow_one() {
    let step = field("potential = 8; from = [1, -99]; to = [99, 99]");
    let balls = ball([0.0, 0.0], [5.0, 1.0], "") + &ball([0.0, 9.0], [3.0, 1.0], "");
    let frames = film(&format!("{SPACE}{step}{balls}"), 1.0, 0.1);
    near_vector(frames[10].balls[0].at, [1.0 + 0.8 * 3.0, 1.0], 1e-9);
    near_vector(frames[10].balls[1].at, [-1.0, 10.0], 1e-9);
    keeps_energy(&frames, 1e-12);
}

#[test]
fn a_step_in_the_potential_takes_the_energy_of_all_that_a_rod_joins() {
    for (speed, expected) in [(3.0, 1.0), (2.0, -2.0)] {
        let scene = SPACE.to_owned()
            + &field("potential = 16; from = [1, -99]; to = [99, 99]")
            + &ball([0.0, 0.0], [speed, 0.0], "")
            + &ball([-5.0, 0.0], [speed, 0.0], "mass = 3")
            + &link("rod", 0, 1, "");
        let frames = film(&scene, 1.0, 0.1);
        frames[10].balls.iter().for_each(|ball| near(ball.v.x, expected, 1e-4));
        keeps_energy(&frames, 1e-4);
    }
    for height in [2, 100] {
        let whirled = SPACE.to_owned()
            + &field(&format!("potential = {height}; from = [0.5, -99]; to = [99, 99]"))
            + &still([0.0, 0.0], "pinned = true")
            + &ball([-1.0, 0.0], [0.0, 3.0], "")
            + &link("rod", 0, 1, "");
        keeps_energy(&film(&whirled, 10.0, 0.1), 5e-4);
    }
}

#[test]
fn a_ball_on_a_slider_bounces_off_a_step_in_the_potential_to_the_height_that_it_fell_from() {
    let scene = field("potential = 1000; from = [-3, -3]; to = [3, 0]")
        + &still([0.0, 1.0], "")
        + &table("slider", "between = [0]; along = [0, 1]");
    let frames = film(&scene, 30.0, 0.1);
    keeps_energy(&frames, 1e-6);
    assert!(frames.iter().all(|frame| frame.balls[0].at.y >= 0.0));
}

#[test]
fn a_potential_swings_a_ball_at_any_stiffness_and_counts_in_the_energy() {
    for omega in [1.0_f64, 300.0] {
        let well = format!("[constants]\nk = {}\n", omega * omega)
            + &field("potential = 'm k (x^2 + y^2) / 2'");
        let frames = film(
            &format!("{SPACE}{well}{}", still([1.0, 0.0], "mass = 3; collides = false")),
            0.5,
            0.1,
        );
        near(frames[5].balls[0].at.x, (0.5 * omega).cos(), 3e-4);
        near(frames[0].energy, 1.5 * omega * omega, 1e-9);
        keeps_energy(&frames, 1e-5);
    }
}

#[test]
fn a_force_formula_follows_velocity_and_quick_changes_in_time() {
    let of = |force: &str| {
        measured(
            &format!("{SPACE}{}{}", field(force), ball([0.0, 0.0], [2.0, 0.0], "")),
            1.0,
            ["ball.0.x", "field_work", "kinetic"],
        )
    };
    for rate in [3.0_f64, 3000.0] {
        let [x, work, kinetic] = of(&format!("force = ['-{rate} vx', 0]"));
        near(x * rate / (2.0 * -(-rate).exp_m1()), 1.0, 2e-4);
        near(work, kinetic - 2.0, 1e-9);
    }
    // It repeats in each step, and in each usual substep.
    let [x, ..] = of("force = ['3000 sin(960 pi t)', 0]");
    near(x, 2.0 + 3000.0 / (TAU * 480.0), 1e-3);
}

#[test]
fn a_field_acts_only_on_the_bodies_that_it_names_and_has_its_own_account() {
    let fields =
        field("name = 'up'; force = [0, 2]; on = ['lifted']") + &field("electric = [4, 0]");
    let bodies =
        still([0.0, 0.0], "name = 'lifted'") + &block([0.0, 5.0], [1.0, 1.0], "charge = 1");
    let folder = Folder::with(&format!("{SPACE}{fields}{bodies}"));
    folder.run("run scene.toml --seconds 0.5 --save half.toml");
    let found = folder.measure(
        "half.toml --seconds 0.5",
        ["field.up.work", "field.1.work", "box.0.y", "box.0.fx", "ball.0.x"],
    );
    found
        .into_iter()
        .zip([2.0, 8.0, 5.0, 4.0, 0.0])
        .for_each(|(found, expected)| near(found, expected, 1e-9));
}

#[test]
fn unlike_charges_orbit_each_other_as_coulomb_says() {
    let speed = (COULOMB * 1e-8 / 2.0).sqrt();
    let pair = ball([0.5, 0.0], [0.0, speed], "charge = 1e-4")
        + &ball([-0.5, 0.0], [0.0, -speed], "charge = -1e-4");
    let frames = film(&format!("{SPACE}{pair}"), 1.0, 0.25);
    near_vector(frames[4].balls[0].at, DVec2::from_angle(2.0 * speed) / 2.0, 1e-4);
    near(frames[0].energy, -speed * speed, 1e-9);
    keeps_energy(&frames, 1e-6);
}

#[test]
fn a_neutral_plasma_keeps_its_energy_under_the_tree_on_any_number_of_threads() {
    let cloud = |charge: f64| {
        table("scatter", &format!("count = 1500; radius = 0.02; speed = 0.3; charge = {charge}"))
    };
    let folder = Folder::with(&format!(
        "{SPACE}softening = 0.1\n[arena]\nsize = [10, 10]\n{}{}",
        cloud(3e-6),
        cloud(-3e-6)
    ));
    let run = |threads: u32| {
        folder.run(&format!(
            "run scene.toml --seconds 0.5 --every 0.5 --threads {threads} --totals -"
        ))
    };
    let (table, number) = (run(1), |row: &Row, key: &str| row[key].parse::<f64>().unwrap());
    let [start, end] = &rows(&table)[..] else { panic!("{table}") };
    assert!(
        number(end, "error").abs()
            < 0.01 * (number(end, "kinetic") - number(start, "kinetic")).abs(),
        "{table}"
    );
    assert_eq!(table, run(3));
}

#[test]
fn a_compass_needle_swings_at_the_period_of_its_magnet() {
    let magnets = still([0.0, 0.0], "radius = 0.01; magnet = [2, 0]; pinned = true")
        + &block(
            [0.2, 0.0],
            [0.02, 0.002],
            "name = 'needle'; mass = 0.002; moment = 1e-7; magnet = [0.05, 0]; angle = 1",
        )
        + &table("hinge", "between = ['needle']; at = [0.2, 0]");
    let [period] = measured(&format!("{SPACE}{magnets}"), 6.0, ["box.0.angle:period"]);
    near(period * (0.05 * 4e-7 / 0.008 / 1e-7_f64).sqrt() / TAU, 1.0, 1e-4);
}

#[test]
fn a_joint_that_bears_the_torque_on_a_magnet_does_no_work() {
    let scene = SPACE.to_owned()
        + &still([0.0, 0.0], "magnet = [300, 0]; radius = 0.02; pinned = true")
        + &still([0.1, 0.0], "magnet = [0, 3]; radius = 0.02; mass = 0.01")
        + &table("weld", "between = [1]");
    let [torque, loss] = measured(&scene, 2.0, ["weld.0.torque", "impact_loss"]);
    near(torque.abs(), 2e-7 * 900.0 / 1e-3, 1e-4);
    near(loss, 0.0, 1e-9);
}

#[test]
fn free_magnets_keep_their_energy_and_both_momenta_as_they_set_each_other_turning() {
    let magnet = |side: f64, moment: &str| {
        ball(
            dvec2(0.2, 0.04) * side,
            [-0.4 * side, 0.0],
            &format!("radius = 0.01; mass = 0.1; magnet = {moment}"),
        )
    };
    let frames =
        film(&format!("{SPACE}{}{}", magnet(1.0, "[3, 0]"), magnet(-1.0, "[1, 2]")), 1.0, 0.1);
    keeps_energy(&frames, 1e-4);
    near(frames[10].angular_momentum / frames[0].angular_momentum, 1.0, 1e-9);
    near_vector(frames[10].momentum, [0.0, 0.0], 1e-12);
    assert!(frames[10].balls[0].spin.abs() > 0.2);
}

#[test]
fn a_lennard_jones_pair_vibrates_as_its_curvature_says_and_is_shifted_at_the_cutoff() {
    let (pair, rest) = (
        table("pair", "potential = '4 (1 / r^12 - 1 / r^6)'; cutoff = 2.5"),
        2_f64.powf(1.0 / 6.0),
    );
    let atoms = still([0.0, 0.0], "") + &still([rest + 1e-4, 0.0], "") + &still([9.0, 0.0], "");
    let [period, energy, far] =
        measured(&format!("{SPACE}{pair}{atoms}"), 4.0, ["ball.1.x:period", "energy", "ball.2.x"]);
    near(period * (2.0 * 72.0 / (rest * rest)).sqrt() / TAU, 1.0, 1e-4);
    near(energy, -1.0 - 4.0 * (2.5_f64.powi(-12) - 2.5_f64.powi(-6)), 1e-6);
    assert_eq!(far, 9.0);
}

#[test]
fn an_emitter_keeps_its_rate_and_its_fan_repeats_from_the_seed_and_books_its_energy() {
    let emitter = table(
        "emitter",
        "position = [0, 0]; rate = 100; until = 0.8; spread = 30; velocity = [4, 0]; radius = 0.001; charge = 1e-7",
    );
    let folder = Folder::with(&emitter);
    let end = folder.frames("scene.toml --seconds 1 --set world.coulomb=0").pop().unwrap();
    assert_eq!(end.balls.len(), 80);
    let launches = (0..)
        .zip(&end.balls)
        .map(|(number, ball)| ball.v + DVec2::Y * G * (1.0 - (f64::from(number) + 0.5) / 100.0));
    let angles: Vec<f64> = launches
        .inspect(|launch| near(launch.length(), 4.0, 1e-9))
        .map(|launch| launch.to_angle().to_degrees())
        .collect();
    assert!(
        angles.iter().all(|angle| angle.abs() < 15.0)
            && angles.iter().any(|&angle| angle > 12.0)
            && angles.iter().any(|&angle| angle < -12.0)
    );
    let [brought, error] = folder.measure("scene.toml --seconds 1", ["emitter_work", "error"]);
    // Besides their kinetic energy, they bring a little of their repulsion.
    assert!((640.1..641.0).contains(&brought) && error.abs() < 1e-4, "{brought} {error}");

    let last = |flags: &str| {
        folder.run(&format!("run {flags} --bodies -")).lines().last().unwrap().to_owned()
    };
    let plain = "--set emitter.0.charge=0";
    folder.run(&format!("run scene.toml {plain} --seconds 0.5 --save half.toml"));
    assert_eq!(last("half.toml --seconds 0.5"), last(&format!("scene.toml {plain} --seconds 1")));
    assert_ne!(last("scene.toml --seconds 1 --set seed=7"), last("scene.toml --seconds 1"));
}

#[test]
fn a_fast_ball_bounces_off_what_is_just_before_its_emitter() {
    let emitter =
        table("emitter", "position = [0, 0]; rate = 13; velocity = [50, 0]; radius = 0.01");
    let pin = |y: f64| still([0.3, y], "pinned = true; radius = 0.01");
    for obstacle in [
        block([0.3, 0.0], [0.05, 1.0], "pinned = true"),
        still([0.3, 0.0], "pinned = true; radius = 0.05"),
        field("potential = 5000; from = [0.1, -1]; to = [0.2, 1]"),
        pin(-1.0) + &pin(1.0) + &link("rod", 0, 1, "solid = true"),
    ] {
        let end = after(&format!("{SPACE}{emitter}{obstacle}"), 1.0);
        assert_eq!(end.balls.iter().filter(|ball| ball.v.x < -49.0).count(), 13, "{obstacle}");
    }
}

#[test]
fn a_drain_and_a_path_book_the_energy_of_the_charges_that_they_take_and_move() {
    let charges = still([0.0, 0.0], "charge = 2e-5; path.x = '0.3 sin(3 t)'")
        + &still([1.0, 0.0], "charge = 2e-5");
    let scene = format!("{SPACE}{charges}{}", table("drain", "from = [2, -1]; to = [3, 1]"));
    let [balls, path, error] = measured(&scene, 2.0, ["balls", "path_work", "error"]);
    assert!(balls == 1.0 && path > 0.1 && error.abs() < 1e-4, "{path} {error}");
}

#[test]
fn merging_balls_add_their_charges() {
    let balls =
        ball([0.0, 0.0], [1.0, 0.0], "charge = 1") + &ball([1.0, 0.0], [-1.0, 0.0], "charge = 2");
    let saved = Folder::with(&format!("{SPACE}merge = true\ncoulomb = 0\n{balls}"))
        .run("run scene.toml --seconds 1 --save -");
    assert!(saved.contains("charge = 3"), "{saved}");
}
