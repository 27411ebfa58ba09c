//! Links, and the layouts of a phone and of an embedded scene.

use bevy_egui::egui::accesskit::Role;

use super::player::*;
use crate::editor::document;
use crate::scene::share_link::ShareLink;
use crate::tools::Layout;
use crate::ui::Dialog;

#[test]
fn a_link_holds_what_was_made_during_a_run_and_opens_in_another_window() {
    let mut player = Player::with(ROOM);
    player.keys("..");
    player.click([8.0, 5.0]);
    player.click_on("Share");
    assert!(player.get::<crate::editor::Notice>().text.contains("The link has been copied"));
    let source = document::for_sharing(player.app.world_mut());
    let link = ShareLink { source, language: None, paused: true, embed: false };
    let mut other = Player::with(ONE_BALL);
    other.app.insert_resource(Dialog::OpenLink(format!("sloshbox:#{}", link.fragment().unwrap())));
    other.wait(3);
    other.click_on("Open the scene");
    assert!(other.scene().balls.len() == 1 && other.scene().balls == player.scene().balls);
}

#[test]
fn a_scene_that_is_too_large_for_a_link_is_offered_as_a_file() {
    let mut player = Player::with(&format!("{ROOM}[[scatter]]\ncount = 6000\nradius = 0.02"));
    player.click([8.0, 5.0]);
    player.click_through(&["Share", "Save the file"]);
    assert!(matches!(player.get::<Dialog>(), Dialog::File(..)));
}

#[test]
fn an_embedded_scene_shows_its_sliders_and_no_tools() {
    let mut player = Player::with(&format!("{ONE_BALL}[constants]\nwobble = 2"));
    player.app.world_mut().resource_mut::<Layout>().embedded = true;
    player.wait(3);
    assert!(
        player.sees("wobble")
            && player.sees("Reset")
            && !player.sees("Gallery")
            && !player.sees("Ledger")
    );
}

#[test]
fn the_chief_buttons_are_on_a_phones_screen_either_way_up() {
    for (width, height) in [(360, 640), (640, 320)] {
        let mut player = Player::with(ONE_BALL);
        player.resize(width, height);
        player.wait(3);
        for name in ["Menu", "Gallery", "Share", "Undo", "Play", "Reset", "World", "Export"] {
            let at = player.find(&[Role::Button], name);
            assert!(
                at.min_element() > 0.0 && at.x < width.into() && at.y < height.into(),
                "{name}: {at}"
            );
        }
    }
}
