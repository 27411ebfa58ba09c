//! What is under the pointer.

use bevy::ecs::system::SystemState;
use bevy::math::DVec2;
use bevy::prelude::*;

use super::camera::Viewport;
use super::{Layout, Pointer};
use crate::editor;
use crate::kernels::geometry::{Region, Segment};
use crate::kernels::polygon;
use crate::measure::Links;
use crate::model::*;

/// The pixels within which the pointer finds a wall, or the centre of a tiny ball.
const REACH: f64 = 5.0;
/// A press that stays within so many pixels is a click.
pub const CLICK: f64 = 4.0;
/// A finger is so many times less exact.
const FINGER: f64 = 2.5;
/// Of the words of a label, in pixels.
pub const LABEL_HEIGHT: f64 = 19.0;

fn leeway(world: &World, pixels: f64) -> f64 {
    let factor = if world.resource::<Pointer>().is_touch { FINGER } else { 1.0 };
    world.resource::<Viewport>().metres(pixels * factor)
}

fn reach(world: &World) -> f64 {
    leeway(world, REACH)
}

pub fn is_drag(world: &World, from: DVec2, to: DVec2) -> bool {
    from.distance(to) > leeway(world, CLICK)
}

/// Each ball's id, centre and radius, as drawn.
pub fn balls_where(
    world: &mut World,
    wanted: impl Fn(DVec2, f64) -> bool,
) -> Vec<(Id, DVec2, f64)> {
    let blend = world.resource::<Playback>().blend;
    let mut balls = world.query::<(&Id, &Position, &PreviousPose, &Radius)>();
    let mut found = Vec::new();
    // Unlike a filter, this runs straight down the columns.
    balls.iter(world).for_each(|(id, now, then, radius)| {
        let centre = then.toward(now, blend);
        if wanted(centre, radius.0) {
            found.push((*id, centre, radius.0));
        }
    });
    found
}

/// The like for the particles of water, as they are now.
pub fn water_where(
    world: &mut World,
    wanted: impl Fn(DVec2, f64) -> bool,
) -> Vec<(Id, DVec2, f64)> {
    let mut water = world.query::<(&Id, &Position, &Parcel)>();
    let all = water.iter(world).map(|(id, position, parcel)| (*id, position.0, parcel.gap() / 2.0));
    all.filter(|&(_, centre, radius)| wanted(centre, radius)).collect()
}

/// Of the bottles around a place or with a wall at it, the smallest.
pub fn bottle_at(world: &mut World, at: DVec2) -> Option<Id> {
    let (reach, time) = (reach(world), world.resource::<Clock>().time);
    let mut bottles = world.query::<&Bottle>();
    let under = bottles.iter(world).filter(|bottle| {
        let outline = bottle.outline(time);
        polygon::contains(&outline, at)
            || Segment::along(&outline).any(|wall| wall.distance(at) <= reach)
    });
    under.min_by(|a, b| a.size.element_product().total_cmp(&b.size.element_product()))?.id
}

pub fn walls_where(world: &mut World, wanted: impl Fn(Segment) -> bool) -> Vec<Id> {
    let mut walls = world.query::<(&Id, &Outline)>();
    let found = walls.iter(world).filter(|(_, line)| Segment::along(line).any(&wanted));
    found.map(|(id, _)| *id).collect()
}

/// Of several, the one whose centre is nearest, so that a small ball over a large one can be had.
pub fn ball_at(world: &mut World, at: DVec2) -> Option<Id> {
    let reach = reach(world);
    let under = balls_where(world, |centre, radius| {
        centre.distance_squared(at) <= radius.max(reach).powi(2)
    });
    let nearest = under.into_iter().min_by(|a, b| a.1.distance(at).total_cmp(&b.1.distance(at)));
    nearest.map(|ball| ball.0)
}

/// The links that have a straight part for which `wanted` holds, as drawn.
pub fn links_where(world: &mut World, wanted: impl Fn(&Link, Segment) -> bool) -> Vec<Id> {
    let (blend, mut state) = (world.resource::<Playback>().blend, SystemState::<Links>::new(world));
    let Ok(links) = state.get(world) else { return Vec::new() };
    let found = links.placed(blend).filter(|placed| {
        placed.stretches().any(|[from, to]| from != to && wanted(placed.link, Segment { from, to }))
    });
    found.map(|placed| placed.link.id).collect()
}

pub fn link_at(world: &mut World, at: DVec2) -> Option<Id> {
    let reach = reach(world);
    let under = |link: &Link, line: Segment| match (link.look, link.kind) {
        (Look::Hidden, _) => false,
        (Look::Plain, LinkKind::Spring) => line.distance(at) <= 2.0 * reach,
        _ => line.distance(at) <= reach,
    };
    links_where(world, under).pop()
}

/// The ball at a place, or else the nearer knot of a rope or a cloth there.
pub fn ball_or_knot_at(world: &mut World, at: DVec2) -> Option<Id> {
    ball_at(world, at).or_else(|| {
        let link = link_at(world, at).and_then(|id| editor::link(world, id))?;
        let knots = link.ends.into_iter().filter(|_| link.look != Look::Plain);
        let knots = knots.filter_map(|id| editor::ball(world, id));
        knots.min_by(|a, b| a.position.distance(at).total_cmp(&b.position.distance(at)))?.id
    })
}

/// An instrument with a point or a line at a place, or a label whose words are there.
pub fn instrument_at(world: &World, at: DVec2) -> Option<&Instrument> {
    let (viewport, reach) = (world.resource::<Viewport>(), reach(world));
    let height = viewport.metres(LABEL_HEIGHT * world.resource::<Layout>().zoom);
    world.resource::<Lab>().instruments.iter().rfind(|each| {
        let arms: &[DVec2] = match each.kind {
            InstrumentKind::Ruler => &[each.position, each.to],
            InstrumentKind::Protractor => &[each.from, each.position, each.to],
            InstrumentKind::Probe => &[],
            InstrumentKind::Label => {
                let columns = textwrap::core::display_width(&each.name).max(2) as f64;
                return Region::around(each.position, DVec2::new(0.28 * columns, 0.7) * height)
                    .contains(at);
            }
        };
        each.position.distance(at) <= reach
            || Segment::along(arms).any(|arm| arm.distance(at) <= reach)
    })
}

/// The ball at a place, or else the instrument, the link, the wall or the bottle.
pub fn item_at(world: &mut World, at: DVec2) -> Option<Item> {
    let reach = reach(world);
    (ball_at(world, at).map(Item::Ball))
        .or_else(|| instrument_at(world, at).map(|each| Item::Instrument(each.id)))
        .or_else(|| link_at(world, at).map(Item::Link))
        .or_else(|| {
            walls_where(world, |segment| segment.distance(at) <= reach).pop().map(Item::Wall)
        })
        .or_else(|| bottle_at(world, at).map(Item::Bottle))
}

/// Selects what is at a place, or nothing. With Shift, it joins the selection or leaves it.
pub fn select_at(world: &mut World, at: DVec2) {
    let item = item_at(world, at);
    select(world, item);
}

pub fn select(world: &mut World, item: Option<Item>) {
    match item.filter(|_| world.resource::<Pointer>().shift) {
        Some(item) => world.resource_mut::<Selection>().toggle(item),
        None => world.insert_resource(Selection::of(item)),
    }
}
