//! Forces and free flight, against closed forms.

use crate::harness::*;

#[test]
fn a_thrown_ball_follows_its_parabola() {
    for frame in film(&ball([0.0, 0.0], [4.0, 9.0], ""), 2.0, 0.25) {
        let t = frame.t;
        near_vector(frame.balls[0].at, [4.0 * t, 9.0 * t - G * t * t / 2.0], 1e-11);
    }
}

#[test]
fn semi_implicit_euler_gives_the_figures_of_the_textbook_loop() {
    let scene = "[world]\ndrag = 0.4\nwind = [3, 0]\n[solver]\nstep = 0.05\nsubsteps = 1\nintegrator = 'semi-implicit-euler'\n";
    let (mut x, mut v) = (DVec2::ZERO, dvec2(5.0, 8.0));
    let end = after(&(scene.to_owned() + &ball(x, v, "mass = 2")), 2.0).balls[0];
    for _ in 0..40 {
        v += (dvec2(0.0, -G) + (dvec2(3.0, 0.0) - 0.4 * v) / 2.0) * 0.05;
        x += v * 0.05;
    }
    near_vector(end.at, x, 1e-11);
    near_vector(end.v, v, 1e-11);
}

#[test]
fn semi_implicit_euler_finds_the_terminal_speed_under_any_drag() {
    let scene = "[world]\ndrag = 3\n[solver]\nintegrator = 'semi-implicit-euler'\n".to_owned();
    near(
        after(&(scene + &still([0.0, 0.0], "mass = 1e-6")), 1.0).balls[0].v.y,
        -1e-6 * G / 3.0,
        1e-15,
    );
}

#[test]
fn gravity_wind_own_force_and_drag_add_up_at_any_strength_of_drag() {
    for drag in [1e-6, 0.7, 50.0, 1e7] {
        let (mass, start) = (0.5, dvec2(3.0, 4.0));
        let scene = format!("[world]\nwind = [2, 0]\ndrag = {drag}\n")
            + &ball([0.0, 0.0], start, "mass = 0.5; force = [1, 1]");
        let end = after(&scene, 3.0).balls[0];
        let terminal = dvec2(3.0, 1.0 - mass * G) / drag;
        let faded = -f64::exp_m1(-drag * 3.0 / mass);
        let (v, at) = (
            start + (terminal - start) * faded,
            terminal * 3.0 + (start - terminal) * faded * mass / drag,
        );
        near_vector(end.v, v, 1e-8 * v.length());
        near_vector(end.at, at, 1e-8 * at.length());
    }
}

#[test]
fn quadratic_drag_brings_a_fall_to_its_terminal_speed_as_tanh() {
    for drag in [0.05, 1.0, 1e6] {
        let scene = format!("[world]\nquadratic_drag = {drag}\n") + &still([0.0, 0.0], "mass = 2");
        let terminal = (2.0 * G / drag).sqrt();
        for frame in &film(&scene, 4.0, 0.5)[1..] {
            near(-frame.balls[0].v.y / terminal, (G * frame.t / terminal).tanh(), 1e-5);
        }
    }
}

#[test]
fn the_drag_on_a_light_ball_holds_back_the_heavy_one_that_it_is_linked_to() {
    for (kind, light) in [("string", 2e-3), ("string", 1e-4), ("rod", 2e-3), ("rod", 0.1)] {
        let pair = still([0.0, 1.0], &format!("mass = {light}"))
            + &still([0.0, 0.0], "")
            + &link(kind, 0, 1, "");
        let speed = |drag: &str| -after(&format!("[world]\n{drag}\n{pair}"), 12.0).balls[1].v.y;
        let weight = (1.0 + light) * G;
        near(speed("drag = 1") / (weight / 2.0), 1.0, 2e-3);
        near(speed("quadratic_drag = 0.5") / weight.sqrt(), 1.0, 2e-3);
    }
}

#[test]
fn the_drag_on_a_light_ball_holds_back_the_heavy_one_that_pushes_it() {
    let pair = still([0.0, 1.0], "") + &still([0.0, 0.5], "mass = 0.002");
    let end = after(&format!("[world]\nquadratic_drag = 1\n{pair}"), 3.0);
    near(-end.balls[0].v.y, (1.002 * G / 2.0).sqrt(), 1e-3);
}

#[test]
fn a_driven_ball_follows_the_integral_of_its_sine() {
    for frequency in [0.7, 45.0] {
        let drive = format!("mass = 2; drive = [6, 0]; drive_frequency = {frequency}");
        let omega = std::f64::consts::TAU * frequency;
        for frame in film(&(SPACE.to_owned() + &still([0.0, 0.0], &drive)), 2.0, 0.25) {
            let (phase, ball) = (omega * frame.t, frame.balls[0]);
            near(ball.v.x * omega / 3.0, 1.0 - phase.cos(), 1e-9);
            near(ball.at.x * omega * omega / 3.0, phase - phase.sin(), 1e-3);
        }
    }
}

#[test]
fn drag_slows_a_gas_exponentially_through_all_its_collisions_and_leaves_spin_alone() {
    let gas = "drag = 0.5\n[arena]\nsize = [8, 8]\n[[scatter]]\ncount = 60\nspeed = 6\n";
    let frames = film(&(SPACE.to_owned() + gas), 3.0, 3.0);
    assert!(frames[1].collisions > 300);
    near(frames[1].kinetic / frames[0].kinetic, f64::exp(-3.0), 1e-9);
    let end = after(&format!("{SPACE}drag = 2\n{}", still([0.0, 0.0], "spin = 90")), 2.0).balls[0];
    near(end.spin.to_degrees(), 90.0, 1e-12);
    near(end.angle.to_degrees(), 180.0, 1e-9);
}

#[test]
fn a_ball_may_ignore_gravity_other_balls_or_walls_or_be_pinned() {
    let scene = room(10.0, 10.0, 1.0, 0.0)
        + &ball([1.0, 5.0], [1.0, 0.0], "feels_gravity = false; collides = false")
        + &ball([2.0, 5.0], [3.0, 3.0], "pinned = true; force = [5, 0]")
        + &still([8.0, 1.0], "hits_walls = false");
    let end = after(&scene, 2.0);
    near_vector(end.balls[0].at, [3.0, 5.0], 1e-12);
    assert_eq!((end.balls[1].at, end.balls[1].v), (dvec2(2.0, 5.0), DVec2::ZERO));
    near_vector(end.balls[2].at, [8.0, 1.0 - 2.0 * G], 1e-11);
    assert_eq!(end.collisions, 0);
}

#[test]
fn with_collisions_off_balls_pass_through_each_other_but_not_walls() {
    let scene = format!("{SPACE}collisions = false\n[arena]\nsize = [10, 2]\n")
        + &ball([1.0, 1.0], [5.0, 0.0], "")
        + &still([3.0, 1.0], "");
    let end = after(&scene, 2.0);
    near_vector(end.balls[0].at, [8.5, 1.0], 1e-11);
    assert_eq!((end.balls[1].v, end.collisions), (DVec2::ZERO, 1));
}

#[test]
fn the_totals_count_spin_and_take_the_origin_for_zero() {
    let start = after(&ball([1.0, 2.0], [3.0, 0.0], "mass = 2; radius = 0.5; spin = 180"), 0.0);
    let (inertia, spin) = (0.25, std::f64::consts::PI);
    near(start.kinetic, 9.0 + inertia * spin * spin / 2.0, 1e-12);
    near(start.energy - start.kinetic, 4.0 * G, 1e-12);
    near_vector(start.momentum, [6.0, 0.0], 0.0);
    near(start.angular_momentum, -12.0 + inertia * spin, 1e-12);
}
