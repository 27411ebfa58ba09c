//! Chooses what is laid over a chart.

use bevy::math::DVec2;
use bevy::prelude::*;
use bevy_egui::egui::{DragValue, Ui};

use super::choices;
use super::import::{Destination, Target};
use crate::formula::Vocabulary;
use crate::lab::chart::Chart;
use crate::lab::names;
use crate::measure::{curve, fit};
use crate::model::{Fit, Overlays};
use crate::text::text;
use crate::ui::Dialog;
use crate::ui::widgets::button;

pub fn show(
    ui: &mut Ui,
    world: &mut World,
    overlays: &mut Overlays,
    chart: &Chart,
    target: Target,
) {
    formula(ui, world, &mut overlays.formula);
    fit(ui, world, overlays);
    let whole = DVec2::from(
        chart.series.first().and_then(|series| curve::range(&series.points)).unwrap_or([0.0, 1.0]),
    );
    ui.horizontal(|ui| {
        let mut ends = overlays.stretch.unwrap_or(whole);
        if choices::number(ui, world, "stretch-from", &mut ends.x)
            | choices::number(ui, world, "stretch-to", &mut ends.y)
        {
            overlays.stretch = Some(ends);
        }
        if button(ui, "stretch-all", overlays.stretch.is_some()) {
            overlays.stretch = None;
        }
    });
    ui.horizontal(|ui| {
        if button(ui, "open-table", true) {
            let units = [chart.x_unit, chart.series.first().map_or("", |series| series.unit)];
            world.insert_resource(Dialog::open_table(world, Destination { target, units }));
        }
        if !overlays.measured.is_empty() && button(ui, "remove-table", true) {
            overlays.lay_tracks(Vec::new());
        }
    });
    if !overlays.measured.is_empty() {
        ui.horizontal(|ui| {
            choices::number(ui, world, "plot-offset", &mut overlays.offset);
            let nudge = DragValue::new(&mut overlays.offset)
                .speed((whole.y - whole.x) / 500.0)
                .max_decimals(12);
            ui.add(nudge.custom_formatter(|_, _| text!("offset-drag")));
        });
    }
}

fn formula(ui: &mut Ui, world: &World, formula: &mut String) {
    let vocabulary = Vocabulary {
        variables: Vocabulary::OF_PLOT,
        constants: world.resource(),
        gravity: Some(0.0),
    };
    let typed = choices::formula(ui, ("plot-formula", formula.clone()), &vocabulary, |typed| {
        vocabulary.read(typed).err()
    });
    *formula = typed.unwrap_or(formula.clone());
}

fn fit(ui: &mut Ui, world: &World, overlays: &mut Overlays) {
    const FITS: [(Fit, &str); 7] = [
        (Fit::None, "fit-none"),
        (Fit::Line, "fit-line"),
        (Fit::Parabola, "fit-parabola"),
        (Fit::DampedCosine, "fit-damped-cosine"),
        (Fit::Exponential, "fit-exponential"),
        (Fit::PowerLaw, "fit-power-law"),
        (Fit::Formula, "fit-own"),
    ];
    ui.horizontal_wrapped(|ui| {
        ui.label(text!("plot-fit")).on_hover_text(text!("plot-fit.help"));
        for (fit, message) in FITS {
            ui.selectable_value(&mut overlays.fit, fit, text!(message));
        }
    });
    if overlays.fit == Fit::Formula {
        let known @ (constants, gravity) = names::known(world);
        let vocabulary =
            Vocabulary { variables: Vocabulary::OF_PLOT, constants, gravity: Some(gravity) };
        let Overlays { fit_formula, guesses, .. } = overlays;
        let typed =
            choices::formula(ui, ("plot-fit_formula", fit_formula.clone()), &vocabulary, |typed| {
                fit::Law::read(typed, guesses, known).err()
            });
        *fit_formula = typed.unwrap_or(fit_formula.clone());
        let typed = choices::formula(ui, ("plot-guesses", guesses.clone()), &vocabulary, |typed| {
            fit::guesses(typed, gravity).err()
        });
        *guesses = typed.unwrap_or(guesses.clone());
    }
    if overlays.fit != Fit::None {
        ui.horizontal(|ui| {
            choices::tick(ui, "plot-residuals", &mut overlays.residuals);
            if !overlays.measured.is_empty() {
                choices::tick(ui, "plot-fit_measured", &mut overlays.fit_measured);
            }
        });
    }
}
