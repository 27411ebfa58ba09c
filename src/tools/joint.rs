//! The Hinge, Weld, Slider and Gear tools. A click joins the two bodies that overlap there, or one body to
//! the world. A slider is dragged along its way, and a gear from one wheel to the other.

use bevy::math::DVec2;
use bevy::prelude::*;

use super::{Drag, Sketch, pick, snap};
use crate::editor::{self, Edit, Notice};
use crate::model::Counters;
use crate::model::*;
use crate::scene::nets::Net;
use crate::scene::{BodyRef, Directory, Scene};
use crate::text::text;

pub struct Fasten {
    kind: LinkKind,
    press: DVec2,
    /// Where the joint will be.
    at: DVec2,
    /// The bodies there, with the last made first.
    under: Vec<Id>,
}

impl Fasten {
    pub fn start(world: &mut World, kind: LinkKind, press: DVec2) -> Self {
        // The bodies stand still meanwhile.
        world.resource_mut::<Playback>().waiting = true;
        Self { kind, press, at: snap::place(world, press), under: pick::bodies_at(world, press) }
    }

    fn end(&self, world: &mut World, at: DVec2) -> DVec2 {
        match self.kind {
            LinkKind::Slider if pick::is_drag(world, self.press, at) => {
                snap::Line { from: self.at, zero: DVec2::X }.end(world, at, &default())
            }
            LinkKind::Gear => at,
            _ => self.at,
        }
    }
}

impl Drag for Fasten {
    fn held(&mut self, world: &mut World, at: DVec2) {
        world.resource_mut::<Sketch>().line = vec![self.at, self.end(world, at)];
    }

    fn released(&mut self, world: &mut World, at: DVec2) {
        let is_same = |link: Link| link.kind == self.kind;
        if !pick::is_drag(world, self.press, at)
            && pick::joint_at(world, at).and_then(|id| editor::link(world, id)).is_some_and(is_same)
        {
            return pick::select_at(world, at);
        }
        let ends = match (self.kind, &self.under[..]) {
            (LinkKind::Gear, [first, ..]) => pick::bodies_at(world, at)
                .into_iter()
                .find(|second| second != first)
                .map(|second| [*first, second]),
            (_, [top, below, ..]) => Some([*below, *top]),
            (_, [only]) => Some([Id::WORLD, *only]),
            (_, []) => None,
        };
        let Some(ends) = ends else {
            return Notice::inform(world, text!(&format!("tool-{}.help", self.kind.name())));
        };
        let (along, scene) =
            ((self.end(world, at) - self.at).normalize_or(DVec2::X), Scene::capture(world));
        let mut link = Link { ends, ..Link::of_kind(self.kind) };
        let bodies = Directory::of(&scene).ends(&link);
        let settings = link.joint.get_or_insert_default();
        match (self.kind, bodies) {
            (LinkKind::Slider, _) => settings.along = along,
            // Wheels that touch have teeth, and those that are apart have a belt.
            (LinkKind::Gear, [BodyRef::Ball(a), BodyRef::Ball(b)]) => {
                settings.ratio = a.radius / b.radius
                    * if a.position.distance(b.position) < 1.1 * (a.radius + b.radius) {
                        -1.0
                    } else {
                        1.0
                    }
            }
            (LinkKind::Gear, _) => settings.ratio = 1.0,
            _ => {}
        }
        let (link, id) = (
            link.seated(bodies, (self.kind == LinkKind::Hinge).then_some(self.at)),
            Id(world.resource::<Counters>().link),
        );
        if editor::edit(world, Edit::AddNet(Net { links: vec![link], ..default() })) {
            world.insert_resource(Selection::of([Item::Link(id)]));
        }
    }
}
