//! One click from a thing to a plot of it, or to its period.

use bevy::math::DVec2;
use bevy::prelude::*;

use crate::editor;
use crate::model::*;
use crate::tools::{Layout, Panel};

/// What is most often asked of it: the swing of a pendulum, the length of a spring, the height of a ball.
pub fn usual_quantity(world: &mut World, item: Item) -> Option<Quantity> {
    let of_link = |link: &Link| {
        let key = match link.kind {
            LinkKind::Spring => "length",
            LinkKind::Hinge | LinkKind::Gear => "angle",
            LinkKind::Slider => "travel",
            LinkKind::Weld => "force",
            _ if link.pulleys.is_empty() => "swing",
            _ => "tension",
        };
        Quantity { subject: link.subject(), key }
    };
    Some(match item {
        Item::Link(id) => of_link(&editor::link(world, id)?),
        Item::Ball(id) => {
            let mut links = world.query::<&Link>();
            let mut own = links.iter(world).filter(|link| {
                link.ends.contains(&id) && link.pulleys.is_empty() && link.kind != LinkKind::Weld
            });
            match (own.next(), own.next()) {
                (Some(link), None) => of_link(link),
                (_, second) => Quantity {
                    subject: Subject::Ball(id),
                    key: if second.is_some() { "x" } else { "y" },
                },
            }
        }
        Item::Bottle(id) => {
            let key = if editor::bottle(world, id)?.free { "spin" } else { "water_x" };
            Quantity { subject: Subject::Bottle(id), key }
        }
        Item::Instrument(id) => {
            let mut all = world.resource::<Lab>().instruments.iter();
            match all.find(|each| each.id == id)?.kind {
                InstrumentKind::Probe => Quantity { subject: Subject::Probe(id), key: "height" },
                _ => return None,
            }
        }
        Item::Wall(_) | Item::Water(_) => return None,
    })
}

pub fn plot(world: &mut World, quantity: Quantity) {
    if add(world, quantity, Plot::default()).is_none() {
        world.resource_mut::<Layout>().panel = Some(Panel::Plots);
    }
}

pub fn time(world: &mut World, quantity: Quantity) {
    let place = Some(DVec2::new(0.02, 0.56));
    add(world, quantity, Plot { kind: PlotKind::Reading, place, width: 0.22, ..default() });
}

/// It joins a plot of its like, so that they can be compared, or else the `new` one. Returns that plot's place.
fn add(world: &mut World, quantity: Quantity, new: Plot) -> Option<DVec2> {
    let mut place = new.place;
    editor::edit_lab(world, |lab| {
        let is_alike = |plot: &&mut Plot| {
            (plot.kind, plot.x) == (new.kind, new.x) && plot.y.iter().all(|y| y.key == quantity.key)
        };
        match lab.plots.iter_mut().find(is_alike) {
            Some(plot) if plot.y.contains(&quantity) => place = plot.place,
            Some(plot) => {
                plot.y.push(quantity);
                place = plot.place;
            }
            None => lab.plots.insert(0, Plot { y: vec![quantity], ..new }),
        }
    });
    place
}
