//! A convex part of a plate against another part, a ball or a capsule, and the narrow phase between them.

use bevy::math::DVec2;

use super::{Moment, Points, pressing_by_turning};
use crate::kernels::body::Body;
use crate::kernels::collision::contact_point::ContactPoint;
use crate::kernels::collision::features::{self, Feature, Features, Frame, Placed, Wanted};
use crate::kernels::collision::neighbours::Pair;
use crate::kernels::collision::shapes::{Manifold, Shapes};
use crate::kernels::collision::warm_start::ContactId;
use crate::kernels::geometry::Gap;
use crate::kernels::simd::Real;

/// What a part of a plate is paired with.
#[derive(Clone, Copy)]
pub enum Opponent {
    Part(u32),
    Ball(u32),
    Capsule(u32),
}

/// A [`Pair`] of a group of plates, decoded.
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

    pub(super) fn code(self) -> u32 {
        match self {
            Self::Part(part) => 3 * part,
            Self::Ball(ball) => 3 * ball + 1,
            Self::Capsule(shape) => 3 * shape + 2,
        }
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
    pub fn is_apart(self, (shapes, bodies): (&Shapes, &[Body]), margin: f64) -> bool {
        let own = shapes.plates.part(self.part);
        match self.opponent {
            Opponent::Part(other) => own.bounds.is_apart(&shapes.plates.part(other).bounds, margin),
            Opponent::Ball(ball) => {
                let (a, b) = (&bodies[own.body as usize], &bodies[ball as usize]);
                a.position.distance_squared(b.position) > (a.radius + b.radius + margin).powi(2)
            }
            Opponent::Capsule(shape) => {
                let plate = &bodies[own.body as usize];
                shapes.link(shape).is_none()
                    && shapes.walls.distance(shape, plate.position) > plate.radius + margin
            }
        }
    }

    /// Whether they surely stay so far apart between two times of their flight.
    #[inline(always)]
    pub fn stays_apart(
        self,
        (shapes, bodies): (&Shapes, &[Body]),
        [now, end]: [f64; 2],
        margin: f64,
    ) -> bool {
        let own = shapes.plates.part(self.part);
        let other = match self.opponent {
            Opponent::Part(other) => shapes.plates.part(other),
            Opponent::Ball(_) => return false,
            Opponent::Capsule(shape) => {
                return shapes.is_out_of_reach([own.body, shape], bodies, ([now, end], margin));
            }
        };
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
                let piece = shapes.walls.pieces.get(shape as usize);
                (
                    Placed {
                        vertices: &points[..2],
                        normals: &points[2..],
                        are_inner: &[],
                        rounding: capsule.radius,
                        curvature,
                        to_free_ends: piece.map_or([0.0; 2], |piece| piece.to_free_ends),
                    },
                    capsule.frame,
                )
            }
        };
        features::between(&polygon, &other, (self.size(shapes, bodies), wanted), features);
        [frame, other_frame]
    }

    /// Visits each of its contact points that has a gap of less than `margin`, with its slot.
    #[inline(always)]
    pub fn for_each_manifold(
        self,
        (shapes, bodies): (&Shapes, &[Body]),
        margin: f64,
        mut visit: impl FnMut(u32, Manifold),
    ) {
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

    #[inline(always)]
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
