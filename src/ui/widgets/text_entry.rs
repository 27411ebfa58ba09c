//! A box to type a value in.

use bevy_egui::egui::text::{CCursor, CCursorRange};
use bevy_egui::egui::{Id, Key, Response, TextEdit, Ui};

use crate::formula::Formula;

/// Shows `shown` until the user types, and returns what they typed once they finish with Enter, Tab
/// or a click elsewhere. Esc drops it.
pub fn show(
    ui: &mut Ui,
    id: Id,
    shown: String,
    width: f32,
    rows: usize,
) -> (Response, Option<String>) {
    // The text as it was when the box took the keyboard, and as it is now.
    let (original, mut text) = ui.data(|data| data.get_temp(id)).unwrap_or((shown.clone(), shown));
    let entry =
        if rows == 1 { TextEdit::singleline(&mut text) } else { TextEdit::multiline(&mut text) };
    let mut output = entry.id(id).desired_width(width).desired_rows(rows).show(ui);
    let response = output.response.response;
    if rows == 1 && text == original && (response.gained_focus() || response.clicked()) {
        let all = CCursorRange::two(CCursor::new(0), CCursor::new(text.chars().count()));
        output.state.cursor.set_char_range(Some(all));
        output.state.store(ui.ctx(), id);
    }
    if response.has_focus() {
        ui.data_mut(|data| data.insert_temp(id, (original, text)));
        return (response, None);
    }
    ui.data_mut(|data| data.remove::<(String, String)>(id));
    let cancelled = ui.input(|input| input.key_pressed(Key::Escape));
    let finished = response.lost_focus() && !cancelled && text != original;
    (response, finished.then_some(text))
}

/// What a box holds while it has the keyboard.
pub fn being_typed(ui: &Ui, id: Id) -> Option<String> {
    ui.data(|data| data.get_temp::<(String, String)>(id)).map(|texts| texts.1)
}

/// Reads `0.5`, `0,5`, `5e-1` or a formula such as `2 sin(10°)`, which may end in the box's own unit.
/// It refuses `1,500`, which means two things.
pub fn parse_number(text: &str, unit: &str, gravity: f64) -> Option<f64> {
    let text = text.trim().strip_suffix(unit).unwrap_or(text);
    let plain = |text: &str| {
        let text: String =
            text.trim().chars().map(|typed| crate::scene::plain(typed).unwrap_or(typed)).collect();
        let thousands = text.split_once(',').is_some_and(|(whole, rest)| {
            let whole = whole.trim_start_matches(['-', '+']);
            rest.len() == 3
                && rest.bytes().all(|c| c.is_ascii_digit())
                && !whole.trim_start_matches('0').is_empty()
        });
        text.replace(',', ".").parse::<f64>().ok().filter(|_| !thousands)
    };
    let fraction =
        || text.split_once('/').and_then(|(above, below)| Some(plain(above)? / plain(below)?));
    plain(text).or_else(fraction).or_else(|| Formula::number(text, gravity))
}
