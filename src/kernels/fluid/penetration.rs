//! The non-penetration constraint, by position projection and an inelastic impulse.
//!
//! Pressure keeps most water off a solid, but a lone drop has none, so no particle may come nearer
//! than a quarter of its spacing. A particle of area A that approaches at speed u gets the impulse
//! u / (1 / A + Jᵀ M⁻¹ J), where J is the contact's Jacobian and M⁻¹ the solid's mobility.

use crate::model::Account;
use bevy::math::{DVec2, DVec3};
use rayon::prelude::*;

use super::packed::CHUNK;
use super::solids::{self, Solid};
use super::{Particle, SERIAL_CHUNKS, SUPPORT_IN_SPACINGS, Water, leapfrog_work};
use crate::kernels::collision::grid::Circle;
use crate::kernels::collision::walls::Walls;
use crate::kernels::geometry::{Region, Segment};
use crate::kernels::parallel;

/// The least distance from a particle to a solid, in particle spacings.
const MIN_CLEARANCE: f64 = 0.25;
/// The projection is iterated because, in a sharp corner, each wall may push a particle into the
/// other.
const MAX_ITERATIONS: u32 = 4;

/// Stops a particle's approach to a surface that lies along `normal`, with no bounce. That is on one
/// solid, or on a link between two, which have these shares in it. Returns the kinetic energy that is lost.
fn collide_inelastically(
    particle: &mut Particle,
    solids: &mut [Solid],
    shares: &[(u32, f64)],
    normal: DVec2,
) -> f64 {
    let (mut approach, mut inverse_mass) = (particle.velocity.dot(normal), particle.area.recip());
    // A solid responds together with its added mass, whose particles get their part afterward.
    let rows = |solid: &Solid, share: f64| {
        let jacobian = solid.wrench(particle.position, normal * share);
        (jacobian, solid.mobility.map_or(DVec3::ZERO, |mobility| mobility * jacobian))
    };
    for &(solid, share) in shares {
        let (jacobian, response) = rows(&solids[solid as usize], share);
        approach -= jacobian.dot(solids[solid as usize].velocity);
        inverse_mass += response.dot(jacobian);
    }
    let impulse = approach.max(0.0) / inverse_mass;
    for &(solid, share) in shares {
        let solid = &mut solids[solid as usize];
        let (jacobian, response) = rows(solid, share);
        solid.velocity += response * impulse;
        solid.impulse += jacobian * impulse;
    }
    particle.velocity -= normal * (impulse / particle.area);
    impulse * approach / 2.0
}

impl Water {
    /// Books the kinetic energy that a particle has `lost` in its projection, and the potential energy that it has
    /// gained. That is the method's: for a pinched particle, it undoes the work of the stresses in each substep.
    fn book_projection(&mut self, before: &Particle, index: usize, lost: f64, h: f64) {
        let after = &self.particles[index];
        let (change, shift) = (after.velocity - before.velocity, after.position - before.position);
        self.work[Account::Numerical] +=
            after.area * leapfrog_work(self.gravity, change, shift, h) - lost;
    }

    /// Call after the solids and walls have moved through a substep. No water leaves
    /// the `arena`, even under a bottle that is driven into its floor.
    pub fn resolve_penetration(&mut self, walls: &Walls, arena: Region, h: f64) {
        for index in 0..self.boundary.contacts.len() {
            let contact = &self.boundary.contacts[index];
            let (particle, ball) = (
                &mut self.particles[contact.particle as usize],
                &self.solids[contact.solid as usize],
            );
            let min_distance = ball.radius + MIN_CLEARANCE * particle.area.sqrt();
            if contact.piece.is_none()
                && particle.position.distance_squared(ball.centre) < min_distance * min_distance
            {
                let normal = (ball.centre - particle.position).normalize_or(contact.normal);
                let before = *particle;
                particle.position = ball.centre - normal * min_distance;
                let lost = collide_inelastically(
                    particle,
                    &mut self.solids,
                    &[(contact.solid, 1.0)],
                    normal,
                );
                self.book_projection(&before, contact.particle as usize, lost, h);
            }
        }
        let (walls_moved, max_margin, mut near) = (
            walls.moved().max(self.links.moved(&self.solids)),
            MIN_CLEARANCE * self.support_radius / SUPPORT_IN_SPACINGS,
            Vec::new(),
        );
        // Most particles are far from any wall, so this first test avoids a square root.
        let rows = (
            self.particles.par_chunks(CHUNK),
            self.drift_starts.par_chunks(CHUNK),
            &self.boundary.searches,
        );
        let chunks =
            parallel::map(rows.into_par_iter().enumerate(), SERIAL_CHUNKS, |(number, chunk)| {
                let ((particles, drift_starts, search), mut near) = (chunk, Vec::new());
                let rows = particles.iter().zip(drift_starts).zip(&search.clearances);
                for (row, ((particle, start), &clearance)) in rows.enumerate() {
                    let free_distance = clearance - walls_moved - max_margin;
                    let may_touch = (free_distance <= 0.0)
                        | (particle.position.distance_squared(*start)
                            >= free_distance * free_distance);
                    if may_touch | !arena.contains(particle.position) {
                        near.push((number * CHUNK + row, clearance));
                    }
                }
                near
            });
        for (index, clearance) in chunks.into_iter().flatten() {
            let (particle, start) = (&mut self.particles[index], self.drift_starts[index]);
            let (before, mut lost) = (*particle, 0.0);
            let (margin, moved) = (
                MIN_CLEARANCE * particle.area.sqrt(),
                particle.position.distance(start) + walls_moved,
            );
            if moved + margin > clearance {
                near.clear();
                let pieces = walls.near_now(particle.position, 2.0 * (moved + margin));
                near.extend(pieces.map(|piece| {
                    let solid = solids::of_piece(piece, walls);
                    Barrier {
                        axis: walls.segment(piece),
                        radius: 0.0,
                        start: walls.carry(piece, start),
                        shares: [(solid, 1.0), (solid, 0.0)],
                    }
                }));
                let links = self.links.near(Circle { centre: start, radius: moved + margin });
                near.extend(links.into_iter().map(|index| {
                    let (link, before) = (&self.links.each[index], self.links.starts[index]);
                    let (axis, shares) =
                        (link.axis(&self.solids), link.shares(&self.solids, particle.position));
                    let carried = (axis.from - before.from).lerp(axis.to - before.to, shares[1].1);
                    Barrier {
                        axis,
                        radius: link.radius(&self.solids),
                        start: start + carried,
                        shares,
                    }
                }));
                lost = project_out(particle, &near, &mut self.solids, margin);
            }
            particle.position = particle.position.max(arena.min).min(arena.max);
            self.book_projection(&before, index, lost, h);
        }
    }
}

/// A piece of wall, or a solid link.
struct Barrier {
    axis: Segment,
    radius: f64,
    /// The particle's position before the drift, carried along with this wall's motion.
    start: DVec2,
    shares: [(u32, f64); 2],
}

/// Returns the kinetic energy that is lost.
fn project_out(
    particle: &mut Particle,
    barriers: &[Barrier],
    solids: &mut [Solid],
    margin: f64,
) -> f64 {
    let mut lost = 0.0;
    for _ in 0..MAX_ITERATIONS {
        let mut clear = true;
        for Barrier { axis: wall, radius, start, shares } in barriers {
            let (normal, depth) = if wall.is_crossed(*start, particle.position) {
                let left = wall.left();
                let normal = if left.dot(*start - wall.from) >= 0.0 { -left } else { left };
                (normal, normal.dot(particle.position - wall.from) + radius + margin)
            } else {
                let gap = wall.gap(particle.position, radius + margin);
                (gap.normal, -gap.width)
            };
            if depth > 1e-6 * margin {
                particle.position -= normal * depth;
                lost += collide_inelastically(particle, solids, shares, normal);
                clear = false;
            }
        }
        if clear {
            return lost;
        }
    }
    // The projection did not converge, so a particle that is still across a wall returns to its
    // start.
    if let Some(crossed) =
        barriers.iter().rfind(|barrier| barrier.axis.is_crossed(barrier.start, particle.position))
    {
        particle.position = crossed.start;
        // It is wedged, so it cannot slide either.
        let slip =
            particle.velocity - solids[crossed.shares[0].0 as usize].velocity_at(crossed.start);
        lost += collide_inelastically(particle, solids, &crossed.shares, slip.normalize_or_zero());
    }
    lost
}
