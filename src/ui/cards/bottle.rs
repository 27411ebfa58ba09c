//! The options and the readings of a bottle, and of water.

use bevy::prelude::*;
use bevy_egui::egui::{self, Ui};
use egui_plot::{Line, Plot, PlotPoints};

use crate::editor::{self, Edit, Rework};
use crate::kernels::polygon;
use crate::measure::{Axes, Gauge, Recording};
use crate::model::*;
use crate::physics::sound_speed;
use crate::scene::field::Section;
use crate::scene::filling::Contents;
use crate::text::{figure, human, rounded, text};
use crate::ui::theme;
use crate::ui::widgets::readouts::{pair, table};
use crate::ui::widgets::{Form, changed, first_and_more, only, section, view};

/// The keys of the world that belong with water.
pub const WATER_KEYS: [&str; 6] =
    ["viscosity", "water_slips", "thickness", "surface_tension", "contact_angle", "air_pressure"];
const PLOTTED_STEPS: usize = 900;
const BEAD_KEYS: [&str; 2] = ["bead_radius", "bead_restitution"];
/// Those of a free bottle's motion, and of a held one's.
const FLIGHT_KEYS: [&str; 4] = ["position", "angle", "velocity", "spin"];
const SCRIPT_KEYS: [&str; 7] =
    ["position", "angle", "shake.amplitude", "shake.frequency", "shake.until", "tilt", "poses"];

pub fn show(ui: &mut Ui, world: &mut World, form: Form, id: Id) {
    let mut bottles = world.query::<(&Bottle, &Reaction)>();
    let found = bottles.iter(world).find(|(bottle, _)| bottle.id == Some(id));
    let Some((bottle, reaction)) = found.map(|(bottle, reaction)| (bottle.clone(), *reaction))
    else {
        return;
    };
    let time = world.resource::<Clock>().time;
    let gauge = Gauge::of(&bottle, time, world.query::<(&Position, &Parcel)>().iter(world));
    settings(ui, world, form, bottle.clone(), &gauge);
    section(ui, "heading-motion", false, |ui| {
        let (mut moved, keys) =
            (bottle.clone(), if bottle.free { &FLIGHT_KEYS[..] } else { &SCRIPT_KEYS });
        if changed(ui, world, form, only(&mut moved, keys)) {
            editor::edit(world, Edit::Rework(Rework::Motion(id, moved.motion)));
        }
    });
    section(ui, "heading-readings", false, |ui| {
        readouts(ui, world, &bottle, &gauge, reaction);
        plot(ui, world);
    });
}

fn readouts(ui: &mut Ui, world: &World, bottle: &Bottle, gauge: &Gauge, reaction: Reaction) {
    let (time, thickness) =
        (world.resource::<Clock>().time, world.resource::<WorldSettings>().thickness);
    let angle = bottle.place(time).z;
    let mut rows = vec![(
        "readout-angle",
        format!("{:.1}°, {angle:.3} rad", angle.to_degrees()).replace('-', "−"),
    )];
    if let Some(centre) = gauge.centre {
        let [left, right] = gauge.heights.map(|height| human(height, 3));
        rows.push(("readout-water-centre", pair(centre, 1e5 * bottle.size.y, "m")));
        rows.push(("readout-heights", text!("readout-heights.figure", left = left, right = right)));
    }
    rows.push(("readout-burden", pair(reaction.force, 1e5 * reaction.force.length(), "N")));
    rows.push((
        "readout-torque",
        figure(
            if reaction.torque.abs() > 1e-4 * reaction.force.length() * bottle.size.y {
                reaction.torque
            } else {
                0.0
            },
            "N·m",
        ),
    ));
    if gauge.filled > 0.0 {
        let (mass, share) =
            (WATER_DENSITY * thickness * gauge.spilled, 100.0 * gauge.spilled / gauge.filled);
        rows.push(("readout-spilled", format!("{} kg, {share:.1}%", human(mass, 3))));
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
    let color = theme::color(theme::palette(ui).accent);
    ui.weak(text!("plot-kinetic"));
    Plot::new("kinetic")
        .height(84.0)
        .include_y(0.0)
        .y_axis_min_width(44.0)
        .sense(egui::Sense::hover())
        .allow_scroll(false)
        .allow_zoom(false)
        .show(ui, |plot| plot.line(Line::new("", points).color(color)));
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
    let mut contents = held;
    let shown = contents.fields().into_iter().filter(|field| field.slot.get().is_some());
    let refilled = changed(ui, world, form, shown);
    let first =
        [&BEAD_KEYS[..if held.beads > 0 { 2 } else { 0 }], &["size", "shape", "sealed", "free"]]
            .concat();
    let tuned = first_and_more(
        ui,
        world,
        form,
        &mut bottle,
        [&first, &[&["id"][..], &FLIGHT_KEYS, &SCRIPT_KEYS].concat()],
    );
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
        view(ui, world, form, &["water"]);
        let figures = sound_speed(world).map(|sound| ("readout-sound", figure(sound, "m/s")));
        ui.collapsing(text!("heading-readings"), |ui| table(ui, "water", figures));
    });
}
