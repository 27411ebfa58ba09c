//! The tools, the keys and the camera.

use bevy::prelude::MouseButton;

use super::player::*;
use crate::model::{Clock, Id, Item, Playback, Selection};
use crate::testing::{take_steps, world_of};
use crate::tools::Sketch;
use crate::tools::camera::Viewport;

#[test]
fn a_click_makes_a_ball_at_rest_under_the_pointer_even_several_in_one_frame() {
    let mut player = Player::with(ROOM);
    for place in [[3.0, 4.0], [9.0, 7.0], [20.0, 5.0], [5.0, 12.0]] {
        player.send_move(player.pixel(place));
        player.send_button(MouseButton::Left, true);
        player.send_button(MouseButton::Left, false);
    }
    player.wait(1);
    let balls = player.scene().balls;
    assert_eq!((balls.len(), balls[0].velocity), (2, DVec2::ZERO));
    near(balls[0].position, [3.0, 4.0]);
    near(balls[1].position, [9.0, 7.0]);
}

#[test]
fn a_drag_throws_at_the_velocity_and_along_the_path_that_it_shows() {
    let mut player =
        Player::with(&format!("[world]\ndrag = 0.3\n{ROOM}[[wall]]\npoints = [[6, 2], [6, 9]]"));
    player.hold_along(&[[3.0, 4.0], [4.0, 4.5], [6.0, 6.0]]);
    let (arrow, path) =
        (player.get::<Sketch>().arrow.unwrap(), player.get::<Sketch>().path.clone());
    player.button(false);
    let ball = player.ball(0);
    near(ball.position, [3.0, 4.0]);
    near(ball.velocity.normalize(), dvec2(3.0, 2.0).normalize());
    assert_eq!(ball.velocity, arrow.velocity);

    let flown: Vec<_> = (0..200)
        .map(|_| {
            player.keys(".");
            player.ball(0).position
        })
        .collect();
    let track: Vec<_> = crate::kernels::geometry::Segment::along(&flown).collect();
    assert!(!path.is_empty());
    for dot in path {
        assert!(track.iter().any(|stretch| stretch.distance(dot) < 0.1), "{dot} is off the track");
    }
}

#[test]
fn the_path_bends_toward_a_ball_that_attracts() {
    let sun = "[[ball]]\nposition = [8, 5]\nmass = 1000";
    let mut player =
        Player::with(&format!("[world]\ngravity = [0, 0]\nattraction = 0.1\n{ROOM}{sun}"));
    player.click_on("Next ball");
    player.enter("Mass", "1");
    player.click_on("Next ball");
    player.hold_along(&[[4.0, 5.0], [4.0, 7.5]]);
    let path = &player.get::<Sketch>().path;
    assert!(path[0].x > 4.0 && path.is_sorted_by_key(|dot| -(*dot - dvec2(8.0, 5.0)).to_angle()));
    assert!(path.iter().all(|dot| (3.0..4.1).contains(&dot.distance(dvec2(8.0, 5.0)))));
}

#[test]
fn a_ball_is_selected_by_a_click_thrown_by_a_drag_and_removed_by_delete() {
    let mut player = Player::with(ONE_BALL);
    player.click([8.2, 5.0]);
    assert_eq!(player.get::<Selection>().only(), Some(Item::Ball(Id(0))));
    player.drag(&[[8.2, 5.0], [8.2, 7.0]]);
    let balls = player.scene().balls;
    assert_eq!((balls.len(), balls[0].position), (1, dvec2(8.0, 5.0)));
    near(balls[0].velocity.normalize(), [0.0, 1.0]);
    player.press(Key::Delete);
    assert!(player.scene().balls.is_empty());
}

#[test]
fn a_resting_ball_that_is_thrown_at_the_floor_bounces() {
    let mut player = Player::with(&format!("{ROOM}[[ball]]\nposition = [8, 0.25]"));
    player.keys("...");
    player.drag(&[[8.0, 0.4], [8.0, -1.0]]);
    let speed = -player.ball(0).velocity.y;
    player.keys(".");
    near(player.ball(0).velocity, [0.0, 0.8 * speed - 9.81 / 60.0]);
}

#[test]
fn escape_cancels_any_drag_and_only_then_drops_the_selection() {
    let mut player = Player::with(ONE_BALL);
    let before = player.scene();
    for tool in ["1", "2", "3", "4", "5"] {
        player.keys(tool);
        player.hold_along(&[[8.0, 5.0], [11.0, 7.0]]);
        player.press(Key::Escape);
        player.button(false);
        assert!(player.scene() == before && !player.has_quit(), "tool {tool}");
    }
    player.press(Key::Escape);
    player.wait(2);
    assert!(player.get::<Selection>().is_empty());
}

#[test]
fn each_stroke_of_each_tool_is_one_step_to_undo_and_redo() {
    let mut player = Player::with(ONE_BALL);
    let mut states = vec![player.scene()];
    for tool in ["2", "1", "3", "4", "5"] {
        player.keys(tool);
        player.drag(&[[8.0, 5.0], [9.0, 6.0], [11.0, 7.0]]);
        assert_ne!(states.last(), Some(&player.scene()), "tool {tool}");
        states.push(player.scene());
    }
    for state in states.iter().rev().skip(1) {
        player.control("z");
        assert_eq!(player.scene(), *state);
    }
    for state in &states[1..] {
        player.control("y");
        assert_eq!(player.scene(), *state);
    }
}

#[test]
fn a_held_ball_follows_the_pointer_but_never_through_a_wall() {
    for running in [false, true] {
        let mut player = Player::with(&format!("{ONE_BALL}[[wall]]\npoints = [[10, 0], [10, 10]]"));
        player.keys("2");
        player.hold_along(&[[8.0, 5.0]]);
        player.keys(if running { " " } else { "" });
        player.move_to([5.0, 8.0]);
        player.wait(120);
        near(player.ball(0).position, [5.0, 8.0]);
        player.move_to([500.0, 8.0]);
        for _ in 0..120 {
            player.wait(1);
            assert!(player.ball(0).position.x < 9.51);
        }
        assert!(player.ball(0).position.x > 9.49);
    }
}

#[test]
fn a_ball_let_go_on_the_move_flies_on() {
    let mut player = Player::with(&format!("[world]\ngravity = [0, 0]\n{ONE_BALL}"));
    player.keys("2 ");
    let stroke: Vec<_> = (0..40).map(|frame| [8.0 - 0.1 * f64::from(frame), 5.0]).collect();
    player.drag(&stroke);
    assert!(
        player.ball(0).velocity.distance(dvec2(-6.0, 0.0)) < 0.5,
        "{}",
        player.ball(0).velocity
    );
}

#[test]
fn the_brush_sprays_many_balls_that_overlap_nothing() {
    let mut player = Player::with(&format!("{ROOM}[[wall]]\npoints = [[8, 0], [8, 10]]"));
    player.keys("3");
    player.drag(&[[1.0, 0.2], [15.0, 0.2], [15.0, 5.0]]);
    let balls = player.scene().balls;
    assert!(balls.len() > 30, "{}", balls.len());
    for (index, ball) in balls.iter().enumerate() {
        assert!(ball.position.y > 0.25 && (ball.position.x - 8.0).abs() > 0.25);
        assert!(balls[..index].iter().all(|other| other.position.distance(ball.position) > 0.5));
    }
}

#[test]
fn a_drawn_wall_holds_a_ball_until_it_is_erased() {
    let mut player = Player::with(&format!("[world]\nrestitution = 0\n{ONE_BALL}"));
    player.keys("4");
    player.drag(&[[6.0, 3.0], [7.0, 4.0], [10.0, 3.0]]);
    player.keys(" ");
    player.wait(90);
    near(player.ball(0).position, [8.0, 3.5]);
    player.keys("5");
    player.drag(&[[6.5, 5.0], [6.5, 1.0]]);
    player.wait(90);
    near(player.ball(0).position, [8.0, 0.5]);

    player.keys("4");
    player.send_key(Key::Shift, true);
    player.drag(&[[1.0, 9.0], [2.0, 7.0], [4.0, 6.0]]);
    assert_eq!(player.scene().walls[0].points().len(), 3);
}

#[test]
fn reset_goes_back_to_the_set_up_keeps_what_was_tuned_and_can_be_undone() {
    let mut player = Player::with(ONE_BALL);
    player.click_on("World");
    player.click([3.0, 8.0]);
    let arranged = player.scene().balls;
    player.keys(" ");
    player.click([12.0, 8.0]);
    player.keys(" ");
    player.enter("Drag", "0.5");
    let falling = player.ball(0).position;
    player.click(falling);
    player.enter("Mass", "7");
    let before = player.scene();

    player.keys("r");
    let reset = player.scene();
    assert_eq!((reset.clock.time, reset.world.drag, reset.balls.len()), (0.0, 0.5, 2));
    assert_eq!((reset.balls[0].position, reset.balls[0].mass), (arranged[0].position, 7.0));
    assert_eq!(reset.balls[1], arranged[1]);
    player.control("z");
    assert_eq!(player.scene(), before);
}

const PILE: &str =
    "[world]\nrestitution = 0.3\n[arena]\nsize = [3, 6]\n[[scatter]]\ncount = 25\nspeed = 2\n";

#[test]
fn frame_rate_playback_speed_and_undo_never_change_the_result() {
    for (rate, speed) in [(24.0, 1.0), (144.0, 1.0), (60.0, 0.37), (60.0, 3.0)] {
        let mut player = Player::with(&format!("[view]\nspeed = {speed}\n{PILE}"));
        player.set_frame_rate(rate);
        for _ in 0..2 {
            let until = player.get::<Clock>().time + 1.2;
            player.keys(" ");
            while player.get::<Clock>().time < until {
                player.wait(1);
            }
            player.keys(" r");
            player.control("z");
        }
        let mut alone = world_of(PILE);
        take_steps(&mut alone, (player.get::<Clock>().time * 60.0).round() as usize);
        assert_eq!(player.scene().balls, crate::scene::Scene::capture(&mut alone).balls);
    }
}

#[test]
fn a_step_is_one_step_and_between_steps_the_picture_moves_on() {
    let mut player = Player::with(&format!("[view]\nspeed = 0.25\n{ONE_BALL}"));
    player.keys("...");
    assert_eq!(player.get::<Clock>().time, 3.0 / 60.0);
    player.keys(" ");
    let shown =
        |player: &Player| player.get::<Clock>().time * 60.0 + player.get::<Playback>().blend;
    for _ in 0..9 {
        let before = shown(&player);
        player.wait(1);
        assert!((shown(&player) - before - 0.25).abs() < 1e-6);
    }
}

#[test]
fn the_wheel_zooms_at_the_pointer_and_a_right_or_middle_drag_pans() {
    let mut player = Player::with(ROOM);
    let (fitted, pixel) = (player.get::<Viewport>().pixels_per_metre, player.pixel([3.0, 7.0]));
    player.move_to([3.0, 7.0]);
    player.scroll(3.0);
    assert!(player.get::<Viewport>().pixels_per_metre > 1.4 * fitted);
    near(player.pixel([3.0, 7.0]), pixel);
    for (drags, button) in [(1.0, MouseButton::Right), (2.0, MouseButton::Middle)] {
        player.send_button(button, true);
        player.send_move(pixel + drags * dvec2(30.0, 10.0));
        player.send_button(button, false);
        player.wait(1);
        near(player.pixel([3.0, 7.0]), pixel + drags * dvec2(30.0, 10.0));
    }
    assert!(player.scene().balls.is_empty());
    player.keys("f");
    near(player.pixel([3.0, 7.0]), pixel);
}

#[test]
fn the_scene_is_fitted_beside_the_panel_on_resizing_but_not_after_an_edit() {
    let mut player = Player::with(ROOM);
    for (width, height) in [(900, 500), (0, 0), (1900, 1000)] {
        player.resize(width, height);
        let (low, high) = (player.pixel([0.0, 0.0]), player.pixel([16.0, 10.0]));
        let window = player.get::<Viewport>().window;
        assert!(low.x > 0.0 && high.x < window.x - 56.0 && high.y > 0.0 && low.y < window.y);
        assert!(high.x - low.x > 0.4 * window.x);
    }
    player.click_through(&["World", "Arena"]);
    let corner = player.pixel([16.0, 10.0]);
    player.enter("Size x", "40");
    assert_eq!((player.scene().arena.unwrap().size.x, player.pixel([16.0, 10.0])), (40.0, corner));
}

#[test]
fn shift_puts_a_new_ball_on_a_circle_about_a_moving_sun_which_the_camera_can_follow() {
    let sun = "[[ball]]\nposition = [8, 5]\nvelocity = [1, 0]\nmass = 9\nradius = 0.5";
    let mut player = Player::with(&format!(
        "[world]\ngravity = [0, 0]\nattraction = 4\n[view]\nsize = [16, 10]\n{sun}"
    ));
    player.send_key(Key::Shift, true);
    player.click([8.0, 7.0]);
    player.send_key(Key::Shift, false);
    player.click([8.0, 5.0]);
    player.click_on("Follow");
    let middle = player.pixel([8.0, 5.0]);
    for _ in 0..20 {
        player.keys("..........");
        let (sun, planet) = (player.ball(0).position, player.ball(1).position);
        assert!((sun.distance(planet) - 2.0).abs() < 1e-3);
        near(player.pixel(sun), middle);
    }
    player.click_on("Follow");
    player.click_on("See");
    player.click_on("Follow the centre of mass");
    let middle = player.get::<Viewport>().stage.centre();
    // The new ball took after the only one there was, so the two weigh the same.
    let centre = player.ball(0).position.lerp(player.ball(1).position, 0.5);
    near(player.pixel(centre), middle);
}

#[test]
fn reset_parts_balls_that_have_merged() {
    let other = "[[ball]]\nposition = [7.2, 5]\nvelocity = [5, 0]";
    let mut player = Player::with(&format!("[world]\nmerge = true\n{ONE_BALL}{other}"));
    let before = player.scene();
    player.keys("...");
    assert_eq!(player.scene().balls.len(), 1);
    player.keys("r");
    assert_eq!(player.scene(), before);
}
