//! Figures to read.

use bevy::math::DVec2;
use bevy::prelude::*;
use bevy_egui::egui::{Grid, Label, Ui};

use crate::model::*;
use crate::physics::{ForceParts, PlacedLinks, Slot, SolverMemory, Totals};
use crate::text::{figure, human, text};

/// Rows of a label and a figure. The label is a message, whose `.help` is the tooltip.
pub fn table<'a>(ui: &mut Ui, name: &str, rows: impl IntoIterator<Item = (&'a str, String)>) {
    Grid::new(name).num_columns(2).min_col_width(104.0).min_row_height(15.0).show(ui, |ui| {
        for (message, figure) in rows {
            ui.weak(text!(message)).on_hover_text(text!(&format!("{message}.help")));
            ui.add(Label::new(figure).wrap());
            ui.end_row();
        }
    });
}

/// Leaves out a part that is only rounding beside `scale`.
pub fn pair(vector: DVec2, scale: f64, unit: &str) -> String {
    let part = |part: f64| human(if part.abs() > 1e-9 * scale { part } else { 0.0 }, 3);
    format!("({}, {}) {unit}", part(vector.x), part(vector.y))
}

pub fn totals(ui: &mut Ui, world: &mut World) {
    let (totals, clock) = (Totals::of(world), *world.resource::<Clock>());
    let walls = world.query::<&Outline>().iter(world).len();
    let links = world.query::<&Link>().iter(world).len();
    let counts = text!(
        "readout-counts.figure",
        balls = totals.balls,
        water = totals.water,
        links = links,
        walls = walls
    );
    let rows = [
        ("readout-counts", counts),
        ("readout-collisions", clock.collisions.to_string()),
        ("readout-kinetic", figure(totals.kinetic, "J")),
        ("readout-energy", figure(totals.energy(), "J")),
        (
            "readout-momentum",
            pair(totals.momentum, (2.0 * totals.mass * totals.kinetic).sqrt(), "kg·m/s"),
        ),
    ];
    table(ui, "totals", rows);
}

pub fn cost(ui: &mut Ui, world: &World) {
    let cost = text!(
        "readout-cost.figure",
        milliseconds = format!("{:.2}", 1e3 * world.resource::<Playback>().step_cost),
        substeps = world.resource::<SolverMemory>().substeps,
    );
    table(ui, "cost", [("readout-cost", cost)]);
}

/// Where the solver has given up accuracy for time in this run.
pub fn compromises(ui: &mut Ui, world: &World) {
    for compromise in world.resource::<SolverMemory>().compromises.iter() {
        ui.small(text!(compromise.key()));
    }
}

/// The net force on a ball, and its parts.
pub fn forces(ui: &mut Ui, world: &mut World, id: Id) {
    let mut balls = world.query::<(&Id, &MeanForce, &Slot)>();
    let Some((_, &net, &slot)) = balls.iter(world).find(|ball| *ball.0 == id) else { return };
    let parts = ForceParts::read(world, slot);
    let scale = parts.0.iter().map(|part| part.length()).fold(0.0, f64::max);
    let acting = Source::ALL.into_iter().filter(|&source| parts[source].length() > 1e-9 * scale);
    let rows = acting.map(|source| (source.message(), pair(parts[source], scale, "N")));
    table(ui, "forces", [("readout-net-force", pair(net.0, scale, "N"))].into_iter().chain(rows));
}

pub fn link(ui: &mut Ui, world: &mut World, id: Id) {
    let figures = |In(id): In<Id>, links: PlacedLinks| {
        let placed = links.placed(1.0).find(|placed| placed.link.id == id)?;
        if placed.link.kind.is_joint() {
            let travel = if placed.link.kind == LinkKind::Slider {
                ("readout-travel", figure(placed.stretch(), "m"))
            } else {
                ("readout-turned", figure(placed.angle().to_degrees(), "°"))
            };
            let force = placed.reaction.truncate();
            return Some([
                travel,
                ("readout-joint-force", pair(force, force.length(), "N")),
                ("readout-joint-torque", figure(placed.reaction.z, "N·m")),
            ]);
        }
        Some([
            ("readout-length", figure(placed.length(), "m")),
            ("readout-tension", figure(placed.tension, "N")),
            ("readout-stored", figure(placed.energy(), "J")),
        ])
    };
    table(
        ui,
        "link",
        world.run_system_cached_with(figures, id).ok().flatten().into_iter().flatten(),
    );
}
