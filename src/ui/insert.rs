//! The dialog that adds many bodies at once, by one of the scene file's generating tables.

use bevy::prelude::*;
use bevy_egui::egui::Ui;

use super::widgets::{Form, button};
use crate::editor::{self, Edit, Notice, Rework};
use crate::kernels::geometry::Region;
use crate::model::Counters;
use crate::model::Id;
use crate::scene::Scene;
use crate::scene::generator::Generator;
use crate::text::text;
use crate::tools::camera::Viewport;

pub struct Insert {
    generators: Vec<Generator>,
    chosen: usize,
    refusal: Option<String>,
}

impl Insert {
    pub fn new(world: &World) -> Self {
        let viewport = world.resource::<Viewport>();
        let seen = Region::between(
            viewport.place_at(viewport.stage.min),
            viewport.place_at(viewport.stage.max),
        );
        Self { generators: Generator::all(seen), chosen: 0, refusal: None }
    }

    /// Returns whether it is finished.
    pub fn show(&mut self, ui: &mut Ui, world: &mut World) -> bool {
        ui.horizontal_wrapped(|ui| {
            for (index, generator) in self.generators.iter().enumerate() {
                if ui
                    .selectable_value(
                        &mut self.chosen,
                        index,
                        text!(&format!("insert-{}", generator.name())),
                    )
                    .clicked()
                {
                    self.refusal = None;
                }
            }
        });
        ui.separator();
        let (generator, form) = (&mut self.generators[self.chosen], Form::of(world));
        let shown = ui.push_id(self.chosen, |ui| {
            super::dialogs::scrolled(ui, 100.0, |ui| {
                form.show(ui, world.resource(), generator.fields())
            })
        });
        if let Err(error) = shown.inner {
            self.refusal = Some(error.to_string());
        }
        ui.separator();
        if let Some(refusal) = &self.refusal {
            ui.colored_label(ui.visuals().error_fg_color, refusal);
        }
        if !button(ui, "insert-it", true) {
            return false;
        }
        let first = Id(world.resource::<Counters>().ball);
        self.refusal = match generator.make(Scene::capture(world), first) {
            Ok(part) => {
                let is_made = editor::edit(world, Edit::Rework(Rework::Insert(Box::new(part))));
                (!is_made).then(|| std::mem::take(&mut *world.resource_mut::<Notice>()).text)
            }
            Err(error) => Some(error.to_string()),
        };
        self.refusal.is_none()
    }
}
