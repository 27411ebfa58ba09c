//! A part of a scene, such as what is selected or copied. It is a scene of which only the bodies,
//! the links, the walls and the instruments count.

use std::collections::{HashMap, HashSet};
use std::hash::Hash;

use bevy::math::{DVec2, DVec3};

use super::{Ball, InputError, Scene, constants, validate};
use crate::kernels::geometry::Region;
use crate::maths;
use crate::model::Counters;
use crate::model::{Id, Item, LinkKind, Plate, WallShape};

/// A turn and a change of size about a pivot, and then a shift.
#[derive(Clone, Copy, Debug)]
pub struct Similarity {
    pub pivot: DVec2,
    pub angle: f64,
    pub scale: f64,
    pub shift: DVec2,
}

impl Similarity {
    pub fn shift(shift: DVec2) -> Self {
        Self { pivot: DVec2::ZERO, angle: 0.0, scale: 1.0, shift }
    }

    pub fn about(pivot: DVec2, angle: f64, scale: f64) -> Self {
        Self { pivot, angle, scale, shift: DVec2::ZERO }
    }
}

impl Scene {
    /// All that it holds, as a selection names it.
    pub fn items(&self) -> impl Iterator<Item = Item> {
        (self.balls.iter().filter_map(|ball| ball.id.map(Item::Ball)))
            .chain(self.walls.iter().filter_map(|wall| wall.id.map(Item::Wall)))
            .chain(self.links.iter().map(|link| Item::Link(link.id)))
            .chain(self.bottles.iter().filter_map(|bottle| bottle.id.map(Item::Bottle)))
            .chain(self.particles.iter().filter_map(|particle| particle.id.map(Item::Water)))
            .chain(self.lab.instruments.iter().map(|each| Item::Instrument(each.id)))
    }

    pub fn bounds(&self) -> Option<Region> {
        let points =
            (self.walls.iter().flat_map(|wall| wall.points_at(&wall.outline(), self.clock.time)))
                .chain(self.bottles.iter().flat_map(|bottle| bottle.outline(self.clock.time)))
                .chain(self.particles.iter().map(|particle| particle.position));
        let mut instruments = self.lab.instruments.clone();
        let handles = instruments.iter_mut().flat_map(|each| each.handles().map(|handle| *handle));
        let balls = self.balls.iter().map(Ball::bounds);
        balls.chain(Region::of_points(points.chain(handles))).reduce(Region::union)
    }

    /// Velocities turn with it, and masses stay as they are.
    pub fn transformed(mut self, Similarity { pivot, angle, scale, shift }: Similarity) -> Self {
        let turn = maths::direction(angle);
        let carry =
            |point: &mut DVec2| *point = pivot + turn.rotate(*point - pivot) * scale + shift;
        for ball in &mut self.balls {
            carry(&mut ball.position);
            (ball.velocity, ball.roll) = (turn.rotate(ball.velocity), turn.rotate(ball.roll));
            ball.turning.angle = maths::storable(ball.turning.angle + angle);
            ball.radius *= scale;
            ball.build.moment = ball.build.moment.map(|moment| moment * scale * scale);
            match &mut ball.build.plate {
                Some(Plate::Box(size)) => *size *= scale,
                Some(Plate::Polygon(corners)) => {
                    corners.iter_mut().for_each(|corner| *corner *= scale)
                }
                None => {}
            }
        }
        for bottle in &mut self.bottles {
            carry(&mut bottle.motion.position);
            bottle.motion.velocity = turn.rotate(bottle.motion.velocity);
            bottle.motion.angle = maths::storable(bottle.motion.angle + angle);
            (bottle.size, bottle.bead_radius) = (bottle.size * scale, bottle.bead_radius * scale);
        }
        for particle in &mut self.particles {
            carry(&mut particle.position);
            particle.velocity = turn.rotate(particle.velocity);
            particle.parcel.area *= scale * scale;
        }
        let turned = |own: f64| maths::storable(own + angle);
        for link in &mut self.links {
            let mut in_world = link.anchors[0];
            (link.length, link.anchors) =
                (link.length * scale, link.anchors.map(|anchor| anchor * scale));
            if let Some(settings) = link.joint.as_mut().filter(|_| link.ends[0] == Id::WORLD) {
                carry(&mut in_world);
                (link.anchors[0], settings.rest_angle, settings.along) =
                    (in_world, turned(settings.rest_angle), turn.rotate(settings.along));
            }
            if let Some(settings) = link.joint.as_mut().filter(|_| link.kind == LinkKind::Slider) {
                settings.limits = settings.limits.map(|limits| limits * scale);
            }
        }
        for wall in &mut self.walls {
            match &mut wall.shape {
                WallShape::Line { points, .. } => points.iter_mut().for_each(carry),
                WallShape::Arc { centre, radius, from, to } => {
                    carry(centre);
                    (*radius, *from, *to) = (*radius * scale, turned(*from), turned(*to));
                }
                WallShape::Curve(curve) => {
                    carry(&mut curve.position);
                    (curve.scale, curve.angle) = (curve.scale * scale, turned(curve.angle));
                }
            }
        }
        for instrument in &mut self.lab.instruments {
            let emitted = &mut instrument.emission.ball.velocity;
            *emitted = turn.rotate(*emitted);
            let mut ahead = instrument.position + instrument.jet.velocity;
            instrument.handles().chain([&mut ahead]).for_each(carry);
            let (jet, way) =
                (&mut instrument.jet, (ahead - instrument.position).normalize_or_zero());
            // Rounding must not disturb a tap that is only moved.
            if way.distance(jet.velocity.normalize_or_zero()) > 1e-9 {
                jet.velocity = way * jet.velocity.length();
            }
        }
        self
    }

    /// Puts each thing of a part in the place of the one with its id, and keeps the links whole.
    pub fn replace(&mut self, mut part: Scene) -> Result<(), InputError> {
        self.check_part(&mut part)?;
        let carried: HashSet<Id> = part.links.iter().map(|link| link.id).collect();
        let displaced = differing(&part.balls, &self.balls, |ball| (ball.id, ball.place()));
        let displaced: HashMap<Id, DVec3> =
            displaced.filter_map(|old| Some((old.id?, old.place()))).collect();
        let moved = differing(&self.balls, &part.balls, |ball| (ball.id, ball.place()));
        let moved: Vec<Id> = moved.filter_map(|ball| ball.id).collect();
        let resized = differing(&self.links, &part.links, |link| (link.id, link.length));
        let resized: Vec<Id> = resized.map(|link| link.id).collect();
        swap_in(&mut self.balls, part.balls, |ball| ball.id);
        swap_in(&mut self.walls, part.walls, |wall| wall.id);
        swap_in(&mut self.links, part.links, |link| link.id);
        swap_in(&mut self.bottles, part.bottles, |bottle| bottle.id);
        swap_in(&mut self.particles, part.particles, |particle| particle.id);
        swap_in(&mut self.lab.instruments, part.lab.instruments, |each| each.id);
        self.reseat_joints(&displaced, &carried);
        self.fit_links(&moved, &resized)
    }

    /// Adds a part under new ids. A link to a ball that is not in the part keeps that ball.
    pub fn insert(&mut self, mut part: Scene, next: Counters) -> Result<(), InputError> {
        // A part that was copied from another scene brings the constants that this one lacks.
        for (name, value) in part.constants.iter() {
            let own = self.constants.value(name);
            self.constants.set(name, own.unwrap_or(*value));
        }
        constants::check(&self.constants).map_err(|cause| InputError::new("constants", cause))?;
        self.bind(&self.constants.clone());
        self.check_part(&mut part)?;
        let bodies = (part.balls.iter_mut().map(|ball| &mut ball.id))
            .chain(part.bottles.iter_mut().map(|bottle| &mut bottle.id))
            .chain(part.particles.iter_mut().map(|particle| &mut particle.id));
        let renamed: HashMap<Id, Id> = (bodies.zip((next.ball..).map(Id)))
            .filter_map(|(id, new)| Some((id.replace(new)?, new)))
            .collect();
        for (link, id) in part.links.iter_mut().zip(next.link..) {
            link.id = Id(id);
            for ball in
                link.ends.iter_mut().chain(link.pulleys.iter_mut().map(|pulley| &mut pulley.ball))
            {
                *ball = renamed.get(ball).copied().unwrap_or(*ball);
            }
        }
        for parcel in part.particles.iter_mut().map(|particle| &mut particle.parcel) {
            parcel.bottle = parcel.bottle.and_then(|bottle| renamed.get(&bottle).copied());
        }
        part.walls.iter_mut().zip(next.wall..).for_each(|(wall, id)| wall.id = Some(Id(id)));
        let instruments = part.lab.instruments.iter_mut().zip(self.lab.next_instrument().0..);
        instruments.for_each(|(instrument, id)| instrument.id = Id(id));

        extend(&mut self.balls, part.balls, |ball| &mut ball.appearance.name);
        extend(&mut self.links, part.links, |link| &mut link.name);
        extend(&mut self.bottles, part.bottles, |bottle| &mut bottle.name);
        extend(&mut self.walls, part.walls, |wall| &mut wall.name);
        self.particles.extend(part.particles);
        self.lab.instruments.extend(part.lab.instruments);
        self.check_counts().map_err(|cause| InputError::new("scene", cause))
    }

    fn check_part(&self, part: &mut Scene) -> Result<(), InputError> {
        for ball in &mut part.balls {
            validate::edited_body(ball, (self.arena.as_ref(), &self.constants), self.clock.time)?;
        }
        for particle in &mut part.particles {
            validate::section("particle", particle)?;
            validate::water_inside(particle, self.arena.as_ref())
                .map_err(|cause| InputError::new("water", cause))?;
        }
        part.walls.iter_mut().try_for_each(|wall| {
            validate::edited_wall(wall, &self.constants, self.clock.time).map(drop)
        })?;
        part.links.iter_mut().try_for_each(|link| validate::section(link.kind.name(), link))?;
        for bottle in &mut part.bottles {
            validate::section("bottle", bottle)?;
            bottle.motion.script.path.bind(&self.constants);
            bottle
                .motion
                .script
                .path
                .read()
                .map_err(|refusal| validate::refused("bottle", refusal))?;
        }
        validate::edited_lab(&mut part.lab, &self.constants)
    }

    fn check_counts(&self) -> Result<(), String> {
        validate::ball_count(self.balls.len() as u64)?;
        validate::link_count(self.links.len())?;
        validate::joint_counts(self)?;
        validate::bottle_count(self.bottles.len())?;
        validate::particle_count(self.particles.len() as u64)?;
        validate::field_count(
            self.lab.instruments.iter().filter(|each| each.kind.has_law()).count(),
        )?;
        validate::lab_counts(self.lab.plots.len(), self.lab.instruments.len())?;
        validate::wall_point_count(self.walls.iter().map(|wall| wall.points().len()).sum())
    }
}

/// Those of `new` whose value differs from that of the one in `old` with the same key.
fn differing<'a, T, K: Eq + Hash, V: PartialEq>(
    old: &[T],
    new: &'a [T],
    key_and_value: fn(&T) -> (K, V),
) -> impl Iterator<Item = &'a T> + use<'a, T, K, V> {
    let old: HashMap<K, V> = old.iter().map(key_and_value).collect();
    new.iter().filter(move |each| {
        let (key, value) = key_and_value(each);
        old.get(&key).is_some_and(|old| *old != value)
    })
}

fn swap_in<T, K: Eq + Hash>(all: &mut [T], new: Vec<T>, key: fn(&T) -> K) {
    let mut new: HashMap<K, T> = new.into_iter().map(|each| (key(&each), each)).collect();
    for each in all {
        if let Some(new) = new.remove(&key(each)) {
            *each = new;
        }
    }
}

/// A name that is taken gets a number: a copy of "bob" or of "bob 2" may be "bob 3".
fn extend<T>(all: &mut Vec<T>, mut new: Vec<T>, name: fn(&mut T) -> &mut String) {
    let names = all.iter_mut().map(name).filter(|name| !name.is_empty());
    let mut taken: HashSet<String> = names.map(|name| name.clone()).collect();
    let mut last_numbers: HashMap<String, u32> = HashMap::new();
    for name in new.iter_mut().map(name).filter(|name| !name.is_empty()) {
        let numbered = name.rsplit_once(' ').filter(|(_, number)| number.parse::<u32>().is_ok());
        let stem = numbered.map_or(name.as_str(), |(stem, _)| stem).to_owned();
        let number = last_numbers.entry(stem.clone()).or_insert(1);
        while !taken.insert(name.clone()) {
            *number += 1;
            *name = format!("{stem} {number}");
        }
    }
    all.append(&mut new);
}
