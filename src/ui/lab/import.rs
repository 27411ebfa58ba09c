//! Shows how a measured table was read, and asks which columns to lay over the plot.

use std::path::Path;

use bevy::prelude::*;
use bevy_egui::egui::{Grid, Ui};

use super::sweep::Bench;
use crate::editor::{self, Notice};
use crate::lab::names::with_unit;
use crate::lab::table::{Conversion, Table};
use crate::model::Overlays;
use crate::text::{human, text};
use crate::ui::Dialog;
use crate::ui::widgets::button;

const SHOWN_VALUES: usize = 4;

#[derive(Clone, Copy)]
pub enum Target {
    Plot(usize),
    Sweep,
}

#[derive(Clone, Copy)]
pub struct Destination {
    pub target: Target,
    /// Of its x and its y.
    pub units: [&'static str; 2],
}

pub struct Import {
    table: Table,
    destination: Destination,
    columns: [usize; 2],
}

pub fn open(world: &mut World, path: &Path, destination: Destination) {
    match Table::open(path) {
        Ok(table) => {
            // The first columns whose units suit the axes, or else the first two.
            let suits = |index: &usize, axis: usize| {
                matches!(
                    Conversion::between(&table.columns[*index].unit, destination.units[axis]),
                    Conversion::By(_)
                )
            };
            let x = (0..table.columns.len()).find(|index| suits(index, 0)).unwrap_or(0);
            let y = (0..table.columns.len())
                .find(|index| *index != x && suits(index, 1))
                .unwrap_or(usize::from(x == 0));
            world.insert_resource(Dialog::Import(Import { table, destination, columns: [x, y] }));
        }
        Err(error) => Notice::complain(world, error),
    }
}

impl Import {
    /// Returns whether it is finished.
    pub fn show(&mut self, ui: &mut Ui, world: &mut World) -> bool {
        Grid::new("columns").striped(true).show(ui, |ui| {
            for (index, column) in self.table.columns.iter().enumerate() {
                ui.radio_value(&mut self.columns[0], index, "x");
                ui.radio_value(&mut self.columns[1], index, "y");
                ui.label(with_unit(
                    &crate::scene::excerpt(&column.name),
                    &crate::scene::excerpt(&column.unit),
                ));
                let values: Vec<_> = column
                    .values
                    .iter()
                    .flatten()
                    .take(SHOWN_VALUES)
                    .map(|&value| human(value, 4))
                    .collect();
                ui.weak(values.join("   ") + "   …");
                ui.end_row();
            }
        });
        ui.separator();
        let units = self.destination.units;
        for (axis, name) in ["x", "y"].into_iter().enumerate() {
            let unit = &self.table.columns[self.columns[axis]].unit;
            let conversion = Conversion::between(unit, units[axis]);
            let message = match conversion {
                Conversion::By(1.0) => continue,
                Conversion::By(_) => "unit-converted",
                Conversion::Unstated => "unit-unstated",
                Conversion::Unknown => "unit-unknown",
                Conversion::Unlike => "unit-unlike",
            };
            ui.label(text!(
                message,
                axis = name,
                unit = unit,
                wanted = units[axis],
                factor = human(conversion.factor(), 4)
            ));
        }
        if let Some(note) = &self.table.note {
            ui.label(note);
        }
        let measured = self.table.points(self.columns, units);
        ui.label(text!("import-count", count = measured.len()));
        if !button(ui, "lay-over", !measured.is_empty()) {
            return false;
        }
        let lay = |overlays: &mut Overlays| (overlays.measured, overlays.offset) = (measured, 0.0);
        match self.destination.target {
            Target::Plot(index) => {
                editor::edit_lab(world, |lab| {
                    if let Some(plot) = lab.plots.get_mut(index) {
                        lay(&mut plot.overlays);
                    }
                });
            }
            Target::Sweep => lay(&mut world.resource_mut::<Bench>().overlays),
        }
        true
    }
}
