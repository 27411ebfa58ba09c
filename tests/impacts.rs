//! Impacts, against closed forms.

use crate::harness::*;

#[test]
fn an_off_centre_blow_has_its_impulse_and_its_true_time_at_any_scale() {
    for scale in [1e-6, 1.0, 1e11] {
        let radius = format!("radius = {}", 0.25 * scale);
        let scene = SPACE.replace("restitution = 1", "restitution = 0.8")
            + &ball([-2.0 * scale, 0.3 * scale], [5.0 * scale, 0.0], &radius)
            + &still([0.0, 0.0], &format!("{radius}; mass = 3"));
        let end = after(&scene, 1.0);
        // They touch after 1.6 m, with the line of centres along (0.8, −0.6).
        let impulse = 1.8 * 0.75 * 4.0 * dvec2(0.8, -0.6);
        near_vector(end.balls[0].v / scale, dvec2(5.0, 0.0) - impulse, 1e-10);
        near_vector(end.balls[1].at / scale, impulse / 3.0 * (1.0 - 0.32), 1e-10);
    }
}

#[test]
fn a_contact_takes_the_smaller_material_that_is_set_and_else_the_worlds() {
    for (arena, own, expected) in [
        ("", "", 0.8),
        ("restitution = 0.9", "", 0.9),
        ("", "restitution = 1", 1.0),
        ("restitution = 0.9", "restitution = 0.5", 0.5),
    ] {
        let scene = format!("[world]\ngravity = [0, 0]\n[arena]\nsize = [9, 2]\n{arena}\n")
            + &ball([1.0, 1.0], [-2.0, 0.0], own);
        near(after(&scene, 1.0).balls[0].v.x, 2.0 * expected, 1e-12);
    }
}

#[test]
fn friction_in_a_bounce_grips_if_it_can_and_else_takes_its_share_of_the_push() {
    for (friction, speed) in [(1.0, 2.0), (0.1, 3.0 - 0.1 * 1.5 * 2.0)] {
        let scene =
            format!("[world]\ngravity = [0, 0]\nrestitution = 0.5\nfriction = {friction}\n")
                + &wall([[-9.0, 0.0], [9.0, 0.0]])
                + &ball([0.0, 1.0], [3.0, -2.0], "");
        let end = after(&scene, 1.0).balls[0];
        near_vector(end.v, [speed, 1.0], 1e-12);
        near(end.spin * 0.25, -2.0 * (3.0 - speed), 1e-12);
    }
}

#[test]
fn an_elastic_ball_keeps_its_height_from_millimetres_to_kilometres() {
    for scale in [0.004, 1.0, 1e3] {
        let scene = room(4.0 * scale, 4.0 * scale, 1.0, 0.0)
            + &still([2.0 * scale, 1.25 * scale], &format!("radius = {}", 0.25 * scale));
        let frames = film(&scene, 60.0, 1.0);
        assert_eq!(frames[60].collisions, (60.0 / (8.0 * scale / G).sqrt()).round() as u64);
        keeps_energy(&frames, 1e-10);
    }
}

#[test]
fn an_elastic_ball_keeps_its_energy_among_pegs_and_the_ends_of_walls() {
    let pegs = "[[lattice]]\nposition = [1, 1.5]\nspacing = [1.3, 1.1]\ncolumns = 6\nrows = 3\nstaggered = true\nradius = 0.2\npinned = true\n";
    let scene = room(9.0, 9.0, 1.0, 0.0)
        + pegs
        + &wall([[2.0, 5.5], [3.0, 6.0], [4.0, 5.5]])
        + &ball([3.05, 8.0], [0.1, 0.0], "");
    let frames = film(&scene, 60.0, 1.0);
    assert!(frames[60].collisions > 200);
    keeps_energy(&frames, 1e-6);
}

#[test]
fn the_slowest_touch_still_bounces_on_a_floor_as_in_space() {
    for speed in [2.0, 0.05, 0.002] {
        let scene = room(20.0, 2.0, 0.8, 0.0)
            + &ball([1.5 - speed / 4.0, 0.25], [speed, 0.0], "")
            + &still([2.0, 0.25], "");
        let end = after(&scene, 1.0);
        near(end.balls[0].v.x / speed, 0.1, 1e-6);
        near(end.balls[1].v.x / speed, 0.9, 1e-6);
    }
}

#[test]
fn balls_that_start_overlapping_still_bounce() {
    let sunk = room(4.0, 4.0, 1.0, 0.0) + &ball([2.0, 0.249], [0.0, -5.0], "");
    keeps_energy(&film(&sunk, 1.0, 1.0), 1e-3);
    let pair = SPACE.to_owned() + &ball([0.0, 0.0], [1.0, 0.0], "") + &still([0.49, 0.0], "");
    near(after(&pair, 1.0).balls[1].v.x, 1.0, 1e-6);
}

#[test]
fn in_a_cradle_as_many_balls_leave_as_arrive_on_a_floor_as_in_space() {
    for world in [SPACE.to_owned(), room(30.0, 2.0, 1.0, 0.0)] {
        for arriving in 1..=3 {
            let place =
                |index: usize| 5.0 + 0.5 * index as f64 - if index < arriving { 0.77 } else { 0.0 };
            let speed = |index: usize| if index < arriving { 2.0 } else { 0.0 };
            let row: String =
                (0..6).map(|index| ball([place(index), 0.25], [speed(index), 0.0], "")).collect();
            let end = after(&(world.clone() + &row), 2.0);
            (0..6).for_each(|index| near(end.balls[5 - index].v.x, speed(index), 1e-6));
        }
    }
}

#[test]
fn a_ball_that_falls_on_a_resting_one_bounces_back_to_its_height() {
    let scene = room(4.0, 9.0, 1.0, 0.0) + &still([2.0, 0.25], "") + &still([2.0, 3.0], "");
    let frames = film(&scene, 20.0, 0.5);
    keeps_energy(&frames, 1e-3);
    frames.iter().for_each(|frame| near(frame.balls[0].at.y, 0.25, 1e-3));
}

#[test]
fn a_light_ball_dropped_on_a_heavy_one_leaves_nearly_three_times_as_fast() {
    let scene =
        room(4.0, 30.0, 1.0, 0.0) + &still([2.0, 2.25], "mass = 1000") + &still([2.0, 2.75], "");
    let light = after(&scene, 1.0).balls[1];
    let rise = light.at.y - 0.75 + light.v.length_squared() / (2.0 * G);
    near(rise / 2.0, (2999.0_f64 / 1001.0).powi(2), 1e-6);
}

#[test]
fn galperins_billiard_counts_out_pi_on_a_floor_as_in_space() {
    let counts = [(1.0, 3), (1e4, 314), (1e6, 3141), (1e10, 314_159)];
    // Squeezed any harder on a floor, the light ball shoots out upward at the least tilt, as a real
    // one would.
    for (world, counts) in [
        (SPACE.to_owned() + "[arena]\nsize = [99, 2]\n", &counts[..]),
        (room(99.0, 2.0, 1.0, 0.0), &counts[..2]),
    ] {
        for &(mass, count) in counts {
            let scene = world.clone()
                + &still([2.0, 0.25], "")
                + &ball([4.0, 0.25], [-1.0, 0.0], &format!("mass = {mass}"));
            let frames = film(&scene, 20.0, 20.0);
            assert_eq!(frames[1].collisions, count);
            near(frames[1].kinetic / frames[0].kinetic, 1.0, 1e-9);
        }
    }
}

#[test]
fn a_bullet_passes_through_neither_a_thin_wall_nor_a_speck() {
    for speed in [300.0, 3e5] {
        let cage = wall([[-1.0, -1.0], [1.0, -1.0], [0.0, 1.0], [-1.0, -1.0]]);
        let scene = SPACE.to_owned()
            + &cage
            + &ball([0.0, 0.0], dvec2(0.6, 0.8) * speed, "radius = 0.001")
            + &ball([0.0, 9.0], [speed, 0.0], "radius = 0.001")
            + &still([7.3, 9.0], "radius = 0.0001");
        let end = after(&scene, 1.0);
        assert!(end.balls[0].at.abs().max_element() < 1.0);
        near(end.balls[0].v.length(), speed, 1e-9 * speed);
        near_vector(end.balls[2].v, [speed, 0.0], 1e-9 * speed);
    }
}

#[test]
fn a_dead_heavy_blow_does_not_drive_a_ball_through_a_thin_wall() {
    for (speed, mass) in [(3.0, 100.0), (50.0, 1e3), (500.0, 1e4)] {
        let scene = SPACE.replace("restitution = 1", "restitution = 0")
            + &wall([[0.0, -2.0], [0.0, 2.0]])
            + &still([1.0, 0.0], "")
            + &ball([3.0, 0.0], [-speed, 0.0], &format!("mass = {mass}"));
        let frames = film(&scene, 3.0, STEP);
        for frame in &frames {
            assert!(
                frame.balls[0].at.x > 0.1 && frame.balls[1].at.x > frame.balls[0].at.x,
                "{frame:?}"
            );
        }
        assert!(frames[180].top_speed() < 0.01 * speed, "{:?}", frames[180]);
    }
}

#[test]
fn a_dead_heavy_blow_does_not_drive_a_thin_plank_through_the_floor() {
    for (thickness, mass) in [(0.002, 100.0), (0.02, 1e4)] {
        let scene = "[world]\nrestitution = 0\n".to_owned()
            + &wall([[-5.0, 0.0], [5.0, 0.0]])
            + &block([0.0, thickness / 2.0], [0.5, thickness], "mass = 0.01")
            + &ball([0.0, 0.5], [0.0, -10.0], &format!("mass = {mass}"));
        for frame in film(&scene, 0.2, STEP) {
            assert!(frame.plates[0].at.y > thickness / 5.0, "{frame:?}");
        }
    }
}

#[test]
fn a_gas_of_very_mixed_sizes_keeps_its_energy_and_shares_it_equally() {
    let kinds = [(3, 2.0, 50.0), (40, 0.3, 5.0), (1500, 0.02, 1.0)];
    let scatter = |(count, radius, mass)| {
        format!("[[scatter]]\ncount = {count}\nradius = {radius}\nmass = {mass}\nspeed = 8\n")
    };
    let scene = format!("{SPACE}[arena]\nsize = [16, 16]\n") + &kinds.map(scatter).concat();
    let frames = film(&scene, 12.0, 0.5);
    keeps_energy(&frames, 1e-10);
    assert!(frames[24].deepest_overlap() < 1e-6);
    let mean = |kind: std::ops::Range<usize>| {
        let balls = frames[4..].iter().flat_map(|frame| &frame.balls[kind.clone()]);
        balls.map(|ball| ball.mass * ball.v.length_squared()).sum::<f64>() / kind.len() as f64
    };
    near(mean(3..43) / mean(43..1543), 1.0, 0.12);
}

#[test]
fn a_large_elastic_gas_keeps_its_energy_under_gravity() {
    let scene =
        room(60.0, 200.0, 1.0, 0.0) + "[[scatter]]\ncount = 3000\nto = [60, 50]\nspeed = 3\n";
    keeps_energy(&film(&scene, 10.0, 5.0), 1e-4);
}

#[test]
fn a_dense_gas_keeps_its_energy_however_fast() {
    let scene = format!("{SPACE}[arena]\nsize = [12, 12]\n[[scatter]]\ncount = 400\nspeed = 500\n");
    let frames = film(&scene, 0.5, 0.5);
    keeps_energy(&frames, 1e-10);
    assert!(frames[1].deepest_overlap() < 1e-6);
}

#[test]
fn a_ball_with_no_room_to_bounce_stops_instead_of_hanging_the_run() {
    let end = after(
        &(format!("{SPACE}[arena]\nsize = [0.5, 20]\n") + &ball([0.25, 1.0], [3.0, 1.0], "")),
        2.0,
    );
    near_vector(end.balls[0].at, [0.25, 3.0], 1e-3);
}
