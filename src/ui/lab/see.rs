//! The tab of arrows, trails and the stopwatch.

use bevy::prelude::*;
use bevy_egui::egui::Ui;

use crate::model::Clock;
use crate::text::{duration, text};
use crate::ui::theme;
use crate::ui::widgets::{Form, button, section, view};

const ARROWS: [&str; 6] = [
    "arrows.velocity",
    "arrows.momentum",
    "arrows.acceleration",
    "arrows.force",
    "arrows.free_body",
    "arrows.scale",
];
const MARKS: [&str; 5] = ["trails", "strobe", "trail_seconds", "strobe_seconds", "center_of_mass"];
const LOOKS: [&str; 5] = ["names", "grid", "speed_colors", "strain", "follow_center"];

/// It reads the scene's clock, so it is right in slow motion and after a rewind.
#[derive(Resource, Default)]
pub struct Stopwatch {
    started: Option<f64>,
    stopped: Option<f64>,
    laps: Vec<f64>,
}

impl Stopwatch {
    pub fn reading(&self, clock: &Clock) -> Option<f64> {
        Some(self.stopped.unwrap_or(clock.time) - self.started?)
    }
}

pub fn show(ui: &mut Ui, world: &mut World, form: Form) {
    section(ui, "heading-arrows", true, |ui| view(ui, world, form, &ARROWS));
    section(ui, "heading-fields", true, |ui| {
        view(ui, world, form, &["field_arrows", "equipotentials"])
    });
    section(ui, "heading-marks", true, |ui| view(ui, world, form, &MARKS));
    section(ui, "heading-stopwatch", true, |ui| stopwatch(ui, world));
    section(ui, "heading-look", true, |ui| view(ui, world, form, &LOOKS));
}

fn stopwatch(ui: &mut Ui, world: &mut World) {
    let (clock, mut watch) = (*world.resource::<Clock>(), world.resource_mut::<Stopwatch>());
    let (reading, is_running) =
        (watch.reading(&clock), watch.started.is_some() && watch.stopped.is_none());
    ui.horizontal(|ui| {
        if button(ui, if is_running { "watch-stop" } else { "watch-start" }, true) {
            if is_running {
                watch.stopped = Some(clock.time);
            } else {
                (watch.started, watch.stopped) =
                    (Some(clock.time - reading.unwrap_or_default()), None);
            }
        }
        if button(ui, "watch-lap", is_running) {
            watch.laps.extend(reading);
        }
        if button(ui, "watch-zero", reading.is_some()) {
            *watch = Stopwatch::default();
        }
        ui.label(theme::bold(seconds(reading.unwrap_or_default()), theme::TITLE));
    });
    let before = [0.0].iter().chain(&watch.laps);
    for (number, (lap, before)) in (1..).zip(watch.laps.iter().zip(before)) {
        ui.small(text!(
            "watch-lap-time",
            number = number,
            time = seconds(*lap),
            lap = seconds(lap - before)
        ));
    }
}

pub fn seconds(time: f64) -> String {
    if time == 0.0 || (0.01..7200.0).contains(&time) {
        format!("{time:.3} s")
    } else {
        duration(time)
    }
}
