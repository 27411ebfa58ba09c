//! Each built-in scene does what its description predicts.

use crate::harness::*;

fn frames(scene_and_flags: &str) -> Vec<Frame> {
    Folder::with("").frames(scene_and_flags)
}

fn end(scene_and_flags: &str) -> Frame {
    frames(scene_and_flags).pop().unwrap()
}

#[test]
fn every_scene_file_is_listed_and_runs_and_saves_with_its_description() {
    let folder = Folder::with("");
    let list = folder.run("scenes");
    let files = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/scenes")).unwrap();
    assert_eq!(list.lines().count(), files.count());
    for (name, title) in list.lines().map(|line| line.split_once(' ').unwrap()) {
        folder.run(&format!("run {name} --seconds 1 --save saved.toml"));
        let saved = folder.run("run saved.toml --seconds 0 --save -");
        assert!(saved.contains(title.trim()) && saved.contains("Theory"), "{name}");
    }
}

#[test]
fn projectiles_have_their_ranges() {
    let flying = end("projectiles --seconds 0.5");
    for (ball, range) in flying.balls.iter().zip([7.34, 12.71, 14.68, 12.71, 7.34]) {
        let time_left = (ball.v.y + (ball.v.y.powi(2) + 2.0 * G * (ball.at.y - 0.2)).sqrt()) / G;
        near(ball.at.x - 1.0 + ball.v.x * time_left, range, 0.005);
    }
}

#[test]
fn wind_and_drag_bring_each_mass_toward_the_same_speed() {
    for ball in end("wind-and-drag --seconds 4").balls {
        near(ball.v.x, 2.0 * (1.0 - f64::exp(-2.0 / ball.mass)), 1e-9);
    }
}

#[test]
fn the_bounce_rises_to_two_metres_and_rests_on_time() {
    let frames = frames("bounce --seconds 3.85 --every 0.05");
    near(frames[40].energy / G - 0.4, 2.0, 1e-9);
    assert!(frames[75].top_speed() > 0.01 && frames[77].top_speed() < 1e-6);
}

#[test]
fn the_glancing_blow_parts_at_a_right_angle() {
    let balls = end("glancing-blow --seconds 2").balls;
    near(balls[0].v.dot(balls[1].v), 0.0, 1e-12);
    near(balls[0].v.length(), 2.0, 1e-12);
    near(balls[1].v.length(), 3.46, 0.005);
}

#[test]
fn two_balls_leave_the_cradle() {
    for (ball, speed) in end("cradle --seconds 2").balls.iter().zip([0.0, 0.0, 0.0, 3.0, 3.0]) {
        near(ball.v.x, speed, 1e-12);
    }
}

#[test]
fn galperin_counts_the_digits_of_pi() {
    assert_eq!(end("galperin --seconds 60").collisions, 314);
    assert_eq!(end("galperin --seconds 60 --set ball.heavy.mass=1e6").collisions, 3141);
}

#[test]
fn the_gas_keeps_its_energy_and_reaches_maxwells_distribution() {
    let frames = frames("gas --seconds 30 --every 1");
    frames.iter().for_each(|frame| near(frame.kinetic, 2700.0, 1e-7));
    let speeds: Vec<_> = frames[5..]
        .iter()
        .flat_map(|frame| &frame.balls[1..])
        .map(|ball| ball.v.length())
        .collect();
    // In a plane, the share faster than v is exp(−v² / v_rms²).
    for speed in [1.5, 3.0, 4.5] {
        let faster =
            speeds.iter().filter(|&&each| each > speed).count() as f64 / speeds.len() as f64;
        near(faster, f64::exp(-speed * speed / 9.0), 0.015);
    }
}

#[test]
fn the_galton_board_fills_its_bins_in_a_bell() {
    let beads: Vec<_> =
        end("galton --seconds 60").balls.into_iter().filter(|ball| ball.radius < 0.1).collect();
    assert!(beads.iter().all(|bead| bead.at.y < 5.0));
    let mean = |of: &dyn Fn(f64) -> f64| {
        beads.iter().map(|bead| of(bead.at.x - 6.0)).sum::<f64>() / beads.len() as f64
    };
    let width = mean(&|x| x * x).sqrt();
    near(mean(&|x| x), 0.0, 0.3);
    // Ten steps of 0.4 m to either side would spread them by 0.4 √10.
    near(width, 0.4 * 10_f64.sqrt(), 0.25);
    let bins: Vec<_> = (-3..3)
        .map(|bin| {
            beads.iter().filter(|bead| ((bead.at.x - 6.0) / 0.8).floor() == f64::from(bin)).count()
        })
        .collect();
    assert!(bins[..3].is_sorted() && bins[3..].iter().rev().is_sorted(), "{bins:?}");
}

#[test]
fn the_classroom_loses_energy_only_where_balls_meet() {
    keeps_energy(&frames("classroom --seconds 100 --every 10 --set world.collisions=false"), 1e-10);
    let frames = frames("classroom --seconds 100");
    assert!(frames[1].energy < 0.9 * frames[0].energy);
}

#[test]
fn the_orbit_is_a_circle_that_a_faster_ball_escapes() {
    let frames = frames("orbit --seconds 19.3 --every 1");
    frames.iter().for_each(|frame| near(frame.balls[0].at.length(), 400.0, 2.5));
    near(frames[20].balls[0].at.to_angle(), 0.0, 0.03);
    assert!(end("orbit --seconds 0 --set ball.moon.velocity.y=184.1").energy > 0.0);
}

#[test]
fn the_comet_passes_the_sun_and_is_back_on_time() {
    let frames = frames("comet --seconds 7.587 --every 3.7935 --set solver.step=0.37935");
    near_vector(frames[1].balls[0].at, [-0.526, 0.0], 0.005);
    near(frames[1].balls[0].v.length(), 19.0, 0.005);
    near_vector(frames[2].balls[0].at, [10.0, 0.0], 0.005);
}

#[test]
fn the_figure_eight_repeats() {
    let frames = frames("figure-eight --seconds 6.326 --set solver.step=0.06326");
    (0..3).for_each(|ball| near_vector(frames[1].balls[ball].at, frames[0].balls[ball].at, 1e-3));
}

#[test]
fn each_planet_has_its_year() {
    for (planet, days) in (1..).zip([88.0, 225.0, 365.0, 687.0]) {
        let frames = frames(&format!("solar-system --seconds {}", days * 86400.0));
        let [start, end] =
            [0, 1].map(|frame| frames[frame].balls[planet].at - frames[frame].balls[0].at);
        near(start.angle_to(end) / std::f64::consts::TAU * days, 0.0, 1.0);
    }
}

#[test]
fn the_clouds_centre_of_mass_moves_as_one_ball_would() {
    let (start, terminal) = (dvec2(0.0, 4.0), dvec2(5.0, -G) / 0.1);
    let expected = terminal + (start - terminal) * f64::exp(-0.1);
    near_vector(end("cloud --seconds 1").momentum / 120.0, expected, 1e-9);
}

#[test]
fn the_rolling_race_goes_by_inertia_and_loses_no_energy() {
    let frames = frames("rolling-race --seconds 3 --set ball.hoop.mass=50");
    let sliding = G * 3.0 / 65_f64.sqrt();
    for (ball, share) in frames[1].balls.iter().zip([1.0, 5.0 / 7.0, 2.0 / 3.0, 0.5]) {
        near(ball.v.length() / sliding, share, 1e-6);
    }
    keeps_energy(&frames, 1e-6);
}

#[test]
fn the_galaxies_lose_the_energy_of_their_orbit_to_their_stars() {
    let fewer = "--set galaxy.0.count=750 --set galaxy.1.count=750 --set galaxy.0.mass=1.2 --set galaxy.1.mass=1.2";
    let frames = frames(&format!("galaxies --seconds 40 --every 4 {fewer}"));
    let orbit_energy = |frame: &Frame| {
        let (a, b) = (frame.balls[0], frame.balls[751]);
        a.v.distance_squared(b.v) / 2.0 - 2.0 * 5900.0 / a.at.distance(b.at)
    };
    assert!(
        orbit_energy(&frames[10]) < 1.5 * orbit_energy(&frames[0])
            && orbit_energy(&frames[0]) < 0.0
    );
    keeps_energy(&frames, 0.01);
}

#[test]
fn the_driven_oscillators_settle_to_their_amplitudes() {
    let frames = frames("driven-oscillator --seconds 50 --every 0.0167");
    for (ball, amplitude) in [(1, 0.099), (3, 0.796), (5, 0.073)] {
        let late = frames.iter().filter(|frame| frame.t > 45.0);
        near(late.map(|frame| frame.balls[ball].at.x - 2.0).fold(0.0, f64::max), amplitude, 1e-3);
    }
}

#[test]
fn the_coupled_oscillators_beat() {
    for frame in frames("coupled-oscillators --seconds 10 --every 0.1") {
        let [slow, fast] = [40.0, 48.4].map(|squared: f64| -0.3 * (squared.sqrt() * frame.t).cos());
        near(frame.balls[1].at.x, 2.0 + slow + fast, 1e-3);
        near(frame.balls[2].at.x, 4.0 + slow - fast, 1e-3);
    }
}

#[test]
fn the_atwood_machine_accelerates_as_it_says() {
    let balls = end("atwood --seconds 3").balls;
    near_vector(balls[0].v, [0.0, -3.0 * G / 21.0], 1e-6);
    near_vector(balls[1].v, [0.0, 3.0 * G / 21.0], 1e-6);
}

#[test]
fn the_double_pendulums_keep_their_energy_and_part() {
    let frames = frames("double-pendulum --seconds 60 --every 0.5");
    keeps_energy(&frames, 2e-3);
    let apart = |frame: &Frame| frame.balls[2].at.distance(frame.balls[4].at);
    assert!(apart(&frames[1]) < 0.01 && frames.iter().any(|frame| apart(frame) > 1.0));
}

#[test]
fn the_bridge_holds_the_ball_at_its_middle() {
    let walker = end("rope-bridge --seconds 60 --set world.drag=0.5").balls[0];
    assert!(
        (walker.at.x - 6.0).abs() < 0.3 && walker.at.y > 3.0 && walker.v.length() < 0.05,
        "{walker:?}"
    );
}

#[test]
fn the_flag_streams_along_the_net_force() {
    let frames = frames("flag --seconds 20 --every 0.1 --set cloth.flag.drive=[0,0]");
    let way: DVec2 =
        frames[100..].iter().map(|frame| frame.balls[224].at - frame.balls[200].at).sum();
    near(way.to_angle().to_degrees(), -21.8, 0.2);
}

#[test]
fn the_hammock_lets_no_ball_through_but_a_very_heavy_one() {
    let frames = frames("hammock --seconds 8 --every 0.05");
    // It sags to y = 2.8. It is a trampoline too, and may throw a small ball over its end.
    let fall = |ball: usize| frames.iter().map(|frame| frame.balls[ball].at).find(|at| at.y < 2.0);
    let falls: Vec<DVec2> = (0..10).filter_map(fall).collect();
    assert!(fall(0).is_none() && falls.len() < 4, "{falls:?}");
    assert!(falls.iter().all(|at| !(2.0..8.0).contains(&at.x)), "{falls:?}");
    assert!(end("hammock --seconds 2 --set ball.large.mass=200").balls[0].at.y < 1.5);
}

#[test]
fn a_soft_body_falls_freely_until_it_lands() {
    let knots = &end("soft-body --seconds 0.5").balls[..61];
    near_vector(knots.iter().map(|knot| knot.at).sum::<DVec2>() / 61.0, [1.6, 6.0 - G / 8.0], 1e-9);
}

#[test]
fn the_drinking_bottle_holds_a_quarter_litre_and_sloshes_as_it_says() {
    let frames = frames("bottle --seconds 1.5 --every 0.016 --set bottle.0.tilt=[[0,0],[0.1,2]]");
    near(frames[0].water_mass(), 0.25, 0.005);
    near(period(frames[8..].iter().map(|frame| (frame.t, frame.centre().x))).recip(), 3.5, 0.1);
}

#[test]
fn the_beads_settle_soon_after_a_tilt_and_bouncy_ones_later() {
    let energy = |restitution: f64, seconds: f64| {
        let tilt = "--set bottle.0.tilt=[[0.5,0],[1.7,40]]";
        end(&format!(
            "beads --seconds {seconds} {tilt} --set bottle.0.bead_restitution={restitution}"
        ))
        .kinetic
    };
    assert!(energy(0.35, 3.7) < 1e-3 * energy(0.35, 1.5));
    let shaken = |restitution: f64| {
        let shake = "--set bottle.0.shake={amplitude=[0.02,0.05],frequency=4,until=1}";
        end(&format!("beads --seconds 1.3 {shake} --set bottle.0.bead_restitution={restitution}"))
            .kinetic
    };
    assert!(shaken(0.8) > 3.0 * shaken(0.1), "{} {}", shaken(0.8), shaken(0.1));
}

#[test]
fn only_the_resonant_tank_sloshes_high() {
    let frames = frames("sloshing --seconds 6 --every 0.05");
    let crest = |left: bool| {
        let drops =
            frames.iter().flat_map(|frame| &frame.water).filter(|drop| (drop.at.x < 0.4) == left);
        drops.map(|drop| drop.at.y - 0.3).fold(0.0, f64::max)
    };
    assert!(crest(true) > 0.08 && crest(false) < 0.015, "{} {}", crest(true), crest(false));
}

#[test]
fn the_dam_break_runs_as_martin_and_moyce_measured() {
    let mut reach: Vec<f64> =
        end("dam-break --seconds 0.53").water.iter().map(|drop| drop.at.x).collect();
    reach.sort_by(f64::total_cmp);
    near(reach[reach.len() - 10], 3.0, 0.12);
}

#[test]
fn the_bottle_pours_nearly_all_into_the_cup() {
    let frames = frames("pouring --seconds 6.5 --every 1");
    let in_cup = |frame: &Frame| {
        frame
            .water
            .iter()
            .filter(|drop| (drop.at.x - 0.225).abs() < 0.06 && drop.at.y < 0.1)
            .count()
    };
    assert_eq!(in_cup(&frames[1]), 0);
    assert!(in_cup(&frames[7]) > 900, "{}", in_cup(&frames[7]));
}

#[test]
fn the_balls_float_by_their_densities() {
    let frames = frames("floating --seconds 10 --every 0.1");
    // A disc has a quarter of its area under a line 0.404 radii below its centre.
    let level = 0.4 + 2.5 * std::f64::consts::PI * 0.01 / 1.6;
    for (ball, height) in [(0, level + 0.0404), (1, level), (2, level - 0.0404), (3, 0.1)] {
        near(
            frames[50..].iter().map(|frame| frame.balls[ball].at.y).sum::<f64>() / 51.0,
            height,
            0.008,
        );
    }
}

#[test]
fn the_flipped_bottle_slows_its_spin_and_keeps_its_level_momentum() {
    let frames = frames("bottle-flight --seconds 0.5");
    near(frames[1].momentum.x / frames[0].momentum.x, 1.0, 1e-6);
    assert!(frames[1].bottles[0].spin < 0.4 * frames[0].bottles[0].spin);
}

fn measure<const N: usize>(scene_and_flags: &str, quantities: [&str; N]) -> [f64; N] {
    Folder::with("").measure(scene_and_flags, quantities)
}

#[test]
fn the_rough_block_holds_and_the_smooth_one_slides() {
    let [rough, smooth] = measure("incline --seconds 1", ["box.rough.speed", "box.smooth.speed"]);
    near(rough, 0.0, 1e-9);
    near(smooth, 2.356, 1e-3);
}

#[test]
fn the_ladder_leaves_the_wall_at_two_thirds_of_its_height_unless_friction_holds_it() {
    let frames = frames("ladder --seconds 1.5 --every 0.01");
    let speed = frames.last().unwrap().plates[0].v.x;
    near(speed, 1.9, 0.025);
    let leaving = frames
        .iter()
        .map(|frame| &frame.plates[0])
        .find(|ladder| ladder.v.x > 0.9999 * speed)
        .unwrap();
    near(-4.0 * leaving.angle.sin(), 2.5, 0.1);
    near(
        measure("ladder --seconds 2 --set world.friction=0.19", ["box.ladder.angle"])[0],
        -70.0,
        0.01,
    );
}

#[test]
fn the_loop_is_passed_from_four_metres_and_not_from_three_and_a_half() {
    let top = |flags: &str| {
        frames(&format!("loop --seconds 2.8 --every 0.01 {flags}"))
            .into_iter()
            .skip(90)
            .map(|mut frame| frame.balls.remove(0))
            .max_by(|a, b| a.at.y.total_cmp(&b.at.y))
            .unwrap()
    };
    near(top("").at.y, 3.0, 2e-3);
    near(top("").v.length(), 4.43, 0.01);
    assert!(top("--set ball.rider.position=[0.031373,3.5]").at.y < 2.98);
}

#[test]
fn the_cycloid_is_quicker_than_the_straight_line() {
    let frames = frames("brachistochrone --seconds 1.6 --every 0.002 --set solver.step=0.002");
    for (ball, goal, time) in [(0, 4.71, 1.228), (1, 10.21, 1.456)] {
        near(frames.iter().find(|frame| frame.balls[ball].at.x > goal).unwrap().t, time, 0.004);
    }
}

#[test]
fn a_flick_topples_all_the_dominoes() {
    assert!(end("dominoes --seconds 8").plates.iter().all(|domino| domino.angle < -1.2));
}

#[test]
fn the_seesaw_balances_and_its_hinge_bears_all_three_weights() {
    let [angle, force] = measure("seesaw --seconds 3", ["hinge.0.angle", "hinge.0.fy"]);
    near(angle, 0.0, 1e-3);
    near(force, 58.86, 1e-3);
}

#[test]
fn the_top_brick_stands_wholly_beyond_the_table() {
    let top = end("overhang --seconds 5").plates.remove(6);
    near_vector(top.at, [0.97 * 1.225 - 0.5, 1.1], 1e-3);
}

#[test]
fn the_tackle_lifts_its_load_at_half_the_speed_of_the_weight() {
    let found = measure(
        "block-and-tackle --seconds 1",
        ["box.load.vy", "box.weight.vy", "string.fall.tension"],
    );
    found
        .into_iter()
        .zip([0.892, -1.784, 16.05])
        .for_each(|(found, expected)| near(found, expected, 0.005));
    near(
        measure("block-and-tackle --seconds 1 --set box.weight.mass=1.5", ["box.load.vy"])[0],
        0.0,
        1e-6,
    );
}

#[test]
fn the_piston_follows_the_crank() {
    for frame in frames("crank --seconds 3 --every 0.1") {
        let pin = DVec2::from_angle(std::f64::consts::PI * frame.t) * 0.4;
        near(frame.plates[0].at.x, pin.x + (1.44 - pin.y * pin.y).sqrt(), 1e-6);
    }
}

#[test]
fn the_shaken_pendulum_stands_upside_down_until_the_shake_is_halved() {
    near(measure("kapitza --seconds 3", ["ball.bob.x:period"])[0], 0.55, 0.02);
    let halved =
        frames("kapitza --seconds 3 --every 0.05 --set ball.pin.path.y=0.0075*(1-cos(80*pi*t))");
    assert!(halved.iter().any(|frame| frame.balls[1].at.y < -0.1));
}

#[test]
fn the_metronomes_fall_into_step_unless_their_board_is_pinned() {
    let spread = |flags: &str| {
        let frames = frames(&format!("metronomes --seconds 50 --every 0.05 {flags}"));
        let apart = frames[960..].iter().map(|frame| {
            (frame.plates[1].angle - frame.plates[2].angle).abs()
                + (frame.plates[1].angle - frame.plates[3].angle).abs()
        });
        apart.fold(0.0, f64::max)
    };
    assert!(spread("") < 0.05 && spread("--set box.board.pinned=true") > 1.0);
}

#[test]
fn the_trebuchet_throws_far_but_within_what_its_weight_can_give() {
    let stone = end("trebuchet --seconds 1.5").balls.remove(0);
    let range = stone.at.x
        + stone.v.x * (stone.v.y + (stone.v.y.powi(2) + 2.0 * G * stone.at.y).sqrt()) / G;
    assert!((100.0..329.0).contains(&range), "{range}");
}

#[test]
fn the_car_gains_speed_as_its_torque_says_and_stands_with_no_key_held() {
    near(measure("car --seconds 1", ["polygon.car.vx"])[0], 0.0, 1e-6);
    let driven = |seconds: f64| {
        measure(
            &format!(
                "car --seconds {seconds} --set hinge.0.arrow_keys=false --set hinge.1.arrow_keys=false"
            ),
            ["polygon.car.vx"],
        )[0]
    };
    near(driven(1.0), 3.12, 0.005);
    near(driven(3.2), 8.8, 0.005);
}
