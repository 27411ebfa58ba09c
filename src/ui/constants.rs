//! The sliders of the scene's constants, and the boxes that add and remove them.

use bevy::prelude::*;
use bevy_egui::egui::Ui;

use super::widgets::{Form, changed, text_entry};
use crate::editor::document::Document;
use crate::editor::{self, Edit, Notice, Rework};
use crate::model::Constants;
use crate::scene::{InputError, constants};
use crate::text::{excerpt, round_up, text};

fn set(world: &mut World, constants: Constants) {
    editor::edit(world, Edit::Rework(Rework::Constants(constants)));
}

pub fn sliders(ui: &mut Ui, world: &mut World, form: Form) {
    let (mut all, document) =
        (world.resource::<Constants>().clone(), world.resource::<Document>().number);
    // A slider keeps the range of the first value that it had, so that it comes back from zero.
    let fields = all.iter_mut().map(|(name, value)| {
        let (id, most) = (ui.id().with((document, &*name)), round_up(2.0 * value.abs()));
        let range = if *value == 0.0 {
            [-1.0, 1.0]
        } else {
            [if *value < 0.0 { -most } else { 0.0 }, most]
        };
        let [least, most] = ui.data_mut(|data| *data.get_temp_mut_or(id, range));
        constants::field(name, value).slider(least, most)
    });
    let fields: Vec<_> = fields.collect();
    if changed(ui, world, form, fields) {
        set(world, all.clone());
    }
    if !all.is_empty() {
        ui.separator();
    }
}

pub fn add_and_remove(ui: &mut Ui, world: &mut World, form: Form) {
    let old = world.resource::<Constants>().clone();
    let mut new = old.clone();
    ui.horizontal(|ui| {
        let label = ui.label(text!("add-constant"));
        let (response, typed) =
            text_entry::show(ui, ui.id().with("constant"), String::new(), f32::INFINITY, 1);
        response.labelled_by(label.id).on_hover_text(text!("add-constant.help"));
        let Some(typed) = typed.filter(|typed| !typed.trim().is_empty()) else { return };
        let (name, value) = typed.split_once(['=', '＝']).unwrap_or((&typed, "1"));
        match text_entry::parse_number(value, "", form.world.gravity.length()) {
            Some(value) => new.set(name.trim(), value),
            None => Notice::complain(
                world,
                InputError::new(excerpt(&typed), text!("add-constant.help")),
            ),
        }
    });
    ui.horizontal_wrapped(|ui| {
        new.retain(|(name, _)| {
            !ui.button(format!("{name} ×")).on_hover_text(text!("remove-constant")).clicked()
        });
    });
    if new != old {
        set(world, new);
    }
}
