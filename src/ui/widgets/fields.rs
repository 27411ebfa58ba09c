//! A row of widgets for any parameter: its label, a slider, a typed value and its unit.

use bevy::math::DVec2;
use bevy_egui::egui::{self, Align, Layout, RichText, SliderClamping, Ui};

use super::{formula_entry, lists, text_entry};
use crate::formula::Vocabulary;
use crate::lab::names::with_unit;
use crate::model::{Constants, Rgb, Typed, ViewSettings, WorldSettings};
use crate::physics::SolverMemory;
use crate::render::Palette;
use crate::scene::field::{Allowed, Field, Kind, Slider, Value};
use crate::scene::{InputError, built_in, wrong_kind};
use crate::text::{exact, human, rounded, text};
use crate::tools::camera::Viewport;
use bevy::prelude::World;

const LABEL_WIDTH: f32 = 104.0;
const NUMBER_WIDTH: f32 = 64.0;
const UNIT_WIDTH: f32 = 40.0;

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
    pub color: Rgb,
    /// Whether its first box for text is to take the keyboard.
    pub takes_focus: bool,
}

impl Form {
    /// The sliders' scale follows the view, which no slider can change under the user's hand.
    pub fn of(world: &World) -> Self {
        let width = world.resource::<Viewport>().size().x;
        Self {
            length_scale: libm::exp10(libm::log10(width / 16.0).round()),
            world: *world.resource(),
            view: *world.resource(),
            substeps: world.resource::<SolverMemory>().substeps,
            mass: 1.0,
            color: Palette::LIGHT.accent,
            takes_focus: false,
        }
    }

    /// Shows the fields. Returns whether the user changed one, or why what they typed is no number.
    pub fn show<'a>(
        &self,
        ui: &mut Ui,
        constants: &Constants,
        fields: impl IntoIterator<Item = Field<'a>>,
    ) -> Result<bool, InputError> {
        let mut outcome = Ok(false);
        for field in fields {
            let mut row = Row {
                form: self,
                constants,
                field: &field,
                value: field.slot.get(),
                mistake: None,
            };
            ui.push_id(field.spelling(), |ui| row.show(ui));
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

    /// What stands in for an unset value, where that is known.
    fn inherited(&self, field: &Field) -> Option<Value> {
        Some(match (field.slot.kind(), field.key) {
            (Kind::Color, _) => Value::Color(self.color),
            (_, "substeps") => Value::Count(self.substeps.max(1).into()),
            (_, "strobe_seconds") => Value::Number(self.view.strobe_interval()),
            (_, "mass") => Value::Number(rounded(self.mass, 3)),
            (_, "static_friction") => {
                Value::Number(self.world.static_friction.unwrap_or(self.world.friction))
            }
            (_, "rolling_friction") => Value::Number(self.world.rolling_friction),
            (_, "contact_angle") => Value::Number(crate::maths::degrees(self.world.contact_angle)),
            (_, "friction") => Value::Number(self.world.friction),
            (_, "restitution") => Value::Number(self.world.restitution),
            _ => return None,
        })
    }

    /// What a value is once its box is ticked.
    fn first_value(&self, field: &Field) -> Value {
        let Slider { least, most, logarithmic } = field.slider;
        let middle = if logarithmic { (least * most).sqrt() } else { (least + most) / 2.0 };
        self.inherited(field).unwrap_or(match (field.slot.kind(), field.key) {
            (_, "trail_seconds") => Value::Number(rounded(5.0 * self.view.speed, 3)),
            (_, "breaking_strain") => Value::Number(0.5),
            (_, "limits") => Value::Vector(DVec2::new(least, most) / 4.0),
            (_, "speed") => Value::Number(most / 8.0),
            (Kind::Count, _) => Value::Count(1500),
            (Kind::Vector, _) => Value::Vector(DVec2::ZERO),
            _ => Value::Number(rounded(middle, 1)),
        })
    }
}

struct Row<'r, 'f> {
    form: &'r Form,
    constants: &'r Constants,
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
                        let is_span = ["limits", "range"].contains(&self.field.key);
                        let name = if is_span {
                            text!(["span-from", "span-to"][axis])
                        } else {
                            name.to_owned()
                        };
                        self.labelled(ui, format!("{label} {name}"), |row, ui, id| {
                            row.number(ui, id, vector[axis])
                        })
                    });
                    row.inner.unwrap_or(vector[axis])
                };
                let vector = DVec2::from_array([(0, "x"), (1, "y")].map(axis));
                // Its box may just have been unticked.
                self.value = self.value.take().map(|_| Value::Vector(vector));
            }
            Some(Value::Formula(typed)) => {
                self.value = Some(Value::Formula(self.typed(ui, label, typed)))
            }
            Some(Value::Formulas([x, y])) => {
                let part = |(name, typed)| {
                    ui.push_id(name, |ui| self.typed(ui, format!("{label} {name}"), typed)).inner
                };
                self.value = Some(Value::Formulas([("x", x), ("y", y)].map(part)));
            }
            Some(Value::Points(points)) => {
                let rows = points.iter().map(DVec2::to_array).collect();
                self.value =
                    Some(Value::Points(self.list(ui, rows).into_iter().map(DVec2::from).collect()));
            }
            Some(Value::Poses(rows)) => self.value = Some(Value::Poses(self.list(ui, rows))),
            _ => drop(self.labelled(ui, label, Self::single)),
        }
    }

    /// An empty box means zero.
    fn typed(&mut self, ui: &mut Ui, label: String, old: Typed) -> Typed {
        let new = self
            .labelled(ui, with_unit(&label, self.field.unit), |row, ui, id| {
                row.formula(ui, id, &old)
            })
            .flatten();
        new.map_or(old, |new| if new.trim().is_empty() { Typed::default() } else { Typed(new) })
    }

    fn formula(&self, ui: &mut Ui, label: egui::Id, shown: &str) -> Option<String> {
        // Paths and curves are plain text, and do not know gravity.
        let gravity =
            (self.field.slot.kind() != Kind::Text).then(|| self.form.world.gravity.length());
        let vocabulary =
            Vocabulary { variables: self.field.variables?, constants: self.constants, gravity };
        let (response, typed) = formula_entry::show(
            ui,
            (ui.id().with("entry"), shown.to_owned()),
            &vocabulary,
            |typed| vocabulary.read(typed).err(),
        );
        response.labelled_by(label).on_hover_text(self.field.help());
        typed
    }

    fn list<const N: usize>(&mut self, ui: &mut Ui, mut rows: Vec<[f64; N]>) -> Vec<[f64; N]> {
        self.mistake = lists::show(ui, self.form, self.field, &mut rows).err();
        rows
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
                    ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Wrap);
                    if !self.field.slot.is_optional() {
                        return ui.label(label);
                    }
                    let mut set = self.value.is_some();
                    let response = ui.checkbox(&mut set, label);
                    if response.changed() {
                        self.value = set.then(|| self.form.first_value(self.field));
                    }
                    response
                });
            let label = cell.inner.on_hover_text(self.field.help());
            if self.value.is_none() {
                ui.weak(match (self.field.key, self.form.inherited(self.field)) {
                    ("breaking_strain" | "breaking_force", _) => text!("unbreakable"),
                    ("limits" | "speed" | "cutoff", _) => text!("unset-none"),
                    ("max_torque" | "max_force", _) => text!("unset-strength"),
                    ("trail_seconds" | "shake.until" | "until", _) => text!("unending"),
                    (_, Some(Value::Number(number))) => text!("unset", value = human(number, 4)),
                    (_, Some(Value::Count(count))) => text!("unset", value = count),
                    _ => text!("unset-unknown"),
                });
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
            Value::Text(text) if self.field.variables.is_some() => {
                *text = self.formula(ui, label, text).unwrap_or(text.clone())
            }
            Value::Text(text) => {
                let rows = if self.field.key == "description" { 5 } else { 1 };
                if self.form.takes_focus {
                    ui.memory_mut(|memory| memory.request_focus(ui.id().with("entry")));
                }
                let shown = if self.field.topic == "label" {
                    text.clone()
                } else {
                    built_in::translated(text)
                };
                if let Some(typed) = self.entry(ui, label, shown, f32::INFINITY, rows) {
                    *text = typed;
                }
            }
            Value::Color(color) => drop(ui.color_edit_button_srgb(color)),
            Value::Choice(chosen) => {
                let Kind::Choice(words) = self.field.slot.kind() else { return };
                ui.spacing_mut().button_padding.x = 5.0;
                ui.horizontal_wrapped(|ui| {
                    for &word in words {
                        let name = text!(&format!("{}-{word}", self.field.key));
                        let choice = egui::Button::selectable(*chosen == word, name)
                            .wrap_mode(egui::TextWrapMode::Extend);
                        if ui.add(choice).on_hover_text(self.field.help()).clicked() {
                            *chosen = word;
                        }
                    }
                });
            }
            Value::Points(_)
            | Value::Flag(_)
            | Value::Vector(_)
            | Value::Balls(_)
            | Value::Numbers(_)
            | Value::Ends(_)
            | Value::Words(_)
            | Value::Formula(_)
            | Value::Formulas(_)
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
        ui.spacing_mut().slider_width =
            (ui.available_width() - NUMBER_WIDTH - UNIT_WIDTH - 8.0).max(40.0);
        if ui.add(slider).labelled_by(label).on_hover_text(self.field.help()).changed() {
            number = if self.field.slot.kind() == Kind::Count {
                dragged.round()
            } else {
                rounded(dragged, 3)
            };
        }
        let shown = self.form.shown(number, self.field.unit);
        if let Some(typed) = self.entry(ui, label, shown, NUMBER_WIDTH, 1) {
            match text_entry::parse_number(
                &typed,
                self.field.unit,
                self.form.world.gravity.length(),
            ) {
                Some(typed) => number = typed,
                None => self.mistake = Some(wrong_kind(Kind::Number, &typed)),
            }
        }
        ui.add(egui::Label::new(RichText::new(self.field.unit).small().weak()).truncate());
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
            (self.field.allowed == Allowed::NotNegative || ["C", "A·m²"].contains(&self.field.unit))
                && size < 1e-4 * most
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

impl Form {
    /// Short enough for its box. A trace of rounding in a place, a speed or an angle is shown as zero.
    pub(super) fn shown(&self, number: f64, unit: &str) -> String {
        let noise = match unit {
            "m" | "m/s" => 1e-12 * self.length_scale / self.view.speed.max(1.0),
            "°" | "°/s" => 1e-11 / self.view.speed.max(1.0),
            _ => 0.0,
        };
        // What was typed with a digit or two more keeps them.
        let is_short = rounded(number, 6) == number && human(number, 6).chars().count() <= 8;
        let digits = if is_short {
            6
        } else if human(number, 4).contains('×') {
            3
        } else {
            4
        };
        human(if number.abs() < noise { 0.0 } else { number }, digits)
    }
}
