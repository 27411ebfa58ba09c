//! The gallery, opening, saving and unsaved work.

use std::fs;
use std::path::{Path, PathBuf};

use bevy::prelude::World;
use bevy::render::error_handler::{ErrorType, RenderError, RenderErrorHandler};

use super::player::*;
use crate::editor::document::{self, Document};
use crate::editor::keeper::Occasion;
use crate::editor::recovery::Recovery;
use crate::scene::Source;
use crate::tools::Tool;

const OFFER: &str = "You left work";

fn quit(mut player: Player) -> tempfile::TempDir {
    player.close_window();
    player.folder
}

/// Why each copy was kept, and how many balls it has.
fn kept_work(folder: &Path) -> Vec<(Occasion, usize)> {
    let files =
        fs::read_dir(folder.join("unsaved")).into_iter().flatten().map(|file| file.unwrap().path());
    let read = |path: PathBuf| {
        let source = Source::of_file(&path).unwrap();
        (
            Occasion::of_heading(source.text.lines().next().unwrap()).unwrap(),
            source.load().unwrap().balls.len(),
        )
    };
    files.filter(|path| path.extension().is_some()).map(read).collect()
}

/// Lets the keeper catch up with the last edit, which it may put off for ten times what a copy takes.
fn settle(player: &mut Player) {
    player.wait_until("the keeper", |player| !player.get::<Document>().copy_is_stale);
}

#[test]
fn the_gallery_opens_a_scene_and_suits_the_camera_and_the_next_ball_to_it() {
    let mut player = Player::with(ROOM);
    player.click_on("Gallery");
    player.click_on("Classroom box");
    assert!(!player.sees("Choose a scene"));
    player.click([850.0, 100.0]);
    let ball = player.ball(6);
    assert_eq!((ball.radius, ball.mass), (50.0, 10.0));
}

#[test]
fn a_dialog_takes_every_click_and_key_and_escape_only_closes_it() {
    let mut player = Player::with(ROOM);
    for (button, title) in [
        ("Gallery", "Choose a scene"),
        ("Open", "Open a scene"),
        ("Save", "Save the scene"),
        ("Keys and gestures", "Mouse and touch"),
    ] {
        player.click_on(button);
        assert!(player.sees(title));
        player.keys(".");
        player.send_key(Key::Escape, true);
        player.wait(1);
        assert!(!player.has_quit());
        player.send_key(Key::Escape, false);
        player.wait(2);
        assert!(!player.sees(title));
    }
    player.click_on("Gallery");
    player.click_pixel(dvec2(95.0, 800.0));
    assert_eq!((player.scene().balls.len(), player.scene().clock.time), (0, 0.0));
}

#[test]
fn save_writes_the_open_file_and_a_bad_file_leaves_the_scene_as_it_is() {
    let mut player = Player::with("");
    let (good, bad) = (player.path("good.toml"), player.path("bad.toml"));
    fs::write(&good, format!("format = 1\ntitle = 'Mine'\n{ROOM}")).unwrap();
    fs::write(&bad, "format = 1\n[world]\ndrag = -1").unwrap();
    document::open_file(player.app.world_mut(), &good);
    player.wait(2);
    player.click([3.0, 3.0]);
    player.control("s");
    let saved = Source::of_file(&good).and_then(|source| source.load()).unwrap();
    assert_eq!((&saved, saved.balls.len()), (&player.scene(), 1));
    assert!(!player.get::<Document>().unsaved);

    document::open_file(player.app.world_mut(), &bad);
    assert!(player.error().contains("bad.toml, line 3: world.drag"), "{}", player.error());
    assert_eq!(player.scene(), saved);
}

#[test]
fn save_as_writes_the_name_typed_and_gives_the_keys_back_to_the_scene() {
    let mut player = Player::with(ONE_BALL);
    let first = player.path("first.toml");
    document::save(player.app.world_mut(), &first);
    player.click_through(&["Menu", "Save as Ctrl+Shift+S"]);
    player.keys("second");
    player.press(Key::Enter);
    assert_eq!(
        Source::of_file(&player.path("second.toml")).and_then(|source| source.load()),
        Ok(player.scene())
    );
    player.keys(".");
    assert!(player.scene().clock.time > 0.0);
}

#[test]
fn unsaved_work_survives_a_quit_and_is_offered_unless_a_scene_is_given() {
    let mut player = Player::with(&format!("title = 'Homework'\n{ROOM}"));
    player.click([3.0, 3.0]);
    let work = player.scene();

    let mut given = Player::start(ROOM, "sloshbox given --paused", quit(player));
    given.click_on("Menu");
    assert!(!given.sees(OFFER) && given.sees("Unsaved work"));
    let mut plain = Player::start("", "sloshbox --paused", quit(given));
    assert!(plain.sees(OFFER) && plain.sees("Homework"));
    plain.click_on("Restore");
    assert_eq!(plain.scene(), work);

    let mut again = Player::start("", "sloshbox --paused", quit(plain));
    assert_eq!(again.get::<Recovery>().kept.len(), 1);
    again.click_on("Discard");
    assert!(!Player::start("", "sloshbox", quit(again)).sees(OFFER));
}

#[test]
fn unsaved_work_is_kept_against_a_crash_and_when_another_scene_is_opened() {
    let mut player = Player::with(ROOM);
    player.click([3.0, 3.0]);
    player.wait_until("the copy", |player| !kept_work(player.folder.path()).is_empty());
    assert_eq!(kept_work(player.folder.path()), [(Occasion::Editing, 1)]);
    player.click([5.0, 3.0]);
    for name in ["Gallery", "A gas", "Menu", "Unsaved work", "Restore"] {
        player.click_on(name);
    }
    assert_eq!(player.scene().balls.len(), 2);
}

#[test]
fn if_the_save_on_closing_fails_the_work_is_kept_and_the_status_says_so() {
    let mut player = Player::start(
        ROOM,
        "sloshbox given --paused --save no/such/folder.toml",
        tempfile::tempdir().unwrap(),
    );
    player.click([3.0, 3.0]);
    player.send_key(Key::Escape, true);
    player.wait(1);
    assert!(player.app.should_exit().unwrap().is_error());
    assert_eq!(fs::read_dir(player.path("unsaved")).unwrap().count(), 1);
}

#[test]
fn closing_the_window_keeps_unsaved_work_too() {
    let mut player = Player::with(ROOM);
    player.click([3.0, 3.0]);
    player.close_window();
    assert_eq!(fs::read_dir(player.path("unsaved")).unwrap().count(), 1);
}

#[test]
fn a_world_that_is_cleared_with_no_last_frame_keeps_the_work_and_the_next_start_says_so() {
    let mut player = Player::with(ROOM);
    player.click([3.0, 3.0]);
    player.click([5.0, 3.0]);
    settle(&mut player);
    // This is all that Bevy does on Cmd+Q.
    player.app.world_mut().clear_all();
    assert_eq!(kept_work(player.folder.path()), [(Occasion::SuddenEnd, 2)]);
    assert!(Player::start("", "sloshbox --paused", player.folder).sees("as by Cmd+Q"));

    let folder = tempfile::tempdir().unwrap();
    let saved = folder.path().join("saved.toml");
    let mut player =
        Player::start(ROOM, &format!("sloshbox given --paused --save {}", saved.display()), folder);
    player.click([3.0, 3.0]);
    settle(&mut player);
    player.app.world_mut().clear_all();
    assert_eq!(Source::of_file(&saved).unwrap().load().unwrap().balls.len(), 1);
    assert_eq!(kept_work(player.folder.path()), []);
}

#[test]
fn a_lost_graphics_device_keeps_the_work_and_the_next_start_says_so() {
    let mut player = Player::with(ROOM);
    player.click([3.0, 3.0]);
    let lost = RenderError { ty: ErrorType::DeviceLost, description: String::new(), source: None };
    let handle = player.get::<RenderErrorHandler>().0;
    handle(&lost, player.app.world_mut(), &mut World::new());
    assert!(player.app.should_exit().unwrap().is_error());
    drop(player.app);
    assert_eq!(kept_work(player.folder.path()), [(Occasion::GraphicsFailure, 1)]);
    assert!(
        Player::start("", "sloshbox --paused", player.folder).sees("the graphics driver failed")
    );
}

#[test]
fn a_name_gets_the_extension_that_it_lacks_and_replaces_a_file_only_on_request() {
    let mut player = Player::with(ONE_BALL);
    let (first, other) = (player.path("first.toml"), player.path("other.toml"));
    document::save(player.app.world_mut(), &first);
    fs::write(&other, "old").unwrap();
    let type_name = |player: &mut Player, name: &str| {
        player.wait(2);
        player.control("a");
        player.keys(name);
        player.press(Key::Enter);
    };
    for name in ["bare", "fill 0.5", "other"] {
        player.click_through(&["Menu", "Save as Ctrl+Shift+S"]);
        type_name(&mut player, name);
    }
    assert!(player.path("bare.toml").is_file() && player.path("fill 0.5.toml").is_file());
    assert_eq!(fs::read_to_string(&other).unwrap(), "old");
    player.wait(3);
    player.click_on("Replace");
    assert!(Source::of_file(&other).unwrap().load().is_ok());

    let dialog = crate::ui::Dialog::export(player.app.world(), None, crate::publish::Format::Png);
    player.app.insert_resource(dialog);
    type_name(&mut player, "picture");
    assert!(player.path("picture.png").is_file(), "{}", player.error());
}

#[test]
fn a_dropped_file_opens_and_follows_its_changes_but_not_its_mistakes() {
    let mut player = Player::with(ROOM);
    let path = player.path("我的 场景.toml");
    let write = |player: &mut Player, text: &str| {
        fs::write(&path, format!("format = 1\n{text}")).unwrap();
        player.get::<crate::editor::reload::Watch>().look();
        player.wait(2);
    };
    write(&mut player, &format!("title = '标题'\ndescription = 'Mine'\n{ONE_BALL}"));
    player.drop_file(&path);
    assert_eq!((player.scene().about.title.as_str(), player.scene().balls.len()), ("标题", 1));

    // Its own save is no change, and keeps the words.
    player.click([3.0, 3.0]);
    player.click_on("Save");
    assert!(!player.get::<crate::editor::reload::Watch>().look());
    assert!(
        fs::read_to_string(&path).unwrap().contains("title = \"标题\"\ndescription = \"Mine\"")
    );

    write(&mut player, "[[ball]]\nposition = [1, 1]\nmass = 0,5");
    assert!(player.error().contains("line 4") && player.error().contains("decimal comma"));
    assert_eq!(player.scene().balls.len(), 2);

    player.click([5.0, 3.0]);
    write(&mut player, ROOM);
    assert!(player.scene().balls.is_empty() && player.error().is_empty());
    let kept = &player.get::<Recovery>().kept;
    assert_eq!(
        Source::of_file(&kept[0].path).and_then(|source| source.load()).unwrap().balls.len(),
        3
    );
}

#[test]
fn a_first_start_opens_the_gallery_where_a_search_finds_the_pendulum_and_its_tool() {
    let mut player = Player::start(ROOM, "sloshbox", tempfile::tempdir().unwrap());
    assert!(player.sees("Eight-ball") && player.sees("Pendulums and springs"));
    player.keys("simple PENDULUM");
    assert!(!player.sees("Eight-ball"));
    player.click_on("A simple pendulum");
    assert_eq!(*player.get::<Tool>(), Tool::Select);
    player.click_through(&["Cut", "Gallery", "Sandbox"]);
    assert_eq!(*player.get::<Tool>(), Tool::Ball);
}

#[test]
fn escape_closes_one_thing_at_a_time_and_asks_before_it_loses_an_edit() {
    let mut player = Player::with(ONE_BALL);
    player.click([3.0, 3.0]);
    player.click_on("World");
    player.right_click([8.0, 5.0]);
    for open in ["Paste", "Radius", "Gravity"] {
        assert!(player.sees(open));
        player.press(Key::Escape);
        assert!(!player.sees(open) && !player.has_quit(), "{open}");
    }
    for is_asked in [true, false, true] {
        player.press(Key::Escape);
        player.wait(2);
        assert!(player.sees("Quit without saving?") == is_asked && !player.has_quit());
    }
    let quit = player.find(&[bevy_egui::egui::accesskit::Role::Button], "Quit");
    player.send_move(quit);
    player.button(true);
    player.send_button(bevy::prelude::MouseButton::Left, false);
    player.wait(1);
    assert!(player.has_quit() && kept_work(player.folder.path()) == [(Occasion::Left, 2)]);
}

#[test]
fn a_lesson_that_is_saved_after_a_trial_run_is_reset_to_its_set_up_when_reopened() {
    let mut player = Player::with(ONE_BALL);
    player.click([3.0, 8.0]);
    let (set_up, path) = (player.scene().balls, player.path("lesson.toml"));
    assert!(player.sees("Set-up"));
    player.keys(&".".repeat(20));
    // A stray click in the middle of the run.
    player.click([12.0, 8.0]);
    assert!(player.sees("Run") && !player.sees("Set-up"));
    document::save(player.app.world_mut(), &path);

    let mut later = Player::with("");
    later.drop_file(&path);
    assert!(later.scene().balls == player.scene().balls && later.sees("Run"));
    later.keys("r");
    assert!(later.scene().balls == set_up && later.sees("Set-up"));

    player.click_on("Start from here");
    let moment = player.scene();
    player.keys("...r");
    assert_eq!((player.scene().balls, player.scene().clock), (moment.balls, moment.clock));
}
