//! The panel of all that holds for the whole scene. What the scene is about comes first.

use bevy::prelude::*;
use bevy_egui::egui::Ui;

use super::cards::{bottle, laws};
use super::constants;
use super::widgets::{
    self, Form, IconButton, button, changed, first_and_more, only, readouts, section,
};
use crate::editor::{self, Edit, Rework};
use crate::model::*;
use crate::scene::field::Section;
use crate::text::text;
use crate::tools::camera::Viewport;

pub fn show(ui: &mut Ui, world: &mut World, form: Form) {
    // A selected bottle has its own card.
    let first = world
        .query::<(&Rank, &Bottle)>()
        .iter(world)
        .min_by_key(|bottle| bottle.0)
        .and_then(|bottle| bottle.1.id);
    if let Some(id) =
        first.filter(|_| !matches!(world.resource::<Selection>().only(), Some(Item::Bottle(_))))
    {
        section(ui, "heading-bottle", true, |ui| bottle::show(ui, world, form, id));
    }
    bottle::water(ui, world, form);
    section(ui, "heading-forces", true, |ui| {
        let mut settings = form.world;
        let first: &[&str] = if settings.attraction > 0.0 {
            &["attraction", "gravity", "collisions", "merge"]
        } else {
            &["gravity", "wind", "drag", "restitution", "friction"]
        };
        let has_water = world.query::<&Parcel>().iter(world).len() > 0;
        if first_and_more(
            ui,
            world,
            form,
            &mut settings,
            [first, if has_water { &bottle::WATER_KEYS } else { &[] }],
        ) {
            editor::edit(world, Edit::World(settings));
        }
    });
    let has_laws = world.resource::<Lab>().instruments.iter().any(|each| each.kind.has_law());
    section(ui, "heading-fields", has_laws, |ui| {
        laws::list(ui, world);
        constants::add_and_remove(ui, world, form);
    });
    section(ui, "heading-arena", false, |ui| arena(ui, world, form));
    section(ui, "heading-table", false, |ui| table_and_game(ui, world, form));
    section(ui, "heading-scene", false, |ui| {
        settings(ui, world, form, Edit::About);
        widgets::view(ui, world, form, &["tool", "dark"]);
    });
    section(ui, "heading-solver", false, |ui| {
        settings(ui, world, form, Edit::Solver);
        widgets::view(ui, world, form, &["cells"]);
        readouts::cost(ui, world);
    });
}

fn settings<T: Resource + Section>(
    ui: &mut Ui,
    world: &mut World,
    form: Form,
    edit: fn(T) -> Edit,
) {
    let mut settings = world.resource::<T>().clone();
    if changed(ui, world, form, settings.fields()) {
        editor::edit(world, edit(settings));
    }
}

/// A box that is ticked while there is such a thing. Returns whether it was clicked.
pub fn presence<T>(
    ui: &mut Ui,
    message: &str,
    thing: &mut Option<T>,
    new: impl FnOnce() -> T,
) -> bool {
    let mut is_there = thing.is_some();
    let is_clicked = ui
        .checkbox(&mut is_there, text!(message))
        .on_hover_text(text!(&format!("{message}.help")))
        .changed();
    if is_clicked {
        *thing = is_there.then(new);
    }
    is_clicked
}

fn arena(ui: &mut Ui, world: &mut World, form: Form) {
    let mut arena = world.resource::<Enclosure>().0;
    let new = || Arena { size: Arena::default().size * form.length_scale, ..default() };
    if presence(ui, "arena-closed", &mut arena, new)
        || arena.as_mut().is_some_and(|arena| changed(ui, world, form, arena.fields()))
    {
        editor::edit(world, Edit::Arena(arena));
    }
}

fn table_and_game(ui: &mut Ui, world: &mut World, form: Form) {
    let old = (world.resource::<Tabletop>().clone(), world.resource::<Match>().0.clone());
    let (mut table, mut game) = old.clone();
    presence(ui, "table-laid", &mut table.cloth, default);
    changed(ui, world, form, table.cloth.iter_mut().flat_map(Section::fields));
    ui.collapsing(text!("heading-pockets"), |ui| {
        let mut numbers = 1..;
        table.pockets.retain_mut(|pocket| {
            let is_kept = ui.push_id(numbers.next(), |ui| {
                changed(ui, world, form, pocket.fields());
                !IconButton::new("remove-row").icon("close").small().captioned(true).clicked(ui)
            });
            is_kept.inner
        });
        if button(ui, "add-pocket", true) {
            let viewport = world.resource::<Viewport>();
            let position = viewport.place_at(viewport.stage.centre());
            table
                .pockets
                .push(Pocket { position, radius: crate::text::rounded(viewport.metres(20.0), 1) });
        }
    });
    presence(ui, "game-played", &mut game, default);
    if let Some(game) = &mut game {
        let keys: &[&str] = if game.is_billiards() { &["kind"] } else { &["kind", "home"] };
        changed(ui, world, form, only(game, keys));
    }
    if (&table, &game) != (&old.0, &old.1) {
        editor::edit(world, Edit::Rework(Rework::Table(table, game)));
    }
}
