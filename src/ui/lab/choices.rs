//! Menus and boxes that the lab's tabs share.

use bevy::prelude::*;
use bevy_egui::egui::{ScrollArea, TextWrapMode, Ui};

use crate::editor::Notice;
use crate::lab::names;
use crate::measure::quantities;
use crate::model::{Quantity, Subject, WorldSettings};
use crate::scene::field::Kind;
use crate::scene::{InputError, wrong_kind};
use crate::text::{human, text};
use crate::ui::widgets::text_entry;

const MENU_HEIGHT: f32 = 430.0;

/// A button that opens a menu of subjects, each with a menu of what `options` lists for it.
pub fn by_subject<T>(
    ui: &mut Ui,
    world: &mut World,
    label: String,
    options: impl Fn(&mut World, Subject) -> Vec<(String, T)>,
) -> Option<T> {
    let mut chosen = None;
    let scrolled = || ScrollArea::vertical().max_height(MENU_HEIGHT);
    ui.menu_button(label, |ui| {
        scrolled().show(ui, |ui| {
            for subject in names::subjects(world) {
                ui.menu_button(names::of_subject(world, subject), |ui| {
                    scrolled().show(ui, |ui| {
                        ui.style_mut().wrap_mode = Some(TextWrapMode::Extend);
                        for (name, option) in options(world, subject) {
                            if ui.button(name).clicked() {
                                chosen = Some(option);
                            }
                        }
                    });
                });
            }
        });
    });
    chosen
}

pub fn quantity(ui: &mut Ui, world: &mut World, label: String) -> Option<Quantity> {
    by_subject(ui, world, label, |_, subject| {
        let option =
            |(key, unit)| (names::with_unit(&names::of_key(key), unit), Quantity { subject, key });
        quantities::keys(subject).into_iter().map(option).collect()
    })
}

/// A label and a box. Returns what was typed, once that is finished.
pub fn words(ui: &mut Ui, message: &str, shown: String, width: f32) -> Option<String> {
    let label = ui.label(text!(message));
    let (response, typed) = text_entry::show(ui, ui.id().with(message), shown, width, 1);
    (label.clone() | response.labelled_by(label.id))
        .on_hover_text(text!(&format!("{message}.help")));
    typed
}

/// Likewise for a number. Returns whether it changed.
pub fn number(ui: &mut Ui, world: &mut World, message: &str, number: &mut f64) -> bool {
    let Some(typed) = words(ui, message, human(*number, 6), 62.0) else { return false };
    match text_entry::parse_number(&typed, "", world.resource::<WorldSettings>().gravity.length())
        .filter(|number| number.is_finite())
    {
        Some(parsed) => *number = parsed,
        None => {
            Notice::complain(
                world,
                InputError::new(text!(message), wrong_kind(Kind::Number, &typed)),
            );
            return false;
        }
    }
    true
}
