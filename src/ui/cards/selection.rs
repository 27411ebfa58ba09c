//! The card of what is selected. It takes the corner that is farther from the pointer.

use bevy::prelude::*;
use bevy_egui::egui::{self, Align, Align2, Context, Label, Rect, Ui};

use super::{WIDTH, bottle, card, items, measuring, scrolled};
use crate::editor;
use crate::lab::names;
use crate::model::{Item, Lab, Selection, Subject};
use crate::text::text;
use crate::tools::{Command, Layout, Pointer};
use crate::ui::point;
use crate::ui::theme::{self, UNIT};
use crate::ui::widgets::{Form, IconButton, command_button};

/// Returns whether it is on the left.
pub fn show(context: &Context, world: &mut World, room: Rect) -> bool {
    let selection = world.resource::<Selection>();
    let Some(&first) = selection.first() else { return false };
    let (only, count) = (selection.only(), selection.len());
    let Some(title) = title(world, first) else {
        // It has been removed, as by an undo.
        let there = editor::part(world, &world.resource::<Selection>().clone());
        let there = Selection::of(there.items());
        world.resource_mut::<Selection>().retain(|item| there.contains(item));
        return false;
    };
    let pointer =
        world.resource::<Pointer>().over_scene(world.resource()).map(|pixel| point(context, pixel));
    let is_on_left = context.data_mut(|data| {
        let (of, is_on_left) = data.get_temp_mut_or(egui::Id::new("selection"), (None, false));
        if of.replace((first, count)) != Some((first, count))
            && let Some(pointer) = pointer
        {
            *is_on_left = pointer.x > (room.right() - WIDTH - 6.0 * UNIT).max(room.center().x);
        }
        *is_on_left
    });
    let corner = if is_on_left { Align2::LEFT_TOP } else { Align2::RIGHT_TOP };
    card(context, "selection", (room, corner), |ui| {
        ui.set_width(WIDTH);
        header(
            ui,
            world,
            if only.is_some() { title } else { text!("heading-several", count = count) },
        );
        if let Some(quantity) = only.and_then(|item| measuring::usual_quantity(world, item)) {
            ui.horizontal(|ui| {
                let button =
                    |message| IconButton::new(message).side(3.5 * UNIT).captioned(true).on(true);
                if button("plot-it").icon("tab-plots").clicked(ui) {
                    measuring::plot(world, quantity);
                }
                if button("time-period").clicked(ui) {
                    measuring::time(world, quantity);
                }
                if let Some(Item::Ball(id)) = only {
                    items::follow(ui, world, id);
                }
            });
        }
        // Each item has its own boxes, so that what is typed for one cannot land on another.
        scrolled(ui, room.height() - 11.0 * UNIT, |ui| {
            ui.push_id((first, count), |ui| contents(ui, world, only));
        });
    });
    is_on_left
}

/// `None` if it is not there.
fn title(world: &mut World, item: Item) -> Option<String> {
    match item {
        Item::Ball(id) => {
            editor::ball(world, id).map(|_| names::of_subject(world, Subject::Ball(id)))
        }
        Item::Link(id) => {
            editor::link(world, id).map(|link| names::of_subject(world, link.subject()))
        }
        Item::Bottle(id) => {
            editor::bottle(world, id).map(|_| names::of_subject(world, Subject::Bottle(id)))
        }
        Item::Wall(id) => editor::wall(world, id).map(|wall| {
            if wall.name.is_empty() {
                text!(&format!("tool-{}", wall.kind().name()))
            } else {
                crate::scene::built_in::translated(&wall.name)
            }
        }),
        Item::Water(id) => {
            let mut water = world.query_filtered::<&crate::model::Id, With<crate::model::Parcel>>();
            water.iter(world).any(|&each| each == id).then(|| text!("tool-block"))
        }
        Item::Instrument(id) => {
            let instrument =
                world.resource::<Lab>().instruments.iter().find(|each| each.id == id)?;
            Some(text!(&format!("tool-{}", instrument.kind.name())))
        }
    }
}

fn header(ui: &mut Ui, world: &mut World, title: String) {
    ui.horizontal(|ui| {
        ui.with_layout(egui::Layout::right_to_left(Align::Center), |ui| {
            if IconButton::new("close").small().key("Esc").clicked(ui) {
                world.insert_resource(Selection::default());
            }
            command_button(ui, world, Command::Remove, |button| button.side(3.5 * UNIT));
            command_button(ui, world, Command::Duplicate, |button| button.side(3.5 * UNIT));
            ui.with_layout(egui::Layout::left_to_right(Align::Center), |ui| {
                ui.add(Label::new(theme::bold(title, theme::TITLE)).truncate())
            });
        });
    });
}

fn contents(ui: &mut Ui, world: &mut World, only: Option<Item>) {
    // A box would lose the keyboard again to the click that made the label.
    let is_idle = !ui.is_sizing_pass()
        && ui.input(|input| !input.pointer.any_down() && !input.pointer.any_released());
    let takes_focus = is_idle && std::mem::take(&mut world.resource_mut::<Layout>().is_writing);
    let form = Form { takes_focus, ..Form::of(world) };
    match only {
        Some(Item::Ball(id)) => items::ball(ui, world, form, id),
        Some(Item::Link(id)) => items::link(ui, world, form, id),
        Some(Item::Wall(id)) => items::wall(ui, world, form, id),
        Some(Item::Instrument(id)) => items::instrument(ui, world, form, id),
        Some(Item::Bottle(id)) => bottle::show(ui, world, form, id),
        Some(Item::Water(_)) | None => items::several(ui, world, form),
    }
}
