//! The options of a ball, a link, a wall, an instrument, and of several things at once.

use bevy::math::DVec2;
use bevy::prelude::*;
use bevy_egui::egui::Ui;

use crate::editor::history::carry_changes;
use crate::editor::{self, Edit, Rework};
use crate::maths;
use crate::model::*;
use crate::scene::field::{Field, Section};
use crate::text::text;
use crate::ui::theme;
use crate::ui::widgets::{Form, changed, first_and_more, readouts, section};

/// Those that are shown first.
fn link_keys(kind: LinkKind) -> &'static [&'static str] {
    if kind.is_joint() {
        &["speed", "limits", "ratio", "breaking_force"]
    } else {
        &["length", "stiffness", "damping"]
    }
}

pub fn follow(ui: &mut Ui, world: &mut World, ball: Id) {
    let view = *world.resource::<ViewSettings>();
    let mut followed = view.follow_ball == Some(ball);
    if ui.checkbox(&mut followed, text!("follow")).on_hover_text(text!("follow.help")).changed() {
        editor::edit(
            world,
            Edit::View(ViewSettings { follow_ball: followed.then_some(ball), ..view }),
        );
    }
}

pub fn ball(ui: &mut Ui, world: &mut World, form: Form, id: Id) {
    let Some(mut ball) = editor::ball(world, id) else { return };
    let form = Form { color: ball.appearance.color_of(id, &ball.roles), ..form };
    let first: &[&str] = if ball.build.plate.is_some() {
        &["mass", "size", "angle", "position", "friction", "pinned"]
    } else {
        &["mass", "radius", "position", "velocity", "pinned"]
    };
    // In a scene that has any, charges and magnets come first too.
    let has_laws = world.resource::<Lab>().instruments.iter().any(|each| each.kind.has_law());
    let has_poles = world.query::<&Poles>().iter(world).any(|poles| *poles != default());
    let first = &[first, if has_laws || has_poles { &["charge", "magnet"] } else { &[] }].concat();
    let left_out: &[&str] =
        if world.resource::<Tabletop>().cloth.is_some() { &["id"] } else { &["id", "roll"] };
    if first_and_more(ui, world, form, &mut ball, [first, left_out]) {
        editor::edit(world, Edit::Ball(ball));
    }
    section(ui, "heading-forces", false, |ui| readouts::forces(ui, world, id));
}

pub fn link(ui: &mut Ui, world: &mut World, form: Form, id: Id) {
    let Some(mut link) = editor::link(world, id) else { return };
    swing(ui, world, form, &link);
    let form = Form { color: theme::palette(ui).link, ..form };
    let first = link_keys(link.kind);
    if first_and_more(ui, world, form, &mut link, [first, &[]]) {
        editor::edit(world, Edit::Link(link));
    }
    section(ui, "heading-readings", false, |ui| readouts::link(ui, world, id));
}

fn angle_field<'a>(topic: &'static str, degrees: &'a mut f64) -> Field<'a> {
    Field::new(topic, "angle", degrees).unit("°").slider(-180.0, 180.0)
}

/// The angle from straight down. A new one swings the far ball round the pinned or the first one.
fn swing(ui: &mut Ui, world: &mut World, form: Form, link: &Link) {
    let ([Some(mut pivot), Some(mut bob)], true) =
        (link.ends.map(|id| editor::ball(world, id)), link.is_central())
    else {
        return;
    };
    if bob.roles.pinned && !pivot.roles.pinned {
        std::mem::swap(&mut pivot, &mut bob);
    }
    let arm = bob.position - pivot.position;
    let mut degrees = maths::angle_between(DVec2::NEG_Y, arm).to_degrees();
    if changed(ui, world, form, [angle_field("link", &mut degrees)]) {
        bob.position = pivot.position
            + maths::direction(degrees.to_radians()).rotate(DVec2::NEG_Y) * arm.length();
        editor::edit(world, Edit::Ball(bob));
    }
}

pub fn wall(ui: &mut Ui, world: &mut World, form: Form, id: Id) {
    let Some(mut wall) = editor::wall(world, id) else { return };
    let mut is_changed = false;
    if let [from, to] = wall.points_mut() {
        let (mut length, mut degrees) =
            (from.distance(*to), maths::angle_of(*to - *from).to_degrees());
        let length_field = Field::new("wall", "length", &mut length).unit("m").slider(0.05, 16.0);
        if changed(ui, world, form, [angle_field("wall", &mut degrees), length_field]) {
            (*to, is_changed) = (*from + maths::direction(degrees.to_radians()) * length, true);
        }
    }
    let first = [
        "points", "smooth", "center", "radius", "from", "to", "x", "y", "range", "friction", "belt",
    ];
    if first_and_more(ui, world, form, &mut wall, [&first, &[]]) || is_changed {
        editor::edit(world, Edit::Wall(wall));
    }
}

pub fn instrument(ui: &mut Ui, world: &mut World, form: Form, id: Id) {
    let mut lab = world.resource::<Lab>().clone();
    let Some(instrument) = lab.instruments.iter_mut().find(|each| each.id == id) else { return };
    let is_changed = match instrument.kind {
        kind if kind.has_law() => super::laws::card(ui, world, form, instrument),
        InstrumentKind::Emitter => {
            let first = ["rate", "spread", "velocity", "radius", "mass", "charge"];
            first_and_more(ui, world, form, instrument, [&first, &["roll"]])
        }
        _ => changed(ui, world, form, instrument.fields()),
    };
    if is_changed {
        editor::edit(world, Edit::Lab(lab));
    }
}

/// Shows the first of each kind, and gives what is changed in it to all of that kind.
pub fn several(ui: &mut Ui, world: &mut World, form: Form) {
    let selection = world.resource::<Selection>();
    // A selection is sorted by kind.
    let next = |from: Item| selection.range(from..).next().copied();
    let [ball, wall, link] = [Item::Ball, Item::Wall, Item::Link].map(|kind| next(kind(Id(0))));
    let part = |world: &mut World| editor::part(world, &world.resource::<Selection>().clone());
    let replace = |world: &mut World, part| {
        _ = editor::edit(world, Edit::Rework(Rework::Replace(Box::new(part))))
    };
    if let Some(Item::Link(id)) = link
        && let Some(old) = editor::link(world, id)
    {
        section(ui, "heading-links", true, |ui| {
            let mut new = old.clone();
            if first_and_more(ui, world, form, &mut new, [link_keys(old.kind), &["name"]]) {
                let mut part = part(world);
                let alike = part.links.iter_mut().filter(|link| link.kind == old.kind);
                alike.for_each(|link| carry_changes(&old, &new, link));
                replace(world, part);
            }
        });
    }
    if let Some(Item::Ball(id)) = ball
        && let Some(old) = editor::ball(world, id)
    {
        section(ui, "heading-balls", true, |ui| {
            let (mut new, keys) = (
                old.clone(),
                [&["mass", "radius", "color"][..], &["id", "name", "position", "roll"]],
            );
            if first_and_more(ui, world, form, &mut new, keys) {
                let mut part = part(world);
                part.balls.iter_mut().for_each(|ball| carry_changes(&old, &new, ball));
                replace(world, part);
            }
        });
    }
    if let Some(Item::Wall(id)) = wall
        && let Some(old) = editor::wall(world, id)
    {
        section(ui, "heading-walls", true, |ui| {
            let mut new = old.clone();
            if first_and_more(
                ui,
                world,
                form,
                &mut new,
                [&["restitution", "friction"], &["name", "points"]],
            ) {
                let mut part = part(world);
                part.walls.iter_mut().for_each(|wall| carry_changes(&old, &new, wall));
                replace(world, part);
            }
        });
    }
}
