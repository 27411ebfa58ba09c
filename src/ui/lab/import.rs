//! Shows how a measured table was read, and asks which columns to lay over the plot.

use std::path::Path;

use bevy::prelude::*;
use bevy_egui::egui::{Grid, Ui};

use crate::editor::{self, Notice};
use crate::lab::names::with_unit;
use crate::lab::table::{Choice, Table};
use crate::text::{human, text};
use crate::ui::Dialog;
use crate::ui::widgets::button;

const SHOWN_VALUES: usize = 4;

#[derive(Clone, Copy, PartialEq)]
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
    choice: Choice,
}

pub fn open(world: &mut World, path: &Path, destination: Destination) {
    match Table::open(path) {
        Ok(table) => {
            let choice = table.suggestion(destination.units);
            world.insert_resource(Dialog::Import(Import { table, destination, choice }));
        }
        Err(error) => Notice::complain(world, error),
    }
}

impl Import {
    /// Returns whether it is finished.
    pub fn show(&mut self, ui: &mut Ui, world: &mut World) -> bool {
        Grid::new("columns").striped(true).show(ui, |ui| {
            for (index, column) in self.table.columns.iter().enumerate() {
                let Choice { x, y, error } = &mut self.choice;
                ui.radio_value(x, index, "x");
                if ui.checkbox(&mut y.contains(&index), "y").clicked()
                    && y.extract_if(.., |column| *column == index).count() == 0
                {
                    y.push(index);
                }
                if ui.checkbox(&mut (*error == Some(index)), text!("column-of-errors")).clicked() {
                    *error = (*error != Some(index)).then_some(index);
                }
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
        self.table
            .notes_on_units(&self.choice, units)
            .into_iter()
            .for_each(|note| drop(ui.label(note)));
        let tracks = self.table.tracks(&self.choice, units);
        let count: usize = tracks.iter().map(|track| track.points.len()).sum();
        ui.label(text!("import-count", count = count));
        button(ui, "lay-over", count > 0)
            && editor::edit_lab(world, |lab| {
                let overlays = match self.destination.target {
                    Target::Plot(index) => lab.plots.get_mut(index).map(|plot| &mut plot.overlays),
                    Target::Sweep => lab.sweep.as_mut().map(|plan| &mut plan.overlays),
                };
                overlays.into_iter().for_each(|overlays| overlays.lay_tracks(tracks.clone()));
            })
    }
}
