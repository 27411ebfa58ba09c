//! A row of widgets for any parameter: its label, a slider, a typed value and its unit.

use bevy::math::DVec2;
use bevy_egui::egui::{self, Align, Layout, RichText, SliderClamping, Ui};

use super::text_entry;
use crate::model::{ViewSettings, WorldSettings};
use crate::scene::field::{Allowed, Field, Kind, Slider, Value};
use crate::scene::{InputError, wrong_kind};
use crate::text::{exact, rounded, text};

const LABEL_WIDTH: f32 = 108.0;
const SLIDER_WIDTH: f32 = 92.0;
const NUMBER_WIDTH: f32 = 72.0;
const TEXT_WIDTH: f32 = SLIDER_WIDTH + NUMBER_WIDTH + 44.0;

/// What the rows need to know of the scene.
#[derive(Clone, Copy)]
pub struct Form {
    /// Stretches the sliders of lengths, for a scene much larger or smaller than a room.
    pub length_scale: f64,
    /// What an unset value starts from, once it is set.
    pub world: WorldSettings,
    pub view: ViewSettings,
    pub substeps: u32,
    pub mass: f64,
    pub color: [u8; 3],
}

impl Form {
    /// Shows the fields. Returns whether the user changed one, or why what they typed is no number.
    pub fn show<'a>(
        &self,
        ui: &mut Ui,
        fields: impl IntoIterator<Item = Field<'a>>,
    ) -> Result<bool, InputError> {
        let mut outcome = Ok(false);
        for field in fields {
            let mut row = Row { form: self, field: &field, value: field.slot.get(), mistake: None };
            ui.push_id(field.key, |ui| row.show(ui));
            let Row { value, mistake, .. } = row;
            if let Some(cause) = mistake {
                outcome = Err(InputError::new(field.label(), cause));
            } else if value != field.slot.get() {
                field.slot.set(value);
                outcome = outcome.and(Ok(true));
            }
        }
        outcome
    }

    fn inherited(&self, field: &Field) -> Value {
        match (field.slot.kind(), field.key) {
            (Kind::Color, _) => Value::Color(self.color),
            (Kind::Count, _) => Value::Count(self.substeps.max(1).into()),
            (_, "trail_seconds") => Value::Number(rounded(5.0 * self.view.speed, 3)),
            (_, "strobe_seconds") => Value::Number(self.view.strobe_interval()),
            (_, "breaking_strain") => Value::Number(0.5),
            (_, "breaking_force") => Value::Number(100.0),
            (_, "mass") => Value::Number(rounded(self.mass, 3)),
            (_, "friction") => Value::Number(self.world.friction),
            _ => Value::Number(self.world.restitution),
        }
    }
}

struct Row<'r, 'f> {
    form: &'r Form,
    field: &'r Field<'f>,
    value: Option<Value>,
    mistake: Option<String>,
}

impl Row<'_, '_> {
    fn show(&mut self, ui: &mut Ui) {
        let (label, help) = (self.field.label(), self.field.help());
        match self.value.clone() {
            Some(Value::Flag(mut flag)) => {
                ui.checkbox(&mut flag, label).on_hover_text(help);
                self.value = Some(Value::Flag(flag));
            }
            Some(Value::Vector(vector)) => {
                let axis = |(axis, name): (usize, &str)| {
                    let row = ui.push_id(axis, |ui| {
                        self.labelled(ui, format!("{label} {name}"), |row, ui, id| {
                            row.number(ui, id, vector[axis])
                        })
                    });
                    row.inner.unwrap_or(vector[axis])
                };
                self.value = Some(Value::Vector(DVec2::from_array([(0, "x"), (1, "y")].map(axis))));
            }
            _ => drop(self.labelled(ui, label, Self::single)),
        }
    }

    /// Puts a label before the widgets. An optional value's label is a box to tick.
    fn labelled<R>(
        &mut self,
        ui: &mut Ui,
        label: String,
        widgets: impl FnOnce(&mut Self, &mut Ui, egui::Id) -> R,
    ) -> Option<R> {
        let row = ui.horizontal(|ui| {
            let size = egui::vec2(LABEL_WIDTH, ui.spacing().interact_size.y);
            let cell =
                ui.allocate_ui_with_layout(size, Layout::left_to_right(Align::Center), |ui| {
                    ui.set_min_size(size);
                    if !self.field.slot.is_optional() {
                        return ui.label(label);
                    }
                    let mut set = self.value.is_some();
                    let response = ui.checkbox(&mut set, label);
                    if response.changed() {
                        self.value = set.then(|| self.form.inherited(self.field));
                    }
                    response
                });
            let label = cell.inner.on_hover_text(self.field.help());
            if self.value.is_none() {
                let message = match self.field.key {
                    "breaking_strain" | "breaking_force" => "unbreakable",
                    "trail_seconds" => "unending",
                    _ => "unset",
                };
                ui.weak(text!(message, value = shown(&self.form.inherited(self.field))));
                return None;
            }
            Some(widgets(self, ui, label.id))
        });
        row.inner
    }

    fn single(&mut self, ui: &mut Ui, label: egui::Id) {
        let Some(mut value) = self.value.clone() else { return };
        match &mut value {
            Value::Number(number) => *number = self.number(ui, label, *number),
            Value::Count(count) => {
                let number = self.number(ui, label, *count as f64);
                if number < 0.0 || number.fract() != 0.0 {
                    self.mistake = Some(wrong_kind(Kind::Count, &exact(number)));
                } else if number != *count as f64 {
                    *count = number as u64;
                }
            }
            Value::Text(text) => {
                let rows = if self.field.key == "description" { 5 } else { 1 };
                if let Some(typed) = self.entry(ui, label, text.clone(), TEXT_WIDTH, rows) {
                    *text = typed;
                }
            }
            Value::Color(color) => drop(ui.color_edit_button_srgb(color)),
            Value::Choice(chosen) => {
                let Kind::Choice(words) = self.field.slot.kind() else { return };
                ui.spacing_mut().button_padding.x = 5.0;
                for &word in words {
                    let name = text!(&format!("{}-{word}", self.field.key));
                    ui.selectable_value(chosen, word, name).on_hover_text(self.field.help());
                }
            }
            Value::Points(points) => drop(ui.label(points.len().to_string())),
            Value::Flag(_)
            | Value::Vector(_)
            | Value::Ball(_)
            | Value::Ends(_)
            | Value::Words(_)
            | Value::Poses(_) => {}
        }
        self.value = Some(value);
    }

    /// A typed number may lie beyond the slider's ends.
    fn number(&mut self, ui: &mut Ui, label: egui::Id, mut number: f64) -> f64 {
        // The range must hold still under the user's hand.
        let held = ui
            .data(|data| data.get_temp(ui.id()))
            .filter(|_| ui.input(|input| input.pointer.any_down() || input.pointer.any_released()));
        let Slider { least, most, logarithmic } = held.unwrap_or_else(|| self.slider_for(number));
        ui.data_mut(|data| data.insert_temp(ui.id(), Slider { least, most, logarithmic }));
        let mut dragged = number;
        let slider = egui::Slider::new(&mut dragged, least..=most)
            .logarithmic(logarithmic)
            .clamping(SliderClamping::Edits)
            .show_value(false);
        ui.spacing_mut().slider_width = SLIDER_WIDTH;
        if ui.add(slider).labelled_by(label).on_hover_text(self.field.help()).changed() {
            number = if self.field.slot.kind() == Kind::Count {
                dragged.round()
            } else {
                rounded(dragged, 3)
            };
        }
        if let Some(typed) = self.entry(ui, label, shown(&Value::Number(number)), NUMBER_WIDTH, 1) {
            match text_entry::parse_number(&typed) {
                Some(typed) => number = typed,
                None => self.mistake = Some(wrong_kind(Kind::Number, &typed)),
            }
        }
        ui.label(RichText::new(self.field.unit).small().weak());
        number
    }

    /// The field's slider, moved by powers of ten if the number is far off it, as a sun's mass is.
    fn slider_for(&self, number: f64) -> Slider {
        let Slider { least, most, logarithmic } = self.field.slider;
        let usual = if self.field.unit.starts_with('m') { self.form.length_scale } else { 1.0 };
        let size = number.abs() / usual;
        let tiny = if logarithmic {
            size < least
        } else {
            self.field.allowed == Allowed::NotNegative && size < 1e-4 * most
        };
        let middle = if logarithmic { (least * most).sqrt() } else { most / 3.0 };
        let far = size > 0.0
            && (tiny || size > most * 1.001)
            && !matches!(self.field.allowed, Allowed::Between(..));
        let scale = usual * if far { libm::exp10(libm::log10(size / middle).round()) } else { 1.0 };
        Slider {
            least: if number < 0.0 { -most } else { least } * scale,
            most: most * scale,
            logarithmic,
        }
    }

    fn entry(
        &self,
        ui: &mut Ui,
        label: egui::Id,
        shown: String,
        width: f32,
        rows: usize,
    ) -> Option<String> {
        let (response, typed) = text_entry::show(ui, ui.id().with("entry"), shown, width, rows);
        response.labelled_by(label).on_hover_text(self.field.help());
        typed
    }
}

/// Short enough for its box.
fn shown(value: &Value) -> String {
    match *value {
        Value::Number(number) => {
            let fitting = (1..=7).rev().map(|digits| exact(rounded(number, digits)));
            fitting
                .into_iter()
                .find(|text| text.len() <= 8)
                .unwrap_or_else(|| format!("{number:.2e}"))
        }
        ref other => other.to_string().replace('"', ""),
    }
}
