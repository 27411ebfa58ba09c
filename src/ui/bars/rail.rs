//! The rail of tools, in groups.

use bevy::prelude::World;
use bevy_egui::egui::{RichText, ScrollArea, Ui, Vec2};

use crate::model::Match;
use crate::text::text;
use crate::tools::Tool;
use crate::ui::theme::{self, UNIT};
use crate::ui::widgets::IconButton;

/// A short window gets more columns, so that no button is smaller than this.
const LEAST_SIDE: f32 = 3.0 * UNIT;
/// The hue of each group's icons. The first has the colour of the text.
const HUES: [Option<usize>; Tool::GROUPS.len()] =
    [None, Some(1), Some(4), Some(0), Some(5), Some(2)];

/// The side of a button, the columns, and whether the groups have room for headings.
fn fitted(height: f32) -> (f32, usize, bool) {
    let side = |columns: usize, between: f32| {
        let rows: usize = Tool::GROUPS.iter().map(|group| group.1.len().div_ceil(columns)).sum();
        (height - UNIT - between * Tool::GROUPS.len() as f32) / rows as f32
    };
    let columns = (2..4).find(|&columns| side(columns, UNIT / 2.0) >= LEAST_SIDE).unwrap_or(4);
    let has_headings = side(columns, 3.0 * UNIT) >= 3.75 * UNIT;
    (
        side(columns, if has_headings { 3.0 * UNIT } else { UNIT / 2.0 })
            .floor()
            .clamp(LEAST_SIDE, 5.0 * UNIT),
        columns,
        has_headings,
    )
}

pub fn width(height: f32) -> f32 {
    let (side, columns, _) = fitted(height);
    columns as f32 * side
}

pub fn show(ui: &mut Ui, world: &mut World) {
    let (side, columns, has_headings) = fitted(ui.available_height() + UNIT);
    let has_game = world.resource::<Match>().is_some();
    ui.spacing_mut().item_spacing = Vec2::ZERO;
    ScrollArea::vertical().show(ui, |ui| {
        for ((heading, entries), hue) in Tool::GROUPS.into_iter().zip(HUES) {
            ui.add_space(UNIT / 2.0);
            if has_headings {
                ui.vertical_centered(|ui| ui.label(RichText::new(text!(heading)).small().weak()));
            }
            let entries: Vec<_> =
                entries.iter().filter(|entry| entry.0 != Tool::Play || has_game).collect();
            for row in entries.chunks(columns) {
                ui.horizontal(|ui| {
                    row.iter().for_each(|&&entry| tool_button(ui, world, entry, (side, hue)));
                });
            }
        }
    });
}

/// The same tools in one row, which scrolls.
pub fn strip(ui: &mut Ui, world: &mut World) {
    let has_game = world.resource::<Match>().is_some();
    ui.spacing_mut().item_spacing = Vec2::ZERO;
    let row = |ui: &mut Ui| {
        for ((_, entries), hue) in Tool::GROUPS.into_iter().zip(HUES) {
            let entries = entries.iter().filter(|entry| entry.0 != Tool::Play || has_game);
            entries.for_each(|&entry| tool_button(ui, world, entry, (4.5 * UNIT, hue)));
        }
    };
    ScrollArea::horizontal().show(ui, |ui| ui.horizontal(row));
}

fn tool_button(
    ui: &mut Ui,
    world: &mut World,
    (tool, message, key): (Tool, &'static str, char),
    (side, hue): (f32, Option<usize>),
) {
    let palette = theme::palette(ui);
    let button = IconButton::new(message).side(side).key(key.to_uppercase());
    let button = button.tint(hue.map_or(palette.ink, |hue| palette.of_hue(hue)));
    if button.filled(*world.resource::<Tool>() == tool).clicked(ui) {
        world.insert_resource(tool);
    }
}
