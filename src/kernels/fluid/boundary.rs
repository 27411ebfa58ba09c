//! Boundary detection: finds the walls and balls within each particle's support radius, and the
//! kernel's integrals over them. [`super::coupling`] turns those into forces.

use super::solids::{Lining, Solid};
use super::stress::Symmetric;
use bevy::math::{DMat2, DVec2};
use rayon::prelude::*;

use super::Water;
use super::contact_search::ContactSearch;
use super::kernel::BoundaryIntegral;
use super::occluder::Occluder;
use super::visibility::WallSegment;
use crate::kernels::collision::grid::{Circle, Grid};
use crate::kernels::collision::walls::Walls;
use crate::kernels::geometry::Region;
use crate::kernels::parallel;

/// With more wall segments than this near a chunk, each batch queries the walls' tree for its own.
const FEW_PIECES: usize = 32;

#[derive(Clone, Copy, Debug)]
pub struct BoundaryContact {
    pub particle: u32,
    pub solid: u32,
    /// The piece of wall that it is on, unless that is a ball, and how far away that is, in support radii.
    pub piece: Option<u32>,
    pub distance: f64,
    /// Whether that piece is a solid link, and the solid one of its ends.
    pub is_on_link: bool,
    /// The unit normal, which points toward the solid.
    pub normal: DVec2,
    pub integral: BoundaryIntegral,
}

impl BoundaryContact {
    /// ∇V, in the world's axes.
    pub fn gradient(&self) -> DVec2 {
        self.normal.rotate(self.integral.gradient)
    }

    /// The solid's moment, made symmetric, in the world's axes.
    pub fn moment(&self) -> Symmetric {
        let turn = DMat2::from_cols(self.normal, self.normal.perp());
        let DMat2 { x_axis, y_axis } = turn * self.integral.moment * turn.transpose();
        Symmetric {
            xx: x_axis.x as f32,
            xy: x_axis.y.midpoint(y_axis.x) as f32,
            yy: y_axis.y as f32,
        }
    }

    /// That of the piece of wall that it is on, or else of its ball.
    pub fn lining(&self, of_walls: &[Lining], solid: &Solid) -> Lining {
        *self.piece.and_then(|piece| of_walls.get(piece as usize)).unwrap_or(&solid.lining)
    }

    /// The components of a vector along the normal and the tangent.
    pub fn local_components(&self, vector: DVec2) -> DVec2 {
        DVec2::new(self.normal.dot(vector), self.normal.perp_dot(vector))
    }
}

#[derive(Default)]
pub struct Boundary {
    pub contacts: Vec<BoundaryContact>,
    pub occluders: Vec<Occluder>,
    /// One for each chunk.
    pub searches: Vec<ContactSearch>,
    /// For each wall segment, a bit for each side of it that is wet.
    wet_sides: Vec<u8>,
    pub balls: Grid,
}

/// A circle that contains the kernel supports of all particles in a region.
pub fn support_bounds(region: Region, support_radius: f64) -> Circle {
    Circle { centre: region.centre(), radius: region.size().length() / 2.0 + support_radius }
}

impl Water {
    pub fn find_boundary(&mut self, walls: &Walls) {
        self.boundary.wet_sides.resize(walls.pieces.len() + self.links.each.len(), 0);
        self.links.locate(&self.solids, walls.pieces.len() as u32);
        self.boundary.searches.resize_with(self.batches.len(), ContactSearch::default);
        while !self.find_contacts(walls) {}
        self.build_occluders();
    }

    /// Returns false if it found water inside a ball. It then shrinks the ball, and must run again.
    fn find_contacts(&mut self, walls: &Walls) -> bool {
        let Self { particles, batches, boundary, solids, links, support_radius, .. } = self;
        let (first_ball, support_radius) = (walls.movers.len() + 1, *support_radius);
        let circles = solids[first_ball..]
            .iter()
            .map(|ball| Circle { centre: ball.centre, radius: ball.radius });
        boundary.balls.rebuild(circles.map(|circle| (circle, true)));
        let segments_near = |bounds: Circle| {
            let of_walls = walls
                .near_now(bounds.centre, bounds.radius)
                .map(|piece| WallSegment::of_wall(piece, walls));
            of_walls.chain(links.sides_near(bounds, solids))
        };
        parallel::map(
            (&mut boundary.searches, &*batches).into_par_iter(),
            1,
            |(search, batches)| {
                search.reset(support_radius);
                let batch_bounds = batches.iter().map(|batch| batch.bounds);
                let regions = batch_bounds.map(|bounds| {
                    Region::around(bounds.centre, DVec2::splat(bounds.radius - support_radius))
                });
                let whole = support_bounds(
                    regions.reduce(Region::union).unwrap_or_default(),
                    support_radius,
                );
                let segments: Vec<WallSegment> =
                    segments_near(whole).take(FEW_PIECES + 1).collect();
                for (number, batch) in batches.iter().enumerate() {
                    let (bounds, balls) =
                        (batch.bounds, (&boundary.balls, first_ball, &solids[..]));
                    if segments.len() > FEW_PIECES {
                        search.add_batch(
                            (number, batch),
                            particles,
                            segments_near(bounds),
                            balls,
                            links,
                        );
                    } else {
                        let is_near = |segment: &&WallSegment| {
                            segment.distance_squared(bounds.centre) < bounds.radius.powi(2)
                        };
                        search.add_batch(
                            (number, batch),
                            particles,
                            segments.iter().filter(is_near).copied(),
                            balls,
                            links,
                        );
                    }
                }
            },
        );
        let mut all_outside = true;
        boundary.contacts.clear();
        for search in &boundary.searches {
            boundary.contacts.extend(&search.contacts);
            for &(piece, side) in &search.wet_sides {
                boundary.wet_sides[piece as usize] |= side;
            }
            for &(ball, free_radius) in &search.overlapped_balls {
                let radius = &mut solids[ball as usize].radius;
                (*radius, all_outside) = (radius.min(free_radius), false);
            }
        }
        all_outside
    }

    /// A wall with water on both sides hides each from the other, so no pressure is felt across it.
    fn build_occluders(&mut self) {
        let Self { particles, batches, boundary, support_radius, .. } = self;
        boundary.occluders.clear();
        for (search, batches) in boundary.searches.iter().zip(batches) {
            for (number, segment) in
                search.near.iter().filter(|near| boundary.wet_sides[near.1.piece as usize] == 0b11)
            {
                let (batch, mut occluder) = (&mut batches[*number], Occluder::default());
                for (lane, particle) in particles[batch.own.clone()].iter().enumerate() {
                    let [a, b] =
                        segment.view_from(particle.position, support_radius.recip()).endpoints();
                    occluder.set(lane, a.as_vec2(), b.as_vec2());
                }
                batch.occluders =
                    boundary.occluders.len() - batch.occluders.len()..boundary.occluders.len() + 1;
                boundary.occluders.push(occluder);
            }
        }
        let near = boundary.searches.iter().flat_map(|search| &search.near);
        near.for_each(|(_, segment)| boundary.wet_sides[segment.piece as usize] = 0);
    }
}
