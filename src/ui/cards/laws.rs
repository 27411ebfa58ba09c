//! The card of a field or a pair potential, and their list.

use bevy::prelude::*;
use bevy_egui::egui::Ui;

use crate::editor;
use crate::kernels::geometry::Region;
use crate::lab::names;
use crate::model::*;
use crate::scene::built_in;
use crate::scene::field::{Field, Section};
use crate::text::{excerpt, rounded, text};
use crate::tools::add_law;
use crate::tools::camera::Viewport;
use crate::ui::widgets::{Form, button, changed};
use crate::ui::world_panel::presence;

/// Those that hold everywhere have no place in the scene to be clicked at.
pub fn list(ui: &mut Ui, world: &mut World) {
    for each in
        world.resource::<Lab>().instruments.clone().iter().filter(|each| each.kind.has_law())
    {
        let written = each
            .law
            .formulas()
            .into_iter()
            .map(|part| part.1)
            .find(|typed| **typed != Typed::default());
        let name = if each.name.is_empty() {
            written.map_or("", |typed| typed).to_owned()
        } else {
            built_in::translated(&each.name)
        };
        let label = text!(
            "quantity-of",
            subject = text!(&format!("tool-{}", each.kind.name())),
            quantity = excerpt(&name)
        );
        let item = Item::Instrument(each.id);
        if ui.selectable_label(world.resource::<Selection>().contains(&item), label).clicked() {
            world.insert_resource(Selection::of([item]));
        }
    }
    ui.horizontal_wrapped(|ui| {
        for (message, kind) in
            [("add-field", InstrumentKind::Field), ("add-pair", InstrumentKind::Pair)]
        {
            if button(ui, message, true) {
                add_law(world, kind);
            }
        }
    });
}

/// Returns whether it was changed.
pub fn card(ui: &mut Ui, world: &mut World, form: Form, instrument: &mut Instrument) -> bool {
    let mut formulas = instrument.fields();
    formulas.retain(|field| !["from", "to", "on"].contains(&field.key));
    changed(ui, world, form, formulas)
        | (instrument.kind == InstrumentKind::Field
            && rectangle(ui, world, form, &mut instrument.law))
        | bodies(ui, world, &mut instrument.law.on)
}

fn rectangle(ui: &mut Ui, world: &mut World, form: Form, law: &mut Law) -> bool {
    let (mut corners, viewport) = (law.from.zip(law.to), world.resource::<Viewport>());
    let seen = Region::around(viewport.place_at(viewport.stage.centre()), viewport.size() / 5.0);
    let [from, to] = [seen.min, seen.max].map(|corner| corner.map(|part| rounded(part, 2)));
    let mut is_changed = presence(ui, "field-bounded", &mut corners, || (from, to));
    if let Some((from, to)) = &mut corners {
        let fields = [("from", from), ("to", to)]
            .map(|(key, corner)| Field::new("field", key, corner).unit("m").slider(0.0, 20.0));
        is_changed |= changed(ui, world, form, fields);
    }
    (law.from, law.to) = corners.unzip();
    is_changed
}

/// A switch for each body that can be chosen. A name stands for all that have it.
fn bodies(ui: &mut Ui, world: &mut World, on: &mut Option<Vec<BallName>>) -> bool {
    let is_changed = presence(ui, "field-only-some", on, Vec::new);
    let Some(on) = on else { return is_changed };
    let (before, mut choices) = (on.clone(), Vec::new());
    for subject in names::subjects(world) {
        let Subject::Ball(id) = subject else { continue };
        let name = editor::ball(world, id)
            .map(|ball| ball.appearance.name)
            .filter(|name| !name.is_empty());
        choices.push(name.map_or(BallName::Id(id.0.into()), BallName::Name));
    }
    let emitters = world
        .resource::<Lab>()
        .of_kind(InstrumentKind::Emitter)
        .filter(|each| !each.name.is_empty());
    choices.extend(emitters.map(|each| BallName::Name(each.name.clone())).chain(before.clone()));
    ui.horizontal_wrapped(|ui| {
        for (_, choice) in
            choices.iter().enumerate().filter(|(index, choice)| !choices[..*index].contains(choice))
        {
            let label = match choice {
                BallName::Name(name) => excerpt(&built_in::translated(name)),
                BallName::Id(id) => names::of_subject(world, Subject::Ball(Id(*id as u32))),
            };
            let mut is_on = on.contains(choice);
            if ui.toggle_value(&mut is_on, label).changed() {
                on.retain(|each| each != choice);
                on.extend(is_on.then(|| choice.clone()));
            }
        }
    });
    is_changed || *on != before
}
