//! Copy, paste and duplicate. What is copied lasts from one scene to the next.

use std::collections::{HashMap, HashSet};
use std::mem::{Discriminant, discriminant};

use bevy::math::DVec2;
use bevy::prelude::*;

use super::camera::Viewport;
use super::{Layout, Pointer, handles, select};
use crate::editor::{self, Edit, Rework};
use crate::kernels::geometry::Region;
use crate::model::{Item, Selection};
use crate::scene::{Scene, Similarity};

/// In pixels, between a duplicate and its neighbours.
const GAP: f64 = 14.0;

#[derive(Clone)]
struct Copied {
    part: Scene,
    /// The kinds of thing that were selected. A rod brings its balls, but only its copy is then selected.
    kinds: HashSet<Discriminant<Item>>,
}

#[derive(Resource, Default)]
pub struct Clipboard(Option<Copied>);

impl Clipboard {
    pub fn is_filled(&self) -> bool {
        self.0.is_some()
    }
}

fn selected(world: &mut World) -> Copied {
    let selection = world.resource::<Selection>().clone();
    Copied {
        part: editor::part(world, &selection),
        kinds: selection.iter().map(discriminant).collect(),
    }
}

pub fn copy(world: &mut World) {
    let copied = selected(world);
    world.insert_resource(Clipboard(Some(copied)));
}

/// At the menu or the pointer, or else beside the original.
pub fn paste(world: &mut World) {
    let Some(copied) = world.resource::<Clipboard>().0.clone() else { return };
    let pointer = world.resource::<Pointer>().over_scene(world.resource());
    let pixel = world.resource::<Layout>().menu.or(pointer);
    let place = pixel.map(|pixel| world.resource::<Viewport>().place_at(pixel));
    add(world, copied, place);
}

pub fn duplicate(world: &mut World) {
    let copied = selected(world);
    add(world, copied, None);
}

fn add(world: &mut World, Copied { part, kinds }: Copied, place: Option<DVec2>) {
    let Some(bounds) = part.bounds() else { return };
    let shift =
        place.map_or_else(|| free_shift(world, &part, bounds), |place| place - bounds.centre());
    let part = Box::new(
        part.clone().transformed(Similarity::shift(select::kept_inside(world, &part, shift))),
    );
    let before: HashSet<Item> = Scene::capture(world).items().collect();
    if editor::edit(world, Edit::Rework(Rework::Insert(part))) {
        let is_new = |item: &Item| !before.contains(item) && kinds.contains(&discriminant(item));
        let new = Selection::of(Scene::capture(world).items().filter(is_new));
        world.insert_resource(new);
    }
}

/// The shortest way to one side at which a copy meets no ball. Whatever hangs from a pin gets room to swing.
fn free_shift(world: &mut World, part: &Scene, bounds: Region) -> DVec2 {
    let (gap, middle) = (world.resource::<Viewport>().metres(GAP), handles::pivot(part, bounds).x);
    let half_width = (bounds.max.x - middle).max(middle - bounds.min.x) + gap;
    let Scene { balls, links, arena, .. } = Scene::capture(world);
    let pins: HashMap<_, _> =
        balls.iter().filter(|ball| ball.roles.pinned).map(|pin| (pin.id, pin.position.x)).collect();
    let both_ways = links.iter().flat_map(|link| [link.ends, [link.ends[1], link.ends[0]]]);
    let hung: HashMap<_, _> =
        both_ways.filter_map(|[pin, bob]| Some((Some(bob), *pins.get(&Some(pin))?))).collect();
    // The middle and the half width of the stretch of x that each ball takes up.
    let taken: Vec<(f64, f64)> = (balls.iter())
        .filter(|ball| {
            (ball.position.y - bounds.centre().y).abs() < ball.radius + bounds.size().y / 2.0
        })
        .map(|ball| {
            let centre = hung.get(&ball.id).copied().unwrap_or(ball.position.x);
            (centre, (ball.position.x - centre).abs() + ball.radius)
        })
        .collect();
    let is_free = |shift: &f64| {
        arena
            .is_none_or(|arena| (half_width..arena.size.x - half_width).contains(&(middle + shift)))
            && taken
                .iter()
                .all(|(centre, reach)| (centre - middle - shift).abs() > half_width + reach)
    };
    let mut tries = [1.0, -1.0].into_iter().flat_map(|side| {
        (8..160).map(move |quarters| side * half_width * f64::from(quarters) / 4.0)
    });
    tries.find(is_free).map_or(DVec2::new(gap, -gap), |shift| DVec2::X * shift)
}
