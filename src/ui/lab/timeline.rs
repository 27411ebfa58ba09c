//! The bar along the bottom, which goes back in time.

use bevy::prelude::*;
use bevy_egui::egui::{Slider, Ui};

use super::seconds;
use crate::editor::timeline::{self, BUDGET_BYTES, Timeline};
use crate::model::{Clock, Playback};
use crate::text::text;
use crate::ui::toolbar::button;

pub fn show(ui: &mut Ui, world: &mut World) {
    let (timeline, now) = (world.resource::<Timeline>(), world.resource::<Clock>().time);
    if timeline.too_large {
        return drop(ui.weak(text!("timeline-too-large", budget = BUDGET_BYTES >> 20)));
    }
    let (span, mut time) = (timeline.span(), timeline.sought.unwrap_or(now));
    let help = text!(
        "timeline.help",
        used = timeline.bytes().div_ceil(1 << 20),
        budget = BUDGET_BYTES >> 20
    );
    let [start, end] = span.unwrap_or([now, 2.0 * now + 1.0]);
    ui.horizontal(|ui| {
        if button(ui, "step-back", time > start) {
            timeline::step_back(world);
        }
        if button(ui, "step-on", true) {
            world.resource_mut::<Playback>().step_once();
        }
        ui.spacing_mut().slider_width = (ui.available_width() - 86.0).max(40.0);
        let slider = Slider::new(&mut time, start..=end)
            .show_value(false)
            .smart_aim(false)
            .trailing_fill(true);
        let response = ui.add_enabled(span.is_some(), slider);
        let label = ui.label(seconds(time));
        if response.changed() && response.interact_pointer_pos().is_some() {
            timeline::rewind(world, time);
        }
        response.labelled_by(label.id).on_hover_text(help);
    });
}
