//! The inspector's parts for a bottle and for water.

use bevy::prelude::*;
use bevy_egui::egui::{self, Ui};
use egui_plot::{Line, Plot, PlotPoints};

use super::fields::Form;
use super::inspector::{changed, section, view};
use super::readouts::{pair, table};
use super::theme;
use crate::editor::{self, Edit, Rework};
use crate::kernels::polygon;
use crate::measure::{Axes, Gauge, Recording};
use crate::model::*;
use crate::physics::WaterFigures;
use crate::render::palette;
use crate::scene::field::Section;
use crate::scene::filling::Contents;
use crate::text::{brief, rounded, text};

/// The keys of the world that belong with water.
pub const WATER_KEYS: [&str; 2] = ["viscosity", "thickness"];
const PLOTTED_STEPS: usize = 900;
const FIRST_KEYS: [&str; 4] = ["size", "sealed", "max_tilt", "tilt_rate"];
const BEAD_KEYS: [&str; 2] = ["bead_radius", "bead_restitution"];
const OTHER_KEYS: [&str; 6] = ["name", "shape", "free", "mass", "restitution", "friction"];

/// The selected bottle, or else the first.
pub fn bottle(ui: &mut Ui, world: &mut World, form: Form) {
    let (selected, time) = (world.resource::<Selection>().0, world.resource::<Clock>().time);
    let mut bottles = world.query::<(&Rank, &Bottle, &Reaction)>();
    let shown = bottles
        .iter(world)
        .min_by_key(|&(rank, bottle, _)| (bottle.id.map(Item::Bottle) != selected, *rank));
    let Some((bottle, reaction)) = shown.map(|(_, bottle, reaction)| (bottle.clone(), *reaction))
    else {
        return;
    };
    let gauge = Gauge::of(&bottle, time, world.query::<(&Position, &Parcel)>().iter(world));
    ui.push_id(bottle.id, |ui| {
        section(ui, "heading-bottle", true, |ui| {
            readouts(ui, world, &bottle, &gauge, reaction);
            plot(ui, world);
            settings(ui, world, form, bottle, &gauge);
        });
    });
}

fn readouts(ui: &mut Ui, world: &World, bottle: &Bottle, gauge: &Gauge, reaction: Reaction) {
    let (time, thickness) =
        (world.resource::<Clock>().time, world.resource::<WorldSettings>().thickness);
    let angle = bottle.place(time).z;
    let mut rows = vec![("readout-angle", format!("{:.1}°, {angle:.3} rad", angle.to_degrees()))];
    if let Some(centre) = gauge.centre {
        let [left, right] = gauge.heights.map(|height| brief(rounded(height, 3)));
        rows.push(("readout-water-centre", pair(centre, 1e5 * bottle.size.y, "m")));
        rows.push(("readout-heights", text!("readout-heights.figure", left = left, right = right)));
    }
    rows.push(("readout-burden", pair(reaction.force, 1e5 * reaction.force.length(), "N")));
    rows.push(("readout-torque", format!("{} N·m", brief(reaction.torque))));
    if gauge.filled > 0.0 {
        let (mass, share) =
            (WATER_DENSITY * thickness * gauge.spilled, 100.0 * gauge.spilled / gauge.filled);
        rows.push(("readout-spilled", format!("{} kg, {share:.1}%", brief(mass))));
    }
    table(ui, "bottle", rows);
}

fn plot(ui: &mut Ui, world: &World) {
    let trace = world.resource::<Recording>().traces.get(&Axes::KINETIC);
    let past = trace.map_or(&[][..], |trace| trace.until(world.resource::<Clock>().time));
    let points: PlotPoints = past[past.len().saturating_sub(PLOTTED_STEPS)..]
        .iter()
        .map(|sample| sample.point.to_array())
        .collect();
    ui.weak(text!("plot-kinetic"));
    Plot::new("kinetic")
        .height(84.0)
        .include_y(0.0)
        .y_axis_min_width(44.0)
        .sense(egui::Sense::hover())
        .allow_scroll(false)
        .allow_zoom(false)
        .show(ui, |plot| plot.line(Line::new("", points).color(theme::color(palette::ACCENT))));
}

fn settings(ui: &mut Ui, world: &mut World, form: Form, mut bottle: Bottle, gauge: &Gauge) {
    let outline = bottle.outline(world.resource::<Clock>().time);
    let mut balls = world.query::<(&Position, &Roles)>();
    let beads =
        balls.iter(world).filter(|(at, roles)| !roles.pinned && polygon::contains(&outline, at.0));
    let held = Contents {
        fill: rounded(gauge.filled / polygon::area(&outline), 4).min(1.0),
        particles: (gauge.particles > 0).then_some(gauge.particles),
        beads: beads.count() as u64,
    };
    let form =
        Form { mass: bottle.shell(world.resource::<WorldSettings>().thickness).mass, ..form };
    let (mut contents, mut tuned) = (held, false);
    let shown = contents.fields().into_iter().filter(|field| field.slot.get().is_some());
    let refilled = changed(ui, world, form, shown);
    let mut show = |ui: &mut Ui, world: &mut World, keys: &[&str]| {
        tuned |= changed(
            ui,
            world,
            form,
            bottle.fields().into_iter().filter(|field| keys.contains(&field.key)),
        );
    };
    show(ui, world, if held.beads > 0 { &BEAD_KEYS } else { &[] });
    show(ui, world, &FIRST_KEYS);
    ui.collapsing(text!("heading-more"), |ui| {
        show(ui, world, &OTHER_KEYS);
        show(ui, world, if held.beads > 0 { &[] } else { &BEAD_KEYS });
    });
    if refilled || tuned {
        // A little water gets few particles, so that they stay as large and the step as cheap.
        if contents.fill != held.fill && held.fill > 0.0 {
            contents.particles = held
                .particles
                .map(|count| (count as f64 * contents.fill / held.fill).round().max(1.0) as u64);
        }
        editor::edit(
            world,
            Edit::Rework(Rework::Bottle(Box::new(bottle), refilled.then_some(contents))),
        );
    }
}

pub fn water(ui: &mut Ui, world: &mut World, form: Form) {
    if world.query::<&Parcel>().iter(world).len() == 0 {
        return;
    }
    section(ui, "heading-water", true, |ui| {
        let mut settings = *world.resource::<WorldSettings>();
        if changed(
            ui,
            world,
            form,
            settings.fields().into_iter().filter(|field| WATER_KEYS.contains(&field.key)),
        ) {
            editor::edit(world, Edit::World(settings));
        }
        view(ui, world, form, "water");
        let figures = WaterFigures::of(world).into_iter().flat_map(|figures| {
            [
                ("readout-sound", format!("{} m/s", brief(figures.sound))),
                ("readout-viscosity", format!("{} Pa·s", brief(figures.viscosity))),
            ]
        });
        table(ui, "water", figures);
    });
}
