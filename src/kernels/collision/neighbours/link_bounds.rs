//! The solid links' part of the Verlet list.
//!
//! Each end of a link has a range, which is a circle that holds its bounding circle with room to
//! spare. A link stays between the ranges of its ends, so it is looked up again only when a bounding
//! circle outgrows one of those.

use std::ops::ControlFlow;

use super::group::CAPSULES;
use super::{Found, Pair};
use crate::kernels::body::Body;
use crate::kernels::collision::grid::{Circle, Grid};
use crate::kernels::collision::shapes::Shapes;
use crate::kernels::collision::solid_links::SolidLink;
use crate::kernels::geometry::Segment;

#[derive(Clone, Default)]
pub struct LinkBounds {
    /// Those that it was built for.
    pub links: Vec<SolidLink>,
    /// One for each ball.
    ranges: Vec<Circle>,
    /// A circle round each link.
    grid: Grid,
}

fn range(bound: Circle, ball: &Body, time: f64) -> Circle {
    Circle {
        radius: bound.radius + ball.radius + 2.0 * ball.motion.velocity.length() * time,
        ..bound
    }
}

impl LinkBounds {
    /// Adds the pairs that may meet within `time`. `bounds` has the balls' bounding circles.
    pub fn rebuild(
        &mut self,
        bounds: &Grid,
        (balls, shapes): (&[Body], &Shapes),
        time: f64,
        pairs: &mut Vec<Pair>,
    ) {
        self.links.clone_from(&shapes.links.each);
        if self.links.is_empty() || balls.is_empty() {
            return;
        }
        let ranges = (0..).zip(balls).map(|(index, ball)| range(bounds.circle(index), ball, time));
        self.ranges = ranges.collect();
        let circles: Vec<_> =
            (0..self.links.len() as u32).map(|link| (self.circle(link), true)).collect();
        self.grid.rebuild(circles.into_iter());
        for ball in 0..balls.len() as u32 {
            self.links_near(ball, bounds, (balls, shapes), |shape| {
                pairs.push(Pair::new(ball, shape))
            });
        }
    }

    /// Adds the pairs that a ball's new bounding circle brings: its own, and those of its links.
    pub fn renew(
        &mut self,
        ball: u32,
        bounds: &Grid,
        (balls, shapes): (&[Body], &Shapes),
        time: f64,
        found: &mut Vec<Found>,
    ) {
        if self.links.is_empty() {
            return;
        }
        self.links_near(ball, bounds, (balls, shapes), |shape| found.push((CAPSULES, ball, shape)));
        let (bound, own) = (bounds.circle(ball), &mut self.ranges[ball as usize]);
        if bound.centre.distance(own.centre) + bound.radius <= own.radius {
            return;
        }
        *own = range(bound, &balls[ball as usize], time);
        for link in shapes.links.graph.at(ball).iter().map(|edge| edge.link) {
            self.grid.replace(link, self.circle(link));
            bounds.overlapping(self.circle(link), |other| {
                if shapes.links.may_meet(other, link, balls)
                    && self.reaches(link, bounds.circle(other))
                {
                    found.push((CAPSULES, other, shapes.of_link(link)));
                }
                ControlFlow::Continue(())
            });
        }
    }

    fn links_near(
        &self,
        ball: u32,
        bounds: &Grid,
        (balls, shapes): (&[Body], &Shapes),
        mut visit: impl FnMut(u32),
    ) {
        if balls[ball as usize].collides && shapes.links.may_meet_any(ball) {
            self.grid.overlapping(bounds.circle(ball), |link| {
                if shapes.links.may_meet(ball, link, balls)
                    && self.reaches(link, bounds.circle(ball))
                {
                    visit(shapes.of_link(link));
                }
                ControlFlow::Continue(())
            });
        }
    }

    /// The axis and the radius of the capsule that a link stays in.
    fn capsule(&self, link: u32) -> (Segment, f64) {
        let [a, b] = self.links[link as usize].ends.map(|end| self.ranges[end as usize]);
        (Segment { from: a.centre, to: b.centre }, a.radius.max(b.radius))
    }

    fn circle(&self, link: u32) -> Circle {
        let (Segment { from, to }, radius) = self.capsule(link);
        Circle { centre: from.midpoint(to), radius: from.distance(to) / 2.0 + radius }
    }

    fn reaches(&self, link: u32, bound: Circle) -> bool {
        let (axis, radius) = self.capsule(link);
        axis.distance(bound.centre) <= radius + bound.radius
    }
}
