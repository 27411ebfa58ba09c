//! Menus and boxes that the lab's tabs share.

use bevy::prelude::*;
use bevy_egui::egui::{ProgressBar, ScrollArea, TextWrapMode, Ui};

use crate::editor::{Notice, history};
use crate::formula::{Mistake, Vocabulary};
use crate::lab::job::Job;
use crate::lab::names;
use crate::lab::sweep::parameters::{Parameter, parameters};
use crate::measure::quantities;
use crate::model::{Constants, Quantity, Subject, WorldSettings};
use crate::scene::field::Kind;
use crate::scene::{InputError, Scene, wrong_kind};
use crate::text::{human, text};
use crate::ui::widgets::{button, formula_entry, text_entry};

const MENU_HEIGHT: f32 = 430.0;
const NUMBER_WIDTH: f32 = 62.0;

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

pub fn tick(ui: &mut Ui, message: &str, flag: &mut bool) {
    ui.checkbox(flag, text!(message)).on_hover_text(text!(&format!("{message}.help")));
}

/// A menu of the numbers that can be varied. Returns the chosen one, and its key as `--set` takes it.
pub fn parameter(ui: &mut Ui, world: &mut World, label: String) -> Option<(Parameter, String)> {
    let chosen = by_subject(ui, world, label, |world, subject| {
        let option =
            |parameter: Parameter| (names::with_unit(&parameter.label, parameter.unit), parameter);
        parameters(&history::starting_scene(world), subject).into_iter().map(option).collect()
    })?;
    let key = chosen.path(&history::starting_scene(world))?;
    Some((chosen, key))
}

/// The progress of a job with its Stop button, or else a button that starts it. Returns whether that was clicked.
pub fn start_or_stop<T: Send + 'static>(
    ui: &mut Ui,
    job: &mut Option<Job<T>>,
    message: &str,
    enabled: bool,
) -> bool {
    let Some(running) = job else { return button(ui, message, enabled) };
    ui.horizontal(|ui| {
        if button(ui, "stop", true) {
            running.stop();
        }
        ui.add(ProgressBar::new(running.share()).show_percentage());
    });
    false
}

/// A label and a box. Returns what was typed, once that is finished.
pub fn words(ui: &mut Ui, message: &str, shown: String, width: f32) -> Option<String> {
    let label = ui.label(text!(message));
    let (response, typed) = text_entry::show(ui, ui.id().with(message), shown, width, 1);
    (label.clone() | response.labelled_by(label.id))
        .on_hover_text(text!(&format!("{message}.help")));
    typed
}

/// Likewise for a formula, in a row of its own.
pub fn formula(
    ui: &mut Ui,
    (message, shown): (&str, String),
    vocabulary: &Vocabulary,
    check: impl FnMut(&str) -> Option<Mistake>,
) -> Option<String> {
    let row = ui.horizontal(|ui| {
        let label = ui.label(text!(message));
        let (response, typed) =
            formula_entry::show(ui, (ui.id().with(message), shown), vocabulary, check);
        (label.clone() | response.labelled_by(label.id))
            .on_hover_text(text!(&format!("{message}.help")));
        typed
    });
    row.inner
}

/// An empty box for a formula of quantities.
pub fn expression(ui: &mut Ui, world: &mut World, message: &str) -> Option<Quantity> {
    const EXAMPLES: [&str; 8] =
        ["ball.0.x", "ball.0.speed", "spring.0.stretch", "t", "kinetic", "potential", "px", "…"];
    let constants = world.resource::<Constants>().clone();
    let vocabulary = Vocabulary { variables: &EXAMPLES, constants: &constants, gravity: Some(0.0) };
    let typed = formula(ui, (message, String::new()), &vocabulary, |typed| {
        Scene::capture(world).expression(typed).err()
    })?;
    Scene::capture(world).expression(&typed).ok()
}

/// Likewise for a number. Returns whether it changed.
pub fn number(ui: &mut Ui, world: &mut World, message: &str, number: &mut f64) -> bool {
    let typed = words(ui, message, human(*number, 6), NUMBER_WIDTH);
    typed
        .and_then(|typed| read_number(world, message, &typed))
        .map(|parsed| *number = parsed)
        .is_some()
}

/// An empty box leaves it unset.
pub fn optional_number(ui: &mut Ui, world: &mut World, message: &str, number: &mut Option<f64>) {
    if let Some(typed) =
        words(ui, message, number.map(|number| human(number, 6)).unwrap_or_default(), NUMBER_WIDTH)
    {
        *number = if typed.trim().is_empty() {
            None
        } else {
            read_number(world, message, &typed).or(*number)
        };
    }
}

fn read_number(world: &mut World, message: &str, typed: &str) -> Option<f64> {
    let number =
        text_entry::parse_number(typed, "", world.resource::<WorldSettings>().gravity.length())
            .filter(|number| number.is_finite());
    if number.is_none() {
        Notice::complain(world, InputError::new(text!(message), wrong_kind(Kind::Number, typed)));
    }
    number
}
