//! The transport bar, the panel of the world, and the boxes of any card.

use bevy_egui::egui::FontId;
use bevy_egui::egui::accesskit::Role;

use super::player::*;
use crate::model::{Clock, Integrator, Playback};
use crate::scene::built_in;
use crate::tools::Tool;

#[test]
fn the_buttons_play_pause_step_and_reset() {
    let mut player = Player::with(ONE_BALL);
    player.click_on("Step");
    assert_eq!(player.get::<Clock>().time, 1.0 / 60.0);
    player.click_on("Play");
    player.click_on("Pause");
    assert!(player.get::<Playback>().paused && player.get::<Clock>().time > 0.05);
    player.click_on("Reset");
    assert_eq!(player.ball(0).position, dvec2(8.0, 5.0));
}

#[test]
fn a_click_a_drag_or_the_wheel_on_a_panel_never_reaches_the_scene() {
    let mut player = Player::with("");
    player.click_on("World");
    let origin = player.pixel([0.0, 0.0]);
    for pixel in [dvec2(1277.0, 800.0), dvec2(1000.0, 1500.0), dvec2(890.0, 10.0)] {
        player.click_pixel(pixel);
        player.scroll(2.0);
        player.button(true);
        player.move_to([0.0, 0.0]);
        player.button(false);
    }
    assert!(player.scene().balls.is_empty());
    assert_eq!(player.pixel([0.0, 0.0]), origin);
}

#[test]
fn typing_triggers_no_shortcut_and_escape_only_drops_the_text() {
    let mut player = Player::with(ONE_BALL);
    player.click([8.0, 5.0]);
    player.click_on("More");
    player.type_in("Name", "r. 5x");
    player.press(Key::Backspace);
    player.press(Key::Delete);
    player.press(Key::Enter);
    assert_eq!(player.ball(0).appearance.name, "r. 5");
    assert_eq!((player.get::<Clock>().time, *player.get::<Tool>()), (0.0, Tool::Ball));

    player.type_in("Mass", "99");
    player.send_key(Key::Escape, true);
    player.wait(1);
    assert!(!player.has_quit());
    player.wait(2);
    assert_eq!(player.ball(0).mass, 1.0);
}

#[test]
fn a_typed_value_may_lie_far_beyond_the_slider() {
    let mut player = Player::with(ONE_BALL);
    player.click_on("World");
    for (typed, value) in [
        ("2 sin(30°) + 1", 2.0),
        ("−1.5×10³ m/s²", -1500.0),
        ("-274.125", -274.125),
        ("1e-3", 0.001),
        ("0,5", 0.5),
        ("1/8", 0.125),
    ] {
        player.enter("Gravity y", typed);
        player.wait(3);
        assert_eq!(player.scene().world.gravity, dvec2(0.0, value));
    }
}

#[test]
fn a_bad_value_gets_its_message_and_changes_nothing() {
    let mut player = Player::with(ONE_BALL);
    player.click_on("World");
    player.click([8.0, 5.0]);
    let before = player.scene();
    for (field, typed, message) in [
        ("Mass", "-2", "ball.mass: must be greater than 0, but is `-2`"),
        ("Radius", "nan", "must be finite"),
        ("Position x", "99", "outside the arena"),
        ("Drag", "lots", "Drag: must be a number, but is `lots`"),
        ("Drag", "1,500", "`1,500`"),
        ("Restitution", "1.5", "between 0 and 1"),
    ] {
        player.enter(field, typed);
        assert!(player.error().contains(message), "{}", player.error());
        assert_eq!(player.scene(), before);
    }
}

#[test]
fn a_drag_of_a_slider_tunes_live_and_is_one_step_to_undo() {
    let mut player = Player::with(ONE_BALL);
    player.click_on("World");
    let slider = player.find(&[Role::Slider], "Wind x");
    player.send_move(slider);
    player.button(true);
    let winds = [10.0, 20.0, 200.0].map(|pixels| {
        player.send_move(slider + DVec2::X * pixels);
        player.wait(2);
        player.scene().world.wind.x
    });
    player.button(false);
    assert!(0.0 < winds[0] && winds[0] < winds[1] && winds[2] == 20.0, "{winds:?}");
    player.control("z");
    assert_eq!(player.scene().world.wind.x, 0.0);
}

#[test]
fn a_slider_suits_itself_to_a_value_far_off_its_usual_range() {
    let mut player = Player::with("[world]\nattraction = 6.674e-11\n[view]\nspeed = 864000");
    for (opener, name) in [("World", "Attraction"), ("10 days/s", "Speed")] {
        player.click_on(opener);
        let slider = player.find(&[Role::Slider], name);
        player.click_pixel(slider + DVec2::X * 10.0);
    }
    let scene = player.scene();
    for share in [scene.world.attraction / 6.674e-11, scene.view.speed / 864000.0] {
        assert!(share != 1.0 && (0.2..5.0).contains(&share), "{share}");
    }
}

#[test]
fn the_next_ball_takes_its_settings_from_the_panel() {
    let mut player = Player::with(ROOM);
    player.click_through(&["Next ball", "More"]);
    player.enter("Radius", "0.8");
    player.click_on("Restitution");
    player.enter("Restitution", "0.3");
    player.click_on("Pinned");
    player.click([12.0, 4.0]);
    let ball = player.ball(0);
    assert_eq!((ball.radius, ball.surface.restitution, ball.roles.pinned), (0.8, Some(0.3), true));
}

#[test]
fn the_solver_can_be_switched_and_given_its_substeps() {
    let mut player = Player::with(ONE_BALL);
    for name in ["World", "Solver", "Semi-implicit Euler", "Substeps"] {
        player.click_on(name);
    }
    player.enter("Substeps", "1");
    player.enter("Step", "0.1");
    assert_eq!(player.scene().solver.integrator, Integrator::SemiImplicitEuler);
    player.keys(".");
    near(player.ball(0).position, [8.0, 5.0 - 9.81 * 0.01]);
    player.click_on("Ledger");
    assert!(player.sees("0.4812 J") && player.sees("(0, −0.981) kg·m/s") && player.sees("0.10 s"));
}

#[test]
fn shrinking_the_arena_moves_the_balls_inside() {
    let mut player =
        Player::with(&format!("{ONE_BALL}[[ball]]\nposition = [12, 5]\nhits_walls = false"));
    player.click_through(&["World", "Arena"]);
    player.enter("Size x", "4");
    assert_eq!(
        (player.ball(0).position, player.ball(1).position),
        (dvec2(3.5, 5.0), dvec2(12.0, 5.0))
    );
    player.keys(".r");
    assert_eq!(player.ball(0).position, dvec2(3.5, 5.0));
}

#[test]
fn a_ball_that_stops_being_finite_pauses_the_game_and_is_named() {
    let mut player = Player::with(
        "[[ball]]\nname = 'rocket'\nposition = [0, 0]\nforce = [1e60, 0]\nmass = 1e-60",
    );
    player.keys(" ");
    assert!(player.get::<Playback>().paused && player.error().contains("rocket"));
    assert_eq!(player.ball(0).position, DVec2::ZERO);
}

#[test]
fn the_font_has_every_character_of_the_messages_and_the_built_in_scenes() {
    let scenes = built_in::ALL.iter().map(|scene| scene.1);
    let text: String = scenes
        .chain([
            include_str!("../../../assets/locales/en.ftl"),
            include_str!("../../scene/tables.rs"),
        ])
        .collect();
    Player::with("").context().fonts_mut(|fonts| {
        let missing =
            text.chars().filter(|&c| !c.is_ascii() && !fonts.has_glyph(&FontId::default(), c));
        assert_eq!(missing.collect::<String>(), "");
    });
}

#[test]
fn a_paused_window_rests_until_it_is_touched() {
    let mut player = Player::with(ONE_BALL);
    // Other tests may have jobs at work, which keep any window awake.
    let rests = |player: &mut Player| {
        (0..100_000).any(|_| {
            player.wait(1);
            player.get::<crate::ui::rest::Rest>().is_resting
        })
    };
    // As a real window has it.
    let (wake, wakings) = std::sync::mpsc::channel();
    player.context().set_request_repaint_callback(move |_| wake.send(()).unwrap());
    assert!(rests(&mut player));
    assert!(player.get::<bevy::prelude::Messages<bevy::window::RequestRedraw>>().is_empty());
    assert!(wakings.try_iter().count() > 0);
    player.wait(5);
    assert_eq!(wakings.try_iter().count(), 0);
    player.move_to([3.0, 3.0]);
    assert!(!player.get::<crate::ui::rest::Rest>().is_resting);
    assert!(rests(&mut player));

    // The long frame that it wakes in is not caught up on.
    player.set_frame_rate(0.2);
    player.keys(" ");
    assert!(player.get::<crate::model::Clock>().time < 0.05);
    player.set_frame_rate(60.0);
    player.wait(200);
    assert!(!player.get::<crate::ui::rest::Rest>().is_resting);
}

#[test]
fn keys_that_edit_a_composition_leave_the_text_box_alone() {
    let mut player = Player::with(ONE_BALL);
    player.click([8.0, 5.0]);
    player.click_on("More");
    player.type_in("Name", "ab");
    player.send_composition("qiu", false);
    player.wait(2);
    for key in [Key::ArrowLeft, Key::Backspace, Key::Backspace, Key::Escape, Key::Home] {
        player.press(key);
    }
    player.send_composition("球", true);
    player.press(Key::Enter);
    assert!(!player.has_quit() && player.ball(0).appearance.name.is_empty());
    player.keys("cd");
    player.press(Key::Backspace);
    player.press(Key::Enter);
    assert_eq!(player.ball(0).appearance.name, "ab球c");
}
