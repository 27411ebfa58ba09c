//! The list of keys and gestures, which F1 opens.

use bevy_egui::egui::{Grid, Ui};

use super::theme;
use crate::text::text;
use crate::tools::{Command, Tool};

const OTHER_KEYS: [(&str, &str); 7] = [
    ("open", "Ctrl+O"),
    ("save", "Ctrl+S"),
    ("save-as", "Ctrl+Shift+S"),
    ("keys-tilt", "←  →"),
    ("keys-tip", "↑  ↓"),
    ("keys-escape", "Esc"),
    ("keys", "F1"),
];
const GESTURES: [&str; 8] = ["zoom", "pan", "menu", "add", "orbit", "figures", "free", "formula"];

pub fn show(ui: &mut Ui) {
    let commands =
        Command::ALL.into_iter().filter_map(|(_, message, keys)| Some((message, *keys.first()?)));
    let commands =
        commands.chain(OTHER_KEYS).map(|(message, key)| (text!(message), key.to_owned()));
    let tools =
        Tool::entries().map(|(_, message, key)| (text!(message), key.to_uppercase().collect()));
    let (commands, tools): (Vec<_>, Vec<(String, String)>) = (commands.collect(), tools.collect());
    let (first, rest) = commands.split_at(tools.len());
    let table = |ui: &mut Ui, name: usize, rows: &[(String, String)]| {
        Grid::new(name).striped(true).min_row_height(0.0).spacing([2.0 * theme::UNIT, 0.0]).show(
            ui,
            |ui| {
                for (name, key) in rows {
                    ui.label(name);
                    ui.label(theme::bold(key, theme::BODY));
                    ui.end_row();
                }
            },
        );
    };
    ui.horizontal_top(|ui| {
        for (name, (heading, rows)) in
            [("keys-tools", &tools[..]), ("keys-commands", first)].into_iter().enumerate()
        {
            ui.vertical(|ui| {
                ui.label(theme::bold(text!(heading), theme::BODY));
                table(ui, name, rows);
            });
            ui.add_space(2.0 * theme::UNIT);
        }
        ui.vertical(|ui| {
            ui.label(" ");
            table(ui, 2, rest);
            ui.add_space(theme::UNIT);
            ui.label(theme::bold(text!("gesture"), theme::BODY));
            for gesture in GESTURES {
                ui.label(text!(&format!("gesture.{gesture}")));
            }
        });
    });
}
