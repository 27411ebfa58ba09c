//! A box for a formula. It checks as you type, points at the mistake, and lists the names that it knows.

use bevy_egui::egui::text::LayoutJob;
use bevy_egui::egui::{Id, Key, Response, Stroke, TextFormat, TextStyle, Ui};

use super::text_entry;
use crate::formula::{Mistake, Vocabulary};
use crate::text::text;

/// The characters that are quoted on each side of a mistake.
const CONTEXT: usize = 24;

/// Returns what was typed, once that is finished and is empty or right. One with a mistake stays in its box, to be mended.
pub fn show(
    ui: &mut Ui,
    (id, shown): (Id, String),
    vocabulary: &Vocabulary,
    mut check: impl FnMut(&str) -> Option<Mistake>,
) -> (Response, Option<String>) {
    let column = ui.vertical(|ui| {
        // The last text that was checked, and what is wrong with it.
        let mut checked: Option<(String, Option<Mistake>)> =
            ui.data(|data| data.get_temp(id.with("checked"))).flatten();
        let kept = checked.clone().map_or(shown, |(typed, _)| typed);
        let (response, finished) = text_entry::show(ui, id, kept, f32::INFINITY, 1);
        if let Some(typed) = finished.clone().or_else(|| text_entry::being_typed(ui, id))
            && checked.as_ref().is_none_or(|(last, _)| *last != typed)
        {
            let mistake = if typed.trim().is_empty() { None } else { check(&typed) };
            checked = Some((typed, mistake));
        }
        let is_mistaken = matches!(checked, Some((_, Some(_))));
        let is_dropped = response.lost_focus() && ui.input(|input| input.key_pressed(Key::Escape));
        checked.take_if(|_| is_dropped || !response.has_focus() && !is_mistaken);
        if let Some((typed, Some(mistake))) = &checked {
            point_at(ui, typed, mistake);
        }
        if response.has_focus() {
            ui.small(text!(
                "formula-names",
                names = vocabulary.names().collect::<Vec<_>>().join(", ")
            ));
        }
        ui.data_mut(|data| data.insert_temp(id.with("checked"), checked));
        (response, finished.filter(|_| !is_mistaken))
    });
    column.inner
}

fn point_at(ui: &mut Ui, typed: &str, Mistake { cause, span }: &Mistake) {
    let part = |from: usize, to: usize| -> String { typed.chars().take(to).skip(from).collect() };
    let (alarm, font) = (ui.visuals().error_fg_color, TextStyle::Body.resolve(ui.style()));
    let (plain, mut job) =
        (TextFormat::simple(font, ui.visuals().weak_text_color()), LayoutJob::default());
    let at_fault = if span.is_empty() {
        " ? ".to_owned()
    } else {
        part(span.start, span.end.min(span.start + CONTEXT))
    };
    job.append(&part(span.start.saturating_sub(CONTEXT), span.start), 0.0, plain.clone());
    job.append(
        &at_fault,
        0.0,
        TextFormat { color: alarm, underline: Stroke::new(2.0, alarm), ..plain.clone() },
    );
    job.append(&part(span.end, span.end + CONTEXT), 0.0, plain);
    ui.label(job);
    ui.colored_label(alarm, cause);
}
