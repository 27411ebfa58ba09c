//! What is under the pointer.

use bevy::ecs::system::SystemState;
use bevy::math::DVec2;
use bevy::prelude::*;

use super::camera::Viewport;
use super::{Layout, Pointer};
use crate::editor;
use crate::kernels::geometry::{Pose, Region, Segment};
use crate::kernels::polygon;
use crate::model::*;
use crate::physics::{PlacedLinks, PlateHull};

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

/// Each box's and polygon's id and outline, as drawn.
pub fn plates(world: &mut World) -> Vec<(Id, Vec<DVec2>)> {
    let blend = world.resource::<Playback>().blend;
    let mut plates = world.query::<(&Id, &Position, &Turning, &PreviousPose, &PlateHull)>();
    let placed = plates.iter(world).map(|(&id, now, turning, then, hull)| {
        let pose = Pose::of(then.place_toward(now, turning, blend));
        (id, hull.outline.iter().map(|&corner| pose.place(corner)).collect())
    });
    placed.collect()
}

/// The balls and the plates that are within `reach` of a place, each with its centre. A speck counts as `least` in radius.
pub fn solids_near(world: &mut World, at: DVec2, reach: f64, least: f64) -> Vec<(Id, DVec2, f64)> {
    let mut near = balls_where(world, |centre, radius| {
        centre.distance_squared(at) <= (radius + reach).max(least).powi(2)
    });
    let is_missed = |outline: &[DVec2]| {
        !polygon::contains(outline, at)
            && Segment::along(outline).all(|side| side.distance(at) > reach.max(least / 2.0))
    };
    let missed: Vec<Id> = plates(world)
        .into_iter()
        .filter(|plate| is_missed(&plate.1))
        .map(|plate| plate.0)
        .collect();
    near.retain(|ball| !missed.contains(&ball.0));
    near
}

/// Every body at a place, with the last made first.
pub fn bodies_at(world: &mut World, at: DVec2) -> Vec<Id> {
    let mut ids: Vec<Id> =
        solids_near(world, at, 0.0, reach(world)).into_iter().map(|ball| ball.0).collect();
    ids.sort_by(|a, b| b.cmp(a));
    ids.extend(bottle_at(world, at));
    ids
}

/// The joint whose mark is at a place.
pub fn joint_at(world: &mut World, at: DVec2) -> Option<Id> {
    let (reach, blend, mut state) =
        (reach(world), world.resource::<Playback>().blend, SystemState::<PlacedLinks>::new(world));
    let links = state.get(world).ok()?;
    let mut joints = links.chosen(blend, |link| link.kind.is_joint());
    let found = joints.find(|placed| {
        let [from, to] = placed.ends.map(|end| end.centre);
        let mark = if placed.link.kind == LinkKind::Gear {
            Segment { from: from.lerp(to, 0.3), to: from.lerp(to, 0.7) }
        } else {
            Segment { from: to, to }
        };
        mark.distance(at) <= 1.4 * reach
    });
    found.map(|placed| placed.link.id)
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
    let (time, mut walls) =
        (world.resource::<Clock>().time, world.query::<(&Id, &Wall, &Outline)>());
    let found = walls
        .iter(world)
        .filter(|(_, wall, line)| Segment::along(&wall.points_at(line, time)).any(&wanted));
    found.map(|(id, ..)| *id).collect()
}

/// Of several, the one whose centre is nearest, so that a small ball over a large one can be had.
pub fn ball_at(world: &mut World, at: DVec2) -> Option<Id> {
    let under = solids_near(world, at, 0.0, reach(world));
    let nearest = under.into_iter().min_by(|a, b| a.1.distance(at).total_cmp(&b.1.distance(at)));
    nearest.map(|ball| ball.0)
}

/// The links that have a straight part for which `wanted` holds, as drawn.
pub fn links_where(world: &mut World, wanted: impl Fn(&Link, Segment) -> bool) -> Vec<Id> {
    let (blend, mut state) =
        (world.resource::<Playback>().blend, SystemState::<PlacedLinks>::new(world));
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
            InstrumentKind::Probe | InstrumentKind::Emitter => &[],
            InstrumentKind::Field | InstrumentKind::Pair => {
                let outline = each
                    .law
                    .from
                    .zip(each.law.to)
                    .map(|(from, to)| Region::between(from, to).outline());
                return outline.is_some_and(|outline| {
                    Segment::along(&outline).any(|side| side.distance(at) <= reach)
                });
            }
            InstrumentKind::Tap => &each.pipe(),
            InstrumentKind::Drain => &Region::between(each.position, each.to).outline(),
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

/// The joint at a place, or else the ball, the instrument, the link, the wall or the bottle.
pub fn item_at(world: &mut World, at: DVec2) -> Option<Item> {
    let reach = reach(world);
    (joint_at(world, at).map(Item::Link))
        .or_else(|| ball_at(world, at).map(Item::Ball))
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
