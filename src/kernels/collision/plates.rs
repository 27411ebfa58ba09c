//! The boxes and polygons of a step, and their pairs.
//!
//! The broad phase finds a plate by its bounding circle, as if it were a ball. Each of its convex parts is
//! then paired with each part of the other body, once for each of the two points at which they may touch.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::num::NonZeroU32;
use std::ops::Range;
use std::sync::Arc;

use bevy::math::{DVec2, DVec3};
use rayon::prelude::*;
use smallvec::SmallVec;

use super::contact_point::ContactPoint;
use super::features::{self, Feature, Features, Frame, Placed, Wanted};
use super::neighbours::Pair;
use super::oriented_box::OrientedBox;
use super::shapes::{Manifold, Shapes};
use super::warm_start::ContactId;
use crate::kernels::body::{Body, Motion};
use crate::kernels::geometry::{Gap, Pose, Region};
use crate::kernels::parallel;
use crate::kernels::plate::Hull;
use crate::kernels::rules::Rules;
use crate::kernels::simd::Real;

/// The fewest pairs that are worth handing to another core.
pub const PAIRS_PER_TASK: usize = 512;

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

/// What a part of a plate is paired with.
#[derive(Clone, Copy)]
pub enum Opponent {
    Part(u32),
    Ball(u32),
    Capsule(u32),
}

/// A [`Pair`] of the plates' group, decoded.
#[derive(Clone, Copy)]
pub struct PlatePair {
    part: u32,
    pub slot: u32,
    pub opponent: Opponent,
}

impl From<&Pair> for PlatePair {
    #[inline]
    fn from(&Pair { a, b, .. }: &Pair) -> Self {
        let opponent = match b % 3 {
            0 => Opponent::Part(b / 3),
            1 => Opponent::Ball(b / 3),
            _ => Opponent::Capsule(b / 3),
        };
        Self { part: a / 2, slot: a % 2, opponent }
    }
}

impl Opponent {
    /// At how many points it may touch a convex part.
    pub fn slots(self) -> u32 {
        if matches!(self, Self::Ball(_)) { 1 } else { 2 }
    }

    fn code(self) -> u32 {
        match self {
            Self::Part(part) => 3 * part,
            Self::Ball(ball) => 3 * ball + 1,
            Self::Capsule(shape) => 3 * shape + 2,
        }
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

    /// Each one's body and hull.
    pub fn iter(&self) -> impl Iterator<Item = (usize, &Hull)> {
        self.each.iter().map(|plate| (plate.body as usize, &*plate.hull))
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
        body.plate.map_or(0..0, |number| self.each[number.get() as usize - 1].parts.clone())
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
    #[inline]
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

impl PlatePair {
    /// The plate, and then the other body twice or the two ends of its capsule.
    #[inline]
    pub fn bodies(self, shapes: &Shapes) -> [u32; 3] {
        let [near, far] = match self.opponent {
            Opponent::Part(part) => [shapes.plates.part(part).body; 2],
            Opponent::Ball(ball) => [ball; 2],
            Opponent::Capsule(shape) => shapes.bodies(shape),
        };
        [shapes.plates.part(self.part).body, near, far]
    }

    /// `id` gives the id of a ball or a plate.
    pub fn contact_id(self, shapes: &Shapes, id: impl Fn(u32) -> u32) -> ContactId {
        let (own_number, [plate, other, _]) =
            (|part: u32| shapes.plates.part(part).number, self.bodies(shapes));
        let whole = match self.opponent {
            Opponent::Part(part) => ContactId::new(id(plate), id(other), own_number(part)),
            Opponent::Ball(_) => ContactId::new(id(plate), id(other), 0),
            Opponent::Capsule(shape) => shapes.contact_id(id(plate), shape),
        };
        whole.at_point(
            2 * own_number(self.part) + self.slot,
            matches!(self.opponent, Opponent::Capsule(_)),
        )
    }

    /// The length that its tolerances are shares of.
    #[inline]
    pub fn size(self, shapes: &Shapes, bodies: &[Body]) -> f64 {
        let other = match self.opponent {
            Opponent::Part(part) => shapes.plates.part(part).size,
            Opponent::Ball(ball) => bodies[ball as usize].radius,
            Opponent::Capsule(_) => f64::INFINITY,
        };
        shapes.plates.part(self.part).size.min(other)
    }

    /// Whether its shapes are surely more than `margin` apart. They must be where they were last placed.
    #[inline(always)]
    pub fn is_apart(self, shapes: &Shapes, margin: f64) -> bool {
        let Opponent::Part(other) = self.opponent else { return false };
        shapes.plates.part(self.part).bounds.is_apart(&shapes.plates.part(other).bounds, margin)
    }

    /// Whether they surely stay so far apart between two times of their flight.
    #[inline(always)]
    pub fn stays_apart(
        self,
        (shapes, bodies): (&Shapes, &[Body]),
        [now, end]: [f64; 2],
        margin: f64,
    ) -> bool {
        let Opponent::Part(other) = self.opponent else { return false };
        let (own, other) = (shapes.plates.part(self.part), shapes.plates.part(other));
        let (a, b) = (&bodies[own.body as usize], &bodies[other.body as usize]);
        let (first, last) = (
            [a.place_at(now) - own.place, b.place_at(now) - other.place],
            [a.place_at(end) - own.place, b.place_at(end) - other.place],
        );
        // A turn by θ moves no point more than r θ, and a parabola bulges at most a t² / 8 from its chord.
        let turned = |side: usize| first[side].z.abs().at_least(last[side].z.abs());
        let bulge =
            (b.acceleration - a.acceleration).abs().element_sum() * (end - now).powi(2) / 8.0;
        let margin = margin + a.radius * turned(0) + b.radius * turned(1) + bulge;
        let displacements = [first, last].map(|[of_a, of_b]| (of_b - of_a).truncate());
        own.bounds.stays_apart(&other.bounds, displacements, margin)
    }

    /// Adds its features, and returns the frames of its two shapes.
    pub fn features(
        self,
        (shapes, bodies): (&Shapes, &[Body]),
        moment: Moment,
        wanted: Wanted,
        features: &mut Features,
    ) -> [Frame; 2] {
        let (mut spare, mut other_spare) = (Points::new(), Points::new());
        let ((polygon, frame), points) =
            (shapes.plates.at(self.part, bodies, moment, &mut spare), &mut [DVec2::ZERO; 4]);
        let (other, other_frame) = match self.opponent {
            Opponent::Part(other) => shapes.plates.at(other, bodies, moment, &mut other_spare),
            Opponent::Ball(ball) => {
                let (ball, (frame, _)) =
                    (&bodies[ball as usize], moment.of(&bodies[ball as usize]));
                points[0] = frame.pivot;
                (
                    Placed { vertices: &points[..1], rounding: ball.radius, ..Placed::default() },
                    frame,
                )
            }
            Opponent::Capsule(shape) => {
                let capsule = shapes.capsule(shape, bodies, frame.pivot, moment);
                let (chord, curvature) = (capsule.axis.chord, capsule.axis.curvature);
                *points = [chord.from, chord.to, -chord.left(), chord.left()];
                let has_free_end = shapes
                    .walls
                    .pieces
                    .get(shape as usize)
                    .map_or([true; 2], |piece| piece.neighbours.map(|next| next.is_none()));
                (
                    Placed {
                        vertices: &points[..2],
                        normals: &points[2..],
                        are_inner: &[],
                        rounding: capsule.radius,
                        curvature,
                        has_free_end,
                    },
                    capsule.frame,
                )
            }
        };
        features::between(&polygon, &other, (self.size(shapes, bodies), wanted), features);
        [frame, other_frame]
    }

    /// Visits each of its contact points that has a gap of less than `margin`, with its slot.
    pub fn for_each_manifold(
        self,
        (shapes, bodies): (&Shapes, &[Body]),
        margin: f64,
        mut visit: impl FnMut(u32, Manifold),
    ) {
        let [a, b, _] = self.bodies(shapes);
        let (a, b) = (&bodies[a as usize], &bodies[b as usize]);
        if !matches!(self.opponent, Opponent::Capsule(_))
            && a.position.distance_squared(b.position) > (a.radius + b.radius + margin).powi(2)
        {
            return;
        }
        let mut features = Features::new();
        let frames = self.features(
            (shapes, bodies),
            Moment::Coasting,
            Wanted { margin, touching: None },
            &mut features,
        );
        for feature in features.iter().filter(|feature| feature.gap.width < margin) {
            if let Some(slot) = feature.slot {
                visit(slot, self.manifold(feature, frames, shapes, bodies));
            }
        }
    }

    fn manifold(
        self,
        feature: &Feature,
        frames: [Frame; 2],
        shapes: &Shapes,
        bodies: &[Body],
    ) -> Manifold {
        let ([plate, other, _], normal, at) =
            (self.bodies(shapes), feature.normal(), feature.point());
        let mut point = ContactPoint::at_arms(
            [plate, other],
            normal,
            [at - frames[0].pivot, at - frames[1].pivot],
        );
        if let Opponent::Capsule(shape) = self.opponent {
            shapes.seat_on_capsule(&mut point, shape, bodies, at);
        }
        let ((a, b), bending) = (point.sides(bodies), feature.rates(frames, 0.0).bending);
        let pressing = pressing_by_turning(a, b);
        Manifold {
            point,
            gap: Gap { normal, ..feature.gap },
            bending,
            pressing,
            size: self.size(shapes, bodies),
        }
    }
}

/// A corner may be pressed down although its body's centre is held up, as that of a toppling block is. This
/// is about as much as the forces on two bodies can press any of their points together.
pub fn pressing_by_turning(a: &Body, b: &Body) -> f64 {
    let held = a.support.acceleration.length_squared().max(b.support.acceleration.length_squared());
    a.pull.distance_squared(b.pull).max(held).sqrt()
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
