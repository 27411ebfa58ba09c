//! The window as a whole: its room, its type, its themes, touch and sound.

use bevy_egui::egui::accesskit::Role;

use super::player::*;
use crate::editor::preferences::Preferences;
use crate::model::Selection;
use crate::render::Palette;
use crate::sound::Speaker;
use crate::tools::camera::Viewport;
use crate::tools::{Command, InputClaims, Layout, Tool};

#[test]
fn the_first_screen_is_mostly_scene_and_has_no_jargon() {
    let mut player = Player::with(ONE_BALL);
    player.resize(1280, 720);
    assert!(
        player.get::<InputClaims>().free.unwrap().size().element_product() > 0.75 * 1280.0 * 720.0
    );
    assert!(
        !["Softening", "ubsteps", "Restitution", "Integrator"].iter().any(|word| player.sees(word))
    );
}

#[test]
fn every_button_is_in_the_window_and_clear_of_the_others_on_a_small_laptop() {
    let eight_ball = crate::scene::built_in::find("eight-ball").unwrap().replace("format = 1", "");
    for (scene, [width, height]) in
        [(ONE_BALL, [894, 424]), (&eight_ball, [894, 424]), (ONE_BALL, [720, 420])]
    {
        let mut player = Player::with(scene);
        player.resize(width, height);
        player.wait(3);
        let mut buttons = player.bounds();
        buttons.retain(|(_, role, _)| *role == Role::Button);
        assert!(buttons.len() > 40);
        for (index, (name, _, own)) in buttons.iter().enumerate() {
            assert!(own.x0 >= 0.0 && own.x1 <= width.into() && own.y1 <= height.into(), "{name}");
            let overlapped =
                buttons[..index].iter().find(|other| other.2.intersect(*own).area() > 1.0);
            assert!(overlapped.is_none(), "{name} and {overlapped:?}");
        }
    }
}

#[test]
fn text_grows_with_control_and_plus_and_the_choices_outlast_the_window() {
    let mut player = Player::with(ROOM);
    let preferences = |player: &Player| Preferences(Some(player.path("settings.toml")));
    player.app.insert_resource(preferences(&player));
    let before = player.find(&[Role::Button], "Gallery");
    ["=", "+", "+", "+", "+", "+", "-"].into_iter().for_each(|key| player.control(key));
    assert!(player.find(&[Role::Button], "Gallery").distance(1.5 * before) < 4.0);
    player.click([3.0, 4.0]);
    near(player.ball(0).position, [3.0, 4.0]);
    player.click_through(&["Light or dark", "Sound"]);
    assert_eq!(*player.get::<Palette>(), Palette::DARK);
    let later = Layout::preferred(&preferences(&player));
    assert_eq!((later.text_size, later.dark, later.muted), (1.5, true, true));
    assert_eq!(*Player::with("view.dark = true").get::<Palette>(), Palette::DARK);
}

#[test]
fn every_tool_and_command_has_a_name_and_a_key_of_its_own() {
    let mut player = Player::with("game.kind = 'practice'");
    for (tool, message, key) in Tool::entries() {
        player.keys(&key.to_string());
        assert_eq!(*player.get::<Tool>(), tool);
        assert_ne!(
            crate::text::message(&format!("{message}.help"), &[]),
            format!("{message}.help")
        );
    }
    player.press(Key::F1);
    player.wait(2);
    for (command, message, keys) in Command::ALL {
        let name = crate::text::message(message, &[]);
        assert!(name != message && (keys.is_empty() || player.sees(&name)));
        assert!(keys.iter().all(|key| Command::of_key(key) == Some(command)));
    }
}

#[test]
fn a_finger_does_with_each_tool_just_what_the_mouse_does() {
    let scene = format!(
        "{ONE_BALL}[[ball]]\nposition = [10, 9]\n[[ball]]\nposition = [10, 2]\n[[rod]]\nbetween = [1, 2]"
    );
    for (tool, _, key) in
        Tool::entries().filter(|entry| ![Tool::Play, Tool::Stir].contains(&entry.0))
    {
        let [mut by_mouse, mut by_finger] = [0; 2].map(|_| Player::with(&scene));
        let before = by_mouse.scene();
        // A gear must end on a second ball.
        let end = if tool == Tool::Link(crate::model::LinkKind::Gear) {
            [10.0, 9.0]
        } else {
            [11.0, 7.0]
        };
        let stroke = [[8.0, if tool == Tool::Pour { 3.0 } else { 5.0 }], [9.0, 6.0], end];
        by_mouse.keys(&key.to_string());
        by_mouse.drag(&stroke);
        by_finger.keys(&key.to_string());
        let phases = [TouchPhase::Started, TouchPhase::Moved, TouchPhase::Moved, TouchPhase::Ended];
        for (phase, place) in phases.into_iter().zip([0, 1, 2, 2]) {
            by_finger.touch(7, phase, by_finger.pixel(stroke[place]));
        }
        // What these two make goes by the time that they are held.
        let is_timed = [Tool::Brush, Tool::Pour].contains(&tool);
        assert!(
            by_finger.scene() != before && (is_timed || by_finger.scene() == by_mouse.scene()),
            "{tool:?}"
        );
    }
}

#[test]
fn two_fingers_or_a_trackpad_zoom_and_pan_and_use_no_tool() {
    let mut player = Player::with(ROOM);
    player.keys("3");
    let ([a, b], scale) = (
        [[6.0, 5.0], [8.0, 5.0]].map(|at| player.pixel(at)),
        player.get::<Viewport>().pixels_per_metre,
    );
    let (new_a, new_b) = (a + dvec2(-scale, 50.0), b + dvec2(scale, 50.0));
    for (phase, pixels) in [
        (TouchPhase::Started, [a, b]),
        (TouchPhase::Moved, [new_a, new_b]),
        (TouchPhase::Ended, [new_a, new_b]),
    ] {
        (0..).zip(pixels).for_each(|(id, pixel)| player.touch(id, phase, pixel));
    }
    near(player.pixel([6.0, 5.0]), new_a);
    near(player.pixel([8.0, 5.0]), new_b);
    assert!(player.scene().balls.is_empty());
    player.move_to([6.0, 5.0]);
    player.pinch(-(2_f32.ln()));
    near(player.pixel([8.0, 5.0]), new_a + DVec2::X * 2.0 * scale);
}

#[test]
fn a_long_touch_opens_the_menu_and_a_button_holds_shift() {
    let mut player = Player::with(&format!("{ONE_BALL}[[ball]]\nposition = [3, 3]"));
    let tap = |player: &mut Player, pixel: DVec2, frames: usize| {
        player.touch(0, TouchPhase::Started, pixel);
        player.wait(frames);
        player.touch(0, TouchPhase::Ended, pixel);
    };
    let tap_on = |player: &mut Player, name: &str| {
        let pixel = player.find(&[Role::Button], name);
        tap(player, pixel, 0);
        player.wait(2);
    };
    let [first, second] = [[8.0, 5.0], [3.0, 3.0]].map(|at| player.pixel(at));
    tap_on(&mut player, "Select");
    tap(&mut player, first, 45);
    tap_on(&mut player, "Duplicate Ctrl+D");
    tap_on(&mut player, "Shift");
    tap(&mut player, second, 0);
    assert_eq!((player.scene().balls.len(), player.get::<Selection>().len()), (3, 2));
}

#[test]
fn an_impact_is_as_loud_as_it_is_hard_and_rest_and_the_mute_are_silent() {
    let heard = |speed: f64, mute: bool| {
        let mut player = Player::with(&format!(
            "{ROOM}[[ball]]\nposition = [0.3, 0.25]\nvelocity = [{}, 0]",
            -speed
        ));
        if mute {
            player.click_on("Sound");
        }
        player.keys("......");
        player.get::<Speaker>().mixer().notes.iter().map(|note| note.loudness).fold(0.0, f64::max)
    };
    let [soft, hard] = [3.0, 9.0].map(|speed| heard(speed, false));
    assert!((hard / soft - 3.0).abs() < 0.3, "{soft} {hard}");
    assert_eq!([heard(0.0, false), heard(9.0, true)], [0.0; 2]);
}
