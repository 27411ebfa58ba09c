//! Contacts that last.

use std::f64::consts::PI;

use crate::harness::*;

#[test]
fn a_ball_that_bounces_at_a_half_rests_on_time_and_then_does_not_stir() {
    let frames = film(&(room(4.0, 4.0, 0.5, 0.2) + &still([2.0, 1.25], "")), 10.0, STEP);
    let fall = (2.0 / G).sqrt();
    let height = |frame: &Frame| frame.energy / G - 0.25;
    near(height(&frames[(1.5 * fall / STEP) as usize]), 0.25, 1e-9);
    for frame in frames.iter().filter(|frame| frame.t > 3.0 * fall + 0.1) {
        near_vector(frame.balls[0].at, [2.0, 0.25], 1e-5);
        assert!(frame.top_speed() < 1e-9);
    }
    assert_eq!(frames[600].collisions, frames[120].collisions);
}

#[test]
fn a_disc_rolls_down_a_ramp_at_two_thirds_or_slips_if_friction_is_too_weak() {
    let (slope, down) = (0.4_f64, DVec2::from_angle(-0.4));
    for (friction, acceleration) in
        [(0.8, slope.sin() * 2.0 / 3.0), (0.1, slope.sin() - 0.1 * slope.cos())]
    {
        let scene = format!("[world]\nfriction = {friction}\n")
            + &wall([-down, 20.0 * down])
            + &still(0.25 * down.perp(), "");
        let end = after(&scene, 2.0).balls[0];
        near_vector(end.v, down * acceleration * G * 2.0, 1e-6);
        near(end.at.dot(down), acceleration * G * 2.0, 1e-6);
        // Friction takes from the fall what it gives to the spin.
        near(-end.spin * 0.25, 2.0 * (slope.sin() - acceleration) * G * 2.0, 1e-6);
    }
}

#[test]
fn a_sliding_disc_ends_rolling_at_two_thirds_of_its_speed() {
    let end =
        after(&(room(30.0, 2.0, 0.8, 0.3) + &ball([1.0, 0.25], [6.0, 0.0], "")), 3.0).balls[0];
    let sliding = 2.0 / (0.3 * G);
    near(end.v.x, 4.0, 1e-9);
    near(end.spin * 0.25, -4.0, 1e-9);
    near(end.at.x, 1.0 + 5.0 * sliding + 4.0 * (3.0 - sliding), 1e-4);
}

#[test]
fn a_ball_that_cannot_turn_slides_to_a_stop_like_a_block() {
    let scene =
        room(30.0, 2.0, 0.8, 0.3) + &ball([1.0, 0.25], [6.0, 0.0], "inertia = 'none'; spin = 500");
    let end = after(&scene, 3.0);
    near(end.balls[0].at.x, 1.0 + 36.0 / (2.0 * 0.3 * G), 1e-4);
    assert!(end.kinetic < 1e-15 && end.balls[0].angle == 0.0);
}

#[test]
fn a_ball_does_not_trip_where_walls_join_in_line() {
    let points = (0..=40).map(|index| dvec2(0.5 * f64::from(index), 0.0));
    let separate: String = points.clone().map(|from| wall([from, from + DVec2::X * 0.5])).collect();
    for floor in [wall(points), separate] {
        for speed in [0.3, 8.0] {
            let scene = "[world]\nfriction = 0\n".to_owned()
                + &floor
                + &ball([0.3, 0.25], [speed, 0.0], "");
            let end = after(&scene, 2.0);
            near_vector(end.balls[0].v, [speed, 0.0], 1e-4 * speed);
            assert_eq!(end.collisions, 0);
        }
    }
}

#[test]
fn a_ball_leaves_a_smooth_dome_at_two_thirds_of_its_height() {
    let scene = "[world]\nfriction = 0\n".to_owned()
        + &ball([0.0, 2.0], [0.01, 0.0], "")
        + &still([0.0, 0.0], "radius = 1.75; pinned = true");
    let frames = film(&scene, 4.0, 0.1);
    keeps_energy(&frames, 1e-4);
    // It leaves at v² = ⅔ g R, and keeps the horizontal part, ⅔ v.
    near(frames[40].balls[0].v.x, 2.0 / 3.0 * (2.0 / 3.0 * G * 2.0).sqrt(), 1e-3);
}

#[test]
fn a_ball_swings_in_a_smooth_bowl_without_losing_height() {
    let bowl = (0..=200)
        .map(|index| DVec2::from_angle(-std::f64::consts::PI * f64::from(index) / 200.0) * 3.0);
    let scene = "[world]\nrestitution = 1\nfriction = 0\n".to_owned()
        + &wall(bowl)
        + &still(DVec2::from_angle(-0.7) * 2.749, "");
    keeps_energy(&film(&scene, 20.0, 1.0), 0.01);
}

#[test]
fn a_light_ball_carries_ten_thousand_times_its_mass() {
    for mass in [100.0, 1e4] {
        let scene = room(0.51, 4.0, 0.0, 0.0)
            + &still([0.255, 0.25], "")
            + &still([0.255, 0.76], &format!("mass = {mass}"));
        let end = after(&scene, 5.0);
        near(end.balls[1].at.y, 0.75, 0.01 * 0.25);
        assert!(end.top_speed() < 1e-4, "{end:?}");
    }
}

#[test]
fn a_tall_column_stands_still_whatever_its_restitution() {
    for restitution in [0.0, 0.8, 1.0] {
        let column = "[[lattice]]\nposition = [1, 0.25]\nspacing = [0, 0.5]\nrows = 40\n";
        let frames = film(&(room(2.0, 30.0, restitution, 0.0) + column), 6.0, 0.5);
        for frame in &frames[6..] {
            near(frame.balls[39].at.y, 19.75, 0.05 * 0.25);
            assert!(frame.top_speed() < 1e-3, "{restitution}: {}", frame.top_speed());
        }
    }
}

#[test]
fn stacks_come_to_rest_however_many_other_balls_there_are() {
    let others = "[[lattice]]\nposition = [9, 9]\nspacing = [1, 1]\nrows = 50\ncolumns = 50\nfeels_gravity = false\n";
    let column = "[[lattice]]\nposition = [0, 0.25]\nspacing = [0, 0.5]\nrows = 20\n";
    let heavy_on_light = still([0.0, 0.25], "") + &still([0.0, 0.75], "mass = 1000");
    for stack in [column, &heavy_on_light] {
        let end = after(&(wall([[-5.0, 0.0], [5.0, 0.0]]) + stack + others), 8.0);
        assert!(end.top_speed() < 1e-6 && end.deepest_overlap() < 0.1, "{}", end.top_speed());
    }
}

#[test]
fn friction_holds_a_pyramid_of_three_only_if_it_exceeds_two_minus_root_three() {
    for (friction, stands) in [(0.28, true), (0.25, false)] {
        let scene = room(10.0, 4.0, 0.0, friction)
            + &still([4.75, 0.25], "")
            + &still([5.25, 0.25], "")
            + &still([5.0, 0.25 + 0.25 * 3_f64.sqrt()], "");
        assert_eq!(after(&scene, 10.0).balls[2].at.y > 0.68, stands);
    }
}

#[test]
fn wind_holds_a_row_against_a_wall() {
    let scene = "[world]\ngravity = [0, 0]\nwind = [-5, 0]\nrestitution = 0.5\ndrag = 1\n[arena]\nsize = [9, 2]\n[[lattice]]\nposition = [1, 1]\nspacing = [1, 0]\ncolumns = 5\n";
    let end = after(scene, 15.0);
    near_vector(end.balls[4].at, [2.25, 1.0], 1e-3);
    assert!(end.top_speed() < 1e-6);
}

#[test]
fn a_pile_comes_to_rest_without_sinking_from_beads_to_boulders() {
    for (scale, count, restitution, seconds) in [
        (1.0, 600, 0.3, 15.0),
        (1.0, 150, 0.8, 25.0),
        (0.012, 120, 0.35, 3.0),
        (200.0, 100, 0.3, 200.0),
    ] {
        let (width, radii) =
            (8.0 * scale, format!("radius = {}\nmax_radius = {}", 0.2 * scale, 0.3 * scale));
        let scene = room(width, 5.0 * width, restitution, 0.3)
            + &format!("[[scatter]]\ncount = {count}\n{radii}\n");
        let end = after(&scene, seconds);
        let rms = (2.0 * end.kinetic / end.balls.iter().map(|ball| ball.mass).sum::<f64>()).sqrt();
        assert!(end.deepest_overlap() < 0.03, "{scale}: {}", end.deepest_overlap());
        assert!(rms < 0.01 * scale.sqrt(), "{scale}: {rms}");
        assert!(end.balls.iter().all(|ball| ball.at.min_element() > 0.95 * ball.radius));
    }
}

#[test]
fn an_elastic_ball_keeps_its_height_beside_a_pile_at_rest() {
    let pile = "[[scatter]]\ncount = 300\nto = [8, 20]\nrestitution = 0.2\n";
    let scene = room(12.0, 20.0, 1.0, 0.3)
        + &wall([[8.0, 0.0], [8.0, 20.0]])
        + &still([10.0, 3.0], "")
        + pile;
    let bouncer = after(&scene, 15.0).balls[0];
    near(bouncer.at.y + bouncer.v.length_squared() / (2.0 * G), 3.0, 1e-9);
}

#[test]
fn balls_made_on_one_spot_move_apart_gently() {
    for (count, restitution) in [(2, 1.0), (20, 1.0), (200, 0.8)] {
        let scene = SPACE.replace("restitution = 1", &format!("restitution = {restitution}"))
            + &still([0.0, 0.0], "").repeat(count);
        let frames = film(&scene, 10.0, 0.5);
        assert!(frames[20].deepest_overlap() < 0.01, "{count}: {}", frames[20].deepest_overlap());
        frames
            .iter()
            .for_each(|frame| assert!(frame.top_speed() < 2.0, "{count}: {}", frame.top_speed()));
    }
}

#[test]
fn a_ball_that_starts_in_a_wall_eases_out_on_its_own_side() {
    let scene = format!("{SPACE}[arena]\nsize = [9, 9]\n")
        + &wall([[4.0, 3.0], [4.0, 6.0]])
        + &still([3.99, 5.0], "")
        + &still([0.0, 0.0], "");
    let end = after(&scene, 2.0);
    near_vector(end.balls[0].at, [3.75, 5.0], 1e-4);
    near_vector(end.balls[1].at, [0.25, 0.25], 1e-4);
    assert!(end.top_speed() < 1e-6);
}

#[test]
fn no_force_presses_a_ball_through_a_wall_even_with_one_substep() {
    for solver in ["", "substeps = 1", "substeps = 1\nintegrator = 'semi-implicit-euler'"] {
        let scene = format!("[solver]\n{solver}\n")
            + &wall([[-1.0, 1.0], [0.0, 0.0], [1.0, 1.0], [-1.0, 1.0]])
            + &still([0.1, 0.5], "radius = 0.01; force = [0, -1e5]");
        let frames = film(&scene, 2.0, 0.1);
        frames.iter().for_each(|frame| {
            assert!((frame.balls[0].at.x.abs()..1.0).contains(&frame.balls[0].at.y), "{frame:?}")
        });
    }
}

#[test]
fn a_ball_rests_under_semi_implicit_euler_too() {
    let scene = room(4.0, 4.0, 0.5, 0.2)
        + "[solver]\nintegrator = 'semi-implicit-euler'\n"
        + &still([2.0, 1.25], "");
    let end = after(&scene, 5.0);
    near_vector(end.balls[0].at, [2.0, 0.25], 1e-4);
    assert!(end.top_speed() < 1e-6);
}

#[test]
fn a_ball_in_a_fine_bowl_loses_no_more_than_its_corners_can_take() {
    let (radius, pieces) = (2.0, 1000);
    let corner = PI / f64::from(pieces);
    let bowl =
        wall((0..=pieces).map(|index| radius * DVec2::from_angle(PI + corner * f64::from(index))));
    for restitution in [0.0, 0.8, 1.0] {
        let scene = format!("[world]\nfriction = 0\nrestitution = {restitution}\n")
            + &bowl
            + &still(1.75 * DVec2::from_angle(PI + 0.5), "");
        let frames = film(&scene, 10.0, STEP);
        // A wholly inelastic corner of angle θ takes θ² of the kinetic energy.
        let corners_a_second = |frame: &Frame| frame.balls[0].v.length() / (1.75 * corner);
        let most: f64 = frames
            .iter()
            .map(|frame| corners_a_second(frame) * STEP * corner.powi(2) * frame.kinetic)
            .sum();
        assert!((0.0..most).contains(&(frames[0].energy - frames[600].energy)));
    }
}
