//! The list of keys and gestures, which F1 opens.

use bevy_egui::egui::{Grid, Ui};

use super::theme;
use crate::text::text;
use crate::tools::{Command, Tool};

const OTHER_KEYS: [(&str, &str); 8] = [
    ("open", "Ctrl+O"),
    ("save", "Ctrl+S"),
    ("save-as", "Ctrl+Shift+S"),
    ("share", "Ctrl+K"),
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

    let table = |ui: &mut Ui, name: (&str, usize), rows: &[(String, String)]| {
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
        for (heading, rows) in [("keys-tools", &tools), ("keys-commands", &commands)] {
            for (column, half) in rows.chunks(rows.len().div_ceil(2)).enumerate() {
                ui.vertical(|ui| {
                    ui.label(theme::bold(
                        if column == 0 { text!(heading) } else { " ".to_owned() },
                        theme::BODY,
                    ));
                    table(ui, (heading, column), half);
                });
                ui.add_space(theme::UNIT);
            }
        }
    });
    ui.add_space(theme::UNIT);
    ui.label(theme::bold(text!("gesture"), theme::BODY));
    ui.horizontal_wrapped(|ui| {
        GESTURES.into_iter().for_each(|gesture| _ = ui.label(text!(&format!("gesture.{gesture}"))))
    });
}
