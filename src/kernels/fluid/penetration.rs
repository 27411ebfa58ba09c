//! The non-penetration constraint, by position projection and an inelastic impulse.
//!
//! Pressure keeps most water off a solid, but a lone drop has none, so no particle may come nearer
//! than a quarter of its spacing. A particle of area A that approaches at speed u gets the impulse
//! u / (1 / A + Jᵀ M⁻¹ J), where J is the contact's Jacobian and M⁻¹ the solid's mobility.

use bevy::math::{DVec2, DVec3};
use rayon::prelude::*;

use super::packed::CHUNK;
use super::solids::{GROUND, Solid};
use super::{Particle, SERIAL_CHUNKS, SUPPORT_IN_SPACINGS, Water};
use crate::kernels::collision::walls::Walls;
use crate::kernels::geometry::{Region, Segment};
use crate::kernels::parallel;

/// The least distance from a particle to a solid, in particle spacings.
const MIN_CLEARANCE: f64 = 0.25;
/// The projection is iterated because, in a sharp corner, each wall may push a particle into the
/// other.
const MAX_ITERATIONS: u32 = 4;

/// Stops a particle's approach to a solid that lies along `normal`, with no bounce.
fn collide_inelastically(particle: &mut Particle, solid: &mut Solid, normal: DVec2) {
    let approach = (particle.velocity - solid.velocity_at(particle.position)).dot(normal).max(0.0);
    let jacobian = solid.wrench(particle.position, normal);
    // The solid responds together with its added mass, whose particles get their part afterward.
    let response = solid.mobility.map_or(DVec3::ZERO, |mobility| mobility * jacobian);
    let impulse = approach / (particle.area.recip() + response.dot(jacobian));
    particle.velocity -= normal * (impulse / particle.area);
    solid.velocity += response * impulse;
    solid.impulse += jacobian * impulse;
    solid.dissipated += impulse * approach / 2.0;
}

impl Water {
    /// Call after the solids and walls have moved through a substep. No water leaves
    /// the `arena`, even under a bottle that is driven into its floor.
    pub fn resolve_penetration(&mut self, walls: &Walls, arena: Region) {
        for contact in &self.boundary.contacts {
            let (particle, ball) = (
                &mut self.particles[contact.particle as usize],
                &mut self.solids[contact.solid as usize],
            );
            let min_distance = ball.radius + MIN_CLEARANCE * particle.area.sqrt();
            if ball.is_round
                && particle.position.distance_squared(ball.centre) < min_distance * min_distance
            {
                let normal = (ball.centre - particle.position).normalize_or(contact.normal);
                particle.position = ball.centre - normal * min_distance;
                collide_inelastically(particle, ball, normal);
            }
        }
        let (walls_moved, max_margin, mut near) =
            (walls.moved(), MIN_CLEARANCE * self.support_radius / SUPPORT_IN_SPACINGS, Vec::new());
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
            let (margin, moved) = (
                MIN_CLEARANCE * particle.area.sqrt(),
                particle.position.distance(start) + walls_moved,
            );
            if moved + margin > clearance {
                near.clear();
                let pieces = walls.near_now(particle.position, 2.0 * (moved + margin));
                near.extend(pieces.map(|piece| Barrier {
                    wall: walls.segment(piece),
                    start: walls.carry(piece, start),
                    solid: walls.mover_of(piece).map_or(GROUND as usize, |mover| mover + 1),
                }));
                project_out(particle, &near, &mut self.solids, margin);
            }
            particle.position = particle.position.max(arena.min).min(arena.max);
        }
    }
}

struct Barrier {
    wall: Segment,
    /// The particle's position before the drift, carried along with this wall's motion.
    start: DVec2,
    solid: usize,
}

fn project_out(particle: &mut Particle, barriers: &[Barrier], solids: &mut [Solid], margin: f64) {
    for _ in 0..MAX_ITERATIONS {
        let mut clear = true;
        for Barrier { wall, start, solid } in barriers {
            let (normal, depth) = if wall.is_crossed(*start, particle.position) {
                let left = wall.left();
                let normal = if left.dot(*start - wall.from) >= 0.0 { -left } else { left };
                (normal, normal.dot(particle.position - wall.from) + margin)
            } else {
                let gap = wall.gap(particle.position, margin);
                (gap.normal, -gap.width)
            };
            if depth > 1e-6 * margin {
                particle.position -= normal * depth;
                collide_inelastically(particle, &mut solids[*solid], normal);
                clear = false;
            }
        }
        if clear {
            return;
        }
    }
    // The projection did not converge, so a particle that is still across a wall returns to its
    // start.
    if let Some(crossed) =
        barriers.iter().rfind(|barrier| barrier.wall.is_crossed(barrier.start, particle.position))
    {
        particle.position = crossed.start;
    }
}
