//! The shapes of the bodies, and the narrow phase between them.
//!
//! A ball is a circle, and a box or a polygon is a plate of convex parts. Every other shape is a capsule,
//! which is the set of points near a segment or an arc. A piece of a wall or of a bottle is one of no
//! thickness on one body, and a solid link is one between two.

use super::features::{Feature, Frame};
use super::plates::{Moment, Plates};
use super::roughness::Roughnesses;
use crate::kernels::arc::CircularArc;
use bevy::math::DVec2;

use super::contact_point::{ContactKind, ContactPoint, FarEnd};
use super::solid_links::{SolidLink, SolidLinks};
use super::walls::Walls;
use super::warm_start::ContactId;
use crate::kernels::body::{Body, Motion};
use crate::kernels::geometry::{Gap, Segment};

/// The capsules are numbered through the walls' pieces, and then through the links.
#[derive(Default)]
pub struct Shapes {
    pub walls: Walls,
    pub links: SolidLinks,
    pub plates: Plates,
    pub roughness: Roughnesses,
}

/// A capsule at one moment, and how it moves near some point.
pub struct Capsule {
    pub axis: CircularArc,
    pub radius: f64,
    /// It turns about its body's centre, or about a link's nearest point to that point.
    pub frame: Frame,
}

impl Capsule {
    /// A ball against it. The ball is the first shape.
    pub fn against(&self, centre: DVec2, radius: f64) -> Feature {
        let gap = self.axis.gap(centre, radius + self.radius);
        Feature {
            vertex: centre,
            radius,
            gap: Gap { normal: -gap.normal, ..gap },
            is_face_first: false,
            slot: Some(0),
        }
    }
}

/// A point at which two shapes touch, or soon may.
#[derive(Clone)]
pub struct Manifold {
    pub point: ContactPoint,
    pub gap: Gap,
    /// What turning and curvature add to the acceleration of the gap.
    pub bending: f64,
    /// The acceleration that presses the surfaces together, beyond that of the bodies' centres.
    pub pressing: f64,
    /// The length that the contact's tolerances are shares of: the radius of the smaller ball.
    pub size: f64,
}

impl Manifold {
    #[inline(always)]
    pub fn of_balls(indices: [u32; 2], bodies: &[Body]) -> Self {
        let (a, b) = (&bodies[indices[0] as usize], &bodies[indices[1] as usize]);
        let gap = gap_between(a, b, b.position - a.position);
        // In spite of a gap or an overlap, friction acts on both at one point. That keeps angular
        // momentum.
        let stretch = 1.0 + gap.width / (a.radius + b.radius);
        let point =
            ContactPoint::of_circles(indices, gap.normal, [a.radius * stretch, b.radius * stretch]);
        // Sliding a distance s over a curved surface opens the gap by s² · curvature / 2.
        let sliding = gap.normal.perp_dot(b.coasting.velocity - a.coasting.velocity);
        Self {
            point,
            gap,
            bending: sliding * sliding * gap.curvature,
            pressing: 0.0,
            size: a.radius.min(b.radius),
        }
    }
}

/// The gap between two balls whose centres are `offset` apart.
#[inline]
pub fn gap_between(a: &Body, b: &Body, offset: DVec2) -> Gap {
    // Balls on one spot part as if each id had its own place in an evenly filled square.
    let place =
        |ball: &Body| (DVec2::new(0.754_877_666, 0.569_840_291) * f64::from(ball.id)).fract();
    Gap::across(offset, a.radius + b.radius, || (place(b) - place(a)).normalize_or(DVec2::X))
}

impl Shapes {
    /// Pairs that were listed for other shapes than these must be listed anew.
    pub fn fingerprints(&self) -> [u64; 2] {
        [self.walls.fingerprint, self.plates.fingerprint]
    }

    pub fn of_link(&self, link: u32) -> u32 {
        self.walls.pieces.len() as u32 + link
    }

    pub fn link(&self, shape: u32) -> Option<SolidLink> {
        (shape as usize).checked_sub(self.walls.pieces.len()).map(|link| self.links.each[link])
    }

    pub fn is_fixed(&self, shape: u32) -> bool {
        self.link(shape).is_none() && self.walls.mover_of(shape).is_none()
    }

    /// The bodies at a capsule's two ends, which for a wall are the same.
    #[inline]
    pub fn bodies(&self, shape: u32) -> [u32; 2] {
        self.link(shape).map_or_else(|| [self.walls.body_of(shape); 2], |link| link.ends)
    }

    /// Names the contact of the ball of this id with a shape.
    pub fn contact_id(&self, ball: u32, shape: u32) -> ContactId {
        match self.link(shape) {
            Some(link) => ContactId::new(ball, link.id, ContactId::ON_LINK),
            None => {
                let piece = &self.walls.pieces[shape as usize];
                ContactId::new(ball, piece.owner, piece.number + 1)
            }
        }
    }

    /// A capsule, as it moves near a point.
    #[inline]
    pub fn capsule(&self, shape: u32, bodies: &[Body], near: DVec2, moment: Moment) -> Capsule {
        let [a, b] = self.bodies(shape).map(|body| &bodies[body as usize]);
        let (start, _) = moment.of(a);
        if self.link(shape).is_none() {
            return Capsule { axis: self.arc(shape, bodies, moment), radius: 0.0, frame: start };
        }
        let (end, _) = moment.of(b);
        let (chord, [velocity, far]) = (
            Segment { from: start.pivot, to: end.pivot },
            [start.motion.velocity, end.motion.velocity],
        );
        let (share, radius) = (chord.nearest_share(near), a.radius.min(b.radius));
        let spin = chord.left().dot(far - velocity) / chord.from.distance(chord.to).max(radius);
        let frame = Frame {
            pivot: chord.from.lerp(chord.to, share),
            motion: Motion { velocity: velocity.lerp(far, share), spin },
            acceleration: a.acceleration.lerp(b.acceleration, share),
        };
        Capsule { axis: CircularArc::new(chord, 0.0), radius, frame }
    }

    #[inline]
    fn arc(&self, piece: u32, bodies: &[Body], moment: Moment) -> CircularArc {
        match moment {
            Moment::Coasting => self.walls.arc(piece),
            Moment::Flying(time) => self.walls.arc_at(piece, bodies, time),
        }
    }

    /// Whether a capsule that moves surely stays over `margin` from a body's bounding circle between two times.
    #[inline]
    pub fn is_out_of_reach(
        &self,
        [body, shape]: [u32; 2],
        bodies: &[Body],
        ([now, end], margin): ([f64; 2], f64),
    ) -> bool {
        if self.is_fixed(shape) {
            return false;
        }
        let (body, [a, b]) =
            (&bodies[body as usize], self.bodies(shape).map(|end| &bodies[end as usize]));
        if self.link(shape).is_none() {
            // The outline is placed at its body's time. Turning by θ moves it r θ past a point at the distance r.
            let centre = body.position_at(a.time);
            let turned = a.motion.spin.abs() * (end - a.time) * centre.distance(a.position);
            let travel = body.travel_past(a, [a.time, end]) + turned;
            return self.walls.distance(shape, centre) > body.radius + margin + travel;
        }
        // No point of a link moves farther than one of its ends does.
        let travel = body.travel_past(a, [now, end]).max(body.travel_past(b, [now, end]));
        let reach = body.radius + a.radius.min(b.radius) + margin + travel;
        let axis = Segment { from: a.position_at(now), to: b.position_at(now) };
        axis.distance_squared(body.position_at(now)) > reach * reach
    }

    /// Between a ball and a capsule, where their bodies now are.
    pub fn manifold(&self, [index, shape]: [u32; 2], bodies: &[Body]) -> Manifold {
        let (ball, [first, second]) = (&bodies[index as usize], self.bodies(shape));
        let capsule = self.capsule(shape, bodies, ball.position, Moment::Coasting);
        let feature = capsule.against(ball.position, ball.radius);
        // A ball rolls on a capsule by its rim, however it sinks.
        let (normal, at) = (feature.normal(), feature.point());
        let mut point = if first != second || self.is_fixed(shape) {
            ContactPoint::of_circles([index, first], normal, [ball.radius, 0.0])
        } else {
            ContactPoint::at_arms(
                [index, first],
                normal,
                [normal * ball.radius, at - capsule.frame.pivot],
            )
        };
        self.seat_on_capsule(&mut point, shape, bodies, at);
        let bending = feature.rates([Moment::Coasting.of(ball).0, capsule.frame], 0.0).bending;
        // A wall that turns or curves can press on a ball with no force at all.
        // Within a curve, v² / r falls as 1 / r³ on the ball's way out from the centre of curvature to the wall.
        let on_the_way = 1.0 + feature.gap.width.max(0.0) * (-feature.gap.curvature).max(0.0);
        let pressing = (-bending).max(0.0) / on_the_way.powi(3);
        let size = ball.radius.min(point.sides(bodies).1.radius);
        Manifold { point, gap: Gap { normal, ..feature.gap }, bending, pressing, size }
    }

    /// Gives a contact at this place what is particular to its capsule: a wall's belt, or a link's two ends.
    pub fn seat_on_capsule(
        &self,
        point: &mut ContactPoint,
        shape: u32,
        bodies: &[Body],
        at: DVec2,
    ) {
        let Some(SolidLink { ends: [first, second], .. }) = self.link(shape) else {
            point.belt = self.walls.belt(shape, point.normal());
            return;
        };
        let [a, b] = [first, second].map(|end| &bodies[end as usize]);
        let axis = Segment { from: a.position, to: b.position };
        let share = axis.nearest_share(at);
        let twist = axis.left().dot(at - axis.from)
            / axis.from.distance(axis.to).max(a.radius.min(b.radius));
        (point.bodies[1], point.kind) = if share <= 0.5 {
            (first, ContactKind::OnLink(FarEnd { body: second, share, twist }))
        } else {
            (second, ContactKind::OnLink(FarEnd { body: first, share: 1.0 - share, twist: -twist }))
        };
        // The link turns neither of its balls.
        point.jacobian.levers[1] = 0.0;
        point.jacobian.eccentricities.iter_mut().for_each(|both| both[1] = 0.0);
    }

    /// Whether a ball with this centre could touch a capsule only where something else covers it: the
    /// next piece of a wall, or the ball at the end of a link.
    pub fn is_hidden(&self, shape: u32, centre: DVec2, bodies: &[Body], moment: Moment) -> bool {
        let Some(link) = self.link(shape) else {
            return self
                .walls
                .is_hidden_corner(shape, centre, |piece| self.arc(piece, bodies, moment));
        };
        let [a, b] = link.ends.map(|end| &bodies[end as usize]);
        let share = Segment { from: a.position, to: b.position }.nearest_share(centre);
        (share == 0.0 && a.collides) || (share == 1.0 && b.collides)
    }
}
