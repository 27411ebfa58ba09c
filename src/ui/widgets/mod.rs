//! What the bars, the panels and the cards are made of.

mod buttons;
mod fields;
pub mod formula_entry;
mod icons;
mod lists;
pub mod readouts;
pub mod text_entry;

use bevy::prelude::*;
use bevy_egui::egui::{CollapsingHeader, Ui};
pub use buttons::{IconButton, button, command_button, command_item};
pub use fields::Form;
pub use icons::paint_icon;

use super::theme;
use crate::editor::{self, Edit, Notice};
use crate::model::ViewSettings;
use crate::scene::field::{Field, Section};
use crate::text::text;

/// A heading that folds its contents away.
pub fn section(ui: &mut Ui, heading: &str, open: bool, contents: impl FnOnce(&mut Ui)) {
    let header = CollapsingHeader::new(theme::bold(text!(heading), theme::BODY));
    header.id_salt(heading).default_open(open).show_unindented(ui, contents);
}

/// Shows fields, and returns whether the user changed one.
pub fn changed<'a>(
    ui: &mut Ui,
    world: &mut World,
    form: Form,
    fields: impl IntoIterator<Item = Field<'a>>,
) -> bool {
    form.show(ui, world.resource(), fields)
        .map_err(|error| Notice::complain(world, error))
        .unwrap_or(false)
}

/// The fields with these keys, in this order.
pub fn only<'a>(section: &'a mut impl Section, keys: &[&str]) -> Vec<Field<'a>> {
    let mut fields = section.fields();
    fields.retain(|field| keys.contains(&field.key));
    fields.sort_by_key(|field| keys.iter().position(|&key| key == field.key));
    fields
}

/// Shows the `first` fields, and folds away the rest but for those `left_out`. Returns whether one changed.
pub fn first_and_more(
    ui: &mut Ui,
    world: &mut World,
    form: Form,
    values: &mut impl Section,
    [first, left_out]: [&[&str]; 2],
) -> bool {
    let mut is_changed = changed(ui, world, form, only(values, first));
    let mut rest = values.fields();
    rest.retain(|field| !first.contains(&field.key) && !left_out.contains(&field.key));
    if !rest.is_empty() {
        let more = CollapsingHeader::new(text!("heading-more"));
        more.show_unindented(ui, |ui| is_changed |= changed(ui, world, form, rest));
    }
    is_changed
}

/// Shows some of the view's settings.
pub fn view(ui: &mut Ui, world: &mut World, form: Form, keys: &[&str]) {
    let mut view = *world.resource::<ViewSettings>();
    if changed(ui, world, form, only(&mut view, keys)) {
        editor::edit(world, Edit::View(view));
    }
}
