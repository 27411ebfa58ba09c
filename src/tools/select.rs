//! The Select tool: a click selects, a drag through empty space selects all in its box, and a drag
//! on the selection moves it.

use bevy::math::DVec2;
use bevy::prelude::*;

use super::throw::Throw;
use super::{Drag, Pointer, Sketch, handles, pick, snap};
use crate::editor::{self, Edit, Notice, Rework};
use crate::kernels::geometry::Region;
use crate::model::*;
use crate::scene::{Scene, Similarity};

pub(super) fn press(world: &mut World, at: DVec2) -> Option<Box<dyn Drag>> {
    if let Some(pull) = handles::Pull::start(world, at) {
        return Some(Box::new(pull));
    }
    let (shift, item) = (world.resource::<Pointer>().shift, pick::item_at(world, at));
    let mut selection = world.resource_mut::<Selection>();
    match item {
        Some(item) if shift => selection.toggle(item),
        Some(item) => {
            if !selection.contains(&item) {
                *selection = Selection::of([item]);
            }
            return Some(Box::new(Move::start(world, item, at)));
        }
        None => return Some(Box::new(DrawBox { corner: at, adds: shift })),
    }
    None
}

/// The nearest shift that keeps a part in the arena.
pub fn kept_inside(world: &World, part: &Scene, shift: DVec2) -> DVec2 {
    let held = Scene {
        balls: part.balls.iter().filter(|ball| ball.roles.hits_walls).cloned().collect(),
        bottles: part.bottles.clone(),
        particles: part.particles.clone(),
        clock: part.clock,
        ..default()
    };
    let both = world.resource::<Enclosure>().zip(held.bounds());
    both.map_or(shift, |(arena, bounds)| shift.min(arena.size - bounds.max).max(-bounds.min))
}

/// Puts a part in the scene, unless it is as it was `last` put.
pub(super) fn put(world: &mut World, part: Scene, last: &mut Option<Scene>) {
    if last.as_ref() != Some(&part) {
        // A place that was refused earlier in this drag no longer matters.
        if world.resource::<Notice>().is_error {
            world.insert_resource(Notice::default());
        }
        editor::edit(world, Edit::Rework(Rework::Replace(Box::new(last.insert(part).clone()))));
    }
}

struct Move {
    item: Item,
    /// As it was at the press.
    part: Scene,
    press: DVec2,
    /// The point of it that snaps.
    grip: DVec2,
    /// The pin that a lone bob hangs from, and the length of its rod.
    swing: Option<(DVec2, f64)>,
    last: Option<Scene>,
}

impl Move {
    fn start(world: &mut World, item: Item, at: DVec2) -> Self {
        world.resource_mut::<Playback>().waiting = true;
        let part = editor::assembly(world, &world.resource::<Selection>().clone());
        let points = (part.balls.iter().map(|ball| ball.position))
            .chain(part.walls.iter().flat_map(|wall| wall.points().iter().copied()))
            .chain(part.bottles.iter().map(|bottle| bottle.place(part.clock.time).truncate()))
            .chain(part.lab.instruments.iter().map(|each| each.position));
        let grip = points.min_by(|a, b| a.distance(at).total_cmp(&b.distance(at))).unwrap_or(at);
        Self { item, part, press: at, grip, swing: hanging(world), last: None }
    }
}

/// If the selection is one free ball on one rod from a pin: the pin's place and the rod's length.
fn hanging(world: &mut World) -> Option<(DVec2, f64)> {
    let Item::Ball(id) = world.resource::<Selection>().only()? else { return None };
    let mut links = world.query::<&Link>();
    let rods = links
        .iter(world)
        .filter(|link| link.kind == LinkKind::Rod && link.is_central() && link.ends.contains(&id));
    let rods: Vec<_> =
        rods.map(|rod| (rod.ends[usize::from(rod.ends[0] == id)], rod.length)).take(4).collect();
    let is_free = !editor::ball(world, id)?.roles.pinned;
    rods.into_iter().find_map(|(end, length)| {
        let pin = editor::ball(world, end).filter(|ball| ball.roles.pinned && is_free)?;
        Some((pin.position, length))
    })
}

impl Drag for Move {
    fn held(&mut self, world: &mut World, at: DVec2) {
        if self.last.is_none() && !pick::is_drag(world, self.press, at) {
            return;
        }
        let wanted = self.grip + at - self.press;
        let target = match self.swing {
            Some((pin, length)) => {
                let on_circle = pin + (wanted - pin).normalize_or(DVec2::NEG_Y) * length;
                snap::Line { from: pin, zero: DVec2::NEG_Y }.end_near(world, on_circle, false)
            }
            None => {
                // Two balls cannot share a centre, so a part with balls snaps only to the grid.
                let moved = Selection::of(self.part.items());
                let point = if self.part.balls.is_empty() {
                    snap::to_point(world, wanted, &moved)
                } else {
                    snap::to_grid(world, wanted)
                };
                point.unwrap_or(wanted)
            }
        };
        let shift = kept_inside(world, &self.part, target - self.grip);
        put(world, self.part.clone().transformed(Similarity::shift(shift)), &mut self.last);
    }

    fn released(&mut self, world: &mut World, at: DVec2) {
        self.held(world, at);
        if self.last.is_none() {
            world.insert_resource(Selection::of([self.item]));
        }
    }
}

struct DrawBox {
    corner: DVec2,
    /// Whether what was selected stays so.
    adds: bool,
}

impl Drag for DrawBox {
    fn held(&mut self, world: &mut World, at: DVec2) {
        world.resource_mut::<Sketch>().selecting = Some(Region::between(self.corner, at));
    }

    fn released(&mut self, world: &mut World, at: DVec2) {
        if !self.adds {
            world.insert_resource(Selection::default());
        }
        if pick::is_drag(world, self.corner, at) {
            let inside = items_in(Scene::capture(world), Region::between(self.corner, at));
            world.resource_mut::<Selection>().extend(inside.0);
        } else if self.adds
            && world.resource::<WorldSettings>().attraction > 0.0
            && let Some(mut orbit) = Throw::start(world, at)
        {
            orbit.released(world, at);
        }
    }
}

/// The balls whose centres are in a region, the links between those, and all else that lies wholly in it.
fn items_in(mut scene: Scene, region: Region) -> Selection {
    let (time, is_in) =
        (scene.clock.time, |points: &[DVec2]| points.iter().all(|&point| region.contains(point)));
    scene.balls.retain(|ball| region.contains(ball.position));
    let balls = Selection::of(scene.balls.iter().filter_map(|ball| ball.id.map(Item::Ball)));
    scene.links.retain(|link| link.bodies().all(|id| balls.contains(&Item::Ball(id))));
    scene.walls.retain(|wall| is_in(&wall.points_at(&wall.outline(), time)));
    scene.bottles.retain(|bottle| is_in(&bottle.outline(time)));
    scene.particles.retain(|particle| region.contains(particle.position));
    scene.lab.instruments.retain_mut(|each| {
        each.handles().count() > 0 && each.handles().all(|handle| region.contains(*handle))
    });
    Selection::of(scene.items())
}
