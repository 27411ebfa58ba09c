//! What floats over the scene: the options of the tool and of the selection, and the menu.

pub mod bottle;
mod controls;
mod items;
pub mod laws;
mod measuring;
mod menu;
mod selection;

use bevy::prelude::World;
use bevy_egui::egui::{self, Align2, Area, Context, Rect, ScrollArea, Ui};

use super::theme::{self, UNIT};
use crate::tools::Layout;

const WIDTH: f32 = 316.0;

/// `room` is what the bars and the scene's description leave.
pub fn show(context: &Context, world: &mut World, room: Rect) {
    let room = room.shrink(UNIT);
    controls::stand_ins(context, world, room);
    if world.resource::<Layout>().has_tools() {
        let is_on_left = selection::show(context, world, room);
        if !is_on_left {
            controls::tool_options(context, world, room.with_min_x(room.left() + 3.0 * UNIT));
        }
    }
    menu::show(context, world);
}

/// A card in a corner of the room.
fn card(
    context: &Context,
    name: &str,
    (room, corner): (Rect, Align2),
    contents: impl FnOnce(&mut Ui),
) {
    let area = Area::new(egui::Id::new(name)).pivot(corner).fixed_pos(corner.pos_in_rect(&room));
    area.fade_in(false).show(context, |ui| theme::card(context).show(ui, contents));
}

/// As tall as its contents, up to a height.
fn scrolled(ui: &mut Ui, height: f32, contents: impl FnOnce(&mut Ui)) {
    ui.set_width(WIDTH);
    ScrollArea::vertical()
        .max_height(height)
        .min_scrolled_height(height)
        .auto_shrink([false, true])
        .show(ui, contents);
}
