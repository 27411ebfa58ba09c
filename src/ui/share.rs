//! Copies a link to the open scene, and opens one.

use bevy::prelude::World;
use bevy_egui::egui::{Key, TextEdit, Ui};

use super::Dialog;
use super::widgets::button;
use crate::editor::preferences::Preferences;
use crate::editor::{Notice, document};
use crate::model::Playback;
use crate::platform;
use crate::scene::share_link::{NO_PAGE, ShareLink};
use crate::text::{Language, text};

/// Where the game is published as a page, if that is known.
pub fn page(world: &World) -> Option<String> {
    let chosen = world.resource::<Preferences>().get("page");
    chosen.and_then(|page| page.as_str().map(str::to_owned)).or_else(platform::page_address)
}

/// With `embed`, it copies the HTML that shows the scene in another page.
pub fn copy_link(ui: &Ui, world: &mut World, embed: bool) {
    let link = ShareLink {
        source: document::for_sharing(world),
        // Unless one has been chosen, each reader gets their own.
        language: Some(Language::current()).filter(|&language| language != Language::of_system()),
        paused: world.resource::<Playback>().paused,
        embed,
    };
    let Some(fragment) = link.fragment() else {
        return world.insert_resource(Dialog::TooLargeToShare);
    };
    let (copied, message) = match page(world) {
        Some(page) if embed => {
            let address = format!("{page}#{fragment}").replace('&', "&amp;").replace('"', "&quot;");
            let frame = format!(
                r#"<iframe src="{address}" title="Sloshbox" width="800" height="500"></iframe>"#
            );
            (frame, "embed-copied")
        }
        Some(page) => (format!("{page}#{fragment}"), "link-copied"),
        None => (format!("{NO_PAGE}#{fragment}"), "link-copied-without-page"),
    };
    ui.ctx().copy_text(copied);
    Notice::advise(world, text!(message));
}

/// This and [`offer_file`] return whether their dialog is finished.
pub fn ask_for_link(ui: &mut Ui, world: &mut World, typed: &mut String) -> bool {
    let entry = ui.add(
        TextEdit::singleline(typed).hint_text(text!("open-link.help")).desired_width(f32::INFINITY),
    );
    entry.request_focus();
    let is_typed = !typed.trim().is_empty();
    let is_asked = button(ui, "open-link-go", is_typed)
        || is_typed && ui.input(|input| input.key_pressed(Key::Enter));
    if is_asked {
        document::open_link(world, typed);
    }
    is_asked
}

pub fn offer_file(ui: &mut Ui, world: &mut World) -> bool {
    ui.label(text!("share-too-large.help"));
    let is_asked = button(ui, "share-as-file", true);
    if is_asked {
        world.insert_resource(Dialog::save_file(None, false));
    }
    is_asked
}
