//! Springs, rods and strings.

use std::f64::consts::{PI, TAU};

use crate::harness::*;

const SMALL: &str = "radius = 0.01";

fn pin(at: impl Into<DVec2>) -> String {
    still(at, "radius = 0.01; pinned = true")
}

/// A pin at the origin, and then balls at these places in a chain of links.
fn chain(kind: &str, keys: &str, balls: impl IntoIterator<Item = (DVec2, f64)>) -> String {
    let next = |(index, (at, mass))| {
        still(at, &format!("{SMALL}; mass = {mass:e}")) + &link(kind, index, index + 1, keys)
    };
    pin([0.0, 0.0]) + &balls.into_iter().enumerate().map(next).collect::<String>()
}

fn oscillator(stiffness: f64, damping: f64) -> String {
    let keys = format!("length = 1; stiffness = {stiffness:e}; damping = {damping:e}");
    SPACE.to_owned() + &chain("spring", &keys, [(dvec2(1.2, 0.0), 0.5)])
}

fn gap(frame: &Frame, a: usize, b: usize) -> f64 {
    frame.balls[a].at.distance(frame.balls[b].at)
}

#[test]
fn a_spring_keeps_time_and_energy_whether_slow_or_quick() {
    for omega in [2.0, 30.0, 300.0] {
        let frames = film(&oscillator(0.5 * omega * omega, 0.0), 20.0 * TAU / omega, STEP);
        near(frames[0].energy, 0.25 * (0.2 * omega).powi(2), 1e-9);
        keeps_energy(&frames, 3e-4);
        frames.iter().for_each(|f| near(f.balls[1].at.x, 1.0 + 0.2 * (omega * f.t).cos(), 1.2e-3));
    }
}

#[test]
fn a_damper_gives_the_textbook_decay_under_and_over_critical() {
    for frame in film(&oscillator(50.0, 6.0), 2.0, STEP) {
        let wave = (8.0 * frame.t).cos() + 0.75 * (8.0 * frame.t).sin();
        near(frame.balls[1].at.x, 1.0 + 0.2 * (-6.0 * frame.t).exp() * wave, 1e-4);
    }
    for frame in film(&oscillator(50.0, 26.0), 2.0, STEP) {
        let creep = (25.0 * (-2.0 * frame.t).exp() - (-50.0 * frame.t).exp()) / 24.0;
        near(frame.balls[1].at.x, 1.0 + 0.2 * creep, 1e-4);
    }
}

#[test]
fn a_damper_leaves_both_momenta_alone_and_does_not_slow_a_spin() {
    let pair = ball([-1.0, 0.0], [1.0, -2.0], "") + &ball([1.0, 0.0], [3.0, 2.0], "");
    let frames = film(
        &format!("{SPACE}{pair}{}", link("spring", 0, 1, "stiffness = 50; damping = 4")),
        20.0,
        10.0,
    );
    near_vector(frames[2].momentum, [4.0, 0.0], 1e-9);
    near(frames[2].angular_momentum, 4.0, 1e-9);
    near(frames[2].energy, frames[1].energy, 1e-4);
}

#[test]
fn no_stiffness_or_damping_gains_energy() {
    for stiffness in [0.0, 1e5, 1e7, 1e9, 1e14, 1e40] {
        for damping in [0.0, 1e3, 1e6, 1e40] {
            for solver in ["", "[solver]\nsubsteps = 1\n"] {
                let frames = film(&(oscillator(stiffness, damping) + solver), 0.5, STEP);
                let widest =
                    frames.iter().map(|f| (f.balls[1].at.x - 1.0).abs()).fold(0.0, f64::max);
                let energy = frames.iter().map(|frame| frame.energy).fold(0.0, f64::max);
                assert!(
                    widest <= 0.2001 && energy <= 1.03 * frames[0].energy,
                    "{stiffness} {damping} {solver}"
                );
            }
        }
    }
}

#[test]
fn springs_too_quick_to_follow_still_obey_hookes_law() {
    let balls = (1..=5).map(|i| (dvec2(0.0, -f64::from(i)), if i == 5 { 100.0 } else { 1e-4 }));
    let end =
        after(&format!("[world]\ndrag = 400\n{}", chain("spring", "stiffness = 1e5", balls)), 6.0);
    near(-end.balls[5].at.y - 5.0, 5.0 * 100.0 * G / 1e5, 5e-5);
}

#[test]
fn a_very_stiff_chain_stretched_between_pins_stays_put() {
    let balls = (1..=10).map(|i| (dvec2(0.11 * f64::from(i), 0.0), 0.01));
    let keys = "stiffness = 1e12; length = 0.1";
    let scene = chain("spring", keys, balls) + &pin([1.21, 0.0]) + &link("spring", 10, 11, keys);
    for frame in film(&scene, 0.5, 0.1) {
        assert!(frame.top_speed() < 0.1 && frame.balls.iter().all(|ball| ball.at.y.abs() < 1e-3));
    }
}

#[test]
fn a_pendulum_from_the_level_has_the_period_of_the_elliptic_integral() {
    let period = 4.0 * 1.854_074_677_301_372 / G.sqrt();
    let scene =
        format!("[solver]\nstep = {}\n{}", period / 140.0, chain("rod", "", [(DVec2::X, 1.0)]));
    for frame in film(&scene, 20.0 * period, period) {
        near_vector(frame.balls[1].at, [1.0, 0.0], 1e-5);
        near_vector(frame.balls[1].v, [0.0, 0.0], 0.01);
    }
}

#[test]
fn a_free_dumbbell_keeps_its_length_energy_and_momenta_at_any_scale() {
    for size in [1e-6, 1.0, 1e9] {
        let keys = |mass| format!("radius = {:e}; mass = {mass}", size / 100.0);
        let pair = still([0.0, 0.0], &keys(1)) + &ball([size, 0.0], [0.0, 40.0 * size], &keys(3));
        let frames = film(&format!("{SPACE}{pair}{}", link("rod", 0, 1, "")), 5.0, 1.0);
        keeps_energy(&frames, 1e-5);
        near(gap(&frames[5], 0, 1) / size, 1.0, 1e-6);
        near(frames[5].angular_momentum / frames[0].angular_momentum, 1.0, 1e-6);
    }
}

#[test]
fn a_chain_keeps_its_length_and_energy_under_a_heavy_load() {
    for (load, tolerance) in [(0.05, 2e-3), (10.0, 2e-3), (500.0, 5e-3)] {
        let balls = (1..=20)
            .map(|i| (dvec2(0.08, -0.06) * f64::from(i), if i == 20 { load } else { 0.05 }));
        let frames =
            film(&format!("[world]\ncollisions = false\n{}", chain("rod", "", balls)), 5.0, 0.1);
        keeps_energy(&frames, tolerance);
        frames.iter().for_each(|frame| (0..20).for_each(|i| near(gap(frame, i, i + 1), 0.1, 1e-5)));
    }
}

#[test]
fn a_triangle_of_rods_swings_as_a_rigid_body() {
    let corners = chain("rod", "", [(dvec2(1.0, 0.0), 1.0), (dvec2(1.0, -1.0), 20.0)]);
    let frames = film(&(corners + &link("rod", 2, 0, "")), 10.0, 0.5);
    keeps_energy(&frames, 1e-4);
    frames.iter().for_each(|frame| near(gap(frame, 0, 2), 2_f64.sqrt(), 1e-6));
}

#[test]
fn a_rod_of_another_length_than_the_gap_takes_it_up_and_gives_no_speed() {
    let end =
        after(&(SPACE.to_owned() + &chain("rod", "length = 1", [(dvec2(3.0, 0.0), 1.0)])), 0.5);
    near(gap(&end, 0, 1), 1.0, 1e-8);
    near(end.kinetic, 0.0, 1e-12);
}

#[test]
fn rods_that_contradict_each_other_come_to_a_calm_compromise() {
    let two = [(dvec2(1.0, -0.5), 1.0), (dvec2(2.0, 0.0), 1.0)];
    let twice = chain("rod", "length = 1", [(DVec2::X, 1.0)]) + &link("rod", 0, 1, "length = 2");
    let flat = chain("rod", "length = 1", two) + &link("rod", 0, 2, "length = 3");
    let short =
        chain("rod", "length = 1", two) + &pin([5.0, 0.0]) + &link("rod", 2, 3, "length = 1");
    for scene in [twice, flat, short] {
        for frame in film(&scene, 5.0, 0.1) {
            // A fall from the level through 3 m gives 7.7 m/s.
            assert!(frame.top_speed() < 9.0 && gap(&frame, 0, 1) < 3.0, "{scene}{frame:?}");
        }
    }
}

#[test]
fn an_elastic_dumbbell_keeps_its_energy_through_bounces() {
    let pair = ball([2.0, 2.0], [3.0, 1.0], "") + &ball([3.0, 2.0], [3.0, -2.0], "mass = 3");
    let loose = ball([1.0, 3.0], [-2.0, 3.0], "");
    let frames = film(
        &format!("{SPACE}[arena]\nsize = [5, 4]\n{pair}{loose}{}", link("rod", 0, 1, "")),
        20.0,
        1.0,
    );
    assert!(frames[20].collisions > 30);
    keeps_energy(&frames, 2e-3);
}

#[test]
fn a_ball_that_strikes_along_a_rod_meets_the_mass_of_both_its_ends() {
    let balls = ball([-2.0, 0.0], [3.0, 0.0], "") + &still([0.0, 0.0], "") + &still([1.0, 0.0], "");
    let end = after(&format!("{SPACE}{balls}{}", link("rod", 1, 2, "")), 1.0);
    end.balls.iter().zip([-1.0, 2.0, 2.0]).for_each(|(ball, speed)| near(ball.v.x, speed, 1e-6));
}

#[test]
fn a_string_goes_slack_where_theory_says_and_never_stretches() {
    // From the bottom at v² = 3.5 g L, it leaves the circle 30° above the level.
    let bob = ball([0.0, -1.0], [(3.5 * G).sqrt(), 0.0], "collides = false");
    let frames = film(&(pin([0.0, 0.0]) + &bob + &link("string", 0, 1, "")), 3.0, STEP);
    let top = frames.iter().map(|frame| frame.balls[1].at.y).fold(0.0, f64::max);
    near(top, 0.5 + 0.5 * 0.75 / 2.0, 1e-3);
    assert!(frames.iter().all(|frame| gap(frame, 0, 1) < 1.0 + 1e-5));
    assert!(frames.iter().any(|frame| gap(frame, 0, 1) < 0.6));
    // It then falls through the pin to the bottom, and the jerk leaves it the level part of its speed.
    near(frames[180].energy + G, 0.5 * G / 4.0 / 2.0, 0.03);
}

#[test]
fn a_weight_over_a_pulley_drags_a_block_along_a_table() {
    let table = wall([[-9.0, 0.0], [-0.5, 0.0]]);
    let block = still([-8.0, 0.25], "mass = 3; inertia = 'none'");
    let scene = table + &block + &still([0.25, -1.0], "") + &still([0.0, 0.0], "pinned = true");
    let end = after(&(scene + &link("string", 0, 1, "over = 2")), 2.0);
    let acceleration = G * (1.0 - 0.2 * 3.0) / 4.0;
    near_vector(end.balls[0].v, [2.0 * acceleration, 0.0], 1e-3);
    near_vector(end.balls[1].v, [0.0, -2.0 * acceleration], 1e-3);
}

#[test]
fn a_swinging_atwood_machine_keeps_its_energy() {
    let balls = still([-0.5, -6.0], "mass = 1.5")
        + &still([3.0, -1.0], "")
        + &still([0.0, 0.0], "pinned = true; radius = 0.5");
    let frames = film(
        &format!("[world]\ncollisions = false\n{balls}{}", link("string", 0, 1, "over = 2")),
        4.0,
        0.1,
    );
    assert!(frames.iter().any(|frame| frame.balls[1].at.x < -1.0));
    keeps_energy(&frames, 1e-4);
}

#[test]
fn links_break_at_their_limits_and_not_before() {
    // Let go unstretched, a spring reaches twice its static stretch. A pendulum pulls with 3 m g.
    let cases = [
        ("spring", DVec2::NEG_Y, "stiffness = 100; breaking_strain", 0.02 * G),
        ("spring", DVec2::NEG_Y, "stiffness = 100; breaking_force", 2.0 * G),
        ("rod", DVec2::X, "breaking_force", 3.0 * G),
        ("string", DVec2::X, "breaking_force", 3.0 * G),
    ];
    for (kind, at, key, limit) in cases {
        let reach = |share: f64| {
            gap(&after(&chain(kind, &format!("{key} = {}", share * limit), [(at, 1.0)]), PI), 0, 1)
        };
        assert!(reach(1.01) < 1.2 && reach(0.99) > 10.0, "{kind} {key}");
    }
}

#[test]
fn a_merged_ball_takes_its_links_with_it() {
    let world = "[world]\ngravity = [0, 0]\nmerge = true\n";
    let balls =
        pin([0.0, 5.0]) + &still([0.0, 0.0], "") + &ball([-1.0, 0.0], [3.0, 0.0], "mass = 2");
    let folder = Folder::with(&format!("{world}{balls}{}", link("rod", 0, 1, "")));
    let saved = folder.run("run scene.toml --seconds 1 --save -");
    assert!(saved.matches("[[ball]]").count() == 2 && !saved.contains("[[rod]]"));
}

#[test]
fn a_link_is_set_by_name_and_saved_by_names_that_are_not_ambiguous() {
    let balls = [("a", 0.0), ("twin", 1.0), ("twin", 2.0)]
        .map(|(name, x)| still([x, 0.0], &format!("name = '{name}'")));
    let folder = Folder::with(
        &(balls.concat() + "[[spring]]\nname = 's'\nbetween = ['a', 2]\nstiffness = 5"),
    );
    let saved = folder.run("run scene.toml --seconds 0 --set spring.s.stiffness=7 --save -");
    assert!(
        saved.contains("between = [\"a\", 2]\nname = \"s\"\nlength = 2\nstiffness = 7\n"),
        "{saved}"
    );
}

#[test]
fn rods_hold_a_heavy_load_in_a_scene_of_thousands_that_asks_for_no_substeps() {
    let balls =
        (1..=10).map(|i| (dvec2(0.0, -0.1) * f64::from(i), if i == 10 { 200.0 } else { 1.0 }));
    let crowd = "[world]\ncollisions = false\n[[lattice]]\nposition = [9, 0]\nspacing = [1, 1]\ncolumns = 3000";
    near(after(&(chain("rod", "", balls) + crowd), 1.0).balls[10].at.y, -1.0, 1e-3);
}

#[test]
fn a_rod_shorter_than_its_balls_swings_freely() {
    let balls = still([0.0, 1.0], "pinned = true") + &still([0.4, 1.0], "");
    let frames = film(&(balls + &link("rod", 0, 1, "")), 1.0, 0.1);
    assert!(frames.iter().any(|frame| frame.balls[1].at.x < -0.39));
    keeps_energy(&frames, 1e-4);
}

#[test]
fn a_damped_spring_of_no_length_swings_through_its_pin_as_theory_says() {
    let scene = "[world]\ngravity = [0, 0]\ncollisions = false\n".to_owned()
        + &still([0.0, 0.0], "pinned = true")
        + &still([1.0, 0.0], "")
        + &link("spring", 0, 1, "length = 0; stiffness = 25; damping = 0.5");
    let (decay, omega) = (0.25_f64, (25.0_f64 - 0.0625).sqrt());
    let expected =
        (-10.0 * decay).exp() * ((10.0 * omega).cos() + decay / omega * (10.0 * omega).sin());
    near(after(&scene, 10.0).balls[1].at.x, expected, 2e-5);
}

#[test]
fn a_ball_that_starts_fast_on_a_short_rod_or_string_keeps_its_speed() {
    for kind in ["rod", "string"] {
        let whirled = still([0.0, 0.0], "pinned = true; radius = 0.01")
            + &ball([0.1, 0.0], [0.0, 40.0], "radius = 0.01");
        keeps_energy(&film(&format!("{SPACE}{whirled}{}", link(kind, 0, 1, "")), 0.5, 0.1), 1e-3);
    }
}
