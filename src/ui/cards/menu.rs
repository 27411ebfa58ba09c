//! The menu of a right click, or of a finger that is held still.

use bevy::prelude::*;
use bevy_egui::egui::containers::menu::menu_style;
use bevy_egui::egui::{self, Align, Area, Context, Frame, Order, Ui};

use super::measuring;
use crate::editor::{self, Edit};
use crate::model::{Item, Selection};
use crate::text::text;
use crate::tools::{Command, Layout};
use crate::ui::insert::Insert;
use crate::ui::widgets::command_item;
use crate::ui::{Dialog, point};

pub fn show(context: &Context, world: &mut World) {
    let Some(pixel) = world.resource::<Layout>().menu else { return };
    let area =
        Area::new(egui::Id::new("menu")).order(Order::Foreground).fixed_pos(point(context, pixel));
    let shown = area.layout(egui::Layout::top_down_justified(Align::Min)).show(context, |ui| {
        menu_style(ui.style_mut());
        ui.set_width(210.0);
        Frame::menu(ui.style()).show(ui, |ui| items(ui, world)).inner
    });
    let pressed = context
        .input(|input| input.pointer.press_origin().filter(|_| input.pointer.primary_pressed()));
    if shown.inner || pressed.is_some_and(|at| !shown.response.rect.contains(at)) {
        world.resource_mut::<Layout>().menu = None;
    }
}

/// Returns whether one was chosen.
fn items(ui: &mut Ui, world: &mut World) -> bool {
    let (selection, mut is_chosen) = (world.resource::<Selection>(), false);
    let (only, is_empty) = (selection.only(), selection.is_empty());
    let commands: &[Command] = if is_empty {
        &[Command::Paste, Command::SelectAll, Command::AddLabel, Command::Fit]
    } else {
        &[Command::Cut, Command::Copy, Command::Paste, Command::Duplicate, Command::Remove]
    };
    commands.iter().for_each(|&command| is_chosen |= command_item(ui, world, command));
    let mut item = |ui: &mut Ui, message: &str| {
        let is_clicked = ui.button(text!(message)).clicked();
        is_chosen |= is_clicked;
        is_clicked
    };
    if is_empty && item(ui, "insert") {
        world.insert_resource(Dialog::Insert(Insert::new(world)));
    }
    if let Some(swinging) = only.and_then(|item| measuring::usual_quantity(world, item)) {
        ui.separator();
        if item(ui, "plot-it") {
            measuring::plot(world, swinging);
        }
        if item(ui, "time-period") {
            measuring::time(world, swinging);
        }
    }
    if let Some(Item::Ball(id)) = only
        && let Some(mut ball) = editor::ball(world, id)
        && item(ui, if ball.roles.pinned { "unpin" } else { "tool-pin" })
    {
        ball.roles.pinned ^= true;
        editor::edit(world, Edit::Ball(ball));
    }
    is_chosen
}
