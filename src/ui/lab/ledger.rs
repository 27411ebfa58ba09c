//! The tab of the energy ledger.

use bevy::prelude::*;
use bevy_egui::egui::{Grid, Rect, Sense, Ui, vec2};

use crate::editor;
use crate::lab::names;
use crate::measure::Imbalance;
use crate::model::{Account, Id, InstrumentKind, Lab, Ledger, Plot, Quantity, Rgb, Subject};
use crate::physics::Totals;
use crate::text::{human, text};
use crate::tools::{Layout, Panel};
use crate::ui::theme::{self, color};
use crate::ui::widgets::{button, readouts, section};

const BAR_WIDTH: f32 = 80.0;

pub fn show(ui: &mut Ui, world: &mut World) {
    let palette = theme::palette(ui);
    if let Some(imbalance) = Imbalance::so_far(world) {
        ui.colored_label(color(palette.alarm), imbalance.to_string());
    }
    readouts::compromises(ui, world);
    let (totals, ledger) = (Totals::of(world), *world.resource::<Ledger>());
    let accounts = |losses: bool| {
        let chosen = Account::ALL.into_iter().filter(move |account| account.is_loss() == losses);
        // The accounts of what few scenes have are listed once they hold something.
        let chosen = chosen.filter(|&account| {
            (account as usize) < Account::Wind as usize
                || ledger.work[account] != 0.0
                || account == Account::Hand
        });
        chosen.map(move |account| (account.key(), ledger.entry(account))).collect::<Vec<_>>()
    };
    let fields: Vec<Id> =
        world.resource::<Lab>().of_kind(InstrumentKind::Field).map(|each| each.id).collect();
    let fields: Vec<_> = fields
        .into_iter()
        .map(|id| (names::of_subject(world, Subject::Field(id)), ledger.work_of_field(id)))
        .collect();
    let error = ledger.error(totals.energy());
    let groups = [
        ("ledger-began", vec![("opening", ledger.opening)], palette.link),
        ("ledger-given", accounts(false), palette.of_hue(2)),
        ("ledger-taken", accounts(true), palette.of_hue(1)),
        (
            "ledger-now",
            vec![("kinetic", totals.kinetic), ("potential", totals.potential)],
            palette.accent,
        ),
        ("ledger-left", vec![("error", error)], palette.alarm),
    ];
    let greatest = groups
        .iter()
        .flat_map(|group| &group.1)
        .map(|entry| entry.1.abs())
        .fold(f64::MIN_POSITIVE, f64::max);
    Grid::new("ledger").min_row_height(17.0).min_col_width(84.0).show(ui, |ui| {
        for (heading, entries, hue) in &groups {
            ui.label(theme::bold(text!(heading), theme::BODY));
            ui.end_row();
            for &(key, joules) in entries {
                ui.weak(text!(&format!("quantity-{key}")))
                    .on_hover_text(text!(&format!("quantity-{key}.help")));
                // What is only rounding beside the rest is shown as nothing.
                let joules = if joules.abs() > 1e-12 * greatest { joules } else { 0.0 };
                ui.label(format!("{} J", human(joules, 4)));
                bar(ui, joules.abs() / greatest, *hue);
                ui.end_row();
                for (name, joules) in fields.iter().filter(|_| key == Account::Fields.key()) {
                    ui.weak(format!("    {name}"));
                    ui.label(format!("{} J", human(*joules, 4)));
                    bar(ui, (joules.abs() / greatest).min(1.0), *hue);
                    ui.end_row();
                }
            }
        }
    });
    let peak_kinetic = ledger.peak_kinetic.max(totals.kinetic);
    if peak_kinetic > 0.0 {
        let share = Ledger { peak_kinetic, ..ledger }.share_of(error.abs());
        ui.small(text!(
            "ledger-share",
            percent = human(if share > 1e-12 { 100.0 * share } else { 0.0 }, 2)
        ));
    }
    if button(ui, "plot-ledger", true) {
        let used = Account::ALL
            .into_iter()
            .filter(|&account| ledger.work[account].abs() > 1e-9 * greatest)
            .map(Account::key);
        let y = ["kinetic", "potential"]
            .into_iter()
            .chain(used)
            .chain(["error"])
            .map(Quantity::of_world)
            .collect();
        editor::edit_lab(world, |lab| {
            lab.plots.insert(0, Plot { title: text!("tab-ledger"), y, ..default() })
        });
        world.resource_mut::<Layout>().panel = Some(Panel::Plots);
    }
    section(ui, "heading-totals", true, |ui| readouts::totals(ui, world));
}

fn bar(ui: &mut Ui, share: f64, hue: Rgb) {
    let (room, _) = ui.allocate_exact_size(vec2(BAR_WIDTH, 10.0), Sense::hover());
    let filled = Rect::from_min_size(room.min, room.size() * vec2(share as f32, 1.0));
    ui.painter().rect_filled(filled, 2.0, color(hue));
}
