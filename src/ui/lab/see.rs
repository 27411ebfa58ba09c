//! The tab of arrows, trails and instruments.

use bevy::prelude::*;
use bevy_egui::egui::{Button, RichText, Ui};

use crate::model::{Clock, InstrumentKind, Lab};
use crate::text::{readable, text};
use crate::tools::{self, Tool};
use crate::ui::fields::Form;
use crate::ui::inspector::{section, view};
use crate::ui::toolbar::{button, message_of};

const ARROWS: [&str; 6] = [
    "arrows.velocity",
    "arrows.momentum",
    "arrows.acceleration",
    "arrows.force",
    "arrows.free_body",
    "arrows.scale",
];
const MARKS: [&str; 6] =
    ["trails", "strobe", "trail_seconds", "strobe_seconds", "center_of_mass", "speed_colors"];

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
    section(ui, "heading-arrows", true, |ui| {
        ARROWS.into_iter().for_each(|key| view(ui, world, form, key))
    });
    section(ui, "heading-marks", true, |ui| {
        MARKS.into_iter().for_each(|key| view(ui, world, form, key))
    });
    section(ui, "heading-instruments", true, |ui| instruments(ui, world));
    section(ui, "heading-stopwatch", true, |ui| stopwatch(ui, world));
}

fn instruments(ui: &mut Ui, world: &mut World) {
    let all = world.resource::<Lab>().instruments.clone();
    ui.horizontal(|ui| {
        for tool in InstrumentKind::ALL.map(Tool::Instrument) {
            let button =
                Button::new(text!(message_of(tool))).selected(*world.resource::<Tool>() == tool);
            if ui.add(button).on_hover_text(text!(&format!("{}.help", message_of(tool)))).clicked()
            {
                world.insert_resource(tool);
            }
        }
        if button(ui, "clear-instruments", !all.is_empty()) {
            all.iter().for_each(|instrument| tools::remove_instrument(world, instrument.id));
        }
    });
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
        ui.label(RichText::new(seconds(reading.unwrap_or_default())).size(20.0));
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
    if time == 0.0 || (0.01..1e6).contains(&time.abs()) {
        format!("{time:.3} s")
    } else {
        format!("{} s", readable(time, 5))
    }
}
