//! The bar along the top: tools, undo and files.

use bevy::prelude::*;
use bevy_egui::egui::{self, Button, Key, Modifiers, Ui};

use super::Dialog;
use crate::editor::Notice;
use crate::editor::document::{self, Document};
use crate::editor::history::{self, History};
use crate::editor::preferences::Preferences;
use crate::editor::recovery::Recovery;
use crate::model::{InstrumentKind, LinkKind, Match};
use crate::text::{Language, text};
use crate::tools::{InputClaims, Layout, Tool, camera};

/// The key of a tool's name. Its `.help` says how to use it.
pub fn message_of(tool: Tool) -> &'static str {
    match tool {
        Tool::Play => "tool-play",
        Tool::Ball => "tool-ball",
        Tool::Grab => "tool-grab",
        Tool::Brush => "tool-brush",
        Tool::Wall => "tool-wall",
        Tool::Erase => "tool-erase",
        Tool::Link(LinkKind::Spring) => "tool-spring",
        Tool::Link(LinkKind::Rod) => "tool-rod",
        Tool::Link(LinkKind::String) => "tool-string",
        Tool::Rope => "tool-rope",
        Tool::Cloth => "tool-cloth",
        Tool::Cut => "tool-cut",
        Tool::Pin => "tool-pin",
        Tool::Pour => "tool-pour",
        Tool::Block => "tool-block",
        Tool::Stir => "tool-stir",
        Tool::Bottle => "tool-bottle",
        Tool::Instrument(InstrumentKind::Ruler) => "tool-ruler",
        Tool::Instrument(InstrumentKind::Protractor) => "tool-protractor",
        Tool::Instrument(InstrumentKind::Probe) => "tool-probe",
    }
}

/// A button with the label and the tooltip of a message. Returns whether it was clicked.
pub fn button(ui: &mut Ui, message: &str, enabled: bool) -> bool {
    let response = ui.add_enabled(enabled, Button::new(text!(message)));
    response.on_hover_text(text!(&format!("{message}.help"))).clicked()
}

pub fn show(ui: &mut Ui, world: &mut World) {
    ui.horizontal_wrapped(|ui| {
        for (key, each) in (1..).zip(Tool::ALL) {
            tool(ui, world, each, (key <= 9).then_some(key));
        }
    });
    ui.horizontal_wrapped(|ui| {
        if world.resource::<Match>().is_some() {
            tool(ui, world, Tool::Play, None);
            ui.separator();
        }
        if button(ui, "undo", world.resource::<History>().can_undo()) {
            history::undo(world);
        }
        if button(ui, "redo", world.resource::<History>().can_redo()) {
            history::redo(world);
        }
        if button(ui, "fit", true) {
            camera::fit(world);
        }
        ui.separator();
        let mut layout = world.resource_mut::<Layout>();
        layout.lab ^= ui
            .add(Button::new(text!("lab")).selected(layout.lab))
            .on_hover_text(text!("lab.help"))
            .clicked();
        ui.separator();
        files(ui, world);
        ui.separator();
        language(ui, world);
    });
}

fn tool(ui: &mut Ui, world: &mut World, tool: Tool, key: Option<u32>) {
    let (message, is_chosen) = (message_of(tool), *world.resource::<Tool>() == tool);
    let help = text!(&format!("{message}.help"));
    let help = key.map_or(help.clone(), |key| text!("with-key", help = help, key = key));
    if ui.add(Button::new(text!(message)).selected(is_chosen)).on_hover_text(help).clicked() {
        world.insert_resource(tool);
    }
}

/// The button names the other language, in that language.
fn language(ui: &mut Ui, world: &mut World) {
    if button(ui, "other-language", true) {
        let other = Language::ALL[1 - Language::current() as usize];
        other.make_current();
        if let Err(error) = world.resource::<Preferences>().set_language(other) {
            Notice::complain(world, error);
        }
    }
}

fn files(ui: &mut Ui, world: &mut World) {
    let busy = world.resource::<InputClaims>().everything;
    let pressed = |ui: &egui::Ui, modifiers, key| {
        !busy && ui.input_mut(|input| input.consume_key(modifiers, key))
    };
    let path = world.resource::<Document>().origin.path.clone();
    // Ctrl+S would also take Ctrl+Shift+S, so that one is asked about first.
    let save_as_pressed = pressed(ui, Modifiers::COMMAND | Modifiers::SHIFT, Key::S);
    if button(ui, "gallery", true) {
        world.insert_resource(Dialog::Gallery(super::gallery::Gallery::open()));
    }
    if button(ui, "open", true) || pressed(ui, Modifiers::COMMAND, Key::O) {
        world.insert_resource(Dialog::open_file(path.as_deref()));
    }
    if button(ui, "save", true) || pressed(ui, Modifiers::COMMAND, Key::S) {
        match &path {
            Some(path) => document::save(world, path),
            None => world.insert_resource(Dialog::save_file(None)),
        }
    }
    if button(ui, "save-as", true) || save_as_pressed {
        world.insert_resource(Dialog::save_file(path.as_deref()));
    }
    if !world.resource::<Recovery>().kept.is_empty() && button(ui, "unsaved-work", true) {
        world.insert_resource(Dialog::UnsavedWork);
    }
}
