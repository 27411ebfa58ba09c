//! The tools for water: Pour, Block, Stir, and Bottle.

use bevy::math::DVec2;
use bevy::prelude::*;

use super::camera::Viewport;
use super::{Drag, Sketch, pick, snap};
use crate::editor::{self, Edit, Rework};
use crate::kernels::geometry::Region;
use crate::model::Counters;
use crate::model::*;
use crate::physics::BodyShapes;
use crate::scene::Particle;
use crate::scene::filling::{Block, Contents};
use crate::text::{human, rounded};

/// The pixels between particles, in a scene that has no water yet.
const GAP: f64 = 7.0;
/// Particles across a poured stream.
const STREAM: i32 = 5;
/// The most particles that one drag puts in.
const MOST: f64 = 10_000.0;
const NEW_FILL: f64 = 0.4;

/// New water is like that which is there.
fn gap(world: &mut World) -> f64 {
    let present = world.query::<&Parcel>().iter(world).map(Parcel::gap).reduce(f64::max);
    present.unwrap_or(world.resource::<Viewport>().metres(GAP))
}

/// A stream of the usual width that runs downward, as if it had fallen through that width already.
pub(super) fn usual_jet(world: &mut World) -> Jet {
    let (gap, gravity) = (gap(world), world.resource::<WorldSettings>().gravity);
    let width = rounded(gap * f64::from(STREAM), 2);
    let speed = rounded((2.0 * gravity.length() * width).sqrt().max(20.0 * gap), 2);
    Jet {
        width,
        velocity: gravity.normalize_or(DVec2::NEG_Y) * speed,
        spacing: Some(gap),
        until: None,
    }
}

pub struct Pour {
    gap: f64,
    /// The scene's time at which the last row left the spout.
    poured: f64,
}

impl Pour {
    pub fn start(world: &mut World) -> Self {
        Self { gap: gap(world), poured: f64::NEG_INFINITY }
    }
}

impl Drag for Pour {
    fn held(&mut self, world: &mut World, at: DVec2) {
        let (gap, now, gravity) =
            (self.gap, world.resource::<Clock>().time, world.resource::<WorldSettings>().gravity);
        // As if it had fallen through its own width already.
        let speed = (2.0 * gravity.length() * gap * f64::from(STREAM)).sqrt().max(20.0 * gap);
        let (down, interval) = (gravity.normalize_or(DVec2::NEG_Y), gap / speed);
        self.poured =
            self.poured.max(now - (4.0 * f64::from(STREAM) * interval).min(0.1).max(interval));
        let near = |centre: DVec2, radius: f64| {
            centre.distance(at) < radius + 8.0 * f64::from(STREAM) * gap
        };
        let taken = [pick::balls_where(world, near), pick::water_where(world, near)].concat();
        let (arena, walls, mut particles) =
            (world.resource::<Enclosure>(), &world.resource::<BodyShapes>().walls, Vec::new());
        while self.poured + interval <= now + 1e-9 * interval {
            self.poured += interval;
            let age = now - self.poured;
            let (middle, velocity) =
                (at + (down * speed + gravity * (age / 2.0)) * age, down * speed + gravity * age);
            let row = (0..STREAM)
                .map(|index| middle + down.perp() * (gap * f64::from(index - STREAM / 2)));
            let is_free = |&place: &DVec2| {
                arena.is_none_or(|arena| arena.contains(place))
                    && !walls.obstruct(place, gap / 2.0)
                    && !walls.bar(at, place - at, 0.0)
                    && taken
                        .iter()
                        .all(|(_, centre, radius)| centre.distance(place) > radius + 0.3 * gap)
            };
            let parcel = Parcel { area: gap * gap, layer: 1.0, ..default() };
            particles.extend(row.filter(is_free).map(|position| Particle {
                id: None,
                position,
                velocity,
                parcel,
            }));
        }
        if !particles.is_empty() {
            editor::edit(world, Edit::AddWater(particles));
        }
    }

    fn released(&mut self, world: &mut World, at: DVec2) {
        self.held(world, at);
    }
}

/// Drags out a block of water, or a bottle.
pub struct DragOut {
    corner: DVec2,
    is_bottle: bool,
}

impl DragOut {
    pub fn start(world: &mut World, at: DVec2, is_bottle: bool) -> Self {
        Self { corner: snap::place(world, at), is_bottle }
    }
}

impl Drag for DragOut {
    fn held(&mut self, world: &mut World, at: DVec2) {
        let at = snap::place(world, at);
        let (region, mut sketch) =
            (Region::between(self.corner, at), world.resource_mut::<Sketch>());
        let [width, height] = region.size().to_array().map(|side| human(side, 3));
        (sketch.line, sketch.reading) =
            (region.outline().into(), Some((at, format!("{width} × {height} m"))));
    }

    fn released(&mut self, world: &mut World, at: DVec2) {
        let at = snap::place(world, at);
        let (region, gap) = (Region::between(self.corner, at), gap(world));
        if region.size().min_element() < gap {
            pick::select_at(world, at);
            return;
        }
        let count = |share: f64| {
            Some((share * region.size().element_product() / (gap * gap)).round().clamp(1.0, MOST)
                as u64)
        };
        if !self.is_bottle {
            let block = Block { from: self.corner, to: at, particles: count(1.0), ..default() };
            editor::edit(world, Edit::Rework(Rework::Block(block)));
            return;
        }
        let motion = BottleMotion { position: region.centre().with_y(region.min.y), ..default() };
        let bead_radius = crate::text::rounded(region.size().min_element() / 30.0, 1);
        let bottle = Bottle { motion, size: region.size(), bead_radius, ..default() };
        let (contents, id) = (
            Contents { fill: NEW_FILL, particles: count(0.9 * NEW_FILL), beads: 0 },
            world.resource::<Counters>().ball,
        );
        if editor::edit(world, Edit::Rework(Rework::Bottle(Box::new(bottle), Some(contents)))) {
            world.insert_resource(Selection::of([Item::Bottle(Id(id))]));
        }
    }
}

pub struct Stir {
    last: DVec2,
    velocity: DVec2,
}

impl Stir {
    /// In m.
    pub fn radius(viewport: &Viewport) -> f64 {
        viewport.metres(36.0)
    }

    pub(super) fn start(at: DVec2) -> Self {
        Self { last: at, velocity: DVec2::ZERO }
    }
}

impl Drag for Stir {
    fn held(&mut self, world: &mut World, at: DVec2) {
        let (frame, radius) =
            (world.resource::<Time<Real>>().delta_secs_f64(), Self::radius(world.resource()));
        if frame > 0.0 {
            // The pointer moves in jumps, and a jerk of it is no real speed.
            let latest = ((at - std::mem::replace(&mut self.last, at)) / frame)
                .clamp_length_max(40.0 * radius);
            self.velocity = self.velocity.lerp(latest, frame / (frame + 0.04));
            editor::edit(world, Edit::Stir(Stroke { centre: at, radius, velocity: self.velocity }));
        }
    }
}
