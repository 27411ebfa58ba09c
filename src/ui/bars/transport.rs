//! The bar along the bottom: play, step, reset, the timeline and the speed.

use bevy::prelude::*;
use bevy_egui::egui::containers::menu::{MenuButton, MenuConfig};
use bevy_egui::egui::{self, Align, Frame, Label, PopupCloseBehavior, RichText, Slider, Ui};

use crate::editor::timeline::{self, BUDGET_BYTES, Timeline};
use crate::editor::{self, Edit, history};
use crate::measure::Imbalance;
use crate::model::{Clock, Match, Playback, ViewSettings};
use crate::physics::SolverMemory;
use crate::render::palette::mix;
use crate::text::{clock_reading, duration, human, text};
use crate::tools::{Command, Layout, Panel};
use crate::ui::theme::{self, UNIT, color};
use crate::ui::widgets::{self, Form, IconButton, button, command_button};

pub fn show(ui: &mut Ui, world: &mut World) {
    let (is_paused, is_wide) = (world.resource::<Playback>().paused, !crate::ui::is_narrow(ui));
    ui.horizontal_centered(|ui| {
        if !is_wide {
            ui.spacing_mut().item_spacing.x = 2.0;
        }
        command_button(ui, world, Command::Reset, |button| button.captioned(is_wide));
        command_button(ui, world, Command::StepBack, |button| button);
        command_button(ui, world, Command::PlayOrPause, |button| {
            button.named(if is_paused { "play" } else { "pause" }).side(4.5 * UNIT).filled(true)
        });
        command_button(ui, world, Command::Step, |button| button);
        ui.with_layout(egui::Layout::right_to_left(Align::Center), |ui| {
            if world.resource::<Layout>().presenting {
                command_button(ui, world, Command::Present, |button| {
                    button.named("leave").captioned(is_wide).on(true)
                });
            } else if is_wide
                && !world.resource::<Layout>().embedded
                && world.resource::<Match>().is_none()
            {
                set_up_or_run(ui, world);
            }
            speed(ui, world);
            doubts(ui, world);
            time(ui, world);
        });
    });
}

/// Says whether an edit would change what Reset goes back to. It keeps one width, so that the timeline holds still.
pub fn set_up_or_run(ui: &mut Ui, world: &mut World) {
    let (is_at_start, palette) = (history::is_at_start(world), theme::palette(ui));
    if button(ui, "start-from-here", !is_at_start) {
        history::start_from_here(world);
    }
    let (message, hue) = if is_at_start { ("at-set-up", 2) } else { ("in-run", 1) };
    let ink = color(palette.of_hue(hue));
    Frame::new().fill(color(mix(palette.panel, palette.of_hue(hue), 0.16))).corner_radius(12).show(
        ui,
        |ui| {
            let label = Label::new(theme::bold(text!(message), theme::SMALL).color(ink));
            ui.add_sized([8.0 * UNIT, 3.0 * UNIT], label)
                .on_hover_text(text!(&format!("{message}.help")));
        },
    );
}

fn speed(ui: &mut Ui, world: &mut World) {
    let view = *world.resource::<ViewSettings>();
    let label = if view.speed < 1e3 {
        format!("{}×", human(view.speed, 3))
    } else {
        format!("{}/s", duration(view.speed))
    };
    let stays_open = MenuConfig::new().close_behavior(PopupCloseBehavior::CloseOnClickOutside);
    let (response, _) = MenuButton::new(label).config(stays_open).ui(ui, |ui| {
        ui.set_width(330.0);
        ui.reset_style();
        widgets::view(ui, world, Form::of(world), &["speed"]);
        ui.horizontal(|ui| {
            for speed in [0.1, 0.25, 0.5, 1.0, 2.0, 5.0].into_iter().filter(|_| view.speed < 1e3) {
                if ui.selectable_label(view.speed == speed, format!("{speed}×")).clicked() {
                    editor::edit(world, Edit::View(ViewSettings { speed, ..view }));
                }
            }
        });
    });
    response.on_hover_text(text!("view-speed.help"));
}

/// A sign that the solver has given up accuracy for time, or that the ledger does not close. Its panel says more.
fn doubts(ui: &mut Ui, world: &mut World) {
    let is_doubted = world.resource::<SolverMemory>().compromises.iter().next().is_some()
        || Imbalance::so_far(world).is_some();
    let sign = IconButton::new("approximate")
        .tint(theme::palette(ui).instrument)
        .captioned(ui.available_width() > 400.0);
    if is_doubted && sign.clicked(ui) {
        world.resource_mut::<Layout>().panel = Some(Panel::Ledger);
    }
}

fn time(ui: &mut Ui, world: &mut World) {
    let (timeline, now) = (world.resource::<Timeline>(), world.resource::<Clock>().time);
    let (span, mut time) = (timeline.span(), timeline.sought.unwrap_or(now));
    let label = ui.add_sized(
        [if crate::ui::is_narrow(ui) { 8.0 } else { 11.0 } * UNIT, 3.0 * UNIT],
        Label::new(theme::bold(clock_reading(time), theme::BODY)),
    );
    if timeline.too_large {
        let words = RichText::new(text!("timeline-too-large", budget = BUDGET_BYTES >> 20));
        return drop(ui.add(Label::new(words.weak()).truncate()));
    }
    let help = text!(
        "timeline.help",
        used = timeline.bytes().div_ceil(1 << 20),
        budget = BUDGET_BYTES >> 20
    );
    let [start, end] = span.unwrap_or([now, 2.0 * now + 1.0]);
    ui.spacing_mut().slider_width = (ui.available_width() - UNIT).max(2.0 * UNIT);
    ui.visuals_mut().selection.bg_fill = color(theme::palette(ui).accent);
    let slider =
        Slider::new(&mut time, start..=end).show_value(false).smart_aim(false).trailing_fill(true);
    let response = ui.add_enabled(span.is_some(), slider);
    if response.changed() && response.interact_pointer_pos().is_some() {
        timeline::rewind(world, time);
    }
    response.labelled_by(label.id).on_hover_text(help);
}
