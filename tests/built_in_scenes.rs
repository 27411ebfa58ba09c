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
