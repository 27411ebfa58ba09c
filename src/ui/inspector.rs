//! The panel on the right: playback, read-outs and every parameter.

use bevy::prelude::*;
use bevy_egui::egui::{self, CollapsingHeader, RichText, Ui};

use super::fields::Form;
use super::toolbar::button;
use super::{bottle, game, readouts};
use crate::editor::{self, Edit, Notice, history};
use crate::model::*;
use crate::physics::SolverMemory;
use crate::render::palette;
use crate::scene::field::{Field, Section};
use crate::scene::spawn::Counters;
use crate::scene::{Ball, tables, validate};
use crate::text::text;
use crate::tools::camera::Viewport;
use crate::tools::{self, NextBall};

pub fn show(ui: &mut Ui, world: &mut World) {
    let form = form(world);
    ui.add_space(8.0);
    transport(ui, world);
    view(ui, world, form, "speed");
    ui.separator();
    readouts::totals(ui, world);
    readouts::compromises(ui, world);
    ui.separator();
    egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        game::show(ui, world, form);
        selection(ui, world, form);
        bottle::bottle(ui, world, form);
        bottle::water(ui, world, form);
        section(ui, "heading-world", true, |ui| settings(ui, world, form, Edit::World));
        section(ui, "heading-next-ball", false, |ui| next_ball(ui, world, form));
        section(ui, "heading-arena", false, |ui| arena(ui, world, form));
        section(ui, "heading-solver", false, |ui| settings(ui, world, form, Edit::Solver));

        section(ui, "heading-scene", false, |ui| {
            settings(ui, world, form, Edit::About);
            ["grid", "cells", "follow_center", "strain"]
                .into_iter()
                .for_each(|key| view(ui, world, form, key));
        });
    });
}

/// The sliders' scale follows the view, which no slider can change under the user's hand.
pub fn form(world: &World) -> Form {
    let width = world.resource::<Viewport>().size().x;
    Form {
        length_scale: libm::exp10(libm::log10(width / 16.0).round()),
        world: *world.resource(),
        view: *world.resource(),
        substeps: world.resource::<SolverMemory>().substeps,
        color: palette::ACCENT,
        mass: 1.0,
    }
}

pub fn section(ui: &mut Ui, heading: &str, open: bool, contents: impl FnOnce(&mut Ui)) {
    let header = CollapsingHeader::new(RichText::new(text!(heading)).size(16.0).strong());
    header.id_salt(heading).default_open(open).show_unindented(ui, contents);
}

/// Shows fields, and returns whether the user changed one.
pub fn changed<'a>(
    ui: &mut Ui,
    world: &mut World,
    form: Form,
    fields: impl IntoIterator<Item = Field<'a>>,
) -> bool {
    form.show(ui, fields).map_err(|error| Notice::complain(world, error)).unwrap_or(false)
}

fn transport(ui: &mut Ui, world: &mut World) {
    ui.horizontal(|ui| {
        ui.spacing_mut().interact_size = egui::vec2(84.0, 28.0);
        ui.spacing_mut().button_padding.x = 16.0;
        let mut playback = world.resource_mut::<Playback>();
        if button(ui, if playback.paused { "play" } else { "pause" }, true) {
            playback.paused ^= true;
        }
        if button(ui, "step", true) {
            playback.step_once();
        }
        if button(ui, "reset", true) {
            history::reset(world);
        }
    });
}

fn settings<T: Resource + Section>(
    ui: &mut Ui,
    world: &mut World,
    form: Form,
    edit: fn(T) -> Edit,
) {
    let mut settings = world.resource::<T>().clone();
    let own =
        settings.fields().into_iter().filter(|field| !bottle::WATER_KEYS.contains(&field.key));
    if changed(ui, world, form, own) {
        editor::edit(world, edit(settings));
    }
}

pub fn view(ui: &mut Ui, world: &mut World, form: Form, key: &str) {
    let mut view = *world.resource::<ViewSettings>();
    if changed(ui, world, form, view.fields().into_iter().filter(|field| field.key == key)) {
        editor::edit(world, Edit::View(view));
    }
}

fn arena(ui: &mut Ui, world: &mut World, form: Form) {
    let mut arena = world.resource::<Enclosure>().0;
    let mut closed = arena.is_some();
    if ui
        .checkbox(&mut closed, text!("arena-closed"))
        .on_hover_text(text!("arena-closed.help"))
        .changed()
    {
        let size = Arena::default().size * form.length_scale;
        editor::edit(world, Edit::Arena(closed.then_some(Arena { size, ..default() })));
    } else if arena.as_mut().is_some_and(|arena| changed(ui, world, form, arena.fields())) {
        editor::edit(world, Edit::Arena(arena));
    }
}

fn next_ball(ui: &mut Ui, world: &mut World, form: Form) {
    let mut ball = world.resource::<NextBall>().0.clone();
    let form =
        for_ball(form, &Ball { id: Some(Id(world.resource::<Counters>().ball)), ..ball.clone() });
    if changed(
        ui,
        world,
        form,
        tables::shared_by_many(&mut ball).filter(|field| field.key != "roll"),
    ) {
        match validate::section("ball", &mut ball) {
            Ok(()) => world.insert_resource(NextBall(ball)),
            Err(error) => Notice::complain(world, error),
        }
    }
}

fn for_ball(form: Form, ball: &Ball) -> Form {
    Form {
        color: palette::of_ball(ball.id.unwrap_or_default(), &ball.appearance, &ball.roles),
        ..form
    }
}

fn follow(ui: &mut Ui, world: &mut World, ball: Id) {
    let view = *world.resource::<ViewSettings>();
    let mut followed = view.follow_ball == Some(ball);
    if ui.checkbox(&mut followed, text!("follow")).on_hover_text(text!("follow.help")).changed() {
        editor::edit(
            world,
            Edit::View(ViewSettings { follow_ball: followed.then_some(ball), ..view }),
        );
    }
}

fn selection(ui: &mut Ui, world: &mut World, form: Form) {
    let Some(item) = world.resource::<Selection>().0 else { return };
    let heading = |ui: &mut Ui, world: &mut World, title: String| {
        ui.horizontal(|ui| {
            ui.label(RichText::new(title).size(16.0).strong());
            if button(ui, "remove", true) {
                tools::remove_selection(world);
            }
            if let Item::Ball(id) = item {
                follow(ui, world, id);
            }
        });
    };
    // Each item has its own widgets, so that what is typed for one cannot land on another.
    let found = ui.push_id(item, |ui| match item {
        Item::Ball(id) => editor::ball(world, id).map(|mut ball| {
            heading(ui, world, text!("heading-ball", id = id.0));
            let form = for_ball(form, &ball);
            let on_table = world.resource::<Tabletop>().cloth.is_some();
            let is_shown = |field: &Field| field.key != "id" && (on_table || field.key != "roll");
            if changed(ui, world, form, ball.fields().into_iter().filter(is_shown)) {
                editor::edit(world, Edit::Ball(ball));
            }
            readouts::forces(ui, world, id);
        }),
        Item::Link(id) => editor::link(world, id).map(|mut link| {
            let [from, to] = link.ends.map(|end| end.0);
            heading(
                ui,
                world,
                text!(&format!("heading-{}", link.kind.name()), from = from, to = to),
            );
            if changed(ui, world, Form { color: palette::LINK, ..form }, link.fields()) {
                editor::edit(world, Edit::Link(link));
            }
            readouts::link(ui, world, id);
        }),
        // Its settings have a section of their own.
        Item::Bottle(id) => editor::bottle(world, id)
            .map(|_| heading(ui, world, text!("heading-bottle-selected", id = id.0))),
        Item::Water(_) => None,
        Item::Wall(id) => editor::wall(world, id).map(|mut wall| {
            heading(ui, world, text!("heading-wall"));
            if changed(ui, world, form, wall.fields()) {
                editor::edit(world, Edit::Wall(wall));
            }
        }),
    });
    match found.inner {
        Some(()) => drop(ui.separator()),
        None => world.insert_resource(Selection::default()),
    }
}
