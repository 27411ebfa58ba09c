//! The rail of tools, in groups.

use bevy::prelude::World;
use bevy_egui::egui::{RichText, ScrollArea, Ui, Vec2};

use crate::model::Match;
use crate::text::text;
use crate::tools::Tool;
use crate::ui::theme::{self, UNIT};
use crate::ui::widgets::IconButton;

const COLUMNS: usize = 2;
/// The hue of each group's icons. The first has the colour of the text.
const HUES: [Option<usize>; 5] = [None, Some(1), Some(4), Some(0), Some(2)];

/// The side of a button, and whether the groups have room for headings.
fn fitted(height: f32) -> (f32, bool) {
    let rows: usize = Tool::GROUPS.iter().map(|group| group.1.len().div_ceil(COLUMNS)).sum();
    let side = |between: f32| (height - UNIT - between * Tool::GROUPS.len() as f32) / rows as f32;
    let has_headings = side(3.0 * UNIT) >= 4.0 * UNIT;
    (
        side(if has_headings { 3.0 * UNIT } else { UNIT / 2.0 })
            .floor()
            .clamp(3.0 * UNIT, 5.0 * UNIT),
        has_headings,
    )
}

pub fn width(height: f32) -> f32 {
    COLUMNS as f32 * fitted(height).0
}

pub fn show(ui: &mut Ui, world: &mut World) {
    let (side, has_headings) = fitted(ui.available_height() + UNIT);
    let (palette, has_game) = (theme::palette(ui), world.resource::<Match>().is_some());
    ui.spacing_mut().item_spacing = Vec2::ZERO;
    ScrollArea::vertical().show(ui, |ui| {
        for ((heading, entries), hue) in Tool::GROUPS.into_iter().zip(HUES) {
            ui.add_space(UNIT / 2.0);
            if has_headings {
                ui.vertical_centered(|ui| ui.label(RichText::new(text!(heading)).small().weak()));
            }
            let entries: Vec<_> =
                entries.iter().filter(|entry| entry.0 != Tool::Play || has_game).collect();
            for row in entries.chunks(COLUMNS) {
                ui.horizontal(|ui| {
                    for &&(tool, message, key) in row {
                        let button = IconButton::new(message).side(side).key(key.to_uppercase());
                        let button =
                            button.tint(hue.map_or(palette.ink, |hue| palette.of_hue(hue)));
                        if button.filled(*world.resource::<Tool>() == tool).clicked(ui) {
                            world.insert_resource(tool);
                        }
                    }
                });
            }
        }
    });
}
