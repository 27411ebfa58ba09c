//! What real liquids do beyond a level and a period: they die down, cling, bead and pull.

use std::f64::consts::{PI, TAU};

use crate::harness::*;
use crate::water::block;

const K: f64 = PI / 0.2;

fn number(row: &Row, column: &str) -> f64 {
    row[column].parse().unwrap()
}

/// Shakes a half-full tank 0.2 m wide, of 1,200 particles, and lets it ring. Returns its period over that of
/// theory, and the share of its amplitude that it loses in a period.
fn wave(world: &str) -> [f64; 2] {
    let expected = TAU / (G * K * (PI / 2.0).tanh()).sqrt();
    let shake = format!(
        "{{ amplitude = [0.0005, 0], frequency = {}, until = {} }}",
        1.0 / expected,
        4.0 * expected
    );
    let tank = format!(
        "shape = 'box'; position = [0, 0]; size = [0.2, 0.2]; fill = 0.5; particles = 1200; shake = {shake}"
    );
    let folder = Folder::with(&format!("[world]\n{world}\n{}", table("bottle", &tank)));
    let totals =
        rows(&folder.run(&format!(
            "run scene.toml --seconds {} --every 0.0166 --totals -",
            15.0 * expected
        )));
    let swing: Vec<_> =
        totals.iter().map(|row| (number(row, "t") / expected, number(row, "px"))).collect();
    let amplitude = |from: f64| {
        let part = swing.iter().filter(|point| (from..from + 2.0).contains(&point.0));
        part.clone().map(|&(t, x)| DVec2::from_angle(TAU * t) * x).sum::<DVec2>().length()
            / part.count() as f64
    };
    [
        period(swing.iter().copied().filter(|point| point.0 > 5.0)),
        (amplitude(5.0) / amplitude(13.0)).ln() / 8.0,
    ]
}

fn angular_frequency() -> f64 {
    (G * K * (PI / 2.0).tanh()).sqrt()
}

#[test]
fn a_wave_has_the_period_of_theory_and_the_method_hardly_damps_it() {
    let [period, loss] = wave("");
    near(period, 1.0, 0.005);
    near(loss, 0.0, 0.01);
}

#[test]
fn a_wave_in_a_thick_liquid_dies_as_lamb_says() {
    let (viscosity, omega) = (5e-4, angular_frequency());
    let rate = 2.0 * viscosity * K * K * (1.0 - (viscosity * K * K / omega / 2.0).sqrt());
    near(wave("viscosity = 0.5")[1] / (rate * TAU / omega), 1.0, 0.15);
}

#[test]
fn a_wave_in_a_narrow_tank_dies_as_keulegan_found() {
    let omega = angular_frequency();
    let rate = (1e-6 * omega / 2.0).sqrt() * (1.0 / 0.025 + 1.0 / 0.2);
    near(wave("water_slips = false\nthickness = 0.025")[1] / (rate * TAU / omega), 1.0, 0.25);
}

#[test]
fn honey_spreads_as_the_fifth_root_of_time() {
    let scene = "[world]\nviscosity = 40\nwater_slips = false\n[arena]\nsize = [1, 0.3]\n"
        .to_owned()
        + &block([0.0, 0.0], [0.2, 0.1], 0.008);
    // Huppert's profile has its centre of mass at 0.4457 of its front.
    let front = 1.411 * (G * 0.02_f64.powi(3) * 6.0 / (3.0 * 0.04)).powf(0.2);
    near(after(&scene, 6.0).centre().x / (0.4457 * front), 1.0, 0.08);
}

#[test]
fn honey_sinks_between_close_faces_as_poiseuille_says() {
    let scene = "[world]\nviscosity = 5\nwater_slips = false\nthickness = 0.01\n".to_owned()
        + &block([0.0, 0.0], [0.1, 0.1], 0.01);
    let end = after(&scene, 0.5);
    near(end.momentum.y / end.water_mass() / (-G * 1e-4 / (12.0 * 0.005)), 1.0, 0.02);
}

#[test]
fn a_belt_drags_water_that_clings_and_leaves_water_that_slips() {
    let belt = table("wall", "points = [[-9, 0], [9, 0]]; belt = 0.5")
        + &block([0.0, 0.0], [0.2, 0.03], 0.006);
    let carried = |slips: bool| {
        let end = after(
            &format!("[world]\nviscosity = 5\nthickness = 100\nwater_slips = {slips}\n{belt}"),
            0.7,
        );
        end.momentum.x / end.water_mass()
    };
    near(carried(false), 0.5, 0.01);
    near(carried(true), 0.0, 0.01);
}

#[test]
fn a_free_bottle_and_its_clinging_water_share_their_momenta_and_come_to_turn_as_one() {
    let world = "[world]\ngravity = [0, 0]\nviscosity = 1\nthickness = 0.02\nwater_slips = false\n";
    let keys = "position = [0, 0]; size = [0.065, 0.2]; fill = 0.4; particles = 300; free = true; mass = 0.02; velocity = [1, 0]; spin = 600";
    let frames = film(&(world.to_owned() + &table("bottle", keys)), 6.0, 2.0);
    let (end, bottle) = (&frames[3], &frames[3].bottles[0]);
    near_vector(end.momentum, frames[0].momentum, 1e-5);
    near(end.angular_momentum / frames[0].angular_momentum, 1.0, 0.03);
    let with_bottle = |at: DVec2| bottle.v + (at - bottle.at).perp() * bottle.spin;
    assert!(end.water.iter().all(|drop| drop.v.distance(with_bottle(drop.at)) < 0.02));
}

#[test]
fn a_weightless_drop_wobbles_as_rayleigh_says_and_ends_round() {
    let scene = "[world]\ngravity = [0, 0]\nsurface_tension = 0.072\nviscosity = 0.02\n[solver]\nstep = 0.002\n".to_owned()
        + &block([-0.005, -0.004], [0.005, 0.004], 0.0003);
    let (frames, radius) = (film(&scene, 0.8, 0.004), (8e-5 / PI).sqrt());
    let stretch =
        |frame: &Frame| frame.water.iter().map(|drop| drop.at.x.powi(2) - drop.at.y.powi(2)).sum();
    let wobble =
        frames.iter().take_while(|frame| frame.t < 0.35).map(|frame| (frame.t, stretch(frame)));
    near(period(wobble) * (6.0 * 7.2e-5 / radius.powi(3)).sqrt() / TAU, 1.0, 0.08);
    let farthest = frames[200].water.iter().map(|drop| drop.at.length()).fold(0.0, f64::max);
    near(farthest / radius, 1.0, 0.04);
}

#[test]
fn a_puddle_is_as_deep_as_its_contact_angle_allows() {
    for angle in [50.0_f64, 90.0, 180.0] {
        let depth = 2.0 * (7.2e-5 / G).sqrt() * (angle.to_radians() / 2.0).sin();
        let world = format!(
            "[world]\nsurface_tension = 0.072\ncontact_angle = {angle}\nviscosity = 0.05\n[solver]\nstep = 0.005\n"
        );
        let scene = world
            + &wall([[-0.1, 0.0], [0.1, 0.0]])
            + &block([-0.02, 0.0], [0.02, 1.15 * depth], 0.0004);
        // It still sways, so its depth is a mean over time.
        let frames = film(&scene, 1.0, 0.02);
        let late = frames[15..].iter().flat_map(|frame| &frame.water);
        let middle: Vec<f64> =
            late.filter(|drop| drop.at.x.abs() < 0.008).map(|drop| drop.at.y).collect();
        near(2.0 * middle.iter().sum::<f64>() / middle.len() as f64 / depth, 1.0, 0.08);
    }
}

#[test]
fn a_tap_delivers_its_width_times_its_speed_and_a_drain_takes_it_away() {
    let tap = table(
        "tap",
        "position = [0.5, 0.8]; width = 0.08; velocity = [0, -1.25]; spacing = 0.02; until = 1",
    );
    let filled = format!("[arena]\nsize = [1, 1]\n{tap}");
    near(after(&filled, 1.5).water_mass(), 100.0, 1.0);
    let drained = filled
        + &still([0.1, 0.9], "radius = 0.02")
        + &table("drain", "from = [0, 0.2]; to = [1, 0.21]");
    let [water, balls, brought, taken, error] =
        measured(&drained, 1.5, ["water", "balls", "tap_work", "drain_work", "error"]);
    assert_eq!([water, balls], [0.0; 2]);
    near(brought / (100.0 * (G * 0.8 + 1.25 * 1.25 / 2.0)), 1.0, 0.02);
    near((brought + 0.9 * G) / -taken, 1.0, 0.02);
    near(error / brought, 0.0, 0.02);
}

#[test]
fn a_tap_that_would_pass_the_limit_and_a_liquid_too_thick_for_the_step_say_so() {
    let tap = table("tap", "position = [0, 0]; width = 1; velocity = [100, 0]; spacing = 1e-4");
    let thick = "[world]\nviscosity = 1e9\n".to_owned() + &block([0.0, 0.0], [0.1, 0.1], 0.02);
    let taut =
        "[world]\nsurface_tension = 1e12\n".to_owned() + &block([0.0, 0.0], [0.1, 0.1], 0.02);
    for (scene, note) in [(tap, "A tap has stopped"), (thick, "too great"), (taut, "too great")] {
        let outcome = Folder::with(&scene).try_to("run scene.toml --seconds 0.05");
        assert!(outcome.err.contains(note) && outcome.status == Some(0), "{}", outcome.err);
    }
}

#[test]
fn a_light_ball_gives_water_no_more_energy_than_it_brings() {
    let arena = "[arena]\nsize = [10, 10]\n".to_owned();
    let thrown = arena.clone()
        + &ball([5.0, 4.0], [0.0, -70.0], "radius = 1.5")
        + &block([0.0, 0.0], [10.0, 1.5], 0.1);
    let dragged = format!("[world]\ndrag = 1e7\n{arena}")
        + &still([4.0, 0.4], "")
        + &block([0.7, 0.0], [2.9, 2.75], 0.14);
    for scene in [thrown, dragged] {
        let frames = film(&scene, 0.8, STEP);
        assert!(frames.iter().all(|frame| frame.energy <= 1.001 * frames[0].energy));
    }
}

#[test]
fn the_wide_boat_rights_itself_and_the_narrow_one_capsizes() {
    let [wide, narrow] =
        Folder::with("").measure("capsize --seconds 6", ["box.wide.angle", "box.narrow.angle"]);
    assert!(wide.abs() < 15.0 && narrow.abs() > 60.0, "{wide} {narrow}");
}

#[test]
fn in_every_built_in_scene_with_water_the_ledger_closes_to_two_percent() {
    let folder = Folder::with("");
    let mut checked = 0;
    for name in folder.run("scenes").lines().filter_map(|line| line.split(' ').next()) {
        let text = folder.run(&format!("run {name} --seconds 0 --save -"));
        if text.contains("[[particle]]") || text.contains("[[tap]]") {
            let seconds = if text.contains("surface_tension") { 0.2 } else { 2.0 };
            let books = rows(&folder.run(&format!(
                "run {name} --seconds {seconds} --every {} --totals -",
                seconds / 10.0
            )));
            let most =
                |key: &str| books.iter().map(|row| number(row, key).abs()).fold(0.0, f64::max);
            let entries = [
                "kinetic",
                "impact_loss",
                "viscous_loss",
                "numerical_loss",
                "bottle_work",
                "surface_work",
                "tap_work",
            ];
            // Where water only stands, the error is held to a thousandth of its energy.
            let allowed = (0.02 * entries.map(most).iter().sum::<f64>()).max(1e-3 * most("energy"));
            assert!(most("error") < allowed, "{name}: {} J", most("error"));
            checked += 1;
        }
    }
    assert!(checked >= 16);
}

#[test]
fn a_bottle_that_a_tap_is_filling_opens_again_from_its_save() {
    let cup = table("bottle", "shape = 'cup'; position = [0, 0]; size = [1, 1]; fill = 0");
    let folder = Folder::with(
        &(cup + &table("tap", "position = [0, 0.5]; width = 0.2; velocity = [0, -1]")),
    );
    folder.run("run scene.toml --seconds 0.2 --save saved.toml");
    assert_eq!(folder.measure("saved.toml --seconds 0", ["water"]), [36.0]);
}
