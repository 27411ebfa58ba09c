//! The shapes of the bodies, and the narrow phase between them.
//!
//! A ball is a circle. Every other shape is a capsule, which is the set of points near a segment. A
//! piece of a wall or of a bottle is one of no thickness on one body, and a solid link is one between two.

use bevy::math::DVec2;

use super::contact_point::{ContactPoint, FarEnd};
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
}

/// A capsule at one moment, and how it moves near a ball.
pub struct Capsule {
    pub axis: Segment,
    pub radius: f64,
    /// The point that it turns about: its body's centre, or a link's nearest point to the ball.
    pub pivot: DVec2,
    /// Both are the pivot's.
    pub motion: Motion,
    pub acceleration: DVec2,
}

impl Capsule {
    pub fn gap(&self, centre: DVec2, radius: f64) -> Gap {
        self.axis.gap(centre, radius + self.radius)
    }

    /// The Coriolis and centrifugal parts of the acceleration of its gap to a ball with this centre
    /// and velocity.
    pub fn turning_acceleration(&self, normal: DVec2, centre: DVec2, velocity: DVec2) -> f64 {
        let (spin, relative) = (self.motion.spin, self.motion.velocity - velocity);
        spin * (2.0 * normal.perp_dot(relative) - spin * normal.dot(self.pivot - centre))
    }
}

/// Where two shapes are nearest to each other.
pub struct Manifold {
    pub point: ContactPoint,
    pub gap: Gap,
    /// What the turning of the second shape adds to the acceleration of the gap.
    pub turning_acceleration: f64,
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
        Self { point, gap, turning_acceleration: 0.0 }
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

    /// A capsule at a time of the flight, near a ball with this centre.
    pub fn capsule_at(&self, shape: u32, bodies: &[Body], centre: DVec2, time: f64) -> Capsule {
        let state = |body: &Body| {
            (body.position_at(time), Motion { velocity: body.velocity_at(time), ..body.motion })
        };
        self.capsule(shape, (bodies, state), centre, || self.walls.segment_at(shape, bodies, time))
    }

    /// `state` gives a body's position and motion, and `piece` the segment of a wall.
    #[inline]
    fn capsule(
        &self,
        shape: u32,
        (bodies, state): (&[Body], impl Fn(&Body) -> (DVec2, Motion)),
        centre: DVec2,
        piece: impl FnOnce() -> Segment,
    ) -> Capsule {
        let [a, b] = self.bodies(shape).map(|body| &bodies[body as usize]);
        let (from, motion) = state(a);
        if self.link(shape).is_none() {
            return Capsule {
                axis: piece(),
                radius: 0.0,
                pivot: from,
                motion,
                acceleration: a.acceleration,
            };
        }
        let (to, Motion { velocity: far, .. }) = state(b);
        let axis = Segment { from, to };
        let (share, radius) = (axis.nearest_share(centre), a.radius.min(b.radius));
        let spin = axis.left().dot(far - motion.velocity) / from.distance(to).max(radius);
        Capsule {
            axis,
            radius,
            pivot: from.lerp(to, share),
            motion: Motion { velocity: motion.velocity.lerp(far, share), spin },
            acceleration: a.acceleration.lerp(b.acceleration, share),
        }
    }

    /// Between a ball and a capsule, where their bodies now are.
    pub fn manifold(&self, [index, shape]: [u32; 2], bodies: &[Body]) -> Manifold {
        let (ball, [first, second]) = (&bodies[index as usize], self.bodies(shape));
        let state = |body: &Body| (body.position, body.coasting);
        let capsule =
            self.capsule(shape, (bodies, state), ball.position, || self.walls.segment(shape));
        let gap = capsule.gap(ball.position, ball.radius);
        // A ball rolls on a capsule by its rim, however it sinks.
        let mut point = ContactPoint::of_circles([index, first], gap.normal, [ball.radius, 0.0]);
        if first != second {
            let Segment { from, to } = capsule.axis;
            let share = capsule.axis.nearest_share(ball.position);
            let twist = -(capsule.radius + gap.width) * capsule.axis.left().dot(gap.normal)
                / from.distance(to).max(capsule.radius);
            (point.bodies[1], point.far_end) = if share <= 0.5 {
                (first, Some(FarEnd { body: second, share, twist }))
            } else {
                (second, Some(FarEnd { body: first, share: 1.0 - share, twist: -twist }))
            };
        } else if !self.is_fixed(shape) {
            let arm = gap.normal * ball.radius;
            point = ContactPoint::at_arms(
                point.bodies,
                gap.normal,
                [arm, ball.position + arm - capsule.pivot],
            );
        }
        let turning_acceleration =
            capsule.turning_acceleration(gap.normal, ball.position, ball.coasting.velocity);
        Manifold { point, gap, turning_acceleration }
    }

    /// Whether a ball with this centre could touch a capsule only where something else covers it: the
    /// next piece of a wall, or the ball at the end of a link.
    pub fn is_hidden(&self, shape: u32, centre: DVec2, bodies: &[Body]) -> bool {
        let Some(link) = self.link(shape) else {
            return self.walls.is_hidden_corner(shape, centre);
        };
        let [a, b] = link.ends.map(|end| &bodies[end as usize]);
        let share = Segment { from: a.position, to: b.position }.nearest_share(centre);
        (share == 0.0 && a.collides) || (share == 1.0 && b.collides)
    }
}
