//! A table of numbers to type in: the points of a wall, or the rows of a bottle's script.

use bevy_egui::egui::{CollapsingHeader, ScrollArea, Ui, WidgetInfo, WidgetType, vec2};

use super::{Form, IconButton, text_entry};
use crate::scene::field::{Field, Kind};
use crate::scene::wrong_kind;

/// A longer list starts folded away, and scrolls.
const SHOWN_ROWS: usize = 6;

/// Each column's heading and unit.
fn columns(field: &Field) -> &'static [(&'static str, &'static str)] {
    match field.key {
        "tilt" => &[("t", "s"), ("θ", "°")],
        "poses" => &[("t", "s"), ("x", "m"), ("y", "m"), ("θ", "°")],
        "profile" => &[("x", ""), ("y", "")],
        _ => &[("x", "m"), ("y", "m")],
    }
}

/// Fails with the reason that what was typed is no number.
pub fn show<const N: usize>(
    ui: &mut Ui,
    form: &Form,
    field: &Field,
    rows: &mut Vec<[f64; N]>,
) -> Result<(), String> {
    let (mut outcome, columns, height) = (Ok(()), columns(field), ui.spacing().interact_size.y);
    let header =
        CollapsingHeader::new(field.label()).default_open((1..=SHOWN_ROWS).contains(&rows.len()));
    let shown = header.show_unindented(ui, |ui| {
        let width = (ui.available_width() - 1.5 * height) / N as f32 - ui.spacing().item_spacing.x;
        ui.horizontal(|ui| {
            for (name, unit) in columns {
                let heading = crate::lab::names::with_unit(name, unit);
                ui.add_sized(vec2(width, height), bevy_egui::egui::Label::new(heading));
            }
            if IconButton::new("add-row").small().clicked(ui) {
                extend(rows, field);
            }
        });
        let (mut removed, list) =
            (None, ScrollArea::vertical().max_height(1.2 * height * SHOWN_ROWS as f32));
        list.show_rows(ui, height, rows.len(), |ui, visible| {
            for index in visible {
                ui.horizontal(|ui| {
                    for (number, (name, unit)) in rows[index].iter_mut().zip(columns) {
                        let (id, shown) = (ui.id().with((index, name)), form.shown(*number, unit));
                        let (response, typed) = text_entry::show(ui, id, shown, width, 1);
                        let label = format!("{} {}: {name}", field.label(), index + 1);
                        response.widget_info(|| {
                            WidgetInfo::labeled(WidgetType::TextEdit, true, &label)
                        });
                        let Some(typed) = typed else { continue };
                        match text_entry::parse_number(&typed, unit, form.world.gravity.length()) {
                            Some(parsed) => *number = parsed,
                            None => outcome = Err(wrong_kind(Kind::Number, &typed)),
                        }
                    }
                    if IconButton::new("remove-row").icon("close").small().clicked(ui) {
                        removed = Some(index);
                    }
                });
            }
        });
        if let Some(index) = removed {
            rows.remove(index);
            if field.key == "profile" && rows.len() < 3 {
                rows.clear();
            }
        }
    });
    shown.header_response.on_hover_text(field.help());
    outcome
}

/// Adds a row that the list's rules allow: a second later, or one step further.
fn extend<const N: usize>(rows: &mut Vec<[f64; N]>, field: &Field) {
    let row = |x: f64, y: f64| std::array::from_fn(|column| [x, y, 0.0, 0.0][column]);
    match (field.key, &rows[..]) {
        ("profile", []) => {
            rows.extend([row(0.0, 1.0), row(0.0, 0.0), row(1.0, 0.0), row(1.0, 1.0)])
        }
        ("profile", [.., before, last]) => {
            let between = std::array::from_fn(|column| before[column].midpoint(last[column]));
            rows.insert(rows.len() - 1, between);
        }
        ("points", [.., before, last]) => rows.push(std::array::from_fn(|column| {
            last[column] + (last[column] - before[column]) / 4.0
        })),
        (_, [.., last]) => {
            rows.push(std::array::from_fn(|column| last[column] + f64::from(column == 0)))
        }
        (_, []) => rows.push([0.0; N]),
    }
}
