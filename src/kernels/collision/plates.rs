//! The boxes and polygons of a step, and their pairs.
//!
//! The broad phase finds a plate by its bounding circle, as if it were a ball. Each of its convex parts is
//! then paired with each part of the other body, once for each of the two points at which they may touch.

mod pair;

use std::hash::{DefaultHasher, Hash, Hasher};
use std::num::NonZeroU32;
use std::ops::Range;
use std::sync::Arc;

use bevy::math::{DVec2, DVec3};
use rayon::prelude::*;
use smallvec::SmallVec;

use super::features::{self, Frame, Placed};
use super::neighbours::Pair;
use super::oriented_box::OrientedBox;
use crate::kernels::body::{Body, Motion};
use crate::kernels::geometry::{Pose, Region};
use crate::kernels::parallel;
use crate::kernels::plate::Hull;
use crate::kernels::rules::Rules;
pub use pair::{Opponent, PlatePair};

/// The fewest pairs that are worth handing to another core.
pub const PAIRS_PER_TASK: usize = 512;
/// The share of the pressing by spin that counts between elastic bodies.
const ELASTIC_PRESSING: f64 = 1.0 / 64.0;
/// None of it counts if they turn by more radians than this in a substep. A resting contact errs in energy by the square of that turn.
const MAX_ELASTIC_TURN: f64 = 0.02;

#[derive(Default)]
pub struct Plates {
    each: Vec<PlateShape>,
    parts: Vec<Part>,
    /// Each part's vertices and then its normals, in its own axes and as they were last placed.
    own: Vec<DVec2>,
    placed: Vec<DVec2>,
    /// A hash of how the parts are numbered.
    pub fingerprint: u64,
}

struct PlateShape {
    body: u32,
    hull: Arc<Hull>,
    parts: Range<u32>,
}

/// A convex part of a plate. All that rejects a pair is in its first cache line.
#[repr(C, align(64))]
struct Part {
    /// As it was last placed.
    bounds: OrientedBox,
    size: f64,
    body: u32,
    /// Among those of its plate.
    number: u32,
    /// The x, y and angle at which it was last placed.
    place: DVec3,
    points: Range<usize>,
    are_inner: Vec<bool>,
    own_bounds: Region,
}

/// Room for the vertices and the normals of a part.
type Points = SmallVec<[DVec2; 8]>;

fn place(own: &[DVec2], pose: Pose, placed: &mut [DVec2]) {
    let count = own.len() / 2;
    for (index, (own, placed)) in own.iter().zip(placed).enumerate() {
        *placed = if index < count { pose.place(*own) } else { pose.turn.rotate(*own) };
    }
}

impl Plates {
    pub fn is_empty(&self) -> bool {
        self.each.is_empty()
    }

    /// Takes each plate's index among the bodies, and its hull, in the scene's order. Most steps have the same
    /// hulls as the last, though their bodies have been sorted anew.
    pub fn replace(&mut self, plates: &[(u32, &Arc<Hull>)], bodies: &mut [Body]) {
        let held = self.each.iter().map(|plate| Arc::as_ptr(&plate.hull));
        let has_new_hulls = !held.eq(plates.iter().map(|(_, hull)| Arc::as_ptr(hull)));
        if has_new_hulls {
            self.each.clear();
            self.parts.clear();
            self.own.clear();
            plates.iter().for_each(|&(body, hull)| self.add(body, hull.clone()));
            self.placed.resize(self.own.len(), DVec2::ZERO);
        }
        if has_new_hulls
            || !self.each.iter().map(|plate| plate.body).eq(plates.iter().map(|plate| plate.0))
        {
            self.give_bodies(plates.iter().map(|plate| plate.0));
        }
        for (number, &(body, _)) in (1..).zip(plates) {
            bodies[body as usize].plate = NonZeroU32::new(number);
        }
    }

    /// Gives each plate and its parts their index among the bodies.
    fn give_bodies(&mut self, indices: impl Iterator<Item = u32>) {
        for (plate, body) in self.each.iter_mut().zip(indices) {
            plate.body = body;
            plate.parts.clone().for_each(|part| self.parts[part as usize].body = body);
        }
        let mut hasher = DefaultHasher::new();
        self.parts.iter().map(|part| part.body).collect::<Vec<_>>().hash(&mut hasher);
        self.fingerprint = if self.each.is_empty() { 0 } else { hasher.finish() };
    }

    fn add(&mut self, index: u32, hull: Arc<Hull>) {
        let first = self.parts.len() as u32;
        for (number, convex) in (0..).zip(&hull.parts) {
            let start = self.own.len();
            self.own.extend(convex.vertices.iter().chain(&convex.normals));
            let own_bounds = Region::of_points(convex.vertices.iter().copied()).unwrap_or_default();
            self.parts.push(Part {
                bounds: OrientedBox::of(own_bounds, Pose::of(DVec3::ZERO)),
                own_bounds,
                body: index,
                number,
                size: hull.size,
                points: start..self.own.len(),
                are_inner: if hull.parts.len() > 1 { convex.are_inner.clone() } else { Vec::new() },
                place: DVec3::NAN,
            });
        }
        self.each.push(PlateShape { body: index, hull, parts: first..self.parts.len() as u32 });
    }

    /// Each one's index among the bodies.
    pub fn bodies(&self) -> impl ExactSizeIterator<Item = usize> {
        self.each.iter().map(|plate| plate.body as usize)
    }

    fn shape_of(&self, body: &Body) -> Option<&PlateShape> {
        body.plate.map(|number| &self.each[number.get() as usize - 1])
    }

    pub fn hull_of(&self, body: &Body) -> Option<&Hull> {
        self.shape_of(body).map(|shape| &*shape.hull)
    }

    /// That of the largest circle round its centre that a ball or a plate holds, if it holds one.
    pub fn inner_radius(&self, body: &Body) -> Option<f64> {
        self.hull_of(body).map_or(Some(body.radius), |hull| hull.inner_radius)
    }

    /// Works out where each part now is, so that each of its pairs need not.
    pub fn place_all(&mut self, bodies: &[Body]) {
        if self.is_empty() {
            return;
        }
        let mut rest = &mut self.placed[..];
        let with_points = |parts: &[Part]| {
            let count = parts[parts.len() - 1].points.end - parts[0].points.start;
            rest.split_off_mut(..count).expect("each part has its points")
        };
        let points: Vec<_> = self.parts.chunks(PAIRS_PER_TASK).map(with_points).collect();
        parallel::map(
            self.parts.par_chunks_mut(PAIRS_PER_TASK).zip(points),
            1,
            |(parts, mut placed)| {
                for part in parts {
                    let (body, own) = (&bodies[part.body as usize], &self.own[part.points.clone()]);
                    let (now, placed) =
                        (body.position.extend(body.angle), placed.split_off_mut(..own.len()));
                    if std::mem::replace(&mut part.place, now) != now {
                        let pose = Pose::of(now);
                        place(own, pose, placed.unwrap_or_default());
                        part.bounds = OrientedBox::of(part.own_bounds, pose);
                    }
                }
            },
        );
    }

    fn part(&self, part: u32) -> &Part {
        &self.parts[part as usize]
    }

    fn parts_of(&self, body: &Body) -> Range<u32> {
        self.shape_of(body).map_or(0..0, |shape| shape.parts.clone())
    }

    /// Adds the pairs of a plate with a capsule, or of two bodies of which one is a plate.
    pub fn pair_up(
        &self,
        bodies: &[Body],
        (a, b): (u32, u32),
        is_on_capsule: bool,
        pairs: &mut Vec<Pair>,
    ) {
        let mut add = |plate: u32, opponent: Opponent| {
            for part in self.parts_of(&bodies[plate as usize]) {
                pairs.extend(
                    (0..opponent.slots()).map(|slot| Pair::new(2 * part + slot, opponent.code())),
                );
            }
        };
        if is_on_capsule {
            return add(a, Opponent::Capsule(b));
        }
        // The order must be the same in every step, for the sake of the warm start.
        let rank = |index: u32| (bodies[index as usize].plate.is_none(), bodies[index as usize].id);
        let (plate, other) = if rank(a) < rank(b) { (a, b) } else { (b, a) };
        match bodies[other as usize].plate {
            Some(_) => self
                .parts_of(&bodies[other as usize])
                .for_each(|part| add(plate, Opponent::Part(part))),
            None => add(plate, Opponent::Ball(other)),
        }
    }

    /// A part at a moment. Unless it is where it was last placed, it is placed anew in `spare`.
    #[inline(always)]
    fn at<'a>(
        &'a self,
        part: u32,
        bodies: &[Body],
        moment: Moment,
        spare: &'a mut Points,
    ) -> (Placed<'a>, Frame) {
        let part = self.part(part);
        let ((frame, angle), mut points) =
            (moment.of(&bodies[part.body as usize]), &self.placed[part.points.clone()]);
        if frame.pivot.extend(angle) != part.place {
            spare.resize(points.len(), DVec2::ZERO);
            place(&self.own[part.points.clone()], Pose::new(frame.pivot, angle), spare);
            points = spare;
        }
        let (vertices, normals) = points.split_at(points.len() / 2);
        (Placed { vertices, normals, are_inner: &part.are_inner, ..Placed::default() }, frame)
    }
}

/// The state that a pair is looked at in.
#[derive(Clone, Copy)]
pub enum Moment {
    /// Where the bodies are, as they moved before the present kick.
    Coasting,
    /// At this time of their flight.
    Flying(f64),
}

impl Moment {
    /// A body's frame, and its angle.
    #[inline]
    pub fn of(self, body: &Body) -> (Frame, f64) {
        let (pivot, motion, angle) = match self {
            Self::Coasting => (body.position, body.coasting, body.angle),
            Self::Flying(time) => (
                body.position_at(time),
                Motion { velocity: body.velocity_at(time), ..body.motion },
                body.angle_at(time),
            ),
        };
        (Frame { pivot, motion, acceleration: body.acceleration }, angle)
    }
}

/// A corner may be pressed down although its body's centre is held up, as that of a toppling block is. This
/// is about as much as the forces on two bodies can press any of their points together.
pub fn pressing_by_turning(a: &Body, b: &Body) -> f64 {
    let held = a.support.acceleration.length_squared().max(b.support.acceleration.length_squared());
    a.pull.distance_squared(b.pull).max(held).sqrt()
}

/// How fast their spins press a corner onto a face, whose gap they bend by this acceleration. That may be
/// a hundred g, and the bounces that it cuts short are then far from small. Elastic ones are followed much further.
pub fn pressing_by_spin([a, b]: [&Body; 2], bending: f64, rules: &Rules) -> f64 {
    let turn = a.motion.spin.abs().max(b.motion.spin.abs()) * rules.substep;
    let share = match rules.are_elastic(a, b) {
        true if turn > MAX_ELASTIC_TURN => 0.0,
        true => ELASTIC_PRESSING,
        false => 1.0,
    };
    (-bending).max(0.0) * share
}

/// Whether a plate is so far into something, as a share of their size, that it may be caught there. A wall
/// that was drawn across a polygon pushes some of its parts one way and some the other. Two corners that have grazed
/// each other may be nearly so deep, and where they are elastic, they must still bounce.
#[inline(always)]
pub fn is_wedged([a, b]: [&Body; 2], gap: f64, rules: &Rules) -> bool {
    gap < -2.0 * features::GRAZE
        && (a.plate.is_some() || b.plate.is_some())
        && (gap < -6.0 * features::GRAZE || !rules.are_elastic(a, b))
}
