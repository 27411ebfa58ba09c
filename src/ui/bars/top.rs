//! The bar along the top: files, undo, the scene's title, and how the window looks and sounds.

use bevy::prelude::*;
use bevy_egui::egui::{self, Align, Button, Key, Label, Modifiers, Popup, Ui};

use crate::editor::Notice;
use crate::editor::document::{self, Document};
use crate::editor::preferences::Preferences;
use crate::editor::recovery::Recovery;
use crate::model::About;
use crate::scene::built_in;
use crate::text::{Language, text};
use crate::tools::{Command, InputClaims, Layout};
use crate::ui::insert::Insert;
use crate::ui::widgets::{IconButton, command_button, command_item};
use crate::ui::{Dialog, is_narrow, share, theme};

/// In a narrower bar, no button has a caption.
const ROOMY: f32 = 860.0;

/// The keys that open a dialog. `tools` has the rest.
pub fn obey_keys(ui: &Ui, world: &mut World) {
    let busy = world.resource::<InputClaims>().everything;
    let pressed = |modifiers, key| !busy && ui.input_mut(|input| input.consume_key(modifiers, key));
    // Ctrl+S would also take Ctrl+Shift+S, so that one is asked about first.
    if pressed(Modifiers::COMMAND | Modifiers::SHIFT, Key::S) {
        save_as(world);
    } else if pressed(Modifiers::COMMAND, Key::S) {
        save(world);
    } else if pressed(Modifiers::COMMAND, Key::O) {
        open(world);
    } else if pressed(Modifiers::COMMAND, Key::K) {
        share::copy_link(ui, world, false);
    } else if pressed(Modifiers::NONE, Key::F1) {
        world.insert_resource(Dialog::Keys);
    }
}

fn open(world: &mut World) {
    world.insert_resource(Dialog::open_file(world.resource::<Document>().origin.path.as_deref()));
}

fn save(world: &mut World) {
    match world.resource::<Document>().origin.path.clone() {
        Some(path) => document::save(world, &path),
        None => save_as(world),
    }
}

fn save_as(world: &mut World) {
    world.insert_resource(Dialog::save_file(
        world.resource::<Document>().origin.path.as_deref(),
        false,
    ));
}

pub fn show(ui: &mut Ui, world: &mut World) {
    let (is_roomy, is_wide) = (ui.available_width() > ROOMY, !is_narrow(ui));
    ui.horizontal_centered(|ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        Popup::menu(&IconButton::new("menu").show(ui)).show(|ui| menu(ui, world));
        if IconButton::new("gallery").captioned(is_wide).on(true).clicked(ui) {
            world.insert_resource(Dialog::gallery());
        }
        if is_wide {
            files(ui, world, is_roomy);
        }
        if IconButton::new("share").key("Ctrl+K").clicked(ui) {
            share::copy_link(ui, world, false);
        }
        ui.separator();
        command_button(ui, world, Command::Undo, |button| button);
        command_button(ui, world, Command::Redo, |button| button);
        ui.separator();
        ui.with_layout(egui::Layout::right_to_left(Align::Center), |ui| {
            if is_wide {
                looks(ui, world, is_roomy);
            }
            ui.with_layout(egui::Layout::left_to_right(Align::Center), |ui| title(ui, world));
        });
    });
}

fn files(ui: &mut Ui, world: &mut World, is_roomy: bool) {
    command_button(ui, world, Command::New, |button| button.captioned(is_roomy));
    if IconButton::new("open").key("Ctrl+O").clicked(ui) {
        open(world);
    }
    if IconButton::new("save").key("Ctrl+S").clicked(ui) {
        save(world);
    }
}

fn looks(ui: &mut Ui, world: &mut World, is_roomy: bool) {
    let layout = *world.resource::<Layout>();
    command_button(ui, world, Command::Present, |button| button.captioned(is_roomy).on(true));
    if !is_narrow(ui) && IconButton::new("keys").key("F1").clicked(ui) {
        world.insert_resource(Dialog::Keys);
    }
    language(ui, world);
    command_button(ui, world, Command::Theme, |button| button);
    command_button(ui, world, Command::Mute, |button| {
        button.icon(if layout.muted { "muted" } else { "sound" })
    });
    ui.separator();
    command_button(ui, world, Command::Fit, |button| button);
    command_button(ui, world, Command::Snap, |button| button.on(layout.snaps_to_grid));
}

fn title(ui: &mut Ui, world: &mut World) {
    let About { title, description, .. } = world.resource::<About>().clone();
    let mut layout = world.resource_mut::<Layout>();
    if !description.is_empty() {
        layout.described ^= IconButton::new("describe").on(layout.described).clicked(ui);
    }
    ui.add_space(theme::UNIT / 2.0);
    let title = if title.is_empty() { text!("untitled") } else { built_in::translated(&title) };
    ui.add(Label::new(theme::bold(title, theme::TITLE)).truncate());
}

fn menu(ui: &mut Ui, world: &mut World) {
    let height = ui.ctx().viewport_rect().height() - 8.0 * theme::UNIT;
    egui::ScrollArea::vertical().max_height(height).min_scrolled_height(height).show(ui, |ui| {
        if is_narrow(ui) {
            ui.horizontal(|ui| files(ui, world, true));
            ui.horizontal(|ui| looks(ui, world, false));
            ui.horizontal(|ui| super::transport::set_up_or_run(ui, world));
            ui.separator();
        }
        menu_items(ui, world);
    });
}

fn menu_items(ui: &mut Ui, world: &mut World) {
    let item = |ui: &mut Ui, message: &str, key: &str| {
        ui.add(Button::new(text!(message)).shortcut_text(key)).clicked()
    };
    if item(ui, "save-as", "Ctrl+Shift+S") {
        save_as(world);
    }
    if item(ui, "open-link", "") {
        world.insert_resource(Dialog::OpenLink(String::new()));
    }
    if share::page(world).is_some() && item(ui, "share-embed", "") {
        share::copy_link(ui, world, true);
    }
    if !world.resource::<Recovery>().kept.is_empty() && item(ui, "unsaved-work", "") {
        world.insert_resource(Dialog::UnsavedWork);
    }
    if item(ui, "insert", "") {
        world.insert_resource(Dialog::Insert(Insert::new(world)));
    }
    ui.separator();
    for command in [Command::SelectAll, Command::Copy, Command::Paste, Command::Duplicate] {
        command_item(ui, world, command);
    }
    ui.separator();
    for command in [Command::LargerText, Command::SmallerText, Command::UsualText] {
        command_item(ui, world, command);
    }
}

/// The button names the other language, in that language.
fn language(ui: &mut Ui, world: &mut World) {
    let button = Button::new(text!("other-language")).frame_when_inactive(false);
    if ui.add(button).on_hover_text(text!("other-language.help")).clicked() {
        let other = Language::ALL[1 - Language::current() as usize];
        other.make_current();
        if let Err(error) = world.resource::<Preferences>().set("language", other.tag()) {
            Notice::complain(world, error);
        }
    }
}
