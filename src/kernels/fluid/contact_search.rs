//! Finds the boundary contacts of one chunk of particles, with the kernel's integrals for each.

use std::ops::ControlFlow;

use super::Particle;
use super::boundary::BoundaryContact;
use super::cell_list::Batch;
use super::kernel;
use super::links::WetLinks;
use super::solids::Solid;
use super::visibility::{Sweep, WallSegment, WallView};
use crate::kernels::collision::grid::Grid;

/// A visible part of a wall that is shorter than this, in support radii, is only rounding.
const SHORTEST_INTERVAL: f64 = 1e-6;

#[derive(Default)]
pub struct ContactSearch {
    support_radius: f64,
    pub contacts: Vec<BoundaryContact>,
    /// The distance from each particle to the nearest wall, capped at the support radius.
    pub clearances: Vec<f64>,
    /// Wall segments, each with a bit for the side that is wet.
    pub wet_sides: Vec<(u32, u8)>,
    /// Balls that have water inside, each with the largest radius that would leave it outside.
    pub overlapped_balls: Vec<(u32, f64)>,
    /// Each batch's number in the chunk, paired with each wall segment near it.
    pub near: Vec<(usize, WallSegment)>,
    /// The indices, among the solids, of the balls near the latest batch.
    balls: Vec<u32>,
    /// The wall segments within the support radius of the latest particle.
    views: Vec<WallView>,
    sweep: Sweep,
}

impl ContactSearch {
    pub fn reset(&mut self, support_radius: f64) {
        self.support_radius = support_radius;
        self.contacts.clear();
        self.clearances.clear();
        self.wet_sides.clear();
        self.overlapped_balls.clear();
        self.near.clear();
    }

    /// Adds a batch, which has these wall segments near it. The grid holds the solids from
    /// `first_ball` on.
    pub fn add_batch(
        &mut self,
        (number, batch): (usize, &Batch),
        particles: &[Particle],
        segments: impl Iterator<Item = WallSegment>,
        (grid, first_ball, solids): (&Grid, usize, &[Solid]),
        links: &WetLinks,
    ) {
        let first_segment = self.near.len();
        self.near.extend(segments.map(|segment| (number, segment)));
        self.balls.clear();
        grid.overlapping(batch.bounds, |ball| {
            self.balls.push(first_ball as u32 + ball);
            ControlFlow::Continue(())
        });
        // The balls are sorted because the order in which they are found depends on the SIMD width.
        self.balls.sort_unstable();
        if self.near.len() == first_segment && self.balls.is_empty() {
            return self.clearances.extend(batch.own.clone().map(|_| self.support_radius));
        }
        for index in batch.own.clone() {
            let particle = (index as u32, &particles[index]);
            self.add_wall_contacts(particle, first_segment, (links, solids));
            for order in 0..self.balls.len() {
                let ball = self.balls[order];
                self.add_ball_contact(particle, (ball, &solids[ball as usize]));
            }
        }
    }

    #[inline]
    fn add_wall_contacts(
        &mut self,
        (index, particle): (u32, &Particle),
        first_segment: usize,
        (links, solids): (&WetLinks, &[Solid]),
    ) {
        let (support_radius, mut clearance) = (self.support_radius, self.support_radius);
        self.views.clear();
        for (_, segment) in &self.near[first_segment..] {
            let squared = segment.distance_squared(particle.position);
            if squared < support_radius * support_radius {
                clearance = clearance.min(squared.sqrt());
                self.views.push(segment.view_from(particle.position, support_radius.recip()));
            }
        }
        self.clearances.push(clearance);
        for (view, &[from, to]) in self.views.iter().zip(self.sweep.visible_intervals(&self.views))
        {
            if to - from <= SHORTEST_INTERVAL {
                continue;
            }
            self.wet_sides.push((view.piece, 1 << u8::from(view.is_from_left)));
            let integral = kernel::wall_integral(view.distance, from, to);
            let contact = |solid: u32, integral| BoundaryContact {
                particle: index,
                solid,
                piece: Some(view.piece),
                is_on_link: view.solid.is_none(),
                distance: view.distance,
                normal: view.normal,
                integral,
            };
            if let Some(solid) = view.solid {
                self.contacts.push(contact(solid, integral));
                continue;
            }
            let link = links.of_piece(view.piece);
            let shares = link.shares(solids, particle.position);
            self.contacts.extend(shares.map(|(end, share)| contact(end, integral * share)));
            let (distance, half_spacing) =
                (link.axis(solids).distance(particle.position), particle.area.sqrt() / 2.0);
            if distance < link.radius(solids) - half_spacing {
                self.overlapped_balls
                    .push((link.smaller_end(solids), (distance - half_spacing).max(0.0)));
            }
        }
    }

    /// Call after [`Self::add_wall_contacts`], since a wall may hide the ball.
    fn add_ball_contact(
        &mut self,
        (index, particle): (u32, &Particle),
        (solid, ball): (u32, &Solid),
    ) {
        let (normal, centre_distance) = (ball.centre - particle.position).normalize_and_length();
        let (distance, half_spacing) = (
            (centre_distance - ball.radius).max(0.0) / self.support_radius,
            particle.area.sqrt() / 2.0,
        );
        // A particle that is wedged between a ball and a wall may be a little inside the ball.
        if centre_distance < ball.radius - half_spacing {
            self.overlapped_balls.push((solid, (centre_distance - half_spacing).max(0.0)));
        } else if distance < 1.0 && !self.views.iter().any(|wall| wall.hides(normal * distance)) {
            let integral = kernel::disc_integral(distance, ball.radius / self.support_radius);
            self.contacts.push(BoundaryContact {
                particle: index,
                solid,
                piece: None,
                is_on_link: false,
                distance,
                normal,
                integral,
            });
        }
    }
}
