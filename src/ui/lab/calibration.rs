//! Fits the scene to the table that lies over a chart.

use std::sync::{Arc, Mutex};

use bevy::prelude::*;
use bevy_egui::egui::Ui;

use super::choices;
use super::import::Target;
use crate::editor::document::{self, Document, Experiment, Origin};
use crate::editor::{Notice, history};
use crate::lab::calibration::{self, Calibrated, Calibration};
use crate::lab::job::Job;
use crate::lab::sweep::parameters;
use crate::model::Overlays;
use crate::scene::Scene;
use crate::text::{exact, human, text};
use crate::ui::widgets::button;

struct Chosen {
    key: String,
    name: String,
    unit: &'static str,
}

/// One fit at a time, for the chart that it was last set up on.
#[derive(Resource, Default)]
pub struct Bench {
    target: Option<Target>,
    chosen: Vec<Chosen>,
    job: Option<Job<Result<Calibrated, String>>>,
    /// The best values so far, which outlast a stop.
    best: Arc<Mutex<Vec<f64>>>,
    outcome: Option<Result<Calibrated, String>>,
}

/// `compared` gives what the table is held against, in the scene as it starts.
pub fn show(
    ui: &mut Ui,
    world: &mut World,
    target: Target,
    overlays: &Overlays,
    compared: impl FnOnce(&Scene) -> Option<calibration::Target>,
) {
    if overlays.measured.is_empty() {
        return;
    }
    ui.collapsing(text!("calibration"), |ui| {
        world.resource_scope(|world, mut bench: Mut<Bench>| {
            if let Some((_, key)) = choices::parameter(ui, world, text!("calibration-choose")) {
                let mut chosen = if bench.target == Some(target) {
                    std::mem::take(&mut bench.chosen)
                } else {
                    Vec::new()
                };
                let scene = history::starting_scene(world);
                let (name, unit) = parameters::name_of(world, &scene, &key);
                chosen.retain(|each| each.key != key);
                chosen.push(Chosen { key, name, unit });
                *bench = Bench { target: Some(target), chosen, ..default() };
            }
            if bench.target != Some(target) {
                return drop(ui.weak(text!("calibration.help")));
            }
            bench.list(ui);
            let any = !bench.chosen.is_empty();
            if choices::start_or_stop(ui, &mut bench.job, "calibration-start", any) {
                bench.start(world, overlays, compared);
            }
            bench.report(ui, world);
        });
    });
}

impl Bench {
    fn list(&mut self, ui: &mut Ui) {
        let count = self.chosen.len();
        ui.horizontal_wrapped(|ui| {
            self.chosen.retain(|each| !ui.button(format!("{} ×", each.name)).clicked())
        });
        if self.chosen.len() != count {
            (self.job, self.best, self.outcome) = default();
        }
    }

    fn start(
        &mut self,
        world: &mut World,
        overlays: &Overlays,
        compared: impl FnOnce(&Scene) -> Option<calibration::Target>,
    ) {
        let experiment = Experiment::of(world);
        let Some((target, track)) = compared(&experiment.scene)
            .zip(overlays.measured_tracks().first())
            .map(|(target, track)| (target, track.within(overlays)))
        else {
            return Notice::complain(world, text!("sweep-not-at-start"));
        };
        (self.best, self.outcome) = default();
        let (keys, best): (Vec<String>, _) =
            (self.chosen.iter().map(|each| each.key.clone()).collect(), self.best.clone());
        self.job = Some(Job::start(async move |progress| {
            let calibration = Calibration::new(experiment.source(), &keys, target, track)
                .map_err(|error| error.cause)?;
            let outcome = calibration
                .solve(&|share, values| {
                    best.lock().iter_mut().for_each(|best| values.clone_into(best));
                    progress.report(share)
                })
                .await;
            if progress.is_wanted() {
                // A search that fails has no values to offer.
                best.lock().iter_mut().for_each(|best| best.clear());
            }
            if progress.is_wanted() { outcome } else { Err(text!("calibration-stopped")) }
        }));
    }

    fn report(&mut self, ui: &mut Ui, world: &mut World) {
        self.outcome = Job::collect(&mut self.job).or(self.outcome.take());
        let mut values = self.best.lock().map(|best| best.clone()).unwrap_or_default();
        if let Some(Ok(Calibrated { values: found, rms, warnings })) = &self.outcome {
            for (Chosen { name, unit, .. }, estimate) in self.chosen.iter().zip(found) {
                ui.label(text!("note-measure", name = name, value = estimate, unit = unit));
            }
            ui.small(text!("calibration-rms", rms = human(*rms, 3), unit = ""));
            warnings
                .iter()
                .for_each(|warning| drop(ui.colored_label(ui.visuals().error_fg_color, warning)));
            values = found.iter().map(|estimate| estimate.value).collect();
        } else {
            for (Chosen { name, unit, .. }, value) in self.chosen.iter().zip(&values) {
                ui.weak(text!(
                    "calibration-so-far",
                    name = name,
                    value = human(*value, 4),
                    unit = unit
                ));
            }
        }
        if let Some(Err(cause)) = &self.outcome {
            ui.colored_label(ui.visuals().error_fg_color, cause);
        }
        if self.job.is_none() && !values.is_empty() && button(ui, "calibration-use", true) {
            let settings: Vec<String> = self
                .chosen
                .iter()
                .zip(values)
                .map(|(each, value)| format!("{}={}", each.key, exact(value)))
                .collect();
            reopen_with(world, &settings);
        }
    }
}

/// Starts the scene afresh with these settings, as unsaved work on the same file.
fn reopen_with(world: &mut World, settings: &[String]) {
    let (source, path) = (
        Experiment::of(world).source().with(settings),
        world.resource::<Document>().origin.path.clone(),
    );
    match source.load() {
        Ok(scene)
            if document::open(
                world,
                scene.clone(),
                Origin { path, source: Some(source.clone()) },
            ) =>
        {
            world.resource_mut::<Document>().mark_edited()
        }
        Ok(_) => {}
        Err(error) => Notice::complain(world, error),
    }
}
